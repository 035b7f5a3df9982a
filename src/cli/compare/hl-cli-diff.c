#include <glib/gi18n.h>
#include <math.h>

#include "analysis/hl-function-order.h"
#include "base/hl-error.h"
#include "cli/hl-cli.h"
#include "report/compare/hl-change-reasons.h"
#include "report/compare/hl-verdict-words.h"
#include "report/hl-cells.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"

#define EXIT_GREW 3

static const char *const statuses[] = {
  [HL_PRESENCE_NEW] = "new", [HL_PRESENCE_GONE] = "vanished", [HL_PRESENCE_NO_LONGER_INLINED] = NULL
};
static const char *const inlinings[]
    = { [HL_PRESENCE_INLINED] = "started", [HL_PRESENCE_NO_LONGER_INLINED] = "stopped" };

static char *threshold_text;
static double threshold;

static const GOptionEntry options[] = {
  { "fail-above", 0, 0, G_OPTION_ARG_STRING, &threshold_text,
    N_ ("Exit with status 3 if the total clearly grew, by more than this"), N_ ("PERCENT") },
  { 0 },
};

static gboolean
check (HlCli *cli, GError **error)
{
  char *end;

  if (threshold_text == NULL)
    return TRUE;
  threshold = g_ascii_strtod (threshold_text, &end);
  if (end > threshold_text && (*end == '\0' || g_str_equal (end, "%")) && isfinite (threshold))
    return TRUE;
  g_set_error (error, HL_ERROR, HL_ERROR_USAGE,
               _ ("--fail-above takes a percentage such as 2.5, not “%s”"), threshold_text);
  return FALSE;
}

/* Of one run, and on the newer one's scale. */
static HlCost
get_base_mean (const HlProjection *projection, HlCost base_cost)
{
  return hl_projection_get_mean (projection, hl_projection_scale_base (projection, base_cost));
}

/* The next two fill cells that only people see. */
static void
write_cost (HlReport *report, const HlProjection *projection, HlCost cost)
{
  hl_report_take_text (report, hl_report_is_for_people (report) ? hl_format_cost (
                                   projection->event, hl_projection_get_mean (projection, cost))
                                                                : NULL);
}

static void
write_change (HlReport *report, const HlProjection *projection, double change, gboolean percent)
{
  hl_report_take_text (report,
                       hl_report_is_for_people (report) ? hl_format_change (
                           projection, percent ? change : change / projection->n_runs, percent)
                                                        : NULL);
}

static const HlColumn columns[] = {
  { "name" },
  { "file" },
  { "object" },
  { "base_self" },
  { "self" },
  { NULL, N_ ("Self before"), TRUE },
  { NULL, N_ ("Self after"), TRUE },
  { NULL, N_ ("Change"), TRUE },
  { NULL, N_ ("Of the old total"), TRUE },
  { "base_inclusive" },
  { "inclusive" },
  { NULL, N_ ("With calls"), TRUE },
  { NULL, N_ ("Exponent"), TRUE },
  { "status", "" },
  { NULL, N_ ("Function") },
  { "change" },
  { "significant" },
  { "base_called" },
  { "called" },
  { "inlining" },
  { "exponent" },
};

static void
write_calls (HlReport *report, const HlProjection *side, guint32 function)
{
  hl_report_number_if (report, hl_profile_counts_calls (side->profile),
                       hl_projection_get_mean (side, side->called[function]));
}

