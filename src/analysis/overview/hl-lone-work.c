/* The run is cut into slices, so that threads which take turns on a CPU or a lock count as working
 * at once. */

#include "analysis/overview/hl-lone-work.h"

#include "analysis/overview/hl-thread-work.h"
#include "base/hl-parallel.h"
#include "profile/hl-elapsed.h"
#include "profile/hl-system-code.h"

#define N_SLICES 200
#define MOST_WORKERS 1024
#define LONE_SHARE 0.9    /* of a slice's work */
#define PARTNER_SHARE 0.2 /* of the busiest thread's work in a slice */
#define LEAST_PARALLEL_SLICES (N_SLICES / 20)
/* The first thread may start the others again and again. Any other is soon alone by chance. */
#define SHORTEST_FIRST_PHASE 2
#define SHORTEST_PHASE (N_SLICES / 10)

typedef struct
{
  const HlProjection *projection;
  const GArray *workers;
  guint32 run;
  guint64 from;
  guint64 to;
  guint64 width;

  /* By frame, where a runtime moves tasks about and so has no threads of its own; else NULL. */
  guint8 *is_task;

  double (*work)[N_SLICES]; /* by worker */
  guint32 n_workers;
  double all[N_SLICES];

  gboolean is_lone[N_SLICES]; /* for the chosen worker */
  double *by_frame;
} Search;

static const HlWorker *
get_worker (const Search *self, guint32 index)
{
  return &g_array_index (self->workers, HlWorker, index);
}

static void
extend_run (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer end)
{
  for (gsize i = 0; i < n_groups; i++)
    *(guint64 *)end = MAX (*(guint64 *)end, groups[i].time + groups[i].count);
}

/* A pass over one track. */
typedef struct
{
  const Search *search;
  double row[N_SLICES];
} Slicing;

static void
add_to_slices (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Slicing *slicing = data;
  const Search *self = slicing->search;
  guint64 slice = 0, start = self->from;

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    for (guint64 time = group->time, end = time + group->count;
         time < end && group->weight != HL_STATE_BLOCKED
         && (self->is_task == NULL || self->is_task[group->stack]);)
      {
        guint64 length;

        if (time - start >= self->width)
          {
            slice = (time - self->from) / self->width;
            start = self->from + slice * self->width;
          }
        length = MIN (end - time, self->width - (time - start));
        if (self->by_frame != NULL && self->is_lone[slice])
          self->by_frame[group->stack] += (double)length;
        slicing->row[slice] += (double)length;
        time += length;
      }
}

static void
walk_track (const Search *self, guint32 index, guint64 from, HlSampleGroupsFunc func, gpointer data)
{
  const HlProfile *profile = self->projection->profile;

  if (self->projection->kept_tracks[index]
      && hl_profile_get_run_part (profile, profile->tracks[index].part) == self->run)
    hl_activity_foreach (hl_profile_get_activity (profile), &profile->tracks[index], from, self->to,
                         func, data);
}

/* It looks back ever further. 0 if nothing happens. */
static guint64
find_end (const Search *self)
{
  const HlProfile *profile = self->projection->profile;
  guint64 length = hl_projection_get_duration (self->projection), end = 0;

  for (int shift = 12; shift >= 0 && end == 0; shift -= 4)
    for (guint32 i = 0; i < profile->n_tracks; i++)
      walk_track (self, i, self->from + length - (length >> shift), extend_run, &end);
  return end;
}

typedef struct
{
  Search *search;
  double **rows; /* by thread; NULL for one that is no worker */
  GCancellable *cancellable;
  GMutex lock;
} Filling;

static void
slice_track (guint track, guint worker, gpointer data)
{
  Filling *filling = data;
  Search *self = filling->search;
  const HlProfile *profile = self->projection->profile;
  double *row = filling->rows[MIN (profile->tracks[track].thread, profile->n_threads)];
  Slicing slicing = { self };

  if (g_cancellable_is_cancelled (filling->cancellable))
    return;
  walk_track (self, track, self->from, add_to_slices, &slicing);
  g_mutex_lock (&filling->lock);
  for (guint i = 0; i < N_SLICES; i++)
    {
      self->all[i] += slicing.row[i];
      if (row != NULL)
        row[i] += slicing.row[i];
    }
  g_mutex_unlock (&filling->lock);
}

