/* Which package holds a function or a file, and whether everybody knows it as a library. */

#pragma once

#include "profile/hl-profile.h"

/* The bytes of PATH up to the end of the folder of the installed package that holds it, as in
 * "…/node_modules/acorn/"; 0 if none does. */
gsize hl_path_measure_package (const char *path);
/* Whether FILE is of the standard library of Go, or, named by its module's path only, of Python. */
gboolean hl_file_is_standard (const char *file);
/* The bytes of the first folder of a relative FILE of Python: "numpy/". Else 0. */
gsize hl_file_measure_python_package (const char *file);
gboolean hl_file_is_popular_python (const char *file);

gboolean hl_function_is_standard_go (const HlFunction *function);
gboolean hl_function_is_java (const HlFunction *function);
gboolean hl_java_name_is_standard (const char *name);
gboolean hl_java_name_is_popular (const char *name);
/* Whether NAME is of a tool whose main method only starts other people's code. */
gboolean hl_java_name_is_launcher (const char *name);
/* The bytes of NAME that stand for a project, as "com.acme." or "org.apache.maven." do; 0 unless it
 * starts with a domain. */
gsize hl_java_name_measure_project (const char *name);

/* Its installed package, Java package or outer namespace, with the separator that ends it; NULL if
 * it has none. */
char *hl_function_get_package (const HlFunction *function);
