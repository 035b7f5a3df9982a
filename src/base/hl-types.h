/* Costs and indexes, and arithmetic that saturates. */

#pragma once

#include <glib.h>

/* The index of nothing: no function, thread, string or stack. */
#define HL_NONE G_MAXUINT32
#define HL_NO_ADDRESS G_MAXUINT64
/* A line number beyond this is a negative one that wrapped, and counts as unknown. */
#define HL_MAX_SOURCE_LINE G_MAXINT32

typedef guint64 HlCost;

/* Sums and products stop at this value instead of wrapping. */
#define HL_COST_MAX G_MAXUINT64

static inline HlCost
hl_cost_add (HlCost a, HlCost b)
{
  HlCost sum = a + b;

  return sum < a ? HL_COST_MAX : sum;
}

static inline void
hl_costs_add (HlCost *sums, const HlCost *costs, guint32 n_costs)
{
  for (guint32 i = 0; i < n_costs; i++)
    sums[i] = hl_cost_add (sums[i], costs[i]);
}

static inline HlCost
hl_cost_multiply (HlCost a, HlCost b)
{
  HlCost product;

  return g_uint64_checked_mul (&product, a, b) ? product : HL_COST_MAX;
}

/* PART as a fraction of WHOLE; 0 when there is no whole. */
static inline double
hl_share (HlCost part, HlCost whole)
{
  return whole == 0 ? 0.0 : (double)part / (double)whole;
}

/* Negative, zero or positive, for sorting numbers of any width. */
#define HL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* COST times FACTOR, stopping at HL_COST_MAX. */
static inline HlCost
hl_cost_scale (HlCost cost, double factor)
{
  long double product = (long double)cost * factor + 0.5L;

  return product >= (long double)HL_COST_MAX ? HL_COST_MAX : (HlCost)product;
}

/* A less B, with its sign. */
static inline double
hl_cost_subtract (HlCost a, HlCost b)
{
  return a >= b ? (double)(a - b) : -(double)(b - a);
}
