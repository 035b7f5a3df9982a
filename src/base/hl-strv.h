/* Lists of strings. */

#pragma once

#include <glib.h>

/* A vector of the arguments that lasts to the end of the block. */
#define HL_STRV(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Adds to a list, which may be NULL, those of MORE that it lacks. */
void hl_strv_add (char ***list, const char *const *more);

/* Whether TEXT starts with one of PREFIXES. */
gboolean hl_strv_has_prefix_of (const char *const *prefixes, const char *text);
/* Whether TEXT holds one of PARTS. */
gboolean hl_strv_has_part_of (const char *const *parts, const char *text);
/* Takes NAME out of a list, which is NULL when empty. */
void hl_strv_remove (char ***list, const char *name);
