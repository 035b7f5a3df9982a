#include "analysis/hl-address-sums.h"

#include "analysis/hl-track-pieces.h"
#include "base/hl-index-table.h"

typedef struct
{
  const HlProjection *projection;
  const GArray *pieces;
  const guint8 *is_wanted; /* by frame */
  GArray **found;          /* by piece */
} Search;

typedef struct
{
  const guint8 *is_wanted;
  guint32 track;
  HlSamplePrice price;
  HlIndexTable index;
  GArray *sums;
} Summer;

typedef struct
{
  guint32 function;
  GArray *sums;
} Result;

static void
add_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Summer *self = data;

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    if (self->is_wanted[group->stack])
      {
        guint32 index = hl_index_table_intern (&self->index, group->stack, group->address);
        HlAddressSum *sum;

        if (index == self->sums->len)
          g_array_append_vals (self->sums,
                               &(HlAddressSum){ self->track, group->stack, group->address }, 1);
        sum = &g_array_index (self->sums, HlAddressSum, index);
        sum->cost = hl_cost_add (sum->cost, hl_sample_group_get_cost (group, self->price));
      }
}

static void
search_piece (guint item, guint worker, gpointer data)
{
  const Search *search = data;
  const HlProfile *profile = search->projection->profile;
  const HlTrackPiece *piece = &g_array_index (search->pieces, HlTrackPiece, item);
  Summer summer = { search->is_wanted, piece->track,
                    hl_profile_get_sample_price (profile, &profile->tracks[piece->track],
                                                 search->projection->event),
                    .sums = g_array_new (FALSE, FALSE, sizeof (HlAddressSum)) };

  hl_track_piece_foreach_group (piece, search->projection, TRUE, add_groups, &summer);
  hl_index_table_clear (&summer.index);
  search->found[item] = summer.sums;
}

static GArray *
sum_addresses (const HlProjection *self, guint32 function, GCancellable *cancellable)
{
  const HlFilter *filter = &self->view_options.filter;
  g_autofree guint8 *is_wanted = hl_projection_flag_frames (self, function);
  g_autoptr (GArray) pieces
      = hl_projection_list_pieces (self, self->kept_tracks, filter->from, filter->to);
  g_autofree GArray **found = g_new0 (GArray *, pieces->len + 1);
  GArray *sums = g_array_new (FALSE, FALSE, sizeof (HlAddressSum));

  hl_track_pieces_foreach (pieces, self->profile, search_piece,
                           &(Search){ self, pieces, is_wanted, found }, cancellable);
  for (guint i = 0; i < pieces->len; i++)
    if (found[i] != NULL)
      {
        g_array_append_vals (sums, found[i]->data, found[i]->len);
        g_array_unref (found[i]);
      }
  return sums;
}

static void
free_result (gpointer result)
{
  g_array_unref (((Result *)result)->sums);
  g_free (result);
}

static gpointer
ref_if_same (gpointer data, gpointer function)
{
  const Result *last = data;

  return last != NULL && last->function == *(guint32 *)function ? g_array_ref (last->sums) : NULL;
}

GArray *
hl_projection_sum_addresses (const HlProjection *self, guint32 function, GCancellable *cancellable)
{
  GQuark key = g_quark_from_static_string ("address-sums");
  GData **derived = (GData **)&self->derived;
  GArray *sums = g_datalist_id_dup_data (derived, key, ref_if_same, &function);

  if (sums != NULL)
    return sums;
  sums = sum_addresses (self, function, cancellable);
  if (!g_cancellable_is_cancelled (cancellable))
    g_datalist_id_set_data_full (
        derived, key, g_memdup2 (&(Result){ function, g_array_ref (sums) }, sizeof (Result)),
        free_result);
  return sums;
}
