#include "analysis/heat/hl-sample-listing.h"

#include "base/hl-pipeline.h"
#include "base/hl-sort.h"

/* Tracks are merged one window of time after another. A window with more groups is halved. */
#define MOST_GROUPS_IN_WINDOW (1 << 18)
#define FIRST_WINDOW_NS 1000000000

typedef struct
{
  GArray *groups;
  guint64 length;
  guint64 from;
} Window;

static gboolean
is_overfull (const Window *window)
{
  return window->groups->len > MOST_GROUPS_IN_WINDOW && window->length > 1;
}

static void
gather_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Window *window = data;
  guint n_listed = window->groups->len;

  if (is_overfull (window))
    return;
  g_array_set_size (window->groups, n_listed + n_groups);
  for (gsize i = 0; i < n_groups; i++)
    {
      g_array_index (window->groups, HlListedGroup, n_listed) = (HlListedGroup){ groups[i], track };
      n_listed += groups[i].time >= window->from;
    }
  g_array_set_size (window->groups, n_listed);
}

static void
fill_window (Window *window, const HlProjection *projection, guint32 part, guint64 from)
{
  const HlProfile *profile = projection->profile;

  g_array_set_size (window->groups, 0);
  window->from = from;
  for (guint32 i = 0; i < profile->n_tracks && !is_overfull (window); i++)
    {
      const HlTrack *track = &profile->tracks[i];
      /* Looking back shows which stretches of spans were listed by the window before. */
      gboolean looks_back = track->period == 1 && from > projection->view_options.filter.from;

      if (track->part == part && projection->kept_tracks[i] && !track->has_entries
          && hl_projection_prices_track (projection, i))
        hl_projection_foreach_group (projection, track, from - looks_back, from + window->length,
                                     TRUE, gather_groups, window);
    }
}

static HlSortKey
get_time (gconstpointer listed, gpointer data)
{
  return (HlSortKey){ .low = ((const HlListedGroup *)listed)->group.time };
}

static int
compare_times (gconstpointer a, gconstpointer b, gpointer data)
{
  return HL_COMPARE (get_time (a, data).low, get_time (b, data).low);
}

/* Where the merging of one part has come to. */
typedef struct
{
  const HlProjection *projection;
  guint32 part;
  guint64 from;
  guint64 end;
  guint64 length; /* of the next window */
  HlSortRoom room;
} Merge;

/* Sets GROUPS to those of the next window that has any. */
static void
merge_window (gpointer groups, gpointer data)
{
  Merge *self = data;
  Window window = { g_array_set_size (groups, 0), self->length };

  while (window.groups->len == 0 && self->from < self->end)
    {
      window.length = MIN (window.length, self->end - self->from);
      fill_window (&window, self->projection, self->part, self->from);
      if (is_overfull (&window))
        {
          window.length /= 2;
          g_array_set_size (groups, 0);
          continue;
        }
      self->from += window.length;
      if (window.groups->len < MOST_GROUPS_IN_WINDOW / 4)
        window.length = hl_cost_multiply (window.length, 2);
    }
  self->length = window.length;
  hl_sort_by_key (window.groups->data, window.groups->len, sizeof (HlListedGroup), get_time,
                  compare_times, NULL, &self->room);
}

/* A second thread merges the next window meanwhile. */
static gboolean
list_part (const HlProjection *projection, guint32 part, HlListedFunc func, gpointer data)
{
  g_autoptr (GArray) first = g_array_new (FALSE, FALSE, sizeof (HlListedGroup));
  g_autoptr (GArray) second = g_array_new (FALSE, FALSE, sizeof (HlListedGroup));
  const HlFilter *filter = &projection->view_options.filter;
  Merge merge = { projection, part, filter->from, MIN (filter->to, projection->profile->duration),
                  FIRST_WINDOW_NS };
  HlPipeline *pipeline = hl_pipeline_new ("merge-samples", merge_window, &merge);
  gboolean goes_on = TRUE;

  hl_pipeline_send (pipeline, first);
  hl_pipeline_send (pipeline, second);
  for (GArray *groups; goes_on && (groups = hl_pipeline_receive (pipeline, NULL))->len > 0;)
    {
      goes_on = func (&g_array_index (groups, HlListedGroup, 0), groups->len, data);
      if (goes_on)
        hl_pipeline_send (pipeline, groups);
    }
  hl_pipeline_free (pipeline);
  g_free (merge.room.bytes);
  return goes_on;
}

void
hl_projection_list_groups (const HlProjection *projection, HlListedFunc func, gpointer data)
{
  /* Elapsed time has no samples of its own. */
  g_autoptr (HlProjection) sampled
      = projection->event->shares_time
            ? hl_projection_derive (projection, projection->profile->main_event, NULL, NULL)
            : NULL;

  for (guint32 part = 0; part < projection->profile->n_parts; part++)
    if (!list_part (sampled ?: projection, part, func, data))
      return;
}
