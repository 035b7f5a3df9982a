/* Cuts tracks into pieces of time, so that all cores can pass over the samples, and soon stop. */

#pragma once

#include "analysis/hl-projection.h"
#include "base/hl-parallel.h"

/* The samples of a track with FROM <= time < TO. */
typedef struct
{
  guint32 track;
  guint64 from;
  guint64 to;
} HlTrackPiece;

/* Appends to PIECES those of WHOLE, in order. Each has about N_GROUPS groups. */
void
hl_track_piece_cut (HlTrackPiece whole, const HlProfile *profile, guint64 n_groups, GArray *pieces);
/* As hl_projection_foreach_group (). */
void hl_track_piece_foreach_group (const HlTrackPiece *self,
                                   const HlProjection *projection,
                                   gboolean with_addresses,
                                   HlSampleGroupsFunc func,
                                   gpointer data);
/* Short pieces of the TRACKS (a flag for each) that have a cost in the projection's event. */
GArray *hl_projection_list_pieces (const HlProjection *self,
                                   const guint8 *tracks,
                                   guint64 from,
                                   guint64 to);
/* Calls FUNC with the index of each of PIECES, on any thread, until it is cancelled. */
void hl_track_pieces_foreach (const GArray *pieces,
                              const HlProfile *profile,
                              HlParallelFunc func,
                              gpointer data,
                              GCancellable *cancellable);
