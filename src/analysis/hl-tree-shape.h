/* The tree of all stacks of a profile, as one function map shows them, without costs. Projections
 * in any event and with any filter share it. */

#pragma once

#include "analysis/hl-function-map.h"
#include "base/hl-index-table.h"

/* Frames that differ only in their lines, or in hidden callers, are one node. */
typedef struct
{
  guint32 n_nodes;
  guint32 *node_of; /* by frame: where its samples go */
  guint32 *parents; /* a parent's index is below its children's */
  guint32 *functions;

  /* These are filled in by hl_tree_shape_finish (). */
  HlIndexTable arcs; /* a caller and a callee */
  guint32 *arc_of;   /* by node; HL_NONE for a root */
  /* By node: no node above it has its function, or its arc. */
  guint8 *function_is_outermost;
  guint8 *arc_is_outermost;

  /*< private >*/
  gsize is_finished;
} HlTreeShape;

/* Both work only once, and any thread may call them. */
HlTreeShape *hl_function_map_get_shape (HlFunctionMap *map, const HlProfile *profile);
void hl_tree_shape_finish (HlTreeShape *self, guint32 n_functions);
