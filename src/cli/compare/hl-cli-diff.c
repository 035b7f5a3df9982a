#include <glib/gi18n.h>
#include <math.h>

#include "analysis/hl-function-order.h"
#include "base/hl-error.h"
#include "cli/hl-cli.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"

#define EXIT_GREW 3

static const char *const statuses[]
    = { [HL_PRESENCE_NEW] = "new", [HL_PRESENCE_GONE] = "vanished" };

static char *threshold_text;
static double threshold;

static const GOptionEntry options[] = {
  { "fail-above", 0, 0, G_OPTION_ARG_STRING, &threshold_text,
    N_ ("Exit with status 3 if the total grew by more than this"), N_ ("PERCENT") },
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

static double
get_self_change (const HlProjection *projection, guint32 function)
{
  return hl_projection_get_change (projection, projection->self[function],
                                   projection->base->self[function]);
}

static void
write_cost (HlReport *report, const HlProjection *projection, HlCost cost)
{
  if (hl_report_is_for_people (report))
    hl_report_take_text (report, hl_format_cost (projection->event, cost));
  else
    hl_report_number (report, cost);
}

/* Only people see it. */
static void
write_change (HlReport *report, const HlProjection *projection, double change, gboolean percent)
{
  hl_report_take_text (report, hl_report_is_for_people (report)
                                   ? hl_format_change (projection, change, percent)
                                   : NULL);
}

static const HlColumn columns[] = {
  { "name" },
  { "file" },
  { "object" },
  { "base_self", N_ ("Self before"), TRUE },
  { "self", N_ ("Self after"), TRUE },
  { NULL, N_ ("Change"), TRUE },
  { NULL, N_ ("Of the old total"), TRUE },
  { "base_inclusive" },
  { "inclusive" },
  { NULL, N_ ("With calls"), TRUE },
  { "status", "" },
  { NULL, N_ ("Function") },
};

static void
write_row (HlCli *cli, HlReport *report, const HlProjection *projection, guint32 function)
{
  const HlProjection *base = projection->base;
  double change = get_self_change (projection, function);

  hl_report_text (report, projection->functions[function].name);
  hl_cli_report_origin (report, &projection->functions[function]);
  write_cost (report, projection, hl_projection_scale_base (projection, base->self[function]));
  write_cost (report, projection, projection->self[function]);
  write_change (report, projection, change, FALSE);
  write_change (report, projection, change, TRUE);
  hl_report_number (report, hl_projection_scale_base (projection, base->inclusive[function]));
  hl_report_number (report, projection->inclusive[function]);
  write_change (report, projection,
                hl_projection_get_change (projection, projection->inclusive[function],
                                          base->inclusive[function]),
                FALSE);
  hl_report_text (report, hl_report_is_for_people (report)
                              ? hl_describe_presence (projection, function)
                              : statuses[hl_projection_get_presence (projection, function)]);
  hl_report_take_text (report, hl_cli_name_function (cli, &projection->functions[function]));
  hl_report_end_row (report);
}

static void
write_report (HlCli *cli, HlReport *report, const HlProjection *projection)
{
  gboolean is_for_people = hl_report_is_for_people (report);
  g_autofree char *summary = hl_describe_total_change (projection);
  g_autoptr (GArray) rows = NULL;
  guint32 n_rows = 0;

  /* People see only the functions whose own cost changed. */
  for (guint32 function = 0; function < projection->n_functions; function++)
    n_rows += !is_for_people || get_self_change (projection, function) != 0;

  hl_cli_begin_report (report, projection);
  if (cli->format == HL_REPORT_JSON)
    hl_json_number (hl_report_get_json (report), "base_total",
                    hl_projection_scale_base (projection, projection->base->total));
  hl_report_say (report, "%s", summary);
  hl_report_say (report, "%s", "");
  if (is_for_people && n_rows == 0)
    {
      hl_report_say (report, "%s", _ ("No function’s own cost changed."));
      return;
    }

  rows = hl_projection_sort_functions (projection, HL_ORDER_SELF_CHANGE,
                                       hl_cli_count_rows (cli, n_rows));
  hl_report_begin_rows (report, "functions", columns, G_N_ELEMENTS (columns));
  for (guint i = 0; i < rows->len; i++)
    write_row (cli, report, projection, g_array_index (rows, guint32, i));
  hl_report_end_rows (report);
  hl_cli_mention_rest (cli, report, n_rows);
}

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

static gboolean
run (HlCli *cli, GError **error)
{
  g_autoptr (HlProjection) projection = hl_cli_project (cli, error);
  g_autoptr (HlReport) report = NULL;
  long double before, after;

  if (projection == NULL)
    return FALSE;
  report = hl_report_new (cli->format);
  write_report (cli, report, projection);

  if (threshold_text != NULL
      && (!check_totals (projection->profile, error)
          || !check_totals (projection->base->profile, error)))
    return FALSE;

  /* Of the totals as measured: normalised ones are equal by definition. */
  before = (long double)projection->base->total;
  after = (long double)projection->total;
  if (threshold_text != NULL && (after - before) * 100 > before * threshold)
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
