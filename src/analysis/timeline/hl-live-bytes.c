#include "analysis/timeline/hl-live-bytes.h"

#include "analysis/hl-function-map.h"

/* Of the peak, for a site to be shown by itself. */
#define LEAST_SHARE 0.01

/* Replays a history. */
typedef struct
{
  const HlHeapHistory *history;
  const guint8 *is_dropped; /* by frame; may be NULL */
  const guint32 *site_of_frame;
  HlCost total;
  HlCost *levels; /* by site */
  HlCost *maxima;
} Replay;

static const HlHeapStep *
get_step (const HlHeapHistory *history, guint index)
{
  return &g_array_index (history->steps, HlHeapStep, index);
}

static const HlHeapStep *
find_peak (const HlHeapHistory *history)
{
  const HlHeapStep *peak = get_step (history, 0);

  for (guint i = 1; i < history->steps->len; i++)
    if (get_step (history, i)->has_stacks
        && (!peak->has_stacks || get_step (history, i)->peak > peak->peak))
      peak = get_step (history, i);
  return peak;
}

const HlTrack *
hl_live_bytes_find_track (const HlProjection *projection)
{
  const HlProfile *profile = projection->profile;
  const HlTrack *best = NULL;

  if (projection->event->meaning != HL_MEANING_PEAK
      && projection->event->meaning != HL_MEANING_LEAKED)
    return NULL;
  for (const HlTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    if (track->history != NULL && projection->kept_parts[track->part]
        && (best == NULL || find_peak (track->history)->peak > find_peak (best->history)->peak))
      best = track;
  return best;
}

static void
apply_change (guint32 frame, HlCost change, gpointer data)
{
  Replay *self = data;
  guint32 site = self->site_of_frame[frame];

  if (self->is_dropped != NULL && self->is_dropped[frame])
    return;
  self->total += change;
  self->levels[site] += change;
  self->maxima[site] = MAX (self->maxima[site], self->levels[site]);
}

static void
apply (Replay *self, const HlHeapStep *step, HlStepHalf half)
{
  hl_heap_history_foreach_change (self->history, step, half, apply_change, self);
}

static HlCost
get_total (const Replay *self, const HlHeapStep *step, HlCost whole)
{
  return step->has_stacks ? self->total : self->is_dropped == NULL ? whole : 0;
}

/* A site counts for the most that it ever held, and again for what it holds at the peak. */
static void
choose_sites (HlLiveBytes *self, Replay *replay, const GArray *sites, guint32 *chosen)
{
  const HlHeapStep *peak = find_peak (replay->history);
  g_autofree HlCost *scores = g_new0 (HlCost, (gsize)sites->len + 1);

  for (guint i = 0; i < replay->history->steps->len; i++)
    {
      const HlHeapStep *step = get_step (replay->history, i);

      apply (replay, step, HL_UP_TO_PEAK);
      self->highest = MAX (self->highest, get_total (replay, step, step->peak));
      if (step == peak)
        {
          self->peak = replay->total;
          self->peak_position = step->start + (step->end - step->start) / 2;
          memcpy (scores, replay->levels, sites->len * sizeof *scores);
        }
      apply (replay, step, HL_AFTER_PEAK);
    }
  hl_costs_add (scores, replay->maxima, sites->len);

  for (; self->n_sites < HL_LIVE_SITES; self->n_sites++)
    {
      guint32 best = 0;

      for (guint32 i = 1; i < sites->len; i++)
        if (scores[i] > scores[best])
          best = i;
      if (hl_share (scores[best], self->highest) < LEAST_SHARE)
        break;
      self->sites[self->n_sites] = g_array_index (sites, HlAllocationSite, best);
      chosen[self->n_sites] = best;
      scores[best] = 0;
    }
}

HlLiveBytes *
hl_live_bytes_new (const HlProjection *projection,
                   const HlTrack *track,
                   guint64 start,
                   guint64 bin_width,
                   guint32 n_bins)
{
  HlLiveBytes *self = g_malloc0 (sizeof *self + n_bins * sizeof (HlLiveBin));
  const HlHeapHistory *history = track->history;
  g_auto (HlAllocationSites) sites;
  g_autofree HlCost *levels = NULL;
  g_autofree HlCost *maxima = NULL;
  guint32 chosen[HL_LIVE_SITES] = { 0 };
  Replay replay = { history, projection->map->is_dropped };

  self->track = track;
  hl_allocation_sites_init (&sites, projection);
  replay.site_of_frame = sites.of_frame;
  replay.levels = levels = g_new0 (HlCost, (gsize)sites.sites->len + 1);
  maxima = g_new0 (HlCost, (gsize)sites.sites->len + 1);
  replay.maxima = maxima;
  choose_sites (self, &replay, sites.sites, chosen);

  replay.total = 0;
  memset (levels, 0, sites.sites->len * sizeof *levels);
  /* A step's peak stands for all of the step, and its last level for the time until the next. */
  for (gsize half = 0; half < 2 * (gsize)history->steps->len; half++)
    {
      guint index = (guint)(half / 2);
      const HlHeapStep *step = get_step (history, index);
      guint64 next = index + 1 < history->steps->len ? get_step (history, index + 1)->start
                                                     : history->length;
      guint64 from = MAX (half % 2 == HL_UP_TO_PEAK ? step->start : step->end, start);
      guint64 to = half % 2 == HL_UP_TO_PEAK ? step->end : next;
      HlLiveBin moment = { .has_stacks = step->has_stacks,
                           .whole = half % 2 == HL_UP_TO_PEAK ? step->peak : step->last };

      apply (&replay, step, half % 2);
      moment.total = get_total (&replay, step, moment.whole);
      for (guint i = 0; i < self->n_sites && step->has_stacks; i++)
        moment.sites[i] = levels[chosen[i]];
      for (guint64 bin = (from - start) / bin_width;
           from < to && bin < n_bins && bin <= (to - 1 - start) / bin_width; bin++)
        if (moment.whole > self->bins[bin].whole
            || (moment.whole == self->bins[bin].whole && !self->bins[bin].has_stacks))
          self->bins[bin] = moment;
    }
  return self;
}
