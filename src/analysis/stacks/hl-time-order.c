#include "analysis/stacks/hl-time-order.h"

#include <glib/gi18n.h>

#include "analysis/hl-totals.h"
#include "analysis/stacks/hl-time-outline.h"
#include "base/hl-error.h"
#include "base/hl-parallel.h"

/* The outlines of all tracks have about so many boxes. */
#define OUTLINE_BOXES (1 << 20)
#define MOST_BOXES_IN_ROW (1 << 15)
#define LEAST_BOXES_IN_ROW (1 << 11)
/* Deeper rows are mostly empty. */
#define MOST_FULL_ROWS 24

/* What all zooms of a projection share. */
typedef struct
{
  HlTimePaths paths;
  GArray *tracks; /* those that may have a lane, the busiest thread's first */
  HlTimeScope scope;
  HlTimeOutline **outlines; /* of those tracks; each is set once */
} Shared;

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

static GArray *
rank_tracks (const HlProjection *projection)
{
  const HlProfile *profile = projection->profile;
  g_autofree HlCost *totals = hl_projection_sum_threads (projection, NULL, NULL);
  GArray *tracks = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < profile->n_tracks; i++)
    if (projection->kept_tracks[i] && !profile->tracks[i].is_timeless
        && !profile->tracks[i].has_entries && hl_projection_prices_track (projection, i))
      g_array_append_val (tracks, i);
  g_array_sort_with_data (tracks, compare_tracks, &(Ranking){ profile->tracks, totals });
  return tracks;
}

static Shared *
shared_new (const HlTimeOrder *order, gboolean folds_start)
{
  Shared *self = g_new0 (Shared, 1);
  guint n_rows;

  hl_time_paths_init (&self->paths, order->projection, folds_start);
  self->tracks = rank_tracks (order->projection);
  self->outlines = g_new0 (HlTimeOutline *, self->tracks->len + 1);
  n_rows
      = MIN (self->tracks->len, HL_TIME_ORDER_MAX_LANES) * MIN (self->paths.depth, MOST_FULL_ROWS);
  self->scope = (HlTimeScope){ order->extent, (order->extent.end - order->extent.start)
                                                  / CLAMP (OUTLINE_BOXES / MAX (n_rows, 1),
                                                           LEAST_BOXES_IN_ROW, MOST_BOXES_IN_ROW) };
  return self;
}

static void
shared_free (gpointer data)
{
  Shared *self = data;

  for (guint i = 0; i < self->tracks->len; i++)
    g_clear_pointer (&self->outlines[i], hl_time_outline_free);
  g_free (self->outlines);
  g_array_unref (self->tracks);
  hl_time_paths_clear (&self->paths);
  g_free (self);
}

static Shared *
get_shared (const HlTimeOrder *order, gboolean folds_start)
{
  GQuark key = g_quark_from_static_string (folds_start ? "time-order-folded" : "time-order");

  return g_datalist_id_get_data (&order->projection->derived, key)
             ?: hl_projection_keep (order->projection, key, shared_new (order, folds_start),
                                    shared_free);
}

typedef struct
{
  HlTimeOrder *order;
  Shared *shared;
  HlTimeScope scope;
  GCancellable *cancellable;
  GArray *worths; /* HlTimeRowWorth, by row */
  guint first;    /* of the shared tracks, the first of those being zoomed */
  GArray *lanes[HL_TIME_ORDER_MAX_LANES];
} Builder;

static void
zoom_track (guint item, guint worker, gpointer data)
{
  Builder *self = data;
  Shared *shared = self->shared;
  const HlProjection *projection = self->order->projection;
  HlTimeOutline **slot = &shared->outlines[self->first + item];
  HlTimeOutline *outline = g_atomic_pointer_get (slot);

  if (outline == NULL)
    {
      outline = hl_time_outline_new (projection, &shared->paths,
                                     g_array_index (shared->tracks, guint32, self->first + item),
                                     shared->scope, self->cancellable);
      /* Another zoom may have been faster. */
      if (outline != NULL && !g_atomic_pointer_compare_and_exchange (slot, NULL, outline))
        hl_time_outline_free (outline);
      outline = g_atomic_pointer_get (slot);
    }
  if (outline != NULL)
    self->lanes[item] = hl_time_outline_zoom (outline, projection, &shared->paths, self->scope,
                                              self->cancellable);
}

static gpointer
ref_row (gconstpointer row, gpointer data)
{
  return g_array_ref ((GArray *)row);
}

static void
take_lanes (Builder *self, const HlTimeOutline *outline, const GArray *lanes)
{
  HlTimeOrder *order = self->order;
  guint n_lanes = MIN (lanes->len, HL_TIME_ORDER_MAX_LANES - order->lanes->len);

  order->n_lanes_left_out += order->lanes->len == HL_TIME_ORDER_MAX_LANES;
  order->lacks_overlaps |= n_lanes > 0 && (outline->lacks_overlaps || n_lanes < lanes->len);
  for (guint i = 0; i < n_lanes; i++)
    {
      const HlTrackLane *seen = &g_array_index (lanes, HlTrackLane, i);
      const HlTrackLane *whole = &g_array_index (outline->lanes, HlTrackLane, i);
      HlTimeLane lane = { outline->track, order->rows->len, seen->rows->len - 1,
                          .cost = whole->cost, .pauses = g_array_ref (seen->pauses) };

      g_array_append_val (order->lanes, lane);
      g_ptr_array_extend (order->rows, seen->rows, ref_row, NULL);
      g_array_append_vals (self->worths, whole->worths->data, whole->worths->len);
      order->has_pauses |= lane.pauses->len > 0;
    }
}

/* A track may turn out to have no lane, and leave room for a further one. */
static void
add_lanes (Builder *self)
{
  HlTimeOrder *order = self->order;
  const GArray *tracks = self->shared->tracks;

  while (self->first < tracks->len && order->lanes->len < HL_TIME_ORDER_MAX_LANES
         && !g_cancellable_is_cancelled (self->cancellable))
    {
      guint n = MIN (tracks->len - self->first, HL_TIME_ORDER_MAX_LANES - order->lanes->len);

      hl_parallel_for (n, hl_profile_count_groups (order->projection->profile), zoom_track, self);
      for (guint i = 0; i < n; i++)
        {
          g_autoptr (GArray) lanes = g_steal_pointer (&self->lanes[i]);

          if (lanes != NULL)
            take_lanes (self, g_atomic_pointer_get (&self->shared->outlines[self->first + i]),
                        lanes);
        }
      self->first += n;
    }
  order->n_lanes_left_out += tracks->len - self->first;
}

static void
clear_lane (gpointer lane)
{
  g_array_unref (((HlTimeLane *)lane)->pauses);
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
  g_autoptr (GArray) worths = g_array_new (FALSE, TRUE, sizeof (HlTimeRowWorth));
  Builder builder = { .cancellable = cancellable, .worths = worths };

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
  builder.scope
      = (HlTimeScope){ self->span,
                       hl_cost_scale (self->span.end - self->span.start,
                                      HL_TIME_LEAST_WIDTH / MAX (width, HL_TIME_LEAST_WIDTH)) };
  builder.shared = get_shared (self, folds_start);
  self->is_cut = builder.shared->paths.is_cut;
  add_lanes (&builder);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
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
