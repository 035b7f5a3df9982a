/* The line of the program's own code that causes most cost. */
#include <glib/gi18n.h>

#include "analysis/code/hl-branch.h"
#include "analysis/overview/hl-call-chain.h"
#include "analysis/overview/hl-call-sites.h"
#include "analysis/overview/hl-evidence.h"
#include "analysis/source/hl-line-table.h"
#include "analysis/source/hl-own-lines.h"
#include "analysis/source/hl-with-calls.h"
#include "profile/hl-system-code.h"
#include "report/overview/hl-finding-advice.h"
#include "report/overview/hl-finding-words.h"

#define HOT_LINE_SHARE 0.05
#define LEAST_LIBRARY_SHARE 0.10

/* Whether a hot call says all there is to say of LINE's calls. */
static gboolean
is_told (const GArray *findings, const HlOwnLine *line)
{
  for (guint i = 0; i < findings->len; i++)
    {
      const HlFinding *call = &g_array_index (findings, HlFinding, i);

      if (hl_finding_is (call, "hot-call") && hl_place_compare (&call->place, &line->place) == 0
          && hl_share (call->cost, line->self + line->in_libraries) >= HL_FINDING_NEARLY_ALL)
        return TRUE;
    }
  return FALSE;
}

/* The library function that has half of the line's cost, or HL_NONE. */
static guint32
find_callee (const HlProjection *projection, const HlFinding *finding, GCancellable *cancellable)
{
  g_autoptr (GArray) sites = hl_call_sites_new (projection, finding->function, cancellable);

  for (guint i = 0; i < sites->len; i++)
    {
      const HlCallSite *site = &g_array_index (sites, HlCallSite, i);

      if (hl_place_compare (&site->place, &finding->place) == 0 && site->cost >= finding->cost / 2
          && hl_function_is_system (&projection->functions[site->callee]))
        return site->callee;
    }
  return HL_NONE;
}

static const char *
advise (const HlProjection *projection, HlFinding *finding, GCancellable *cancellable)
{
  return hl_finding_advise_on_inlined_code (projection, finding, cancellable)
             ?: _ ("Run it less often: move what does not change out of its loop, or keep results "
                   "that repeat.");
}

static char *
describe (const HlProjection *projection,
          const HlFinding *finding,
          const HlOwnLine *line,
          gboolean is_lower_bound)
{
  g_auto (HlFindingWords) words = hl_finding_words_make (projection, finding, is_lower_bound);
  gboolean has_calls = line->in_libraries > 0;

  if (line->is_shared)
    /* Translators: a line such as crew.c:43, a function, a percentage */
    return g_strdup_printf (
        has_calls ? _ ("%s, in %s and other functions, takes %s of all cost with its calls.")
                  : _ ("%s, in %s and other functions, takes %s of all cost."),
        words.place, words.function, words.share);
  /* Translators: a line such as crew.c:43, a function, a percentage */
  return g_strdup_printf (has_calls ? _ ("%s in %s takes %s of all cost with its calls.")
                                    : _ ("%s in %s takes %s of all cost."),
                          words.place, words.function, words.share);
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  g_autoptr (GArray) lines = NULL;
  HlOwnLine best = { 0 };
  gboolean is_lower_bound = FALSE;
  guint32 callee = HL_NONE;
  HlFinding finding;

  if (!hl_profile_has (projection->profile, HL_HAS_LINES)
      || hl_profile_has_caveat (projection->profile, HL_CAVEAT_FIRST_LINES))
    return;
  lines = hl_own_lines_new (projection, cancellable);
  for (guint i = 0; i < lines->len; i++)
    {
      HlOwnLine line = g_array_index (lines, HlOwnLine, i);

      if (hl_share (line.in_libraries, line.self + line.in_libraries) < LEAST_LIBRARY_SHARE
          || is_told (findings, &line))
        line.in_libraries = 0;
      /* Without addresses, a function's whole cost may merely have been put on one line. */
      if ((line.in_libraries > 0 || line.self != projection->self[line.function]
           || hl_profile_has (projection->profile, HL_HAS_ADDRESSES)
           || projection->functions[line.function].is_inlined)
          && line.self + line.in_libraries > best.self + best.in_libraries)
        best = line;
    }
  if (hl_share (best.self + best.in_libraries, projection->total) < HOT_LINE_SHARE)
    return;

  finding = hl_finding_make (projection, best.function, best.self);
  finding.place = best.place;
  if (best.in_libraries > 0)
    {
      g_autoptr (GArray) functions
          = hl_projection_list_functions_of_file (projection, best.place.file);
      g_autoptr (HlWithCalls) totals = hl_with_calls_new (
          projection, g_array_append_val (functions, best.function), cancellable);
      HlPlaceTotal total = hl_with_calls_get (totals, &best.place);

      finding.cost = total.inclusive;
      is_lower_bound = total.is_lower_bound;
      finding.importance
          = hl_share (MIN (best.self + best.in_libraries, total.inclusive), projection->total);
      callee = find_callee (projection, &finding, cancellable);
    }
  else if (best.is_shared)
    finding.cost = hl_projection_sum_line (projection, &best.place, cancellable);
  if (callee != HL_NONE && hl_function_get_role (&projection->functions[callee]) == HL_ROLE_JOIN)
    return;
  finding.gain = is_lower_bound ? 0 : hl_share (finding.cost, projection->total);
  finding.chain = hl_call_chain_new (projection, finding.function);
  if (callee != HL_NONE)
    g_array_append_val (finding.chain, callee);
  finding.advice
      = hl_finding_advise (projection, finding.chain, advise (projection, &finding, cancellable));
  finding.title = _ ("Hot line");
  finding.message = describe (projection, &finding, &best, is_lower_bound);
  finding.link = hl_link_to_code (finding.function, &finding.place);
  g_array_append_val (findings, finding);
}

/* It stands for a function that is mostly this line, and for the library code that it calls. */
static gboolean
absorbs (const HlFinding *line, const HlFinding *other, const HlProjection *projection)
{
  guint32 own = hl_call_chain_find_last_own (other->chain, projection);

  if (hl_finding_is (other, "hot-function"))
    return own != HL_NONE && g_array_index (other->chain, guint32, own) == line->function
           && line->cost >= other->cost / 2
           && (other->function == line->function
               || hl_place_compare (&other->link.place, &line->place) == 0);
  if (hl_finding_is (other, "hot-call") && other->function == line->function
      && other->place.line == 0
      && hl_call_chain_find (line->chain, other->callee) == line->chain->len - 1)
    return line->cost >= other->cost / 2;
  return (hl_finding_is (other, "hot-call") && hl_place_compare (&other->place, &line->place) == 0
          && hl_share (other->cost, line->cost) < HL_FINDING_NEARLY_ALL)
         || hl_finding_is_beneath (line, other, projection);
}

const HlFindingKind hl_hot_line_finding
    = { "hot-line", "source", find, absorbs, .only_locates = TRUE };
