/* The branch with most mispredictions, or without those the most executed near-even one. */
#include <glib/gi18n.h>

#include "analysis/code/hl-branch-table.h"
#include "analysis/hl-own-code.h"
#include "analysis/hl-totals.h"
#include "analysis/overview/hl-evidence.h"
#include "base/hl-index-table.h"
#include "profile/hl-system-code.h"
#include "report/branches/hl-branch-words.h"
#include "report/hl-format.h"
#include "report/overview/hl-finding-words.h"
#include "report/overview/hl-findings.h"

#define LEAST_BRANCH_RUNS 100
#define LEAST_SHARE 0.05 /* of the misses, or without them of the cost */
#define LEAST_MISS_RATE 0.10
#define LEAST_SHARE_OF_RUNS 0.001
#define LEAST_GAIN 0.02
#define MOST_RUNS_PER_TAKEN 2.6 /* a bound for an even branch */

typedef struct
{
  const HlProjection *projection;
  gboolean by_misses;
  HlCost total; /* of the misses, or of what was executed */
  HlFinding best;
  HlCost taken; /* these three are of the best */
  HlCost misses;
  gboolean is_indirect;
} BranchSearch;

static void
weigh_branch (const HlBranch *branch, gpointer data)
{
  BranchSearch *search = data;
  HlFinding *best = &search->best;

  if (branch->executed < LEAST_BRANCH_RUNS
      || hl_projection_is_system_place (search->projection, branch->function, branch->place.file))
    return;
  if (search->by_misses)
    {
      if (!(branch->flags & HL_BRANCH_HAS_MISSES) || branch->mispredicted <= search->misses
          || hl_share (branch->mispredicted, search->total) < LEAST_SHARE
          || hl_share (branch->mispredicted, branch->executed) < LEAST_MISS_RATE)
        return;
    }
  else if (hl_branch_get_bias (branch) != HL_BIAS_EVEN || branch->executed <= best->count
           || hl_share (branch->executed, search->total) < LEAST_SHARE_OF_RUNS)
    return;

  *best = hl_finding_make (search->projection, branch->function, 0);
  best->place = branch->place;
  best->count = branch->executed;
  search->taken = branch->taken.count;
  search->is_indirect = branch->kind == HL_BRANCH_INDIRECT;
  search->misses = search->by_misses ? branch->mispredicted : 0;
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

static char *
describe (const HlProjection *projection, const HlFinding *finding, const BranchSearch *search)
{
  g_auto (HlFindingWords) words = hl_finding_words_make (projection, finding, FALSE);
  g_autofree char *address = hl_format_address (projection->profile, finding->place.address);
  g_autofree char *taken = hl_format_share (hl_share (search->taken, finding->count));
  g_autofree char *rate = hl_format_share (hl_share (search->misses, finding->count));
  g_autofree char *of_all = hl_format_share (hl_share (search->misses, search->total));
  const char *place = words.place != NULL                       ? words.place
                      : finding->place.address != HL_NO_ADDRESS ? address
                                                                : "?";

  if (search->by_misses)
    /* Translators: a line, a function, a percentage, a count, a percentage */
    return g_strdup_printf (search->is_indirect
                                ? _ ("The indirect jump at %s in %s is mispredicted in %s of %s "
                                     "runs: %s of all mispredictions.")
                                : _ ("The branch at %s in %s is mispredicted in %s of %s runs: %s "
                                     "of all mispredictions."),
                            place, words.function, rate, words.count, of_all);
  /* Translators: a line, a function, a percentage, a count */
  return g_strdup_printf (
      _ ("The branch at %s in %s jumps in %s of %s runs, and is the program’s most executed "
         "near-even one. The profile does not say whether it is mispredicted."),
      place, words.function, taken, words.count);
}

/* Whether the misses matter, as far as cycles can be estimated. */
static gboolean
weigh_misses (BranchSearch *search, GCancellable *cancellable)
{
  const HlProfile *profile = search->projection->profile;
  guint32 cycles = hl_profile_find_cycle_estimate (profile);
  guint32 misses = hl_profile_find_meaning (
      profile, search->is_indirect ? HL_MEANING_INDIRECT_MISSES : HL_MEANING_CONDITIONAL_MISSES);
  g_autofree HlCost *totals = NULL;

  if (cycles == HL_NONE || misses >= profile->n_recorded)
    return TRUE;
  totals = hl_projection_sum_events (search->projection, cancellable);
  search->best.event = cycles;
  search->best.importance = search->best.gain = hl_share (
      hl_cost_multiply (search->misses, profile->events[cycles].weights[misses]), totals[cycles]);
  return search->best.gain >= LEAST_GAIN;
}

static const char *
advise (const BranchSearch *search)
{
  if (!search->by_misses)
    return _ (
        "Record mispredictions too, as Callgrind’s branch simulation does, to see if it matters.");
  return search->is_indirect
             ? _ ("Handle like cases together, or test for the most common one before the jump.")
             : _ ("Compute the result without a branch, or order the data so that it goes one way "
                  "for long.");
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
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
  if (!hl_profile_has (profile, HL_HAS_BRANCHES)
      || hl_profile_has_caveat (profile, HL_CAVEAT_SAMPLED_BRANCHES))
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
    if (hl_share (weights->self[function], weights->total) >= LEAST_SHARE
        && (search.by_misses
            || (!hl_function_is_system (&projection->functions[function])
                && may_have_even_branch (&search, function, cancellable))))
      hl_projection_foreach_branch (projection, function, kinds, weigh_branch, &search,
                                    cancellable);

  if (search.best.count == 0 || (search.by_misses && !weigh_misses (&search, cancellable)))
    return;
  /* An even split is not proof of misprediction. */
  search.best.title = search.by_misses ? _ ("Unpredictable branch") : _ ("Near-even branch");
  search.best.message = describe (projection, &search.best, &search);
  search.best.advice = advise (&search);
  search.best.link = hl_link_to_code (search.best.function, &search.best.place);
  g_array_append_val (findings, search.best);
}

const HlFindingKind hl_unpredictable_branch_finding
    = { "unpredictable-branch", "branches", .find = find };
