/* A priority queue of indexes. */

#pragma once

#include "base/hl-types.h"

/* A priority queue in a GArray of these. The heaviest comes first, and then the lowest index. */
typedef struct
{
  guint64 weight;
  guint32 index;
  guint32 parent;
} HlHeapEntry;

void hl_heap_push (GArray *heap, HlHeapEntry entry);
/* HEAP must not be empty. */
HlHeapEntry hl_heap_pop (GArray *heap);
/* A pop and a push in one. */
void hl_heap_replace_first (GArray *heap, HlHeapEntry entry);
