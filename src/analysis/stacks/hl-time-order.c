#include "analysis/stacks/hl-time-order.h"

#include <glib/gi18n.h>

#include "analysis/stacks/hl-flame-split.h"
#include "analysis/stacks/hl-time-folding.h"
#include "analysis/hl-function-map.h"
#include "analysis/hl-totals.h"
#include "base/hl-error.h"
#include "base/hl-index-table.h"

/* In pixels. Narrower boxes are merged with their neighbours. */
#define LEAST_WIDTH 3.0
/* The gaps between samples that tell how long one stands for. */
#define N_GAPS 1001
#define MAX_LANES_PER_TRACK 16
/* A thread that is preempted comes back within this many nanoseconds. */
#define LONGEST_PAUSE 150000000
/* A box below this share of the whole time has no room for a name, and tells less. */
#define LEAST_NAMED_SHARE 0.02
#define UNNAMED_WORTH 0.1

typedef struct
{
  guint32 parent;
  guint32 function;
  guint32 depth;
} Path;

/* One row of the lane being made. */
typedef struct
{
  HlTimeBox box;           /* still open */
  HlCost costliest;        /* of those merged in the row's last box */
  HlCost costliest_callee; /* of the open box */
} Level;

typedef struct
{
  HlTimeOrder *order;
  GArray *paths;    /* 0 is the empty one */
  guint32 *path_of; /* by frame */
  guint64 least;    /* nanoseconds in LEAST_WIDTH */
  HlTimeLane lane;
  HlSamplePrice price;
  guint64 weight_scale; /* nanoseconds in a weight of 1; 0 if weights are no times */
  guint64 interval;     /* for which a sample stands otherwise */
  guint64 last_start;
  guint64 end;
  guint64 interrupted_until;
  GArray *overlapping;       /* HlSampleGroup: left for another lane of the same track */
  HlIndexTable overlap_ends; /* their ends and outermost paths */
  guint32 path;
  Level levels[HL_FLAME_MAX_ROWS + 1];
  GArray *worths; /* HlTimeRowWorth, by row */
} Builder;

static const Path *
get_path (const Builder *self, guint32 path)
{
  return &g_array_index (self->paths, Path, path);
}

static guint32
extend_path (Builder *self, HlIndexTable *index, guint32 parent, guint32 function)
{
  Path added = { parent, function, get_path (self, parent)->depth + 1 };
  guint32 path;

  if (added.depth > HL_FLAME_MAX_ROWS)
    {
      self->order->is_cut = TRUE;
      return parent;
    }
  path = hl_index_table_intern (index, parent, function) + 1;
  if (path == self->paths->len)
    g_array_append_val (self->paths, added);
  return path;
}

static void
list_paths (Builder *self, gboolean folds_start)
{
  const HlProjection *projection = self->order->projection;
  const HlFunctionMap *map = projection->map;
  guint32 n_frames = projection->profile->n_frames;
  g_auto (HlIndexTable) index = { 0 };

  for (guint32 i = 0; i < n_frames; i++)
    {
      guint32 caller = hl_projection_get_caller (projection, i);
      guint32 path = caller != HL_NONE ? self->path_of[caller] : 0;

      if (map->visible_frames[i] == i
          && !(path == 0 && folds_start
               && hl_projection_only_starts (projection, map->stack_owners[i])))
        path = extend_path (self, &index, path, map->stack_owners[i]);
      self->path_of[i] = path;
    }
  for (guint32 i = 0; i < n_frames; i++)
    if (self->path_of[i] == 0)
      self->path_of[i] = extend_path (self, &index, 0, map->stack_owners[i]);
}

