/* Finds a script and its source map among local files. Nothing is ever fetched. */

#pragma once

#include "formats/v8/hl-source-map.h"

/* The regular files that the path or URL SCRIPT may stand for, the likeliest first: itself, and
 * then ever shorter tails of it in FOLDERS. */
char **hl_script_list_candidates (const char *script, const char *const *folders);
/* NULL for a file above 256 MiB too. */
GBytes *hl_script_read_file (const char *path, GError **error);
/* The map that the TEXT of the script at PATH holds or names, or that lies beside it. NULL without
 * an error if there is none. */
HlSourceMap *hl_script_read_map (const char *path, GBytes *text, GError **error);
