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

/* Groups what passes the filter into drafts. A base shares the columns of the same name. */
GPtrArray *hl_heat_plan_columns (const HlProjection *projection, HlHeatPer per);
/* Drops the empty drafts and orders the others. */
void hl_heat_order_columns (GPtrArray *drafts, HlHeatPer per);

void hl_heat_column_clear (HlHeatColumn *self);
