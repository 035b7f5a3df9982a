#include "binary/hl-ranges.h"

void
hl_ranges_clear (HlRanges *self)
{
  g_clear_pointer (&self->ranges, g_array_unref);
}

void
hl_ranges_add (HlRanges *self, HlRange range)
{
  if (range.start >= range.end)
    return;
  if (self->ranges == NULL)
    self->ranges = g_array_new (FALSE, FALSE, sizeof (HlRange));
  g_array_append_val (self->ranges, range);
  self->is_sorted = FALSE;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  const HlRange *first = a, *second = b;

  return HL_COMPARE (first->start, second->start);
}

/* Following `outer` from a range visits all earlier ones that reach its start. */
static void
sort (HlRanges *self)
{
  HlRange *ranges = (HlRange *)self->ranges->data;
  guint64 next_start = G_MAXUINT64;

  g_array_sort (self->ranges, compare_starts);
  for (guint i = self->ranges->len; i-- > 0;)
    {
      if (ranges[i].is_open)
        ranges[i].end = MIN (ranges[i].end, next_start);
      if (i > 0 && ranges[i - 1].start < ranges[i].start)
        next_start = ranges[i].start;
    }
  for (guint32 i = 0; i < self->ranges->len; i++)
    {
      guint32 outer = i - 1;

      while (outer != HL_NONE && ranges[outer].end <= ranges[i].start)
        outer = ranges[outer].outer;
      ranges[i].outer = outer;
    }
  self->is_sorted = TRUE;
}

const HlRange *
hl_ranges_find (HlRanges *self, guint64 address)
{
  const HlRange *ranges, *best = NULL;
  guint32 low = 0;

  if (self->ranges == NULL)
    return NULL;
  if (!self->is_sorted)
    sort (self);

  ranges = (HlRange *)self->ranges->data;
  for (guint32 high = self->ranges->len; low < high;)
    {
      guint32 middle = low + (high - low) / 2;

      if (ranges[middle].start <= address)
        low = middle + 1;
      else
        high = middle;
    }
  for (guint32 i = low - 1; i != HL_NONE; i = ranges[i].outer)
    if (address < ranges[i].end
        && (best == NULL || ranges[i].rank > best->rank
            || (ranges[i].rank == best->rank && ranges[i].value < best->value)))
      best = &ranges[i];
  return best;
}
