/* The totals and rankings that a first look at a projection needs. */
#pragma once

#include "analysis/hl-projection.h"
#include "profile/hl-system-code.h"

typedef struct
{
  const char *object; /* NULL if unknown */
  guint32 hottest;    /* of its functions */
  HlCost self;
} HlObjectCost;

typedef struct
{
  HlProjection *projection;
  HlCost *event_totals;
  guint32 n_functions;
  GArray *functions;            /* the few with most self cost */
  GArray *changes;              /* when comparing: the few functions whose self cost changed most */
  GArray *objects;              /* HlObjectCost, largest first */
  GArray *threads;              /* largest first */
  HlCost origins[HL_N_ORIGINS]; /* self cost */
  HlCost *thread_totals;        /* by thread of the profile */
} HlSummary;

HlSummary *
hl_summary_new (HlProjection *projection, guint32 n_top_functions, GCancellable *cancellable);
void hl_summary_free (HlSummary *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlSummary, hl_summary_free)
