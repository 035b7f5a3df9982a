/* The paths of calls that time order shows, and the one that each frame has. */

#pragma once

#include "analysis/hl-projection.h"

/* A path's index is above its parent's. */
typedef struct
{
  guint32 parent;
  guint32 function;
  guint16 depth;
  guint16 stands_alone; /* its one function never calls or is called, as a garbage collector */
} HlTimePath;

typedef struct
{
  HlTimePath *paths; /* 0 is the empty one */
  guint32 *of_frame;
  guint32 depth;   /* of the deepest */
  gboolean is_cut; /* some stack is deeper than HL_FLAME_MAX_ROWS */
} HlTimePaths;

/* FOLDS_START leaves out what lies above main () or a thread's entry. */
void hl_time_paths_init (HlTimePaths *self, const HlProjection *projection, gboolean folds_start);
void hl_time_paths_clear (HlTimePaths *self);
