#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "charts/stacks/hl-flame-picture.h"
#include "cli/hl-cli.h"
#include "charts/stacks/hl-time-picture.h"

#define PAGE_WIDTH 1200
#define PAGE_ROWS 60

static gboolean is_bottom_up;
static gboolean is_by_time;
static gboolean keeps_start;
static char *color_name;
static HlColorBy color_by;

static const GOptionEntry options[] = {
  { "bottom-up", 0, 0, G_OPTION_ARG_NONE, &is_bottom_up,
    N_ ("Start from self cost, and show callers below it"), NULL },
  { "by-time", 0, 0, G_OPTION_ARG_NONE, &is_by_time,
    N_ ("Draw each thread’s stacks in the order of time") },
  { "color", 0, 0, G_OPTION_ARG_STRING, &color_name, N_ ("What the colors of frames tell"),
    "origin|object|cost" },
  { "start-up", 0, 0, G_OPTION_ARG_NONE, &keeps_start,
    N_ ("Fold no frames, not even those above main and a thread’s entry") },
  { NULL },
};

static gboolean
check (HlCli *cli, GError **error)
{
  if (color_name != NULL && !hl_color_by_parse (color_name, &color_by))
    g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE,
                         _ ("--color takes origin, object or cost"));
  else if (is_by_time && (is_bottom_up || cli->function != NULL))
    g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE,
                         _ ("--by-time goes with neither --bottom-up nor --function; narrow it "
                            "with --focus, --from and --to"));
  else
    return TRUE;
  return FALSE;
}

/* A function that was asked for may be among the start-up frames. */
static HlFlameFlags
get_flags (const HlCli *cli)
{
  return (is_bottom_up ? HL_FLAME_BOTTOM_UP : 0) | (keeps_start ? 0 : HL_FLAME_FOLD_CHAINS)
         | (keeps_start || cli->function != NULL ? 0 : HL_FLAME_FOLD_START);
}

static HlChart *
create_time_chart (const HlCli *cli,
                   HlProjection *projection,
                   const HlLabelStyle *style,
                   GError **error)
{
  guint n_rows = cli->has_limit ? cli->limit : keeps_start ? G_MAXUINT : PAGE_ROWS;
  g_autoptr (HlTimeOrder) order
      = hl_time_order_new (projection, NULL, PAGE_WIDTH, n_rows, !keeps_start, NULL, error);
  HlTimePicture picture;
  HlChart *chart;

  if (order == NULL)
    return NULL;
  hl_time_picture_init (&picture, order, style, color_by, PAGE_WIDTH);
  chart = hl_time_chart_new (&picture);
  hl_time_picture_clear (&picture);
  return chart;
}

static HlFlame *
zoom_to_function (HlCli *cli, const HlFlame *whole, GError **error)
{
  guint32 function = hl_cli_find_function (cli, whole->projection, error);
  g_autoptr (GArray) path = NULL;
  guint32 frame;

  if (function == HL_NONE)
    return NULL;
  frame = hl_flame_find (whole, function);
  if (frame == HL_NONE)
    {
      g_set_error (
          error, HL_ERROR, HL_ERROR_NO_DATA,
          _ ("“%s” costs too little, or lies too deep, to have a frame in the flame graph."),
          cli->function);
      return NULL;
    }
  path = hl_flame_get_path (whole, frame);
  return hl_flame_new (whole->projection, get_flags (cli), path, NULL);
}

static HlChart *
create_chart (HlCli *cli, HlProjection *projection, GError **error)
{
  HlLabelStyle style = { NULL, !cli->absolute, !cli->full_names };
  g_autoptr (HlFlame) whole = NULL;
  g_autoptr (HlFlame) flame = NULL;
  HlFlamePicture picture;

  if (is_by_time)
    return create_time_chart (cli, projection, &style, error);
  if (!hl_projection_check_calls (projection, error))
    return NULL;
  whole = hl_flame_new (projection, get_flags (cli), NULL, NULL);
  flame = cli->function != NULL ? zoom_to_function (cli, whole, error) : hl_flame_ref (whole);
  if (flame == NULL)
    return NULL;
  if (cli->has_limit)
    hl_flame_cut (flame, cli->limit);
  hl_flame_picture_init (&picture, flame, &style, color_by, PAGE_WIDTH);
  return hl_flame_chart_new (&picture);
}

const HlCliExport hl_cli_flame_export = {
  .name = "flame",
  .summary = N_ ("The flame graph, zoomed to the widest frame of --function if that is given"),
  .options = options,
  .check = check,
  .create = create_chart,
};
