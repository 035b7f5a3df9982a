#include <glib/gi18n.h>
#include <math.h>

#include "report/overview/hl-finding-words.h"
#include "cli/hl-cli.h"

static const char *
get_name (const HlProjection *projection, guint32 function)
{
  return function != HL_NONE ? projection->functions[function].name : NULL;
}

static void
write_chain (HlJson *json, const HlProjection *projection, const GArray *chain)
{
  hl_json_begin_array (json, "chain");
  for (guint i = 0; chain != NULL && i < chain->len; i++)
    hl_json_text (json, NULL, get_name (projection, g_array_index (chain, guint32, i)));
  hl_json_end_array (json);
}

static void
write_paragraph (HlReport *report, const HlProjection *projection, const HlFinding *finding)
{
  g_autofree char *gain = hl_finding_describe_gain (finding, projection);
  g_autofree char *chain = hl_finding_describe_chain (finding, projection);
  const char *lines[] = { finding->message, chain, finding->advice };

  hl_report_say (report, "%s%s%s", finding->title, gain != NULL ? " · " : "", gain ?: "");
  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    if (lines[i] != NULL)
      hl_report_say (report, "  %s", lines[i]);
}

static void
write_row (HlReport *report, const HlProjection *projection, const HlFinding *finding)
{
  HlJson *json = hl_report_get_json (report);

  hl_report_text (report, finding->kind->name);
  hl_report_text (report, finding->title);
  hl_report_text (report, finding->message);
  hl_report_text (report, get_name (projection, finding->function));
  hl_report_text (report, finding->place.file);
  hl_report_optional (report, finding->place.line, 0);
  hl_report_text (report, finding->thread != HL_NONE
                              ? projection->profile->threads[finding->thread].name
                              : NULL);
  hl_report_text (report, get_name (projection, finding->callee));
  hl_report_optional (report, finding->cost, 0);
  hl_report_optional (report, finding->count, 0);
  hl_report_text (report, projection->profile->events[finding->event].name);
  hl_report_double (report, finding->gain > 0 ? finding->gain : NAN);
  hl_report_text (report, finding->saves_time ? "elapsed"
                                              : projection->profile->events[finding->event].name);
  hl_report_take_text (report, hl_finding_describe_gain (finding, projection));
  hl_report_take_text (report, hl_finding_describe_chain (finding, projection));
  hl_report_text (report, finding->advice);
  hl_report_text (report, finding->absorbed_by != NULL ? finding->absorbed_by->name : NULL);
  if (json != NULL)
    write_chain (json, projection, finding->chain);
  if (json != NULL && finding->kind->write_json != NULL)
    finding->kind->write_json (finding, projection, json);
  hl_report_end_row (report);
}

static gboolean
run (HlCli *cli, GError **error)
{
  static const HlColumn columns[] = {
    { "kind" },
    { NULL, N_ ("Finding") },
    { "message", "" },
    { "function" },
    { "file" },
    { "line" },
    { "thread" },
    { "callee" },
    { "cost" },
    { "count" },
    { "event" },
    { "gain" },
    { "gain_event" },
    { NULL, N_ ("Gain") },
    { NULL, N_ ("Calls") },
    { "advice", N_ ("What to try") },
    { "absorbed_by" },
  };
  g_autoptr (HlProjection) projection = NULL;
  g_autoptr (HlReport) report = NULL;
  g_autoptr (GArray) findings = NULL;

  projection = hl_cli_project_without_idle (cli, error);
  if (projection == NULL)
    return FALSE;
  findings = hl_findings_new (projection, NULL);

  report = hl_report_new (cli->format);
  hl_cli_begin_report (report, projection);
  if (findings->len == 0 && hl_report_is_for_people (report))
    {
      hl_report_say (report, "%s", _ ("Nothing stands out."));
      return TRUE;
    }

  /* People get each cause once. */
  while (hl_report_is_for_people (report)
         && g_array_index (findings, HlFinding, findings->len - 1).absorbed_by != NULL)
    g_array_set_size (findings, findings->len - 1);
  for (guint i = 0; cli->format == HL_REPORT_TABLE && i < hl_cli_count_rows (cli, findings->len);
       i++)
    {
      if (i > 0)
        hl_report_say (report, "%s", "");
      write_paragraph (report, projection, &g_array_index (findings, HlFinding, i));
    }
  if (cli->format == HL_REPORT_TABLE)
    return TRUE;

  hl_report_begin_rows (report, "findings", columns, G_N_ELEMENTS (columns));
  for (guint i = 0; i < hl_cli_count_rows (cli, findings->len); i++)
    write_row (report, projection, &g_array_index (findings, HlFinding, i));
  hl_report_end_rows (report);
  return TRUE;
}

const HlCliCommand hl_cli_findings_command
    = { "findings", N_ ("What stands out, in plain words"), HL_CLI_TAKES_BASE, .run = run };
