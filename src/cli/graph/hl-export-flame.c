#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "charts/graph/hl-flame-picture.h"
#include "cli/hl-cli.h"

#define PAGE_WIDTH 1200

static gboolean is_bottom_up;

static const GOptionEntry options[] = {
  { "bottom-up", 0, 0, G_OPTION_ARG_NONE, &is_bottom_up,
    N_ ("Start from self cost, and show callers below it"), NULL },
  { NULL },
};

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
  return hl_flame_new (whole->projection, is_bottom_up, path, NULL);
}

static HlChart *
create_chart (HlCli *cli, HlProjection *projection, GError **error)
{
  HlLabelStyle style = { NULL, !cli->absolute, !cli->full_names };
  g_autoptr (HlFlame) whole = NULL;
  g_autoptr (HlFlame) flame = NULL;
  HlFlamePicture picture;

  if (!hl_projection_check_calls (projection, error))
    return NULL;
  whole = hl_flame_new (projection, is_bottom_up, NULL, NULL);
  flame = cli->function != NULL ? zoom_to_function (cli, whole, error) : hl_flame_ref (whole);
  if (flame == NULL)
    return NULL;
  if (cli->has_limit)
    hl_flame_cut (flame, cli->limit);
  hl_flame_picture_init (&picture, flame, &style, PAGE_WIDTH);
  return hl_flame_chart_new (&picture);
}

const HlCliExport hl_cli_flame_export = {
  .name = "flame",
  .summary = N_ ("The flame graph, zoomed to the widest frame of --function if that is given"),
  .options = options,
  .create = create_chart,
};
