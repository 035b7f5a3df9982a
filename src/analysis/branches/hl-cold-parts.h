/* GCC moves a function's unlikely code into a part such as "f.cold". Callgrind takes a jump to the
 * start of that for a call, and counts all that follows there, also once it has jumped back. A loop
 * can be found only in both together. */

#pragma once

#include "analysis/code/hl-function-code.h"

/* By function. Each is HL_NONE if there is none. */
typedef struct
{
  guint32 cold;
  guint32 whole; /* whose cold part it is */
} HlColdLink;

HlColdLink *hl_cold_parts_find (const HlProjection *projection);
/* Adds to CODE that of its COLD part, with the calls of that as jumps. */
void hl_cold_parts_join (HlFunctionCode *code, const HlFunctionCode *cold);
