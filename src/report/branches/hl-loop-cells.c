#include "report/branches/hl-loop-cells.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/code/hl-blocks.h"
#include "report/branches/hl-branch-words.h"
#include "report/hl-cells.h"
#include "report/hl-format.h"

/* Missing code with less of the total is not worth a sentence. */
#define LEAST_UNEXPLORED_SHARE 0.005
#define LEAST_SHOWN_FACTOR 0.005

static const struct
{
  const char *title;
  HlLoopRank rank;
} columns[HL_N_LOOP_COLUMNS] = {
  [HL_LOOP_COLUMN_FUNCTION] = { N_ ("Loop In"), HL_LOOP_RANK_NESTED },
  [HL_LOOP_COLUMN_PLACE] = { N_ ("Place"), HL_LOOP_RANK_PLACE },
  [HL_LOOP_COLUMN_SELF] = { N_ ("Self"), HL_LOOP_RANK_SELF },
  [HL_LOOP_COLUMN_INCLUSIVE] = { N_ ("Total"), HL_LOOP_RANK_INCLUSIVE },
  [HL_LOOP_COLUMN_CHANGE] = { N_ ("Change"), HL_LOOP_RANK_CHANGE },
  /* Translators: a narrow column: how often a loop was started. */
  [HL_LOOP_COLUMN_ENTERED] = { N_ ("Entered"), HL_LOOP_RANK_ENTERED },
  [HL_LOOP_COLUMN_ITERATIONS] = { N_ ("Iterations"), HL_LOOP_RANK_ITERATIONS },
  /* Translators: a narrow column: the cost of one iteration. */
  [HL_LOOP_COLUMN_EACH] = { N_ ("Each"), HL_LOOP_RANK_EACH },
  /* Translators: a narrow column: whether machine code is vector or scalar. */
  [HL_LOOP_COLUMN_CODE] = { N_ ("Code"), HL_LOOP_RANK_VECTOR },
  [HL_LOOP_COLUMN_FACTORS] = { N_ ("Since Before"), HL_LOOP_RANK_CHANGE },
  [HL_LOOP_COLUMN_REMARK] = { N_ ("Compiler Says"), HL_LOOP_RANK_REMARK },
};

const char *
hl_loop_column_get_title (HlLoopColumn column)
{
  return _ (columns[column].title);
}

gboolean
hl_loop_column_is_text (HlLoopColumn column)
{
  return column <= HL_LOOP_COLUMN_PLACE || column >= HL_LOOP_COLUMN_CODE;
}

gboolean
hl_loop_column_suits (HlLoopColumn column, const HlLoopSurvey *survey)
{
  switch (column)
    {
    case HL_LOOP_COLUMN_CHANGE:
      return survey->projection->base != NULL;
    case HL_LOOP_COLUMN_FACTORS:
      return survey->projection->base != NULL && survey->has_counts;
    case HL_LOOP_COLUMN_ENTERED:
    case HL_LOOP_COLUMN_ITERATIONS:
    case HL_LOOP_COLUMN_EACH:
      return survey->has_counts;
    case HL_LOOP_COLUMN_CODE:
      return survey->has_vector_bits;
    case HL_LOOP_COLUMN_REMARK:
      return survey->has_remarks;
    default:
      return TRUE;
    }
}

HlLoopRank
hl_loop_column_get_rank (HlLoopColumn column)
{
  return columns[column].rank;
}

const char *
hl_loop_rank_get_title (HlLoopRank rank)
{
  static const char *const titles[] = {
    [HL_LOOP_RANK_NESTED] = N_ ("Nested"),
    [HL_LOOP_RANK_SELF] = N_ ("By Self Cost"),
    [HL_LOOP_RANK_INCLUSIVE] = N_ ("By Total Cost"),
    [HL_LOOP_RANK_ENTERED] = N_ ("Most Entered"),
    [HL_LOOP_RANK_ITERATIONS] = N_ ("Most Iterations"),
    [HL_LOOP_RANK_EACH] = N_ ("Costliest Iterations"),
    [HL_LOOP_RANK_VECTOR] = N_ ("Vector Code First"),
    [HL_LOOP_RANK_CHANGE] = N_ ("Most Changed"),
    [HL_LOOP_RANK_PLACE] = N_ ("By Place"),
    [HL_LOOP_RANK_REMARK] = N_ ("Remarks First"),
  };

  return _ (titles[rank]);
}

