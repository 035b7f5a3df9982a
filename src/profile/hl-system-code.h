/* The one place that tells the program's own code from that of the system: the kernel, libraries
 * and their headers, and each language's standard library and runtime. */

#pragma once

#include "profile/hl-profile.h"

typedef enum
{
  HL_ORIGIN_OWN,
  HL_ORIGIN_LIBRARY,
  HL_ORIGIN_KERNEL,
  HL_ORIGIN_UNKNOWN, /* it has neither a name nor an object */
  HL_N_ORIGINS,
} HlOrigin;

/* By their paths alone; see profile/hl-ownership.h for what overrules that. Either may be NULL. */
gboolean hl_object_is_system (const char *object);
gboolean hl_file_is_system (const char *file);

/* Whether only a standard library may define a function of this name. */
gboolean hl_function_has_reserved_name (const HlFunction *function);
/* Whether it is of the standard library of C++ or Rust, whose containers allocate for their users.
 */
gboolean hl_function_is_container_code (const HlFunction *function);
/* Whether such a function only calls what it was given. With that inlined, it is all but the same
 * code. */
gboolean hl_function_is_invoker (const HlFunction *function);
/* Whether it is part of its interpreter, and has no source in the program's language. */
gboolean hl_function_is_built_in (const HlFunction *function);
/* By its verdict, or else by its object, home and name. */
gboolean hl_function_is_system (const HlFunction *function);
/* Whether it only leads from the start of a process or thread to the program's entry. */
gboolean hl_function_is_start_up (const HlFunction *function);
HlOrigin hl_function_get_origin (const HlFunction *function);