/* The run's clock can rule it out without a pass over the samples: no thread is alone in a slice
 * that holds much more than its length of work. */
static gboolean
may_have_lone_slice (const Search *self)
{
  const HlProfile *profile = self->projection->profile;
  g_autofree guint8 *parts = g_new0 (guint8, (gsize)profile->n_parts + 1);

  if (self->is_task != NULL || memchr (self->projection->kept_tracks, 0, profile->n_tracks) != NULL)
    return TRUE;
  parts[self->run] = TRUE;
  for (guint64 from = self->from; from < self->to; from += self->width)
    {
      HlRunTimes times
          = hl_profile_sum_run_times (profile, parts, from, MIN (from + self->width, self->to));
      double work = times.of_threads[HL_STATE_RUNNING] + times.of_threads[HL_STATE_PREEMPTED];

      if (work > 0 && LONE_SHARE * work <= (double)self->width)
        return TRUE;
    }
  return FALSE;
}

static gboolean
fill_slices (Search *self, GCancellable *cancellable)
{
  const HlProfile *profile = self->projection->profile;
  g_autofree double **rows = g_new0 (double *, (gsize)profile->n_threads + 1);
  Filling filling = { self, rows, cancellable };

  for (guint32 i = profile->n_tracks; i-- > 0;)
    if (self->projection->kept_tracks[i])
      self->run = hl_profile_get_run_part (profile, profile->tracks[i].part);
  self->to = find_end (self);
  if (self->to <= self->from)
    return FALSE;
  self->width = (self->to - self->from - 1) / N_SLICES + 1;
  if (!may_have_lone_slice (self))
    return FALSE;

  for (guint32 i = 0; i < self->n_workers; i++)
    rows[get_worker (self, i)->thread] = self->work[i];
  g_mutex_init (&filling.lock);
  hl_parallel_for (profile->n_tracks, hl_profile_count_groups (profile), slice_track, &filling);
  g_mutex_clear (&filling.lock);
  return !g_cancellable_is_cancelled (cancellable);
}

/* Marks the slices of WORKER's phases, and gives its work in them. A pause ends no phase. */
static double
mark_phases (Search *self, guint32 worker, guint shortest)
{
  double sum = 0;

  memset (self->is_lone, 0, sizeof self->is_lone);
  for (guint first = 0, end; first < N_SLICES; first = end + 1)
    {
      guint n_busy = 0;

      for (end = first; end < N_SLICES && self->work[worker][end] >= LONE_SHARE * self->all[end];
           end++)
        n_busy += self->all[end] > 0;
      for (guint i = first; i < end && n_busy >= shortest; i++)
        {
          self->is_lone[i] = TRUE;
          sum += self->work[worker][i];
        }
    }
  return sum;
}

static guint32
choose_worker (Search *self, double *time)
{
  guint32 first = 0, best = HL_NONE;

  for (guint32 i = 0; i < self->n_workers; i++)
    if (get_worker (self, i)->start < get_worker (self, first)->start)
      first = i;
  *time = 0;
  for (guint32 i = 0; i < self->n_workers; i++)
    {
      double lone = mark_phases (self, i, i == first ? SHORTEST_FIRST_PHASE : SHORTEST_PHASE);

      if (lone > *time)
        {
          *time = lone;
          best = i;
        }
    }
  if (best != HL_NONE)
    mark_phases (self, best, best == first ? SHORTEST_FIRST_PHASE : SHORTEST_PHASE);
  return best;
}

static gboolean
runs_own_code (const Search *self, const HlWorker *worker)
{
  return !hl_function_is_system (&self->projection->functions[worker->function]);
}

