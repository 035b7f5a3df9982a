/* Pieces of the lines of symbol, map and OBY files. Each function that takes a cursor skips blanks
 * first, and moves the cursor only if it finds a whole word. */

#pragma once

#include <glib.h>

const char *hl_symbian_skip_blanks (const char *at);
gboolean hl_symbian_take_word (const char **cursor, const char *word);
/* Digits of BASE after PREFIX, that fit 32 bits. */
gboolean hl_symbian_take_number (const char **cursor, const char *prefix, int base, guint32 *value);

/* Cuts a last word of the form "file.ext(section)" off TEXT and gives its section, or "". */
const char *hl_symbian_cut_origin (char *text);
/* Cuts blanks and " (EXPORTED)" off NAME, and gives what is left. */
const char *hl_symbian_clean_name (char *name);
