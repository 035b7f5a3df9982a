/* The files to read for one profile. Any list may be NULL. */

#pragma once

#include "formats/hl-formats.h"

typedef struct
{
  char **paths;
  HlReadOptions options;
  char **source_dirs;    /* they come before those of the options, which are the preferences' */
  gboolean takes_base;   /* the files hold a comparison, and its older run is meant */
  gboolean skips_stacks; /* see HL_HAS_UNREAD_STACKS */
  char **build_logs;     /* with the compiler's remarks */
} HlRecipe;

HlRecipe *hl_recipe_copy (const HlRecipe *self);
void hl_recipe_free (HlRecipe *self);
/* Adds the files and folders that only MORE has. */
void hl_recipe_add (HlRecipe *self, const HlRecipe *more);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlRecipe, hl_recipe_free)
