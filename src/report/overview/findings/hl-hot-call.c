/* The costliest calls that the program's own code makes. */
#include <glib/gi18n.h>

#include "analysis/code/hl-branch.h"
#include "analysis/source/hl-own-lines.h"
#include "profile/hl-system-code.h"
#include "report/hl-format.h"
#include "report/overview/hl-finding-words.h"
#include "report/overview/hl-findings.h"

#define HOT_CALL_SHARE 0.10
#define MOST_HOT_CALLS 2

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
measure_call (const HlProjection *projection, const HlArc *arc, GCancellable *cancellable)
{
  HlFinding whole = hl_finding_make (projection, arc->caller, arc->cost);
  g_autoptr (GArray) sites = g_array_new (FALSE, FALSE, sizeof (HlFinding));
  HlFinding best = { 0 }, line = { 0 };

  whole.callee = arc->callee;
  whole.count = arc->count;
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
  best.gain = best.importance = hl_share (best.cost, projection->total);
  return best.importance >= HOT_CALL_SHARE && best.cost <= arc->cost ? best : whole;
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
      finding.link = hl_link_to_code (finding.function, &finding.place);
      g_array_append_val (findings, finding);
    }
}

const HlFindingKind hl_hot_call_finding
    = { "hot-call", "graph", .find = find, .only_locates = TRUE };
