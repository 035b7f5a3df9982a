#include <glib/gi18n.h>

#include "analysis/hl-function-order.h"
#include "cli/hl-cli.h"
#include "report/hl-format.h"

static int
compare_arcs (gconstpointer a, gconstpointer b, gpointer data)
{
  const HlArc *first = *(const HlArc *const *)a, *second = *(const HlArc *const *)b;
  const HlFunction *functions = data;
  int order = HL_COMPARE (second->cost, first->cost);

  if (order == 0)
    order = hl_function_compare (&functions[first->caller], &functions[second->caller]);
  return order != 0 ? order
                    : hl_function_compare (&functions[first->callee], &functions[second->callee]);
}

static void
write_row (HlCli *cli, HlReport *report, const HlProjection *projection, const HlArc *arc)
{
  const HlFunction *caller = &projection->functions[arc->caller];
  const HlFunction *callee = &projection->functions[arc->callee];
  gboolean for_people = hl_report_is_for_people (report);

  hl_report_take_text (report, for_people ? hl_format_cost (projection->event, arc->cost) : NULL);
  if (arc->flags & HL_ARC_NESTED)
    hl_report_text (report, _ ("recursive"));
  else
    hl_report_take_text (report, for_people ? hl_format_arc_cost (projection, arc, TRUE) : NULL);
  hl_report_take_text (report, for_people ? hl_format_arc_count (projection, arc) : NULL);

  hl_report_take_text (report, hl_cli_name_function (cli, caller));
  hl_report_take_text (report, hl_cli_name_function (cli, callee));
  hl_report_number (report, arc->count);
  hl_report_number (report, arc->cost);
  hl_cli_report_origin (report, caller);
  hl_cli_report_origin (report, callee);
  hl_report_boolean (report, arc->flags & HL_ARC_NESTED);
  hl_report_boolean (report, arc->flags & HL_ARC_ESTIMATED);
  hl_report_end_row (report);
}

static gboolean
run (HlCli *cli, GError **error)
{
  static const HlColumn columns[] = {
    { NULL, N_ ("Cost"), TRUE },
    { NULL, "", TRUE },
    { NULL, N_ ("Count"), TRUE },
    { "caller", N_ ("Caller") },
    { "callee", N_ ("Callee") },
    { "count" },
    { "inclusive" },
    { "caller_file" },
    { "caller_object" },
    { "callee_file" },
    { "callee_object" },
    { "nested" },
    { "estimated" },
  };
  g_autoptr (HlProjection) projection = hl_cli_project (cli, error);
  g_autoptr (GPtrArray) arcs = g_ptr_array_new ();
  g_autoptr (HlReport) report = NULL;
  guint32 function = HL_NONE;

  if (projection == NULL
      || (cli->function != NULL
          && (function = hl_cli_find_function (cli, projection, error)) == HL_NONE))
    return FALSE;

  for (guint32 i = 0; i < projection->n_arcs; i++)
    if (function == HL_NONE || projection->arcs[i].caller == function
        || projection->arcs[i].callee == function)
      g_ptr_array_add (arcs, &projection->arcs[i]);
  g_ptr_array_sort_with_data (arcs, compare_arcs, (gpointer)projection->functions);

  report = hl_report_new (cli->format);
  hl_cli_begin_report (report, projection);
  hl_report_begin_rows (report, "calls", columns, G_N_ELEMENTS (columns));
  for (guint i = 0; i < hl_cli_count_rows (cli, arcs->len); i++)
    write_row (cli, report, projection, arcs->pdata[i]);
  hl_report_end_rows (report);
  hl_cli_mention_rest (cli, report, arcs->len);
  if (!hl_profile_has (cli->profile, HL_HAS_CALLS))
    hl_report_say (report, "%s", hl_profile_get_advice (cli->profile, HL_HAS_CALLS));
  return TRUE;
}

const HlCliCommand hl_cli_calls_command
    = { "calls", N_ ("Who calls whom, how often and at what cost"), HL_CLI_TAKES_FUNCTION,
        .run = run };
