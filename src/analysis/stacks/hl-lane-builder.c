#include "analysis/stacks/hl-lane-builder.h"

#include "base/hl-index-table.h"

/* A thread that is preempted comes back within this many nanoseconds. */
#define LONGEST_PAUSE 150000000
/* A box below this share of the whole time has no room for a name, and tells less. */
#define LEAST_NAMED_SHARE 0.02
#define UNNAMED_WORTH 0.1
#define PREFETCH_DISTANCE ((gsize)8)

/* One row of the lane. */
typedef struct
{
  HlTimeBox box;           /* still open */
  HlCost costliest_callee; /* of that box */
  HlCost cost;             /* of the closed ones */
  HlCost kept[2];          /* what they did not pass to one callee, by whether they have a name */
} Level;

typedef struct
{
  guint64 last_start;
  guint64 end;
  guint64 interrupted_until;
  guint32 path;
} Position;

struct _HlLaneState
{
  Position at;
  Level levels[];
};

struct _HlLaneBuilder
{
  HlLanePlan plan;
  const HlTimePath *paths;
  HlSamplePrice price;
  guint64 weight_scale;
  guint64 least_named;
  HlTrackLane lane;
  GArray *overlapping;
  HlIndexTable overlap_ends; /* their ends and outermost paths */
  Position at;
  Level levels[HL_FLAME_MAX_ROWS + 1];
};

guint64
hl_lane_builder_get_weight_scale (const HlProfile *profile, const HlTrack *track)
{
  return track->event != HL_NONE && profile->events[track->event].unit == HL_UNIT_TIME
             ? profile->events[track->event].unit_scale
             : 0;
}

static guint
count_open_rows (const HlLaneBuilder *self)
{
  return self->paths[self->at.path].depth + 1U;
}

HlLaneBuilder *
hl_lane_builder_new (const HlLanePlan *plan, const HlLaneState *state)
{
  const HlProfile *profile = plan->projection->profile;
  HlLaneBuilder *self = g_new0 (HlLaneBuilder, 1);

  self->plan = *plan;
  self->paths = plan->paths->paths;
  self->price = hl_profile_get_sample_price (profile, plan->track, plan->projection->event);
  self->weight_scale = hl_lane_builder_get_weight_scale (profile, plan->track);
  self->least_named = hl_cost_scale (plan->extent.end - plan->extent.start, LEAST_NAMED_SHARE);
  self->overlapping = g_array_new (FALSE, FALSE, sizeof (HlSampleGroup));
  if (state != NULL)
    {
      self->at = state->at;
      memcpy (self->levels, state->levels, count_open_rows (self) * sizeof (Level));
    }
  hl_track_lane_init (&self->lane, count_open_rows (self));
  return self;
}

HlLaneState *
hl_lane_builder_save (const HlLaneBuilder *self)
{
  HlLaneState *state = g_malloc (sizeof *state + count_open_rows (self) * sizeof (Level));

  state->at = self->at;
  memcpy (state->levels, self->levels, count_open_rows (self) * sizeof (Level));
  return state;
}

guint64
hl_lane_state_get_end (const HlLaneState *self)
{
  return self->at.end;
}

/* A box passes its sums to its caller's as it closes. */
static inline void
close_box (HlLaneBuilder *self, guint32 depth)
{
  Level *level = &self->levels[depth], *caller = level - 1;
  HlTimeBox *box = &level->box;
  HlCost *kept = &level->kept[self->at.end - box->span.start >= self->least_named];

  box->span.end = self->at.end;
  box->costliest = box->cost;
  caller->box.cost = hl_cost_add (caller->box.cost, box->cost);
  caller->box.samples = hl_cost_add (caller->box.samples, box->samples);
  caller->costliest_callee = MAX (caller->costliest_callee, box->cost);
  level->cost = hl_cost_add (level->cost, box->cost);
  *kept = hl_cost_add (*kept, box->cost - level->costliest_callee);
  level->costliest_callee = 0;
  hl_time_row_add (self->lane.rows->pdata[depth], box, &self->plan.scope);
}

static void
switch_path (HlLaneBuilder *self, guint32 to, guint64 time)
{
  const HlTimePath *paths = self->paths;
  guint32 shared = to;

  for (guint32 from = self->at.path; from != shared;)
    if (from > shared)
      {
        close_box (self, paths[from].depth);
        from = paths[from].parent;
      }
    else
      shared = paths[shared].parent;
  for (guint32 path = to; path != shared; path = paths[path].parent)
    self->levels[paths[path].depth].box
        = (HlTimeBox){ { time }, .function = paths[path].function, .n_merged = 1 };
  if (G_UNLIKELY (paths[to].depth >= self->lane.rows->len))
    hl_track_lane_grow (&self->lane, paths[to].depth + 1U);
  self->at.path = to;
}

/* A thread that was preempted goes on where it was, so its boxes do too. */
static void
pause_until (HlLaneBuilder *self, guint64 time, gboolean was_interrupted)
{
  if (self->at.path == 0 || time - self->at.end > LONGEST_PAUSE
      || (self->plan.projection->event->meaning == HL_MEANING_ELAPSED && !was_interrupted))
    switch_path (self, 0, time);
  else
    hl_time_row_add_pause (self->lane.pauses, (HlSpan){ self->at.end, time }, &self->plan.scope);
}

