/* The function with most self cost, if it stands out. */
#include <glib/gi18n.h>

#include "analysis/code/hl-branch.h"
#include "analysis/hl-function-order.h"
#include "analysis/hl-own-code.h"
#include "analysis/overview/hl-call-chain.h"
#include "analysis/overview/hl-call-sites.h"
#include "analysis/overview/hl-evidence.h"
#include "analysis/source/hl-line-table.h"
#include "profile/hl-system-code.h"
#include "report/hl-format.h"
#include "report/overview/hl-finding-advice.h"
#include "report/overview/hl-finding-words.h"

#define HOT_FUNCTION_SHARE 0.10

static char *
describe_own (const HlProjection *projection, HlFinding *finding, GCancellable *cancellable)
{
  g_autoptr (GArray) lines = hl_line_table_new (projection, finding->function, cancellable);
  const HlLineCost *line = (const HlLineCost *)(gpointer)lines->data;
  g_autofree char *place = NULL;
  g_autofree char *share = NULL;
  g_autofree char *whole = NULL;

  if (lines->len < 2 || line->line == 0
      || hl_projection_is_system_place (projection, finding->function, line->file))
    return NULL;
  finding->link.place = (HlPlace){ line->file, line->line, HL_NO_ADDRESS };
  place = hl_finding_name_place (projection, finding->function, &finding->link.place);
  share = hl_format_value (projection, line->self, TRUE);
  whole = hl_format_value (
      projection, hl_projection_sum_line (projection, &finding->link.place, cancellable), TRUE);
  if (!g_str_equal (whole, share))
    /* Translators: a line such as crew.c:43, two percentages */
    return g_strdup_printf (
        _ ("Its costliest line, %s, takes %s here, and %s with its copies in other functions."),
        place, share, whole);
  /* Translators: a line such as crew.c:43, a percentage */
  return g_strdup_printf (_ ("Its costliest line, %s, takes %s."), place, share);
}

static char *
describe_library (const HlProjection *projection, HlFinding *finding, GCancellable *cancellable)
{
  const guint32 *chain = (const guint32 *)(gpointer)finding->chain->data;
  guint32 own = hl_call_chain_find_last_own (finding->chain, projection);
  g_autoptr (GArray) sites = NULL;
  g_autofree char *place = NULL;
  g_autofree char *name = NULL;
  const HlCallSite *site;

  if (own == HL_NONE || hl_profile_has_caveat (projection->profile, HL_CAVEAT_RETURN_LINES))
    return NULL;
  sites = hl_call_sites_new (projection, chain[own], cancellable);
  site = hl_call_sites_find (sites, chain[own + 1]);
  if (site == NULL || site->cost < finding->cost / 2)
    return NULL;
  finding->link = hl_link_to_code (chain[own], &site->place);
  place = hl_finding_name_place (projection, chain[own], &site->place);
  name = hl_finding_name_function (projection, chain[own]);
  /* Translators: a line such as crew.c:43, a function */
  return g_strdup_printf (_ ("It is mostly reached from %s in %s."), place, name);
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  guint32 hottest = projection->hottest;
  HlFinding finding = hl_finding_make (projection, hottest, projection->self[hottest]);
  g_autoptr (GArray) top = hl_projection_sort_functions (projection, HL_ORDER_SELF, 5);
  guint32 last = g_array_index (top, guint32, top->len - 1);
  gboolean is_system = hl_function_is_system (&projection->functions[hottest]);
  g_autofree char *name = hl_finding_name_function (projection, hottest);
  g_autofree char *share = hl_format_self (projection, hottest, TRUE);

  /* Among equals, none stands out. */
  if (finding.importance < HOT_FUNCTION_SHARE || projection->functions[hottest].is_other
      || hl_function_get_role (&projection->functions[hottest]) == HL_ROLE_JOIN
      || (top->len > 1 && hl_share (projection->self[last], finding.cost) >= 0.8))
    return;
  finding.title = _ ("Hot function");
  finding.link = hl_link_to_code (hottest, NULL);
  finding.chain = hl_call_chain_new (projection, hottest);
  /* Translators: a function, a percentage */
  finding.message = g_strdup_printf (_ ("%s itself takes %s of all cost."), name, share);
  hl_finding_add_sentence (
      &finding, (is_system ? describe_library : describe_own) (projection, &finding, cancellable));
  finding.advice = hl_finding_advise (
      projection, finding.chain,
      is_system
          ? _ ("It is not your code, so give it less to do, or look for a faster replacement.")
          : _ ("Call it less often, or look for a cheaper way to do its work."));
  g_array_append_val (findings, finding);
}

/* Its calls are only the way there, and a line with less than half of it is only a part. */
static gboolean
absorbs (const HlFinding *function, const HlFinding *other, const HlProjection *projection)
{
  if (hl_finding_is (other, "hot-line"))
    return other->function == function->function && other->cost < function->cost / 2
           && hl_place_compare (&other->place, &function->link.place) == 0;
  return hl_finding_is_beneath (function, other, projection);
}

const HlFindingKind hl_hot_function_finding
    = { "hot-function", "flame", find, absorbs, .only_locates = TRUE };
