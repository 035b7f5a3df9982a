#include "report/branches/hl-branch-cells.h"

#include <glib/gi18n.h>
#include <math.h>

#include "report/branches/hl-branch-words.h"
#include "report/hl-format.h"
#include "base/hl-text.h"
#include "profile/hl-short-names.h"

/* A share closer than this to nothing or to all is a bound, which cannot take a sign. */
#define LEAST_SHOWN_CHANGE 0.001

const char *
hl_branch_column_get_title (HlBranchColumn column)
{
  static const char *const titles[] = {
    N_ ("Function"),
    N_ ("Place"),
    /* Translators: a column: how a branch's executions divide between its ways. */
    N_ ("Split"),
    N_ ("Change"),
    N_ ("Executed"),
    /* Translators: a column: how often a branch did not go its usual way. */
    N_ ("Other Way"),
    N_ ("Mispredicted"),
  };

  return _ (titles[column]);
}

gboolean
hl_branch_column_suits (HlBranchColumn column, const HlProjection *projection)
{
  if (column == HL_BRANCH_COLUMN_MISPREDICTED)
    return hl_profile_has_mispredictions (projection->profile);
  return column != HL_BRANCH_COLUMN_CHANGE || projection->base != NULL;
}

const char *
hl_branch_rank_get_title (HlBranchRank rank)
{
  static const char *const titles[] = {
    N_ ("Most Executed"),    N_ ("Busy and Even"),  N_ ("Most Mispredicted"),
    N_ ("One-Sided"),        N_ ("Never Executed"), N_ ("Most Changed"),
    N_ ("Most Often Taken"), N_ ("By Function"),    N_ ("By Place"),
  };

  return _ (titles[rank]);
}

/* Free its arms. */
static HlBranchFacts
get_facts (const HlBranchSurvey *survey, guint32 index)
{
  const HlBranch *site = hl_branch_survey_get (survey, index);

  return (HlBranchFacts){
    .projection = survey->projection,
    .site = site,
    .arms = site->arms != NULL ? hl_branch_join_arms (site, TRUE) : NULL,
    .past = *hl_branch_survey_get_past (survey, index),
  };
}

void
hl_branch_survey_make_label (const HlBranchSurvey *survey,
                             guint32 index,
                             HlWords words,
                             HlLabel *label)
{
  HlBranchFacts facts = get_facts (survey, index);
  G_GNUC_UNUSED g_autoptr (GArray) arms = (GArray *)facts.arms;

  facts.is_in_table = TRUE;
  hl_branch_make_label (&facts, words, label);
}

static char *
format_change (const HlBranch *branch, const HlBranchPast *past)
{
  double change = hl_branch_get_change (branch, past);
  gboolean is_nearly_all = fabs (change) > 1 - LEAST_SHOWN_CHANGE && fabs (change) < 1;
  g_autofree char *size = hl_format_share (is_nearly_all ? 1 : fabs (change));

  if (past->executed == 0 && branch->executed > 0 && !(branch->flags & HL_BRANCH_RECOVERED))
    /* Translators: of a branch that has no counterpart in the older run. */
    return g_strdup (_ ("unmatched"));
  if (fabs (change) < LEAST_SHOWN_CHANGE)
    return change == 0 ? g_strdup ("") : hl_format_mark (HL_MARK_ESTIMATE, hl_format_count (0));
  return hl_format_mark (is_nearly_all ? HL_MARK_ESTIMATE : HL_MARK_NONE,
                         g_strconcat (change > 0 ? "+" : "−", size, NULL));
}

static char *
format_misses (const HlBranch *branch)
{
  g_autofree char *count = hl_format_runs (branch->mispredicted);
  g_autofree char *share = hl_format_share (hl_share (branch->mispredicted, branch->executed));

  if (!(branch->flags & HL_BRANCH_HAS_MISSES))
    return g_strdup ("");
  return branch->mispredicted > 0 ? g_strconcat (count, " · ", share, NULL)
                                  : g_steal_pointer (&count);
}

static char *
describe (const HlBranchSurvey *survey, guint32 index)
{
  HlBranchFacts facts = get_facts (survey, index);
  G_GNUC_UNUSED g_autoptr (GArray) arms = (GArray *)facts.arms;

  return hl_branch_describe (&facts);
}

char *
hl_branch_survey_format_cell (const HlBranchSurvey *survey,
                              guint32 index,
                              HlBranchColumn column,
                              gboolean short_names)
{
  const HlBranch *branch = hl_branch_survey_get (survey, index);
  const HlFunction *function = &survey->projection->functions[branch->function];

  switch (column)
    {
    case HL_BRANCH_COLUMN_FUNCTION:
      return short_names ? hl_function_get_short_name (function) : g_strdup (function->name);
    case HL_BRANCH_COLUMN_PLACE:
      return hl_format_place (survey->projection->profile, &branch->place);
    case HL_BRANCH_COLUMN_CHANGE:
      return format_change (branch, hl_branch_survey_get_past (survey, index));
    case HL_BRANCH_COLUMN_EXECUTED:
      return hl_branch_format_executed (branch, hl_format_runs);
    case HL_BRANCH_COLUMN_UNUSUAL:
      return hl_format_runs (hl_branch_count_unusual (branch));
    case HL_BRANCH_COLUMN_MISPREDICTED:
      return format_misses (branch);
    default:
      return describe (survey, index);
    }
}

char *
hl_branch_survey_explain (const HlBranchSurvey *survey)
{
  const HlProjection *projection = survey->projection;
  g_autoptr (GString) text = g_string_new (NULL);

  if (hl_profile_has_caveat (projection->profile, HL_CAVEAT_SAMPLED_BRANCHES))
    g_string_append (text,
                     _ ("These counts are sampled, from all threads over the whole recording."));
  else if (survey->lacks_untaken && !hl_profile_can_recover_branches (projection->profile))
    g_string_append (text, _ ("Branches that never jumped are not recorded, and others may have "
                              "run more often than shown."));
  else if (survey->lacks_untaken && survey->is_thorough)
    g_string_append (text, _ ("Branches that never jumped are listed only where the profiled "
                              "binary was found."));
  else if (survey->lacks_untaken)
    g_string_append (text, _ ("Branches that never jumped are not recorded. “One-Sided” looks for "
                              "them in the binaries."));

  if (projection->base != NULL && !hl_profile_has (projection->base->profile, HL_HAS_BRANCHES))
    g_string_append_printf (text, " %s", _ ("The older run has no branches to compare with."));
  else if (survey->n_unaligned > 0)
    {
      g_string_append_c (text, ' ');
      g_string_append_printf (
          text,
          ngettext ("The lines of %u function differ too much from the older run to be aligned.",
                    "The lines of %u functions differ too much from the older run to be aligned.",
                    survey->n_unaligned),
          survey->n_unaligned);
    }
  return text->len > 0 ? g_strdup (g_strchug (text->str)) : NULL;
}
