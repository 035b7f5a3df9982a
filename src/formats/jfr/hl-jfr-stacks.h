#pragma once

#include "formats/common/hl-stack-log.h"
#include "formats/jfr/hl-jfr-chunk.h"

/* The threads, methods and stack traces of one chunk, each looked up once. */
typedef struct
{
  const HlJfrChunk *chunk;
  HlStackLog *log;

  /*< private >*/
  HlIndexTable index;
  GArray *known;
} HlJfrStacks;

void hl_jfr_stacks_init (HlJfrStacks *self, const HlJfrChunk *chunk, HlStackLog *log);
void hl_jfr_stacks_clear (HlJfrStacks *self);

guint32 hl_jfr_stacks_add_thread (HlJfrStacks *self, const HlJfrValue *thread);
/* Gives the innermost frame, or HL_NONE. */
guint32
hl_jfr_stacks_add_trace (HlJfrStacks *self, const HlJfrValue *trace, gboolean *is_truncated);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlJfrStacks, hl_jfr_stacks_clear)