/* They lie in the row of the heading. */
static void
add_interruption (HlLaneBuilder *self, HlTimeBox box)
{
  GArray *row = self->lane.rows->pdata[0];
  HlTimeBox *last = row->len > 0 ? &g_array_index (row, HlTimeBox, row->len - 1) : NULL;

  self->at.interrupted_until = box.span.end;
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
  hl_time_row_add (row, &box, &self->plan.scope);
}

/* Leaves a stretch of a span for another lane if it overlaps this one's, or continues one that did.
 */
static inline gboolean
leave_overlapping (HlLaneBuilder *self, const HlSampleGroup *group, guint32 root, guint64 length)
{
  gboolean overlaps = hl_cost_add (group->time, MAX (self->weight_scale, 1)) < self->at.end;

  if (!overlaps && self->overlapping->len == 0)
    return FALSE;
  while (self->paths[root].depth > 1)
    root = self->paths[root].parent;
  if (!overlaps && hl_index_table_find (&self->overlap_ends, group->time, root) == HL_NONE)
    return FALSE;
  hl_index_table_intern (&self->overlap_ends, hl_cost_add (group->time, length), root);
  g_array_append_vals (self->overlapping, group, 1);
  return TRUE;
}

static inline void
add_group (HlLaneBuilder *self, const HlSampleGroup *group, guint64 period, gboolean is_sampled)
{
  guint32 path = self->plan.paths->of_frame[group->stack];
  guint64 length
      = MAX (self->weight_scale > 0 ? hl_cost_multiply (group->weight, self->weight_scale)
                                    : self->plan.interval,
             1);
  guint64 start = MAX (group->time, self->at.last_start);
  guint64 before_last = hl_cost_multiply (group->count - 1, period);
  HlTimeBox *box;
  HlCost cost;

  if (!is_sampled && leave_overlapping (self, group, path, hl_cost_add (before_last, length)))
    return;
  cost = hl_sample_group_get_cost (group, self->price);
  self->lane.cost = hl_cost_add (self->lane.cost, cost);
  self->at.last_start = hl_cost_add (start, before_last);
  /* Samples without a stack do not end the calls around them. */
  if (is_sampled && self->paths[path].stands_alone && self->paths[self->at.path].depth > 1)
    {
      add_interruption (self, (HlTimeBox){ { start, hl_cost_add (self->at.last_start, length) },
                                           cost,
                                           group->count,
                                           self->paths[path].function,
                                           1,
                                           cost });
      return;
    }

  /* Samples come a little late or early. A longer gap is a pause. */
  if (start > self->at.end && !is_sampled)
    switch_path (self, 0, start);
  else if (start > hl_cost_add (self->at.end, length / 2))
    pause_until (self, start, start <= hl_cost_add (self->at.interrupted_until, length));
  else
    self->at.end = start;
  if (path != self->at.path)
    switch_path (self, path, start);

  box = &self->levels[self->paths[path].depth].box;
  box->cost = hl_cost_add (box->cost, cost);
  box->samples = hl_cost_add (box->samples, group->count);
  self->at.end = hl_cost_add (self->at.last_start, length);
}

void
hl_lane_builder_add_groups (const HlTrack *track,
                            const HlSampleGroup *groups,
                            gsize n_groups,
                            gpointer builder)
{
  HlLaneBuilder *self = builder;
  const guint32 *of_frame = self->plan.paths->of_frame;
  gboolean is_sampled = hl_profile_is_sampled (self->plan.projection->profile);

  for (gsize i = 0; i < n_groups; i++)
    {
      if (i + 2 * PREFETCH_DISTANCE < n_groups)
        {
          __builtin_prefetch (&of_frame[groups[i + 2 * PREFETCH_DISTANCE].stack]);
          __builtin_prefetch (&self->paths[of_frame[groups[i + PREFETCH_DISTANCE].stack]]);
        }
      add_group (self, &groups[i], track->period, is_sampled);
    }
}

void
hl_lane_builder_close_from (HlLaneBuilder *self, const HlTrackLane *whole)
{
  for (guint depth = 1; depth < count_open_rows (self); depth++)
    {
      const GArray *row = whole->rows->pdata[depth];
      guint64 start = self->levels[depth].box.span.start;
      guint index = hl_time_row_find (row, MAX (start, self->plan.scope.span.end));

      if (start < self->plan.scope.span.end && index < row->len)
        hl_time_row_add (self->lane.rows->pdata[depth], &g_array_index (row, HlTimeBox, index),
                         &self->plan.scope);
    }
  self->at.path = 0;
}

GArray *
hl_lane_builder_finish (HlLaneBuilder *self, HlTrackLane *lane)
{
  GArray *overlapping = self->overlapping;

  switch_path (self, 0, self->at.end);
  *lane = self->lane;
  for (guint depth = 1; depth < lane->rows->len; depth++)
    {
      const Level *level = &self->levels[depth];

      g_array_index (lane->worths, HlTimeRowWorth, depth) = (HlTimeRowWorth){
        (double)level->cost, (double)level->kept[TRUE] + UNNAMED_WORTH * (double)level->kept[FALSE]
      };
    }
  hl_index_table_clear (&self->overlap_ends);
  g_free (self);
  return overlapping;
}
