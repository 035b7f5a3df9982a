/* Reads a source file, and tells source code from other files. */

#pragma once

#include "analysis/code/hl-source-text.h"

#define HL_SOURCE_SIZE_LIMIT (64 << 20)

HlSourceText *hl_source_file_read (const char *path, GError **error);

/* Whether the name of a file says that it is source code, or its place that it is a system header.
 */
gboolean hl_source_file_has_source_name (const char *path);
