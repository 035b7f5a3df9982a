#include "base/hl-heap.h"

static gboolean
comes_first (const HlHeapEntry *a, const HlHeapEntry *b)
{
  return a->weight != b->weight ? a->weight > b->weight : a->index < b->index;
}

void
hl_heap_push (GArray *heap, HlHeapEntry entry)
{
  guint at = heap->len;
  HlHeapEntry *entries = &g_array_index (g_array_set_size (heap, at + 1), HlHeapEntry, 0);

  for (; at > 0 && comes_first (&entry, &entries[(at - 1) / 2]); at = (at - 1) / 2)
    entries[at] = entries[(at - 1) / 2];
  entries[at] = entry;
}

void
hl_heap_replace_first (GArray *heap, HlHeapEntry entry)
{
  HlHeapEntry *entries = &g_array_index (heap, HlHeapEntry, 0);
  guint at = 0;

  for (guint child = 1; child < heap->len; child = 2 * at + 1)
    {
      child += child + 1 < heap->len && comes_first (&entries[child + 1], &entries[child]);
      if (!comes_first (&entries[child], &entry))
        break;
      entries[at] = entries[child];
      at = child;
    }
  entries[at] = entry;
}

HlHeapEntry
hl_heap_pop (GArray *heap)
{
  HlHeapEntry first = g_array_index (heap, HlHeapEntry, 0);
  HlHeapEntry last = g_array_index (heap, HlHeapEntry, heap->len - 1);

  if (g_array_set_size (heap, heap->len - 1)->len > 0)
    hl_heap_replace_first (heap, last);
  return first;
}
