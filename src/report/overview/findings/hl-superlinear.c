/* When the newer run's input was larger by a known factor: a line whose cost grows faster. */
#include <glib/gi18n.h>
#include <math.h>

#include "analysis/compare/hl-call-changes.h"
#include "report/compare/hl-change-reasons.h"
#include "report/hl-cells.h"
#include "report/overview/hl-finding-words.h"

/* Above what sorting's n log n reaches on any input worth profiling. */
#define LEAST_EXPONENT 1.4
#define LEAST_SHARE 0.02
#define MOST_FINDINGS 3

/* A line that is only called too often is not at fault, but the line where that begins. */
static void
lead_to_origin (const HlProjection *projection, HlFinding *finding, GCancellable *cancellable)
{
  guint32 f = finding->function;
  double growth = projection->view_options.growth;
  HlCountOrigin origin;

  if (!hl_profile_counts_calls (projection->profile) || projection->base->called[f] == 0
      || hl_projection_get_count_ratio (projection, projection->base->called[f],
                                        projection->called[f])
             < pow (growth, LEAST_EXPONENT))
    return;
  origin = hl_projection_find_count_origin (projection, f, growth, cancellable);
  if (origin.caller == HL_NONE || origin.place.line == 0)
    return;
  finding->function = origin.caller;
  finding->callee = origin.callee;
  finding->place = origin.place;
}

static char *
describe (const HlProjection *projection, const HlFinding *finding, double exponent)
{
  g_auto (HlFindingWords) words = hl_finding_words_make (projection, finding, FALSE);
  g_autofree char *power = hl_format_exponent (exponent);
  double growth = projection->view_options.growth;

  /* Translators: a source line, a function, two factors, an exponent and a percentage. */
  return g_strdup_printf (_ ("%s, in %s, causes %.3g× the cost for %g× the input: it grows to the "
                             "power of %s, and is already %s of the total."),
                          words.place, words.function, pow (growth, exponent), growth, power,
                          words.share);
}

static gboolean
has_finding_in (const GArray *findings, guint first, guint32 function)
{
  for (guint i = first; i < findings->len; i++)
    if (g_array_index (findings, HlFinding, i).function == function)
      return TRUE;
  return FALSE;
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  guint first = findings->len;
  g_autoptr (GArray) lines = NULL;

  if (projection->base == NULL || projection->view_options.growth == 0)
    return;
  lines = hl_changed_lines_new (projection, cancellable);
  for (guint i = 0; i < lines->len && findings->len < first + MOST_FINDINGS; i++)
    {
      const HlChangedLine *line = &g_array_index (lines, HlChangedLine, i);
      double exponent
          = hl_projection_get_exponent (projection, line->before.cost, line->after.cost);
      HlFinding finding = hl_finding_make (projection, line->function, line->after.cost);

      if (finding.importance < LEAST_SHARE
          || !hl_projection_outgrows (projection, line->before.cost, line->after.cost,
                                      LEAST_EXPONENT))
        continue;
      finding.place = line->place;
      lead_to_origin (projection, &finding, cancellable);
      if (has_finding_in (findings, first, finding.function))
        continue;
      /* It is what was asked for, and will outgrow whatever is hotter now. */
      finding.importance += 1;
      finding.title = fabs (exponent - 2) < 0.25 ? _ ("Quadratic line") : _ ("Superlinear line");
      finding.message = describe (projection, &finding, exponent);
      finding.advice = _ ("Look for a search, a copy or a length that is redone for each item, and "
                          "keep an index or the value instead.");
      finding.link = hl_link_to_code (finding.function, &finding.place);
      finding.details = g_memdup2 (&exponent, sizeof exponent);
      g_array_append_val (findings, finding);
    }
}

static void
write_json (const HlFinding *finding, const HlProjection *projection, HlJson *json)
{
  hl_json_double (json, "exponent", *(const double *)finding->details);
}

const HlFindingKind hl_superlinear_finding
    = { "superlinear", "source", find, .write_json = write_json };
