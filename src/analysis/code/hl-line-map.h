/* Where each line of a comparison's older run is now, for the whole program. */

#pragma once

#include "analysis/hl-projection.h"

/* It aligns a function on first use. */
typedef struct _HlLineMap HlLineMap;

/* PROJECTION has a base, and must outlive it. */
HlLineMap *hl_line_map_new (const HlProjection *projection, GCancellable *cancellable);
void hl_line_map_free (HlLineMap *self);

/* The successor of a line of FUNCTION, or the line after which it stood; failing that, BEFORE. */
HlPlace hl_line_map_get (HlLineMap *self, guint32 function, const HlPlace *before);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlLineMap, hl_line_map_free)
