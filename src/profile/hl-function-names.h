/* Takes function names apart, and shortens them. */

#pragma once

#include "profile/hl-profile.h"

/* Some bytes of a function's name. */
typedef struct
{
  guint32 start;
  guint32 length;
} HlNamePiece;

/* The name without a return type, template arguments, parameters and a context:
 * "std::vector<…>::at(…)". It keeps the PIECES (HlNamePiece, in order), which may be NULL, and
 * with WITH_PARAMETERS a short list of parameters. */
char *
hl_function_elide (const HlFunction *function, const GArray *pieces, gboolean with_parameters);
/* The bytes of the name before its context or suffix. */
gsize hl_function_measure_own_name (const HlFunction *function);
/* Appends that context, shortened, or suffix. */
void hl_function_append_suffix (const HlFunction *function, GString *text);
/* The class or namespace of a function, without template arguments; NULL if it has none. */
char *hl_function_get_class (const HlFunction *function);
/* The bytes of the name before Valgrind's recursion and caller suffixes, as in "f'2'main". */
gsize hl_name_get_context_start (const char *name);
/* The bytes of "operator<<", "operator()" or "operator new" at P in NAME; 0 for anything else. */
gsize hl_name_measure_operator (const char *name, const char *p);
/* Where the last parameter list in LENGTH bytes of NAME opens, and the byte after it in END. NULL
 * if there is none. */
const char *hl_name_find_parameters (const char *name, gsize length, const char **end);
/* Whether NAME is the function's, or is as people type it: without parameters or a suffix. */
gboolean hl_function_answers_to (const HlFunction *function, const char *name);
/* Without a return type, arguments or a context: "std::vector::at". */
char *hl_function_get_bare_name (const HlFunction *function);
/* Whether too long a NAME should lose its start, as one with namespaces should. */
gboolean hl_name_ends_best (const char *name);
/* By name, then file, then object. */
int hl_function_compare (const HlFunction *a, const HlFunction *b);
