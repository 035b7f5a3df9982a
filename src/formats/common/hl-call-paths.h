/* The distinct stacks of one part, with their calls and self costs, for formats that write a record
 * for every call. They stay out of the builder until all parts are known to have them. */

#pragma once

#include "formats/input/hl-input.h"

typedef struct _HlCallPaths HlCallPaths;

/* EVENTS are the builder's, one for each cost. */
HlCallPaths *hl_call_paths_new (HlBuilder *builder, const guint32 *events, guint32 n_events);
void hl_call_paths_free (HlCallPaths *self);

/* Counts COUNT calls of FUNCTION from CALL_LINE of the path CALLER, or with HL_NONE starts a stack.
 * The self costs of the path that it gives stand on LINE. */
guint32 hl_call_paths_enter (HlCallPaths *self,
                             guint32 caller,
                             guint32 call_line,
                             guint32 function,
                             guint32 line,
                             guint32 count);
/* For adding to. Good until the next call is entered. */
HlCost *hl_call_paths_get_costs (HlCallPaths *self, guint32 path);
/* After hl_builder_absorb (), with its result. */
void hl_call_paths_renumber (HlCallPaths *self, const guint32 *functions);

/* PARTS has the HlCallPaths of each of BUILDER's parts, which then replace its sums. No total may
 * pass 2^64. */
void hl_call_paths_add_all (GPtrArray *parts, HlBuilder *builder);

/* For an ERROR of an HlNumberStack that held the calls of INPUT. */
void hl_call_paths_warn_of_storage (HlInput *input, HlBuilder *builder, int error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlCallPaths, hl_call_paths_free)
