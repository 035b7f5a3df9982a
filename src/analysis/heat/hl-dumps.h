/* Groups a profile's parts by the dump that wrote them. */

#pragma once

#include "profile/hl-profile.h"

/* The parts of a profile of sums, grouped into the moments at which they were written: a dump has
 * at most one part for each thread. */
typedef struct
{
  guint32 n_dumps;
  guint32 *of_part;
  /* What each covers, in order: basic blocks if `has_blocks`, or else its index up to the next. */
  guint64 *starts;
  guint64 *ends;
  gboolean has_blocks;
} HlDumps;

void hl_dumps_init (HlDumps *self, const HlProfile *profile);
void hl_dumps_clear (HlDumps *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlDumps, hl_dumps_clear)
