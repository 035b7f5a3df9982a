/* Of threads that do the same work, one has much more to do than the others. */
#include <glib/gi18n.h>
#include <math.h>

#include "analysis/overview/hl-evidence.h"
#include "analysis/overview/hl-thread-work.h"
#include "report/hl-format.h"
#include "report/overview/hl-finding-words.h"

#define SMALLEST_TEAM 3
#define IMBALANCE_MULTIPLE 1.5
#define LEAST_SHARE 0.05
#define DEVIATIONS 4

typedef struct
{
  const HlWorker *leader;
  guint size;
  double mean;
  double median;
  HlCost upper_median;
  guint32 excess; /* the function in which the leader most exceeds the mean of the others */
} Team;

static Team
measure_team (const HlProjection *projection, const GArray *workers, guint leader)
{
  HlCost lower_median;
  g_autoptr (GPtrArray) members = g_ptr_array_new ();
  g_autofree double *others = g_new0 (double, projection->n_functions);
  Team team = { &g_array_index (workers, HlWorker, leader), .excess = HL_NONE };
  double most = 0;

  for (guint i = leader; i < workers->len; i++)
    {
      HlWorker *worker = &g_array_index (workers, HlWorker, i);

      if (worker->leader != leader)
        continue;
      g_ptr_array_add (members, worker);
      team.mean += (double)worker->cost;
      for (guint item = 0; item < worker->items->len && i != leader; item++)
        others[g_array_index (worker->items, HlWorkItem, item).function]
            += (double)g_array_index (worker->items, HlWorkItem, item).cost;
    }
  team.size = members->len;
  if (team.size < SMALLEST_TEAM)
    return team;
  team.mean /= team.size;
  team.upper_median = ((HlWorker *)members->pdata[(team.size - 1) / 2])->cost;
  lower_median = ((HlWorker *)members->pdata[team.size / 2])->cost;
  team.median = ((double)team.upper_median + (double)lower_median) / 2;

  for (guint i = 0; i < team.leader->items->len; i++)
    {
      const HlWorkItem *item = &g_array_index (team.leader->items, HlWorkItem, i);
      double excess = (double)item->cost - others[item->function] / (team.size - 1);

      if (excess > most)
        {
          most = excess;
          team.excess = item->function;
        }
    }
  return team;
}

static gboolean
is_imbalanced (const HlProjection *projection, const Team *team)
{
  double cost = (double)team->leader->cost,
         busy = hl_worker_get_busy_share (team->leader, projection);
  double n_samples;

  if (team->excess == HL_NONE
      || hl_share (team->leader->cost, team->upper_median) < IMBALANCE_MULTIPLE
      || cost - team->median < LEAST_SHARE * (double)projection->total
      || (busy > 0 && busy < HL_LEAST_BUSY_SHARE))
    return FALSE;
  if (!hl_projection_count_samples (projection, &n_samples))
    return TRUE;
  return n_samples >= HL_ENOUGH_SAMPLES
         && cost - team->median
                >= DEVIATIONS
                       * sqrt ((cost + team->median) * (double)projection->total / n_samples);
}

static void
describe (const HlProjection *projection, HlFinding *finding, const Team *team)
{
  g_auto (HlFindingWords) words = hl_finding_words_make (projection, finding, FALSE);
  double ratio = (double)team->leader->cost / team->median;
  g_autofree char *multiple = g_strdup_printf (ratio < 10 ? "%.1f" : "%.0f", ratio);

  /* Translators: a thread, a number, a number above 2 */
  finding->message = g_strdup_printf (
      ngettext ("%s costs %s× the median of %u thread that does the same work.",
                "%s costs %s× the median of %u threads that do the same work.", team->size),
      words.thread, multiple, team->size);
  if (!projection->functions[finding->function].is_other)
    hl_finding_add_sentence (finding,
                             g_strdup_printf (_ ("The largest excess is in %s."), words.function));
  if (hl_profile_has_caveat (projection->profile, HL_CAVEAT_REUSED_THREADS))
    hl_finding_add_sentence (
        finding,
        g_strdup (_ ("Valgrind reuses thread numbers, so this may be several threads in turn.")));
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  g_autoptr (GArray) workers = NULL;

  if (projection->profile->n_threads < SMALLEST_TEAM
      || !hl_meaning_is_time_taken (projection->event->meaning)
      || hl_projection_has_moving_tasks (projection))
    return;
  workers = hl_workers_new (projection, cancellable);
  for (guint i = 0; i < workers->len; i++)
    {
      const HlWorker *leader = &g_array_index (workers, HlWorker, i);
      HlFinding finding;
      Team team;

      /* Only a thread about as busy as the busiest can hold up the finish. */
      if (leader->cost < g_array_index (workers, HlWorker, 0).cost / 2 || i > SMALLEST_TEAM)
        return;
      team = measure_team (projection, workers, i);
      if (!is_imbalanced (projection, &team))
        continue;

      finding = hl_finding_make (projection, team.excess, leader->cost);
      finding.thread = leader->thread;
      finding.importance = ((double)leader->cost - team.median) / (double)projection->total;
      finding.gain = 1 - team.mean / (double)leader->cost;
      if (leader->end > leader->start)
        finding.gain *= MIN (
            hl_share (leader->end - leader->start, hl_projection_get_duration (projection)), 1);
      finding.saves_time = TRUE;
      finding.title = _ ("Thread imbalance");
      describe (projection, &finding, &team);
      finding.advice = _ ("Divide the work into smaller pieces, and let each thread take the next "
                          "when it is free.");
      finding.link = hl_link_to_view ("heat", team.excess);
      g_array_append_val (findings, finding);
      return;
    }
}

/* It runs alone once the others have finished. */
static gboolean
absorbs (const HlFinding *finding, const HlFinding *other, const HlProjection *projection)
{
  return hl_finding_is (other, "serial-phase") && other->thread == finding->thread;
}

const HlFindingKind hl_thread_imbalance_finding = { "thread-imbalance", "heat", find, absorbs };
