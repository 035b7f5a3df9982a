#pragma once

#include "analysis/heat/hl-heat-table.h"
#include "profile/hl-packing.h"

/* A large table has millions of cells, nearly all of them small numbers, so they are kept as
 * varints: an index, a cost and, when comparing, the cost in the base. */
#define HL_HEAT_MAX_CELL_SIZE (3 * HL_MAX_VARINT_LENGTH)

/* Gives the number of bytes written. */
static inline gsize
hl_heat_pack_cell (guint8 *start, guint32 index, HlHeatValue value, gboolean has_base)
{
  guint8 *end = hl_pack_number (hl_pack_number (start, index), value.cost);

  return (has_base ? hl_pack_number (end, value.base) : end) - start;
}

/* Gives the cell's index. */
static inline guint32
hl_heat_unpack_cell (const guint8 **at, HlHeatValue *value, gboolean has_base)
{
  guint32 index = (guint32)hl_unpack_number (at);

  value->cost = hl_unpack_number (at);
  value->base = has_base ? hl_unpack_number (at) : 0;
  return index;
}

/* Fills in the rows, columns, cells and totals. FALSE if cancelled. */
gboolean hl_heat_table_sum (HlHeatTable *self, GCancellable *cancellable);
