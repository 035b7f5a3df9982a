#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-output.h"
#include "cli/hl-cli.h"
#include "formats/writers/hl-writers.h"

static gboolean flat;
static char *command;

static const GOptionEntry options[] = {
  { "flat", 0, 0, G_OPTION_ARG_NONE, &flat,
    N_ ("Sum all parts and threads into one, for callgrind_annotate"), NULL },
  { "command", 0, 0, G_OPTION_ARG_STRING, &command, N_ ("Name this as the profiled command"),
    N_ ("TEXT") },
  { NULL },
};

static HlWriteFilter
get_filter (const HlProjection *projection)
{
  return (HlWriteFilter){ projection->kept_parts, projection->kept_tracks,
                          projection->view_options.filter.from,
                          projection->view_options.filter.to };
}

static gboolean
write_callgrind (FILE *stream, gpointer data, GError **error)
{
  const HlProjection *projection = data;
  HlWriteFilter filter = get_filter (projection);

  hl_write_callgrind (projection->profile, &filter, &(HlCallgrindOptions){ flat, command }, stream);
  return TRUE;
}

static gboolean
write_edge_counts (FILE *stream, gpointer data, GError **error)
{
  const HlProjection *projection = data;
  HlWriteFilter filter = get_filter (projection);
  guint n_scaled;

  if (!hl_write_edge_counts (projection->profile, &filter, stream, &n_scaled, error))
    return FALSE;

  if (n_scaled > 0)
    hl_cli_warn (ngettext ("The counts of %u method were scaled down to fit Jikes RVM’s counters.",
                           "The counts of %u methods were scaled down to fit Jikes RVM’s counters.",
                           n_scaled),
                 n_scaled);
  return TRUE;
}

static gboolean
write_folded (FILE *stream, gpointer data, GError **error)
{
  const HlProjection *projection = data;
  const HlProfile *profile = projection->profile;
  g_autofree const char **names = g_new0 (const char *, (gsize)profile->n_frames + 1);
  HlWriteFilter filter = get_filter (projection);

  if (!hl_profile_has (profile, HL_HAS_SAMPLES))
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                           _ ("A .folded file needs sampled stacks, and this profile has only sums "
                              "for functions and calls."));
      return FALSE;
    }

  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      guint32 function = hl_projection_map_function (projection, profile->frames[i].function);
      gboolean is_folded
          = profile->frames[i].caller != HL_NONE && !hl_projection_frame_is_call (projection, i);

      if (!is_folded && !hl_projection_hides (projection, function))
        names[i] = projection->functions[function].name;
    }
  hl_write_folded (profile, &filter, projection->event, names, stream);
  return TRUE;
}

static HlWriteFunc
choose_writer (const char *path)
{
  if (hl_output_has_extension (path, "ec"))
    return write_edge_counts;
  return hl_output_has_extension (path, "folded") ? write_folded : write_callgrind;
}

static gboolean
check (HlCli *cli, GError **error)
{
  cli->skips_stacks = choose_writer (cli->output) != write_folded
                      && !hl_transforms_needs_stacks (&cli->view_options.transforms);
  if (choose_writer (cli->output) == write_callgrind || command == NULL)
    return TRUE;

  g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE,
                       _ ("Only a Callgrind file has a place for --command."));
  return FALSE;
}

static gboolean
run (HlCli *cli, GError **error)
{
  HlWriteFunc write = choose_writer (cli->output);
  g_autoptr (HlProjection) projection = NULL;

  if (hl_transforms_needs_stacks (&cli->view_options.transforms))
    {
      g_set_error_literal (
          error, HL_ERROR, HL_ERROR_USAGE,
          _ ("A converted file keeps its stacks whole. Focus, drop or collapse when you read it."));
      return FALSE;
    }
  if (write != write_folded
      && (cli->view_options.transforms.merge_contexts || cli->has_inlined
          || hl_transforms_hides_any (&cli->view_options.transforms)))
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE,
                           _ ("Functions can be merged or hidden only in a .folded file. The other "
                              "formats keep every function as it was measured."));
      return FALSE;
    }

  /* Unless asked otherwise, the file loses no frame. */
  if (write == write_folded && !cli->has_inlined)
    cli->view_options.transforms.inlined = HL_INLINED_ALL;
  /* Readers take a folded stack's number for its samples. */
  if (write == write_folded && !cli->has_event && cli->profile->count_event != HL_NONE)
    cli->view_options.event = cli->profile->count_event;

  /* As after “-o run.out-0*”, where the name of the output was forgotten. */
  if (hl_formats_belongs_with (cli->output, (const char *const *)cli->profile->paths)
      && !hl_output_is_among (cli->output, (const char *const *)cli->profile->paths))
    return hl_output_refuse (cli->output,
                             _ ("it looks like another file of the same run. Name a new file, or "
                                "delete this one first"),
                             error);

  projection = hl_cli_project (cli, error);
  return projection != NULL
         && hl_output_write (cli->output, (const char *const *)cli->profile->paths, write,
                             projection, error);
}

const HlCliCommand hl_cli_convert_command = {
  .name = "convert",
  .summary = N_ ("Write a Callgrind file, or edge counts (.ec) or folded stacks (.folded)"),
  .flags = HL_CLI_NEEDS_OUTPUT,
  .options = options,
  .check = check,
  .run = run,
};
