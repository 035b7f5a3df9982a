#include "analysis/heat/hl-sample-listing.h"

/* Tracks are merged one window of time after another. A window with more runs is halved. */
#define MAX_RUNS_IN_WINDOW (1 << 18)
#define FIRST_WINDOW_NS 1000000000

typedef struct
{
  HlSampleGroup group;
  const HlTrack *track;
} Listed;

typedef struct
{
  GArray *groups;
  guint64 length;
} Window;

static gboolean
is_overfull (const Window *window)
{
  return window->groups->len > MAX_RUNS_IN_WINDOW && window->length > 1;
}

static void
gather_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Window *window = data;

  for (gsize i = 0; i < n_groups && !is_overfull (window); i++)
    g_array_append_vals (window->groups, &(Listed){ groups[i], track }, 1);
}

static void
fill_window (Window *window, const HlProjection *projection, guint32 part, guint64 from)
{
  const HlProfile *profile = projection->profile;

  g_array_set_size (window->groups, 0);
  for (guint32 i = 0; i < profile->n_tracks && !is_overfull (window); i++)
    {
      const HlTrack *track = &profile->tracks[i];
      HlSamplePrice price = hl_profile_get_sample_price (profile, track, projection->event);

      if (track->part == part && projection->kept_tracks[i]
          && (price.per_sample > 0 || price.per_weight > 0))
        hl_projection_foreach_group (projection, track, from, from + window->length, TRUE,
                                     gather_groups, window);
    }
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const Listed *)a)->group.time, ((const Listed *)b)->group.time);
}

static gboolean
list_part (const HlProjection *projection, guint32 part, HlListedFunc func, gpointer data)
{
  g_autoptr (GArray) groups = g_array_new (FALSE, FALSE, sizeof (Listed));
  guint64 end = MIN (projection->view_options.filter.to, projection->profile->duration);
  Window window = { groups, FIRST_WINDOW_NS };

  for (guint64 from = projection->view_options.filter.from; from < end;)
    {
      window.length = MIN (window.length, end - from);
      fill_window (&window, projection, part, from);
      if (is_overfull (&window))
        {
          window.length /= 2;
          continue;
        }

      g_array_sort (groups, compare_times);
      for (guint i = 0; i < groups->len; i++)
        if (!func (g_array_index (groups, Listed, i).track,
                   &g_array_index (groups, Listed, i).group, data))
          return FALSE;

      from += window.length;
      if (groups->len < MAX_RUNS_IN_WINDOW / 4)
        window.length = hl_cost_multiply (window.length, 2);
    }
  return TRUE;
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
