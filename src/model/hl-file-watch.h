/* Notices when a file of a recipe is written or replaced, and then emits "changed" once. */

#pragma once

#include "model/hl-document.h"

#define HL_TYPE_FILE_WATCH (hl_file_watch_get_type ())
G_DECLARE_FINAL_TYPE (HlFileWatch, hl_file_watch, HL, FILE_WATCH, GObject)

HlFileWatch *hl_file_watch_new (const HlRecipe *recipe);
gboolean hl_file_watch_has_changed (HlFileWatch *self);
