/* A call graph trimmed to the functions and calls that are worth drawing. */

#pragma once

#include "analysis/hl-call-costs.h"

#define HL_GRAPH_DEFAULT_BUDGET 40
#define HL_GRAPH_MAX_BUDGET 200
#define HL_GRAPH_DEFAULT_CALLERS 2
#define HL_GRAPH_DEFAULT_CALLEES 3

/* What to draw a graph of. */
typedef struct
{
  guint32 center; /* HL_NONE for the whole program */
  guint caller_depth;
  guint callee_depth;
  guint budget;   /* the most functions, apart from pinned ones */
  GArray *pinned; /* guint32: functions to show in any case; may be NULL */
} HlGraphOptions;

/* The room that there is for it. */
typedef struct
{
  guint budget;
  guint levels;
  guint breadth; /* functions on one level */
} HlGraphShape;

/* A cost in this run and, when comparing, in the base on this run's scale. */
typedef struct
{
  HlCost now;
  HlCost base;
} HlCostPair;

static inline double
hl_cost_pair_get_change (HlCostPair pair)
{
  return hl_cost_subtract (pair.now, pair.base);
}

/* The same if noise cannot explain it, and otherwise 0. */
static inline double
hl_cost_pair_get_news (HlCostPair pair, const HlProjection *projection)
{
  return projection->base != NULL
                 && hl_projection_is_scaled_news (projection, (double)pair.now, (double)pair.base)
             ? hl_cost_pair_get_change (pair)
             : 0;
}

#define HL_GRAPH_OTHERS_STEP 5

/* Functions that were left out next to a node: "+N others". */
typedef struct
{
  guint32 count;
  /* For the whole program, the self cost that they and what they call spend for this node. Around
   * a function, the cost of the calls to or from them. */
  HlCostPair cost;
  HlArcFlags flags;
  guint32 heaviest[HL_GRAPH_OTHERS_STEP]; /* to pin when expanding; padded with HL_NONE */
} HlGraphOthers;

typedef struct
{
  guint32 function; /* HL_NONE for the node that stands for the whole program */
  HlCostPair self;
  HlCostPair total;
  HlGraphOthers others[2]; /* by HlToward */
  guint32 cycle;           /* numbered from 0 where several members are shown; else HL_NONE */
  guint64 self_calls;
  gboolean is_recursive;
  gboolean is_caller; /* shown for leading to the focus */
  guint n_undrawn;    /* light edges to shown functions that were left out */
  gboolean is_hot;    /* on the hottest path */
} HlGraphNode;

typedef struct
{
  guint from; /* nodes */
  guint to;
  HlCostPair cost;
  guint64 count; /* measured; 0 for an edge through functions that were left out */
  HlArcFlags flags;
  gboolean is_folded; /* it leads through functions that were left out */
  double weight;      /* 0 to 1 */
  gboolean is_hot;
  gboolean is_upward; /* to be laid out against the flow, as it closes a cycle */
} HlGraphEdge;

/* The few functions that tell most about a projection. For the whole program, the self costs of the
 * nodes and the costs of their others add up to the total. It never changes. */
typedef struct
{
  HlProjection *projection;
  guint32 center;
  gboolean is_restricted; /* figures count only the samples with the focus on their stack */
  gboolean weighs_counts;

  HlGraphNode *nodes;
  guint n_nodes;
  HlGraphEdge *edges; /* the heaviest first */
  guint n_edges;
  guint n_cycles;

  guint n_functions; /* among the nodes */
  guint32 n_listed;  /* in the projection */
  guint n_undrawn;
  guint n_levels;
  guint breadth;
  double rating; /* see hl_graph_source_rate () */
} HlCallGraph;

/* What trimming needs to know of a projection, worked out once for any number of shapes. */
typedef struct _HlGraphSource HlGraphSource;

/* OPTIONS must outlive it. */
HlGraphSource *hl_graph_source_new (HlProjection *projection, const HlGraphOptions *options);
void hl_graph_source_free (HlGraphSource *self);
/* How much of the profile a graph of that shape would tell; only good for comparing shapes. */
double hl_graph_source_rate (HlGraphSource *self, const HlGraphShape *shape);

HlCallGraph *hl_call_graph_new (HlGraphSource *source, const HlGraphShape *shape);
HlCallGraph *hl_call_graph_ref (HlCallGraph *self);
void hl_call_graph_unref (HlCallGraph *self);

/* The node of FUNCTION, or HL_NONE. */
guint32 hl_call_graph_find (const HlCallGraph *self, guint32 function);
/* The functions on the heaviest way that a folded edge stands for, the last callee first. */
GArray *hl_call_graph_unfold (const HlCallGraph *self, const HlGraphEdge *edge);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlGraphSource, hl_graph_source_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlCallGraph, hl_call_graph_unref)
