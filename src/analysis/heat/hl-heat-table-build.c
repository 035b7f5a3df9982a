/* Sums a heat table, a column at a time, and turns it into rows. */

#include "analysis/code/hl-line-map.h"
#include "analysis/heat/hl-heat-buckets.h"
#include "analysis/heat/hl-heat-columns.h"
#include "analysis/heat/hl-heat-table.h"
#include "analysis/hl-frame-sums.h"
#include "analysis/hl-projection-details.h"
#include "analysis/hl-totals.h"
#include "base/hl-index-table.h"

/* The row that a frame's last address led to, and the addresses that lead there too. */
typedef struct
{
  guint64 start;
  guint32 size;
  guint32 row;
} Recent;

/* The same for a frame whose samples lie far apart, as those of code without names do. */
typedef struct
{
  Recent recent;
  guint32 frame;
} Far;

#define N_FAR (1 << 15)

/* Sums one column at a time in a dense array, which is then packed and used again. */
typedef struct
{
  HlHeatTable *table;
  HlHeatBuckets *buckets;
  GPtrArray *drafts;
  GCancellable *cancellable;
  gboolean has_base;

  HlHeatValue *sums; /* by row */
  guint32 *touched;  /* the rows whose sum is not empty */
  guint8 *packed;    /* room for them all */
  guint32 n_touched;
  guint32 capacity;

  guint side; /* 1 for the base */
  const HlProjection *projection;
  const guint32 *owners;
  HlSamplePrice price;

  /* By frame. */
  HlCost *frame_costs;
  guint64 *frame_bits;
  Recent *recent[2]; /* for each side */
  Far *far[2];       /* likewise, but by the number of the slice */
} Summer;

/* Details come function by function, so they wait for their column's turn. */
typedef struct
{
  Summer *summer;
  HlIndexTable sources; /* a part and a thread */
  GPtrArray *waiting;   /* by source, a GByteArray of packed rows and costs */
  HlLineMap *lines;     /* for the base, while its lines are collected */
} Details;

static void
grow (Summer *self, guint32 row)
{
  guint32 capacity = MAX (row + 1, self->capacity * 2);

  self->sums = g_renew (HlHeatValue, self->sums, capacity);
  self->touched = g_renew (guint32, self->touched, capacity);
  self->packed = g_realloc_n (self->packed, capacity, HL_HEAT_MAX_CELL_SIZE);
  memset (self->sums + self->capacity, 0, (capacity - self->capacity) * sizeof (HlHeatValue));
  self->capacity = capacity;
}

static inline void
add_cost (Summer *self, guint32 row, HlCost cost)
{
  HlHeatValue *sum;

  if (row == HL_NONE)
    return;
  if (G_UNLIKELY (row >= self->capacity))
    grow (self, row);

  sum = &self->sums[row];
  if (hl_heat_value_is_empty (*sum))
    self->touched[self->n_touched++] = row;
  if (self->side == 0)
    sum->cost = hl_cost_add (sum->cost, cost);
  else
    sum->base = hl_cost_add (sum->base, cost);
}

static void
add_self (guint32 function, HlCost cost, gpointer data)
{
  Summer *self = data;

  if (cost > 0)
    add_cost (self, hl_heat_buckets_find_function (self->buckets, function), cost);
}

static void
add_sums (const HlTrack *track, const HlFrameSum *sums, gsize n_sums, gpointer data)
{
  Summer *self = data;
  HlCost *costs = self->frame_costs;
  guint64 *has_cost = self->frame_bits;

  for (gsize i = 0; i < n_sums; i++)
    {
      guint32 frame = sums[i].frame;

      costs[frame] = hl_cost_add (costs[frame], sums[i].cost);
      has_cost[frame / 64] |= G_GUINT64_CONSTANT (1) << (frame % 64);
    }
}

/* Frames, functions and rows are in much the same order, so this stays in the cache, where looking
 * up the row of each run would not. */
