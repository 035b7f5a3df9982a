/* A tree of calls and samples of its nodes, as V8 writes them alone or among trace events. */

#pragma once

#include "formats/common/hl-stack-log.h"
#include "formats/v8/hl-v8-code.h"

typedef struct _HlV8Profile HlV8Profile;

/* In nanoseconds. */
typedef struct
{
  gint64 first; /* of its samples; G_MAXINT64 if there are none */
  gint64 last;
  guint n_samples;
} HlV8Period;

/* CODE must outlive it. */
HlV8Profile *hl_v8_profile_new (HlBuilder *builder, HlV8Code *code);
void hl_v8_profile_free (HlV8Profile *self);

/* Takes the value of KEY, or gives FALSE and leaves it. */
gboolean hl_v8_profile_read_member (HlV8Profile *self, HlJsonIn *json, const char *key);
/* Adds the nodes and samples of a later CHUNK. */
void hl_v8_profile_extend (HlV8Profile *self, const HlV8Profile *chunk);
/* For a tree in another notation, whose nodes may each be at a LINE and COLUMN of their function.
 * PARENT may be NULL. */
void hl_v8_profile_add_node (HlV8Profile *self,
                             const char *id,
                             const char *parent,
                             const HlV8CallFrame *frame,
                             guint32 line,
                             guint32 column);
/* THREAD is the log's. */
void hl_v8_profile_add_sample (HlV8Profile *self, const char *id, gint64 time, guint32 thread);

/* Once all is read. A profile without a start time, or on a clock of its own, is moved to TIME. */
void hl_v8_profile_start_near (HlV8Profile *self, gint64 time);
/* Then gives the samples their times, and tells INPUT what is wrong with them. */
HlV8Period hl_v8_profile_place_samples (HlV8Profile *self, HlInput *input);
/* Once its code is resolved, and before any profile of that code is logged. FALSE if it has no
 * lines but those on which functions start. */
gboolean hl_v8_profile_note_lines (HlV8Profile *self);
/* Logs the samples, and their time as EVENT, from ORIGIN on. THREAD is for those that have none.
 * Unless some profile HAS_LINES, functions stand on their first lines. It uses them up. */
void hl_v8_profile_log (HlV8Profile *self,
                        HlStackLog *log,
                        const char *event,
                        guint32 thread,
                        gint64 origin,
                        gboolean has_lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlV8Profile, hl_v8_profile_free)
