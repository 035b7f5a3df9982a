/* The command “loops”, and its picture. */

#include <glib/gi18n.h>

#include "charts/branches/hl-loop-chart.h"
#include "cli/hl-cli.h"

/* Keeps the loops of the function that the options name, if any. */
static GArray *
rank_loops (HlCli *cli, const HlLoopSurvey *survey, HlLoopRank rank, GError **error)
{
  g_autoptr (GArray) indexes = hl_loop_survey_rank (survey, rank, FALSE);
  guint32 function, n_kept = 0;

  if (cli->function == NULL && cli->file == NULL && cli->object == NULL)
    return g_steal_pointer (&indexes);
  if ((function = hl_cli_find_function (cli, survey->projection, error)) == HL_NONE)
    return NULL;
  for (guint i = 0; i < indexes->len; i++)
    if (hl_program_loop_at (survey->loops, g_array_index (indexes, guint32, i))->function
        == function)
      g_array_index (indexes, guint32, n_kept++) = g_array_index (indexes, guint32, i);
  return g_array_set_size (g_steal_pointer (&indexes), n_kept);
}

static void
write_table (HlCli *cli, HlReport *report, const HlLoopSurvey *survey, const GArray *indexes)
{
  const HlLoopStyle style = { TRUE, !cli->absolute, !cli->full_names };
  HlColumn columns[HL_N_LOOP_COLUMNS];
  HlLoopColumn ids[HL_N_LOOP_COLUMNS];
  guint n_columns = 0;

  for (HlLoopColumn id = 0; id < HL_N_LOOP_COLUMNS; id++)
    if (hl_loop_column_suits (id, survey))
      {
        columns[n_columns]
            = (HlColumn){ NULL, hl_loop_column_get_title (id), !hl_loop_column_is_text (id) };
        ids[n_columns++] = id;
      }
  hl_report_begin_rows (report, "loops", columns, n_columns);
  for (guint row = 0; row < hl_cli_count_rows (cli, indexes->len); row++)
    {
      for (guint i = 0; i < n_columns; i++)
        {
          g_auto (HlCellContent) cell = { 0 };
          g_autoptr (GString) text = g_string_new (NULL);

          hl_loop_survey_fill_cell (survey, g_array_index (indexes, guint32, row), ids[i], &style,
                                    &cell);
          for (guint depth = 0; depth < cell.depth; depth++)
            g_string_append (text, "· ");
          hl_report_text (report, g_string_append (text, cell.text ?: "")->str);
        }
      hl_report_end_row (report);
    }
  hl_report_end_rows (report);
  hl_cli_mention_rest (cli, report, indexes->len);
}

/* A loop is one loop in all the contexts of its function. */
static gboolean
check (HlCli *cli, GError **error)
{
  cli->view_options.transforms.merge_contexts = TRUE;
  cli->skips_stacks = !hl_transforms_needs_stacks (&cli->view_options.transforms);
  return TRUE;
}

static gboolean
run (HlCli *cli, GError **error)
{
  gboolean is_for_people = cli->format == HL_REPORT_TABLE || cli->format == HL_REPORT_MARKDOWN;
  g_autoptr (HlProjection) projection = hl_cli_project (cli, error);
  g_autoptr (HlLoopSurvey) survey
      = projection != NULL ? hl_loop_survey_new (projection, NULL) : NULL;
  g_autoptr (GArray) indexes
      = survey != NULL ? rank_loops (cli, survey,
                                     is_for_people ? HL_LOOP_RANK_NESTED : HL_LOOP_RANK_SELF, error)
                       : NULL;
  g_autoptr (HlReport) report = NULL;
  g_autofree char *explanation = NULL;

  if (indexes == NULL)
    return FALSE;
  report = hl_report_new (cli->format);
  hl_cli_begin_report (report, projection);
  if (!is_for_people)
    hl_loop_survey_report (survey, indexes, hl_cli_count_rows (cli, indexes->len), report);
  else if (indexes->len > 0)
    write_table (cli, report, survey, indexes);
  else
    hl_report_say (report, "%s", _ ("No loops were found."));
  if ((explanation = hl_loop_survey_explain (survey)) != NULL)
    hl_report_say (report, "%s", explanation);
  if (!is_for_people && survey->has_edited_files)
    hl_cli_warn ("%s", _ ("the remarks on files that were edited since the build are left out"));
  return TRUE;
}

static HlChart *
create_chart (HlCli *cli, HlProjection *projection, GError **error)
{
  g_autoptr (HlLoopSurvey) survey = hl_loop_survey_new (projection, NULL);
  g_autoptr (GArray) indexes = rank_loops (cli, survey, HL_LOOP_RANK_NESTED, error);

  if (indexes == NULL)
    return NULL;
  return hl_loop_chart_new (survey, indexes, cli->has_limit ? cli->limit : HL_GRID_CHART_ROWS,
                            &(HlLoopStyle){ TRUE, !cli->absolute, !cli->full_names }, NULL, error);
}

const HlCliCommand hl_cli_loops_command = {
  .name = "loops",
  .summary = N_ ("List loops, with their costs, iterations and the compiler’s remarks"),
  .flags = HL_CLI_TAKES_FUNCTION | HL_CLI_TAKES_BASE,
  .check = check,
  .run = run,
};

const HlCliExport hl_cli_loops_export
    = { "loops", N_ ("The table of all loops"), .check = check, .create = create_chart };
