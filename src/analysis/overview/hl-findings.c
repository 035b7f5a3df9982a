#include "analysis/overview/hl-findings.h"

#include <math.h>

#include "analysis/hl-function-order.h"
#include "analysis/hl-totals.h"
#include "analysis/code/hl-branch-table.h"
#include "analysis/source/hl-own-lines.h"
#include "analysis/source/hl-line-table.h"
#include "analysis/source/hl-with-calls.h"
#include "base/hl-index-table.h"
#include "profile/hl-system-code.h"

#define HOT_FUNCTION_SHARE 0.10
#define HOT_LINE_SHARE 0.05
#define LEAST_LIBRARY_SHARE 0.10
#define TOLD_SHARE 0.90
#define HOT_CALL_SHARE 0.10
#define MOST_HOT_CALLS 2

#define LEAST_BRANCH_RUNS 100
#define LEAST_SHARE_OF_MISSES 0.05
#define LEAST_MISS_RATE 0.10
#define LEAST_SHARE_OF_RUNS 0.001

#define MOST_RUNS_PER_TAKEN 2.6 /* a bound for an even branch */
#define LEAST_BUSY_THREADS 3
#define BUSY_THREAD_SHARE 0.01
#define IMBALANCE_MULTIPLE 1.5
#define LEAST_BUSY_SHARE (2.0 / 3)

static HlFinding
make_finding (HlFindingKind kind, const HlProjection *projection, guint32 function, HlCost cost)
{
  return (HlFinding){
    .kind = kind,
    .importance = hl_share (cost, projection->total),
    .function = function,
    .place = { projection->functions[function].home, 0, HL_NO_ADDRESS },
    .cost = cost,
    .callee = HL_NONE,
    .thread = HL_NONE,
  };
}

static gboolean
is_system (const HlProjection *projection, guint32 function)
{
  return hl_function_is_system (&projection->functions[function]);
}

/* Hot function and hot line */

static void
find_hot_function (const HlProjection *projection, GArray *findings)
{
  guint32 hottest = projection->hottest;
  HlFinding finding
      = make_finding (HL_FINDING_HOT_FUNCTION, projection, hottest, projection->self[hottest]);
  g_autoptr (GArray) top = hl_projection_sort_functions (projection, HL_ORDER_SELF, 5);
  guint32 last = g_array_index (top, guint32, top->len - 1);

  /* Among equals, none stands out. */
  if (finding.importance >= HOT_FUNCTION_SHARE && !projection->functions[hottest].is_other
      && (top->len == 1 || hl_share (projection->self[last], finding.cost) < 0.8))
    g_array_append_val (findings, finding);
}

/* Whether a hot call says all there is to say of LINE's calls. */
static gboolean
is_told (const GArray *findings, const HlOwnLine *line)
{
  for (guint i = 0; i < findings->len; i++)
    {
      const HlFinding *call = &g_array_index (findings, HlFinding, i);

      if (call->kind == HL_FINDING_HOT_CALL && hl_place_compare (&call->place, &line->place) == 0
          && hl_share (call->cost, line->self + line->in_libraries) >= TOLD_SHARE)
        return TRUE;
    }
  return FALSE;
}

/* Own lines leave out functions that cause little, and any of those may have code at PLACE. */
static HlCost
sum_line (const HlProjection *projection, const HlPlace *place, GCancellable *cancellable)
{
  g_autoptr (GArray) lines = hl_line_table_new (projection, HL_NONE, cancellable);

  for (guint i = 0; i < lines->len; i++)
    {
      const HlLineCost *line = &g_array_index (lines, HlLineCost, i);

      if (line->file == place->file && line->line == place->line)
        return line->self;
    }
  return 0;
}

