#include <glib/gi18n.h>

#include "report/overview/hl-describe-finding.h"
#include "cli/hl-cli.h"

static void
write_row (HlReport *report, const HlProjection *projection, const HlFinding *finding)
{
  hl_report_text (report, hl_finding_get_kind_name (finding));
  hl_report_text (report, hl_finding_get_title (finding));
  hl_report_take_text (report, hl_describe_finding (projection, finding));
  hl_report_text (report, projection->functions[finding->function].name);
  hl_report_text (report, finding->place.file);
  hl_report_optional (report, finding->place.line, 0);
  hl_report_text (report, finding->thread != HL_NONE
                              ? projection->profile->threads[finding->thread].name
                              : NULL);
  hl_report_text (report,
                  finding->callee != HL_NONE ? projection->functions[finding->callee].name : NULL);
  hl_report_optional (report, finding->cost, 0);
  hl_report_optional (report, finding->count, 0);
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
