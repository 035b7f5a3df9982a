/* The words and figures of a branch, for people. */

#pragma once

#include "analysis/branches/hl-branch-change.h"
#include "analysis/branches/hl-loops.h"
#include "report/hl-label.h"

/* All that can be said of a branch. */
typedef struct
{
  const HlProjection *projection;
  const HlBranch *site;
  const GArray *arms; /* joined; NULL for a single one */
  HlLoop loop;
  HlBranchPast past;
  gboolean by_address;  /* name targets by address even where they have a line */
  gboolean is_in_table; /* where counts have columns of their own */
} HlBranchFacts;

/* "0x4011ec", or "@36" in bytecode. */
char *hl_format_address (const HlProfile *profile, guint64 address);
/* "crew.c:31", or else the address. */
char *hl_format_place (const HlProfile *profile, const HlPlace *place);
/* A count of executions: whole while that is short. */
char *hl_format_runs (guint64 count);

/* With "≥" where that is due. */
char *hl_branch_format_executed (const HlBranch *site, char *(*format) (guint64));

void hl_branch_make_label (const HlBranchFacts *facts, HlWords words, HlLabel *label);
/* For the row to which one of the joined arms leads. */
void
hl_branch_make_arm_label (const HlBranchFacts *facts, guint arm, HlWords words, HlLabel *label);
/* Lines of plain text with exact counts. */
char *hl_branch_describe (const HlBranchFacts *facts);
/* Whether it is mispredicted so often that its label always says so. */
gboolean hl_branch_is_often_missed (const HlBranch *site);
