/* Even the busiest thread often waits, so that none holds up the others. */
#include <glib/gi18n.h>

#include "analysis/overview/hl-thread-load.h"
#include "report/hl-format.h"
#include "report/overview/hl-finding-words.h"
#include "report/overview/hl-findings.h"

static char *
describe (const HlProjection *projection, const HlFinding *finding, double busy_share)
{
  g_auto (HlFindingWords) words = hl_finding_words_make (projection, finding, FALSE);
  g_autofree char *share = hl_format_share (1 - busy_share);

  /* Translators: a thread, a percentage */
  return g_strdup_printf (_ ("No thread holds up the others all the time: even the busiest, %s, "
                             "waits for %s of its life. The event “waiting” shows where."),
                          words.thread, share);
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  HlThreadLoad load;
  HlFinding finding;
  guint32 function;

  if (!hl_profile_has (projection->profile, HL_HAS_THREAD_STATES)
      || !hl_thread_load_measure (&load, projection, cancellable) || !load.is_waiting)
    return;
  function = hl_thread_load_find_excess (&load, projection, cancellable);
  if (function == HL_NONE)
    return;

  finding = hl_finding_make (projection, function, load.cost);
  finding.thread = load.thread;
  finding.importance = 1 - load.busy_share;
  finding.title = _ ("Waiting threads");
  finding.message = describe (projection, &finding, load.busy_share);
  finding.link = hl_link_to_view ("heat", HL_NONE);
  finding.link.event = hl_profile_find_meaning (projection->profile, HL_MEANING_WAITING);
  g_array_append_val (findings, finding);
}

const HlFindingKind hl_thread_waiting_finding = { "thread-waiting", "heat", .find = find };
