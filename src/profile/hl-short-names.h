/* The short names of functions and paths, worked out once for a profile. */

#pragma once

#include "profile/hl-profile.h"

/* The name without a return type, template arguments and parameters: "std::vector<…>::at(…)". It
 * keeps what tells it from the other functions of its profile. */
char *hl_function_get_short_name (const HlFunction *function);
/* The end of FILE that no other file of the profile has: its name, or "net/mod.rs". NULL for NULL.
 */
const char *hl_profile_get_short_path (const HlProfile *self, const char *file);
const char *hl_function_get_short_path (const HlFunction *function);
/* These are worked out on first use, which this can be. */
void hl_profile_prepare_short_names (const HlProfile *self);
/* Starts on them in the background. */
void hl_profile_precompute_short_names (const HlProfile *self);

typedef struct _HlShortNames HlShortNames;

HlShortNames *hl_short_names_new (HlProfile *profile);
void hl_short_names_free (HlShortNames *self);
