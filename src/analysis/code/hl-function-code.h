/* The costs, calls and branches of one function, by place. */

#pragma once

#include "analysis/code/hl-branch-table.h"

/* The events shown beside the projection's: one, or the two of a ratio. */
#define HL_N_EXTRA_EVENTS 2

/* The self cost at one place. */
typedef struct
{
  HlPlace place;
  HlCost self;
  HlCost extra[HL_N_EXTRA_EVENTS];
  guint64 runs; /* of the instruction; 0 unless hl_profile_find_execution_event () has an event */
} HlSpot;

/* The calls from one place to one function. */
typedef struct
{
  HlPlace place;
  guint64 count;
  HlCost cost;
  guint32 callee;
  gboolean is_nested; /* see HL_ARC_NESTED */
} HlCallSite;

/* All that was measured in one function. Each array is in the order of hl_place_compare (). */
typedef struct
{
  guint32 function;
  GArray *spots;    /* HlSpot */
  GArray *calls;    /* HlCallSite */
  GArray *branches; /* HlBranch */
} HlFunctionCode;

HlFunctionCode *
hl_function_code_new (const HlProjection *projection, guint32 function, GCancellable *cancellable);
/* The same for one who has read all its BRANCHES already. It takes them. */
HlFunctionCode *hl_function_code_new_with_branches (const HlProjection *projection,
                                                    guint32 function,
                                                    GArray *branches);
void hl_function_code_free (HlFunctionCode *self);
/* The code of FUNCTIONS (guint32) as one, in no order: enough to align the lines of their file. */
HlFunctionCode *hl_function_code_new_joined (const HlProjection *projection,
                                             const GArray *functions,
                                             GCancellable *cancellable);
/* The same, piece by piece. */
HlFunctionCode *hl_function_code_new_empty (void);
void hl_function_code_join (HlFunctionCode *self, const HlFunctionCode *other);

/* The places of its spots, and then of its calls; NULL past the last. */
static inline const HlPlace *
hl_function_code_get_place (const HlFunctionCode *self, guint index)
{
  if (index < self->spots->len)
    return &g_array_index (self->spots, HlSpot, index).place;
  index -= self->spots->len;
  return index < self->calls->len ? &g_array_index (self->calls, HlCallSite, index).place : NULL;
}

/* The index of the first element at ADDRESS or above in one of a function's arrays. */
guint hl_places_find (const GArray *array, guint64 address);
/* That element if it is at ADDRESS; otherwise NULL. */
gpointer hl_places_lookup (const GArray *array, guint64 address);

/* Gives the code of several functions, with one pass over the samples if the profile has those. */
typedef struct _HlCodeReader HlCodeReader;

/* EXTRAS are HL_N_EXTRA_EVENTS projections with the same functions. It, or any, may be NULL. */
HlCodeReader *hl_code_reader_new (const HlProjection *projection,
                                  HlProjection *const *extras,
                                  const guint32 *functions,
                                  guint n_functions,
                                  GCancellable *cancellable);
void hl_code_reader_free (HlCodeReader *self);
/* For blocks: samples always have their addresses, and branches are as HL_BRANCH_ONLY_ARMS. */
HlCodeReader *hl_code_reader_new_for_flow (const HlProjection *projection,
                                           const GArray *functions,
                                           GCancellable *cancellable);
/* Once for each of the reader's functions. */
HlFunctionCode *hl_code_reader_take (HlCodeReader *self, guint32 function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlFunctionCode, hl_function_code_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlCodeReader, hl_code_reader_free)
