#include <glib/gi18n.h>

#include "analysis/code/hl-branch-table.h"
#include "cli/hl-cli.h"
#include "report/hl-format.h"

/* Each target of an indirect jump is a row of its own. */
typedef struct
{
  guint64 executed;
  guint32 branch;
  guint32 arm;
} Row;

typedef struct
{
  const HlProjection *projection;
  const HlBranch *branches;
} Table;

static const HlColumn columns[] = {
  { "executed", N_ ("Executed"), TRUE },
  { NULL, N_ ("Taken"), TRUE },
  { "taken", NULL, TRUE },
  { "mispredicted", N_ ("Mispredicted"), TRUE },
  { "kind", N_ ("Kind"), FALSE },
  { "address", N_ ("Address"), TRUE },
  { "line", N_ ("Line"), TRUE },
  { "target_line", N_ ("To Line"), TRUE },
  { "target_address", NULL, TRUE },
  { "backward", NULL, FALSE },
  { "function", N_ ("Function"), FALSE },
  { "file", N_ ("File"), FALSE },
  { "counts", N_ ("Arms"), FALSE },
};

static int
compare_rows (gconstpointer first, gconstpointer second, gpointer data)
{
  const Table *table = data;
  const Row *a = first, *b = second;
  guint32 function_a, function_b;

  if (a->executed != b->executed)
    return HL_COMPARE (b->executed, a->executed);
  function_a = table->branches[a->branch].function;
  function_b = table->branches[b->branch].function;
  if (function_a == function_b)
    return 0;
  return strcmp (table->projection->functions[function_a].name,
                 table->projection->functions[function_b].name);
}

static GArray *
list_rows (Table *table, guint n_branches)
{
  GArray *rows = g_array_sized_new (FALSE, FALSE, sizeof (Row), n_branches);

  for (guint32 i = 0; i < n_branches; i++)
    {
      const HlBranch *branch = &table->branches[i];
      gboolean splits = branch->kind == HL_BRANCH_INDIRECT;

      for (guint32 arm = 0; arm < (splits ? branch->n_arms : 1u); arm++)
        {
          Row row = { splits ? branch->arms[arm].count : branch->executed, i, arm };

          g_array_append_val (rows, row);
        }
    }
  g_array_sort_with_data (rows, compare_rows, table);
  return rows;
}

static void
report_switch_arms (HlReport *report, const HlBranch *branch)
{
  g_autofree guint64 *counts = g_new (guint64, branch->n_arms);
  HlJson *json = hl_report_get_json (report);

  for (guint i = 0; i < branch->n_arms; i++)
    counts[i] = branch->arms[i].count;
  hl_report_numbers (report, counts, branch->n_arms);
  if (json == NULL)
    return;

  hl_json_begin_array (json, "target_lines");
  for (guint i = 0; i < branch->n_arms; i++)
    if (branch->arms[i].target.line != 0)
      hl_json_number (json, NULL, branch->arms[i].target.line);
    else
      hl_json_text (json, NULL, NULL);
  hl_json_end_array (json);
}

static void
report_count (HlReport *report, gboolean is_known, guint64 count)
{
  if (is_known)
    hl_report_number (report, count);
  else
    hl_report_text (report, NULL);
}

static void
report_row (HlReport *report, const Table *table, const Row *row)
{
  const HlBranch *branch = &table->branches[row->branch];
  const HlBranchArm *arm = hl_branch_get_arm (branch, row->arm);
  gboolean is_conditional = branch->kind == HL_BRANCH_CONDITIONAL;
  gboolean is_switch = branch->kind == HL_BRANCH_SWITCH;

  hl_report_number (report, row->executed);
  hl_report_take_text (report,
                       is_conditional && row->executed > 0 && hl_report_is_for_people (report)
                           ? hl_format_share (hl_branch_get_taken_share (branch))
                           : NULL);
  report_count (report, is_conditional, arm->count);
  report_count (report, is_conditional && (branch->flags & HL_BRANCH_HAS_MISSES),
                branch->mispredicted);
  hl_report_text (report, is_conditional ? "conditional" : is_switch ? "switch" : "jump");
  if (hl_profile_has (table->projection->profile, HL_HAS_BYTECODE))
    hl_report_optional (report, branch->place.address, HL_NO_ADDRESS);
  else
    hl_report_address (report, branch->place.address);
  hl_report_optional (report, branch->place.line, 0);
  hl_report_optional (report, is_switch ? 0 : arm->target.line, 0);
  hl_report_address (report, is_switch ? HL_NO_ADDRESS : arm->target.address);
  hl_report_boolean (report, arm->is_backward);
  hl_report_text (report, table->projection->functions[branch->function].name);
  hl_report_text (report, branch->place.file);
  if (is_switch)
    report_switch_arms (report, branch);
  else
    hl_report_text (report, NULL);
  hl_report_end_row (report);
}

static gboolean
run (HlCli *cli, GError **error)
{
  g_autoptr (HlProjection) projection = hl_cli_project (cli, error);
  g_autoptr (HlReport) report = NULL;
  g_autoptr (GArray) branches = NULL;
  g_autoptr (GArray) rows = NULL;
  guint32 function = HL_NONE;
  Table table;

  if (projection == NULL)
    return FALSE;
  if ((cli->function != NULL || cli->file != NULL || cli->object != NULL)
      && (function = hl_cli_find_function (cli, projection, error)) == HL_NONE)
    return FALSE;

  branches = hl_branch_table_new (projection, function, HL_BRANCH_ANY, NULL);
  table = (Table){ projection, (const HlBranch *)branches->data };
  rows = list_rows (&table, branches->len);

  report = hl_report_new (cli->format);
  if (!hl_profile_has (cli->profile, HL_HAS_BRANCHES))
    hl_report_say (report, "%s", hl_profile_get_advice (cli->profile, HL_HAS_BRANCHES));
  hl_report_begin_rows (report, "branches", columns, G_N_ELEMENTS (columns));
  for (guint32 i = 0, n = hl_cli_count_rows (cli, rows->len); i < n; i++)
    report_row (report, &table, &g_array_index (rows, Row, i));
  hl_report_end_rows (report);
  hl_cli_mention_rest (cli, report, rows->len);
  return TRUE;
}

const HlCliCommand hl_cli_branches_command = {
  .name = "branches",
  .summary = N_ ("List branches, and how often each went which way"),
  .flags = HL_CLI_TAKES_FUNCTION,
  .run = run,
};