/* Neither another program counts, nor a runtime's compiler or collector beside the program. */
static gboolean
is_partner (const Search *self, const HlWorker *lone, guint32 index, const guint8 *has_team)
{
  const HlThread *threads = self->projection->profile->threads;
  const HlWorker *other = get_worker (self, index);

  return (has_team[other->leader]
          || g_strcmp0 (threads[lone->thread].process, threads[other->thread].process) == 0)
         && (runs_own_code (self, other) || !runs_own_code (self, lone));
}

/* The most of these WORKERS that are alive together. Brief ones may follow each other in a slice.
 */
static guint32
count_contemporaries (const HlWorker *const *workers, guint32 n_workers)
{
  guint32 most = 0;

  for (guint32 i = 0; i < n_workers && most < n_workers; i++)
    {
      guint32 n = 0;

      for (guint32 j = 0; j < n_workers; j++)
        n += i == j
             || (workers[j]->start <= workers[i]->start && workers[i]->start < workers[j]->end);
      most = MAX (most, n);
    }
  return most;
}

/* The most threads that work at once, or 0 if it is rare for several to do so. */
static guint32
count_partners (const Search *self, const HlWorker *lone)
{
  guint8 has_team[MOST_WORKERS] = { 0 }, counts[MOST_WORKERS];
  guint32 most = 0, n_parallel = 0;

  for (guint32 i = 0; i < self->n_workers; i++)
    has_team[get_worker (self, i)->leader] |= get_worker (self, i)->leader != i;
  for (guint32 i = 0; i < self->n_workers; i++)
    counts[i] = (guint8)is_partner (self, lone, i, has_team);
  for (guint slice = 0; slice < N_SLICES; slice++)
    {
      const HlWorker *active[MOST_WORKERS];
      double busiest = 1;
      guint32 n = 0;

      for (guint32 i = 0; i < self->n_workers; i++)
        busiest = MAX (busiest, self->work[i][slice]);
      for (guint32 i = 0; i < self->n_workers; i++)
        if (counts[i] && self->work[i][slice] >= PARTNER_SHARE * busiest)
          active[n++] = get_worker (self, i);
      n = count_contemporaries (active, n);
      /* One task may have moved to another thread. */
      if (self->is_task != NULL)
        n = MIN (n, (guint32)(self->all[slice] / (double)self->width + 0.5));
      n_parallel += n > 1;
      most = MAX (most, n);
    }
  return n_parallel >= LEAST_PARALLEL_SLICES ? most : 0;
}

static guint32
count_busy_cores (const Search *self)
{
  const HlProfile *profile = self->projection->profile;
  g_autofree guint8 *parts = g_new0 (guint8, (gsize)profile->n_parts + 1);
  double most = 1;

  parts[self->run] = TRUE;
  for (guint64 from = self->from; from < self->to; from += self->width)
    most = MAX (most, hl_profile_sum_run_times (profile, parts, from, from + self->width)
                              .of_threads[HL_STATE_RUNNING]
                          / (double)self->width);
  return (guint32)MIN (most + 0.5, MOST_WORKERS);
}

/* Sums BY_FRAME for each function with its callees, and notes how deep each lies. */
static void
sum_functions (const Search *self, double *times, guint32 *heights)
{
  const HlProjection *projection = self->projection;
  g_autofree guint32 *seen = g_new0 (guint32, (gsize)projection->n_functions + 1);

  for (guint32 leaf = 0; leaf < projection->profile->n_frames; leaf++)
    for (guint32 i = leaf, below = HL_NONE; i != HL_NONE && self->by_frame[leaf] > 0;
         i = hl_projection_get_caller (projection, i))
      {
        HlPlace place;
        guint32 function = hl_projection_place_frame (projection, i, &place);

        if (seen[function] == leaf + 1)
          continue;
        seen[function] = leaf + 1;
        times[function] += self->by_frame[leaf];
        heights[function] = MAX (heights[function], below != HL_NONE ? heights[below] + 1 : 0);
        below = function;
      }
}

