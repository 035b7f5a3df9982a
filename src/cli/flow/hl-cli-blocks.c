/* The command “blocks”, and its picture. */

#include <glib/gi18n.h>

#include "charts/flow/hl-flow-layout.h"
#include "cli/hl-cli-code.h"

static gboolean machine_code;

static const GOptionEntry options[] = {
  HL_CLI_BINARY_OPTION,
  { NULL },
};

static const GOptionEntry export_options[] = {
  { "machine-code", 0, 0, G_OPTION_ARG_NONE, &machine_code,
    N_ ("Show instructions instead of source lines") },
  HL_CLI_BINARY_OPTION,
  { NULL },
};

static void
write_blocks (HlCli *cli, HlReport *report, const HlBlocks *blocks)
{
  static const HlColumn columns[] = {
    { "address", N_ ("Address") }, { "end", N_ ("End") },
    { "self", N_ ("Self"), TRUE }, { "executed", N_ ("Executed"), TRUE },
    { "line", N_ ("Line"), TRUE },
  };

  hl_report_begin_rows (report, "blocks", columns, G_N_ELEMENTS (columns));
  for (guint i = 0; i < hl_cli_count_rows (cli, blocks->blocks->len); i++)
    {
      const HlBlock *block = hl_blocks_get (blocks, i);

      hl_report_address (report, block->address);
      hl_report_address (report, block->end);
      hl_report_number (report, block->self);
      if (blocks->has_runs)
        hl_report_number (report, block->executed);
      else
        hl_report_text (report, NULL);
      hl_report_optional (report,
                          g_array_index (blocks->steps, HlStep, block->first_step).place.line, 0);
      hl_report_end_row (report);
    }
  hl_report_end_rows (report);
  hl_cli_mention_rest (cli, report, blocks->blocks->len);
}

static void
write_edges (HlCli *cli, HlReport *report, const HlBlocks *blocks)
{
  static const HlColumn columns[]
      = { { "from", N_ ("From") }, { "to", N_ ("To") }, { "count", N_ ("Count"), TRUE } };

  hl_report_say (report, "%s", "");
  hl_report_begin_rows (report, "edges", columns, G_N_ELEMENTS (columns));
  for (guint i = 0; i < blocks->edges->len; i++)
    {
      const HlBlockEdge *edge = &g_array_index (blocks->edges, HlBlockEdge, i);

      if (MAX (edge->from, edge->to) >= hl_cli_count_rows (cli, blocks->blocks->len))
        continue;
      hl_report_address (report, hl_blocks_get (blocks, edge->from)->address);
      hl_report_address (report, hl_blocks_get (blocks, edge->to)->address);
      if (blocks->has_counts)
        hl_report_number (report, edge->count);
      else
        hl_report_text (report, NULL);
      hl_report_end_row (report);
    }
  hl_report_end_rows (report);
}

static gboolean
run (HlCli *cli, GError **error)
{
  g_autoptr (HlProjection) projection = hl_cli_project (cli, error);
  guint32 function = projection != NULL ? hl_cli_find_code (cli, projection, error) : HL_NONE;
  g_autoptr (HlBlocks) blocks
      = function != HL_NONE ? hl_blocks_new (projection, function, NULL, error) : NULL;
  g_autoptr (HlReport) report = NULL;
  g_autofree char *name = NULL;

  if (blocks == NULL)
    return FALSE;
  report = hl_report_new (cli->format);
  name = hl_cli_name_function (cli, &projection->functions[function]);
  hl_cli_begin_report (report, projection);
  hl_report_say (report, "%s", name);
  if (hl_report_get_json (report) != NULL)
    hl_json_text (hl_report_get_json (report), "function", name);
  write_blocks (cli, report, blocks);
  /* One TSV file is one table. */
  if (cli->format != HL_REPORT_TSV)
    write_edges (cli, report, blocks);
  return TRUE;
}

static HlChart *
create_chart (HlCli *cli, HlProjection *projection, GError **error)
{
  HlFlowOptions flow = { hl_cli_find_code (cli, projection, error),
                         cli->has_limit ? cli->limit : HL_FLOW_USUAL_BLOCKS, machine_code };
  HlLabelStyle style = { NULL, !cli->absolute, !cli->full_names };
  g_autoptr (HlFlowLayout) layout
      = flow.function != HL_NONE ? hl_flow_layout_new (projection, &flow, &style, NULL, error)
                                 : NULL;

  return layout != NULL ? hl_flow_chart_new (layout) : NULL;
}

const HlCliCommand hl_cli_blocks_command
    = { "blocks", N_ ("A function’s basic blocks and the edges between them"),
        HL_CLI_TAKES_FUNCTION, options, .run = run };

const HlCliExport hl_cli_flow_export
    = { "flow", N_ ("A function’s control-flow graph"), export_options, .create = create_chart };
