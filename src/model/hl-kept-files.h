#pragma once

#include <gio/gio.h>

#include "profile/hl-profile.h"

/* Copies of the program's own sources and binaries beside a recording, so that it can be read and
 * compared after an edit and a rebuild. */

/* Keeps those that PROFILE names beside the file RECORDING. Gives the name of a source that is
 * newer than every binary, or NULL. */
char *hl_kept_files_add (const HlProfile *profile, const char *recording);

/* PROFILE's copy of PATH. NULL if it has none, or if CURRENT, which may be NULL, is still the same.
 */
char *hl_kept_files_find (const HlProfile *profile, const char *path, const char *current);

/* Copies the kept files of the recording FROM to lie beside the file TO. */
gboolean hl_kept_files_copy (const char *from, const char *to, GError **error);
