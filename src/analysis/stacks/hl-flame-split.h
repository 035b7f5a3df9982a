/* Divides the cost of a path of calls among the paths that continue it: exactly if there are
 * stacks, and otherwise by estimate. */

#pragma once

#include "analysis/hl-call-costs.h"
#include "analysis/hl-tree-walk.h"
#include "analysis/stacks/hl-cycle-stacks.h"

/* Some of the cost of a frame in one run. A frame has several where it merges stacks. */
typedef struct
{
  guint32 function; /* HL_NONE for the root frame */
  guint32 node;     /* of the call tree; without one, of a cycle's stacks, or HL_NONE */
  double cost;
  gboolean is_estimate;
  gboolean is_base;
} HlFlamePiece;

/* Whether FUNCTION only leads to main or to a thread's entry, and costs next to nothing itself. */
gboolean hl_projection_only_starts (const HlProjection *projection, guint32 function);

/* Divides the frames of one run among their children. */
typedef struct
{
  const HlProjection *projection;
  gboolean is_bottom_up;
  gboolean is_base;
  HlCallCosts call_costs;
  HlTreeIndex index;
  const HlCycleStacks *cycles; /* NULL with stacks, or calls that do not nest */
} HlFlameSplitter;

void hl_flame_splitter_init (HlFlameSplitter *self,
                             HlProjection *projection,
                             gboolean is_bottom_up,
                             gboolean is_base);
void hl_flame_splitter_clear (HlFlameSplitter *self);

/* Appends the whole of FUNCTION to PIECES: its frames that have no other of it above them. */
void hl_flame_splitter_add_function (const HlFlameSplitter *self, guint32 function, GArray *pieces);
/* Appends the children of PIECE, which lies DEPTH frames below the root, to PIECES. */
void hl_flame_splitter_split (const HlFlameSplitter *self,
                              const HlFlamePiece *piece,
                              guint depth,
                              GArray *pieces);