static void
add_frame_costs (Summer *self)
{
  for (guint32 word = 0; word <= self->projection->profile->n_frames / 64; word++)
    for (guint64 *bits = &self->frame_bits[word]; *bits != 0; *bits &= *bits - 1)
      {
        guint32 frame = word * 64 + __builtin_ctzll (*bits);

        add_self (self->owners[frame], self->frame_costs[frame], self);
        self->frame_costs[frame] = 0;
      }
}

static guint32
find_group_row (Summer *self, const HlSampleGroup *group)
{
  const HlFrame *frames = self->projection->profile->frames;
  HlPlace place = { .address = group->address };
  /* An address stays with its own function, even if that is hidden. */
  guint32 function = self->table->query.by == HL_HEAT_BY_ADDRESS ? hl_projection_map_function (
                         self->projection, frames[frames[group->stack].owner].function)
                                                                 : self->owners[group->stack];

  return hl_heat_buckets_find_place (self->buckets, function, &place);
}

/* SIZE is that of the frame's last slice, or 0. */
static inline Recent
find_recent (Summer *self, const HlSampleGroup *group, guint32 size)
{
  Far *far = &self->far[self->side][(group->address >> __builtin_ctz (size | 1U << 31)) % N_FAR];

  if (far->frame != group->stack || group->address - far->recent.start >= far->recent.size)
    {
      far->frame = group->stack;
      far->recent.row = find_group_row (self, group);
      hl_heat_buckets_get_reach (self->buckets, group->address, &far->recent.start,
                                 &far->recent.size);
    }
  return far->recent;
}

static void
add_group_addresses (const HlTrack *track,
                     const HlSampleGroup *groups,
                     gsize n_groups,
                     gpointer data)
{
  Summer *self = data;

  for (gsize i = 0; i < n_groups; i++)
    {
      HlCost cost = hl_sample_group_get_cost (&groups[i], self->price);
      Recent *recent = &self->recent[self->side][groups[i].stack];

      if (cost == 0)
        continue;
      if (groups[i].address - recent->start >= recent->size)
        *recent = find_recent (self, &groups[i], recent->size);
      add_cost (self, recent->row, cost);
    }
}

static void
keep_detail (const HlDetail *detail, gpointer data)
{
  Details *self = data;
  guint8 packed[HL_HEAT_MAX_CELL_SIZE];
  HlPlace place = detail->place;
  guint32 row, source;

  if (detail->cost == 0)
    return;
  if (self->lines != NULL)
    place = hl_line_map_get (self->lines, detail->function, &detail->place);
  row = hl_heat_buckets_find_place (self->summer->buckets, detail->function, &place);
  if (row == HL_NONE)
    return;

  source = hl_index_table_intern (&self->sources, detail->part, detail->thread);
  if (source == self->waiting->len)
    g_ptr_array_add (self->waiting, g_byte_array_new ());
  g_byte_array_append (self->waiting->pdata[source], packed,
                       hl_heat_pack_cell (packed, row, (HlHeatValue){ detail->cost }, FALSE));
}

static void
add_details (Summer *self, Details *details, guint32 part, guint32 thread)
{
  guint32 source = hl_index_table_find (&details->sources, part, thread);
  GByteArray *waiting;

  if (source == HL_NONE)
    return;
  waiting = details->waiting->pdata[source];
  for (const guint8 *at = waiting->data; at < waiting->data + waiting->len;)
    {
      HlHeatValue value;
      guint32 row = hl_heat_unpack_cell (&at, &value, FALSE);

      add_cost (self, row, value.cost);
    }
  /* Several tracks may share a part and a thread. */
  g_byte_array_set_size (waiting, 0);
}

static gboolean
needs_details (const HlProjection *projection, const HlHeatQuery *query)
{
  if (hl_profile_has (projection->profile, HL_HAS_SAMPLES))
    return query->by == HL_HEAT_BY_LINE;
  return hl_heat_query_needs_places (query);
}

