#include <glib/gi18n.h>

#include "analysis/source/hl-listing.h"
#include "cli/hl-cli.h"
#include "cli/source/hl-cli-listing.h"
#include "report/hl-format.h"

static const HlColumn columns[] = {
  { "address", N_ ("Address"), TRUE },
  { NULL, N_ ("Share"), TRUE },
  { "self", N_ ("Self"), TRUE },
  { "line", N_ ("Line"), TRUE },
  { "file", NULL, FALSE },
  { "text", N_ ("Instruction"), FALSE },
};

static int
compare_costs (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE ((*(HlRow *const *)b)->now.self, (*(HlRow *const *)a)->now.self);
}

static gboolean by_address;

static GPtrArray *
list_instructions (const HlListing *listing)
{
  GPtrArray *rows = g_ptr_array_new ();

  for (guint i = 0; listing->by_address && i < listing->rows->len; i++)
    {
      HlRow *row = listing->rows->pdata[i];

      if (row->function != HL_NONE)
        g_ptr_array_add (rows, row);
    }
  if (!by_address)
    g_ptr_array_sort (rows, compare_costs);
  return rows;
}

static void
report_row (HlReport *report, const HlListing *listing, const HlRow *row)
{
  const char *text = hl_source_text_get_line (listing->text, row->index);

  hl_report_address (report, row->place.address);
  hl_report_take_text (report, hl_format_value (listing->projection, row->now.self, TRUE));
  hl_report_number (report, row->now.self);
  hl_report_optional (report, row->place.line, 0);
  hl_report_text (report, row->place.file);
  hl_report_text (report, *text != '\0' && !(row->flags & HL_ROW_REMARK) ? text : NULL);
  hl_report_end_row (report);
}

static gboolean
check (HlCli *cli, GError **error)
{
  cli->needs_only_self = cli->function != NULL;
  return TRUE;
}

static gboolean
run (HlCli *cli, GError **error)
{
  g_autoptr (HlProjection) projection = hl_cli_project (cli, error);
  HlListingOptions options = { .machine_code = TRUE, .extra_event = HL_NONE, .is_unlimited = TRUE };
  g_autoptr (HlListing) listing = NULL;
  g_autoptr (HlReport) report = NULL;
  g_autoptr (GPtrArray) rows = NULL;

  if (projection == NULL
      || (listing = hl_cli_make_listing (cli, projection, &options, error)) == NULL)
    return FALSE;
  if (!hl_profile_has (cli->profile, HL_HAS_ADDRESSES))
    hl_cli_warn ("%s", hl_profile_get_advice (cli->profile, HL_HAS_ADDRESSES));
  else if (listing->by_address)
    hl_cli_warn_of_notices (listing);

  rows = list_instructions (listing);
  report = hl_report_new (cli->format);
  hl_report_say (report, "%s", projection->functions[options.function].name);
  if (hl_report_get_json (report) != NULL)
    {
      hl_json_text (hl_report_get_json (report), "event", projection->event->name);
      hl_json_text (hl_report_get_json (report), "function",
                    projection->functions[options.function].name);
    }
  hl_report_begin_rows (report, "instructions", columns, G_N_ELEMENTS (columns));
  for (guint32 i = 0, n = hl_cli_count_rows (cli, rows->len); i < n; i++)
    report_row (report, listing, rows->pdata[i]);
  hl_report_end_rows (report);
  hl_cli_mention_rest (cli, report, rows->len);
  return TRUE;
}

static const GOptionEntry entries[] = {
  { "by-address", 0, 0, G_OPTION_ARG_NONE, &by_address,
    N_ ("List them in the order of the code, not the largest first") },
  HL_CLI_BINARY_OPTION,
  { NULL },
};

const HlCliCommand hl_cli_instructions_command = {
  .name = "instructions",
  .summary = N_ ("List the cost and text of a function’s instructions"),
  .flags = HL_CLI_TAKES_FUNCTION,
  .options = entries,
  .check = check,
  .run = run,
};
