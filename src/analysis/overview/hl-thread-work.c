#include "analysis/overview/hl-thread-work.h"

#include "analysis/hl-frame-sums.h"
#include "analysis/hl-totals.h"
#include "analysis/overview/hl-causers.h"
#include "analysis/overview/hl-roles.h"

#define MOST_TEAMS 16
#define LEAST_SHARE_OF_LEADER 0.01
#define LEAST_COMMON_OF_MEMBER 0.5
#define LEAST_COMMON_OF_LEADER 0.02

typedef struct
{
  HlWorker *worker;
  const guint32 *causers;
  HlCost *costs;   /* by function, of the worker */
  GArray *touched; /* those with a cost */
} Summer;

static void
add_cost (guint32 function, HlCost cost, gpointer data)
{
  Summer *self = data;

  if (self->costs[function] == 0 && cost > 0)
    g_array_append_val (self->touched, function);
  self->costs[function] = hl_cost_add (self->costs[function], cost);
}

static void
add_sums (const HlTrack *track, const HlFrameSum *sums, gsize n_sums, gpointer data)
{
  Summer *self = data;

  for (const HlFrameSum *sum = sums; sum < sums + n_sums; sum++)
    add_cost (self->causers[sum->frame], sum->cost, self);
}

static void
add_track (Summer *self, const HlProjection *projection, guint32 track)
{
  HlSpan extent = hl_projection_find_extent (projection, track);

  hl_projection_foreach_sum (projection, track, add_sums, self);
  self->worker->start = MIN (self->worker->start, extent.start);
  self->worker->end = MAX (self->worker->end, extent.end);
}

static void
pass_on (Summer *self)
{
  HlWorker *worker = self->worker;
  HlCost most = 0;

  g_array_set_size (worker->items, self->touched->len);
  for (guint i = 0; i < self->touched->len; i++)
    {
      guint32 function = g_array_index (self->touched, guint32, i);

      g_array_index (worker->items, HlWorkItem, i)
          = (HlWorkItem){ function, self->costs[function] };
      if (self->costs[function] > most)
        {
          most = self->costs[function];
          worker->function = function;
        }
      worker->cost = hl_cost_add (worker->cost, self->costs[function]);
      self->costs[function] = 0;
    }
  g_array_set_size (self->touched, 0);
}

static void
sum_workers (GArray *workers, const HlProjection *projection, GCancellable *cancellable)
{
  const HlProfile *profile = projection->profile;
  gboolean has_samples = hl_profile_has (profile, HL_HAS_SAMPLES);
  g_autofree guint32 *causers = has_samples ? hl_projection_list_causers (projection) : NULL;
  g_autofree HlCost *costs = g_new0 (HlCost, (gsize)projection->n_functions + 1);
  g_autoptr (GArray) touched = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint32 n_sources = has_samples ? profile->n_tracks : profile->n_parts;
  /* The kept tracks or parts of each thread are a chain. */
  g_autofree guint32 *first = g_new (guint32, (gsize)profile->n_threads + 1);
  g_autofree guint32 *next = g_new (guint32, (gsize)n_sources + 1);
  Summer self = { .causers = causers, .costs = costs, .touched = touched };

  memset (first, 0xff, profile->n_threads * sizeof *first);
  for (guint32 i = n_sources; i-- > 0;)
    {
      guint32 thread = has_samples ? profile->tracks[i].thread : profile->parts[i].thread;

      if (thread == HL_NONE || !(has_samples ? projection->kept_tracks : projection->kept_parts)[i])
        continue;
      next[i] = first[thread];
      first[thread] = i;
    }
  for (guint32 thread = 0; thread < profile->n_threads; thread++)
    {
      self.worker = &g_array_index (workers, HlWorker, thread);
      for (guint32 i = first[thread]; i != HL_NONE && !g_cancellable_is_cancelled (cancellable);
           i = next[i])
        if (!has_samples)
          hl_projection_foreach_part_self (projection, i, add_cost, &self);
        else if (hl_projection_prices_track (projection, i))
          add_track (&self, projection, i);
      pass_on (&self);
    }
}

