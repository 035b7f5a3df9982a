/* The line that loses most to data that is not in the cache. */
#include <glib/gi18n.h>

#include "analysis/overview/hl-evidence.h"
#include "analysis/source/hl-own-lines.h"
#include "report/hl-format.h"
#include "report/overview/hl-finding-words.h"

#define LEAST_MISS_RATE 0.10
#define LEAST_SHARE 0.05
#define LEAST_MISSES 1000

typedef enum
{
  ACCESSES,
  MISSES,
  LAST_MISSES,
  N_COUNTS,
} Count;

/* Each count is of reads and writes. */
static const HlMeaning meanings[N_COUNTS][2] = {
  { HL_MEANING_DATA_READS, HL_MEANING_DATA_WRITES },
  { HL_MEANING_READ_MISSES, HL_MEANING_WRITE_MISSES },
  { HL_MEANING_LAST_READ_MISSES, HL_MEANING_LAST_WRITE_MISSES },
};

typedef struct
{
  const HlOwnLine *own;
  HlCost counts[N_COUNTS];
  HlCost loss; /* estimated cycles */
} Line;

typedef struct
{
  Line *line;
  Count count;
  guint64 penalty;
} Sum;

static void
add_cost (const HlDetail *detail, gpointer data)
{
  const Sum *sum = data;
  Line *line = sum->line;

  if (detail->place.file != line->own->place.file || detail->place.line != line->own->place.line)
    return;
  line->counts[sum->count] = hl_cost_add (line->counts[sum->count], detail->cost);
  line->loss = hl_cost_add (line->loss, hl_cost_multiply (detail->cost, sum->penalty));
}

static void
count_lines (const HlProjection *cycles, GArray *lines, GCancellable *cancellable)
{
  const HlProfile *profile = cycles->profile;

  for (guint kind = 0; kind < 2; kind++)
    for (Count count = ACCESSES; count < N_COUNTS; count++)
      {
        guint32 event = hl_profile_find_meaning (profile, meanings[count][kind]);
        g_autoptr (HlProjection) counts = NULL;

        /* Accesses count only with their misses, and misses only with their accesses. */
        if (event >= profile->n_recorded
            || hl_profile_find_meaning (profile,
                                        meanings[count == ACCESSES ? MISSES : ACCESSES][kind])
                   == HL_NONE
            || (counts = hl_projection_derive (cycles, event, NULL, cancellable)) == NULL)
          continue;
        for (guint i = 0; i < lines->len; i++)
          {
            Sum sum = { &g_array_index (lines, Line, i), count, cycles->event->weights[event] };

            hl_projection_foreach_detail (counts, sum.line->own->function, HL_DETAIL_SELF, add_cost,
                                          &sum, cancellable);
          }
      }
}

static char *
describe (const HlProjection *projection, const Line *line)
{
  g_autofree char *where
      = hl_finding_describe_site (projection, line->own->function, &line->own->place);
  g_autofree char *rate = hl_format_share (hl_share (line->counts[MISSES], line->counts[ACCESSES]));
  g_autofree char *accesses = hl_finding_format_times (line->counts[ACCESSES]);
  g_autofree char *last
      = hl_format_share (hl_share (line->counts[LAST_MISSES], line->counts[ACCESSES]));

  /* Translators: a place such as "crew.c:43 in work", a percentage, a count, perhaps a percentage
   */
  if (line->counts[LAST_MISSES] >= line->counts[MISSES] / 10)
    return g_strdup_printf (
        _ ("%s misses the first cache in %s of %s accesses, and the last in %s."), where, rate,
        accesses, last);
  return g_strdup_printf (_ ("%s misses the first cache in %s of %s accesses."), where, rate,
                          accesses);
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  const HlProfile *profile = projection->profile;
  guint32 estimate = hl_profile_find_cycle_estimate (profile);
  guint32 misses = hl_profile_find_meaning (profile, HL_MEANING_READ_MISSES);
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_autoptr (HlProjection) cycles = NULL;
  g_autoptr (GArray) own_lines = NULL;
  const Line *best = NULL;
  HlFinding finding;

  if (misses == HL_NONE || !hl_profile_has (profile, HL_HAS_LINES)
      || (estimate == HL_NONE && profile->events[profile->main_event].meaning != HL_MEANING_WORK)
      || (cycles = hl_projection_derive (
              projection, estimate != HL_NONE ? estimate : profile->main_event, NULL, cancellable))
             == NULL)
    return;
  own_lines = hl_own_lines_new (cycles, cancellable);
  for (guint i = 0; i < own_lines->len; i++)
    if (hl_share (g_array_index (own_lines, HlOwnLine, i).self, cycles->total) >= LEAST_SHARE)
      g_array_append_vals (lines, &(Line){ &g_array_index (own_lines, HlOwnLine, i) }, 1);
  if (lines->len > 0)
    count_lines (cycles, lines, cancellable);

  for (guint i = 0; i < lines->len; i++)
    {
      Line *line = &g_array_index (lines, Line, i);

      /* Of measured cycles, all of the line's may be lost. */
      line->loss = estimate != HL_NONE ? line->loss : line->own->self;
      if (line->counts[MISSES] >= LEAST_MISSES && line->counts[MISSES] <= line->counts[ACCESSES]
          && hl_share (line->counts[MISSES], line->counts[ACCESSES]) >= LEAST_MISS_RATE
          && hl_share (line->loss, cycles->total) >= LEAST_SHARE
          && (best == NULL || line->loss > best->loss))
        best = line;
    }
  if (best == NULL)
    return;

  finding = hl_finding_make (cycles, best->own->function, best->loss);
  finding.place = best->own->place;
  finding.count = best->counts[MISSES];
  finding.title = _ ("Cache misses");
  finding.message = describe (projection, best);
  finding.advice = _ ("Go through the data in the order in which it lies in memory, or in pieces "
                      "that fit the cache.");
  finding.link = hl_link_to_code (finding.function, &finding.place);
  finding.link.event = misses;
  g_array_append_val (findings, finding);
}

const HlFindingKind hl_cache_misses_finding = { "cache-misses", "source", .find = find };
