#include "analysis/stacks/hl-time-outline.h"

#include "analysis/hl-track-pieces.h"
#include "base/hl-sort.h"
#include "profile/hl-activity.h"

/* The gaps between samples that tell how long one stands for. */
#define N_GAPS 1001
#define MAX_LANES_PER_TRACK 16
#define PIECES_PER_PROFILE 2048
#define LEAST_PIECE_GROUPS 4096
/* Boxes of the outline that must fit in the narrowest of a zoom. */
#define LEAST_COARSENING 2

static void
add_times (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  GArray *times = data;

  for (gsize i = 0; i < n_groups && times->len <= N_GAPS; i++)
    g_array_append_vals (times, &groups[i].time, 1);
}

static guint64
find_interval (const HlProfile *profile, const HlTrack *track)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GArray) cuts = NULL;

  if (track->period > 0 || hl_lane_builder_get_weight_scale (profile, track) > 0)
    return track->period;
  cuts = hl_track_list_cuts (track, LEAST_PIECE_GROUPS);
  hl_track_foreach_group (track, 0, cuts->len > 0 ? g_array_index (cuts, guint64, 0) : G_MAXUINT64,
                          add_times, times);
  hl_array_sort (times, guint64, hl_compare_uint64);
  return times->len < 2 ? 1 : hl_activity_find_interval (times);
}

static GArray *
new_lanes (void)
{
  GArray *lanes = g_array_new (FALSE, FALSE, sizeof (HlTrackLane));

  g_array_set_clear_func (lanes, (GDestroyNotify)hl_track_lane_clear);
  return lanes;
}

static const HlTrackPiece *
get_piece (const HlTimeOutline *self, guint index)
{
  return &g_array_index (self->pieces, HlTrackPiece, index);
}

/* Gives the groups that overlap the lane, and frees BUILDER. */
static GArray *
end_lane (HlLaneBuilder *builder, GArray *lanes)
{
  HlTrackLane lane;
  GArray *left = hl_lane_builder_finish (builder, &lane);

  if (lane.rows->len > 1)
    g_array_append_val (lanes, lane);
  else
    hl_track_lane_clear (&lane);
  return left;
}

/* Appends to LANES those of all pieces, and to STATES, if given, where each piece starts. FALSE if
 * some spans found no lane. */
static gboolean
read_track (const HlTimeOutline *self,
            const HlLanePlan *plan,
            GArray *lanes,
            GPtrArray *states,
            GCancellable *cancellable)
{
  HlLaneBuilder *builder = hl_lane_builder_new (plan, NULL);
  g_autoptr (GArray) left = NULL;

  for (guint i = 0; i < self->pieces->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      if (states != NULL)
        g_ptr_array_add (states, hl_lane_builder_save (builder));
      hl_track_piece_foreach_group (get_piece (self, i), plan->projection, FALSE,
                                    hl_lane_builder_add_groups, builder);
    }
  left = end_lane (builder, lanes);
  for (guint i = 1; i < MAX_LANES_PER_TRACK && left->len > 0; i++)
    {
      g_autoptr (GArray) groups = left;

      builder = hl_lane_builder_new (plan, NULL);
      hl_lane_builder_add_groups (plan->track, (const HlSampleGroup *)(gpointer)groups->data,
                                  groups->len, builder);
      left = end_lane (builder, lanes);
    }
  return left->len == 0;
}

static HlLanePlan
make_plan (const HlTimeOutline *self,
           const HlProjection *projection,
           const HlTimePaths *paths,
           HlTimeScope scope)
{
  return (HlLanePlan){ projection,     paths, &projection->profile->tracks[self->track],
                       self->interval, scope, self->scope.span };
}

