#include <glib/gi18n.h>

#include "analysis/source/hl-line-table.h"
#include "cli/hl-cli.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "profile/hl-short-names.h"

static const HlColumn columns[] = {
  { NULL, N_ ("Share"), TRUE },
  { "self", N_ ("Self"), TRUE },
  { "file", N_ ("File"), FALSE },
  { "line", N_ ("Line"), TRUE },
  { "function", N_ ("Mostly In"), FALSE },
  /* Only with calls. */
  { NULL, N_ ("With Calls"), TRUE },
  { "inclusive" },
  { "lower_bound" },
};

#define N_CALL_COLUMNS 3
#define PREFETCH_DISTANCE 4L

static gboolean with_calls;

static const GOptionEntry options[] = {
  { "with-calls", 0, 0, G_OPTION_ARG_NONE, &with_calls,
    N_ ("Add each line’s cost with its calls, and sort by that") },
  { 0 },
};

static gboolean
check (HlCli *cli, GError **error)
{
  cli->needs_only_self = !with_calls;
  return TRUE;
}

static gboolean
run (HlCli *cli, GError **error)
{
  g_autoptr (HlProjection) projection = hl_cli_project (cli, error);
  g_autoptr (HlReport) report = NULL;
  g_autoptr (GArray) lines = NULL;
  g_autofree char *caption = NULL;
  guint32 function = HL_NONE;

  if (projection == NULL)
    return FALSE;
  if ((cli->function != NULL || cli->file != NULL || cli->object != NULL)
      && (function = hl_cli_find_function (cli, projection, error)) == HL_NONE)
    return FALSE;

  lines = with_calls ? hl_line_table_new_with_calls (projection, function)
                     : hl_line_table_new (projection, function, NULL);
  report = hl_report_new (cli->format);
  caption = hl_describe_projection (projection);
  hl_report_say (report, "%s", caption);
  if (!hl_profile_has (cli->profile, HL_HAS_LINES))
    hl_report_say (report, "%s", hl_profile_get_advice (cli->profile, HL_HAS_LINES));
  if (hl_report_get_json (report) != NULL)
    hl_json_text (hl_report_get_json (report), "event", projection->event->name);

  hl_report_begin_rows (report, "lines", columns,
                        G_N_ELEMENTS (columns) - (with_calls ? 0 : N_CALL_COLUMNS));
  for (guint32 i = 0, n = hl_cli_count_rows (cli, lines->len); i < n; i++)
    {
      const HlLineCost *line = &g_array_index (lines, HlLineCost, i);

      if (i + 2 * PREFETCH_DISTANCE < n)
        {
          __builtin_prefetch (&projection->functions[line[2 * PREFETCH_DISTANCE].function]);
          __builtin_prefetch (projection->functions[line[PREFETCH_DISTANCE].function].name);
          __builtin_prefetch (line[PREFETCH_DISTANCE].file);
        }
      hl_report_take_text (report, hl_report_is_for_people (report)
                                       ? hl_format_value (projection, line->self, TRUE)
                                       : NULL);
      if (hl_report_is_for_people (report) && projection->event->unit != HL_UNIT_COUNT)
        hl_report_take_text (report, hl_format_value (projection, line->self, FALSE));
      else
        hl_report_number (report, line->self);
      hl_report_text (report, hl_report_is_for_people (report) && !cli->full_names
                                  ? hl_profile_get_short_path (cli->profile, line->file)
                                  : line->file);
      hl_report_optional (report, line->line, 0);
      if (!hl_report_is_for_people (report))
        hl_report_text (report, projection->functions[line->function].name);
      else
        hl_report_take_text (
            report, line->line == 0 && with_calls
                        ? g_strdup (_ ("Code without a line number"))
                        : hl_cli_name_function (cli, &projection->functions[line->function]));
      if (with_calls)
        {
          hl_report_take_text (report, hl_report_is_for_people (report) ? hl_format_mark (
                                           line->is_lower_bound ? HL_MARK_AT_LEAST : HL_MARK_NONE,
                                           hl_format_value (projection, line->inclusive, TRUE))
                                                                        : NULL);
          hl_report_number (report, line->inclusive);
          hl_report_boolean (report, line->is_lower_bound);
        }
      hl_report_end_row (report);
    }
  hl_report_end_rows (report);
  hl_cli_mention_rest (cli, report, lines->len);
  return TRUE;
}

const HlCliCommand hl_cli_lines_command = {
  .name = "lines",
  .summary = N_ ("List the self cost of each source line"),
  .flags = HL_CLI_TAKES_FUNCTION,
  .options = options,
  .check = check,
  .run = run,
};
