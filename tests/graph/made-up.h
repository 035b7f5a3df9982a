#pragma once

#include "analysis/graph/hl-call-graph.h"
#include "support/hl-test.h"

typedef enum
{
  MADE_UP_ACYCLIC, /* Callgrind */
  MADE_UP_CYCLIC,  /* Callgrind, with recursion */
  MADE_UP_STACKS,  /* folded stacks, with recursion */
  MADE_UP_N_KINDS,
} MadeUpKind;

/* The profile of a random run, the same for one seed. */
HlProfile *made_up_profile (MadeUpKind kind, guint32 seed, guint n_functions);
/* The Callgrind text of the run that the folded STACKS describe, with one call for each stack. */
char *made_up_callgrind (const char *stacks);
HlProjection *made_up_project (const char *text);
HlProjection *made_up_compare (const char *text, const char *base_text);

/* CENTER is a name, or NULL for the whole program. There is room for BUDGET functions anywhere. */
HlCallGraph *made_up_graph (HlProjection *projection, const char *center, guint budget);
/* Fails the test if it is not shown. */
const HlGraphNode *made_up_find_node (const HlCallGraph *graph, const char *name);
/* NULL if there is none. */
const HlGraphEdge *
made_up_find_edge (const HlCallGraph *graph, const char *caller, const char *callee);