static void
collect_details (Summer *self, const HlProjection *projection, Details *details)
{
  const HlHeatQuery *query = &self->table->query;
  g_autoptr (HlLineMap) lines = NULL;

  if (projection == self->table->projection->base && query->by == HL_HEAT_BY_LINE)
    lines = hl_line_map_new (self->table->projection, self->cancellable);
  details->lines = lines;
  details->summer = self;
  details->waiting = g_ptr_array_new_with_free_func ((GDestroyNotify)g_byte_array_unref);
  if (needs_details (projection, query))
    hl_projection_foreach_thread_cost (projection, query->drops_outside ? query->function : HL_NONE,
                                       query->has_range, keep_detail, details, self->cancellable);
}

static void
add_source (Summer *self, guint32 source, const HlFilter *filter, Details *details)
{
  const HlProjection *projection = self->projection;
  const HlProfile *profile = projection->profile;
  const HlHeatQuery *query = &self->table->query;
  const HlTrack *track = hl_profile_has (profile, HL_HAS_SAMPLES) ? &profile->tracks[source] : NULL;

  if (needs_details (projection, query))
    add_details (self, details, track != NULL ? track->part : source,
                 track != NULL ? track->thread : profile->parts[source].thread);
  else if (track == NULL)
    hl_projection_foreach_part_self (projection, source, add_self, self);
  else if (!track->has_entries && hl_projection_prices_track (projection, source))
    {
      self->owners = hl_projection_get_stack_owners (projection);
      self->price = hl_profile_get_sample_price (profile, track, projection->event);
      if (hl_heat_query_needs_places (query))
        hl_projection_foreach_group (projection, track, filter->from, filter->to, TRUE,
                                     add_group_addresses, self);
      else if (filter->from == projection->view_options.filter.from
               && filter->to == projection->view_options.filter.to)
        hl_projection_foreach_sum (projection, source, add_sums, self);
      else
        hl_projection_foreach_sum_between (projection, source, filter->from, filter->to, add_sums,
                                           self);
      add_frame_costs (self);
    }
}

static void
clear_details (Details *details)
{
  hl_index_table_clear (&details->sources);
  g_clear_pointer (&details->waiting, g_ptr_array_unref);
}

