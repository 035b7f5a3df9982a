#pragma once

#include "analysis/heat/hl-heat-table.h"

/* A large table has millions of cells, nearly all of them small numbers, so they are kept as
 * varints: an index, a cost and, when comparing, the cost in the base. */
#define HL_HEAT_MAX_CELL_SIZE 25

static inline guint8 *
hl_heat_pack_number (guint8 *at, guint64 number)
{
  for (; number >= 0x80; number >>= 7)
    *at++ = (guint8)(number | 0x80);
  *at++ = (guint8)number;
  return at;
}

static inline guint64
hl_heat_unpack_number (const guint8 **at)
{
  guint64 number = 0;
  guint shift = 0;

  for (; **at >= 0x80; shift += 7)
    number |= (guint64)(*(*at)++ & 0x7f) << shift;
  return number | (guint64) * (*at)++ << shift;
}

/* Gives the number of bytes written. */
static inline gsize
hl_heat_pack_cell (guint8 *start, guint32 index, HlHeatValue value, gboolean has_base)
{
  guint8 *end = hl_heat_pack_number (hl_heat_pack_number (start, index), value.cost);

  return (has_base ? hl_heat_pack_number (end, value.base) : end) - start;
}

/* Gives the cell's index. */
static inline guint32
hl_heat_unpack_cell (const guint8 **at, HlHeatValue *value, gboolean has_base)
{
  guint32 index = (guint32)hl_heat_unpack_number (at);

  value->cost = hl_heat_unpack_number (at);
  value->base = has_base ? hl_heat_unpack_number (at) : 0;
  return index;
}

/* Fills in the rows, columns, cells and totals. FALSE if cancelled. */
gboolean hl_heat_table_sum (HlHeatTable *self, GCancellable *cancellable);
