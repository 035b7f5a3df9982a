/* Turns the threads and stack traces of a JFR chunk into the profile's. */

#pragma once

#include "formats/common/hl-stack-log.h"
#include "formats/jfr/hl-jfr-methods.h"

/* Each is looked up once. */
typedef struct
{
  const HlJfrChunk *chunk;
  HlStackLog *log;
  HlJfrMethods *methods;

  /*< private >*/
  struct _HlJfrTable *tables;
  GArray *frames; /* of the trace at hand */
} HlJfrStacks;

typedef struct
{
  guint32 frame; /* the innermost, or HL_NONE */
  gboolean is_truncated;
} HlJfrTrace;

void hl_jfr_stacks_init (HlJfrStacks *self,
                         const HlJfrChunk *chunk,
                         HlStackLog *log,
                         HlJfrMethods *methods);
void hl_jfr_stacks_clear (HlJfrStacks *self);

/* The thread in a FIELD of EVENT. IS_VIRTUAL may be NULL. */
guint32 hl_jfr_stacks_add_thread (HlJfrStacks *self,
                                  const HlJfrObject *event,
                                  HlJfrField field,
                                  gboolean *is_virtual);
HlJfrTrace hl_jfr_stacks_add_trace (HlJfrStacks *self, const HlJfrObject *event);
/* Whether the native method that EVENT sampled waits rather than works. */
gboolean hl_jfr_stacks_is_blocked (HlJfrStacks *self, const HlJfrObject *event);
/* A frame below CALLER that stands for the class which EVENT allocated. */
guint32 hl_jfr_stacks_add_class (HlJfrStacks *self, const HlJfrObject *event, guint32 caller);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlJfrStacks, hl_jfr_stacks_clear)
