/* Finds the functions into which a file's lines were inlined. */

#pragma once

#include "profile/hl-profile.h"

/* For sums: the functions (guint32) that have inlined lines of FILE but their home elsewhere, as
 * a library's template has those of a lambda. NULL if there are none. The first call reads all
 * records. */
const GArray *hl_profile_list_inliners (HlProfile *self, const char *file);