static void
keep_box (Builder *self, guint32 depth)
{
  Level *level = &self->levels[depth];
  const HlTimeBox *box = &level->box;
  GArray *row = self->order->rows->pdata[self->lane.first_row + depth];
  HlTimeBox *last = row->len > 0 ? &g_array_index (row, HlTimeBox, row->len - 1) : NULL;

  if (box->span.end <= self->order->span.start || box->span.start >= self->order->span.end)
    return;
  if (last == NULL || box->span.end - last->span.start > self->least)
    {
      g_array_append_vals (row, box, 1);
      level->costliest = box->cost;
      return;
    }
  last->span.end = box->span.end;
  last->cost = hl_cost_add (last->cost, box->cost);
  last->samples = hl_cost_add (last->samples, box->samples);
  last->n_merged++;
  if (box->cost > level->costliest)
    {
      last->function = box->function;
      level->costliest = box->cost;
    }
}

static void
weigh_box (Builder *self, guint32 depth)
{
  Level *level = &self->levels[depth];
  const HlTimeBox *box = &level->box;
  HlSpan extent = self->order->extent;
  HlTimeRowWorth *row = &g_array_index (self->worths, HlTimeRowWorth, self->lane.first_row + depth);
  gboolean is_named = (double)(box->span.end - box->span.start)
                      >= LEAST_NAMED_SHARE * (double)(extent.end - extent.start);

  row->cost += (double)box->cost;
  row->worth += (double)(box->cost - level->costliest_callee) * (is_named ? 1 : UNNAMED_WORTH);
  level[-1].costliest_callee = MAX (level[-1].costliest_callee, box->cost);
  level->costliest_callee = 0;
}

/* A box passes its sums to its caller's as it closes. */
static void
close_box (Builder *self)
{
  const Path *path = get_path (self, self->path);
  HlTimeBox *box = &self->levels[path->depth].box, *caller = &self->levels[path->depth - 1].box;

  box->span.end = self->end;
  caller->cost = hl_cost_add (caller->cost, box->cost);
  caller->samples = hl_cost_add (caller->samples, box->samples);
  keep_box (self, path->depth);
  weigh_box (self, path->depth);
  self->path = path->parent;
}

static void
switch_path (Builder *self, guint32 to, guint64 time)
{
  guint32 shared = to;

  /* A path's index is above its parent's. */
  while (self->path != shared)
    if (self->path > shared)
      close_box (self);
    else
      shared = get_path (self, shared)->parent;
  for (guint32 path = to; path != shared; path = get_path (self, path)->parent)
    self->levels[get_path (self, path)->depth].box
        = (HlTimeBox){ { time }, .function = get_path (self, path)->function, .n_merged = 1 };
  for (; self->lane.n_rows < get_path (self, to)->depth; self->lane.n_rows++)
    g_ptr_array_add (self->order->rows, g_array_new (FALSE, FALSE, sizeof (HlTimeBox)));
  g_array_set_size (self->worths, self->order->rows->len);
  self->path = to;
}

/* A thread that was preempted goes on where it was, so its boxes do too. */
static void
pause_until (Builder *self, guint64 time, gboolean was_interrupted)
{
  const HlTimeOrder *order = self->order;

  if (self->path == 0 || time - self->end > LONGEST_PAUSE
      || (order->projection->event->meaning == HL_MEANING_ELAPSED && !was_interrupted))
    {
      switch_path (self, 0, time);
      return;
    }
  if ((double)(time - self->end) * LEAST_WIDTH >= (double)self->least && time > order->span.start
      && self->end < order->span.end)
    g_array_append_vals (self->lane.pauses, &(HlTimeBox){ { self->end, time } }, 1);
}

/* Samples without a stack, as of a garbage collector, do not end the calls around them. */
static gboolean
is_interruption (const Builder *self, guint32 path)
{
  const HlProjection *projection = self->order->projection;
  guint32 f = get_path (self, path)->function;

  return get_path (self, self->path)->depth > 1 && get_path (self, path)->depth == 1
         && projection->first_callee[f] == projection->first_callee[f + 1]
         && projection->first_caller[f] == projection->first_caller[f + 1];
}

