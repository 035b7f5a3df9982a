/* The call tree, top-down or bottom-up, as the tree view lists it and the flame graph draws it. */

#pragma once

#include "analysis/stacks/hl-flame-split.h"

/* One path of calls. */
typedef struct
{
  guint32 function;
  guint32 parent;
  guint32 depth;       /* 0 for the children of the root */
  guint32 first_child; /* they are in a run, the costliest first */
  guint32 n_children;
  double cost;
  double base_cost; /* on this run's scale */
  double self;      /* bottom-up, only the first level has any */
  guint is_estimate : 1;
  guint self_is_estimate : 1;
  guint is_open : 1;
  guint has_only_moved : 1; /* its change is no news: inlining put the cost on another path */

  /*< private >*/
  guint32 n_pieces;
  HlFlamePiece *pieces; /* NULL once it is divided */
} HlPathNode;

/* The call tree, made as far as it is looked at. Node 0 is the root, which is no function. One
 * thread may use it at a time. */
typedef struct _HlPathTree HlPathTree;

/* With a FUNCTION other than HL_NONE, that is the one node of the first level, with its total. */
HlPathTree *hl_path_tree_new (HlProjection *projection, gboolean is_bottom_up, guint32 function);
void hl_path_tree_free (HlPathTree *self);

HlProjection *hl_path_tree_get_projection (HlPathTree *self);
gboolean hl_path_tree_is_bottom_up (HlPathTree *self);
/* It is valid until the next call. */
HlPathNode *hl_path_tree_get (HlPathTree *self, guint32 node);
/* The same, but its children and self cost may not be known yet. */
const HlPathNode *hl_path_tree_peek (HlPathTree *self, guint32 node);

/* Puts what the start-up frames call in their place, and tells if there were any. Call it first. */
gboolean hl_path_tree_fold_start (HlPathTree *self);
/* The child of PARENT that is FUNCTION, or HL_NONE. */
guint32 hl_path_tree_find_child (HlPathTree *self, guint32 parent, guint32 function);

/* The nodes (guint32) under open ones, depth first. */
GArray *hl_path_tree_list_rows (HlPathTree *self);

/* Of the first level's cost. A call graph has too many paths to list those that cost less. */
#define HL_PATH_LEAST_SHARE 0.0001

/* The rows of a report or a picture, and what they leave out. */
typedef struct
{
  GArray *nodes;          /* guint32, depth first */
  guint n_more;           /* rows past the limit */
  gboolean has_uncounted; /* there may be more than those */
  guint n_negligible;     /* estimated paths below HL_PATH_LEAST_SHARE, with a listed parent */
  double negligible_cost;
} HlPathRows;

/* The first LIMIT rows under open nodes. */
void hl_path_rows_init (HlPathRows *self, HlPathTree *tree, guint limit);
/* Opens only as many nodes as it takes to list the first LIMIT rows down to MAX_DEPTH. */
void hl_path_rows_init_to_depth (HlPathRows *self, HlPathTree *tree, guint max_depth, guint limit);
void hl_path_rows_clear (HlPathRows *self);

/* Opens the costliest path below NODE, as far as it has most of its cost, and gives its end. */
guint32 hl_path_tree_open_hottest (HlPathTree *self, guint32 node);
/* Opens the way to the costliest nodes whose function IS_WANTED, at most LIMIT, and gives them. */
GArray *hl_path_tree_open_matches (HlPathTree *self,
                                   const guint8 *is_wanted,
                                   guint limit,
                                   GCancellable *cancellable);
/* Opens the costliest nodes of at least SHARE of the total, until there are about N_ROWS. */
void hl_path_tree_open_costliest (HlPathTree *self, double share, guint n_rows);

/* What is open, for another tree with the same functions. MARKED is a node or HL_NONE. */
typedef struct _HlOpenPaths HlOpenPaths;

HlOpenPaths *hl_path_tree_save (HlPathTree *self, guint32 marked);
void hl_open_paths_free (HlOpenPaths *self);
/* Gives the marked node, or HL_NONE. */
guint32 hl_path_tree_restore (HlPathTree *self, const HlOpenPaths *paths);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlPathTree, hl_path_tree_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlPathRows, hl_path_rows_clear)
