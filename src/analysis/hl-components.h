/* Orders and indexes the arcs of a call graph, and finds its cycles. */

#pragma once

#include "analysis/hl-cost-rows.h"

/* Orders ARCS (HlArc) by caller and callee, and sums those of one pair. Gives the index of each
 * function's first arc, and one more. */
guint32 *hl_arcs_sort (GArray **arcs, guint32 n_functions);
/* The indexes of ARCS by callee, and in FIRST_CALLER where each function's start. */
guint32 *hl_arcs_index_callers (const HlArc *arcs,
                                guint32 n_arcs,
                                guint32 n_functions,
                                guint32 **first_caller);

/* The strongly connected component of each function, numbered callees first. If ONLY is given, just
 * the arcs between functions that it flags count. */
guint32 *hl_find_components (const HlArc *arcs,
                             const guint32 *first_arc,
                             guint32 n_functions,
                             const guint8 *only);
