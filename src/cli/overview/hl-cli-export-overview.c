#include <glib/gi18n.h>

#include "charts/overview/hl-overview-chart.h"
#include "cli/hl-cli.h"

static HlChart *
create (HlCli *cli, HlProjection *projection, GError **error)
{
  g_autoptr (HlOverview) overview
      = hl_overview_new (projection, cli->has_limit ? cli->limit : HL_OVERVIEW_CHART_ROWS, NULL);

  return hl_overview_chart_new (overview, !cli->absolute, !cli->full_names, NULL);
}

const HlCliExport hl_cli_overview_export = {
  .name = "overview",
  .summary = N_ ("The top functions and the findings"),
  .create = create,
};