static void
name_work (Search *self, HlLoneWork *work, double time)
{
  const HlProjection *projection = self->projection;
  const HlProfile *profile = projection->profile;
  g_autofree double *by_frame = self->by_frame = g_new0 (double, (gsize)profile->n_frames + 1);
  g_autofree double *times = g_new0 (double, (gsize)projection->n_functions + 1);
  g_autofree guint32 *heights = g_new0 (guint32, (gsize)projection->n_functions + 1);
  double best[3] = { 0 };

  for (guint32 i = 0; i < profile->n_tracks; i++)
    if (profile->tracks[i].thread == work->thread)
      walk_track (self, i, self->from, add_to_slices, &(Slicing){ self });
  sum_functions (self, times, heights);
  self->by_frame = NULL;

  /* The program's own first, then the nearest to half of the time, then the innermost. */
  for (guint32 i = 0; i < projection->n_functions; i++)
    if (times[i] > 0)
      {
        gboolean is_most = times[i] > time / 2;
        double rank[] = { 2 * !hl_function_is_system (&projection->functions[i]) + is_most + 1,
                          is_most ? -times[i] : times[i], -(double)heights[i] };

        if ((HL_COMPARE (rank[0], best[0]) ?: HL_COMPARE (rank[1], best[1]) ?: HL_COMPARE (rank[2], best[2])) > 0)
          {
            memcpy (best, rank, sizeof best);
            work->function = i;
            work->time = (guint64)times[i];
          }
      }
}

static gboolean
is_shared (const Search *self, guint32 lone, guint32 function)
{
  const HlProjection *projection = self->projection;
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (HlProjection) own = NULL;
  HlFilter filter = projection->view_options.filter;

  filter.threads = g_array_append_vals (threads, &get_worker (self, lone)->thread, 1);
  own = hl_projection_derive (projection, projection->view_options.event, &filter, NULL);
  return hl_share (own->inclusive[function], projection->inclusive[function]) < 0.9;
}

/* Flags the frames that have code of the program's on their stack. */
static guint8 *
find_tasks (const HlProjection *projection)
{
  const HlProfile *profile = projection->profile;
  guint8 *is_task = g_new0 (guint8, (gsize)profile->n_frames + 1);
  g_autofree guint8 *is_own = g_new0 (guint8, (gsize)projection->n_functions + 1);

  for (guint32 i = 0; i < projection->n_functions; i++)
    is_own[i] = hl_function_get_origin (&projection->functions[i]) == HL_ORIGIN_OWN;
  for (guint32 i = 0; i < profile->n_frames; i++)
    is_task[i] = is_own[hl_projection_map_function (projection, profile->frames[i].function)]
                 || (profile->frames[i].caller != HL_NONE && is_task[profile->frames[i].caller]);
  return is_task;
}

gboolean
hl_lone_work_find (HlLoneWork *work, const HlProjection *projection, GCancellable *cancellable)
{
  g_autoptr (GArray) workers = hl_workers_new (projection, cancellable);
  g_autofree gpointer rows = g_new0 (double, (gsize)N_SLICES *MIN (workers->len, MOST_WORKERS));
  g_autofree guint8 *is_task
      = hl_projection_has_moving_tasks (projection) ? find_tasks (projection) : NULL;
  Search self = { projection,
                  workers,
                  .from = projection->view_options.filter.from,
                  .to = projection->view_options.filter.to,
                  .is_task = is_task,
                  .work = rows,
                  .n_workers = MIN (workers->len, MOST_WORKERS) };
  guint32 lone;
  double time;

  if (workers->len < 2 || !fill_slices (&self, cancellable)
      || (lone = choose_worker (&self, &time)) == HL_NONE)
    return FALSE;
  *work = (HlLoneWork){ get_worker (&self, lone)->thread, HL_NONE, .whole = self.to - self.from,
                        .n_threads = count_partners (&self, get_worker (&self, lone)) };
  if (work->n_threads == 0)
    return FALSE;
  work->n_running = count_busy_cores (&self);
  work->n_running = MIN (work->n_running, work->n_threads);
  name_work (&self, work, time);
  work->is_shared = is_shared (&self, lone, work->function);
  return TRUE;
}
