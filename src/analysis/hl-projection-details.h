/* The slower way through a projection's records. */

#pragma once

#include "analysis/hl-projection.h"

/* As hl_projection_foreach_detail (), but the samples of all functions keep their addresses. */
void hl_projection_foreach_addressed_detail (const HlProjection *self,
                                             guint32 function,
                                             HlDetailKind kinds,
                                             HlDetailFunc func,
                                             gpointer data,
                                             GCancellable *cancellable);
