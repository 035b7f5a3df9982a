#include "analysis/source/hl-line-table.h"

#include "analysis/hl-function-order.h"
#include "analysis/source/hl-with-calls.h"
#include "base/hl-index-table.h"
#include "base/hl-memory.h"
#include "base/hl-parallel.h"
#include "base/hl-sort.h"
#include "profile/hl-inliners.h"
#include "analysis/hl-own-code.h"

/* Records are first summed by line and function, in a table that is small enough for the cache. */
#define BATCH_SIZE 2048
#define PREFETCH_DISTANCE 12
#define RECORDS_PER_FUNCTION 32 /* roughly */

typedef struct
{
  HlIndexTable keys;
  GArray *lines;
} LineSums;

typedef struct
{
  const HlFunction *functions;
  LineSums program;
  LineSums batch;
  HlLineCost *last; /* in the batch; neighbouring instructions mostly share a line */
} Summer;

static HlLineCost *
get_sum (LineSums *sums, const char *file, guint32 line, guint32 function)
{
  guint32 index = hl_index_table_intern (&sums->keys, (guintptr)file, hl_pair (line, function));

  if (index == sums->lines->len)
    *hl_array_push (sums->lines, HlLineCost) = (HlLineCost){ file, line, function };
  return &g_array_index (sums->lines, HlLineCost, index);
}

static void
add_record (const HlDetail *detail, gpointer data)
{
  Summer *self = data;
  HlLineCost *sum = self->last;

  if (detail->cost == 0)
    return;
  if (sum == NULL || sum->line != detail->place.line || sum->file != detail->place.file
      || sum->function != detail->function)
    sum = get_sum (&self->batch, detail->place.file, detail->place.line, detail->function);
  sum->self = hl_cost_add (sum->self, detail->cost);
  self->last = sum;
}

static void
flush_batch (Summer *self)
{
  for (guint i = 0; i < self->batch.lines->len; i++)
    {
      const HlLineCost *part = &g_array_index (self->batch.lines, HlLineCost, i);
      const HlLineCost *ahead = part + MIN (PREFETCH_DISTANCE, self->batch.lines->len - 1 - i);
      HlLineCost *sum = get_sum (&self->program, part->file, part->line, HL_NONE);

      hl_index_table_prefetch (&self->program.keys, (guintptr)ahead->file,
                               hl_pair (ahead->line, HL_NONE));
      sum->self = hl_cost_add (sum->self, part->self);
      if (part->self > sum->function_self
          || (part->self == sum->function_self
              && hl_function_compare (&self->functions[part->function],
                                      &self->functions[sum->function])
                     < 0))
        {
          sum->function = part->function;
          sum->function_self = part->self;
        }
    }
  g_array_set_size (self->batch.lines, 0);
  hl_index_table_clear (&self->batch.keys);
  self->batch.keys = (HlIndexTable){ 0 };
  self->last = NULL;
}

static int
compare_lines (gconstpointer first, gconstpointer second, gpointer data)
{
  const HlLineCost *a = first, *b = second;

  if (a->inclusive != b->inclusive)
    return HL_COMPARE (b->inclusive, a->inclusive);
  if (a->self != b->self)
    return HL_COMPARE (b->self, a->self);
  if (a->file != b->file)
    return g_strcmp0 (a->file, b->file);
  return HL_COMPARE (a->line, b->line);
}

static HlSortKey
get_line_key (gconstpointer item, gpointer data)
{
  return (HlSortKey){ ~((const HlLineCost *)item)->inclusive, ~((const HlLineCost *)item)->self };
}

static void
sort_lines (GArray *lines)
{
  hl_sort_by_key (lines->data, lines->len, sizeof (HlLineCost), get_line_key, compare_lines, NULL,
                  NULL);
}

