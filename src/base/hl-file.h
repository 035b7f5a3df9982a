/* Opens the files that a profile names, and finds the folder in which a recording keeps them. */

#pragma once

#include <glib.h>

/* The descriptor of a file that a profile names, or -1: a device or a pipe could block forever.
 * MODIFIED is in seconds. */
int hl_file_open_regular (const char *path, guint64 *size, gint64 *modified, GError **error);

/* A temporary file is written in pieces of this size. For a larger one Linux takes large pages,
 * which cost a virtual machine several times as much. */
#define HL_TEMPORARY_PIECE ((gsize)16 << 10)

/* The folder beside PROFILE in which a recording keeps its sources and binaries as they were, each
 * under its whole path. */
#define HL_KEPT_FILES_SUFFIX ".files"
