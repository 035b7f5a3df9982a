#include <glib/gi18n.h>

#include "analysis/hl-function-order.h"
#include "base/hl-error.h"
#include "cli/hl-cli.h"
#include "report/hl-format.h"

typedef struct
{
  HlProjection *numerator;
  HlProjection *denominator;
} Ratio;

static const HlColumn cost_columns[] = {
  { "self", N_ ("Self"), TRUE },       { NULL, "", TRUE },
  { "inclusive", N_ ("Total"), TRUE }, { NULL, "", TRUE },
  { "called", N_ ("Calls"), TRUE },
};

static const HlColumn name_columns[]
    = { { "name", N_ ("Function") }, { "file", N_ ("File") }, { "object", N_ ("Object") } };

static const HlColumn mark_columns[] = { { "in_cycle" }, { "lower_bound" }, { "estimated" } };

static const char *const order_names[] = { "self", "inclusive", "called", "name" };
static char *order_name;
static HlFunctionOrder order = HL_ORDER_SELF;

static const GOptionEntry options[] = {
  { "sort", 0, 0, G_OPTION_ARG_STRING, &order_name,
    N_ ("Order the rows by self, inclusive, called or name"), N_ ("KEY") },
  { 0 },
};

static gboolean
check (HlCli *cli, GError **error)
{
  cli->needs_only_totals = TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS (order_names); i++)
    if (order_name == NULL || g_str_equal (order_name, order_names[i]))
      {
        order = (HlFunctionOrder)i;
        return TRUE;
      }
  g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE,
                       _ ("--sort takes self, inclusive, called or name"));
  return FALSE;
}

static void
clear_ratio (gpointer data)
{
  hl_projection_unref (((Ratio *)data)->numerator);
  hl_projection_unref (((Ratio *)data)->denominator);
}

/* Each ratio event adds a column, which is of self costs. */
static GArray *
list_ratios (const HlProjection *projection, GArray *columns)
{
  GArray *ratios = g_array_new (FALSE, FALSE, sizeof (Ratio));

  g_array_set_clear_func (ratios, clear_ratio);
  for (guint32 i = 0; i < projection->profile->n_events; i++)
    {
      const HlEvent *event = &projection->profile->events[i];
      Ratio ratio;

      if (event->kind != HL_EVENT_RATIO)
        continue;
      ratio.numerator = hl_projection_derive (projection, event->numerator, NULL, NULL);
      ratio.denominator = hl_projection_derive (projection, event->denominator, NULL, NULL);
      g_array_append_val (ratios, ratio);
      g_array_append_vals (columns, &(HlColumn){ event->name, event->name, TRUE }, 1);
    }
  return ratios;
}

static void
write_name (HlCli *cli, HlReport *report, const HlFunction *function)
{
  g_autofree char *name = hl_cli_name_function (cli, function);

  hl_report_take_text (report,
                       function->is_inlined && hl_report_is_for_people (report)
                           /* Translators: a function that the compiler put into its callers */
                           ? g_strdup_printf (_ ("%s (inlined)"), name)
                           : g_steal_pointer (&name));
  hl_cli_report_origin (report, function);
}

static void
write_cost (HlReport *report, const HlProjection *projection, HlCost cost)
{
  if (hl_report_is_for_people (report))
    hl_report_take_text (report, hl_format_cost (projection->event, cost));
  else
    hl_report_number (report, cost);
}

static void
write_row (
    HlCli *cli, HlReport *report, const HlProjection *projection, GArray *ratios, guint32 index)
{
  const HlFunction *function = &projection->functions[index];
  gboolean for_people = hl_report_is_for_people (report);

  if (!for_people)
    write_name (cli, report, function);
  write_cost (report, projection, projection->self[index]);
  hl_report_take_text (report, for_people ? hl_format_self (projection, index, TRUE) : NULL);
  write_cost (report, projection, projection->inclusive[index]);
  hl_report_take_text (report, for_people ? hl_format_inclusive (projection, index, TRUE) : NULL);
  if (for_people
      && (projection->called[index] == 0
          || hl_profile_has_caveat (cli->profile, HL_CAVEAT_SAMPLED_CALLS)))
    hl_report_text (report, NULL);
  else
    hl_report_number (report, projection->called[index]);

  for (guint i = 0; i < ratios->len; i++)
    {
      const Ratio *ratio = &g_array_index (ratios, Ratio, i);

      hl_report_double (report, (double)ratio->numerator->self[index]
                                    / (double)ratio->denominator->self[index]);
    }

  if (for_people)
    write_name (cli, report, function);
  hl_report_boolean (report, projection->flags[index] & HL_FUNCTION_IN_CYCLE);
  hl_report_boolean (report, projection->flags[index] & HL_FUNCTION_LOWER_BOUND);
  hl_report_boolean (report, projection->flags[index] & HL_FUNCTION_ESTIMATED);
  if (function->compiler != NULL && cli->format == HL_REPORT_JSON)
    hl_json_text (hl_report_get_json (report), "compiler", function->compiler);
  if (cli->format == HL_REPORT_JSON && hl_profile_has (cli->profile, HL_HAS_INLINED_FRAMES))
    hl_json_boolean (hl_report_get_json (report), "inlined", function->is_inlined);
  hl_report_end_row (report);
}

static gboolean
run (HlCli *cli, GError **error)
{
  g_autoptr (HlProjection) projection = hl_cli_project (cli, error);
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (HlColumn));
  g_autoptr (HlReport) report = NULL;
  g_autoptr (GArray) ratios = NULL;
  g_autoptr (GArray) rows = NULL;
  guint32 n_rows;

  if (projection == NULL)
    return FALSE;
  n_rows = hl_projection_count_functions (projection);
  rows = hl_projection_sort_functions (projection, order, hl_cli_count_rows (cli, n_rows));
  report = hl_report_new (cli->format);

  /* People read the numbers first, so that long names cannot break their alignment. */
  g_array_append_vals (columns, cost_columns, G_N_ELEMENTS (cost_columns));
  ratios = list_ratios (projection, columns);
  g_array_insert_vals (columns, hl_report_is_for_people (report) ? columns->len : 0, name_columns,
                       G_N_ELEMENTS (name_columns));
  g_array_append_vals (columns, mark_columns, G_N_ELEMENTS (mark_columns));

  hl_cli_begin_report (report, projection);
  hl_report_begin_rows (report, "functions", (HlColumn *)(gpointer)columns->data, columns->len);
  for (guint i = 0; i < rows->len; i++)
    write_row (cli, report, projection, ratios, g_array_index (rows, guint32, i));
  hl_report_end_rows (report);
  hl_cli_mention_rest (cli, report, n_rows);
  return TRUE;
}

const HlCliCommand hl_cli_functions_command
    = { "functions", N_ ("Each function’s own and total cost"), 0, options, check, run };