static LineSums
sum_lines (const HlProjection *projection, guint32 function, GCancellable *cancellable)
{
  Summer self = {
    .functions = projection->functions,
    .program.lines = g_array_new (FALSE, FALSE, sizeof (HlLineCost)),
    .batch.lines = g_array_new (FALSE, FALSE, sizeof (HlLineCost)),
  };

  if (function != HL_NONE || hl_profile_has (projection->profile, HL_HAS_SAMPLES))
    hl_projection_foreach_detail (projection, function, HL_DETAIL_SELF, add_record, &self,
                                  cancellable);
  else
    for (guint32 f = 0; f < projection->n_functions; f++)
      {
        if (g_cancellable_is_cancelled (cancellable))
          break;
        hl_projection_foreach_detail (projection, f, HL_DETAIL_SELF, add_record, &self, NULL);
        if (self.batch.lines->len >= BATCH_SIZE)
          flush_batch (&self);
      }
  flush_batch (&self);

  g_array_unref (self.batch.lines);
  return self.program;
}

static GArray *
finish_lines (LineSums *sums)
{
  hl_index_table_clear (&sums->keys);
  sort_lines (sums->lines);
  return sums->lines;
}

GArray *
hl_line_table_new (const HlProjection *projection, guint32 function, GCancellable *cancellable)
{
  LineSums sums = sum_lines (projection, function, cancellable);

  return finish_lines (&sums);
}

typedef struct
{
  const HlProjection *projection;
  guint32 function;
  LineSums sums;
  HlWithCalls *with_calls;
} Halves;

static void
sum_half (guint half, guint worker, gpointer data)
{
  Halves *self = data;
  g_autoptr (GArray) one
      = g_array_append_val (g_array_new (FALSE, FALSE, sizeof self->function), self->function);

  if (half == 0)
    self->sums = sum_lines (self->projection, self->function, NULL);
  else
    self->with_calls
        = hl_with_calls_new (self->projection, self->function != HL_NONE ? one : NULL, NULL);
}

static void
add_calls (LineSums *sums, const GArray *totals)
{
  for (guint i = 0; i < totals->len; i++)
    {
      const HlPlaceTotal *total = &g_array_index (totals, HlPlaceTotal, i);
      HlLineCost *line;

      if (total->inclusive == 0)
        continue;
      line = get_sum (sums, total->place.file, total->place.line, HL_NONE);
      line->inclusive = total->inclusive;
      line->is_lower_bound = total->is_lower_bound;
      if (line->function == HL_NONE)
        line->function = total->function;
    }
}

GArray *
hl_line_table_new_with_calls (const HlProjection *projection, guint32 function)
{
  const HlProfile *profile = projection->profile;
  gboolean has_calls = hl_profile_has (profile, HL_HAS_CALLS)
                       || hl_profile_has_caveat (profile, HL_CAVEAT_FIRST_LINES);
  Halves self = { projection, function };

  hl_parallel_for (1 + has_calls,
                   (guint64)profile->n_functions * RECORDS_PER_FUNCTION + profile->n_frames,
                   sum_half, &self);
  for (guint i = 0; i < self.sums.lines->len && !has_calls; i++)
    g_array_index (self.sums.lines, HlLineCost, i).inclusive
        = g_array_index (self.sums.lines, HlLineCost, i).self;
  if (has_calls)
    add_calls (&self.sums, hl_with_calls_list (self.with_calls));
  g_clear_pointer (&self.with_calls, hl_with_calls_free);
  return finish_lines (&self.sums);
}

static void
flag_inliners (const HlProjection *self, const char *file, guint8 *is_inliner)
{
  const GArray *inliners = hl_profile_list_inliners (self->profile, file);

  for (guint i = 0; inliners != NULL && i < inliners->len; i++)
    is_inliner[hl_projection_map_function (self, g_array_index (inliners, guint32, i))] = TRUE;
  for (guint32 i = 0; i < self->profile->n_frames; i++)
    {
      HlPlace place;
      guint32 function = hl_projection_place_frame (self, i, &place);

      is_inliner[function] |= place.file == file && place.line > 0;
    }
}

GArray *
hl_projection_list_functions_of_file (const HlProjection *self, const char *file)
{
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint8 *is_inliner = g_new0 (guint8, (gsize)self->n_functions + 1);

  if (file != NULL && !hl_projection_is_system_file (self, file))
    flag_inliners (self, file, is_inliner);
  for (guint32 f = 0; f < self->n_functions; f++)
    if ((is_inliner[f] || self->functions[f].home == file)
        && (self->flags[f] & HL_FUNCTION_PRESENT))
      g_array_append_val (functions, f);
  return functions;
}