static void
find_hot_line (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  g_autoptr (GArray) lines = hl_own_lines_new (projection, cancellable);
  HlOwnLine best = { 0 };
  HlFinding finding;

  for (guint i = 0; i < lines->len; i++)
    {
      HlOwnLine line = g_array_index (lines, HlOwnLine, i);

      if (hl_share (line.in_libraries, line.self + line.in_libraries) < LEAST_LIBRARY_SHARE
          || is_told (findings, &line))
        line.in_libraries = 0;
      /* Where a function's whole cost is put on one line, the line tells nothing more. */
      if ((line.in_libraries > 0 || line.self != projection->self[line.function]
           || projection->functions[line.function].is_inlined)
          && line.self + line.in_libraries > best.self + best.in_libraries)
        best = line;
    }
  if (hl_share (best.self + best.in_libraries, projection->total) < HOT_LINE_SHARE)
    return;

  finding = make_finding (HL_FINDING_HOT_LINE, projection, best.function, best.self);
  finding.place = best.place;
  finding.is_shared = best.is_shared;
  if (best.in_libraries > 0)
    {
      g_autoptr (GArray) functions
          = hl_projection_list_functions_of_file (projection, best.place.file);
      g_autoptr (HlWithCalls) totals = hl_with_calls_new (
          projection, g_array_append_val (functions, best.function), cancellable);
      HlPlaceTotal total = hl_with_calls_get (totals, &best.place);

      finding.cost = total.inclusive;
      finding.has_calls = TRUE;
      finding.is_lower_bound = total.is_lower_bound;
      finding.importance
          = hl_share (MIN (best.self + best.in_libraries, total.inclusive), projection->total);
    }
  else if (best.is_shared)
    finding.cost = sum_line (projection, &best.place, cancellable);
  g_array_append_val (findings, finding);
}

/* Hot call */

static gboolean
is_hot_call (const HlProjection *projection, const HlArc *arc)
{
  if ((arc->flags & (HL_ARC_NESTED | HL_ARC_INDIRECT)) || arc->caller == arc->callee
      || hl_share (arc->cost, projection->total) < HOT_CALL_SHARE || arc->cost > projection->total
      || projection->functions[arc->callee].is_inlined || is_system (projection, arc->caller)
      || projection->functions[arc->caller].is_other)
    return FALSE;

  if (is_system (projection, arc->callee))
    return !hl_projection_leads_back (projection, arc->callee);
  return arc->count != 1 && hl_projection_find_main_callee (projection, arc->callee) == HL_NONE;
}

static void
collect_site (const HlDetail *detail, gpointer data)
{
  GArray *sites = data;
  HlFinding site = g_array_index (sites, HlFinding, 0);

  if (detail->target_function != site.callee || detail->place.line == 0
      || hl_file_is_system (detail->place.file))
    return;
  site.place = (HlPlace){ detail->place.file, detail->place.line, HL_NO_ADDRESS };
  site.cost = detail->cost;
  site.count = detail->count;
  g_array_append_val (sites, site);
}

static int
compare_sites (gconstpointer a, gconstpointer b)
{
  return hl_place_compare (&((const HlFinding *)a)->place, &((const HlFinding *)b)->place);
}

/* A JIT may inline a library's method in mid-run. From then on, its cost is the caller's own. */
static gboolean
is_also_folded (const HlProjection *projection, const HlArc *arc)
{
  const HlProfile *profile = projection->profile;
  HlPlace place;

  for (guint32 i = 0; i < profile->n_frames; i++)
    if (profile->frames[i].is_inlined
        && hl_projection_map_function (projection, profile->frames[i].function) == arc->callee
        && hl_projection_place_frame (projection, i, &place) == arc->caller)
      return TRUE;
  return FALSE;
}