/* They lie in the row of the heading. */
static void
add_interruption (Builder *self, HlTimeBox box)
{
  GArray *row = self->order->rows->pdata[self->lane.first_row];
  HlTimeBox *last = row->len > 0 ? &g_array_index (row, HlTimeBox, row->len - 1) : NULL;

  self->lane.cost = hl_cost_add (self->lane.cost, box.cost);
  self->interrupted_until = box.span.end;
  if (last != NULL && last->function == box.function
      && box.span.start <= hl_cost_add (last->span.end, (box.span.end - box.span.start) / 2))
    {
      last->span.end = box.span.end;
      last->cost = hl_cost_add (last->cost, box.cost);
      last->samples = hl_cost_add (last->samples, box.samples);
      return;
    }
  if (last != NULL)
    last->span.end = MIN (last->span.end, box.span.start);
  self->levels[0].box = box;
  keep_box (self, 0);
}

/* Leaves a stretch of a span for another lane if it overlaps this one's, or continues one that did.
 */
static gboolean
leave_overlapping (Builder *self, const HlSampleGroup *group, guint64 length)
{
  guint32 root = self->path_of[group->stack];
  gboolean overlaps = hl_cost_add (group->time, MAX (self->weight_scale, 1)) < self->end;

  if (!overlaps && self->overlapping->len == 0)
    return FALSE;
  while (get_path (self, root)->depth > 1)
    root = get_path (self, root)->parent;
  if (!overlaps && hl_index_table_find (&self->overlap_ends, group->time, root) == HL_NONE)
    return FALSE;
  hl_index_table_intern (&self->overlap_ends, hl_cost_add (group->time, length), root);
  g_array_append_vals (self->overlapping, group, 1);
  return TRUE;
}

static void
add_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Builder *self = data;
  gboolean is_sampled = hl_profile_is_sampled (self->order->projection->profile);

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    {
      guint64 length
          = MAX (self->weight_scale > 0 ? hl_cost_multiply (group->weight, self->weight_scale)
                                        : self->interval,
                 1);
      guint64 start = MAX (group->time, self->last_start);
      guint64 before_last = hl_cost_multiply (group->count - 1, track->period);
      HlTimeBox *box;

      if (!is_sampled && leave_overlapping (self, group, hl_cost_add (before_last, length)))
        continue;
      self->last_start = hl_cost_add (start, before_last);
      if (is_sampled && is_interruption (self, self->path_of[group->stack]))
        {
          add_interruption (self,
                            (HlTimeBox){ { start, hl_cost_add (self->last_start, length) },
                                         hl_sample_group_get_cost (group, self->price),
                                         group->count,
                                         get_path (self, self->path_of[group->stack])->function,
                                         1 });
          continue;
        }

      /* Samples come a little late or early. A longer gap is a pause. */
      if (start > self->end && !is_sampled)
        switch_path (self, 0, start);
      else if (start > self->end && start - self->end > length / 2)
        pause_until (self, start, start <= hl_cost_add (self->interrupted_until, length));
      else
        self->end = start;
      switch_path (self, self->path_of[group->stack], start);

      box = &self->levels[get_path (self, self->path)->depth].box;
      box->cost = hl_cost_add (box->cost, hl_sample_group_get_cost (group, self->price));
      box->samples = hl_cost_add (box->samples, group->count);
      self->lane.cost
          = hl_cost_add (self->lane.cost, hl_sample_group_get_cost (group, self->price));
      self->end = hl_cost_add (self->last_start, length);
    }
}

static void
add_times (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  GArray *times = data;

  for (gsize i = 0; i < n_groups && times->len <= N_GAPS; i++)
    g_array_append_vals (times, &groups[i].time, 1);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (*(const guint64 *)a, *(const guint64 *)b);
}

