/* Sums are kept for each long piece of a track, unpriced and unfiltered. A range of time shares the
 * pieces that it holds whole, and has sums of its own for those that it cuts. */

#include "analysis/hl-frame-sums.h"

#include "analysis/hl-function-map.h"
#include "analysis/hl-track-pieces.h"
#include "profile/hl-elapsed.h"
#include "profile/hl-packing.h"

/* With fewer groups, a pass over them costs little more than one over the frames. */
#define LEAST_GROUPS_PER_FRAME 32
#define PIECE_GROUPS_PER_FRAME 8
#define LEAST_PIECE_GROUPS (1 << 16)
#define N_RECENT_RANGES 4
#define BATCH 256

/* For each frame: its difference from the one before, the samples, and the weight. */
typedef struct
{
  guint32 n_sums;
  guint8 bytes[];
} Packed;

typedef struct
{
  guint64 from;
  guint64 to;
  gboolean shares_time; /* the samples are those of elapsed time, and their weight is its cost */
  guint n_pieces;
  Packed **packed; /* by piece; each is set once */
} Range;

typedef struct
{
  GArray *pieces;
  guint *first_piece; /* by track */
  Range *whole[2];    /* by shares_time */
  Range *recent[N_RECENT_RANGES];
  guint n_ranges;
} Store;

G_LOCK_DEFINE_STATIC (stores);

static Range *
range_new (const Store *store, guint64 from, guint64 to, gboolean shares_time)
{
  Range range
      = { from, to, shares_time, store->pieces->len, g_new0 (Packed *, store->pieces->len) };

  return g_atomic_rc_box_dup (sizeof range, &range);
}

static void
clear_range (gpointer data)
{
  Range *range = data;

  for (guint i = 0; i < range->n_pieces; i++)
    g_free (range->packed[i]);
  g_free (range->packed);
}

static void
range_unref (Range *range)
{
  g_atomic_rc_box_release_full (range, clear_range);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Range, range_unref)

static void
free_store (gpointer data)
{
  Store *store = data;

  for (guint i = 0; i < N_RECENT_RANGES; i++)
    g_clear_pointer (&store->recent[i], range_unref);
  g_clear_pointer (&store->whole[FALSE], range_unref);
  g_clear_pointer (&store->whole[TRUE], range_unref);
  g_clear_pointer (&store->pieces, g_array_unref);
  g_free (store->first_piece);
  g_free (store);
}

/* It has no pieces if sums are not worth keeping. */
static Store *
store_new (const HlProfile *profile)
{
  Store *store = g_new0 (Store, 1);
  guint64 n_groups = MAX ((guint64)profile->n_frames * PIECE_GROUPS_PER_FRAME, LEAST_PIECE_GROUPS);

  if (hl_profile_count_groups (profile) / LEAST_GROUPS_PER_FRAME <= profile->n_frames)
    return store;
  store->pieces = g_array_new (FALSE, FALSE, sizeof (HlTrackPiece));
  store->first_piece = g_new0 (guint, (gsize)profile->n_tracks + 1);
  for (guint32 i = 0; i < profile->n_tracks; i++)
    {
      hl_track_piece_cut ((HlTrackPiece){ i, 0, G_MAXUINT64 }, profile, n_groups, store->pieces);
      store->first_piece[i + 1] = store->pieces->len;
    }
  store->whole[FALSE] = range_new (store, 0, G_MAXUINT64, FALSE);
  store->whole[TRUE] = range_new (store, 0, G_MAXUINT64, TRUE);
  return store;
}

static Range *
find_range (Store *store, const HlFilter *filter, gboolean shares_time)
{
  Range **slot;

  if (!hl_filter_has_time_range (filter))
    return store->whole[shares_time];
  for (slot = store->recent; slot < store->recent + N_RECENT_RANGES && *slot != NULL; slot++)
    if ((*slot)->from == filter->from && (*slot)->to == filter->to
        && (*slot)->shares_time == shares_time)
      return *slot;
  slot = &store->recent[store->n_ranges++ % N_RECENT_RANGES];
  g_clear_pointer (slot, range_unref);
  return *slot = range_new (store, filter->from, filter->to, shares_time);
}

/* That of the projection; NULL if the profile keeps no sums. */
static Range *
ref_range (const HlProjection *self, const Store **found)
{
  GQuark key = g_quark_from_static_string ("frame-sums");
  Range *range = NULL;
  Store *store;

  G_LOCK (stores);
  store = g_datalist_id_get_data (&self->profile->derived, key);
  if (store == NULL)
    g_datalist_id_set_data_full (&self->profile->derived, key, store = store_new (self->profile),
                                 free_store);
  if (store->pieces != NULL)
    range = g_atomic_rc_box_acquire (
        find_range (store, &self->view_options.filter, self->event->shares_time != FALSE));
  G_UNLOCK (stores);
  *found = store;
  return range;
}

