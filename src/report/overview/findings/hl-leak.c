/* The lines that allocated most of what was never freed. */
#include <glib/gi18n.h>

#include "report/overview/hl-memory-findings.h"

/* Libraries and runtimes keep a buffer or two, as printf () does. */
#define LARGEST_BUFFERS 16384

static gboolean
judge (const HlMemoryCase *self, HlFinding *finding)
{
  if (finding->cost <= LARGEST_BUFFERS
      && (!self->row->allocates_itself || self->row->site.place.line == 0))
    return FALSE;
  finding->title = _ ("Leak");
  /* Translators: a line and its function, a size, a percentage */
  finding->message = g_strdup_printf (_ ("%s still holds %s at exit: %s of all that is left."),
                                      self->site, self->cost, self->share);
  finding->advice
      = _ ("Let go of it after its last use, unless it is meant to last as long as the program.");
  return TRUE;
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  if (hl_event_is_memory (projection->event))
    hl_memory_findings_add (projection, HL_MEANING_LEAKED, judge, findings, cancellable);
}

const HlFindingKind hl_leak_finding = { "leak", "source", .find = find, .stands_apart = TRUE };
