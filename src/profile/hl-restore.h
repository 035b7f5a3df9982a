/* For a reader that is given a finished profile, and sets what the builder otherwise works out. */

#pragma once

#include "profile/hl-builder.h"

/* Puts FUNCTION in the profile whether it has costs or not. See HlFunction for the rest. */
void hl_builder_restore_function (
    HlBuilder *self, guint32 function, guint32 line, guint64 start, guint64 size);
/* The profile lasts at least this long. */
void hl_builder_restore_duration (HlBuilder *self, guint64 duration);
/* Gives HISTORY to TRACK. */
void hl_builder_restore_history (HlBuilder *self, guint32 track, struct _HlHeapHistory *history);
/* Takes FILES, which the profile then has as `packed`. */
void hl_builder_restore_files (HlBuilder *self, struct _HlPackedFiles *files, GDestroyNotify unref);
