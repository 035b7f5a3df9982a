/* The frames of a flame graph: the part of the call tree that is wide enough to draw. */

#pragma once

#include "analysis/graph/hl-call-graph.h"

/* Rows below the zoomed frame; zooming further shows what follows. */
#define HL_FLAME_MAX_ROWS 200
/* Frames that lead to the zoomed one. */
#define HL_FLAME_MAX_ANCESTORS 8

typedef enum
{
  HL_FLAME_ROOT,
  HL_FLAME_FUNCTION,
  HL_FLAME_OTHERS, /* siblings that are too narrow to draw */
} HlFlameKind;

typedef struct
{
  HlFlameKind kind;
  guint32 function; /* for others, their number */
  guint32 parent;   /* HL_NONE for the root */
  guint32 first_child;
  guint32 n_children;
  guint32 depth; /* frames above it */
  guint32 row;
  guint32 bar;      /* the frame that is drawn for it: itself, or the first of its folded chain */
  guint32 n_folded; /* of that first frame, the length of the chain; otherwise 0 */
  double x;         /* as shares of the zoomed frame's width */
  double width;
  double cost;
  double base_cost; /* on this run's scale */
  gboolean is_estimate;
  gboolean has_only_moved; /* as in HlPathNode */
  gboolean is_cut;         /* there is more below it */
} HlFlameFrame;

typedef enum
{
  HL_FLAME_BOTTOM_UP = 1 << 0,
  HL_FLAME_FOLD_START
  = 1 << 1, /* what leads to main, or to a thread's entry, is part of the root */
  HL_FLAME_FOLD_CHAINS = 1 << 2, /* in a deep graph, frames that only pass cost on share a row */
} HlFlameFlags;

/* Stacks, merged from their roots or, bottom-up, from where the cost is spent. A parent comes
 * before its children, which follow one another, widest first, and together never wider than it.
 * When comparing, a width is the mean of both runs, so that what vanished has one too. */
typedef struct
{
  HlProjection *projection;
  gboolean is_bottom_up;
  gboolean has_estimates;
  gboolean has_folded_start;
  gboolean has_folded_chains;
  GArray *path; /* guint32: the functions from below the root to the zoomed frame */

  HlFlameFrame *frames;
  guint32 n_frames;
  guint32 zoomed;
  guint32 n_rows;
} HlFlame;

/* PATH, which may be NULL, is followed as far as it exists. NULL only if cancelled. */
HlFlame *hl_flame_new (HlProjection *projection,
                       HlFlameFlags flags,
                       const GArray *path,
                       GCancellable *cancellable);
HlFlame *hl_flame_ref (HlFlame *self);
void hl_flame_unref (HlFlame *self);

/* Leaves out what lies more than N_ROWS below the zoomed frame, before anything else has SELF. */
void hl_flame_cut (HlFlame *self, guint32 n_rows);

/* The path that zooms to FRAME. */
GArray *hl_flame_get_path (const HlFlame *self, guint32 frame);
/* The widest frame of FUNCTION, or HL_NONE. */
guint32 hl_flame_find (const HlFlame *self, guint32 function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlFlame, hl_flame_unref)
