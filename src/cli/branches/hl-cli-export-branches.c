#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "charts/branches/hl-branch-chart.h"
#include "cli/hl-cli.h"

/* In the order of HlBranchRank. */
static const char *const rank_names[] = {
  "executed", "even", "mispredicted", "one-sided", "never", "change", NULL,
};

static char *rank_name;
static HlBranchRank rank;

static const GOptionEntry entries[] = {
  { "rank", 0, 0, G_OPTION_ARG_STRING, &rank_name, N_ ("Which branches come first"),
    "executed|even|mispredicted|one-sided|never|change" },
  { NULL },
};

static gboolean
check (HlCli *cli, GError **error)
{
  g_autofree char *names = g_strjoinv (", ", (char **)rank_names);

  for (rank = 0; rank_names[rank] != NULL; rank++)
    if (rank_name == NULL || g_str_equal (rank_name, rank_names[rank]))
      return TRUE;
  g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("--rank takes one of these: %s"), names);
  return FALSE;
}

static HlChart *
create (HlCli *cli, HlProjection *projection, GError **error)
{
  g_autoptr (HlBranchSurvey) survey = NULL;
  g_autoptr (GArray) indexes = NULL;

  if (rank_name == NULL && projection->base != NULL)
    rank = HL_RANK_CHANGE;
  if (!hl_branch_rank_suits (rank, projection))
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE,
                           rank == HL_RANK_CHANGE ? _ ("Ranking by change needs --base")
                           : rank == HL_RANK_MISPREDICTED
                               ? _ ("Ranking by mispredictions needs the events Bc and Bcm")
                               : _ ("The profile does not record branches that never ran"));
      return NULL;
    }

  survey = hl_branch_survey_new (
      projection, hl_branch_rank_is_thorough (rank) ? cli->view_options.files : NULL, NULL);
  indexes = hl_branch_survey_rank (survey, rank, FALSE);
  return hl_branch_chart_new (survey, indexes, rank,
                              cli->has_limit ? cli->limit : HL_GRID_CHART_ROWS, !cli->full_names,
                              NULL, error);
}

const HlCliExport hl_cli_branches_export = {
  .name = "branches",
  .summary = N_ ("The table of all branches"),
  .options = entries,
  .check = check,
  .create = create,
};
