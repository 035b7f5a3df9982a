#include "report/overview/hl-findings.h"

#include "hl-config.h"

#define DECLARE_KIND(name) extern const HlFindingKind hl_##name##_finding;
#define LIST_KIND(name) &hl_##name##_finding,

HL_FOR_EACH_OF_FINDINGS (DECLARE_KIND)

static const HlFindingKind *const kinds[] = { HL_FOR_EACH_OF_FINDINGS (LIST_KIND) };

HlFinding
hl_finding_make (const HlProjection *projection, guint32 function, HlCost cost)
{
  return (HlFinding){
    .importance = hl_share (cost, projection->total),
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

static void
clear_finding (gpointer data)
{
  HlFinding *finding = data;

  g_free (finding->message);
  g_free (finding->details);
}

static void
relate_findings (GArray *findings)
{
  HlFinding *all = (HlFinding *)(gpointer)findings->data;

  for (guint i = 0; i < findings->len; i++)
    for (guint other = 0; all[i].kind->relate != NULL && other < findings->len; other++)
      if (other != i)
        all[i].kind->relate (&all[i], &all[other]);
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

  g_array_set_clear_func (findings, clear_finding);
  if (projection->total == 0 || projection->hottest == HL_NONE)
    return findings;

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      guint first = findings->len;

      kinds[i]->find (projection, findings, cancellable);
      for (guint found = first; found < findings->len; found++)
        g_array_index (findings, HlFinding, found).kind = kinds[i];
    }
  relate_findings (findings);
  g_array_sort (findings, compare_findings);
  return findings;
}
