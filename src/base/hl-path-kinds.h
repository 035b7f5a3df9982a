/* What a file's path alone says of it. */

#pragma once

#include <glib.h>

/* Whether its name says that it is source code, or its place that it is a system header. */
gboolean hl_path_has_source_name (const char *path);
/* Whether it came with the system or with a toolchain. */
gboolean hl_path_is_installed (const char *path);
