#pragma once

#include "profile/hl-profile.h"

/* The name without a return type, template arguments and parameters: "std::vector<…>::at(…)".
 * The program's own overloads keep the start of their parameters. */
char *hl_function_get_short_name (const HlFunction *function);
/* The class or namespace of a function, without template arguments; NULL if it has none. */
char *hl_function_get_class (const HlFunction *function);
/* The bytes of the name before Valgrind's recursion and caller suffixes, as in "f'2'main". */
gsize hl_name_get_context_start (const char *name);
/* Where the last parameter list in LENGTH bytes of NAME opens, and the byte after it in END. NULL
 * if there is none. */
const char *hl_name_find_parameters (const char *name, gsize length, const char **end);
/* Whether NAME is the function's, or is as people type it: without parameters or a suffix. */
gboolean hl_function_answers_to (const HlFunction *function, const char *name);
/* Whether only the C and C++ libraries may define a function of this name. */
gboolean hl_function_has_reserved_name (const HlFunction *function);
/* Whether too long a NAME should lose its start, as one with namespaces should. */
gboolean hl_name_ends_best (const char *name);
/* By name, then file, then object. */
int hl_function_compare (const HlFunction *a, const HlFunction *b);