/* Of the costliest line that makes the call if that is hot by itself, or else of all of them. */
static HlFinding
describe_call (const HlProjection *projection, const HlArc *arc, GCancellable *cancellable)
{
  HlFinding whole = make_finding (HL_FINDING_HOT_CALL, projection, arc->caller, arc->cost);
  g_autoptr (GArray) sites = g_array_new (FALSE, FALSE, sizeof (HlFinding));
  HlFinding best = { 0 }, line = { 0 };

  whole.callee = arc->callee;
  whole.count = arc->count;
  whole.is_lower_bound = is_also_folded (projection, arc);
  if (hl_profile_has_caveat (projection->profile, HL_CAVEAT_FIRST_LINES))
    return whole;
  g_array_append_val (sites, whole);
  hl_projection_foreach_detail (projection, arc->caller, HL_DETAIL_CALL, collect_site, sites,
                                cancellable);
  g_array_remove_index_fast (sites, 0);
  g_array_sort (sites, compare_sites);

  for (guint i = 0; i < sites->len; i++)
    {
      const HlFinding *site = &g_array_index (sites, HlFinding, i);

      if (i == 0 || compare_sites (site, &line) != 0)
        line = *site;
      else
        {
          line.cost = hl_cost_add (line.cost, site->cost);
          line.count = hl_cost_add (line.count, site->count);
        }
      if (line.cost > best.cost)
        best = line;
    }
  best.importance = hl_share (best.cost, projection->total);
  return best.importance >= HOT_CALL_SHARE && best.cost <= arc->cost ? best : whole;
}

static int
compare_arcs (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE ((*(const HlArc *const *)b)->cost, (*(const HlArc *const *)a)->cost);
}

static void
find_hot_calls (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) arcs = g_ptr_array_new ();

  for (guint32 i = 0; i < projection->n_arcs; i++)
    if (is_hot_call (projection, &projection->arcs[i]))
      g_ptr_array_add (arcs, &projection->arcs[i]);
  g_ptr_array_sort (arcs, compare_arcs);

  for (guint i = 0; i < MIN (arcs->len, MOST_HOT_CALLS); i++)
    {
      HlFinding finding = describe_call (projection, arcs->pdata[i], cancellable);

      g_array_append_val (findings, finding);
    }
}

/* Unpredictable branch */

typedef struct
{
  const HlProjection *projection;
  gboolean by_misses;
  HlCost total; /* of the misses, or of what was executed */
  HlFinding best;
} BranchSearch;

static void
weigh_branch (const HlBranch *branch, gpointer data)
{
  BranchSearch *search = data;
  HlFinding *best = &search->best;

  if (branch->executed < LEAST_BRANCH_RUNS || hl_file_is_system (branch->place.file))
    return;
  if (search->by_misses)
    {
      if (!(branch->flags & HL_BRANCH_HAS_MISSES) || branch->mispredicted <= best->misses
          || hl_share (branch->mispredicted, search->total) < LEAST_SHARE_OF_MISSES
          || hl_share (branch->mispredicted, branch->executed) < LEAST_MISS_RATE)
        return;
    }
  else if (hl_branch_get_bias (branch) != HL_BIAS_EVEN || branch->executed <= best->count
           || hl_share (branch->executed, search->total) < LEAST_SHARE_OF_RUNS)
    return;

  *best = make_finding (HL_FINDING_UNPREDICTABLE_BRANCH, search->projection, branch->function, 0);
  best->place = branch->place;
  best->count = branch->executed;
  best->taken = branch->taken.count;
  best->is_indirect = branch->kind == HL_BRANCH_INDIRECT;
  best->has_misses = search->by_misses;
  best->misses = search->by_misses ? branch->mispredicted : 0;
  best->all_misses = search->total;
  /* The cost of its function bounds what a better branch could save. */
  best->importance
      = hl_share (search->projection->self[branch->function], search->projection->total) / 2;
}

/* Of conditional and indirect branches together, if the profile has both. */
static guint32
find_miss_event (const HlProfile *profile)
{
  guint32 both = hl_profile_find_meaning (profile, HL_MEANING_BRANCH_MISSES);

  return both != HL_NONE ? both : hl_profile_find_meaning (profile, HL_MEANING_CONDITIONAL_MISSES);
}

typedef struct
{
  HlIndexTable places;
  GArray *taken; /* HlCost, by place */
  HlCost most;
} TakenCounts;

