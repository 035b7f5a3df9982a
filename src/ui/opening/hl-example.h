/* The profile that "Open an Example" shows. */

#pragma once

#include <glib.h>

/* Unpacks the bundled profile and its sources into the user's cache, and gives the path of the
 * profile's first file. */
char *hl_example_unpack (GError **error);
/* Where that is. */
char *hl_example_get_folder (void);
