/* Makes any bytes into text that is safe to print. */

#pragma once

#include <glib.h>

/* BYTES as UTF-8 that every library takes: what is invalid becomes U+FFFD, and so do noncharacters
 * such as U+FFFF, which cairo refuses. LENGTH may be -1. */
char *hl_text_make_valid (const char *bytes, gssize length);

/* Appends UTF-8 TEXT with its control characters spelled out ("\t", "\x1b"), so that it cannot
 * break a line or command a terminal. */
void hl_text_append_printable (GString *out, const char *text);
/* The same for a TSV field, which a spreadsheet must not take for a formula or a quotation. */
void hl_text_append_tsv (GString *out, const char *text);
/* The terminal columns that TEXT takes. */
gsize hl_text_get_width (const char *text);

/* What follows the last / or \ of a path; NULL for NULL. */
const char *hl_path_get_base (const char *path);
/* Whether TAIL is all of PATH or its last components. PATH may be NULL. */
gboolean hl_path_ends_with (const char *path, const char *tail);

/* "37.7 %"; "< 0.1 %" for what would round to nothing, and "> 99.9 %" to all. */
char *hl_format_share (double fraction);
