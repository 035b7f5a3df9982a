/* A function that runs alone, in a program that otherwise works on several threads. */
#include <glib/gi18n.h>

#include "analysis/overview/hl-evidence.h"
#include "analysis/overview/hl-lone-work.h"
#include "report/hl-format.h"
#include "report/overview/hl-finding-words.h"

#define LEAST_SHARE 0.10

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  g_autofree char *time = NULL;
  g_autofree char *share = NULL;
  g_auto (HlFindingWords) words = { 0 };
  HlFinding finding;
  HlRunTimes times;
  HlLoneWork work;

  if (projection->profile->n_threads < 2 || projection->event->meaning == HL_MEANING_WAITING
      || !hl_profile_has_true_times (projection->profile)
      || !hl_run_times_measure (&times, projection)
      || !hl_projection_has_enough_samples (projection)
      || !hl_lone_work_find (&work, projection, cancellable)
      || hl_share (work.time, work.whole) < LEAST_SHARE
      || projection->functions[work.function].is_other)
    return;

  finding = hl_finding_make (projection, work.function, 0);
  finding.thread = work.thread;
  words = hl_finding_words_make (projection, &finding, FALSE);
  finding.event = hl_profile_get_elapsed_event (projection->profile);
  finding.cost = work.time;
  finding.importance = hl_share (work.time, work.whole);
  finding.gain = finding.importance * (1 - 1.0 / work.n_running);
  finding.saves_time = TRUE;
  finding.details = g_memdup2 (&work, sizeof work);

  time = hl_format_duration ((double)work.time);
  share = hl_format_share (finding.importance);
  finding.title = _ ("Serial phase");
  /* Translators: a function, a duration, a percentage, a number above 1 */
  finding.message = g_strdup_printf (ngettext ("%s runs alone for %s, which is %s of the run. At "
                                               "other times, %u thread has work at once.",
                                               "%s runs alone for %s, which is %s of the run. At "
                                               "other times, %u threads have work at once.",
                                               work.n_threads),
                                     words.function, time, share, work.n_threads);
  finding.advice
      = work.is_shared
            ? _ ("Divide the work into smaller pieces, and start the largest first.")
            : _ ("Divide it among the threads, or let them start before it has finished.");
  finding.link = hl_link_to_code (work.function, NULL);
  finding.link.event = finding.event;
  g_array_append_val (findings, finding);
}

/* Work that only one thread has makes that one the busiest, and leaves the others waiting. */
static gboolean
absorbs (const HlFinding *phase, const HlFinding *other, const HlProjection *projection)
{
  if (hl_finding_is (other, "thread-imbalance"))
    return other->thread == phase->thread && !((const HlLoneWork *)phase->details)->is_shared;
  return hl_finding_is (other, "thread-waiting") && phase->importance >= other->importance / 2;
}

const HlFindingKind hl_serial_phase_finding = { "serial-phase", "heat", find, absorbs };
