/* The line on which threads wait longest for a lock, and what the lock's other users do meanwhile.
 */
#include <glib/gi18n.h>

#include "analysis/overview/hl-call-chain.h"
#include "analysis/overview/hl-lock-holders.h"
#include "report/hl-format.h"
#include "report/overview/hl-finding-advice.h"
#include "report/overview/hl-finding-words.h"
#include "profile/hl-elapsed.h"

#define LEAST_GAIN 0.05
#define LEAST_SHARE 0.10
#define MOSTLY 0.5

/* Without times there is only the sum of all waits, or the work, to measure it by. */
static gboolean
weigh_sums (HlFinding *finding, const HlProjection *projection, const HlWaits *waits)
{
  const HlEvent *shown = projection->event, *waited = waits->projection->event;
  HlCost others = 0;

  if (shown != waited)
    {
      finding->importance = hl_share (hl_cost_multiply (finding->cost, waited->unit_scale),
                                      hl_cost_multiply (projection->total, shown->unit_scale));
      finding->importance /= 1 + finding->importance;
      return shown->meaning == HL_MEANING_WORK && shown->unit == HL_UNIT_TIME
             && waited->unit == HL_UNIT_TIME && finding->importance >= LEAST_SHARE;
    }
  for (guint i = 0; i < waits->sites->len; i++)
    if (g_array_index (waits->sites, HlWaitSite, i).role != HL_ROLE_JOIN)
      others = hl_cost_add (others, g_array_index (waits->sites, HlWaitSite, i).cost);
  return hl_share (finding->cost, others) >= LEAST_SHARE;
}

static char *
describe (const HlWaits *waits, const HlFinding *finding, HlRole role)
{
  g_autofree char *where
      = hl_finding_describe_site (waits->projection, finding->function, &finding->place);
  g_autofree char *time = hl_format_cost_compact (waits->projection->event, (double)finding->cost);

  /* Translators: a duration, then a place such as "crew.c:43 in work" */
  return g_strdup_printf (role == HL_ROLE_UNLOCK
                              ? _ ("Others wait %s in all for the lock that is released at %s.")
                              : _ ("Threads wait %s in all for the lock at %s."),
                          time, where);
}

static char *
describe_holders (const HlProjection *projection, const HlLockHolders *holders)
{
  g_autofree char *name = hl_finding_name_function (projection, holders->function);
  g_autofree char *share = hl_format_share (holders->share);

  /* Translators: a function, a percentage */
  return g_strdup_printf (
      holders->share > MOSTLY
          ? _ ("Meanwhile its other users mostly run %s (%s).")
          : _ ("Meanwhile its other users run %s more than any other function (%s)."),
      name, share);
}

static gboolean
calls (const HlProjection *projection, guint32 caller, guint32 function)
{
  g_autoptr (GArray) chain = hl_call_chain_new (projection, function);

  return hl_call_chain_find (chain, caller) != HL_NONE;
}

static gboolean
find_in (const HlProjection *projection, guint32 event, GArray *findings, GCancellable *cancellable)
{
  const HlProfile *profile = projection->profile;
  g_autoptr (HlWaits) waits = hl_waits_new (projection, event, NULL, cancellable);
  const HlWaitSite *site
      = waits != NULL ? hl_waits_find (waits, 1U << HL_ROLE_LOCK | 1U << HL_ROLE_UNLOCK) : NULL;
  HlLockHolders holders = { HL_NONE };
  HlFinding finding;

  if (site == NULL)
    return FALSE;
  finding = hl_finding_make (waits->projection, site->function, site->cost);
  finding.place = site->place;
  if (hl_profile_get_elapsed_event (profile) != HL_NONE)
    holders = hl_lock_holders_find (waits, site);
  if (holders.loss > 0)
    {
      finding.gain = hl_share (holders.loss, hl_projection_get_duration (projection));
      finding.importance = finding.gain = MIN (finding.gain / projection->n_runs, 1);
      finding.saves_time = TRUE;
    }
  if (holders.loss > 0 ? finding.gain < LEAST_GAIN : !weigh_sums (&finding, projection, waits))
    return FALSE;

  /* The holder may merely have lost its CPU, and those that wait would find none either. */
  if (holders.lacks_cpus && !calls (projection, site->function, holders.function))
    finding.gain = 0;
  finding.title = _ ("Lock contention");
  finding.message = describe (waits, &finding, site->role);
  if (holders.function != HL_NONE)
    hl_finding_add_sentence (&finding, describe_holders (projection, &holders));
  finding.advice = hl_role_get_advice (HL_ROLE_LOCK);
  finding.chain = hl_call_chain_new (waits->projection, site->function);
  finding.details = g_memdup2 (&holders, sizeof holders);
  finding.link = hl_link_to_code (site->function, &site->place);
  finding.link.event = event;
  g_array_append_val (findings, finding);
  return TRUE;
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  const HlProfile *profile = projection->profile;
  HlMeaning meaning = projection->event->meaning;

  if (meaning == HL_MEANING_WAITING)
    find_in (projection, projection->view_options.event, findings, cancellable);
  else if (hl_meaning_is_time_taken (meaning))
    for (guint32 event = 0; event < profile->n_recorded; event++)
      if (profile->events[event].meaning == HL_MEANING_WAITING
          && find_in (projection, event, findings, cancellable))
        return;
}

/* The threads wait, and one at a time runs what the lock guards. */
static gboolean
absorbs (const HlFinding *lock, const HlFinding *other, const HlProjection *projection)
{
  const HlLockHolders *holders = lock->details;

  if (lock->gain == 0)
    return FALSE;
  return hl_finding_is (other, "thread-waiting")
         || (holders->share > MOSTLY && other->place.line == 0
             && other->function == holders->function
             && (hl_finding_is (other, "serial-phase") || hl_finding_is (other, "hot-function")))
         || (holders->share > MOSTLY && hl_finding_is (other, "hot-call")
             && other->callee == holders->function);
}

static void
write_json (const HlFinding *finding, const HlProjection *projection, HlJson *json)
{
  guint32 function = ((const HlLockHolders *)finding->details)->function;

  hl_json_text (json, "meanwhile",
                function != HL_NONE ? projection->functions[function].name : NULL);
}

const HlFindingKind hl_lock_contention_finding
    = { "lock-contention", "heat", find, absorbs, write_json };