static void
count_taken (const HlDetail *detail, gpointer data)
{
  TakenCounts *counts = data;
  guint32 index
      = hl_index_table_intern (&counts->places, detail->place.address,
                               detail->place.address == HL_NO_ADDRESS ? detail->place.line : 0);
  HlCost *taken;

  if (index == counts->taken->len)
    g_array_set_size (counts->taken, index + 1);
  taken = &g_array_index (counts->taken, HlCost, index);
  *taken = hl_cost_add (*taken, detail->count);
  counts->most = MAX (counts->most, *taken);
}

/* Whether FUNCTION has a branch that is taken often enough to be the best near-even one. That takes
 * only its branches' records, and not those of every instruction. */
static gboolean
may_have_even_branch (const BranchSearch *search, guint32 function, GCancellable *cancellable)
{
  g_autoptr (GArray) taken = g_array_new (FALSE, TRUE, sizeof (HlCost));
  TakenCounts counts = { .taken = taken };

  hl_projection_foreach_detail (search->projection, function, HL_DETAIL_CONDITIONAL, count_taken,
                                &counts, cancellable);
  hl_index_table_clear (&counts.places);
  return (double)counts.most * MOST_RUNS_PER_TAKEN
         >= MAX ((double)search->best.count, LEAST_SHARE_OF_RUNS * (double)search->total);
}

static void
find_unpredictable_branch (const HlProjection *projection,
                           GArray *findings,
                           GCancellable *cancellable)
{
  const HlProfile *profile = projection->profile;
  BranchSearch search = { projection, hl_profile_has_mispredictions (profile)
                                          && hl_profile_has (profile, HL_HAS_ADDRESSES) };
  guint32 event
      = search.by_misses ? find_miss_event (profile) : hl_profile_find_execution_event (profile);
  HlBranchKind kinds = HL_BRANCH_CONDITIONAL | (search.by_misses ? HL_BRANCH_INDIRECT : 0);
  g_autoptr (HlProjection) derived = NULL;
  const HlProjection *weights = projection;

  /* Sampled branches have no total to be a share of. */
  if (hl_profile_has_caveat (profile, HL_CAVEAT_SAMPLED_BRANCHES))
    return;
  if (event == HL_NONE)
    event = 0;
  if (event != projection->view_options.event)
    {
      derived = hl_projection_derive (projection, event, NULL, cancellable);
      if (derived == NULL)
        return;
      weights = derived;
    }

  /* A branch cannot have a larger share than its function, so most functions need no look. */
  search.total = weights->total;
  for (guint32 function = 0; function < projection->n_functions; function++)
    if (hl_share (weights->self[function], weights->total)
            >= (search.by_misses ? LEAST_SHARE_OF_MISSES : LEAST_SHARE_OF_RUNS)
        && (search.by_misses
            || (!is_system (projection, function)
                && may_have_even_branch (&search, function, cancellable))))
      hl_projection_foreach_branch (projection, function, kinds, weigh_branch, &search,
                                    cancellable);

  if (search.best.count > 0)
    g_array_append_val (findings, search.best);
}

/* Thread imbalance */

/* The function in which THREAD spends most above the mean of the other N_THREADS - 1. */
static guint32
find_excess (const HlProjection *projection,
             guint32 thread,
             guint n_threads,
             GCancellable *cancellable)
{
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (HlProjection) own = NULL;
  HlFilter filter = projection->view_options.filter;
  guint32 best = HL_NONE;
  double best_excess = 0;

  filter.threads = g_array_append_val (threads, thread);
  own = hl_projection_derive (projection, projection->view_options.event, &filter, cancellable);
  for (guint32 function = 0; own != NULL && function < own->n_functions; function++)
    {
      double others
          = ((double)projection->self[function] - (double)own->self[function]) / (n_threads - 1);
      double excess = (double)own->self[function] - others;

      if (excess > best_excess)
        {
          best = function;
          best_excess = excess;
        }
    }
  return best;
}

static double
find_midpoint (HlCost a, HlCost b)
{
  return ((double)a + (double)b) / 2;
}