HlTimeOutline *
hl_time_outline_new (const HlProjection *projection,
                     const HlTimePaths *paths,
                     guint32 track,
                     HlTimeScope scope,
                     GCancellable *cancellable)
{
  const HlProfile *profile = projection->profile;
  const HlFilter *filter = &projection->view_options.filter;
  HlTimeOutline *self = g_new (HlTimeOutline, 1);
  HlLanePlan plan;

  *self = (HlTimeOutline){ track,
                           scope,
                           new_lanes (),
                           .interval = find_interval (profile, &profile->tracks[track]),
                           .pieces = g_array_new (FALSE, FALSE, sizeof (HlTrackPiece)),
                           .states = g_ptr_array_new_with_free_func (g_free) };
  hl_track_piece_cut (
      (HlTrackPiece){ track, filter->from, filter->to }, profile,
      MAX (hl_profile_count_groups (profile) / PIECES_PER_PROFILE, LEAST_PIECE_GROUPS),
      self->pieces);
  plan = make_plan (self, projection, paths, scope);
  self->lacks_overlaps = !read_track (self, &plan, self->lanes, self->states, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    g_clear_pointer (&self, hl_time_outline_free);
  return self;
}

void
hl_time_outline_free (HlTimeOutline *self)
{
  g_array_unref (self->lanes);
  g_array_unref (self->pieces);
  g_ptr_array_unref (self->states);
  g_free (self);
}

static HlTrackLane
coarsen (const HlTrackLane *fine, const HlTimeScope *scope)
{
  HlTrackLane lane;

  hl_track_lane_init (&lane, fine->rows->len);
  for (guint depth = 0; depth < fine->rows->len; depth++)
    {
      const GArray *row = fine->rows->pdata[depth];

      for (guint i = hl_time_row_find (row, scope->span.start);
           i < row->len && g_array_index (row, HlTimeBox, i).span.start < scope->span.end; i++)
        hl_time_row_add (lane.rows->pdata[depth], &g_array_index (row, HlTimeBox, i), scope);
    }
  for (guint i = 0; i < fine->pauses->len; i++)
    hl_time_row_add_pause (lane.pauses, g_array_index (fine->pauses, HlTimeBox, i).span, scope);
  return lane;
}

/* Reads on until the boxes that are still open are so wide that the outline has them whole. */
static void
read_span (const HlTimeOutline *self,
           const HlLanePlan *plan,
           GArray *lanes,
           GCancellable *cancellable)
{
  guint64 enough = hl_cost_add (plan->scope.span.end, self->scope.least);
  HlLaneBuilder *builder;
  guint i = 0;

  while (i + 1 < self->pieces->len
         && hl_lane_state_get_end (self->states->pdata[i + 1]) <= plan->scope.span.start)
    i++;
  builder = hl_lane_builder_new (plan, self->states->pdata[i]);
  for (; i < self->pieces->len && !g_cancellable_is_cancelled (cancellable); i++)
    if (hl_lane_state_get_end (self->states->pdata[i]) > enough)
      {
        hl_lane_builder_close_from (builder, &g_array_index (self->lanes, HlTrackLane, 0));
        break;
      }
    else
      hl_track_piece_foreach_group (get_piece (self, i), plan->projection, FALSE,
                                    hl_lane_builder_add_groups, builder);
  g_array_unref (hl_lane_builder_finish (
      builder, &g_array_index (g_array_set_size (lanes, 1), HlTrackLane, 0)));
}

GArray *
hl_time_outline_zoom (const HlTimeOutline *self,
                      const HlProjection *projection,
                      const HlTimePaths *paths,
                      HlTimeScope scope,
                      GCancellable *cancellable)
{
  HlLanePlan plan = make_plan (self, projection, paths, scope);
  GArray *lanes = new_lanes ();

  if (scope.least / LEAST_COARSENING >= self->scope.least || self->lanes->len == 0)
    for (guint i = 0; i < self->lanes->len; i++)
      {
        HlTrackLane lane = coarsen (&g_array_index (self->lanes, HlTrackLane, i), &scope);

        g_array_append_val (lanes, lane);
      }
  /* Which lane a span gets depends on all that came before. */
  else if (self->lanes->len > 1)
    read_track (self, &plan, lanes, NULL, cancellable);
  else
    read_span (self, &plan, lanes, cancellable);

  for (guint i = 0; i < lanes->len; i++)
    hl_track_lane_grow (&g_array_index (lanes, HlTrackLane, i),
                        g_array_index (self->lanes, HlTrackLane, i).rows->len);
  return lanes;
}
