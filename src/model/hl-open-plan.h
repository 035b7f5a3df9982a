/* What to do with whatever files and folders a user hands over. */

#pragma once

#include "model/hl-document.h"

typedef struct
{
  GPtrArray *profiles; /* HlRecipe: one for each format, with its siblings and the extras */
  GPtrArray *choices;  /* HlRecipe: a folder's profiles or several commands' runs, to pick from */
  GPtrArray *commands; /* of each choice; may hold NULL */
  HlRecipe *extras;    /* the side files and source folders, without paths */
  char *program;       /* if all that was given is a file that can be run; else NULL */
  GError *problem;     /* about the first file that is of no use; may be NULL */

  /* How the first profile stands to the one that is open. */
  gboolean is_like_open; /* of its format */
  gboolean is_older;
} HlOpenPlan;

/* Looks into the paths of REQUEST, whose other lists join the extras. OPEN, the recipe of the
 * profile in the window, may be NULL. Files of different commands become choices, unless the user
 * HAS_PICKED them. */
HlOpenPlan *hl_open_plan_new (const HlRecipe *request,
                              const HlRecipe *open,
                              gboolean has_picked,
                              GCancellable *cancellable);
void hl_open_plan_free (HlOpenPlan *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlOpenPlan, hl_open_plan_free)
