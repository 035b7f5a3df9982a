#include "analysis/timeline/hl-timeline.h"

#include "analysis/heat/hl-heat-table.h"
#include "analysis/hl-frame-sums.h"
#include "analysis/hl-function-order.h"
#include "analysis/hl-track-pieces.h"
#include "profile/hl-elapsed.h"

#define SAMPLES_PER_BIN 3
#define FEWEST_BINS 16

/* Walks the costs of a timeline, to fill its bins or to list one bin's functions. */
typedef struct
{
  const HlTimeline *timeline;
  const guint8 *is_marked; /* by frame */
  HlSamplePrice price;
  HlTimelineBin *bins; /* of the lane being filled; for a part, its own bin */
  HlCost *by_function; /* when listing */
} Walk;

static const HlHeapHistory *
find_longest_history (const HlProfile *profile)
{
  const HlHeapHistory *longest = NULL;

  for (const HlTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    if (track->history != NULL && (longest == NULL || track->history->length > longest->length))
      longest = track->history;
  return longest;
}

guint64
hl_timeline_get_length (const HlProfile *profile)
{
  const HlHeapHistory *history = find_longest_history (profile);

  return MAX (profile->duration, history != NULL ? history->length : 0);
}

gboolean
hl_timeline_suits (const HlProfile *profile)
{
  g_auto (HlDumps) dumps = { 0 };

  if (hl_profile_has (profile, HL_HAS_SAMPLES))
    return hl_profile_has (profile, HL_HAS_TIME) || find_longest_history (profile) != NULL;
  hl_dumps_init (&dumps, profile);
  return dumps.n_dumps > 1;
}

gboolean
hl_timeline_is_same_for (const HlProjection *a, const HlProjection *b)
{
  gboolean has_time = hl_profile_has (a->profile, HL_HAS_SAMPLES);
  HlFilter left = { .parts = has_time ? a->view_options.filter.parts : NULL };
  HlFilter right = { .parts = has_time ? b->view_options.filter.parts : NULL };

  return hl_projections_share_functions (a, b) && a->view_options.event == b->view_options.event
         && a->view_options.filter.skip_idle == b->view_options.filter.skip_idle
         && hl_filter_equal (&left, &right);
}

guint64
hl_timeline_get_period (const HlProfile *profile)
{
  guint64 period = 0;

  for (guint32 i = 0; i < profile->n_tracks; i++)
    period = MAX (period, profile->tracks[i].period);
  return period;
}

guint64
hl_timeline_round_step (guint64 least)
{
  for (guint64 power = 1; power <= G_MAXUINT64 / 10; power *= 10)
    if (least <= 5 * power)
      return least <= power ? power : least <= 2 * power ? 2 * power : 5 * power;
  return least;
}

/* Among the samples that do not fill a period; G_MAXUINT64 if unknown. */
static guint64
get_sample_gap (const HlProjection *projection)
{
  const HlProfile *profile = projection->profile;
  const HlHeapHistory *history = find_longest_history (profile);
  guint64 gap = G_MAXUINT64, stepped = 0;

  /* A level shows no stripes. The sums of a heap come once in each step. */
  if (hl_live_bytes_find_track (projection) != NULL)
    return 0;
  for (guint i = 0; history != NULL && i < history->steps->len; i++)
    stepped += g_array_index (history->steps, HlHeapStep, i).end
               - g_array_index (history->steps, HlHeapStep, i).start;
  if (history != NULL)
    return stepped / MAX (history->steps->len, 1);

  for (const HlTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    if (track->period == 0 && !track->is_timeless && !track->has_entries)
      gap = MIN (gap, hl_track_get_gap (track));
  return gap;
}

HlTimelineQuery
hl_timeline_plan (const HlProjection *projection, HlSpan span, guint32 max_bins)
{
  /* Bins that held unequal numbers of periods would show stripes that are not in the data. */
  guint64 period = MAX (hl_timeline_get_period (projection->profile), 1);
  guint64 last = MAX (span.end, span.start + 1) - 1;
  /* So would bins that are too narrow for a few samples each, until single ones can be made out. */
  guint64 few = hl_cost_multiply (get_sample_gap (projection), SAMPLES_PER_BIN);
  guint64 least = few <= (last - span.start) / FEWEST_BINS ? few : 0;
  guint64 periods = MAX ((last - span.start) / MAX (max_bins, 1), least) / period + 1;
  guint64 width = hl_cost_multiply (hl_timeline_round_step (periods), period);

  return (HlTimelineQuery){
    .start = span.start - span.start % width,
    .bin_width = width,
    .n_bins = (guint32)(last / width - span.start / width + 1),
    .function = HL_NONE,
  };
}

HlSpan
hl_timeline_get_bin_span (const HlTimeline *self, guint32 bin)
{
  guint64 start;

  if (self->axis != HL_AXIS_TIME)
    return (HlSpan){ self->dumps.starts[bin], self->dumps.ends[bin] };
  start = hl_cost_add (self->query.start, hl_cost_multiply (bin, self->query.bin_width));
  return (HlSpan){ start, hl_cost_add (start, self->query.bin_width) };
}

guint32
hl_timeline_find_bin (const HlTimeline *self, guint64 position)
{
  guint32 low = 0, high = self->n_bins;

  while (high - low > 1)
    {
      guint32 middle = low + (high - low) / 2;

      if (hl_timeline_get_bin_span (self, middle).start <= position)
        low = middle;
      else
        high = middle;
    }
  return low;
}

static void
add_to_bin (Walk *walk, guint64 bin, guint32 function, HlCost cost)
{
  HlTimelineBin *sums = &walk->bins[bin];

  sums->cost = hl_cost_add (sums->cost, cost);
  if (function == walk->timeline->query.function)
    sums->marked = hl_cost_add (sums->marked, cost);
}

static void
bin_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Walk *walk = data;
  const HlTimelineQuery *query = &walk->timeline->query;
  const guint8 *is_marked = walk->is_marked;
  HlSamplePrice price = walk->price;
  guint64 period = track->period;
  HlSpan span = { 0, 0 };
  HlTimelineBin *bin = walk->bins, sum = *bin;

  for (gsize i = 0; i < n_groups; i++)
    {
      HlSampleGroup piece = groups[i];

      for (guint64 left = piece.count; left > 0; left -= piece.count)
        {
          HlCost cost;

          if (G_UNLIKELY (piece.time < span.start || piece.time >= span.end))
            {
              guint32 index = (guint32)((piece.time - query->start) / query->bin_width);

              span = hl_timeline_get_bin_span (walk->timeline, index);
              *bin = sum;
              bin = &walk->bins[index];
              sum = *bin;
            }
          piece.count = G_LIKELY ((left - 1) * period < span.end - piece.time)
                            ? left
                            : (span.end - 1 - piece.time) / period + 1;
          cost = hl_sample_group_get_cost (&piece, price);
          sum.cost = hl_cost_add (sum.cost, cost);
          sum.marked = hl_cost_add (sum.marked, cost * is_marked[piece.stack]);
          piece.time += piece.count * period;
        }
    }
  *bin = sum;
}

static void
bin_self (guint32 function, HlCost cost, gpointer data)
{
  add_to_bin (data, 0, function, cost);
}

static void
list_self (guint32 function, HlCost cost, gpointer data)
{
  Walk *walk = data;

  walk->by_function[function] = hl_cost_add (walk->by_function[function], cost);
}

static void
list_sums (const HlTrack *track, const HlFrameSum *sums, gsize n_sums, gpointer data)
{
  Walk *walk = data;
  const guint32 *owners = hl_projection_get_stack_owners (walk->timeline->projection);

  for (gsize i = 0; i < n_sums; i++)
    list_self (owners[sums[i].frame], sums[i].cost, walk);
}

/* A source is a track if there is time, or else a part. */
static guint32
count_sources (const HlTimeline *self)
{
  const HlProfile *profile = self->projection->profile;

  return self->axis == HL_AXIS_TIME ? profile->n_tracks : profile->n_parts;
}

static gboolean
lists (const GArray *indexes, guint32 index)
{
  for (guint i = 0; i < indexes->len; i++)
    if (g_array_index (indexes, guint32, i) == index)
      return TRUE;
  return FALSE;
}

/* HL_NONE for a source that is left out. */
static guint32
get_source_lane (const HlTimeline *self, guint32 source)
{
  const HlProfile *profile = self->projection->profile;
  const HlFilter *filter = &self->projection->view_options.filter;
  gboolean has_time = self->axis == HL_AXIS_TIME;
  guint32 thread = has_time ? profile->tracks[source].thread : profile->parts[source].thread;

  if (has_time && profile->tracks[source].is_timeless)
    return HL_NONE;
  if (has_time && filter->parts != NULL && !lists (filter->parts, profile->tracks[source].part))
    return HL_NONE;
  if (thread == HL_NONE)
    return 0;
  return filter->skip_idle && profile->threads[thread].is_idle ? HL_NONE : thread;
}

typedef struct
{
  HlTimeline *timeline;
  const GArray *pieces;
  const guint8 *is_marked;
  GMutex lock; /* of the lanes */
} Filling;

static void
add_piece (guint item, guint worker, gpointer data)
{
  Filling *filling = data;
  HlTimeline *self = filling->timeline;
  const HlProjection *projection = self->projection;
  const HlTrackPiece *piece = &g_array_index (filling->pieces, HlTrackPiece, item);
  g_autofree HlTimelineBin *bins = g_new0 (HlTimelineBin, self->n_bins);
  HlTimelineBin *sums = self->lanes[get_source_lane (self, piece->track)].bins;
  Walk walk
      = { self, filling->is_marked,
          hl_profile_get_sample_price (
              projection->profile, &projection->profile->tracks[piece->track], projection->event),
          bins };

  hl_track_piece_foreach_group (piece, projection, FALSE, bin_groups, &walk);
  g_mutex_lock (&filling->lock);
  for (guint32 i = 0; i < self->n_bins; i++)
    sums[i] = (HlTimelineBin){ hl_cost_add (sums[i].cost, bins[i].cost),
                               hl_cost_add (sums[i].marked, bins[i].marked) };
  g_mutex_unlock (&filling->lock);
}

static void
add_tracks (HlTimeline *self, const guint8 *tracks, GCancellable *cancellable)
{
  const HlProfile *profile = self->projection->profile;
  const guint32 *owners = hl_projection_get_stack_owners (self->projection);
  g_autofree guint8 *is_marked = g_new (guint8, (gsize)profile->n_frames + 1);
  g_autoptr (GArray) pieces
      = hl_projection_list_pieces (self->projection, tracks, self->query.start,
                                   hl_timeline_get_bin_span (self, self->n_bins - 1).end);
  Filling filling = { self, pieces, is_marked };

  for (guint32 i = 0; i < profile->n_frames; i++)
    is_marked[i] = owners[i] == self->query.function;
  g_mutex_init (&filling.lock);
  hl_track_pieces_foreach (pieces, profile, add_piece, &filling, cancellable);
  g_mutex_clear (&filling.lock);
}

static void
add_sources (HlTimeline *self, GCancellable *cancellable)
{
  g_autofree guint8 *is_shown = g_new0 (guint8, (gsize)count_sources (self) + 1);

  for (guint32 i = 0; i < count_sources (self) && !g_cancellable_is_cancelled (cancellable); i++)
    {
      guint32 index = get_source_lane (self, i);
      HlTimelineLane *lane;

      if (index == HL_NONE)
        continue;
      is_shown[i] = TRUE;
      lane = &self->lanes[index];
      if (lane->bins == NULL)
        lane->bins = g_new0 (HlTimelineBin, self->n_bins);
      if (self->axis != HL_AXIS_TIME)
        hl_projection_foreach_part_self (
            self->projection, i, bin_self,
            &(Walk){ self, .bins = &lane->bins[self->dumps.of_part[i]] });
    }
  if (self->axis == HL_AXIS_TIME)
    add_tracks (self, is_shown, cancellable);
}

typedef struct
{
  const HlTimeline *timeline;
  HlTimelineLane *lane;
} StateWalk;

static void
bin_state (HlThreadState state, guint64 start, guint64 end, gpointer data)
{
  const StateWalk *walk = data;
  const HlTimelineQuery *query = &walk->timeline->query;

  while (start < end)
    {
      guint32 bin = (guint32)((start - query->start) / query->bin_width);
      guint64 stop = MIN (end, hl_timeline_get_bin_span (walk->timeline, bin).end);

      walk->lane->states[bin][state] += stop - start;
      start = stop;
    }
}

static void
add_states (HlTimeline *self, const HlStateTrack *track)
{
  const GArray *parts = self->projection->view_options.filter.parts;
  HlTimelineLane *lane = &self->lanes[track->thread];

  if (lane->bins == NULL || (parts != NULL && !lists (parts, track->part)))
    return;
  if (lane->states == NULL)
    lane->states = g_malloc0_n (self->n_bins, sizeof *lane->states);
  hl_state_track_foreach (track, self->query.start,
                          hl_timeline_get_bin_span (self, self->n_bins - 1).end, bin_state,
                          &(StateWalk){ self, lane });
}

static void
count_running (HlTimeline *self)
{
  const HlProjection *projection = self->projection;

  if (projection->profile->n_threads < 2
      || hl_profile_get_elapsed_event (projection->profile) == HL_NONE)
    return;
  self->running = g_new0 (double, self->n_bins);
  for (guint32 i = 0; i < self->n_bins; i++)
    {
      HlSpan span = hl_timeline_get_bin_span (self, i);
      HlRunTimes times = hl_profile_sum_run_times (projection->profile, projection->kept_parts,
                                                   span.start, span.end);

      if (times.whole == 0)
        continue;
      self->running[i] = times.of_threads[HL_STATE_RUNNING]
                         / (double)(MIN (span.end, self->extent.end) - span.start);
      /* Runs that are shown over one another add up. */
      self->most_running
          = MAX (MAX (self->most_running, times.most_running), (guint32)(self->running[i] + 0.99));
    }
  if (self->most_running < 2)
    g_clear_pointer (&self->running, g_free);
}

static void
sum_lanes (HlTimeline *self)
{
  self->all = (HlTimelineLane){ HL_NONE, 0, g_new0 (HlTimelineBin, self->n_bins + 1) };
  for (guint32 i = 0; i < self->n_lanes; i++)
    {
      HlTimelineLane *lane = &self->lanes[i];

      lane->thread = self->projection->profile->n_threads > 0 ? i : HL_NONE;
      for (guint32 bin = 0; lane->bins != NULL && bin < self->n_bins; bin++)
        {
          HlTimelineBin *sum = &self->all.bins[bin];

          lane->total = hl_cost_add (lane->total, lane->bins[bin].cost);
          sum->cost = hl_cost_add (sum->cost, lane->bins[bin].cost);
          sum->marked = hl_cost_add (sum->marked, lane->bins[bin].marked);
        }
      self->all.total = hl_cost_add (self->all.total, lane->total);
      if (lane->total == 0)
        g_clear_pointer (&lane->bins, g_free);
    }
}

static void
set_axis (HlTimeline *self)
{
  const HlProfile *profile = self->projection->profile;

  if (hl_profile_has (profile, HL_HAS_SAMPLES))
    {
      self->axis = HL_AXIS_TIME;
      self->n_bins = MAX (self->query.n_bins, 1);
      self->extent = (HlSpan){ 0, MAX (hl_timeline_get_length (profile), 1) };
      return;
    }

  hl_dumps_init (&self->dumps, profile);
  self->axis = self->dumps.has_blocks ? HL_AXIS_BLOCKS : HL_AXIS_DUMPS;
  self->n_bins = self->dumps.n_dumps;
  if (self->n_bins > 0)
    self->extent = (HlSpan){ self->dumps.starts[0], self->dumps.ends[self->n_bins - 1] };
}

static void
add_live_bytes (HlTimeline *self, const HlTrack *track)
{
  self->live = hl_live_bytes_new (self->projection, track, self->query.start,
                                  MAX (self->query.bin_width, 1), self->n_bins);
  self->clock = track->history->clock;
  self->query.function = HL_NONE;
  self->lanes[0].bins = g_new0 (HlTimelineBin, self->n_bins);
  for (guint32 i = 0; i < self->n_bins; i++)
    self->lanes[0].bins[i].cost = self->live->bins[i].total;
}

HlTimeline *
hl_timeline_new (HlProjection *projection, const HlTimelineQuery *query, GCancellable *cancellable)
{
  g_autoptr (HlTimeline) self = g_atomic_rc_box_new0 (HlTimeline);
  const HlTrack *heap = hl_live_bytes_find_track (projection);

  self->projection = hl_projection_ref (projection);
  self->query = *query;
  /* The only function is no share of anything. */
  if (projection->n_functions == 1)
    self->query.function = HL_NONE;
  self->n_lanes = MAX (projection->profile->n_threads, 1);
  self->lanes = g_new0 (HlTimelineLane, self->n_lanes);
  set_axis (self);

  if (heap != NULL)
    add_live_bytes (self, heap);
  else
    add_sources (self, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  for (guint32 i = 0; i < projection->profile->n_state_tracks; i++)
    add_states (self, &projection->profile->state_tracks[i]);
  sum_lanes (self);
  count_running (self);
  return g_steal_pointer (&self);
}

HlTimeline *
hl_timeline_ref (HlTimeline *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_timeline (gpointer data)
{
  HlTimeline *self = data;

  for (guint32 i = 0; i < self->n_lanes; i++)
    {
      g_free (self->lanes[i].bins);
      g_free (self->lanes[i].states);
    }
  g_free (self->lanes);
  g_free (self->all.bins);
  g_free (self->live);
  g_free (self->running);
  hl_dumps_clear (&self->dumps);
  hl_projection_unref (self->projection);
}

void
hl_timeline_unref (HlTimeline *self)
{
  g_atomic_rc_box_release_full (self, clear_timeline);
}

static int
compare_lanes (gconstpointer a, gconstpointer b, gpointer data)
{
  const HlTimeline *self = data;
  const HlThread *threads = self->projection->profile->threads;
  guint32 left = *(const guint32 *)a, right = *(const guint32 *)b;
  int order = HL_COMPARE (self->lanes[right].total, self->lanes[left].total);

  return order != 0 ? order : g_strcmp0 (threads[left].name, threads[right].name);
}

GArray *
hl_timeline_order_lanes (const HlTimeline *self)
{
  GArray *order = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < self->n_lanes; i++)
    if (self->lanes[i].total > 0)
      g_array_append_val (order, i);
  g_array_sort_with_data (order, compare_lanes, (gpointer)self);
  return order;
}

void
hl_timeline_unfilter (const HlTimeline *self, HlFilter *filter)
{
  filter->from = 0;
  filter->to = G_MAXUINT64;
  if (self->axis != HL_AXIS_TIME)
    g_clear_pointer (&filter->parts, g_array_unref);
}

gboolean
hl_timeline_can_filter (const HlTimeline *self)
{
  return self->axis != HL_AXIS_TIME || hl_profile_has (self->projection->profile, HL_HAS_TIME);
}

void
hl_timeline_filter_bins (const HlTimeline *self, guint32 first, guint32 last, HlFilter *filter)
{
  HlSpan span
      = { hl_timeline_get_bin_span (self, first).start, hl_timeline_get_bin_span (self, last).end };

  hl_timeline_unfilter (self, filter);
  if (!hl_timeline_can_filter (self))
    return;
  if (self->axis == HL_AXIS_TIME)
    {
      filter->from = span.start;
      filter->to = span.end < self->extent.end ? span.end : G_MAXUINT64;
    }
  else if (first > 0 || last + 1 < self->n_bins)
    {
      filter->parts = g_array_new (FALSE, FALSE, sizeof (guint32));
      for (guint32 i = 0; i < self->projection->profile->n_parts; i++)
        if (self->dumps.of_part[i] >= first && self->dumps.of_part[i] <= last)
          g_array_append_val (filter->parts, i);
    }
}

static GArray *
get_kept_dumps (const HlTimeline *self, const GArray *parts)
{
  GArray *spans = g_array_new (FALSE, FALSE, sizeof (HlSpan));
  g_autofree guint8 *is_kept = g_new0 (guint8, self->n_bins + 1);

  for (guint i = 0; i < parts->len; i++)
    if (g_array_index (parts, guint32, i) < self->projection->profile->n_parts)
      is_kept[self->dumps.of_part[g_array_index (parts, guint32, i)]] = TRUE;

  for (guint32 bin = 0; bin < self->n_bins; bin++)
    {
      HlSpan span = hl_timeline_get_bin_span (self, bin);

      if (is_kept[bin] && bin > 0 && is_kept[bin - 1])
        g_array_index (spans, HlSpan, spans->len - 1).end = span.end;
      else if (is_kept[bin])
        g_array_append_val (spans, span);
    }
  return spans;
}

GArray *
hl_timeline_get_kept_spans (const HlTimeline *self, const HlFilter *filter)
{
  HlSpan span = { MIN (filter->from, self->extent.end), MIN (filter->to, self->extent.end) };

  if (self->axis != HL_AXIS_TIME)
    return filter->parts != NULL ? get_kept_dumps (self, filter->parts) : NULL;
  if (!hl_filter_has_time_range (filter))
    return NULL;
  return g_array_append_val (g_array_new (FALSE, FALSE, sizeof (HlSpan)), span);
}

static int
compare_entries (gconstpointer a, gconstpointer b, gpointer data)
{
  const HlFunction *functions = data;
  const HlTimelineEntry *left = a, *right = b;

  if (left->cost != right->cost)
    return HL_COMPARE (right->cost, left->cost);
  return hl_function_compare (&functions[left->function], &functions[right->function]);
}

GArray *
hl_timeline_list_hottest (const HlTimeline *self, guint32 lane, guint32 bin, guint limit)
{
  const HlProjection *projection = self->projection;
  g_autofree HlCost *by_function = g_new0 (HlCost, projection->n_functions + 1);
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (HlTimelineEntry));
  Walk walk = { .timeline = self, .by_function = by_function };

  for (guint32 i = 0; self->live == NULL && i < count_sources (self); i++)
    {
      guint32 source_lane = get_source_lane (self, i);

      if (source_lane == HL_NONE || (lane != HL_NONE && lane != source_lane))
        continue;
      if (self->axis == HL_AXIS_TIME)
        hl_projection_foreach_sum_between (
            projection, i, hl_timeline_get_bin_span (self, bin).start,
            hl_timeline_get_bin_span (self, bin).end, list_sums, &walk);
      else if (self->dumps.of_part[i] == bin)
        hl_projection_foreach_part_self (projection, i, list_self, &walk);
    }

  for (guint32 i = 0; i < projection->n_functions; i++)
    if (by_function[i] > 0)
      g_array_append_vals (entries, &(HlTimelineEntry){ i, by_function[i] }, 1);
  g_array_sort_with_data (entries, compare_entries, (gpointer)projection->functions);
  return g_array_set_size (entries, MIN (entries->len, limit));
}
