#pragma once

#include <glib.h>
#include <stdio.h>

/* Writes to STREAM. Errors of the stream itself need not be checked. */
typedef gboolean (*HlWriteFunc) (FILE *stream, gpointer data, GError **error);

/* Replaces PATH with what WRITE produces, or leaves the old file whole. Refuses a PATH that is one
 * of the files in INPUTS, which may be NULL. */
gboolean hl_output_write (
    const char *path, const char *const *inputs, HlWriteFunc write, gpointer data, GError **error);

/* Whether PATH ends in a dot and EXTENSION, in any case. */
gboolean hl_output_has_extension (const char *path, const char *extension);