static void
write_row (HlCli *cli, HlReport *report, const HlProjection *projection, guint32 function)
{
  const HlProjection *base = projection->base;
  const HlComparison *comparison = projection->comparison;
  HlCost before = comparison->before[function], after = comparison->after[function];
  HlPresence presence = hl_projection_get_presence (projection, function);
  double change = hl_comparison_get_change (comparison, function);
  double exponent = hl_projection_get_exponent (projection, before, after);

  hl_report_text (report, projection->functions[function].name);
  hl_cli_report_origin (report, &projection->functions[function]);
  hl_report_number (report, get_base_mean (projection, base->self[function]));
  hl_report_number (report, hl_projection_get_mean (projection, projection->self[function]));
  write_cost (report, projection, before);
  write_cost (report, projection, after);
  write_change (report, projection, change, FALSE);
  write_change (report, projection, change, TRUE);
  hl_report_number (report, get_base_mean (projection, base->inclusive[function]));
  hl_report_number (report, hl_projection_get_mean (projection, projection->inclusive[function]));
  /* One run's total would lack what is inlined. */
  if (inlinings[presence] != NULL)
    hl_report_text (report, NULL);
  else
    write_change (report, projection,
                  hl_projection_get_change (projection, projection->inclusive[function],
                                            base->inclusive[function]),
                  FALSE);
  hl_report_take_text (report, hl_format_exponent (exponent));
  hl_report_text (report, hl_report_is_for_people (report)
                              ? hl_describe_presence (projection, function)
                              : statuses[presence]);
  hl_report_take_text (report, hl_cli_name_function (cli, &projection->functions[function]));
  hl_report_difference (report, hl_projection_get_mean (projection, after),
                        hl_projection_get_mean (projection, before));
  hl_report_boolean (report, comparison->is_news[function]);
  write_calls (report, base, function);
  write_calls (report, projection, function);
  hl_report_text (report, inlinings[presence]);
  hl_report_double (report, exponent);
  hl_report_end_row (report);
}

/* Takes FUNCTIONS (guint32), and writes no more than N_ROWS of them. */
static void
write_rows (
    HlCli *cli, HlReport *report, const HlProjection *projection, GArray *functions, guint32 n_rows)
{
  hl_report_begin_rows (report, "functions", columns, G_N_ELEMENTS (columns));
  for (guint i = 0; i < hl_cli_count_rows (cli, MIN (n_rows, functions->len)); i++)
    write_row (cli, report, projection, g_array_index (functions, guint32, i));
  hl_report_end_rows (report);
  g_array_unref (functions);
}

/* For people */

static void
say_paragraph (HlReport *report, const char *text)
{
  hl_report_say (report, "%s", "");
  hl_report_say (report, "%s", text);
}

static void
say_verdict (HlReport *report, const HlProjection *projection)
{
  static const HlColumn verdict_columns[] = {
    { NULL, N_ ("Event") },        { NULL, N_ ("Before"), TRUE }, { NULL, N_ ("After"), TRUE },
    { NULL, N_ ("Change"), TRUE }, { NULL, N_ ("Verdict") },
  };
  g_autoptr (GArray) totals = hl_projection_compare_totals (projection, NULL);
  g_autofree char *description = hl_describe_projection (projection);
  HlVerdictWords words;

  hl_verdict_words_init (&words, projection, totals);
  hl_report_say (report, "%s", words.headline);
  say_paragraph (report, description);
  if (words.rows->len > 1 || projection->comparison->verdict == HL_VERDICT_UNCLEAR)
    {
      hl_report_say (report, "%s", "");
      hl_report_begin_rows (report, "events", verdict_columns, G_N_ELEMENTS (verdict_columns));
      for (guint i = 0; i < words.rows->len; i++)
        {
          const HlVerdictRow *row = &g_array_index (words.rows, HlVerdictRow, i);

          hl_report_text (report, row->name);
          hl_report_text (report, row->before);
          hl_report_text (report, row->after);
          hl_report_text (report, row->change);
          hl_report_text (report, row->verdict);
          hl_report_end_row (report);
        }
      hl_report_end_rows (report);
    }
  if (words.method != NULL)
    say_paragraph (report, words.method);
  if (words.wants_repeats)
    hl_report_say (report, "%s", _ ("See “record --repeat” and “diff --repeats”."));
  hl_verdict_words_clear (&words);
}