/* Cuts PIECE to RANGE, and gives the place of its sums; NULL if nothing is left of it. */
static Packed **
find_slot (const Store *store, const Range *range, guint index, HlTrackPiece *piece)
{
  *piece = g_array_index (store->pieces, HlTrackPiece, index);
  if (range->from <= piece->from && piece->to <= range->to)
    return &store->whole[range->shares_time]->packed[index];
  piece->from = MAX (piece->from, range->from);
  piece->to = MIN (piece->to, range->to);
  return piece->from < piece->to ? &range->packed[index] : NULL;
}

static inline HlCost
weigh_group (const HlSampleGroup *group, const HlClock *clock)
{
  return G_UNLIKELY (clock != NULL) ? hl_clock_get_cost (clock, group)
                                    : hl_cost_multiply (group->count, group->weight);
}

/* Summing */

typedef struct
{
  guint64 samples;
  HlCost weight;
} Sum;

typedef struct
{
  Sum *sums;        /* by frame */
  guint32 *touched; /* the frames with samples, and room for one more */
  guint32 n_touched;
  const HlClock *clock;
  GCancellable *cancellable;
} Summer;

typedef struct
{
  const HlProjection *projection;
  const Store *store;
  const Range *range;
  GArray *missing; /* the indexes of pieces */
  GCancellable *cancellable;
  Summer summers[HL_MAX_WORKERS];
} Preparation;

static void
add_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Summer *self = data;
  guint32 n_touched = self->n_touched;

  if (g_cancellable_is_cancelled (self->cancellable))
    return;
  for (gsize i = 0; i < n_groups; i++)
    __builtin_prefetch (&self->sums[groups[i].stack]);
  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    {
      Sum *sum = &self->sums[group->stack];

      self->touched[n_touched] = group->stack;
      n_touched += sum->samples == 0;
      sum->samples = hl_cost_add (sum->samples, group->count);
      sum->weight = hl_cost_add (sum->weight, weigh_group (group, self->clock));
    }
  self->n_touched = n_touched;
}

/* Those who read the sums then go through their own arrays in order. */
static void
order_touched (Summer *self, guint32 n_frames)
{
  if (self->n_touched < n_frames / 16)
    return;
  self->n_touched = 0;
  for (guint32 i = 0; i < n_frames; i++)
    {
      self->touched[self->n_touched] = i;
      self->n_touched += self->sums[i].samples > 0;
    }
}

static Packed *
take_sums (Summer *self)
{
  Packed *packed = g_malloc (sizeof *packed + 3 * HL_MAX_VARINT_LENGTH * self->n_touched);
  guint8 *out = packed->bytes;
  guint64 previous = 0;

  packed->n_sums = self->n_touched;
  for (guint32 i = 0; i < self->n_touched; i++)
    {
      Sum *sum = &self->sums[self->touched[i]];

      out = hl_pack_number (out, hl_zigzag (self->touched[i] - previous));
      out = hl_pack_number (hl_pack_number (out, sum->samples), sum->weight);
      previous = self->touched[i];
      *sum = (Sum){ 0 };
    }
  self->n_touched = 0;
  return g_realloc (packed, sizeof *packed + (gsize)(out - packed->bytes));
}

static void
sum_piece (guint item, guint worker, gpointer data)
{
  Preparation *self = data;
  const HlProfile *profile = self->projection->profile;
  const HlEvent *event = self->projection->event;
  Summer summer = self->summers[worker];
  HlTrackPiece piece;
  Packed **slot
      = find_slot (self->store, self->range, g_array_index (self->missing, guint, item), &piece);
  const HlTrack *track = &profile->tracks[piece.track];
  Packed *packed;

  if (summer.sums == NULL)
    self->summers[worker] = summer = (Summer){ hl_new_zeros (Sum, profile->n_frames),
                                               g_new (guint32, (gsize)profile->n_frames + 1),
                                               .cancellable = self->cancellable };
  summer.clock = hl_profile_get_sample_price (profile, track, event).clock;
  hl_profile_foreach_priced_group (profile, event, track, piece.from, piece.to, FALSE, add_groups,
                                   &summer);
  order_touched (&summer, profile->n_frames);
  packed = take_sums (&summer);
  /* Another projection may have been faster. */
  if (g_cancellable_is_cancelled (self->cancellable)
      || !g_atomic_pointer_compare_and_exchange (slot, NULL, packed))
    g_free (packed);
}

void
hl_projection_prepare_sums (const HlProjection *self,
                            const guint8 *tracks,
                            GCancellable *cancellable)
{
  g_autoptr (GArray) missing = g_array_new (FALSE, FALSE, sizeof (guint));
  Preparation preparation = { self, .missing = missing, .cancellable = cancellable };
  g_autoptr (Range) range = ref_range (self, &preparation.store);

  preparation.range = range;
  for (guint i = 0; range != NULL && i < range->n_pieces; i++)
    {
      HlTrackPiece piece;
      Packed **slot = find_slot (preparation.store, range, i, &piece);

      if (slot != NULL && tracks[piece.track] && g_atomic_pointer_get (slot) == NULL)
        g_array_append_val (missing, i);
    }
  hl_track_pieces_foreach (missing, self->profile, sum_piece, &preparation, cancellable);
  for (guint i = 0; i < HL_MAX_WORKERS; i++)
    {
      g_free (preparation.summers[i].sums);
      g_free (preparation.summers[i].touched);
    }
}

