#include "analysis/branches/hl-branch-survey.h"
#include "analysis/source/hl-line-table.h"
#include "support/hl-test.h"
#include "report/hl-search.h"

#define HEAD "positions: instr line\nevents: Ir Bc Bcm\nfl=a.c\nfn=f\n"

static GArray *
list_branches (const char *text, HlProjection **projection)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (text);

  *projection = hl_test_project (profile, NULL);
  return hl_branch_table_new (*projection, HL_NONE, HL_BRANCH_ANY, NULL);
}

static void
test_lines (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_example ();
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
  g_autoptr (GArray) lines = hl_line_table_new (projection, HL_NONE, NULL);
  const HlLineCost *line = (const HlLineCost *)lines->data;
  HlCost sum = 0;

  for (guint i = 0; i < lines->len; i++)
    {
      g_assert_true (i == 0 || line[i].self <= line[i - 1].self);
      sum += line[i].self;
    }
  g_assert_cmpuint (sum, ==, projection->total);
  g_assert_cmpuint (line->function, ==, hl_test_find_function (projection, "interpret"));
}

static void
test_line_of_two_functions (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("events: E\nfl=a.c\nfn=z\n3 4\nfn=b\n3 1\n3 3\nfn=c\n3 2\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
  g_autoptr (GArray) lines = hl_line_table_new (projection, HL_NONE, NULL);

  g_assert_cmpuint (lines->len, ==, 1);
  g_assert_cmpuint (g_array_index (lines, HlLineCost, 0).self, ==, 10);
  g_assert_cmpstr (projection->functions[g_array_index (lines, HlLineCost, 0).function].name, ==,
                   "b");
}

static void
test_executions_come_from_instructions (void)
{
  g_autoptr (HlProjection) projection = NULL;
  g_autoptr (GArray) branches = list_branches (
      HEAD "0x10 5 300 300 7\njcnd=1/100 0x40 9\n0x10 5\njcnd=2/80 0x40 9\n0x10 5\n", &projection);
  const HlBranch *branch = (const HlBranch *)branches->data;

  g_assert_cmpuint (branches->len, ==, 1);
  g_assert_cmpuint (branch->executed, ==, 300);
  g_assert_cmpuint (branch->taken.count, ==, 3);
  g_assert_cmpuint (branch->mispredicted, ==, 7);
  g_assert_cmpuint (branch->flags, ==, HL_BRANCH_HAS_MISSES);
  g_assert_cmpint (hl_branch_get_bias (branch), ==, HL_BIAS_STRONG);
}

static void
test_lines_alone_give_a_lower_bound (void)
{
  g_autoptr (HlProjection) projection = NULL;
  g_autoptr (GArray) branches = list_branches (
      "events: Ir Bc Bcm\nfl=a.c\nfn=f\n5 900 300 7\njcnd=50/100 2\n5\n", &projection);
  const HlBranch *branch = (const HlBranch *)branches->data;

  g_assert_cmpuint (branch->executed, ==, 100);
  g_assert_cmpuint (branch->flags, ==, HL_BRANCH_AT_LEAST);
  g_assert_true (branch->taken.is_backward);
}

static void
test_jumps_from_one_address (void)
{
  g_autoptr (HlProjection) projection = NULL;
  g_autoptr (GArray) branches
      = list_branches (HEAD "jump=5 0x20 6\n0x10 5\njump=9 0x30 7\n0x10 5\n"
                            "jump=2 0x34 6\n0x10 5\njump=1 0x10 5\n0x38 7\n",
                       &projection);
  const HlBranch *branch = (const HlBranch *)branches->data;
  g_autoptr (GArray) arms = hl_branch_join_arms (branch, TRUE);

  g_assert_cmpuint (branches->len, ==, 2);
  g_assert_cmpuint (branch[0].kind, ==, HL_BRANCH_INDIRECT);
  g_assert_cmpuint (branch[0].executed, ==, 16);
  g_assert_cmpuint (branch[0].taken.target.line, ==, 7);
  g_assert_cmpuint (arms->len, ==, 2);
  g_assert_cmpuint (g_array_index (arms, HlBranchArm, 1).count, ==, 7);
  g_assert_cmpuint (branch[1].kind, ==, HL_BRANCH_JUMP);
}

static const HlBranch *
get_first (const HlBranchSurvey *survey, HlBranchRank rank, const char *search)
{
  g_autoptr (GArray) indexes = hl_branch_survey_rank (survey, rank, FALSE);

  hl_search_filter_branches (search ?: "", survey, FALSE, indexes);
  return indexes->len > 0 ? hl_branch_survey_get (survey, g_array_index (indexes, guint32, 0))
                          : NULL;
}

static void
test_rankings (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_example ();
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
  g_autoptr (HlBranchSurvey) survey = hl_branch_survey_new (projection, NULL, NULL);
  const HlBranch *flip = get_first (survey, HL_RANK_EVENNESS, "COIN");

  g_assert_cmpuint (get_first (survey, HL_RANK_EXECUTED, NULL)->executed, ==, 30000);
  g_assert_cmpuint (get_first (survey, HL_RANK_EVENNESS, NULL)->kind, ==, HL_BRANCH_INDIRECT);
  g_assert_cmpuint (flip->place.line, ==, 36);
  g_assert_cmpint (hl_branch_get_bias (flip), ==, HL_BIAS_EVEN);
  g_assert_true (get_first (survey, HL_RANK_MISPREDICTED, "coin") == flip);
  g_assert_cmpint (hl_branch_get_bias (get_first (survey, HL_RANK_ONE_SIDED, NULL)), ==,
                   HL_BIAS_ONE_SIDED);
  g_assert_null (get_first (survey, HL_RANK_EXECUTED, "no such name"));
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/lines/add-up", test_lines);
  g_test_add_func ("/lines/two-functions", test_line_of_two_functions);
  g_test_add_func ("/branches/executions", test_executions_come_from_instructions);
  g_test_add_func ("/branches/lower-bound", test_lines_alone_give_a_lower_bound);
  g_test_add_func ("/branches/indirect", test_jumps_from_one_address);
  g_test_add_func ("/branches/rankings", test_rankings);
  return g_test_run ();
}
