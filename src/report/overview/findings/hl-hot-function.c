/* The function with most self cost, if it stands out. */
#include <glib/gi18n.h>

#include "analysis/hl-function-order.h"
#include "report/hl-format.h"
#include "report/overview/hl-finding-words.h"
#include "report/overview/hl-findings.h"

#define HOT_FUNCTION_SHARE 0.10

static char *
describe (const HlProjection *projection, guint32 function)
{
  g_autofree char *name = hl_finding_name_function (projection, function);
  g_autofree char *share = hl_format_self (projection, function, TRUE);

  /* Translators: a function, a percentage */
  return g_strdup_printf (_ ("%s itself takes %s of all cost."), name, share);
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  guint32 hottest = projection->hottest;
  HlFinding finding = hl_finding_make (projection, hottest, projection->self[hottest]);
  g_autoptr (GArray) top = hl_projection_sort_functions (projection, HL_ORDER_SELF, 5);
  guint32 last = g_array_index (top, guint32, top->len - 1);

  /* Among equals, none stands out. */
  if (finding.importance < HOT_FUNCTION_SHARE || projection->functions[hottest].is_other
      || (top->len > 1 && hl_share (projection->self[last], finding.cost) >= 0.8))
    return;
  finding.title = _ ("Hot function");
  finding.message = describe (projection, hottest);
  finding.link = hl_link_to_code (hottest, NULL);
  g_array_append_val (findings, finding);
}

const HlFindingKind hl_hot_function_finding
    = { "hot-function", "flame", .find = find, .only_locates = TRUE };
