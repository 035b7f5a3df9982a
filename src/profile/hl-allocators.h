/* Tells the functions that only get memory for their callers, whoever wrote them. */

#pragma once

#include "profile/hl-profile.h"

/* Whether it is named like malloc () or a wrapper of it, such as xmalloc, luaM_realloc_ or
 * mem_alloc, unless the user calls it their own. */
gboolean hl_function_is_allocator (const HlFunction *function);
