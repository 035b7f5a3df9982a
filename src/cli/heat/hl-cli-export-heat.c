#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "charts/heat/hl-heat-chart.h"
#include "cli/heat/hl-heat-options.h"

static char *scale_name;

static const GOptionEntry heat_options[] = {
  HL_HEAT_OPTION_ENTRIES,
  { "color-scale", 0, 0, G_OPTION_ARG_STRING, &scale_name,
    N_ ("Color cells on the scale absolute (the default), row, column or log"), N_ ("SCALE") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
parse_scale (int *scale, GError **error)
{
  *scale = HL_HEAT_SCALE_ABSOLUTE;
  return hl_cli_parse_choice ("--color-scale", scale_name, hl_heat_scale_names, scale, error);
}

static gboolean
check_heat (HlCli *cli, GError **error)
{
  int scale;

  return parse_scale (&scale, error) && hl_heat_options_check (cli, error);
}

static HlProjection *
apply_thread_patterns (HlProjection *projection, GError **error)
{
  g_auto (HlFilter) filter = HL_FILTER_INIT;

  if (hl_heat_options.thread_patterns == NULL)
    return hl_projection_ref (projection);
  hl_filter_copy (&filter, &projection->view_options.filter);
  if (!hl_heat_options_filter (projection->profile, &filter, error))
    return NULL;
  return hl_projection_derive (projection, projection->view_options.event, &filter, NULL);
}

static HlChart *
create_heat (HlCli *cli, HlProjection *unmatched, GError **error)
{
  g_autoptr (HlProjection) projection = apply_thread_patterns (unmatched, error);
  g_autoptr (HlHeatTable) table = NULL;
  g_autoptr (HlHeatGrid) grid = NULL;
  HlHeatArrangement arrangement;
  guint32 function = HL_NONE;
  int scale;

  if (projection == NULL || !parse_scale (&scale, error))
    return NULL;
  if (cli->function != NULL)
    {
      function = hl_cli_find_function (cli, projection, error);
      if (function == HL_NONE)
        return NULL;
    }
  table = hl_heat_options_make_table (projection, &arrangement, error);
  if (table == NULL)
    return NULL;

  arrangement.total_only |= hl_heat_table_has_no_threads (table);
  grid = hl_heat_grid_new (table, &arrangement, NULL);
  return hl_heat_chart_new (grid, &(HlHeatStyle){ scale, !cli->absolute, !cli->full_names },
                            cli->has_limit ? cli->limit : HL_HEAT_CHART_ROWS, function, error);
}

const HlCliExport hl_cli_heat_export = {
  .name = "heat",
  .summary = N_ ("The heat table of threads and buckets"),
  .options = heat_options,
  .check = check_heat,
  .create = create_heat,
};
