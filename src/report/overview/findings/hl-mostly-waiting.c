/* For most of the run no thread had work: the program slept, or waited for input or output. */
#include <glib/gi18n.h>
#include <math.h>

#include "analysis/overview/hl-run-times.h"
#include "analysis/overview/hl-waits.h"
#include "profile/hl-thread-states.h"
#include "report/hl-format.h"
#include "report/overview/hl-finding-advice.h"
#include "report/overview/hl-finding-words.h"

#define MOSTLY 0.5
#define SHORTEST_RUN 100000000

/* A thread that waits for another is never the cause, unless nothing else waits. */
static void
name_site (const HlProjection *projection, HlFinding *finding, GCancellable *cancellable)
{
  g_autoptr (HlWaits) waits = hl_waits_new (projection, finding->event, NULL, cancellable);
  const HlWaitSite *site = NULL;
  g_autofree char *where = NULL;

  if (waits != NULL)
    site = hl_waits_find (waits, 1U << HL_ROLE_SLEEP | 1U << HL_ROLE_IO | 1U << HL_ROLE_NONE)
               ?: hl_waits_find (waits, G_MAXUINT);
  if (site == NULL || hl_share (site->cost, finding->cost) < 0.02)
    return;
  hl_finding_name_wait (finding, waits, site);
  where = hl_finding_describe_site (projection, site->function, &site->place);
  /* Translators: a place such as "crew.c:43 in work" */
  hl_finding_add_sentence (
      finding, g_strdup_printf (site->role == HL_ROLE_SLEEP ? _ ("It sleeps longest at %s.")
                                : site->role == HL_ROLE_IO  ? _ ("It waits longest for I/O at %s.")
                                                            : _ ("It waits longest at %s."),
                                where));
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  const HlProfile *profile = projection->profile;
  gboolean knows_waits
      = hl_profile_has (profile, HL_HAS_THREAD_STATES) || hl_profile_has_idle_thread (profile);
  HlFinding finding = hl_finding_make (projection, HL_NONE, 0);
  g_autofree char *share = NULL;
  HlRunTimes times;

  /* Where a profiler cannot record switches, it may also miss the time of its runtime. */
  if ((!knows_waits && !hl_profile_has_advice (profile, HL_HAS_THREAD_STATES))
      || !hl_run_times_measure (&times, projection) || times.whole < SHORTEST_RUN)
    return;
  finding.event = hl_profile_get_elapsed_event (profile);
  finding.cost = knows_waits ? times.by_state[HL_STATE_BLOCKED]
                             : times.whole - times.by_state[HL_STATE_RUNNING];
  finding.importance = finding.gain = hl_share (finding.cost, times.whole);
  finding.saves_time = TRUE;
  if (finding.gain <= MOSTLY)
    return;

  share = hl_format_share (finding.gain);
  finding.title = _ ("Mostly waiting");
  if (knows_waits)
    {
      /* The shares of all the others are of the little time that is left. */
      finding.importance = nextafter (1, 2);
      finding.message = g_strdup_printf (_ ("For %s of the run, no thread has work to do."), share);
      finding.advice
          = _ ("Faster code gains little, so see what it waits for, such as I/O or timers.");
      finding.link = hl_link_to_view ("flame", HL_NONE);
      name_site (projection, &finding, cancellable);
      finding.link.event = finding.event;
    }
  else
    {
      finding.message = g_strdup_printf (_ ("Nothing was sampled in %s of the run: the program "
                                            "slept, or waited for I/O, the kernel or a CPU."),
                                         share);
      finding.advice = hl_profile_get_advice (profile, HL_HAS_THREAD_STATES);
    }
  g_array_append_val (findings, finding);
}

/* In elapsed time, every thread that waits meanwhile has a share of the same cause. */
static gboolean
absorbs (const HlFinding *finding, const HlFinding *other, const HlProjection *projection)
{
  for (guint i = 0;
       other->kind->only_locates && projection->event->shares_time && i < other->chain->len; i++)
    if (hl_role_waits (hl_function_get_role (
            &projection->functions[g_array_index (other->chain, guint32, i)])))
      return TRUE;
  return hl_finding_is (other, "thread-waiting");
}

const HlFindingKind hl_mostly_waiting_finding = { "mostly-waiting", "flame", find, absorbs };
