#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "charts/graph/hl-graph-layout.h"
#include "cli/hl-cli.h"

#define UNSET G_MININT

/* A page is a little roomier than the window's view. */
static const HlGraphRoom page = { 1100, 800 };

static int budget = HL_GRAPH_DEFAULT_BUDGET;
static int caller_depth = UNSET;
static int callee_depth = UNSET;

static const GOptionEntry options[] = {
  { "nodes", 0, 0, G_OPTION_ARG_INT, &budget, N_ ("Show at most N functions (default: 40)"), "N" },
  { "callers", 0, 0, G_OPTION_ARG_INT, &caller_depth,
    N_ ("Show N levels of callers around the function (default: 2)"), "N" },
  { "callees", 0, 0, G_OPTION_ARG_INT, &callee_depth,
    N_ ("Show N levels of callees around the function (default: 3)"), "N" },
  { NULL },
};

static gboolean
check_options (HlCli *cli, GError **error)
{
  if (budget < 1 || budget > HL_GRAPH_MAX_BUDGET)
    g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("--nodes must be from 1 to %d."),
                 HL_GRAPH_MAX_BUDGET);
  else if ((caller_depth < 0 && caller_depth != UNSET)
           || (callee_depth < 0 && callee_depth != UNSET))
    g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE,
                         _ ("--callers and --callees cannot be negative."));
  else
    return TRUE;
  return FALSE;
}

static HlChart *
create_chart (HlCli *cli, HlProjection *projection, GError **error)
{
  HlLabelStyle style = { NULL, !cli->absolute, !cli->full_names };
  HlGraphOptions wanted = {
    .center = HL_NONE,
    .caller_depth = caller_depth == UNSET ? HL_GRAPH_DEFAULT_CALLERS : caller_depth,
    .callee_depth = callee_depth == UNSET ? HL_GRAPH_DEFAULT_CALLEES : callee_depth,
    .budget = budget,
  };
  g_autoptr (HlGraphLayout) layout = NULL;

  if (cli->function != NULL || caller_depth != UNSET || callee_depth != UNSET)
    {
      wanted.center = hl_cli_find_function (cli, projection, error);
      if (wanted.center == HL_NONE)
        return NULL;
    }
  layout = hl_graph_layout_fit (projection, &wanted, &style, &page, NULL, error);
  return layout != NULL ? hl_graph_chart_new (layout) : NULL;
}

const HlCliExport hl_cli_graph_export = {
  .name = "graph",
  .summary = N_ ("The call graph of the whole program, or around --function; also as .dot"),
  .options = options,
  .check = check_options,
  .create = create_chart,
};
