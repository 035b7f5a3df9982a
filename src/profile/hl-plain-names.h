/* Gives a function the name that its author would, without what compilers and profilers add. */

#pragma once

#include <glib.h>

/* "check" for "check.isra.0", and "dict.get" for "<method 'get' of 'dict' objects>". */
char *hl_name_make_plain (const char *name);
/* The bytes at TEXT of a tag, symbol version or suffix that a compiler has added; 0 if none. */
gsize hl_name_measure_decoration (const char *text);
