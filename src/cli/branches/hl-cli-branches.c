#include <glib/gi18n.h>

#include "analysis/code/hl-branch-table.h"
#include "base/hl-sort.h"
#include "cli/hl-cli.h"
#include "report/hl-format.h"

#define ROWS_AHEAD 8

/* Each target of an indirect jump is a row of its own. */
typedef struct
{
  guint64 executed;
  guint32 branch;
  guint32 arm;
  guint32 function;
} Row;

typedef struct
{
  const HlProjection *projection;
  const HlBranch *branches;
  const GArray *rows;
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

static HlSortKey
get_count_key (gconstpointer row, gpointer data)
{
  return (HlSortKey){ ~((const Row *)row)->executed };
}

static HlSortKey
get_whole_key (gconstpointer item, gpointer ranks)
{
  const Row *row = item;

  return (HlSortKey){ ~row->executed, ((guint32 *)ranks)[row->function] };
}

static HlSortKey
get_name_key (gconstpointer function, gpointer functions)
{
  const char *name = ((const HlFunction *)functions)[*(const guint32 *)function].name;
  guint64 words[2] = { 0 };

  memcpy (words, name, strnlen (name, sizeof words));
  return (HlSortKey){ GUINT64_FROM_BE (words[0]), GUINT64_FROM_BE (words[1]) };
}

static int
compare_names (gconstpointer a, gconstpointer b, gpointer data)
{
  const HlFunction *functions = data;

  return strcmp (functions[*(const guint32 *)a].name, functions[*(const guint32 *)b].name);
}

/* By count, and the first N_SHOWN then by the name of their function. */
static void
sort_rows (const HlProjection *projection, GArray *array, guint n_shown)
{
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint32 *ranks = g_new0 (guint32, (gsize)projection->n_functions + 1);
  Row *rows = (Row *)array->data;
  guint n = 0;

  if (n_shown < array->len)
    hl_sort_by_key (rows, array->len, sizeof (Row), get_count_key, NULL, NULL, NULL);
  for (; n < array->len && (n < n_shown || (n > 0 && rows[n].executed == rows[n - 1].executed));
       n++)
    if (ranks[rows[n].function]++ == 0)
      g_array_append_val (functions, rows[n].function);
  hl_sort_by_key (functions->data, functions->len, sizeof (guint32), get_name_key, compare_names,
                  (gpointer)projection->functions, NULL);
  for (guint i = 0; i < functions->len; i++)
    ranks[g_array_index (functions, guint32, i)] = i;
  hl_sort_by_key (rows, n, sizeof (Row), get_whole_key, NULL, ranks, NULL);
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
          Row row
              = { splits ? branch->arms[arm].count : branch->executed, i, arm, branch->function };

          g_array_append_val (rows, row);
        }
    }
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

/* Each step needs what the one before has fetched. */
G_ALWAYS_INLINE static inline void
prefetch_rows (const Table *table, const Row *row, guint32 n_left)
{
  const HlFunction *functions = table->projection->functions;
  const HlBranch *far = &table->branches[row[MIN (3 * ROWS_AHEAD, n_left - 1)].branch];
  const HlBranch *nearer = &table->branches[row[MIN (2 * ROWS_AHEAD, n_left - 1)].branch];
  const HlBranch *near = &table->branches[row[MIN (ROWS_AHEAD, n_left - 1)].branch];

  __builtin_prefetch (far);
  __builtin_prefetch ((const char *)(far + 1) - 1);
  __builtin_prefetch (&functions[nearer->function]);
  __builtin_prefetch (functions[near->function].name);
}

static void
report_row (HlReport *report, guint32 index, gconstpointer data)
{
  const Table *table = data;
  const Row *row = &g_array_index (table->rows, Row, index);
  const HlBranch *branch = &table->branches[row->branch];
  const HlBranchArm *arm = hl_branch_get_arm (branch, row->arm);
  gboolean is_conditional = branch->kind == HL_BRANCH_CONDITIONAL;
  gboolean is_switch = branch->kind == HL_BRANCH_SWITCH;

  prefetch_rows (table, row, table->rows->len - index);
  hl_report_number (report, row->executed);
  hl_report_take_text (report,
                       is_conditional && row->executed > 0 && hl_report_is_for_people (report)
                           ? hl_format_share (hl_branch_get_taken_share (branch))
                           : NULL);
  hl_report_number_if (report, is_conditional, arm->count);
  hl_report_number_if (report, is_conditional && (branch->flags & HL_BRANCH_HAS_MISSES),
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
check (HlCli *cli, GError **error)
{
  cli->needs_only_self = TRUE;
  return TRUE;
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
  table.rows = rows = list_rows (&table, branches->len);
  sort_rows (projection, rows, hl_cli_count_rows (cli, rows->len));

  report = hl_report_new (cli->format);
  if (!hl_profile_has (cli->profile, HL_HAS_BRANCHES))
    hl_report_say (report, "%s", hl_profile_get_advice (cli->profile, HL_HAS_BRANCHES));
  hl_report_begin_rows (report, "branches", columns, G_N_ELEMENTS (columns));
  hl_report_rows (report, hl_cli_count_rows (cli, rows->len), report_row, &table);
  hl_report_end_rows (report);
  hl_cli_mention_rest (cli, report, rows->len);
  return TRUE;
}

const HlCliCommand hl_cli_branches_command = {
  .name = "branches",
  .summary = N_ ("List branches, and how often each went which way"),
  .flags = HL_CLI_TAKES_FUNCTION,
  .check = check,
  .run = run,
};
