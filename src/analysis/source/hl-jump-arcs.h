/* The arcs from jumps to their targets in a listing's gutter. */

#pragma once

#include "base/hl-types.h"

#define HL_MAX_LANES 8

/* A jump between two rows of a listing. */
typedef struct
{
  guint32 from;
  guint32 to;
  guint64 count;
  gboolean fans_out;   /* one of several from the same branch */
  gconstpointer owner; /* the caller's */
  guint32 lane;        /* 0 is next to the code; HL_NONE if there was no room */
} HlJumpArc;

/* Arcs that run the same way share a lane if they lead to one row or fan out from one. No other
 * arcs touch. Short arcs go inside long ones; where MAX_LANES are too
 * few, the busiest arcs get them. Returns the number of lanes in use. */
guint hl_jump_arcs_assign_lanes (HlJumpArc *arcs, guint n_arcs, guint max_lanes);
