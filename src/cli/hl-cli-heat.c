#include <glib/gi18n.h>

#include "analysis/timeline/hl-timeline.h"
#include "base/hl-error.h"
#include "cli/heat/hl-heat-options.h"
#include "cli/heat/hl-print.h"

#define DEFAULT_ROW_SAMPLES 100

static gboolean counts;
static gboolean zeros;
static gboolean activity;
static gboolean listing;

static const GOptionEntry options[] = {
  HL_HEAT_OPTION_ENTRIES,
  { "counts", 0, 0, G_OPTION_ARG_NONE, &counts, N_ ("Print counts instead of shares"), NULL },
  { "zeros", 0, 0, G_OPTION_ARG_NONE, &zeros, N_ ("Print zeros instead of blanks"), NULL },
  { "activity", 0, 0, G_OPTION_ARG_NONE, &activity,
    N_ ("Print each thread’s share of every 100 samples, or as many as --bucket-size says"), NULL },
  { "listing", 0, 0, G_OPTION_ARG_NONE, &listing, N_ ("Print every counted sample"), NULL },
  G_OPTION_ENTRY_NULL,
};

static gboolean
check (HlCli *cli, GError **error)
{
  const HlHeatOptions *given = &hl_heat_options;
  gboolean shapes_buckets = given->by != NULL || given->columns != NULL || given->range != NULL
                            || given->slices != NULL || given->object_pattern != NULL
                            || given->function_pattern != NULL || given->sort != NULL
                            || given->total_only;
  const char *problem = NULL;

  if (activity && listing)
    problem = _ ("Give either --activity or --listing");
  else if ((activity || listing) && shapes_buckets)
    problem = _ ("--activity and --listing have no buckets to choose, cut or sort");

  if (problem == NULL)
    return hl_heat_options_check (cli, error);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE, problem);
  return FALSE;
}

static gboolean
lacks_time (const HlProfile *profile, GError **error)
{
  if (hl_profile_has (profile, HL_HAS_TIME)
      || (activity && !hl_profile_has (profile, HL_HAS_SAMPLES) && hl_timeline_suits (profile)))
    return FALSE;
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                       hl_profile_get_advice (profile, HL_HAS_TIME));
  return TRUE;
}

static gboolean
run_activity (HlCli *cli, HlProjection *projection, GError **error)
{
  g_auto (HlHeatQuery) query = HL_HEAT_QUERY_INIT;
  HlHeatArrangement arrangement;

  if (!hl_heat_options_parse (&query, &arrangement, error))
    return FALSE;
  hl_print_activity (cli, projection,
                     query.bucket_size > 0 ? query.bucket_size : DEFAULT_ROW_SAMPLES,
                     arrangement.cutoff, zeros);
  return TRUE;
}

static gboolean
run_distribution (HlCli *cli, HlProjection *projection, GError **error)
{
  HlHeatArrangement arrangement;
  g_autoptr (HlHeatTable) table = hl_heat_options_make_table (projection, &arrangement, error);
  g_autoptr (HlHeatGrid) grid = NULL;

  if (table == NULL)
    return FALSE;
  grid = hl_heat_grid_new (table, &arrangement, NULL);
  hl_print_distribution (cli, grid, zeros);
  return TRUE;
}

static gboolean
run (HlCli *cli, GError **error)
{
  g_autoptr (HlProjection) projection = NULL;

  cli->absolute |= counts;
  if (!hl_heat_options_filter (cli->profile, &cli->view_options.filter, error)
      || ((activity || listing) && lacks_time (cli->profile, error)))
    return FALSE;

  projection = hl_cli_project_without_idle (cli, error);
  if (projection == NULL)
    return FALSE;

  if (activity)
    return run_activity (cli, projection, error);
  if (!listing)
    return run_distribution (cli, projection, error);
  hl_print_listing (cli, projection);
  return TRUE;
}

const HlCliCommand hl_cli_heat_command = {
  .name = "heat",
  .summary = N_ ("Show which thread spends what in each function, object, file or address"),
  .options = options,
  .check = check,
  .run = run,
};
