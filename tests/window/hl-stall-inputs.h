/* The made-up profiles of window-stalls. */

#pragma once

#include <glib.h>

/* Writes a temporary file and gives its path; NULL if KIND is none of functions, samples, deep,
 * heap and loops. Each SEED gives another run of the same program. */
char *hl_stall_input_write (const char *kind, guint seed);
