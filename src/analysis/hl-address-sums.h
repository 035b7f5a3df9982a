/* The samples of one function, summed by address. */

#pragma once

#include "analysis/hl-projection.h"

typedef struct
{
  guint32 frame;
  guint64 address;
  HlCost cost;
} HlAddressSum;

/* Gives a reference to the HlAddressSum of the kept samples of FUNCTION, in which an address may
 * come several times. It takes a pass over all samples, so the last result is remembered. */
GArray *
hl_projection_sum_addresses (const HlProjection *self, guint32 function, GCancellable *cancellable);
