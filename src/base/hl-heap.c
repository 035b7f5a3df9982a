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

HlHeapEntry
hl_heap_pop (GArray *heap)
{
  HlHeapEntry *entries = &g_array_index (heap, HlHeapEntry, 0);
  guint size = heap->len - 1;
  HlHeapEntry first = entries[0];
  guint at = 0;

  for (guint child = 1; child < size; child = 2 * at + 1)
    {
      if (child + 1 < size && comes_first (&entries[child + 1], &entries[child]))
        child++;
      if (!comes_first (&entries[child], &entries[size]))
        break;
      entries[at] = entries[child];
      at = child;
    }
  entries[at] = entries[size];
  g_array_set_size (heap, size);
  return first;
}
