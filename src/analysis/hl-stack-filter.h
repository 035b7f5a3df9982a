#pragma once

#include "analysis/hl-function-map.h"

/* Fills in the `callers` and `is_dropped` of a MAP that is otherwise complete. */
void hl_stack_filter_apply (HlFunctionMap *map,
                            const HlProfile *profile,
                            const HlTransforms *transforms);
