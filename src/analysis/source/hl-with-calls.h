/* The cost of a line or instruction with the calls made from it. */

#pragma once

#include "analysis/hl-projection.h"

/* What a line or an instruction costs with its calls. Nothing counts twice, however often recursion
 * or a closure leads back to it. */
typedef struct
{
  HlPlace place;
  guint32 function; /* one that has code there */
  HlCost inclusive;
  gboolean is_lower_bound; /* a call graph does not tell how its calls overlap */
} HlPlaceTotal;

typedef struct _HlWithCalls HlWithCalls;

/* Of the code of FUNCTIONS (guint32), or of all for NULL. */
HlWithCalls *hl_with_calls_new (const HlProjection *projection,
                                const GArray *functions,
                                GCancellable *cancellable);
/* A call's address is moved to the start of the one of INSTRUCTIONS, which may be NULL, that holds
 * it. */
HlWithCalls *hl_with_calls_new_by_address (const HlProjection *projection,
                                           guint32 function,
                                           const GArray *instructions,
                                           GCancellable *cancellable);
void hl_with_calls_free (HlWithCalls *self);

/* All zero for a place without code. */
HlPlaceTotal hl_with_calls_get (const HlWithCalls *self, const HlPlace *place);
/* HlPlaceTotal, in no order. */
const GArray *hl_with_calls_list (const HlWithCalls *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlWithCalls, hl_with_calls_free)
