#pragma once

#include "analysis/hl-call-costs.h"
#include "analysis/hl-tree-walk.h"

/* Some of the cost of a frame in one run. A frame has several where it merges stacks. */
typedef struct
{
  guint32 function; /* HL_NONE for the root frame */
  guint32 node;     /* of the call tree, if there is one */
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
} HlFlameSplitter;

void hl_flame_splitter_init (HlFlameSplitter *self,
                             const HlProjection *projection,
                             gboolean is_bottom_up,
                             gboolean is_base);
void hl_flame_splitter_clear (HlFlameSplitter *self);

/* Appends the children of PIECE, which lies DEPTH frames below the root, to PIECES. IS_OPEN flags
 * the functions of its frame and those above. */
void hl_flame_splitter_split (const HlFlameSplitter *self,
                              const HlFlamePiece *piece,
                              guint depth,
                              const guint32 *is_open,
                              GArray *pieces);
