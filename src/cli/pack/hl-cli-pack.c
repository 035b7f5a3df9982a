#include <glib/gi18n.h>
#include <unistd.h>

#include "base/hl-error.h"
#include "base/hl-output.h"
#include "base/hl-text.h"
#include "cli/hl-cli.h"
#include "model/pack/hl-pack.h"

static gboolean only_lists;
static HlPackOmissions omissions;

static const GOptionEntry options[] = {
  { "list", 0, 0, G_OPTION_ARG_NONE, &only_lists, N_ ("List what it would hold, and write nothing"),
    NULL },
  { "no-sources", 0, 0, G_OPTION_ARG_NONE, &omissions.sources,
    N_ ("Leave out the text of source files"), NULL },
  { "no-code", 0, 0, G_OPTION_ARG_NONE, &omissions.code, N_ ("Leave out machine code"), NULL },
  { NULL },
};

static void
print_name (FILE *stream, const char *name)
{
  g_autoptr (GString) line = g_string_new ("  ");

  hl_text_append_printable (line, name);
  fprintf (stream, "%s\n", line->str);
}

static void
print_items (FILE *stream, const char *title, const GArray *items)
{
  g_autofree char *size = g_format_size (hl_pack_measure (items));

  if (items->len > 0)
    fprintf (stream, "%s (%s)\n", title, size);
  for (guint i = 0; i < items->len; i++)
    print_name (stream, g_array_index (items, HlPackItem, i).name);
}

static void
print_contents (FILE *stream, const HlPack *pack)
{
  if (pack->commands != NULL)
    fprintf (stream, "%s\n",
             ngettext ("Command line", "Command lines", g_strv_length (pack->commands)));
  for (char **command = pack->commands; command != NULL && *command != NULL; command++)
    print_name (stream, *command);
  if (!omissions.sources)
    print_items (stream, _ ("Your source files"), pack->sources);
  if (!omissions.code)
    print_items (stream, _ ("Machine code of the functions that ran"), pack->binaries);
  fflush (stream);
}

static gboolean
check (HlCli *cli, GError **error)
{
  if (only_lists || !g_str_equal (cli->output, "-") || !isatty (STDOUT_FILENO))
    return TRUE;
  g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE,
                       _ ("A zip archive is not written to a terminal."));
  return FALSE;
}

static gboolean
run (HlCli *cli, GError **error)
{
  const HlViewOptions *view_options = &cli->view_options;
  g_autoptr (HlPack) pack = NULL;

  /* Whoever gave one would think that the rest is not shared. */
  if (!hl_filter_equal (&view_options->filter, &(HlFilter)HL_FILTER_INIT)
      || hl_transforms_needs_stacks (&view_options->transforms)
      || hl_transforms_hides_any (&view_options->transforms))
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE,
                           _ ("A pack holds the whole profile. Filter or hide when you read it."));
      return FALSE;
    }
  if ((pack = hl_pack_new (cli->profile, view_options, NULL, error)) == NULL)
    return FALSE;

  print_contents (hl_output_is_descriptor (cli->output) && !only_lists ? stderr : stdout, pack);
  if (pack->n_missing > 0 && !omissions.sources)
    hl_cli_warn (ngettext ("%u of your source files was not found; see --source-dir",
                           "%u of your source files were not found; see --source-dir",
                           pack->n_missing),
                 pack->n_missing);
  return only_lists || hl_pack_save (pack, omissions, cli->output, NULL, error);
}

const HlCliCommand hl_cli_pack_command = {
  .name = "pack",
  .summary = N_ ("Write one zip archive that shows the same on any machine"),
  .flags = HL_CLI_NEEDS_OUTPUT,
  .options = options,
  .check = check,
  .run = run,
};
