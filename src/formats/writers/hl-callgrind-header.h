/* Writes the header of a part of a Callgrind file. */

#pragma once

#include "profile/hl-profile.h"

/* Appends the header of a part. PART gives everything but its events, which are the profile's. */
void hl_callgrind_append_header (GString *out,
                                 const HlProfile *profile,
                                 const HlPart *part,
                                 gboolean has_addresses);