static char *
format_each (const HlProjection *projection, double each)
{
  return each < 99.95 && each != floor (each) && projection->event->unit == HL_UNIT_COUNT
             ? g_strdup_printf ("%.1f", each)
             : hl_format_cost_compact (projection->event, each);
}

static char *
format_code (guint32 vector_bits)
{
  /* Translators: of machine code; the number is the width of its vectors in bits. */
  return vector_bits > 0 ? g_strdup_printf (_ ("vector %u"), vector_bits) : g_strdup (_ ("scalar"));
}

static void
append_factor (GString *text, const char *format, double factor)
{
  g_autofree char *number
      = factor < 99.5 ? g_strdup_printf ("%.3g", factor) : hl_format_compact (factor);

  if (fabs (factor - 1) >= LEAST_SHOWN_FACTOR)
    g_string_append_printf (g_string_append (text, text->len > 0 ? ", " : ""), format, number);
}

/* "4× the iterations, each costs 0.5×" */
static char *
format_factors (const HlProjection *projection, const HlProgramLoop *loop)
{
  double each = hl_loop_costs_get_each (&loop->now), before = hl_loop_costs_get_each (&loop->base);
  GString *text = g_string_new (NULL);

  if (loop->has_base && each > 0 && before > 0)
    {
      append_factor (text, _ ("%s× the iterations"),
                     hl_share (loop->now.iterations, loop->base.iterations)
                         / projection->run_scale);
      /* Translators: of an iteration, compared with an older run. */
      append_factor (text, _ ("each costs %s×"), each / before);
    }
  return g_string_free (text, FALSE);
}

const char *
hl_remark_get_gist (const HlRemark *remark)
{
  const char *reason = strstr (remark->text, "not vectorized");

  if (remark->kind != HL_REMARK_SCALAR_REASON || reason == NULL)
    return remark->text;
  reason += strlen ("not vectorized");
  return reason + strspn (reason, ":,. ");
}

static void
set_count (HlCellContent *cell, guint64 count)
{
  if (count != HL_UNKNOWN_COUNT)
    hl_cell_set_count (cell, count);
  else
    hl_cell_set_dash (cell);
}

static void
set_cost (
    HlCellContent *cell, const HlProjection *projection, HlCost cost, HlMark mark, gboolean percent)
{
  cell->text = hl_format_mark (mark, hl_format_value (projection, cost, percent));
  cell->bar = hl_share (cost, projection->total);
}

static void
set_change (HlCellContent *cell,
            const HlLoopSurvey *survey,
            const HlProgramLoop *loop,
            gboolean percent)
{
  const HlProjection *projection = survey->projection;

  if (!loop->has_base)
    {
      cell->text = g_strdup (_ ("unmatched"));
      cell->is_dim = TRUE;
      return;
    }
  hl_cell_set_change (cell, projection, hl_loop_survey_get_change (survey, loop),
                      hl_projection_is_news (projection, loop->now.inclusive, loop->base.inclusive),
                      (double)projection->total, percent);
}

