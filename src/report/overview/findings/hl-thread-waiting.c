/* Even the busiest thread often waits, so that none holds up the others. */
#include <glib/gi18n.h>

#include "analysis/overview/hl-thread-work.h"
#include "analysis/overview/hl-waits.h"
#include "report/hl-format.h"
#include "report/overview/hl-finding-advice.h"
#include "report/overview/hl-finding-words.h"

#define BUSY_THREAD_SHARE 0.01

static void
name_site (const HlProjection *projection,
           HlFinding *finding,
           guint32 event,
           GCancellable *cancellable)
{
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (guint32));
  HlFilter filter = projection->view_options.filter;
  g_autoptr (HlWaits) waits = NULL;
  g_autofree char *where = NULL;
  const HlWaitSite *site;

  filter.threads = g_array_append_val (threads, finding->thread);
  waits = hl_waits_new (projection, event, &filter, cancellable);
  if (waits == NULL || (site = hl_waits_find (waits, G_MAXUINT)) == NULL
      || hl_share (site->cost, waits->projection->total) < 0.25)
    return;
  hl_finding_name_wait (finding, waits, site);
  where = hl_finding_describe_site (projection, site->function, &site->place);
  hl_finding_add_sentence (finding, g_strdup_printf (_ ("It waits longest at %s."), where));
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  guint32 event = hl_profile_find_meaning (projection->profile, HL_MEANING_WAITING);
  g_autoptr (GArray) workers = NULL;
  g_auto (HlFindingWords) words = { 0 };
  g_autofree char *share = NULL;
  const HlWorker *busiest;
  HlFinding finding;
  double busy;

  if (!hl_profile_has (projection->profile, HL_HAS_THREAD_STATES)
      || !hl_meaning_is_time_taken (projection->event->meaning)
      || hl_projection_has_moving_tasks (projection))
    return;
  workers = hl_workers_new (projection, cancellable);
  busiest = (const HlWorker *)(gpointer)workers->data;
  if (workers->len < 2 || hl_share (busiest[1].cost, busiest->cost) < BUSY_THREAD_SHARE)
    return;
  busy = hl_worker_get_busy_share (busiest, projection);
  if (busy == 0 || busy >= HL_LEAST_BUSY_SHARE)
    return;

  finding = hl_finding_make (projection, busiest->function, busiest->cost);
  finding.thread = busiest->thread;
  finding.importance = finding.gain = 1 - busy;
  finding.saves_time = TRUE;
  words = hl_finding_words_make (projection, &finding, FALSE);
  share = hl_format_share (1 - busy);
  finding.title = _ ("Waiting threads");
  /* Translators: a thread, a percentage */
  finding.message = g_strdup_printf (_ ("No thread holds up the others all the time: even the "
                                        "busiest, %s, waits for %s of its life."),
                                     words.thread, share);
  finding.advice = _ ("Choose the event “waiting” to see where they wait.");
  finding.link = hl_link_to_view ("heat", HL_NONE);
  name_site (projection, &finding, event, cancellable);
  /* The calls to its work do not lead to its waits. */
  finding.chain = finding.chain ?: g_array_new (FALSE, FALSE, sizeof (guint32));
  finding.link.event = event;
  g_array_append_val (findings, finding);
}

const HlFindingKind hl_thread_waiting_finding = { "thread-waiting", "heat", .find = find };
