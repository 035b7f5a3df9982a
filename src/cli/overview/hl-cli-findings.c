#include <glib/gi18n.h>

#include "report/overview/hl-findings.h"
#include "cli/hl-cli.h"

static const char *
get_name (const HlProjection *projection, guint32 function)
{
  return function != HL_NONE ? projection->functions[function].name : NULL;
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
  if (json != NULL && finding->kind->write_json != NULL)
    finding->kind->write_json (finding, projection, json);
  hl_report_end_row (report);
}

static gboolean
run (HlCli *cli, GError **error)
{
  static const HlColumn columns[] = {
    { "kind" },        { NULL, N_ ("Finding") },
    { "message", "" }, { "function" },
    { "file" },        { "line" },
    { "thread" },      { "callee" },
    { "cost" },        { "count" },
  };
  g_autoptr (HlProjection) projection = NULL;
  g_autoptr (HlReport) report = NULL;
  g_autoptr (GArray) findings = NULL;

  cli->view_options.filter.skip_idle = !cli->include_idle;
  projection = hl_cli_project (cli, error);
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

  hl_report_begin_rows (report, "findings", columns, G_N_ELEMENTS (columns));
  for (guint i = 0; i < hl_cli_count_rows (cli, findings->len); i++)
    write_row (report, projection, &g_array_index (findings, HlFinding, i));
  hl_report_end_rows (report);
  return TRUE;
}

const HlCliCommand hl_cli_findings_command
    = { "findings", N_ ("What stands out, in plain words"), .run = run };
