#pragma once

#include "formats/input/hl-json-in.h"
#include "formats/common/hl-stack-log.h"

/* A tree of calls and samples of its nodes, as V8 writes them alone or among trace events. */
typedef struct _HlV8Profile HlV8Profile;

HlV8Profile *hl_v8_profile_new (HlBuilder *builder);
void hl_v8_profile_free (HlV8Profile *self);

/* Takes the value of KEY, or gives FALSE and leaves it. */
gboolean hl_v8_profile_read_member (HlV8Profile *self, HlJsonIn *json, const char *key);
/* Adds the nodes and samples of a later CHUNK. */
void hl_v8_profile_extend (HlV8Profile *self, const HlV8Profile *chunk);
/* For a tree in another notation. PARENT may be NULL; a NAME of "(root)" is no function. */
void
hl_v8_profile_add_node (HlV8Profile *self, const char *id, const char *parent, const char *name);
/* THREAD is the log's. */
void hl_v8_profile_add_sample (HlV8Profile *self, const char *id, gint64 time, guint32 thread);

/* Once all is read. START stands in for a missing start time. Gives the earliest time. */
gint64 hl_v8_profile_place_samples (HlV8Profile *self, gint64 start, guint32 thread);
/* Then logs the samples, and their time as EVENT, from ORIGIN on. */
void hl_v8_profile_log (
    HlV8Profile *self, HlInput *input, HlStackLog *log, const char *event, gint64 origin);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlV8Profile, hl_v8_profile_free)
