/* Finds the copies of sources and binaries that a recording has kept (record/hl-keeper.h). */

#pragma once

#include "profile/hl-profile.h"

/* PROFILE's copy of PATH. NULL if it has none, or if CURRENT, which may be NULL, is still the same.
 */
char *hl_kept_files_find (const HlProfile *profile, const char *path, const char *current);