static void
find_thread_imbalance (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  g_autofree guint8 *is_present = NULL;
  g_autofree HlCost *totals = hl_projection_sum_threads (projection, &is_present, cancellable);
  g_autoptr (GArray) order = hl_sort_threads (projection->profile, totals, is_present);
  const guint32 *threads = (guint32 *)(gpointer)order->data;
  guint n_threads = 0, n_busy = 0;
  guint32 function;
  HlFinding finding;
  guint64 times[HL_N_STATES];
  double median, busy_share = 0;
  gboolean is_waiting;

  for (guint i = 0; i < order->len; i++)
    {
      n_threads += totals[threads[i]] > 0;
      n_busy += hl_share (totals[threads[i]], totals[threads[0]]) >= BUSY_THREAD_SHARE;
    }

  if (n_busy > 1 && hl_projection_sum_states (projection, threads[0], times))
    busy_share
        = hl_share (times[HL_STATE_RUNNING] + times[HL_STATE_PREEMPTED],
                    times[HL_STATE_RUNNING] + times[HL_STATE_PREEMPTED] + times[HL_STATE_BLOCKED]);
  /* A thread that often waits for the others does not hold them up. */
  is_waiting = busy_share > 0 && busy_share < LEAST_BUSY_SHARE;

  /* Threads that only wait must not make even workers look overloaded. */
  if (!is_waiting
      && (n_busy < LEAST_BUSY_THREADS
          || hl_share (totals[threads[0]], totals[threads[(n_busy - 1) / 2]]) < IMBALANCE_MULTIPLE))
    return;
  function = find_excess (projection, threads[0], n_busy, cancellable);
  if (function == HL_NONE)
    return;

  median = find_midpoint (totals[threads[(n_threads - 1) / 2]], totals[threads[n_threads / 2]]);
  finding = make_finding (is_waiting ? HL_FINDING_THREAD_WAITING : HL_FINDING_THREAD_IMBALANCE,
                          projection, function, totals[threads[0]]);
  finding.thread = threads[0];
  finding.multiple = (double)finding.cost / median;
  finding.busy_share = busy_share;
  finding.importance
      = is_waiting ? 1 - busy_share : ((double)finding.cost - median) / (double)projection->total;
  g_array_append_val (findings, finding);
}

/* A call that mostly leads to the hot line is only the way there. */
static void
rank_calls_after_line (GArray *findings)
{
  HlFinding *all = (HlFinding *)(gpointer)findings->data;

  for (guint line = 0; line < findings->len; line++)
    for (guint call = 0; all[line].kind == HL_FINDING_HOT_LINE && call < findings->len; call++)
      if (all[call].callee == all[line].function && all[line].importance > all[call].importance / 2)
        all[call].importance = MIN (all[call].importance, nextafter (all[line].importance, 0));
}

static int
compare_findings (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlFinding *)b)->importance, ((const HlFinding *)a)->importance);
}

GArray *
hl_findings_new (const HlProjection *projection, GCancellable *cancellable)
{
  GArray *findings = g_array_new (FALSE, FALSE, sizeof (HlFinding));
  const HlProfile *profile = projection->profile;

  if (projection->total == 0 || projection->hottest == HL_NONE)
    return findings;

  find_hot_function (projection, findings);
  find_hot_calls (projection, findings, cancellable);
  if (hl_profile_has (profile, HL_HAS_LINES)
      && !hl_profile_has_caveat (profile, HL_CAVEAT_FIRST_LINES))
    find_hot_line (projection, findings, cancellable);
  if (hl_profile_has (profile, HL_HAS_BRANCHES))
    find_unpredictable_branch (projection, findings, cancellable);
  if (profile->n_threads > 1 && projection->event->meaning != HL_MEANING_WAITING)
    find_thread_imbalance (projection, findings, cancellable);

  rank_calls_after_line (findings);
  g_array_sort (findings, compare_findings);
  return findings;
}
