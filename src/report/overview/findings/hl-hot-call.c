/* The costliest calls that the program's own code makes. */
#include <glib/gi18n.h>

#include "analysis/code/hl-branch.h"
#include "analysis/hl-own-code.h"
#include "analysis/overview/hl-call-chain.h"
#include "analysis/overview/hl-call-sites.h"
#include "profile/hl-system-code.h"
#include "report/hl-format.h"
#include "report/overview/hl-finding-advice.h"
#include "report/overview/hl-finding-words.h"

#define HOT_CALL_SHARE 0.10
#define MOST_HOT_CALLS 2
#define MOST_PASSED_ON 0.75
#define WHOLE_PROGRAM_SHARE 0.75

static HlCost
sum_own_calls (const HlProjection *projection, guint32 function)
{
  HlCost cost = 0;

  for (guint32 i = projection->first_callee[function]; i < projection->first_callee[function + 1];
       i++)
    {
      const HlArc *arc = &projection->arcs[i];

      if (arc->callee != function && !hl_function_is_system (&projection->functions[arc->callee]))
        cost = hl_cost_add (cost, arc->cost);
    }
  return cost;
}

static gboolean
is_hot_call (const HlProjection *projection, const HlArc *arc)
{
  if ((arc->flags & (HL_ARC_NESTED | HL_ARC_INDIRECT)) || arc->caller == arc->callee
      || hl_share (arc->cost, projection->total) < HOT_CALL_SHARE || arc->cost > projection->total
      || projection->functions[arc->callee].is_inlined
      || hl_function_is_system (&projection->functions[arc->caller])
      || projection->functions[arc->caller].is_other)
    return FALSE;

  if (hl_function_is_system (&projection->functions[arc->callee]))
    return !hl_projection_leads_back (projection, arc->callee)
           && hl_function_get_role (&projection->functions[arc->callee]) != HL_ROLE_JOIN;
  if (hl_share (arc->cost, projection->total) > WHOLE_PROGRAM_SHARE
      && hl_share (projection->self[arc->callee], projection->inclusive[arc->callee])
             < 1 - MOST_PASSED_ON)
    return FALSE;
  /* A function that only leads to others of the program tells nothing. */
  if (hl_share (sum_own_calls (projection, arc->callee), projection->inclusive[arc->callee])
      > MOST_PASSED_ON)
    return FALSE;
  return arc->count != 1 && hl_projection_find_main_callee (projection, arc->callee) == HL_NONE;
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
measure_call (const HlProjection *projection, const HlArc *arc, GCancellable *cancellable)
{
  HlFinding finding = hl_finding_make (projection, arc->caller, arc->cost);
  g_autoptr (GArray) sites = hl_call_sites_new (projection, arc->caller, cancellable);
  const HlCallSite *site = hl_call_sites_find (sites, arc->callee);

  finding.count = arc->count;
  if (site != NULL && hl_share (site->cost, projection->total) >= HOT_CALL_SHARE
      && site->cost <= arc->cost)
    {
      finding = hl_finding_make (projection, arc->caller, site->cost);
      finding.place = site->place;
      finding.count = site->count;
    }
  finding.callee = arc->callee;
  return finding;
}

static int
compare_arcs (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE ((*(const HlArc *const *)b)->cost, (*(const HlArc *const *)a)->cost);
}

static char *
describe (const HlProjection *projection, const HlFinding *finding, gboolean is_lower_bound)
{
  g_auto (HlFindingWords) words = hl_finding_words_make (projection, finding, is_lower_bound);
  g_autofree char *callee = hl_finding_name_function (projection, finding->callee);
  gboolean knows_line
      = words.place != NULL && !hl_profile_has_caveat (projection->profile, HL_CAVEAT_RETURN_LINES);
  const char *caller = knows_line ? words.place : words.function;
  double per_call = hl_share (finding->count, projection->called[finding->function]);
  g_autofree char *each = per_call < 10 ? g_strdup_printf ("%.2g", per_call)
                                        : hl_finding_format_times ((guint64)(per_call + 0.5));

  if (hl_profile_has_caveat (projection->profile, HL_CAVEAT_SAMPLED_CALLS) || finding->count == 0)
    /* Translators: a line such as table.c:88 or a function, the function that it calls, a
     * percentage */
    return g_strdup_printf (_ ("Calls from %s to %s take %s of all cost."), caller, callee,
                            words.share);
  if (finding->count == 1)
    /* Translators: a line such as table.c:88 or a function, the function that it calls, a
     * percentage */
    return g_strdup_printf (_ ("%s calls %s once: %s of all cost."), caller, callee, words.share);
  if (per_call >= 1.5 && projection->called[finding->function] > 1)
    /* Translators: "table.c:88 calls malloc 2.1 M times, 40 per call of add_row: 35 % of all cost."
     */
    return g_strdup_printf (_ ("%s calls %s %s times, %s per call of %s: %s of all cost."), caller,
                            callee, words.count, each, words.function, words.share);
  /* Translators: "table.c:88 calls malloc 2.1 M times: 35 % of all cost." */
  return g_strdup_printf (_ ("%s calls %s %s times: %s of all cost."), caller, callee, words.count,
                          words.share);
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) arcs = g_ptr_array_new ();

  for (guint32 i = 0; i < projection->n_arcs; i++)
    if (is_hot_call (projection, &projection->arcs[i]))
      g_ptr_array_add (arcs, &projection->arcs[i]);
  g_ptr_array_sort (arcs, compare_arcs);

  for (guint i = 0; i < MIN (arcs->len, MOST_HOT_CALLS); i++)
    {
      HlFinding finding = measure_call (projection, arcs->pdata[i], cancellable);

      finding.title = _ ("Hot call");
      finding.message
          = describe (projection, &finding, is_also_folded (projection, arcs->pdata[i]));
      finding.chain = hl_call_chain_new (projection, finding.function);
      g_array_append_val (finding.chain, finding.callee);
      finding.advice = hl_finding_advise (
          projection, finding.chain,
          _ ("Make the call less often or with less data, or keep results that repeat."));
      finding.link = hl_link_to_code (finding.function, &finding.place);
      g_array_append_val (findings, finding);
    }
}

/* What a library spends beneath the call is the call's. */
static gboolean
absorbs (const HlFinding *call, const HlFinding *other, const HlProjection *projection)
{
  if (!hl_function_is_system (&projection->functions[call->callee]))
    return hl_finding_is_beneath (call, other, projection);
  /* A line that does much besides has more to gain than its call. */
  if (hl_finding_is (other, "hot-line"))
    return hl_place_compare (&other->place, &call->place) == 0
           && hl_share (call->cost, other->cost) >= HL_FINDING_NEARLY_ALL;
  return (hl_finding_is (other, "hot-function")
          && hl_call_chain_find (other->chain, call->callee) != HL_NONE
          && hl_function_is_system (&projection->functions[other->function]))
         || hl_finding_is_beneath (call, other, projection);
}

const HlFindingKind hl_hot_call_finding
    = { "hot-call", "graph", find, absorbs, .only_locates = TRUE };
