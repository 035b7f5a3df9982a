/* Which function is shown for each of a profile's, after merging, hiding and folding. */

#pragma once

#include "analysis/hl-inlining.h"
#include "analysis/hl-view-options.h"

/* The functions that a projection shows. The two sides of a comparison share one. */
typedef struct
{
  const HlFunction *functions;
  guint32 n_functions;
  guint8 *is_hidden; /* NULL if none is */

  /*< private >*/
  struct
  {
    HlProfile *profile;   /* which owns the text */
    HlInlining *inlining; /* NULL unless records move to the lines that call library code */
    guint32 *shown_of;
    guint32 *first_member;
    guint32 *members;
  } sides[2];
  GArray *own_functions;
} HlShownFunctions;

/* How the functions of one profile become shown ones. */
typedef struct _HlFunctionMap
{
  HlShownFunctions *shown;
  HlInlining *inlining;
  guint32 *shown_of; /* by the profile's function; NULL if each keeps its index */

  /* The profile's functions behind shown function f are members[first_member[f]] up to
   * members[first_member[f + 1]]. NULL like shown_of. */
  guint32 *first_member;
  guint32 *members;

  /* These are by frame. */
  guint32 *hosts;          /* the nearest frame at or above it that is not folded as inlined */
  guint32 *places;         /* the frame whose line it has */
  guint32 *visible_frames; /* the nearest that is not hidden either; HL_NONE if all are */
  guint32 *stack_owners;   /* the shown function that is charged for its samples */
  guint32 *callers;        /* once recursion is collapsed; NULL if it is not */
  guint8 *is_dropped;      /* its samples are left out; NULL if none are */

  gpointer shape; /* see analysis/hl-tree-shape.h; NULL until it is needed */
  GDestroyNotify free_shape;
} HlFunctionMap;

/* BASE may be NULL; if not, BASE_MAP is set too. */
HlFunctionMap *hl_function_map_new (HlProfile *profile,
                                    HlProfile *base,
                                    const HlViewOptions *view_options,
                                    HlFunctionMap **base_map);
/* The same lines, with all inlined code folded but that of the shown function KEPT. */
HlFunctionMap *
hl_function_map_new_for_code (const HlFunctionMap *map, const HlProfile *profile, guint32 kept);
/* Whether binaries place all the inlined library code of a shown function, in both runs. */
gboolean hl_function_map_can_fold (const HlFunctionMap *self, guint32 shown);
HlFunctionMap *hl_function_map_ref (HlFunctionMap *self);
void hl_function_map_unref (HlFunctionMap *self);

static inline guint32
hl_function_map_get (const HlFunctionMap *self, guint32 function)
{
  return self->shown_of != NULL ? self->shown_of[function] : function;
}

static inline gboolean
hl_function_map_hides (const HlFunctionMap *self, guint32 shown)
{
  return self->shown->is_hidden != NULL && self->shown->is_hidden[shown];
}

static inline guint32
hl_function_map_get_caller (const HlFunctionMap *self, const HlProfile *profile, guint32 frame)
{
  return self->callers != NULL ? self->callers[frame] : profile->frames[frame].caller;
}

/* For each function of OLDER, the one of NEWER that it became, or HL_NONE. No two get the same. */
guint32 *hl_functions_match (const HlFunction *newer,
                             guint32 n_newer,
                             const HlFunction *older,
                             guint32 n_older);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlFunctionMap, hl_function_map_unref)
