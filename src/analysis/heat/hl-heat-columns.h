/* The columns of a heat table while it is being summed. */

#pragma once

#include "analysis/heat/hl-heat-cells.h"
#include "analysis/heat/hl-heat-query.h"
#include "analysis/hl-projection.h"

/* A column while it is being summed. */
typedef struct
{
  HlHeatColumn column;
  /* For the projection and for its base: tracks (guint32) if there are samples, or else parts. */
  GArray *sources[2];
  GByteArray *cells; /* packed, with rows in place of columns */
} HlHeatDraft;

/* Whether PER gives columns at all. If not, a table has those of the threads. */
gboolean hl_heat_can_split (const HlProjection *projection, HlHeatPer per);
/* The columns that tell most: with a single thread, its dumps, its time or its events. */
HlHeatPer hl_heat_choose_columns (const HlProjection *projection);
/* Groups what passes the filter into drafts. A base shares the columns of the same name. */
GPtrArray *hl_heat_plan_columns (const HlProjection *projection, HlHeatPer per);
/* Drops the empty drafts and orders the others. */
void hl_heat_order_columns (GPtrArray *drafts, HlHeatPer per);

void hl_heat_column_clear (HlHeatColumn *self);
