/* A profile, and the recipe by which it can be read again. It never changes. */

#pragma once

#include "model/hl-recipe.h"

#define HL_TYPE_DOCUMENT (hl_document_get_type ())
G_DECLARE_FINAL_TYPE (HlDocument, hl_document, HL, DOCUMENT, GObject)

/* References PROFILE and copies RECIPE. */
HlDocument *hl_document_new (HlProfile *profile, const HlRecipe *recipe);
/* The older run, if the files of DOCUMENT hold a comparison; otherwise NULL. */
HlDocument *hl_document_new_for_base (HlDocument *document);
/* Blocks; HlLoader does this on a thread. PROGRESS may be NULL. */
HlDocument *hl_document_read (const HlRecipe *recipe,
                              HlProgressFunc progress,
                              gpointer progress_data,
                              GCancellable *cancellable,
                              GError **error);

HlProfile *hl_document_get_profile (HlDocument *self);
const HlRecipe *hl_document_get_recipe (HlDocument *self);