/* Reading */

typedef struct
{
  const HlTrack *track;
  HlSamplePrice price;
  const guint8 *is_dropped;
  HlFrameSumsFunc func;
  gpointer data;
  gsize n_sums;
  HlFrameSum sums[BATCH];
} Reader;

static void
start_reading (Reader *self,
               const HlProjection *projection,
               guint32 track,
               HlFrameSumsFunc func,
               gpointer data)
{
  self->track = &projection->profile->tracks[track];
  self->price = hl_profile_get_sample_price (projection->profile, self->track, projection->event);
  if (self->price.clock != NULL)
    self->price = (HlSamplePrice){ 0, 1, self->price.clock };
  self->is_dropped = projection->map->is_dropped;
  self->func = func;
  self->data = data;
  self->n_sums = 0;
}

static void
flush (Reader *self)
{
  if (self->n_sums > 0)
    self->func (self->track, self->sums, self->n_sums, self->data);
  self->n_sums = 0;
}

static inline void
give (Reader *self, guint32 frame, guint64 samples, HlCost weight)
{
  self->sums[self->n_sums]
      = (HlFrameSum){ frame, samples, weight,
                      hl_cost_add (hl_cost_multiply (samples, self->price.per_sample),
                                   hl_cost_multiply (weight, self->price.per_weight)) };
  self->n_sums += self->is_dropped == NULL || !self->is_dropped[frame];
  if (self->n_sums == BATCH)
    flush (self);
}

static void
give_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Reader *self = data;

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    give (self, group->stack, group->count, weigh_group (group, self->price.clock));
}

static void
give_packed (Reader *self, const Packed *packed)
{
  const guint8 *in = packed->bytes;
  guint64 frame = 0;

  for (guint32 i = 0; i < packed->n_sums; i++)
    {
      guint64 samples;

      frame += hl_unzigzag (hl_unpack_number (&in));
      samples = hl_unpack_number (&in);
      give (self, (guint32)frame, samples, hl_unpack_number (&in));
    }
}

void
hl_projection_foreach_sum_between (const HlProjection *self,
                                   guint32 track,
                                   guint64 from,
                                   guint64 to,
                                   HlFrameSumsFunc func,
                                   gpointer data)
{
  Reader reader;

  start_reading (&reader, self, track, func, data);
  hl_profile_foreach_priced_group (self->profile, self->event, reader.track, from, to, FALSE,
                                   give_groups, &reader);
  flush (&reader);
}

void
hl_projection_foreach_sum (const HlProjection *self,
                           guint32 track,
                           HlFrameSumsFunc func,
                           gpointer data)
{
  const Store *store;
  g_autoptr (Range) range = ref_range (self, &store);
  Reader reader;

  if (range == NULL)
    {
      hl_projection_foreach_sum_between (self, track, self->view_options.filter.from,
                                         self->view_options.filter.to, func, data);
      return;
    }
  start_reading (&reader, self, track, func, data);
  for (guint i = store->first_piece[track]; i < store->first_piece[track + 1]; i++)
    {
      HlTrackPiece piece;
      Packed **slot = find_slot (store, range, i, &piece);
      const Packed *packed = slot != NULL ? g_atomic_pointer_get (slot) : NULL;

      if (packed != NULL)
        give_packed (&reader, packed);
      else if (slot != NULL)
        hl_projection_foreach_sum_between (self, track, piece.from, piece.to, func, data);
    }
  flush (&reader);
}

static void
add_totals (const HlTrack *track, const HlFrameSum *sums, gsize n_sums, gpointer totals)
{
  for (const HlFrameSum *sum = sums; sum < sums + n_sums; sum++)
    {
      HlFrameTotal *total = (HlFrameTotal *)totals + sum->frame;

      hl_costs_add (&total->cost, &sum->cost, 1);
      hl_costs_add (track->has_entries ? &total->entries : &total->samples, &sum->samples, 1);
    }
}

const HlFrameTotal *
hl_projection_get_frame_totals (const HlProjection *self)
{
  GQuark key = g_quark_from_static_string ("frame-totals");
  HlFrameTotal *totals = g_datalist_id_get_data ((GData **)&self->derived, key);

  if (totals != NULL)
    return totals;
  totals = hl_new_zeros (HlFrameTotal, (gsize)self->profile->n_frames + 1);
  for (guint32 i = 0; i < self->profile->n_tracks; i++)
    if (self->kept_tracks[i] && hl_projection_prices_track (self, i))
      hl_projection_foreach_sum (self, i, add_totals, totals);
  return hl_projection_keep (self, key, totals, g_free);
}

HlCost *
hl_projection_sum_frames (const HlProjection *self)
{
  const HlFrameTotal *totals = hl_projection_get_frame_totals (self);
  HlCost *costs = hl_new_zeros (HlCost, (gsize)self->profile->n_frames + 1);

  for (guint32 i = 0; i < self->profile->n_frames; i++)
    costs[i] = totals[i].cost;
  return costs;
}
