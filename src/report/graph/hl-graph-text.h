/* The words and figures of a call graph, translated. Each is plain text. */

#pragma once

#include "analysis/graph/hl-call-graph.h"

/* "2.1 % of 37.7 %" */
char *hl_graph_label_figures (const HlCallGraph *graph, const HlGraphNode *node, gboolean percent);
/* NULL unless comparing. */
char *hl_graph_label_change (const HlCallGraph *graph, const HlGraphNode *node, gboolean percent);
/* "+3 others, 1.2 %"; NULL if there are none, or they cost next to nothing. */
char *hl_graph_label_others (const HlCallGraph *graph,
                             const HlGraphNode *node,
                             HlToward toward,
                             gboolean percent);
/* Its cost, its count, or both. */
char **hl_graph_label_edge (const HlCallGraph *graph, const HlGraphEdge *edge, gboolean percent);

/* Several lines, the first of which is a heading. */
char *hl_graph_describe_node (const HlCallGraph *graph, const HlGraphNode *node);
char *hl_graph_describe_others (const HlCallGraph *graph, const HlGraphNode *node, HlToward toward);
char *hl_graph_describe_edge (const HlCallGraph *graph, const HlGraphEdge *edge);

char *hl_graph_get_title (const HlCallGraph *graph);
/* Sentences on what was left out and how to read the rest. */
char **hl_graph_list_notes (const HlCallGraph *graph);