static void
write_for_people (HlCli *cli, HlReport *report, const HlProjection *projection)
{
  g_autoptr (GArray) lines = hl_changed_lines_new (projection, NULL);
  g_autoptr (GArray) reasons = hl_change_reasons_new (projection, lines, NULL);
  guint32 n_news = 0, n_quiet = 0;

  say_verdict (report, projection);
  for (guint i = 0; i < reasons->len; i++)
    {
      if (i == 0)
        hl_report_say (report, "%s", "");
      hl_report_say (report, "- %s", g_array_index (reasons, HlChangeReason, i).text);
    }

  for (guint32 f = 0; f < projection->n_functions; f++)
    if (hl_comparison_get_change (projection->comparison, f) != 0)
      ++*(projection->comparison->is_news[f] ? &n_news : &n_quiet);
  if (n_news == 0)
    {
      say_paragraph (
          report, n_quiet > 0 ? _ ("No function’s own cost changed by more than noise can explain.")
                              : _ ("No function’s own cost changed."));
      return;
    }
  hl_report_say (report, "%s", "");
  write_rows (cli, report, projection,
              hl_projection_sort_functions (projection, HL_ORDER_SELF_CHANGE,
                                            hl_cli_count_rows (cli, n_news)),
              n_news);
  hl_cli_mention_rest (cli, report, n_news);
  if (n_quiet > 0)
    {
      g_autofree char *count = hl_format_count (n_quiet);

      hl_report_say (report, "%s", "");
      hl_report_say (report,
                     ngettext ("%s other function differs within noise.",
                               "%s other functions differ within noise.", n_quiet),
                     count);
    }
}

/* For scripts */

static void
write_verdict (HlJson *json, const HlTotalChange *total)
{
  hl_json_text (json, "verdict", hl_verdict_get_name (total->verdict));
  hl_json_number (json, "noise", hl_cost_scale (1, total->margin));
}

static void
write_totals (HlJson *json, const HlProjection *projection)
{
  g_autoptr (GArray) totals = hl_projection_compare_totals (projection, NULL);
  HlTotalChange main = hl_projection_compare_total (projection);
  const HlTotalChange *elapsed = NULL;

  hl_json_text (json, "event", projection->event->name);
  hl_json_number (json, "total", main.after);
  hl_json_number (json, "base_total", get_base_mean (projection, projection->base->total));
  write_verdict (json, &main);
  hl_json_number (json, "base_runs", projection->base->n_runs);
  hl_json_number (json, "runs", projection->n_runs);
  hl_json_begin_array (json, "events");
  for (guint i = 0; i < totals->len; i++)
    {
      const HlTotalChange *total = &g_array_index (totals, HlTotalChange, i);

      if (total->event == NULL)
        {
          elapsed = total;
          continue;
        }
      hl_json_begin_object (json, NULL);
      hl_json_text (json, "name", total->event->name);
      hl_json_number (json, "base_total", total->before);
      hl_json_number (json, "total", total->after);
      write_verdict (json, total);
      hl_json_end_object (json);
    }
  hl_json_end_array (json);
  hl_json_double (json, "base_elapsed", elapsed != NULL ? (double)elapsed->before : NAN);
  hl_json_double (json, "elapsed", elapsed != NULL ? (double)elapsed->after : NAN);
  hl_json_text (json, "elapsed_verdict",
                elapsed != NULL ? hl_verdict_get_name (elapsed->verdict) : NULL);
}

static void
write_lines (HlJson *json, const HlProjection *projection)
{
  g_autoptr (GArray) lines = hl_changed_lines_new (projection, NULL);

  hl_json_begin_array (json, "lines");
  for (guint i = 0; i < lines->len; i++)
    {
      const HlChangedLine *line = &g_array_index (lines, HlChangedLine, i);
      const HlPlace *place = line->removed.line > 0 ? &line->removed : &line->place;

      hl_json_begin_object (json, NULL);
      hl_json_text (json, "function", projection->functions[line->function].name);
      hl_json_text (json, "file", place->file);
      hl_json_number (json, "line", place->line);
      hl_json_boolean (json, "removed", line->removed.line > 0);
      hl_json_number (json, "base_cost", hl_projection_get_mean (projection, line->before.cost));
      hl_json_number (json, "cost", hl_projection_get_mean (projection, line->after.cost));
      hl_json_double (json, "exponent",
                      hl_projection_get_exponent (projection, line->before.cost, line->after.cost));
      hl_json_end_object (json);
    }
  hl_json_end_array (json);
}

