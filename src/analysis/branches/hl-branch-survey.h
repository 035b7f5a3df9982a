/* Gathers and ranks the branches of a whole program. */

#pragma once

#include "analysis/branches/hl-branch-change.h"
#include "analysis/code/hl-disassembly.h"

typedef enum
{
  HL_RANK_EXECUTED,
  HL_RANK_EVENNESS, /* by how often a branch did not go its usual way */
  HL_RANK_MISPREDICTED,
  HL_RANK_ONE_SIDED, /* lists only those, then those that never ran */
  HL_RANK_NEVER_RAN, /* lists only those */
  HL_RANK_CHANGE,    /* flipped ones first, then by the executions that changed their way */
  HL_RANK_TAKEN,
  HL_RANK_FUNCTION,
  HL_RANK_PLACE,
} HlBranchRank;

gboolean hl_branch_rank_suits (HlBranchRank rank, const HlProjection *projection);
/* Whether a ranking is worth a thorough survey. */
gboolean hl_branch_rank_is_thorough (HlBranchRank rank);

/* All decisions of a program, without its plain jumps. It never changes. */
typedef struct
{
  HlProjection *projection;
  GArray *branches;       /* HlBranch */
  GArray *pasts;          /* HlBranchPast, for each of them; NULL unless comparing */
  gboolean is_thorough;   /* binaries were searched for the branches that never jumped */
  gboolean lacks_untaken; /* some of those are missing all the same */
  guint n_unaligned;      /* functions whose lines could not be aligned with the base's */
} HlBranchSurvey;

/* With FILES, which may be NULL, the survey is thorough, and slower. A comparison always searches
 * binaries for the branches that have ceased to jump. */
HlBranchSurvey *
hl_branch_survey_new (HlProjection *projection, HlFiles *files, GCancellable *cancellable);
HlBranchSurvey *hl_branch_survey_ref (HlBranchSurvey *self);
void hl_branch_survey_unref (HlBranchSurvey *self);

static inline const HlBranch *
hl_branch_survey_get (const HlBranchSurvey *self, guint32 index)
{
  return &g_array_index (self->branches, HlBranch, index);
}

/* Never NULL: without a base, it is of a branch that never ran. */
const HlBranchPast *hl_branch_survey_get_past (const HlBranchSurvey *self, guint32 index);

/* The indexes (guint32) of the branches, in the order of RANK. */
GArray *hl_branch_survey_rank (const HlBranchSurvey *self, HlBranchRank rank, gboolean reversed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlBranchSurvey, hl_branch_survey_unref)
