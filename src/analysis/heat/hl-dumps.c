#include "analysis/heat/hl-dumps.h"

#include "base/hl-index-table.h"

typedef struct
{
  guint32 index;   /* in the order read */
  guint32 process; /* likewise */
  guint32 repeat;  /* how many dumps of the same process and number came before it */
  guint64 number;
  gboolean has_span;
  guint64 start;
  guint64 end;
} Dump;

static int
compare_dumps (gconstpointer a, gconstpointer b)
{
  const Dump *left = a, *right = b;

  if (left->process != right->process)
    return HL_COMPARE (left->process, right->process);
  if (left->repeat != right->repeat)
    return HL_COMPARE (left->repeat, right->repeat);
  return HL_COMPARE (left->number, right->number);
}

/* Fills OF_PART with indexes in the order read. */
static GArray *
group_parts (const HlProfile *profile, guint32 *of_part)
{
  GArray *dumps = g_array_new (FALSE, FALSE, sizeof (Dump));
  g_autofree guint32 *repeats = g_new0 (guint32, profile->n_parts + 1);
  g_auto (HlIndexTable) processes = { 0 };
  g_auto (HlIndexTable) all_series = { 0 };
  g_auto (HlIndexTable) slots = { 0 };
  g_auto (HlIndexTable) moments = { 0 };

  for (guint32 i = 0; i < profile->n_parts; i++)
    {
      const HlPart *part = &profile->parts[i];
      guint32 process = hl_index_table_intern (&processes, part->pid, 0);
      /* Parts that measure different things, such as branches and calls, go together. */
      guint32 series
          = hl_index_table_intern (&all_series, hl_pair (process, part->thread),
                                   part->n_columns > 0 ? part->column_events[0] : HL_NONE);
      guint32 repeat = repeats[hl_index_table_intern (&slots, series, part->dump)]++;
      Dump fresh = { dumps->len, process, repeat, part->dump, TRUE, G_MAXUINT64, 0 };
      Dump *dump;

      of_part[i] = hl_index_table_intern (&moments, hl_pair (process, repeat), part->dump);
      if (of_part[i] == dumps->len)
        g_array_append_val (dumps, fresh);

      dump = &g_array_index (dumps, Dump, of_part[i]);
      dump->has_span &= part->has_span;
      dump->start = MIN (dump->start, part->span_start);
      dump->end = MAX (dump->end, part->span_end);
    }
  return dumps;
}

/* Only the dumps of one run share a count of basic blocks. */
static gboolean
follow_each_other (const Dump *dumps, guint32 n_dumps)
{
  for (guint32 i = 0; i < n_dumps; i++)
    if (!dumps[i].has_span || dumps[i].process > 0 || dumps[i].repeat > 0
        || dumps[i].end < dumps[i].start || (i > 0 && dumps[i].start < dumps[i - 1].end))
      return FALSE;
  return n_dumps > 0 && dumps[n_dumps - 1].end > dumps[0].start;
}

void
hl_dumps_init (HlDumps *self, const HlProfile *profile)
{
  guint32 *of_part = g_new0 (guint32, profile->n_parts + 1);
  g_autoptr (GArray) found = group_parts (profile, of_part);
  g_autofree guint32 *ranks = g_new0 (guint32, found->len + 1);
  const Dump *dumps = (const Dump *)found->data;

  g_array_sort (found, compare_dumps);
  self->n_dumps = found->len;
  self->of_part = of_part;
  self->has_blocks = follow_each_other (dumps, found->len);
  self->starts = g_new0 (guint64, found->len + 1);
  self->ends = g_new0 (guint64, found->len + 1);

  for (guint32 i = 0; i < found->len; i++)
    {
      ranks[dumps[i].index] = i;
      self->starts[i] = self->has_blocks ? dumps[i].start : i;
      self->ends[i] = self->has_blocks ? dumps[i].end : i + 1;
    }
  for (guint32 i = 0; i < profile->n_parts; i++)
    of_part[i] = ranks[of_part[i]];
}

void
hl_dumps_clear (HlDumps *self)
{
  g_clear_pointer (&self->of_part, g_free);
  g_clear_pointer (&self->starts, g_free);
  g_clear_pointer (&self->ends, g_free);
}