void
hl_loop_survey_fill_cell (const HlLoopSurvey *survey,
                          guint32 index,
                          HlLoopColumn column,
                          const HlLoopStyle *style,
                          HlCellContent *cell)
{
  const HlProjection *projection = survey->projection;
  const HlProgramLoop *loop = hl_program_loop_at (survey->loops, index);
  double each = hl_loop_costs_get_each (&loop->now);
  HlMark mark = loop->is_lower_bound ? HL_MARK_AT_LEAST : HL_MARK_NONE;

  if (loop->is_gone && column > HL_LOOP_COLUMN_PLACE && column != HL_LOOP_COLUMN_CHANGE)
    {
      cell->text = column == HL_LOOP_COLUMN_SELF ? g_strdup (C_ ("loop", "gone")) : NULL;
      cell->is_dim = TRUE;
      return;
    }
  switch (column)
    {
    case HL_LOOP_COLUMN_FUNCTION:
      hl_cell_set_function (cell, projection, loop->function, style->short_names);
      g_clear_pointer (&cell->detail, g_free);
      cell->badge = NULL;
      cell->node = style->is_nested ? HL_NODE_LEAF : HL_NODE_NONE;
      cell->depth = style->is_nested ? loop->depth - 1 : 0;
      break;
    case HL_LOOP_COLUMN_PLACE:
      cell->text = hl_format_place (projection->profile, &loop->place);
      cell->is_dim = cell->keeps_end = TRUE;
      break;
    case HL_LOOP_COLUMN_SELF:
      set_cost (cell, projection, loop->now.self, HL_MARK_NONE, style->percent);
      break;
    case HL_LOOP_COLUMN_INCLUSIVE:
      set_cost (cell, projection, loop->now.inclusive, mark, style->percent);
      break;
    case HL_LOOP_COLUMN_CHANGE:
      set_change (cell, survey, loop, style->percent);
      break;
    case HL_LOOP_COLUMN_ENTERED:
      set_count (cell, loop->now.entered);
      break;
    case HL_LOOP_COLUMN_ITERATIONS:
      set_count (cell, loop->now.iterations);
      break;
    case HL_LOOP_COLUMN_EACH:
      if (each >= 0)
        cell->text = hl_format_mark (mark, format_each (projection, each));
      else
        hl_cell_set_dash (cell);
      break;
    case HL_LOOP_COLUMN_CODE:
      cell->is_dim = loop->vector_bits == 0;
      if (loop->vector_bits != HL_NONE)
        cell->text = format_code (loop->vector_bits);
      else
        hl_cell_set_dash (cell);
      break;
    case HL_LOOP_COLUMN_FACTORS:
      cell->text = format_factors (projection, loop);
      break;
    default:
      cell->text = loop->remarks.n_remarks > 0
                       ? g_strdup (hl_remark_get_gist (loop->remarks.remarks[0]))
                       : NULL;
      break;
    }
}

/* Takes VALUE. */
static void
append_fact (GString *text, const char *name, char *value)
{
  g_string_append_printf (text, "\n%s: %s", name, value);
  g_free (value);
}

static void
append_costs (GString *text, const HlProjection *projection, const HlLoopCosts *costs)
{
  append_fact (text, _ ("Self"), hl_format_cost_long (projection->event, costs->self));
  append_fact (text, _ ("With inner loops and calls"),
               hl_format_cost_long (projection->event, costs->inclusive));
  if (costs->entered != HL_UNKNOWN_COUNT)
    append_fact (text, _ ("Entered"), hl_format_count (costs->entered));
  if (costs->iterations != HL_UNKNOWN_COUNT)
    append_fact (text, _ ("Iterations"), hl_format_count (costs->iterations));
}

char *
hl_loop_survey_describe (const HlLoopSurvey *survey, guint32 index)
{
  const HlProjection *projection = survey->projection;
  const HlProgramLoop *loop = hl_program_loop_at (survey->loops, index);
  GString *text = g_string_new (projection->functions[loop->function].name);

  append_fact (text, _ ("Place"), hl_format_place (projection->profile, &loop->place));
  if (!loop->is_gone)
    append_costs (text, projection, &loop->now);
  if (loop->has_base)
    {
      g_string_append_printf (text, "\n\n%s", _ ("Before"));
      append_costs (text, projection->base, &loop->base);
    }
  for (guint i = 0; i < loop->remarks.n_remarks; i++)
    g_string_append_printf (text, "\n%s%u: %s", i == 0 ? "\n" : "", loop->remarks.remarks[i]->line,
                            loop->remarks.remarks[i]->text);
  return g_string_free (text, FALSE);
}

/* With a place for its share. */
static const char *
explain_gap (const HlProfile *profile, HlLoopGap gap)
{
  if (gap == HL_LOOP_GAP_KERNEL)
    return _ ("The kernel has %s of the cost, and its loops are not listed.");
  if (gap == HL_LOOP_GAP_GENERATED)
    return _ ("No loops are known for %s of the cost, whose code was generated while it ran.");
  if (hl_profile_has (profile, HL_HAS_COVERAGE))
    return _ ("No loops are known for %s of the cost, whose source is missing or was edited.");
  return hl_profile_has (profile, HL_HAS_BYTECODE)
             ? _ ("No loops are known for %s of the cost, whose class files are missing.")
             : _ ("No loops are known for %s of the cost, whose binary is missing or was rebuilt.");
}