/* Threads of two processes belong to one program if only numbers tell their names apart. */
static gboolean
share_program (const HlThread *a, const HlThread *b)
{
  const char *left = a->name, *right = b->name;

  if (g_strcmp0 (a->process, b->process) == 0)
    return TRUE;
  for (;; left++, right++)
    {
      left += strspn (left, "0123456789");
      right += strspn (right, "0123456789");
      if (*left != *right || *left == '\0')
        return *left == *right;
    }
}

/* COSTS are LEADER's, by function. */
static gboolean
does_same_work (const HlProfile *profile,
                const HlWorker *leader,
                const HlCost *costs,
                const HlWorker *other)
{
  HlCost of_other = 0, of_leader = 0;

  /* One that comes much later than the leader could have taken little of its work. */
  if (hl_share (other->cost, leader->cost) < LEAST_SHARE_OF_LEADER
      || other->start > leader->start + (leader->end - leader->start) / 2
      || other->end < leader->start
      || !share_program (&profile->threads[leader->thread], &profile->threads[other->thread]))
    return FALSE;
  for (guint i = 0; i < other->items->len; i++)
    {
      const HlWorkItem *item = &g_array_index (other->items, HlWorkItem, i);

      of_other = hl_cost_add (of_other, MIN (item->cost, costs[item->function]));
      of_leader = hl_cost_add (of_leader, costs[item->function]);
    }
  return hl_share (of_other, other->cost) >= LEAST_COMMON_OF_MEMBER
         && hl_share (of_leader, leader->cost) >= LEAST_COMMON_OF_LEADER;
}

static void
form_teams (GArray *workers, const HlProjection *projection)
{
  HlWorker *all = (HlWorker *)(gpointer)workers->data;

  for (guint i = 0; i < workers->len; i++)
    all[i].leader = i;
  for (guint i = 0, n_teams = 0; i < workers->len && n_teams < MOST_TEAMS; i++)
    {
      g_autofree HlCost *costs = NULL;

      if (all[i].leader != i)
        continue;
      n_teams++;
      costs = g_new0 (HlCost, projection->n_functions);
      for (guint item = 0; item < all[i].items->len; item++)
        costs[g_array_index (all[i].items, HlWorkItem, item).function]
            = g_array_index (all[i].items, HlWorkItem, item).cost;
      for (guint other = i + 1; other < workers->len; other++)
        if (all[other].leader == other
            && does_same_work (projection->profile, &all[i], costs, &all[other]))
          all[other].leader = i;
    }
}

static void
clear_worker (gpointer worker)
{
  g_array_unref (((HlWorker *)worker)->items);
}

static int
compare_workers (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlWorker *)b)->cost, ((const HlWorker *)a)->cost);
}

GArray *
hl_workers_new (const HlProjection *projection, GCancellable *cancellable)
{
  GArray *workers = g_array_new (FALSE, FALSE, sizeof (HlWorker));

  g_array_set_clear_func (workers, clear_worker);
  for (guint32 i = 0; i < projection->profile->n_threads; i++)
    g_array_append_vals (
        workers,
        &(HlWorker){ i, 0, g_array_new (FALSE, FALSE, sizeof (HlWorkItem)), .start = G_MAXUINT64 },
        1);
  sum_workers (workers, projection, cancellable);
  g_array_sort (workers, compare_workers);
  for (guint i = workers->len; i-- > 0;)
    {
      HlWorker *worker = &g_array_index (workers, HlWorker, i);

      worker->start = MIN (worker->start, worker->end);
      if (worker->cost == 0)
        g_array_set_size (workers, i);
    }
  form_teams (workers, projection);
  return workers;
}

double
hl_worker_get_busy_share (const HlWorker *worker, const HlProjection *projection)
{
  guint64 times[HL_N_STATES];

  hl_projection_sum_states (projection, worker->thread, times);
  return hl_share (times[HL_STATE_RUNNING] + times[HL_STATE_PREEMPTED],
                   times[HL_STATE_RUNNING] + times[HL_STATE_PREEMPTED] + times[HL_STATE_BLOCKED]);
}

gboolean
hl_projection_has_moving_tasks (const HlProjection *self)
{
  for (guint32 i = 0; i < self->n_functions; i++)
    if (hl_share (self->inclusive[i], self->total) >= 0.25
        && hl_function_get_role (&self->functions[i]) == HL_ROLE_SCHEDULE)
      return TRUE;
  return FALSE;
}
