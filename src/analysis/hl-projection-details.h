/* The slower ways through a projection's records. */

#pragma once

#include "analysis/hl-projection.h"

/* As hl_projection_foreach_detail (), but the samples of all functions keep their addresses. */
void hl_projection_foreach_addressed_detail (const HlProjection *self,
                                             guint32 function,
                                             HlDetailKind kinds,
                                             HlDetailFunc func,
                                             gpointer data,
                                             GCancellable *cancellable);
/* The self costs, with the parts and threads that the samples of those two lack. */
void hl_projection_foreach_thread_cost (const HlProjection *self,
                                        guint32 function,
                                        gboolean with_addresses,
                                        HlDetailFunc func,
                                        gpointer data,
                                        GCancellable *cancellable);
