/* The command “tree”, and its picture. */

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "charts/stacks/hl-tree-chart.h"
#include "cli/hl-cli.h"
#include "report/stacks/hl-path-cells.h"

/* What is opened for people, unless they ask for a depth. */
#define LEAST_OPEN_SHARE 0.01
#define OPEN_ROWS 40
/* Deeper rows start again, after their depth. */
#define MAX_INDENT 40

static gboolean is_bottom_up;
static int max_depth = G_MAXINT;

static const GOptionEntry options[] = {
  { "bottom-up", 0, 0, G_OPTION_ARG_NONE, &is_bottom_up,
    N_ ("Start from self cost, and show callers below it"), NULL },
  { "depth", 0, 0, G_OPTION_ARG_INT, &max_depth, N_ ("Go no deeper than this; roots have depth 0"),
    N_ ("N") },
  { NULL },
};

static gboolean
check (HlCli *cli, GError **error)
{
  if (max_depth < 0)
    g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE, _ ("--depth cannot be negative"));
  return max_depth >= 0;
}

static HlPathTree *
make_tree (HlCli *cli,
           HlProjection *projection,
           gboolean is_for_people,
           guint limit,
           HlPathRows *rows,
           GError **error)
{
  guint32 function = HL_NONE;
  HlPathTree *tree;

  if (cli->function != NULL
      && (function = hl_cli_find_function (cli, projection, error)) == HL_NONE)
    return NULL;
  tree = hl_path_tree_new (projection, is_bottom_up, function);
  if (is_for_people && max_depth == G_MAXINT)
    {
      hl_path_tree_open_costliest (tree, LEAST_OPEN_SHARE, OPEN_ROWS);
      hl_path_rows_init (rows, tree, limit);
    }
  else
    hl_path_rows_init_to_depth (rows, tree, max_depth, limit);
  return tree;
}

static void
mention_left_out (HlCli *cli,
                  HlReport *report,
                  const HlProjection *projection,
                  const HlPathRows *rows)
{
  g_autofree char *negligible = hl_path_rows_describe_negligible (rows, projection);
  HlJson *json = hl_report_get_json (report);

  if (json != NULL)
    {
      hl_json_number (json, "negligible_paths", rows->n_negligible);
      hl_json_number (json, "negligible_cost", hl_cost_scale (1, rows->negligible_cost));
    }
  if (cli->format == HL_REPORT_MARKDOWN && (rows->has_uncounted || negligible != NULL))
    hl_report_say (report, "%s", "");
  if (negligible != NULL && cli->format == HL_REPORT_TSV)
    hl_cli_warn ("%s", negligible);
  else if (negligible != NULL)
    hl_report_say (report, "%s", negligible);
  if (rows->has_uncounted)
    hl_report_say (report, "%s", _ ("… and more rows; see --limit"));
  else
    hl_cli_mention_rest (cli, report, rows->nodes->len + rows->n_more);
}

static void
write_for_people (HlCli *cli,
                  HlReport *report,
                  const HlProjection *projection,
                  const HlPathNode *node)
{
  g_autofree char *name = hl_cli_name_function (cli, &projection->functions[node->function]);
  g_autoptr (GString) text = g_string_new (NULL);

  for (HlPathColumn column = HL_PATH_TOTAL; column < HL_PATH_N_COLUMNS; column++)
    {
      g_auto (HlCellContent) cell = { 0 };

      if (column == HL_PATH_CHANGE && projection->base == NULL)
        break;
      hl_cell_set_path (&cell, projection, node, column, !cli->absolute, TRUE);
      hl_report_text (report, cell.text);
    }
  if (node->depth >= MAX_INDENT)
    g_string_append_printf (text, "[%u] ", node->depth);
  /* Dots, because Markdown drops spaces. */
  for (guint32 i = 0; i < node->depth % MAX_INDENT; i++)
    g_string_append (text, "· ");
  g_string_append_printf (text, "%s%s", name, node->n_children > 0 && !node->is_open ? " …" : "");
  hl_report_text (report, text->str);
}

static void
write_for_scripts (HlReport *report, const HlProjection *projection, const HlPathNode *node)
{
  const HlFunction *function = &projection->functions[node->function];

  hl_report_number (report, node->depth);
  hl_report_text (report, function->name);
  hl_cli_report_origin (report, function);
  hl_report_number (report, hl_cost_scale (1, node->self));
  hl_report_number (report, hl_cost_scale (1, node->cost));
  hl_report_boolean (report, node->is_estimate || node->self_is_estimate);
  hl_report_boolean (report, function->is_inlined);
  if (projection->base != NULL)
    hl_report_number (report, hl_cost_scale (1, node->base_cost));
}

static gboolean
run (HlCli *cli, GError **error)
{
  static const HlColumn for_scripts[]
      = { { "depth" },     { "name" },      { "file" },    { "object" },        { "self" },
          { "inclusive" }, { "estimated" }, { "inlined" }, { "base_inclusive" } };
  HlColumn for_people[] = { { NULL, N_ ("Total"), TRUE },
                            { NULL, N_ ("Self"), TRUE },
                            { NULL, N_ ("Change"), TRUE },
                            { NULL, N_ ("Function") } };
  gboolean is_for_people = cli->format == HL_REPORT_TABLE || cli->format == HL_REPORT_MARKDOWN;
  g_autoptr (HlProjection) projection = hl_cli_project (cli, error);
  g_auto (HlPathRows) rows = { 0 };
  g_autoptr (HlPathTree) tree = NULL;
  g_autoptr (HlReport) report = NULL;

  if (projection != NULL)
    tree = make_tree (cli, projection, is_for_people, hl_cli_count_rows (cli, G_MAXUINT32), &rows,
                      error);
  if (tree == NULL)
    return FALSE;
  if (projection->base == NULL)
    for_people[2] = for_people[3];

  report = hl_report_new (cli->format);
  hl_cli_begin_report (report, projection);
  hl_report_begin_rows (report, "tree", is_for_people ? for_people : for_scripts,
                        (is_for_people ? G_N_ELEMENTS (for_people) : G_N_ELEMENTS (for_scripts))
                            - (projection->base == NULL));
  for (guint i = 0; i < rows.nodes->len; i++)
    {
      const HlPathNode *node = hl_path_tree_get (tree, g_array_index (rows.nodes, guint32, i));

      if (is_for_people)
        write_for_people (cli, report, projection, node);
      else
        write_for_scripts (report, projection, node);
      hl_report_end_row (report);
    }
  hl_report_end_rows (report);
  mention_left_out (cli, report, projection, &rows);
  return TRUE;
}

static HlChart *
create_chart (HlCli *cli, HlProjection *projection, GError **error)
{
  HlLabelStyle style = { NULL, !cli->absolute, !cli->full_names };
  guint limit = cli->has_limit ? cli->limit : HL_TREE_CHART_ROWS;
  g_auto (HlPathRows) rows = { 0 };
  g_autoptr (HlPathTree) tree = hl_projection_check_calls (projection, error)
                                    ? make_tree (cli, projection, TRUE, limit, &rows, error)
                                    : NULL;

  return tree != NULL ? hl_tree_chart_new (tree, &rows, &style) : NULL;
}

const HlCliCommand hl_cli_tree_command = { "tree",
                                           N_ ("The call tree, top-down or bottom-up"),
                                           HL_CLI_TAKES_FUNCTION | HL_CLI_TAKES_BASE,
                                           options,
                                           check,
                                           run };

const HlCliExport hl_cli_tree_export
    = { "tree", N_ ("The call tree, top-down or bottom-up"), options, check, create_chart };
