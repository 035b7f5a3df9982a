/* Each thread's stacks in the order of time. */

#pragma once

#include "analysis/stacks/hl-time-rows.h"

/* SPAN may be NULL for all, and is to be WIDTH pixels wide. Levels are folded for the threads with
 * real cost to fit in N_ROWS together. HL_ERROR_NO_DATA without times. */
HlTimeOrder *hl_time_order_new (HlProjection *projection,
                                const HlSpan *span,
                                double width,
                                guint n_rows,
                                gboolean folds_start,
                                GCancellable *cancellable,
                                GError **error);
HlTimeOrder *hl_time_order_ref (HlTimeOrder *self);
void hl_time_order_unref (HlTimeOrder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlTimeOrder, hl_time_order_unref)
