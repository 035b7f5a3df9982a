/* Shortens a name piece by piece, until it fits. */

#pragma once

#include <glib.h>

/* Makes a function's NAME shorter by the whole piece that tells least: a qualifier, the modules in
 * "<a::T as b::Trait>", the package, the brackets, and at last the end of the class. FALSE if none
 * is left. */
gboolean hl_name_step_down (GString *name);
/* As many steps as it takes to reach LENGTH characters, or as there are. */
char *hl_name_step_down_to (const char *name, glong length);
/* Likewise, but a single word that is longer is cut. */
char *hl_name_limit (const char *name, glong length);
