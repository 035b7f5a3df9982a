#include "analysis/hl-track-pieces.h"

/* They take a few milliseconds. */
#define GROUPS_IN_SHORT_PIECE (1 << 19)

void
hl_track_piece_cut (HlTrackPiece whole, const HlProfile *profile, guint64 n_groups, GArray *pieces)
{
  g_autoptr (GArray) cuts = hl_track_list_cuts (&profile->tracks[whole.track], n_groups);

  for (guint i = 0; i < cuts->len; i++)
    {
      guint64 cut = g_array_index (cuts, guint64, i);

      if (cut <= whole.from || cut >= whole.to)
        continue;
      g_array_append_vals (pieces, &(HlTrackPiece){ whole.track, whole.from, cut }, 1);
      whole.from = cut;
    }
  g_array_append_val (pieces, whole);
}

void
hl_track_piece_foreach_group (const HlTrackPiece *self,
                              const HlProjection *projection,
                              gboolean with_addresses,
                              HlSampleGroupsFunc func,
                              gpointer data)
{
  hl_projection_foreach_group (projection, &projection->profile->tracks[self->track], self->from,
                               self->to, with_addresses, func, data);
}

GArray *
hl_projection_list_pieces (const HlProjection *self, const guint8 *tracks, guint64 from, guint64 to)
{
  const HlProfile *profile = self->profile;
  GArray *pieces = g_array_new (FALSE, FALSE, sizeof (HlTrackPiece));

  for (guint32 i = 0; i < profile->n_tracks; i++)
    if (tracks[i] && !profile->tracks[i].has_entries && hl_projection_prices_track (self, i))
      hl_track_piece_cut ((HlTrackPiece){ i, from, to }, profile, GROUPS_IN_SHORT_PIECE, pieces);
  return pieces;
}

typedef struct
{
  HlParallelFunc func;
  gpointer data;
  GCancellable *cancellable;
} Pass;

static void
pass_piece (guint item, guint worker, gpointer data)
{
  const Pass *pass = data;

  if (!g_cancellable_is_cancelled (pass->cancellable))
    pass->func (item, worker, pass->data);
}

void
hl_track_pieces_foreach (const GArray *pieces,
                         const HlProfile *profile,
                         HlParallelFunc func,
                         gpointer data,
                         GCancellable *cancellable)
{
  hl_parallel_for (pieces->len, hl_profile_count_groups (profile), pass_piece,
                   &(Pass){ func, data, cancellable });
}
