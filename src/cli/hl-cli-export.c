#include "cli/hl-cli-export.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "hl-config.h"

#define DECLARE_EXPORT(name) extern const HlCliExport hl_cli_##name##_export;
#define LIST_EXPORT(name) &hl_cli_##name##_export,

HL_FOR_EACH_OF_EXPORTS (DECLARE_EXPORT)

static const HlCliExport *const exports[] = { HL_FOR_EACH_OF_EXPORTS (LIST_EXPORT) NULL };

static const HlCliExport *chosen;
static char *scale_text;
static double scale = 2;
static gboolean dark;

static const GOptionEntry options[] = {
  { "scale", 0, 0, G_OPTION_ARG_STRING, &scale_text, N_ ("Pixels to a unit in a PNG; 2 by default"),
    N_ ("FACTOR") },
  { "dark", 0, 0, G_OPTION_ARG_NONE, &dark, N_ ("Draw on a dark background") },
  { 0 },
};

/* The kind normally comes first, but options may stand before it. */
static char **
find_kind (char **arguments)
{
  for (char **argument = arguments + 1; *argument != NULL; argument++)
    for (const HlCliExport *const *each = exports; *each != NULL; each++)
      if (g_str_equal (*argument, (*each)->name)
          && (argument == arguments + 1 || !g_str_has_prefix (argument[-1], "-")
              || argument[1] != NULL))
        {
          chosen = *each;
          return argument;
        }
  return NULL;
}

gboolean
hl_cli_export_choose (GOptionContext *context, char **arguments, char **usage, GError **error)
{
  g_autoptr (GString) kinds = g_string_new (NULL);
  g_autoptr (GString) summary = g_string_new (_ (hl_cli_export_command.summary));
  g_autofree char *command = *usage;
  char **kind = find_kind (arguments);

  if (kind != NULL)
    {
      *usage = g_strjoin (" ", command, chosen->name, NULL);
      g_free (*kind);
      memmove (kind, kind + 1, (g_strv_length (kind + 1) + 1) * sizeof *kind);
      g_option_context_set_summary (context, _ (chosen->summary));
      if (chosen->options != NULL)
        g_option_context_add_main_entries (context, chosen->options, GETTEXT_PACKAGE);
      return TRUE;
    }

  g_string_append_c (summary, '\n');
  for (const HlCliExport *const *each = exports; *each != NULL; each++)
    {
      g_string_append_printf (kinds, "%s%s", kinds->len > 0 ? "|" : "", (*each)->name);
      g_string_append_printf (summary, "\n  %-12s%s", (*each)->name, _ ((*each)->summary));
    }
  *usage = g_strjoin (" ", command, kinds->str, NULL);
  g_option_context_set_summary (context, summary->str);

  if (g_strv_contains ((const char *const *)arguments, "--help")
      || g_strv_contains ((const char *const *)arguments, "-h"))
    return TRUE;
  g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("name the chart to export: %s"), kinds->str);
  return FALSE;
}

static gboolean
check (HlCli *cli, GError **error)
{
  char *end = NULL;

  if (scale_text != NULL)
    scale = g_ascii_strtod (scale_text, &end);
  if ((end != NULL && *end != '\0') || !(scale >= 0.1 && scale <= 16))
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE,
                           _ ("--scale takes a number from 0.1 to 16"));
      return FALSE;
    }
  return chosen != NULL && (chosen->check == NULL || chosen->check (cli, error));
}

static gboolean
run (HlCli *cli, GError **error)
{
  g_autoptr (HlProjection) projection = NULL;
  g_autoptr (HlChart) chart = NULL;

  projection = hl_cli_project_without_idle (cli, error);
  if (projection == NULL)
    return FALSE;
  chart = chosen->create (cli, projection, error);
  return chart != NULL
         && hl_chart_export (chart, cli->output, hl_palette_get (dark, FALSE), scale, error);
}

const HlCliCommand hl_cli_export_command = {
  "export",
  N_ ("Draw a chart as PNG, SVG or PDF"),
  HL_CLI_TAKES_FUNCTION | HL_CLI_TAKES_BASE | HL_CLI_NEEDS_OUTPUT,
  options,
  check,
  run,
};
