/* Cuts the code that ran out of a profile's binaries. */

#pragma once

#include <gio/gio.h>

#include "analysis/hl-files.h"

/* Adds an HlExcerpt to EXCERPTS, under a copy of its name, for each object of PROFILE that is here.
 */
void hl_pack_cut_code (const HlProfile *profile,
                       HlFiles *files,
                       GHashTable *excerpts,
                       GCancellable *cancellable);
