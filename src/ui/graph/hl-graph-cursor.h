/* Moves the keyboard's cursor through a call graph. */

#pragma once

#include <gtk/gtk.h>

#include "charts/graph/hl-graph-layout.h"

/* Where the keyboard is in a graph. */
typedef struct
{
  guint32 node; /* HL_NONE if nowhere */
  guint32 edge; /* by which it came, or HL_NONE */
} HlGraphCursor;

/* With the flow of calls it goes to the heaviest callee, and against it to the heaviest caller, or
 * back the way it came. Across the flow it goes to a sibling, or else the nearest node. */
HlGraphCursor hl_graph_cursor_move (HlGraphCursor cursor,
                                    const HlGraphLayout *layout,
                                    GtkDirectionType direction);
