/* The transforms that need whole stacks: focusing, dropping, and collapsing recursion. */

#pragma once

#include "analysis/hl-view-options.h"

/* By frame: whether TRANSFORMS leave out its samples. FUNCTIONS are the shown ones, and SHOWN_OF
 * leads to them from the profile's own, unless it is NULL. */
guint8 *hl_stack_filter_find_dropped (const HlProfile *profile,
                                      const HlTransforms *transforms,
                                      const HlFunction *functions,
                                      guint32 n_functions,
                                      const guint32 *shown_of);

/* By frame: its caller, once a frame whose function is already on its stack has taken the place of
 * that outer frame. Each frame has its nearest visible one, and one of N_FUNCTIONS as its owner. */
guint32 *hl_stack_filter_collapse_recursion (const HlProfile *profile,
                                             const guint32 *visible_frames,
                                             const guint32 *owners,
                                             guint32 n_functions);
