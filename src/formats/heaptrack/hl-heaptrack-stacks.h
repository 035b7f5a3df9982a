/* Turns heaptrack's strings, places and tree of stacks into frames. All three count from 1. */

#pragma once

#include "formats/common/hl-stack-log.h"

typedef struct _HlHeaptrackStacks HlHeaptrackStacks;

HlHeaptrackStacks *hl_heaptrack_stacks_new (HlStackLog *log);
void hl_heaptrack_stacks_free (HlHeaptrackStacks *self);

void hl_heaptrack_stacks_add_string (HlHeaptrackStacks *self, const char *text, gsize length);

/* These give FALSE if a number refers to nothing, and then go on as if it were 0, for unknown. */

/* NUMBERS (guint64) are all those of an `i` line. */
gboolean hl_heaptrack_stacks_add_place (HlHeaptrackStacks *self, const GArray *numbers);
gboolean hl_heaptrack_stacks_add_stack (HlHeaptrackStacks *self, guint64 place, guint64 parent);
/* The builder's FRAME for a stack, without the allocator. */
gboolean hl_heaptrack_stacks_get_frame (HlHeaptrackStacks *self, guint64 stack, guint32 *frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlHeaptrackStacks, hl_heaptrack_stacks_free)
