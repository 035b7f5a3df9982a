/* Lists of strings. */

#pragma once

#include <glib.h>

/* A vector of the arguments that lasts to the end of the block. */
#define HL_STRV(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Adds to a list, which may be NULL, those of MORE that it lacks. */
void hl_strv_add (char ***list, const char *const *more);
