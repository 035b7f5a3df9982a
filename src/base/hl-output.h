/* Writes a result to a file or to standard output, and never leaves half a file. */

#pragma once

#include <glib.h>
#include <stdio.h>

/* Writes to STREAM. Errors of the stream itself need not be checked. */
typedef gboolean (*HlWriteFunc) (FILE *stream, gpointer data, GError **error);

/* Replaces PATH with what WRITE produces, or leaves the old file whole, also on SIGINT or SIGTERM.
 * "-" is standard output. That, a pipe or a device is written as a stream. A name that ends in
 * ".gz" is compressed. Refuses a PATH that is one of INPUTS, which may be NULL. */
gboolean hl_output_write (
    const char *path, const char *const *inputs, HlWriteFunc write, gpointer data, GError **error);

/* "-" among INPUTS is standard input. */
gboolean hl_output_is_among (const char *path, const char *const *inputs);
/* Sets ERROR, and gives FALSE. */
gboolean hl_output_refuse (const char *path, const char *cause, GError **error);

/* Whether PATH, less any ".gz", ends in a dot and EXTENSION, in any case. */
gboolean hl_output_has_extension (const char *path, const char *extension);
/* Whether PATH names a descriptor that is open already, as "-" and /dev/stdout do. */
gboolean hl_output_is_descriptor (const char *path);
