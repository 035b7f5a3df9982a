/* What a heat table is made of: rows, columns and packed cells. */

#pragma once

#include "base/hl-types.h"
#include "profile/hl-event.h"
#include "profile/hl-packing.h"

#define HL_HEAT_OTHER "<other>"

typedef struct
{
  HlCost cost;
  HlCost base; /* in the older run, not normalised; 0 unless comparing */
} HlHeatValue;

/* A bucket. Its text belongs to the projection. */
typedef struct
{
  /* The name of a function, the path of an object or file, the file of a line, or the object of an
   * address that is an offset. NULL where there is none. */
  const char *name;
  guint64 position; /* a line, or the start of a slice */
  guint32 function; /* the one that all its cost is of, or HL_NONE */
  gboolean is_other;
  HlHeatValue total;
} HlHeatRow;

typedef struct
{
  char *name;          /* of a thread or process; NULL for other columns, and without threads */
  const char *process; /* of a thread, if the profile names it */
  guint32 part;        /* of a part's column; otherwise HL_NONE */
  guint64 from;        /* of a slice of time; otherwise both are 0 */
  guint64 to;
  const HlEvent *event; /* of an event's column, whose costs add to no row's total; else NULL */
  HlCost whole;         /* that event's 100 % */
  HlHeatValue total;
  GArray *threads; /* guint32: what the column is made of, in the projection's profile */
  GArray *parts;
} HlHeatColumn;

typedef struct
{
  guint32 column;
  HlHeatValue value;
} HlHeatCell;

static inline void
hl_heat_value_add (HlHeatValue *sum, HlHeatValue value)
{
  sum->cost = hl_cost_add (sum->cost, value.cost);
  sum->base = hl_cost_add (sum->base, value.base);
}

static inline gboolean
hl_heat_value_is_empty (HlHeatValue value)
{
  return value.cost == 0 && value.base == 0;
}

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
