#include "analysis/hl-address-sums.h"

#include "analysis/hl-track-pieces.h"
#include "base/hl-index-table.h"
#include "base/hl-sort.h"

/* Each thread has one. */
typedef struct
{
  const guint8 *is_wanted; /* by frame */
  HlSamplePrice price;
  HlIndexTable index;
  GArray *sums;
} Summer;

typedef struct
{
  const HlProjection *projection;
  const GArray *pieces;
  Summer summers[HL_MAX_WORKERS];
} Search;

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
          g_array_append_vals (self->sums, &(HlAddressSum){ group->stack, group->address }, 1);
        sum = &g_array_index (self->sums, HlAddressSum, index);
        sum->cost = hl_cost_add (sum->cost, hl_sample_group_get_cost (group, self->price));
      }
}

static void
search_piece (guint item, guint worker, gpointer data)
{
  Search *search = data;
  const HlProfile *profile = search->projection->profile;
  const HlTrackPiece *piece = &g_array_index (search->pieces, HlTrackPiece, item);
  Summer summer = search->summers[worker];

  summer.price = hl_profile_get_sample_price (profile, &profile->tracks[piece->track],
                                              search->projection->event);
  hl_track_piece_foreach_group (piece, search->projection, TRUE, add_groups, &summer);
  search->summers[worker] = summer;
}

static HlSortKey
get_key (gconstpointer sum, gpointer data)
{
  return (HlSortKey){ ((const HlAddressSum *)sum)->address, ((const HlAddressSum *)sum)->frame };
}

static GArray *
sum_addresses (const HlProjection *self, guint32 function, GCancellable *cancellable)
{
  const HlFilter *filter = &self->view_options.filter;
  g_autofree guint8 *is_wanted = hl_projection_flag_frames (self, function);
  g_autoptr (GArray) pieces
      = hl_projection_list_pieces (self, self->kept_tracks, filter->from, filter->to);
  Search search = { self, pieces };
  GArray *sums = g_array_new (FALSE, FALSE, sizeof (HlAddressSum));

  for (guint i = 0; i < HL_MAX_WORKERS; i++)
    search.summers[i] = (Summer){ is_wanted, .sums = g_array_copy (sums) };
  hl_track_pieces_foreach (pieces, self->profile, search_piece, &search, cancellable);
  for (Summer *summer = search.summers; summer < search.summers + HL_MAX_WORKERS; summer++)
    {
      g_array_append_vals (sums, summer->sums->data, summer->sums->len);
      g_array_unref (summer->sums);
      hl_index_table_clear (&summer->index);
    }
  /* Which thread got which piece must not show. */
  hl_sort_by_key (sums->data, sums->len, sizeof (HlAddressSum), get_key, NULL, NULL, NULL);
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
