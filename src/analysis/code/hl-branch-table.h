/* Sums a profile's jump records into branches. */

#pragma once

#include "analysis/hl-projection.h"
#include "analysis/code/hl-branch.h"

/* BRANCH lasts only for the call. */
typedef void (*HlBranchFunc) (const HlBranch *branch, gpointer data);

/* Each branch site of one of KINDS in FUNCTION, or in the whole program for HL_NONE, by function
 * and then by place. It needs memory for one function's branches only. */
void hl_projection_foreach_branch (const HlProjection *projection,
                                   guint32 function,
                                   HlBranchKind kinds,
                                   HlBranchFunc func,
                                   gpointer data,
                                   GCancellable *cancellable);

/* The same, as an array of HlBranch. */
GArray *hl_branch_table_new (const HlProjection *projection,
                             guint32 function,
                             HlBranchKind kinds,
                             GCancellable *cancellable);

/* Whether the profile counts mispredicted conditionals. */
gboolean hl_profile_has_mispredictions (const HlProfile *profile);
/* The recorded event that counts how often each instruction ran, or HL_NONE. */
guint32 hl_profile_find_execution_event (const HlProfile *profile);
/* The cost of a recorded or derived EVENT in a record of sums; 0 for HL_NONE. */
HlCost hl_detail_get_cost (const HlDetail *detail, const HlProfile *profile, guint32 event);
