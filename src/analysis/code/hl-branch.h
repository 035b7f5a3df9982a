/* A branch with its arms and counts. */

#pragma once

#include "profile/hl-details.h"

/* Fewer executions say nothing about a tendency. */
#define HL_MIN_EXECUTIONS_FOR_BIAS 10

typedef enum
{
  HL_BRANCH_CONDITIONAL = 1 << 0,
  HL_BRANCH_SWITCH = 1 << 1,   /* recorded as such: its arms are in order, the default last */
  HL_BRANCH_INDIRECT = 1 << 2, /* jumps from one place to several, as a compiled switch makes */
  HL_BRANCH_JUMP = 1 << 3,

  HL_BRANCH_DECISIONS = HL_BRANCH_CONDITIONAL | HL_BRANCH_SWITCH | HL_BRANCH_INDIRECT,
  HL_BRANCH_ANY = HL_BRANCH_DECISIONS | HL_BRANCH_JUMP,
  HL_BRANCH_ONLY_ARMS
  = 1 << 4, /* with the kinds asked for: faster, but only arms' counts are exact */
} HlBranchKind;

typedef enum
{
  HL_BRANCH_HAS_MISSES = 1 << 0, /* `mispredicted` is known */
  HL_BRANCH_AT_LEAST = 1 << 1,   /* runs in which it fell through may be missing from `executed` */
  HL_BRANCH_RECOVERED = 1 << 2,  /* not recorded, but found in the binary */
} HlBranchFlags;

typedef struct
{
  HlPlace target;
  guint64 count;
  guint32 function;  /* of the target */
  guint number : 24; /* its position in a switch */
  guint is_backward : 1;
} HlBranchArm;

/* One branch site. */
typedef struct
{
  HlPlace place;
  guint64 executed;
  guint64 mispredicted;
  HlBranchArm taken; /* where it jumps and how often; of several arms, the hottest */
  HlBranchArm *arms; /* of a switch or an indirect jump; otherwise NULL */
  guint32 function;
  guint n_arms : 24; /* 1 if `arms` is NULL */
  guint kind : 4;    /* HlBranchKind */
  guint flags : 4;   /* HlBranchFlags */
} HlBranch;

/* How a decision went, in a word. */
typedef enum
{
  HL_BIAS_NEVER_RAN,
  HL_BIAS_ONE_SIDED, /* always the same way */
  HL_BIAS_STRONG,    /* one way at least 9 times in 10 */
  HL_BIAS_MIXED,
  HL_BIAS_EVEN, /* a conditional that went each way at least 4 times in 10 */
} HlBias;

static inline const HlBranchArm *
hl_branch_get_arm (const HlBranch *self, guint index)
{
  return self->arms != NULL ? &self->arms[index] : &self->taken;
}

void hl_branch_copy (HlBranch *copy, const HlBranch *branch);
void hl_branch_clear (HlBranch *self);
/* An empty array of HlBranch that clears its elements. */
GArray *hl_branch_array_new (void);

/* Adds the counts of OTHER, the same site in another context. */
void hl_branch_add (HlBranch *self, const HlBranch *other);
/* Sets `executed` and `taken` from the arms. */
void hl_branch_sum_arms (HlBranch *self);
/* The arms (HlBranchArm) with those that lead to one line joined, unless all do: the hottest first.
 */
GArray *hl_branch_join_arms (const HlBranch *self, gboolean by_line);

/* The share of executions that jumped, or that took the hottest arm. */
double hl_branch_get_taken_share (const HlBranch *self);
/* How often it did not go its usual way: evenness weighted by executions. */
guint64 hl_branch_count_unusual (const HlBranch *self);
HlBias hl_branch_get_bias (const HlBranch *self);

/* By address, then file and line. */
int hl_place_compare (const HlPlace *a, const HlPlace *b);
