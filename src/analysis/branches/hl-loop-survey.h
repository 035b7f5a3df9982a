/* Gathers and ranks the loops of a whole program. */

#pragma once

#include "analysis/branches/hl-program-loop.h"

typedef enum
{
  HL_LOOP_RANK_NESTED, /* each under its outer loop, by the self cost of all that it holds */
  HL_LOOP_RANK_SELF,
  HL_LOOP_RANK_INCLUSIVE,
  HL_LOOP_RANK_ENTERED,
  HL_LOOP_RANK_ITERATIONS,
  HL_LOOP_RANK_EACH,
  HL_LOOP_RANK_VECTOR,
  HL_LOOP_RANK_CHANGE,
  HL_LOOP_RANK_PLACE,
  HL_LOOP_RANK_REMARK,
} HlLoopRank;

/* Why code could not be searched for loops. */
typedef enum
{
  HL_LOOP_GAP_FILES, /* its binary, class or source is missing */
  HL_LOOP_GAP_KERNEL,
  HL_LOOP_GAP_GENERATED,
  HL_N_LOOP_GAPS,
} HlLoopGap;

/* The loops that have a cost, or had one in the older run. It never changes. */
typedef struct
{
  HlProjection *projection;
  GArray *loops;               /* HlProgramLoop */
  HlCost gaps[HL_N_LOOP_GAPS]; /* self costs */
  gboolean has_vector_bits;    /* for most of the loops' cost */
  gboolean has_counts;         /* these three hold for any of the loops */
  gboolean has_remarks;
  gboolean has_edited_files;
} HlLoopSurvey;

/* Whether such a profile can tell loops, given its files. */
gboolean hl_profile_has_loops (const HlProfile *profile);

HlLoopSurvey *hl_loop_survey_new (HlProjection *projection, GCancellable *cancellable);
/* Only of the functions whose own code has LEAST_SHARE of the total, and not compared. */
HlLoopSurvey *hl_loop_survey_new_hot (const HlProjection *projection,
                                      double least_share,
                                      GCancellable *cancellable);
HlLoopSurvey *hl_loop_survey_ref (HlLoopSurvey *self);
void hl_loop_survey_unref (HlLoopSurvey *self);

/* The inclusive cost of one iteration; negative if that is unknown. */
double hl_loop_costs_get_each (const HlLoopCosts *self);
/* Of the inclusive cost. A loop that the older run lacks has none, since it may only have moved. */
double hl_loop_survey_get_change (const HlLoopSurvey *self, const HlProgramLoop *loop);

/* The indexes (guint32) of the loops, in the order of RANK. */
GArray *hl_loop_survey_rank (const HlLoopSurvey *self, HlLoopRank rank, gboolean reversed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlLoopSurvey, hl_loop_survey_unref)
