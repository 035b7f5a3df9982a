/* One thread has much more to do than the others. */
#include <glib/gi18n.h>

#include "analysis/overview/hl-thread-load.h"
#include "report/hl-format.h"
#include "report/overview/hl-finding-words.h"
#include "report/overview/hl-findings.h"

#define LEAST_BUSY_THREADS 3
#define IMBALANCE_MULTIPLE 1.5

static char *
describe (const HlProjection *projection, const HlFinding *finding, const HlThreadLoad *load)
{
  g_auto (HlFindingWords) words = hl_finding_words_make (projection, finding, FALSE);
  const HlProfile *profile = projection->profile;
  double ratio = (double)load->cost / load->median;
  g_autofree char *multiple = g_strdup_printf (ratio < 10 ? "%.1f" : "%.0f", ratio);
  g_autofree char *text = NULL;

  if (projection->functions[finding->function].is_other)
    /* Translators: a thread, a number */
    text = g_strdup_printf (_ ("%s costs %s× the median thread."), words.thread, multiple);
  else
    /* Translators: a thread, a number, a function */
    text = g_strdup_printf (_ ("%s costs %s× the median thread; the largest excess is in %s."),
                            words.thread, multiple, words.function);

  if (load->busy_share > 0)
    {
      g_autofree char *share = hl_format_share (load->busy_share);

      /* Translators: a sentence about a thread, then a percentage */
      return g_strdup_printf (_ ("%s It is busy %s of the time."), text, share);
    }
  if (hl_profile_has_advice (profile, HL_HAS_THREAD_STATES))
    return g_strjoin (" ", text, hl_profile_get_advice (profile, HL_HAS_THREAD_STATES), NULL);
  if (!hl_profile_has_caveat (profile, HL_CAVEAT_REUSED_THREADS))
    return g_steal_pointer (&text);
  return g_strjoin (" ", text,
                    _ ("Valgrind reuses thread numbers, so this may be several threads in turn."),
                    NULL);
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  HlThreadLoad load;
  HlFinding finding;
  guint32 function;

  /* Threads that only wait must not make even workers look overloaded. */
  if (!hl_thread_load_measure (&load, projection, cancellable) || load.is_waiting
      || load.n_busy < LEAST_BUSY_THREADS
      || hl_share (load.cost, load.busy_median) < IMBALANCE_MULTIPLE)
    return;
  function = hl_thread_load_find_excess (&load, projection, cancellable);
  if (function == HL_NONE)
    return;

  finding = hl_finding_make (projection, function, load.cost);
  finding.thread = load.thread;
  finding.importance = ((double)load.cost - load.median) / (double)projection->total;
  finding.title = _ ("Thread imbalance");
  finding.message = describe (projection, &finding, &load);
  finding.link = hl_link_to_view ("heat", function);
  g_array_append_val (findings, finding);
}

const HlFindingKind hl_thread_imbalance_finding = { "thread-imbalance", "heat", .find = find };
