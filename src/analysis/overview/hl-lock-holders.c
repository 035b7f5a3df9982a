#include "analysis/overview/hl-lock-holders.h"

#include "analysis/overview/hl-causers.h"
#include "profile/hl-elapsed.h"

#define LEAST_PARALLEL 1.75

typedef struct
{
  guint32 run;
  guint64 start;
  guint64 end;
} Queue; /* a time in which some thread waited */

typedef struct
{
  const HlWaits *waits;
  const HlWaitSite *site;
  GArray *queues;
  guint8 *is_user; /* by thread; the last is for none */
  guint32 *causers;
  double *by_function; /* while threads waited */
  double *at_any_time;
  double busy;
  double preempted; /* of that */
} Search;

static guint8 *
get_user_flag (const Search *self, const HlTrack *track)
{
  return &self->is_user[MIN (track->thread, self->waits->projection->profile->n_threads)];
}

static void
add_waits (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Search *self = data;
  guint32 run = hl_profile_get_run_part (self->waits->projection->profile, track->part);

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    if (group->weight == HL_STATE_BLOCKED
        && hl_waits_get_site (self->waits, group->stack) == self->site)
      {
        g_array_append_vals (self->queues, &(Queue){ run, group->time, group->time + group->count },
                             1);
        *get_user_flag (self, track) = TRUE;
      }
}

static int
compare_queues (gconstpointer first, gconstpointer second)
{
  const Queue *a = first, *b = second;

  return HL_COMPARE (a->run, b->run) ?: HL_COMPARE (a->start, b->start);
}

/* Gives their length. */
static double
merge_queues (GArray *queues)
{
  Queue *all = (Queue *)(gpointer)queues->data;
  double length = 0;
  guint n = 0;

  g_array_sort (queues, compare_queues);
  for (guint i = 0; i < queues->len; i++)
    if (n > 0 && all[n - 1].run == all[i].run && all[i].start <= all[n - 1].end)
      all[n - 1].end = MAX (all[n - 1].end, all[i].end);
    else
      all[n++] = all[i];
  for (guint i = 0; i < n; i++)
    length += (double)(all[i].end - all[i].start);
  g_array_set_size (queues, n);
  return length;
}

static guint64
measure_overlap (const GArray *queues, Queue span)
{
  const Queue *all = (const Queue *)(gpointer)queues->data;
  guint64 overlap = 0;
  guint low = 0;

  for (guint high = queues->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (compare_queues (&(Queue){ all[middle].run, all[middle].end }, &span) <= 0)
        low = middle + 1;
      else
        high = middle;
    }
  for (guint i = low; i < queues->len && all[i].run == span.run && all[i].start < span.end; i++)
    overlap += MIN (all[i].end, span.end) - MAX (all[i].start, span.start);
  return overlap;
}

/* A thread may hold the lock while it sleeps or does I/O, but hardly while it waits for others. */
static void
add_work (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Search *self = data;
  guint32 run = hl_profile_get_run_part (self->waits->projection->profile, track->part);

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    {
      const HlWaitSite *site = hl_waits_get_site (self->waits, group->stack);
      double overlap;

      if (group->weight == HL_STATE_BLOCKED
          && (site == NULL || (site->role != HL_ROLE_SLEEP && site->role != HL_ROLE_IO)))
        continue;
      overlap = (double)measure_overlap (self->queues,
                                         (Queue){ run, group->time, group->time + group->count });
      self->by_function[self->causers[group->stack]] += overlap;
      self->at_any_time[self->causers[group->stack]] += (double)group->count;
      self->busy += overlap;
      self->preempted += group->weight == HL_STATE_PREEMPTED ? overlap : 0;
    }
}

static void
walk_tracks (Search *self, gboolean of_users, HlSampleGroupsFunc func)
{
  const HlProjection *projection = self->waits->projection;
  const HlProfile *profile = projection->profile;

  for (guint32 i = 0; i < profile->n_tracks; i++)
    if (projection->kept_tracks[i] && *get_user_flag (self, &profile->tracks[i]) == of_users)
      hl_activity_foreach (hl_profile_get_activity (profile), &profile->tracks[i],
                           projection->view_options.filter.from, projection->view_options.filter.to,
                           func, self);
}

HlLockHolders
hl_lock_holders_find (const HlWaits *waits, const HlWaitSite *site)
{
  const HlProjection *projection = waits->projection;
  g_autoptr (GArray) queues = g_array_new (FALSE, FALSE, sizeof (Queue));
  g_autofree guint8 *is_user = g_new0 (guint8, (gsize)projection->profile->n_threads + 1);
  g_autofree guint32 *causers = hl_projection_list_causers (projection);
  g_autofree double *by_function = g_new0 (double, (gsize)projection->n_functions + 1);
  g_autofree double *at_any_time = g_new0 (double, (gsize)projection->n_functions + 1);
  Search self = { waits, site, queues, is_user, causers, by_function, at_any_time };
  HlLockHolders holders = { HL_NONE };
  double queued, waited = (double)site->cost;

  walk_tracks (&self, FALSE, add_waits);
  queued = merge_queues (queues);
  walk_tracks (&self, TRUE, add_work);
  /* The holder may never have had to wait on this line. */
  if (self.busy < queued / 2)
    walk_tracks (&self, FALSE, add_work);

  for (guint32 i = 0; i < projection->n_functions; i++)
    if (by_function[i] > holders.share * self.busy)
      holders = (HlLockHolders){ i, by_function[i] / self.busy };
  /* What several threads are in at once, all through the run, is not under one lock. */
  holders.lacks_cpus = self.preempted > self.busy / 2
                       && at_any_time[holders.function]
                              > LEAST_PARALLEL * (double)hl_projection_get_duration (projection)
                                    * projection->n_runs;
  /* At best, the waiting threads would have shared the work that was done in that time. */
  holders.loss = (guint64)(queued * waited / (waited + MAX (self.busy, queued)));
  return holders;
}
