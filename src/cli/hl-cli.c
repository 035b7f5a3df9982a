#include "cli/hl-cli.h"

#include <glib/gi18n.h>

#include "analysis/hl-own-code.h"
#include "base/hl-error.h"
#include "base/hl-text.h"
#include "cli/hl-nearest.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "profile/hl-function-names.h"
#include "profile/hl-plain-names.h"
#include "profile/hl-short-names.h"
#include "profile/hl-name-steps.h"

/* Tables align no wider cells. */
#define LONGEST_NAME 100

/* A table for people stops here unless --limit says otherwise. */
#define DEFAULT_TABLE_ROWS 30

void
hl_cli_print_error (const char *message)
{
  g_autofree char *valid = g_utf8_make_valid (message, -1);
  g_autoptr (GString) line = g_string_new ("heatline-cli: ");

  hl_text_append_printable (line, valid);
  fprintf (stderr, "%s\n", line->str);
}

void
hl_cli_warn (const char *format, ...)
{
  g_autofree char *message = NULL;
  g_autofree char *warning = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  warning = g_strdup_printf (_ ("warning: %s"), message);
  hl_cli_print_error (warning);
}

HlProjection *
hl_cli_project (HlCli *cli, GError **error)
{
  HlProfile *base = cli->base != NULL ? hl_document_get_profile (cli->base) : NULL;
  HlProjection *projection;

  if (cli->format == HL_REPORT_TABLE && !cli->full_names)
    hl_profile_precompute_short_names (cli->profile);
  projection = hl_projection_new (cli->profile, base, &cli->view_options, NULL, error);
  if (projection != NULL && projection->is_capped)
    hl_cli_warn (
        _ ("some sums of %s are more than 64 bits can hold, and are given as the largest number"),
        hl_event_get_brief_label (projection->event));
  return projection;
}

HlProjection *
hl_cli_project_without_idle (HlCli *cli, GError **error)
{
  cli->view_options.filter.skip_idle = !cli->include_idle;
  return hl_cli_project (cli, error);
}

static gboolean
has_short_name (const HlFunction *function, const char *name)
{
  g_autofree char *plain = hl_name_make_plain (function->name);

  return g_str_equal (plain, name);
}

/* Without its suffix or parameters, as people type it: "area" for "area (shapes.krk:3)". */
static guint32
find_by_start (HlCli *cli, const HlProjection *projection)
{
  guint32 found = HL_NONE;

  for (guint32 i = 0; i < projection->n_functions; i++)
    {
      const HlFunction *function = &projection->functions[i];

      if ((hl_function_answers_to (function, cli->function)
           || has_short_name (function, cli->function))
          && hl_projection_lists (projection, i)
          && (cli->file == NULL || hl_path_ends_with (function->file, cli->file))
          && (cli->object == NULL || hl_path_ends_with (function->object, cli->object))
          && (found == HL_NONE || projection->self[i] > projection->self[found]))
        found = i;
    }
  return found;
}

guint32
hl_cli_find_function (HlCli *cli, const HlProjection *projection, GError **error)
{
  g_autoptr (HlNearest) nearest = NULL;
  guint32 found;

  if (cli->function == NULL)
    {
      if (projection->hottest == HL_NONE)
        g_set_error (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("%s has no functions"),
                     projection->profile->name);
      return hl_projection_find_culprit (projection);
    }

  found = hl_projection_find_function (projection, cli->function, cli->file, cli->object);
  if (found == HL_NONE)
    found = find_by_start (cli, projection);
  if (found != HL_NONE)
    return found;

  if (hl_projection_find_function (projection, cli->function, NULL, NULL) != HL_NONE)
    {
      g_set_error (error, HL_ERROR, HL_ERROR_USAGE,
                   _ ("there is no function “%s” in that file or object"), cli->function);
      return HL_NONE;
    }

  nearest = hl_nearest_new (cli->function);
  for (guint32 i = 0; i < projection->n_functions; i++)
    if (hl_projection_lists (projection, i))
      hl_nearest_offer (nearest, projection->functions[i].name);
  hl_nearest_fail (nearest, _ ("there is no function “%s”"), error);
  return HL_NONE;
}

guint32
hl_cli_count_rows (HlCli *cli, guint32 n_rows)
{
  if (cli->has_limit)
    return MIN (n_rows, cli->limit);
  return cli->format == HL_REPORT_JSON || cli->format == HL_REPORT_TSV
             ? n_rows
             : MIN (n_rows, DEFAULT_TABLE_ROWS);
}

void
hl_cli_mention_rest (HlCli *cli, HlReport *report, guint32 n_rows)
{
  guint32 n_left = n_rows - hl_cli_count_rows (cli, n_rows);
  g_autofree char *count = hl_format_count (n_left);

  if (n_left == 0)
    return;
  if (cli->format == HL_REPORT_MARKDOWN)
    hl_report_say (report, "%s", "");
  hl_report_say (
      report,
      ngettext ("… and %s more row; see --limit", "… and %s more rows; see --limit", n_left),
      count);
}

void
hl_cli_begin_report (HlReport *report, const HlProjection *projection)
{
  HlJson *json = hl_report_get_json (report);
  g_autofree char *description = hl_describe_projection (projection);

  if (json != NULL)
    {
      hl_json_text (json, "event", projection->event->name);
      hl_json_number (json, "total", projection->total);
    }
  hl_report_say (report, "%s", description);
  hl_report_say (report, "%s", "");
}

char *
hl_cli_name_function (HlCli *cli, const HlFunction *function)
{
  g_autofree char *name = NULL;

  if (cli->full_names || cli->format == HL_REPORT_JSON || cli->format == HL_REPORT_TSV)
    return g_strdup (function->name);
  name = hl_function_get_short_name (function);
  return hl_name_limit (name, LONGEST_NAME);
}

void
hl_cli_report_origin (HlReport *report, const HlFunction *function)
{
  gboolean is_brief = hl_report_is_for_people (report);

  hl_report_text (report, is_brief ? hl_function_get_short_path (function) : function->file);
  hl_report_text (report, is_brief ? hl_path_get_base (function->object) : function->object);
}
