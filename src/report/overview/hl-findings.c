#include "report/overview/hl-findings.h"

#include <glib/gi18n.h>

#include "analysis/overview/hl-call-chain.h"
#include "analysis/overview/hl-evidence.h"
#include "analysis/overview/hl-roles.h"
#include "base/hl-parallel.h"
#include "hl-config.h"
#include "report/hl-format.h"

/* Fewer may well be chance. A function's share is only what the samples themselves say. */
#define LEAST_SAMPLES 5
#define LEAST_SAMPLES_OF_FUNCTION 2

#define DECLARE_KIND(name) extern const HlFindingKind hl_##name##_finding;
#define LIST_KIND(name) &hl_##name##_finding,

HL_FOR_EACH_OF_FINDINGS (DECLARE_KIND)

static const HlFindingKind *const kinds[] = { HL_FOR_EACH_OF_FINDINGS (LIST_KIND) };

static void
clear_finding (gpointer data)
{
  HlFinding *finding = data;

  g_free (finding->message);
  g_free (finding->details);
  g_clear_pointer (&finding->chain, g_array_unref);
}

static void
complete (HlFinding *finding, const HlFindingKind *kind, const HlProjection *projection)
{
  finding->kind = kind;
  if (finding->chain != NULL || finding->function == HL_NONE)
    return;
  finding->chain = hl_call_chain_new (projection, finding->function);
  if (finding->callee != HL_NONE)
    g_array_append_val (finding->chain, finding->callee);
}

/* Whether REASON is about the line of LOCATED, or about a good part of its function. */
static gboolean
is_at (const HlFinding *reason, const HlFinding *located)
{
  if (reason->function != located->function || reason->gain < located->gain / 8)
    return FALSE;
  if (reason->place.line != 0 && located->place.line != 0)
    return reason->place.file == located->place.file && reason->place.line == located->place.line;
  return located->place.line == 0 && located->callee == HL_NONE
         && reason->importance >= located->importance / 2;
}

static gboolean
explains (const HlFinding *reason, const HlFinding *located, const HlProjection *projection)
{
  guint32 last = g_array_index (located->chain, guint32, located->chain->len - 1);

  /* The kinds for memory say all that there is to say of where it goes. */
  if (hl_event_is_memory (projection->event))
    return TRUE;
  /* But they explain only the time that the allocator takes. */
  if (hl_event_is_memory (&projection->profile->events[reason->event])
      && hl_function_get_role (&projection->functions[last]) != HL_ROLE_ALLOCATE)
    return FALSE;
  return is_at (reason, located) || hl_finding_is_beneath (reason, located, projection);
}

static gboolean
absorbs (const HlFinding *finding, const HlFinding *other, const HlProjection *projection)
{
  return (other->kind->only_locates && !finding->kind->only_locates
          && explains (finding, other, projection))
         || (finding->kind->absorbs != NULL && finding->kind->absorbs (finding, other, projection));
}

static void
absorb (HlFinding *keeper, HlFinding *other, const HlProjection *projection)
{
  g_autofree char *share = hl_format_value (projection, other->cost, TRUE);

  other->absorbed_by = keeper->kind;
  if ((!keeper->kind->only_locates || hl_finding_is (other, "hot-function"))
      && !hl_finding_is (other, "hot-call") && !hl_event_is_memory (projection->event))
    keeper->importance = MAX (keeper->importance, other->importance);
  /* A reason in another event would lose what the line costs in this one. */
  if (keeper->event != other->event && keeper->function == other->function
      && hl_finding_is (other, "hot-line") && !hl_event_is_memory (projection->event)
      && keeper->place.line == other->place.line)
    hl_finding_add_sentence (keeper, g_strdup_printf (_ ("The line takes %s of all cost."), share));
}

/* The later kinds say more, so they absorb first. What was absorbed passes on what it covers. */
static void
merge_causes (GArray *findings, const HlProjection *projection)
{
  HlFinding *all = (HlFinding *)(gpointer)findings->data;
  g_autofree guint *keeper = g_new (guint, findings->len + 1);

  for (guint i = 0; i < findings->len; i++)
    keeper[i] = i;
  for (guint i = findings->len; i-- > 0;)
    for (guint other = 0; other < findings->len; other++)
      if (keeper[other] == other && keeper[i] != other
          && absorbs (&all[i], &all[other], projection))
        for (guint each = 0; each < findings->len; each++)
          if (keeper[each] == other)
            keeper[each] = keeper[i];

  for (guint i = 0; i < findings->len; i++)
    if (keeper[i] != i)
      absorb (&all[keeper[i]], &all[i], projection);
}

static int
compare_findings (gconstpointer first, gconstpointer second)
{
  const HlFinding *a = first, *b = second;

  return HL_COMPARE (a->absorbed_by != NULL, b->absorbed_by != NULL)
             ?: HL_COMPARE (b->importance, a->importance);
}

static void
drop_chance (GArray *findings, const HlProjection *projection)
{
  double n_samples;

  if (!hl_projection_count_samples (projection, &n_samples))
    return;
  for (guint i = findings->len; i-- > 0;)
    {
      const HlFinding *finding = &g_array_index (findings, HlFinding, i);

      if (finding->event == projection->view_options.event && finding->cost > 0
          && !finding->saves_time
          && hl_share (finding->cost, projection->total) * n_samples + 0.5
                 < (hl_finding_is (finding, "hot-function") ? LEAST_SAMPLES_OF_FUNCTION
                                                            : LEAST_SAMPLES))
        g_array_remove_index (findings, i);
    }
}

typedef struct
{
  const HlProjection *projection;
  GCancellable *cancellable;
  GArray *findings[2]; /* by `stands_apart` */
} Search;

static void
find_kinds (guint stands_apart, guint worker, gpointer data)
{
  const Search *search = data;
  GArray *findings = search->findings[stands_apart];

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      guint first = findings->len;

      if (!kinds[i]->stands_apart == !stands_apart)
        kinds[i]->find (search->projection, findings, search->cancellable);
      for (guint found = first; found < findings->len; found++)
        complete (&g_array_index (findings, HlFinding, found), kinds[i], search->projection);
    }
}

GArray *
hl_findings_new (const HlProjection *projection, GCancellable *cancellable)
{
  GArray *findings = g_array_new (FALSE, FALSE, sizeof (HlFinding));
  g_autoptr (GArray) apart = g_array_new (FALSE, FALSE, sizeof (HlFinding));

  g_array_set_clear_func (findings, clear_finding);
  if (projection->total == 0 || projection->hottest == HL_NONE)
    return findings;

  hl_parallel_for (2, projection->profile->n_frames, find_kinds,
                   &(Search){ projection, cancellable, { findings, apart } });
  g_array_append_vals (findings, apart->data, apart->len);
  drop_chance (findings, projection);
  merge_causes (findings, projection);
  g_array_sort (findings, compare_findings);
  return findings;
}
