#pragma once

#include "model/hl-document.h"

/* What to do with whatever files and folders a user hands over. */
typedef struct
{
  GPtrArray *profiles; /* HlRecipe: one for each format, with its siblings and the extras */
  GPtrArray *choices;  /* HlRecipe: the unrelated profiles of a folder, to pick from */
  HlRecipe *extras;    /* the side files and source folders, without paths */
  GError *problem;     /* about the first file that is of no use; may be NULL */

  /* How the first profile stands to the one that is open. */
  gboolean is_like_open; /* of its format */
  gboolean is_older;
} HlOpenPlan;

/* Looks into the paths of REQUEST, whose other lists join the extras. OPEN, the recipe of the
 * profile in the window, may be NULL. */
HlOpenPlan *
hl_open_plan_new (const HlRecipe *request, const HlRecipe *open, GCancellable *cancellable);
void hl_open_plan_free (HlOpenPlan *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlOpenPlan, hl_open_plan_free)