/* The median, which no pause and no burst can move. */
static guint64
find_interval (const HlTrack *track)
{
  g_autoptr (GArray) gaps = g_array_new (FALSE, FALSE, sizeof (guint64));

  hl_track_foreach_group (track, 0, G_MAXUINT64, add_times, gaps);
  if (gaps->len < 2)
    return 1;
  g_array_sort (gaps, compare_times);
  for (guint i = 0; i + 1 < gaps->len; i++)
    g_array_index (gaps, guint64, i)
        = g_array_index (gaps, guint64, i + 1) - g_array_index (gaps, guint64, i);
  g_array_sort (g_array_set_size (gaps, gaps->len - 1), compare_times);
  return g_array_index (gaps, guint64, gaps->len / 2);
}

static void
clear_lane (gpointer lane)
{
  g_array_unref (((HlTimeLane *)lane)->pauses);
}

/* Of GROUPS, or of the whole track for NULL. Gives those that overlap others. */
static GArray *
add_lane (Builder *self, guint32 index, const GArray *groups)
{
  const HlProjection *projection = self->order->projection;
  const HlTrack *track = &projection->profile->tracks[index];

  self->last_start = self->end = self->interrupted_until = 0;
  self->lane = (HlTimeLane){ index, self->order->rows->len,
                             .pauses = g_array_new (FALSE, FALSE, sizeof (HlTimeBox)) };
  g_ptr_array_add (self->order->rows, g_array_new (FALSE, FALSE, sizeof (HlTimeBox)));
  self->overlapping = g_array_new (FALSE, FALSE, sizeof (HlSampleGroup));
  if (groups != NULL)
    add_groups (track, (const HlSampleGroup *)(gpointer)groups->data, groups->len, self);
  else
    hl_projection_foreach_group (projection, track, projection->view_options.filter.from,
                                 projection->view_options.filter.to, FALSE, add_groups, self);
  switch_path (self, 0, self->end);
  self->order->has_pauses |= self->lane.pauses->len > 0;
  if (self->lane.n_rows > 0)
    g_array_append_val (self->order->lanes, self->lane);
  else
    {
      g_ptr_array_set_size (self->order->rows, (int)self->lane.first_row);
      clear_lane (&self->lane);
    }
  hl_index_table_clear (&self->overlap_ends);
  self->overlap_ends = (HlIndexTable){ 0 };
  return g_steal_pointer (&self->overlapping);
}

static void
add_track (Builder *self, guint32 index)
{
  const HlProjection *projection = self->order->projection;
  const HlProfile *profile = projection->profile;
  const HlTrack *track = &profile->tracks[index];
  const HlEvent *event = track->event != HL_NONE ? &profile->events[track->event] : NULL;
  g_autoptr (GArray) left = NULL;

  self->price = hl_profile_get_sample_price (profile, track, projection->event);
  if (!projection->kept_tracks[index] || track->is_timeless || track->has_entries
      || (self->price.per_sample == 0 && self->price.per_weight == 0))
    return;
  if (self->order->lanes->len == HL_TIME_ORDER_MAX_LANES)
    {
      self->order->n_lanes_left_out++;
      return;
    }

  self->weight_scale = event != NULL && event->unit == HL_UNIT_TIME ? event->unit_scale : 0;
  self->interval
      = self->weight_scale > 0 || track->period > 0 ? track->period : find_interval (track);
  left = add_lane (self, index, NULL);
  for (guint i = 1; i < MAX_LANES_PER_TRACK && left->len > 0
                    && self->order->lanes->len < HL_TIME_ORDER_MAX_LANES;
       i++)
    {
      g_autoptr (GArray) groups = left;

      left = add_lane (self, index, groups);
    }
  self->order->lacks_overlaps |= left->len > 0;
}

typedef struct
{
  const HlTrack *tracks;
  const HlCost *totals; /* by thread */
} Ranking;