char *
hl_loop_survey_explain (const HlLoopSurvey *survey)
{
  const HlProfile *profile = survey->projection->profile;
  g_autoptr (GString) text = g_string_new (NULL);

  if (!hl_profile_has_loops (profile))
    return g_strdup (hl_profile_get_advice (profile, HL_HAS_ADDRESSES));
  for (HlLoopGap gap = 0; gap < HL_N_LOOP_GAPS; gap++)
    {
      double part = hl_share (survey->gaps[gap], survey->projection->total);
      g_autofree char *share = hl_format_share (part);

      if (part >= LEAST_UNEXPLORED_SHARE)
        g_string_append_printf (g_string_append_c (text, ' '), explain_gap (profile, gap), share);
    }
  if (survey->loops->len > 0 && !survey->has_counts)
    g_string_append_printf (text, " %s",
                            hl_profile_has (profile, HL_HAS_SAMPLES)
                                ? _ ("Samples tell what a loop costs, but not how often it ran.")
                                : hl_profile_get_advice (profile, HL_HAS_BRANCHES));
  else if (survey->has_counts && hl_profile_counts_jumps (profile))
    g_string_append_printf (text, " %s",
                            _ ("Iterations are those of the machine code: one of a vector or "
                               "unrolled loop does several of the source’s."));
  if (survey->has_edited_files)
    g_string_append_printf (
        text, " %s", _ ("The compiler’s remarks on files that were edited since are left out."));
  return text->len > 0 ? g_strdup (g_strchug (text->str)) : NULL;
}

static void
report_known (HlReport *report, gboolean is_known, guint64 number)
{
  hl_report_optional (report, is_known ? number : HL_UNKNOWN_COUNT, HL_UNKNOWN_COUNT);
}

static void
report_remarks (HlReport *report, const HlRemarkChoice *choice)
{
  HlJson *json = hl_report_get_json (report);
  g_autoptr (GString) joined = g_string_new (NULL);

  if (json != NULL)
    hl_json_begin_array (json, "remarks");
  for (guint i = 0; i < choice->n_remarks; i++)
    if (json != NULL)
      hl_json_text (json, NULL, choice->remarks[i]->text);
    else
      g_string_append (g_string_append (joined, i > 0 ? " | " : ""), choice->remarks[i]->text);
  if (json != NULL)
    hl_json_end_array (json);
  else
    hl_report_text (report, joined->str);
}

static void
report_costs (HlReport *report, gboolean is_known, const HlLoopCosts *costs)
{
  report_known (report, is_known, costs->self);
  report_known (report, is_known, costs->inclusive);
  report_known (report, is_known, costs->entered);
  report_known (report, is_known, costs->iterations);
}

void
hl_loop_survey_report (const HlLoopSurvey *survey,
                       const GArray *indexes,
                       guint n_rows,
                       HlReport *report)
{
  static const HlColumn keys[] = {
    { "function" },     { "file" },
    { "line" },         { "address" },
    { "depth" },        { "self" },
    { "inclusive" },    { "entered" },
    { "iterations" },   { "vector_bits" },
    { "base_self" },    { "base_inclusive" },
    { "base_entered" }, { "base_iterations" },
  };
  gboolean compares = survey->projection->base != NULL;
  guint n_keys = G_N_ELEMENTS (keys) - (compares ? 0 : 4);
  HlColumn all[G_N_ELEMENTS (keys) + 1];

  /* In JSON the remarks are an array. */
  memcpy (all, keys, sizeof keys);
  all[n_keys] = (HlColumn){ "remarks" };
  hl_report_begin_rows (report, "loops", all, n_keys + (hl_report_get_json (report) == NULL));
  for (guint i = 0; i < n_rows; i++)
    {
      const HlProgramLoop *loop
          = hl_program_loop_at (survey->loops, g_array_index (indexes, guint32, i));

      hl_report_text (report, survey->projection->functions[loop->function].name);
      hl_report_text (report, loop->place.file);
      hl_report_optional (report, loop->place.line, 0);
      hl_report_address (report, loop->place.address);
      hl_report_number (report, loop->depth);
      report_costs (report, TRUE, &loop->now);
      hl_report_optional (report, loop->vector_bits, HL_NONE);
      if (compares)
        report_costs (report, loop->has_base, &loop->base);
      report_remarks (report, &loop->remarks);
      hl_report_end_row (report);
    }
  hl_report_end_rows (report);
}
