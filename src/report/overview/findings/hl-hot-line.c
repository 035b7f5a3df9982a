/* The line of the program's own code that causes most cost. */
#include <glib/gi18n.h>

#include "analysis/code/hl-branch.h"
#include "analysis/source/hl-line-table.h"
#include "analysis/source/hl-own-lines.h"
#include "analysis/source/hl-with-calls.h"
#include "report/overview/hl-finding-words.h"
#include "report/overview/hl-findings.h"

#define HOT_LINE_SHARE 0.05
#define LEAST_LIBRARY_SHARE 0.10
#define TOLD_SHARE 0.90

/* Whether a hot call says all there is to say of LINE's calls. */
static gboolean
is_told (const GArray *findings, const HlOwnLine *line)
{
  for (guint i = 0; i < findings->len; i++)
    {
      const HlFinding *call = &g_array_index (findings, HlFinding, i);

      if (hl_finding_is (call, "hot-call") && hl_place_compare (&call->place, &line->place) == 0
          && hl_share (call->cost, line->self + line->in_libraries) >= TOLD_SHARE)
        return TRUE;
    }
  return FALSE;
}

/* Own lines leave out functions that cause little, and any of those may have code at PLACE. */
static HlCost
sum_line (const HlProjection *projection, const HlPlace *place, GCancellable *cancellable)
{
  g_autoptr (GArray) lines = hl_line_table_new (projection, HL_NONE, cancellable);

  for (guint i = 0; i < lines->len; i++)
    {
      const HlLineCost *line = &g_array_index (lines, HlLineCost, i);

      if (line->file == place->file && line->line == place->line)
        return line->self;
    }
  return 0;
}

static char *
describe (const HlProjection *projection,
          const HlFinding *finding,
          const HlOwnLine *line,
          gboolean is_lower_bound)
{
  g_auto (HlFindingWords) words = hl_finding_words_make (projection, finding, is_lower_bound);
  gboolean has_calls = line->in_libraries > 0;

  if (line->is_shared)
    /* Translators: a line such as crew.c:43, a function, a percentage */
    return g_strdup_printf (
        has_calls ? _ ("%s, in %s and other functions, takes %s of all cost with its calls.")
                  : _ ("%s, in %s and other functions, takes %s of all cost."),
        words.place, words.function, words.share);
  /* Translators: a line such as crew.c:43, a function, a percentage */
  return g_strdup_printf (has_calls ? _ ("%s in %s takes %s of all cost with its calls.")
                                    : _ ("%s in %s takes %s of all cost."),
                          words.place, words.function, words.share);
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  g_autoptr (GArray) lines = NULL;
  HlOwnLine best = { 0 };
  gboolean is_lower_bound = FALSE;
  HlFinding finding;

  if (!hl_profile_has (projection->profile, HL_HAS_LINES)
      || hl_profile_has_caveat (projection->profile, HL_CAVEAT_FIRST_LINES))
    return;
  lines = hl_own_lines_new (projection, cancellable);
  for (guint i = 0; i < lines->len; i++)
    {
      HlOwnLine line = g_array_index (lines, HlOwnLine, i);

      if (hl_share (line.in_libraries, line.self + line.in_libraries) < LEAST_LIBRARY_SHARE
          || is_told (findings, &line))
        line.in_libraries = 0;
      /* Where a function's whole cost is put on one line, the line tells nothing more. */
      if ((line.in_libraries > 0 || line.self != projection->self[line.function]
           || projection->functions[line.function].is_inlined)
          && line.self + line.in_libraries > best.self + best.in_libraries)
        best = line;
    }
  if (hl_share (best.self + best.in_libraries, projection->total) < HOT_LINE_SHARE)
    return;

  finding = hl_finding_make (projection, best.function, best.self);
  finding.place = best.place;
  if (best.in_libraries > 0)
    {
      g_autoptr (GArray) functions
          = hl_projection_list_functions_of_file (projection, best.place.file);
      g_autoptr (HlWithCalls) totals = hl_with_calls_new (
          projection, g_array_append_val (functions, best.function), cancellable);
      HlPlaceTotal total = hl_with_calls_get (totals, &best.place);

      finding.cost = total.inclusive;
      is_lower_bound = total.is_lower_bound;
      finding.importance
          = hl_share (MIN (best.self + best.in_libraries, total.inclusive), projection->total);
    }
  else if (best.is_shared)
    finding.cost = sum_line (projection, &best.place, cancellable);
  finding.title = _ ("Hot line");
  finding.message = describe (projection, &finding, &best, is_lower_bound);
  finding.link = hl_link_to_code (finding.function, &finding.place);
  g_array_append_val (findings, finding);
}

/* A call that mostly leads to the line is only the way there. */
static gboolean
absorbs (const HlFinding *line, const HlFinding *other, const HlProjection *projection)
{
  return hl_finding_is (other, "hot-call") && other->callee == line->function
         && line->importance > other->importance / 2;
}

const HlFindingKind hl_hot_line_finding
    = { "hot-line", "source", find, absorbs, .only_locates = TRUE };