static int
compare_tracks (gconstpointer a, gconstpointer b, gpointer data)
{
  const Ranking *ranking = data;
  guint32 first = ranking->tracks[*(const guint32 *)a].thread,
          second = ranking->tracks[*(const guint32 *)b].thread;

  return HL_COMPARE (second != HL_NONE ? ranking->totals[second] : 0,
                     first != HL_NONE ? ranking->totals[first] : 0);
}

static void
add_lanes (Builder *self, GCancellable *cancellable)
{
  const HlProfile *profile = self->order->projection->profile;
  g_autofree HlCost *totals
      = hl_projection_sum_threads (self->order->projection, NULL, cancellable);
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < profile->n_tracks; i++)
    g_array_append_val (tracks, i);
  g_array_sort_with_data (tracks, compare_tracks, &(Ranking){ profile->tracks, totals });
  for (guint i = 0; i < tracks->len && !g_cancellable_is_cancelled (cancellable); i++)
    add_track (self, g_array_index (tracks, guint32, i));
}

HlTimeOrder *
hl_time_order_new (HlProjection *projection,
                   const HlSpan *span,
                   double width,
                   guint n_rows,
                   gboolean folds_start,
                   GCancellable *cancellable,
                   GError **error)
{
  const HlProfile *profile = projection->profile;
  const HlFilter *filter = &projection->view_options.filter;
  g_autoptr (HlTimeOrder) self = NULL;
  g_autoptr (GArray) paths = g_array_new (FALSE, TRUE, sizeof (Path));
  g_autofree guint32 *path_of = g_new0 (guint32, (gsize)profile->n_frames + 1);
  g_autoptr (GArray) worths = g_array_new (FALSE, TRUE, sizeof (HlTimeRowWorth));
  Builder builder = { .worths = worths, .paths = g_array_set_size (paths, 1), .path_of = path_of };

  if (hl_profile_has (profile, HL_HAS_ALLOCATIONS))
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                           _ ("Allocations are summed, so they have no order in time."));
      return NULL;
    }
  if (!hl_profile_has (profile, HL_HAS_SAMPLES | HL_HAS_TIME))
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                           hl_profile_get_advice (profile, HL_HAS_TIME));
      return NULL;
    }

  builder.order = self = g_atomic_rc_box_new0 (HlTimeOrder);
  self->projection = hl_projection_ref (projection);
  self->extent.start = MIN (filter->from, profile->duration);
  self->extent.end = MAX (MIN (filter->to, profile->duration), hl_cost_add (self->extent.start, 1));
  self->span = span != NULL && span->start >= self->extent.start && span->end <= self->extent.end
                   ? *span
                   : self->extent;
  self->lanes = g_array_new (FALSE, FALSE, sizeof (HlTimeLane));
  g_array_set_clear_func (self->lanes, clear_lane);
  self->depths = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->rows = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref);
  builder.least
      = hl_cost_scale (self->span.end - self->span.start, LEAST_WIDTH / MAX (width, LEAST_WIDTH));
  list_paths (&builder, folds_start);
  add_lanes (&builder, cancellable);
  hl_time_order_fold (self, (const HlTimeRowWorth *)(gpointer)worths->data, n_rows);

  if (self->lanes->len > 0)
    return g_steal_pointer (&self);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                       _ ("Nothing has a time in this event and with these filters."));
  return NULL;
}

HlTimeOrder *
hl_time_order_ref (HlTimeOrder *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_order (gpointer data)
{
  HlTimeOrder *self = data;

  hl_projection_unref (self->projection);
  g_array_unref (self->lanes);
  g_array_unref (self->depths);
  g_ptr_array_unref (self->rows);
}

void
hl_time_order_unref (HlTimeOrder *self)
{
  g_atomic_rc_box_release_full (self, clear_order);
}

guint
hl_time_row_find (const GArray *row, guint64 time)
{
  guint low = 0, high = row->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (row, HlTimeBox, middle).span.end <= time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
