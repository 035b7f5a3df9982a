/* Finds the cost that lies in code which was compiled without optimisation. */
#pragma once

#include "analysis/hl-projection.h"

typedef struct
{
  const char *object;
  HlCost cost;     /* the self cost of its unoptimised functions */
  guint32 hottest; /* of those */
  HlCompiler compiler;
} HlUnoptimizedCode;

/* Whether its event is one that better machine code would lower. */
gboolean hl_projection_measures_work (const HlProjection *self);
/* The object with most of it; FALSE if none has LEAST_SHARE of the total. */
gboolean hl_projection_find_unoptimized (const HlProjection *self,
                                         double least_share,
                                         HlUnoptimizedCode *code,
                                         GCancellable *cancellable);