static int
compare_sizes (gconstpointer a, gconstpointer b, gpointer comparison)
{
  return HL_COMPARE (fabs (hl_comparison_get_change (comparison, *(const guint32 *)b)),
                     fabs (hl_comparison_get_change (comparison, *(const guint32 *)a)));
}

static void
write_for_scripts (HlCli *cli, HlReport *report, const HlProjection *projection)
{
  GArray *functions = hl_projection_sort_functions (projection, HL_ORDER_SELF_CHANGE, G_MAXUINT32);
  HlJson *json = hl_report_get_json (report);

  if (json != NULL)
    {
      write_totals (json, projection);
      write_lines (json, projection);
    }
  g_array_sort_with_data (functions, compare_sizes, projection->comparison);
  write_rows (cli, report, projection, functions, G_MAXUINT32);
}

/* The gate */

static gboolean
check_totals (const HlProfile *profile, GError **error)
{
  if (hl_profile_has_caveat (profile, HL_CAVEAT_MISSING_COSTS))
    g_set_error (error, HL_ERROR, HL_ERROR_DAMAGED,
                 _ ("--fail-above cannot judge, because costs are missing from %s"), profile->name);
  else if (hl_profile_has_caveat (profile, HL_CAVEAT_ONLY_CHANGES))
    g_set_error (error, HL_ERROR, HL_ERROR_NO_DATA,
                 _ ("--fail-above cannot judge, because %s holds only differences"), profile->name);
  else
    return TRUE;
  return FALSE;
}

/* The exit status of the first recorded run that failed; 0 if none did, and -1 if none says. */
static int
get_exit_status (const HlProfile *profile)
{
  int status = -1;

  for (guint32 i = 0; i < profile->n_parts && status <= 0; i++)
    if (profile->parts[i].run > 0)
      status = profile->parts[i].exit_status;
  return status;
}

/* A run that gave up early would pass for a faster one. */
static gboolean
check_endings (const HlProjection *projection, GError **error)
{
  int before = get_exit_status (projection->base->profile);
  int after = get_exit_status (projection->profile);

  if (before == after || MIN (before, after) < 0)
    return TRUE;
  g_set_error (error, HL_ERROR, HL_ERROR_NO_DATA,
               _ ("--fail-above cannot judge, because the older run ended with status %d and the "
                  "newer with %d"),
               before, after);
  return FALSE;
}

static gboolean
run (HlCli *cli, GError **error)
{
  g_autoptr (HlProjection) projection = NULL;
  g_autoptr (HlReport) report = NULL;
  long double before, after;

  /* Idle time shrinks by as much as the work grows. */
  projection = cli->view_options.filter.threads == NULL ? hl_cli_project_without_idle (cli, error)
                                                        : hl_cli_project (cli, error);
  if (projection == NULL)
    return FALSE;
  report = hl_report_new (cli->format);
  (hl_report_is_for_people (report) ? write_for_people : write_for_scripts) (cli, report,
                                                                             projection);

  if (threshold_text != NULL
      && (!check_totals (projection->profile, error)
          || !check_totals (projection->base->profile, error)
          || !check_endings (projection, error)))
    return FALSE;

  /* Of the totals as measured: normalised ones are equal by definition. */
  before = (long double)projection->comparison->total_before;
  after = (long double)projection->total;
  /* A negative threshold asks for a gain, so it needs no growth to fail. */
  if (threshold_text != NULL && (after - before) * 100 > before * threshold
      && (threshold < 0 || projection->comparison->verdict == HL_VERDICT_GREW))
    {
      g_autofree char *message
          = g_strdup_printf (_ ("the total grew by more than %g %%"), threshold);

      hl_cli_print_error (message);
      cli->exit_status = EXIT_GREW;
    }
  return TRUE;
}

const HlCliCommand hl_cli_diff_command = { "diff",
                                           N_ ("What changed since an older run"),
                                           HL_CLI_TAKES_BASE | HL_CLI_NEEDS_BASE,
                                           options,
                                           check,
                                           run };
