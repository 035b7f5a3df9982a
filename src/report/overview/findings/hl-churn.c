/* The lines that allocate most, of those that keep little of it. */
#include <glib/gi18n.h>

#include "report/hl-format.h"
#include "report/overview/hl-finding-words.h"
#include "report/overview/hl-memory-findings.h"

#define FEWEST_ALLOCATIONS 1000
#define FEWEST_BYTES 1000000
#define LEAST_TEMPORARY_SHARE 0.10

static gboolean
churns (const HlMemoryCase *self)
{
  const HlMemoryRow *row = self->row;
  HlCost allocated = hl_memory_row_get (row, HL_MEANING_ALLOCATED);
  HlCost kept = MAX (
      hl_memory_row_get (row, HL_MEANING_PEAK),
      MAX (hl_memory_row_get (row, HL_MEANING_LIVE), hl_memory_row_get (row, HL_MEANING_LEAKED)));
  guint64 count = hl_memory_row_get (row, HL_MEANING_ALLOCATIONS);

  return kept <= allocated / 2
         && (count > 0 ? count >= FEWEST_ALLOCATIONS : allocated >= FEWEST_BYTES);
}

static char *
describe (const HlMemoryCase *self)
{
  HlMeaning meaning = self->projection->event->meaning;
  g_autofree char *bytes = NULL;

  if (meaning == HL_MEANING_ALLOCATED)
    /* Translators: a line and its function, a size, a percentage */
    return g_strdup_printf (_ ("%s allocates %s: %s of all bytes allocated."), self->site,
                            self->cost, self->share);
  if (meaning == HL_MEANING_TEMPORARY)
    /* Translators: a line and its function, a number, a percentage */
    return g_strdup_printf (_ ("%s makes %s temporary allocations: %s of all."), self->site,
                            self->cost, self->share);
  if (hl_memory_row_get (self->row, HL_MEANING_ALLOCATED) == 0)
    /* Translators: a line and its function, a number, a percentage */
    return g_strdup_printf (_ ("%s allocates %s times: %s of all allocations."), self->site,
                            self->cost, self->share);
  bytes = hl_memory_case_format (self, HL_MEANING_ALLOCATED);
  /* Translators: a line and its function, a number, a size, a percentage */
  return g_strdup_printf (_ ("%s allocates %s times, %s in all: %s of all allocations."),
                          self->site, self->cost, bytes, self->share);
}

/* NULL if there is no more to say. */
static char *
describe_blocks (const HlMemoryCase *self)
{
  double temporary = hl_share (hl_memory_row_get (self->row, HL_MEANING_TEMPORARY),
                               hl_memory_row_get (self->row, HL_MEANING_ALLOCATIONS));
  g_autofree char *word = NULL;

  if (self->row->main_class != HL_NONE)
    {
      word = hl_finding_name_function (self->projection, self->row->main_class);
      /* Translators: a class, such as byte[] */
      return g_strdup_printf (_ ("Most of it is %s."), word);
    }
  if (temporary < LEAST_TEMPORARY_SHARE || self->projection->event->meaning == HL_MEANING_TEMPORARY)
    return NULL;
  word = hl_format_share (temporary);
  /* Translators: a percentage */
  return g_strdup_printf (_ ("%s of its blocks are freed at once."), word);
}

static gboolean
tells_what_is_kept (const HlProjection *projection)
{
  return hl_projection_find_meaning (projection, HL_MEANING_PEAK) != HL_NONE
         || hl_projection_find_meaning (projection, HL_MEANING_LIVE) != HL_NONE
         || hl_projection_find_meaning (projection, HL_MEANING_LEAKED) != HL_NONE;
}

static gboolean
judge (const HlMemoryCase *self, HlFinding *finding)
{
  g_autofree char *first = NULL;
  g_autofree char *second = NULL;
  gboolean is_freed = tells_what_is_kept (self->projection);

  if (!churns (self))
    return FALSE;
  first = describe (self);
  second = describe_blocks (self);
  finding->title = is_freed ? _ ("Churn") : _ ("Much allocation");
  finding->message = g_strjoin (" ", first, second, NULL);
  finding->count = hl_memory_row_get (self->row, HL_MEANING_ALLOCATIONS);
  finding->advice
      = is_freed ? _ ("Reuse one buffer, reserve its size ahead, or allocate outside the loop.")
                 : _ ("If it is soon dropped, reuse one buffer. If it is kept, keep less.");
  return TRUE;
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  HlMeaning meaning = projection->event->meaning;

  /* A sampler of time may have recorded allocations too. */
  if (!hl_event_is_memory (projection->event)
      && !hl_profile_has (projection->profile, HL_HAS_SAMPLES))
    return;
  if (meaning != HL_MEANING_ALLOCATED && meaning != HL_MEANING_TEMPORARY)
    meaning = hl_projection_find_meaning (projection, HL_MEANING_ALLOCATIONS) != HL_NONE
                  ? HL_MEANING_ALLOCATIONS
                  : HL_MEANING_ALLOCATED;
  hl_memory_findings_add (projection, meaning, judge, findings, cancellable);
}

const HlFindingKind hl_churn_finding = { "churn", "flame", .find = find, .stands_apart = TRUE };
