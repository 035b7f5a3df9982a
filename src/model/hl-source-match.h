/* Judges whether a file on this machine is the one that a profile means by a path that leads
 * nowhere here. Paths have forward slashes, and no empty or "." components. */

#pragma once

#include "profile/hl-profile.h"

/* Brings a path into that form. */
char *hl_source_path_normalize (const char *path);
/* The bytes of the whole components in which A and B end alike. */
gsize hl_source_path_measure_tail (const char *a, const char *b);

/* Whether CANDIDATE, which ends like PATH, is that file. ROOT is the folder in which an end of PATH
 * was tried, or NULL if CANDIDATE was found by its name somewhere below such a folder. */
gboolean hl_source_is_meant (const HlProfile *profile,
                             const char *path,
                             const char *candidate,
                             const char *root);