static void
add_sources (Summer *self, const GArray *sources, const HlFilter *filter, Details *details)
{
  for (guint i = 0; i < sources->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    add_source (self, g_array_index (sources, guint32, i), filter, details);
}

/* A slice of time or an event. Samples are at hand for any slice, but lines are not. */
static void
add_other_view (Summer *self, HlHeatDraft *draft)
{
  HlProjection *whole = self->table->projection;
  const HlEvent *event = draft->column.event ?: whole->event;
  HlFilter filter = whole->view_options.filter;
  g_autoptr (HlProjection) projection = NULL;
  Details details = { 0 };

  if (draft->column.to > 0)
    {
      filter.from = draft->column.from;
      filter.to = draft->column.to;
    }
  projection = event != whole->event
                       || (draft->column.to > 0 && needs_details (whole, &self->table->query))
                   ? hl_projection_derive (whole, event - whole->profile->events, &filter,
                                           self->cancellable)
                   : hl_projection_ref (whole);
  if (projection == NULL)
    return;
  self->projection = projection;
  draft->column.whole = projection->total;
  collect_details (self, projection, &details);
  add_sources (self, draft->sources[0], &filter, &details);
  clear_details (&details);
  self->projection = NULL;
}

static gboolean
is_other_view (const HlHeatDraft *draft)
{
  return draft->column.to > 0 || draft->column.event != NULL;
}

static gboolean
adds_to_totals (const HlHeatTable *table, const HlHeatColumn *column)
{
  return column->event == NULL || column->event == table->projection->event;
}

static void
sum_column (Summer *self, HlHeatDraft *draft, Details *details)
{
  HlHeatRow *rows;
  guint8 *end;

  if (is_other_view (draft))
    add_other_view (self, draft);
  for (guint side = 0; side < 2 && !is_other_view (draft); side++)
    {
      self->side = side;
      self->projection = side == 0 ? self->table->projection : self->table->projection->base;
      if (self->projection == NULL)
        break;
      if (details[side].waiting == NULL)
        collect_details (self, self->projection, &details[side]);
      add_sources (self, draft->sources[side], &self->projection->view_options.filter,
                   &details[side]);
    }

  rows = (HlHeatRow *)hl_heat_buckets_get_rows (self->buckets)->data;
  end = self->packed;
  for (guint32 i = 0; i < self->n_touched; i++)
    {
      guint32 row = self->touched[i];

      end += hl_heat_pack_cell (end, row, self->sums[row], self->has_base);
      if (adds_to_totals (self->table, &draft->column))
        hl_heat_value_add (&rows[row].total, self->sums[row]);
      hl_heat_value_add (&draft->column.total, self->sums[row]);
      self->sums[row] = (HlHeatValue){ 0 };
    }
  self->n_touched = 0;
  if (end != self->packed)
    g_byte_array_append (draft->cells, self->packed, end - self->packed);
}

/* Moves the end of each row past its cell of COLUMN, which is written there if CELLS is given. */
static void
scatter_column (Summer *self, guint32 column, gsize *row_ends, guint8 *cells)
{
  const GByteArray *packed = ((HlHeatDraft *)self->drafts->pdata[column])->cells;
  guint8 scratch[HL_HEAT_MAX_CELL_SIZE];

  for (const guint8 *at = packed->data; at < packed->data + packed->len;)
    {
      HlHeatValue value;
      gsize *end = &row_ends[hl_heat_unpack_cell (&at, &value, self->has_base)];

      *end += hl_heat_pack_cell (cells != NULL ? cells + *end : scratch, column, value,
                                 self->has_base);
    }
}

static void
transpose (Summer *self)
{
  HlHeatTable *table = self->table;
  gsize *starts = g_new0 (gsize, (gsize)table->n_rows + 2);

  /* Sizes go two places up and starts one, so that filling leaves each start in its own place. */
  for (guint32 i = 0; i < table->n_columns; i++)
    scatter_column (self, i, starts + 2, NULL);
  for (guint32 i = 0; i < table->n_rows; i++)
    starts[i + 2] += starts[i + 1];

  table->row_starts = starts;
  table->cells = g_malloc (starts[table->n_rows + 1] + 1);
  table->columns = g_new (HlHeatColumn, table->n_columns);
  for (guint32 i = 0; i < table->n_columns; i++)
    {
      HlHeatDraft *draft = self->drafts->pdata[i];

      scatter_column (self, i, starts + 1, table->cells);
      g_clear_pointer (&draft->cells, g_byte_array_unref);
      table->columns[i] = draft->column;
      draft->column = (HlHeatColumn){ 0 };
      if (adds_to_totals (table, &table->columns[i]))
        hl_heat_value_add (&table->total, table->columns[i].total);
    }
}

static void
make_room_for_frames (Summer *self)
{
  const HlProjection *projection = self->table->projection;
  guint32 n_frames = projection->profile->n_frames;

  if (self->has_base)
    n_frames = MAX (n_frames, projection->base->profile->n_frames);
  self->frame_costs = g_new0 (HlCost, n_frames);
  self->frame_bits = g_new0 (guint64, n_frames / 64 + 1);
  self->recent[0] = g_new0 (Recent, n_frames);
  self->recent[1] = g_new0 (Recent, n_frames);
  self->far[0] = g_new0 (Far, N_FAR);
  self->far[1] = g_new0 (Far, N_FAR);
}

static void
free_sums (Summer *self)
{
  g_free (self->sums);
  g_free (self->touched);
  g_free (self->packed);
  g_free (self->frame_costs);
  g_free (self->frame_bits);
  g_free (self->recent[0]);
  g_free (self->recent[1]);
  g_free (self->far[0]);
  g_free (self->far[1]);
}

/* Fills in the rows, columns, cells and totals. FALSE if cancelled. */
static gboolean
sum_cells (HlHeatTable *table, GCancellable *cancellable)
{
  g_autoptr (HlHeatBuckets) buckets = hl_heat_buckets_new (table->projection, &table->query);
  g_autoptr (GPtrArray) drafts = hl_heat_plan_columns (table->projection, table->query.per);
  Summer self = { table, buckets, drafts, cancellable, table->projection->base != NULL };
  Details details[2] = { 0 };
  gsize n_rows;

  make_room_for_frames (&self);
  for (guint i = 0; i < drafts->len; i++)
    sum_column (&self, drafts->pdata[i], details);

  clear_details (&details[0]);
  clear_details (&details[1]);
  free_sums (&self);
  if (g_cancellable_is_cancelled (cancellable))
    return FALSE;

  if (table->counted == 0 && !self.has_base)
    g_ptr_array_set_size (drafts, 0);
  hl_heat_order_columns (drafts, table->query.per);
  table->rows = g_array_steal (hl_heat_buckets_get_rows (buckets), &n_rows);
  table->n_rows = n_rows;
  table->n_columns = drafts->len;
  transpose (&self);
  return TRUE;
}

/* SOURCE is a track if there are samples, or else a part. */
static HlCost
total_source (const HlProjection *projection, guint32 source)
{
  const HlProfile *profile = projection->profile;

  return hl_profile_has (profile, HL_HAS_SAMPLES)
             ? hl_projection_sum_track (projection, source)
             : hl_part_get_cost (&profile->parts[source], profile->parts[source].totals,
                                 projection->event);
}

/* Only what the filter's threads leave out needs summing: the rest is the projection's total. */
static void
count_samples (HlHeatTable *self, GCancellable *cancellable)
{
  const HlProjection *projection = self->projection;
  const HlProfile *profile = projection->profile;
  const HlFilter *filter = &projection->view_options.filter;
  gboolean sampled = hl_profile_has (profile, HL_HAS_SAMPLES);
  g_autofree guint8 *chosen_parts = g_new0 (guint8, profile->n_parts + 1);

  for (guint i = 0; filter->parts != NULL && i < filter->parts->len; i++)
    chosen_parts[MIN (g_array_index (filter->parts, guint32, i), profile->n_parts)] = TRUE;

  self->samples = self->active = self->counted = projection->total;
  for (guint32 i = 0; i < (sampled ? profile->n_tracks : profile->n_parts); i++)
    {
      guint32 thread = sampled ? profile->tracks[i].thread : profile->parts[i].thread;
      HlCost cost;

      if ((sampled ? projection->kept_tracks[i] : projection->kept_parts[i])
          || (filter->parts != NULL && !chosen_parts[sampled ? profile->tracks[i].part : i])
          || g_cancellable_is_cancelled (cancellable))
        continue;

      cost = total_source (projection, i);
      self->samples = hl_cost_add (self->samples, cost);
      if (!filter->skip_idle || thread == HL_NONE || !profile->threads[thread].is_idle)
        self->active = hl_cost_add (self->active, cost);
    }
}

static double
find_median_column (const HlHeatTable *self)
{
  g_autofree HlCost *totals = g_new (HlCost, self->n_columns + 1);
  guint32 n_totals = 0;

  for (guint32 i = 0; i < self->n_columns; i++)
    if (self->columns[i].total.cost > 0 && self->columns[i].event == NULL)
      totals[n_totals++] = self->columns[i].total.cost;
  return hl_heat_median (totals, n_totals, n_totals);
}

HlHeatTable *
hl_heat_table_new (HlProjection *projection, const HlHeatQuery *query, GCancellable *cancellable)
{
  g_autoptr (HlHeatTable) self = g_atomic_rc_box_new0 (HlHeatTable);

  self->projection = hl_projection_ref (projection);
  hl_heat_query_copy (&self->query, query);
  count_samples (self, cancellable);
  if (!sum_cells (self, cancellable))
    return NULL;
  self->median = find_median_column (self);
  return g_steal_pointer (&self);
}
