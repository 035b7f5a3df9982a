/* What the kinds do with one finding. */
#include "report/overview/hl-findings.h"

#include "analysis/overview/hl-call-chain.h"
#include "profile/hl-system-code.h"

HlFinding
hl_finding_make (const HlProjection *projection, guint32 function, HlCost cost)
{
  return (HlFinding){
    .importance = hl_share (cost, projection->total),
    .gain = hl_share (cost, projection->total),
    .event = projection->view_options.event,
    .function = function,
    .place
    = { function != HL_NONE ? projection->functions[function].home : NULL, 0, HL_NO_ADDRESS },
    .cost = cost,
    .callee = HL_NONE,
    .thread = HL_NONE,
  };
}

gboolean
hl_finding_is (const HlFinding *finding, const char *kind_name)
{
  return finding->kind != NULL && g_str_equal (finding->kind->name, kind_name);
}

void
hl_finding_add_sentence (HlFinding *finding, char *sentence)
{
  g_autofree char *before = g_steal_pointer (&finding->message);

  finding->message = g_strjoin (" ", before, sentence, NULL);
  g_free (sentence);
}

gboolean
hl_finding_is_beneath (const HlFinding *finding,
                       const HlFinding *other,
                       const HlProjection *projection)
{
  return hl_finding_is (other, "hot-call")
         && !hl_function_is_system (&projection->functions[other->callee])
         && hl_call_chain_find (finding->chain, other->callee) != HL_NONE
         && finding->importance >= other->importance / 4;
}
