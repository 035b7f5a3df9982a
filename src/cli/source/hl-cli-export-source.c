#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "charts/source/hl-listing-chart.h"
#include "cli/source/hl-cli-listing.h"
#include "base/hl-text.h"

static HlListingOptions options;
static HlListingStyle style = { .tint_with_calls = TRUE };
static char *second_event;
static char *inlined_file;

static const GOptionEntry entries[] = {
  { "machine-code", 0, 0, G_OPTION_ARG_NONE, &options.machine_code,
    N_ ("Draw the instructions under their source lines") },
  { "whole-file", 0, 0, G_OPTION_ARG_NONE, &options.whole_file,
    N_ ("Draw all functions of the file") },
  { "inlined", 0, 0, G_OPTION_ARG_STRING, &inlined_file,
    N_ ("Draw the function’s code from this file"), N_ ("FILE") },
  { "jumps", 0, 0, G_OPTION_ARG_NONE, &options.show_jumps, N_ ("Draw unconditional jumps too") },
  { "second-event", 0, 0, G_OPTION_ARG_STRING, &second_event, N_ ("Add a column for this event"),
    N_ ("NAME") },
  { "with-calls", 0, 0, G_OPTION_ARG_NONE, &style.tint_with_calls,
    N_ ("Color lines by their cost with calls, as by default") },
  { "self", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &style.tint_with_calls,
    N_ ("Color lines by their self cost") },
  { "of-function", 0, 0, G_OPTION_ARG_NONE, &options.of_function,
    N_ ("Give shares of the function, not of the program") },
  HL_CLI_BINARY_OPTION,
  { NULL },
};

static HlChart *
create (HlCli *cli, HlProjection *projection, GError **error)
{
  g_autoptr (HlListing) listing = NULL;

  options.file = inlined_file;
  options.extra_event = HL_NONE;
  if (second_event != NULL
      && (options.extra_event = hl_profile_find_event (cli->profile, second_event)) == HL_NONE)
    {
      g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("The profile has no event “%s”"),
                   second_event);
      return NULL;
    }
  if (options.machine_code && !hl_profile_has (cli->profile, HL_HAS_ADDRESSES))
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                           hl_profile_get_advice (cli->profile, HL_HAS_ADDRESSES));
      return NULL;
    }
  if ((listing = hl_cli_make_listing (cli, projection, &options, error)) == NULL)
    return NULL;
  if (inlined_file != NULL && !hl_path_ends_with (listing->file, inlined_file))
    {
      g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("%s has no code from %s"),
                   projection->functions[options.function].name, inlined_file);
      return NULL;
    }

  hl_cli_warn_of_notices (listing);
  style.percent = !cli->absolute;
  style.short_names = !cli->full_names;
  return hl_listing_chart_new (listing, &style, NULL, options.whole_file, error);
}

const HlCliExport hl_cli_source_export = {
  .name = "source",
  .summary = N_ ("A function’s source with its costs, calls and branches"),
  .options = entries,
  .create = create,
};
