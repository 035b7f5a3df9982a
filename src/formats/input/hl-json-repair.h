/* Makes JSON of what real producers write instead: raw control characters and the backslashes of
 * Windows paths in strings, and NaN or Infinity, which become 0. */

#pragma once

#include <glib.h>

/* TEXT starts outside a string, and a NUL follows it. */
GString *hl_json_repair (const char *text, gsize length);
