/* The costs of functions and calls that a graph is trimmed by: of all samples, or of some. */

#pragma once

#include "analysis/hl-projection.h"

/* Functions, their costs and the calls between them, indexed as in a projection. */
typedef struct
{
  guint32 n_functions;
  HlCost total;
  HlCost *self;
  HlCost *inclusive;
  HlCost *ceiling;  /* the most that the inclusive cost can be, where that is only a lower bound */
  HlCost *uncalled; /* the part of the inclusive cost that no other function's call explains */

  HlArc *arcs;
  guint32 n_arcs;
  guint32 *first_callee;
  guint32 *first_caller;
  guint32 *caller_arcs;

  gboolean weighs_counts; /* no call has a cost, so counts tell which matter */
  gboolean is_borrowed;
} HlCallCosts;

/* Borrows most of its arrays from PROJECTION. */
void hl_call_costs_init (HlCallCosts *self, const HlProjection *projection);
/* Only the samples that have FUNCTION on their stack. PROJECTION has a call tree. */
void
hl_call_costs_init_around (HlCallCosts *self, const HlProjection *projection, guint32 function);
/* The larger of two runs everywhere, so that what matters in either has weight. */
void hl_call_costs_init_union (HlCallCosts *self,
                               const HlCallCosts *call_costs,
                               const HlCallCosts *base,
                               double base_scale);
void hl_call_costs_clear (HlCallCosts *self);

typedef enum
{
  HL_TOWARD_CALLEES,
  HL_TOWARD_CALLERS,
} HlToward;

static inline guint32
hl_call_costs_count_arcs (const HlCallCosts *self, guint32 function, HlToward toward)
{
  const guint32 *first = toward == HL_TOWARD_CALLEES ? self->first_callee : self->first_caller;

  return first[function + 1] - first[function];
}

static inline const HlArc *
hl_call_costs_get_arc (const HlCallCosts *self, guint32 function, HlToward toward, guint32 nth)
{
  if (toward == HL_TOWARD_CALLEES)
    return &self->arcs[self->first_callee[function] + nth];
  return &self->arcs[self->caller_arcs[self->first_caller[function] + nth]];
}

static inline guint32
hl_arc_get_end (const HlArc *arc, HlToward toward)
{
  return toward == HL_TOWARD_CALLEES ? arc->callee : arc->caller;
}

/* An arc's cost without what recursion adds to it, as far as that can be told. */
static inline HlCost
hl_call_costs_bound (const HlCallCosts *self, const HlArc *arc)
{
  HlCost most = self->ceiling[arc->callee];

  if (arc->flags & HL_ARC_NESTED)
    most = MIN (most, self->ceiling[arc->caller]
                          - MIN (self->self[arc->caller], self->ceiling[arc->caller]));
  return MIN (arc->cost, most);
}

/* How much an arc matters. */
static inline HlCost
hl_call_costs_weigh (const HlCallCosts *self, const HlArc *arc)
{
  return self->weighs_counts ? arc->count : hl_call_costs_bound (self, arc);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlCallCosts, hl_call_costs_clear)
