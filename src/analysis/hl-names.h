#pragma once

#include "profile/hl-profile.h"

/* The name without a return type, template arguments and parameters: "std::vector<…>::at(…)". */
char *hl_function_get_short_name (const HlFunction *function);
/* The class or namespace of a function, without template arguments; NULL if it has none. */
char *hl_function_get_class (const HlFunction *function);
/* The bytes of the name before Valgrind's recursion and caller suffixes, as in "f'2'main". */
gsize hl_name_get_context_start (const char *name);

/* What follows the last / or \ of a path; NULL for NULL. */
const char *hl_path_get_base (const char *path);
/* Whether TAIL is all of PATH or its last components. PATH may be NULL. */
gboolean hl_path_ends_with (const char *path, const char *tail);
/* Whether an object is the kernel or one of the system's libraries. OBJECT may be NULL. */
gboolean hl_object_is_system (const char *object);
/* Whether a function is in such an object or a system header, or built into its interpreter. */
gboolean hl_function_is_system (const HlFunction *function);
