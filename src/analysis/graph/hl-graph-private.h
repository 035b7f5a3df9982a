/* What the steps of trimming a call graph share. */

#pragma once

#include "analysis/graph/hl-call-graph.h"
#include "base/hl-index-table.h"

typedef struct _HlGraphOutline HlGraphOutline;

struct _HlGraphSource
{
  HlProjection *projection;
  const HlGraphOptions *options;
  gboolean is_restricted;
  gboolean is_shallow;

  HlCallCosts now;
  HlCallCosts base;
  HlCallCosts both;
  const HlCallCosts *call_costs; /* what to choose by: both runs when comparing */
  HlGraphOutline *outline;
};

/* A graph in the making. For the whole program, node 0 stands for the program. */
typedef struct
{
  HlGraphSource *source;
  const HlGraphShape *shape;
  GArray *nodes;     /* HlGraphNode */
  guint32 *node_of;  /* by function; HL_NONE if it is left out */
  GArray *edges;     /* HlGraphEdge */
  HlIndexTable ends; /* of the edges */
  double rating;
} HlGraphDraft;

/* One of the runs that a draft's figures come from. */
typedef struct
{
  const HlProjection *projection;
  const HlCallCosts *call_costs;
  gboolean is_base;
} HlGraphRun;

static inline HlGraphNode *
hl_graph_draft_get_node (const HlGraphDraft *self, guint node)
{
  return &g_array_index (self->nodes, HlGraphNode, node);
}

static inline void
hl_cost_pair_add (HlCostPair *self, const HlGraphRun *run, HlCost cost)
{
  HlCost *side = run->is_base ? &self->base : &self->now;

  *side = hl_cost_add (*side, cost);
}

/* Gives FUNCTION a node, unless it has one. */
guint hl_graph_draft_show (HlGraphDraft *self, guint32 function);
/* The edge with these ends, added if it is new. Good until the next is added. */
HlGraphEdge *hl_graph_draft_link (HlGraphDraft *self, guint from, guint to, gboolean is_folded);

/* Choosing functions */

HlGraphOutline *hl_graph_outline_new (const HlGraphSource *source);
void hl_graph_outline_free (HlGraphOutline *self);
void hl_graph_choose_hot_paths (HlGraphDraft *draft);
void hl_graph_choose_heavy_calls (HlGraphDraft *draft);
void hl_graph_choose_neighbours (HlGraphDraft *draft);

/* Accounting for the rest: these add the costs of others, and folded edges. */

void hl_graph_estimate_hidden (HlGraphDraft *draft, const HlGraphRun *run);
void hl_graph_count_hidden (HlGraphDraft *draft, const HlGraphRun *run);

/* Links the program to what no edge from it leads to. */
void hl_graph_connect (HlGraphDraft *draft);
/* Keeps the edges that connect or weigh most, and finds the levels. */
void hl_graph_choose_edges (HlCallGraph *graph, const HlGraphSource *source, guint max_levels);
void hl_graph_mark_hot_path (HlCallGraph *graph, const HlGraphSource *source);
