/* Threads that could run mostly wait for a CPU. */
#include <glib/gi18n.h>

#include "analysis/overview/hl-run-times.h"
#include "report/hl-format.h"
#include "report/overview/hl-findings.h"

#define LEAST_SHARE 0.4
#define LEAST_GAIN 0.1
#define SHORTEST_WAIT 50000000
/* The program's own threads cannot keep each other from a CPU while none of them runs. */
#define LEAST_TIME_OF_OTHERS 0.1

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  HlFinding finding = hl_finding_make (projection, HL_NONE, 0);
  g_autofree char *share = NULL;
  HlRunTimes times;
  double queued;
  guint64 ready;

  if (!hl_profile_has (projection->profile, HL_HAS_THREAD_STATES)
      || !hl_run_times_measure (&times, projection)
      || times.of_threads[HL_STATE_PREEMPTED] < SHORTEST_WAIT)
    return;
  queued = times.of_threads[HL_STATE_PREEMPTED]
           / (times.of_threads[HL_STATE_PREEMPTED] + times.of_threads[HL_STATE_RUNNING]);
  ready = times.by_state[HL_STATE_RUNNING] + times.by_state[HL_STATE_PREEMPTED];
  if (queued < LEAST_SHARE || queued * hl_share (ready, times.whole) < LEAST_GAIN)
    return;

  share = hl_format_share (queued);
  finding.importance = finding.gain = queued * hl_share (ready, times.whole);
  finding.saves_time = TRUE;
  finding.title = _ ("Waiting for a CPU");
  /* Translators: a percentage, a number */
  finding.message = g_strdup_printf (ngettext ("Threads wait for a CPU for %s of the time in which "
                                               "they could run. Only %u runs at a time.",
                                               "Threads wait for a CPU for %s of the time in which "
                                               "they could run. At most %u run at once.",
                                               times.most_running),
                                     share, times.most_running);
  finding.advice
      = hl_share (times.by_state[HL_STATE_PREEMPTED], ready) >= LEAST_TIME_OF_OTHERS
            ? _ ("Other programs or a CPU limit take the time, so record on a quieter machine.")
            : _ ("Give the program more CPUs; more threads than it has CPUs gain nothing.");
  finding.link = hl_link_to_view ("heat", HL_NONE);
  g_array_append_val (findings, finding);
}

/* A thread that is woken counts as blocked until it has a CPU. A lock with no gain of its own is
 * only held by a thread that has none. */
static gboolean
absorbs (const HlFinding *finding, const HlFinding *other, const HlProjection *projection)
{
  return hl_finding_is (other, "thread-waiting")
             ? finding->gain > other->gain
             : hl_finding_is (other, "lock-contention") && other->gain == 0;
}

const HlFindingKind hl_cpu_wait_finding = { "cpu-wait", "heat", find, absorbs };
