#pragma once

#include "profile/hl-function-names.h"
#include "base/hl-text.h"

/* Whether an object is the kernel or one of the system's libraries. OBJECT may be NULL. */
gboolean hl_object_is_system (const char *object);
/* Whether a function is in such an object or a system header, or built into its interpreter. */
gboolean hl_function_is_system (const HlFunction *function);
/* The same for inlined code, whose object is that of the function that holds it. */
gboolean hl_inlined_function_is_system (const HlFunction *function);
/* Whether it is part of its interpreter, and has no source in the program's language. */
gboolean hl_function_is_built_in (const HlFunction *function);
