/* The lines that hold most of the heap at its peak, or else when the profile was taken. */
#include <glib/gi18n.h>

#include "report/overview/hl-memory-findings.h"

static gboolean
judge (const HlMemoryCase *self, HlFinding *finding)
{
  gboolean is_peak = self->projection->event->meaning == HL_MEANING_PEAK;

  finding->title = is_peak ? _ ("Peak") : _ ("Memory in use");
  finding->message = g_strdup_printf (
      /* Translators: a line and its function, a size, a percentage */
      is_peak ? _ ("%s holds %s at the peak: %s of the heap.")
              /* Translators: a line and its function, a size, a percentage */
              : _ ("%s holds %s: %s of all bytes in use."),
      self->site, self->cost, self->share);
  finding->advice = _ ("Let go of it sooner, work on less at a time, or store it more tightly.");
  return TRUE;
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  gboolean has_peak = projection->event->meaning != HL_MEANING_LIVE
                      && hl_projection_find_meaning (projection, HL_MEANING_PEAK) != HL_NONE;

  if (hl_event_is_memory (projection->event))
    hl_memory_findings_add (projection, has_peak ? HL_MEANING_PEAK : HL_MEANING_LIVE, judge,
                            findings, cancellable);
}

const HlFindingKind hl_peak_finding = { "peak", "timeline", .find = find, .stands_apart = TRUE };
