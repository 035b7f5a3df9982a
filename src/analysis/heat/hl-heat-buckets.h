/* The rows of a heat table while it is being summed. */

#pragma once

#include "analysis/heat/hl-heat-cells.h"
#include "analysis/heat/hl-heat-query.h"
#include "analysis/hl-projection.h"

/* Finds the row that a cost belongs in, making rows as they are needed. */
typedef struct _HlHeatBuckets HlHeatBuckets;

/* Both arguments must outlive it. */
HlHeatBuckets *hl_heat_buckets_new (const HlProjection *projection, const HlHeatQuery *query);
void hl_heat_buckets_free (HlHeatBuckets *self);

/* Whether a row depends on more than the function. */
gboolean hl_heat_query_needs_places (const HlHeatQuery *query);

/* These give HL_NONE for cost that the query drops. */
guint32 hl_heat_buckets_find_function (HlHeatBuckets *self, guint32 function);
guint32 hl_heat_buckets_find_place (HlHeatBuckets *self, guint32 function, const HlPlace *place);

/* Within one function, the SIZE addresses from START are in the same row as ADDRESS. */
void
hl_heat_buckets_get_reach (HlHeatBuckets *self, guint64 address, guint64 *start, guint32 *size);

/* Of HlHeatRow. */
GArray *hl_heat_buckets_get_rows (HlHeatBuckets *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlHeatBuckets, hl_heat_buckets_free)
