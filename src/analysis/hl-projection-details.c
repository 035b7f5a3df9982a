#include "analysis/hl-projection-details.h"

#include "analysis/hl-address-sums.h"
#include "analysis/hl-frame-sums.h"
#include "analysis/hl-function-map.h"
#include "analysis/hl-track-pieces.h"
#include "base/hl-forest.h"
#include "base/hl-index-table.h"
#include "base/hl-memory.h"

typedef struct
{
  const HlProjection *projection;
  guint32 function; /* or HL_NONE for all */
  HlDetailKind kinds;
  HlDetailFunc func;
  gpointer data;
  gboolean by_track; /* samples are given with their part and thread */
  gboolean with_addresses;
  const HlFoldedCode *folded; /* of the function being read; may be NULL */

  /* For samples */
  HlSamplePrice price;
  const guint8 *is_wanted; /* by frame: it stands for the function */
} Walk;

static void
fold_place (const HlFoldedCode *code, HlPlace *place)
{
  const HlFoldedPlace *folded = hl_folded_code_find (code, place->address);

  if (folded != NULL)
    *place = folded->place;
}

static void
project_record (const HlDetail *record, gpointer data)
{
  const Walk *walk = data;
  const HlProjection *projection = walk->projection;
  HlDetail detail = *record;

  fold_place (walk->folded, &detail.place);
  if ((detail.kind & HL_DETAIL_BRANCHES) && detail.target_function == detail.function)
    fold_place (walk->folded, &detail.target);
  detail.recorded_function = detail.function;
  detail.is_deeper = projection->profile->functions[detail.function].is_deeper;
  detail.calls_itself = detail.target_function == detail.function;
  detail.function = hl_function_map_get (projection->map, detail.function);
  if (detail.target_function != HL_NONE)
    detail.target_function = hl_function_map_get (projection->map, detail.target_function);
  detail.cost = hl_part_get_cost (&projection->profile->parts[detail.part], detail.costs,
                                  projection->event);
  walk->func (&detail, walk->data);
}

static void
walk_records (Walk *walk, GCancellable *cancellable)
{
  const HlProjection *self = walk->projection;
  const HlFunctionMap *map = self->map;
  guint32 first = walk->function == HL_NONE ? 0 : walk->function;
  guint32 end = walk->function == HL_NONE ? self->n_functions : walk->function + 1;
  guint32 shown = HL_NONE;
  gboolean can_fold = FALSE;

  if (map->members != NULL)
    {
      first = map->first_member[first];
      end = map->first_member[end];
    }
  for (guint32 i = first; i < end && !g_cancellable_is_cancelled (cancellable); i++)
    {
      guint32 member = map->members != NULL ? map->members[i] : i;

      if (hl_function_map_get (map, member) != shown)
        {
          shown = hl_function_map_get (map, member);
          can_fold = hl_profile_has (self->profile, HL_HAS_ADDRESSES)
                     && hl_function_map_can_fold (map, shown);
        }
      walk->folded = can_fold ? hl_inlining_get (map->inlining, member) : NULL;
      hl_profile_foreach_detail (self->profile, member, walk->kinds, self->kept_parts,
                                 project_record, walk);
    }
}

guint32
hl_projection_get_caller (const HlProjection *self, guint32 frame)
{
  return hl_function_map_get_caller (self->map, self->profile, frame);
}

guint32
hl_projection_place_frame (const HlProjection *self, guint32 index, HlPlace *place)
{
  const HlProfile *profile = self->profile;
  const HlFrame *host = &profile->frames[self->map->hosts[index]];
  const HlFrame *frame = &profile->frames[self->map->places[index]];

  *place = (HlPlace){
    .file = frame->file != HL_NONE ? hl_profile_get_string (profile, frame->file)
                                   : profile->functions[frame->function].file,
    .line = frame->line,
    .address = profile->frames[index].address,
  };
  return hl_function_map_get (self->map, host->function);
}

gboolean
hl_projection_frame_is_call (const HlProjection *self, guint32 frame)
{
  return hl_projection_get_caller (self, frame) != HL_NONE && self->map->hosts[frame] == frame;
}

static inline void
report_self (const Walk *walk, const HlTrack *track, guint32 frame, guint64 address, HlCost cost)
{
  HlDetail detail = { HL_DETAIL_SELF,
                      .part = track != NULL ? track->part : HL_NONE,
                      .thread = track != NULL ? track->thread : HL_NONE,
                      .stack = frame,
                      .cost = cost,
                      .target_function = HL_NONE,
                      .target.address = HL_NO_ADDRESS };

  detail.function = hl_projection_place_frame (walk->projection, frame, &detail.place);
  detail.place.address = address;
  walk->func (&detail, walk->data);
}

static void
report_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  const Walk *walk = data;

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    if (walk->is_wanted[group->stack])
      report_self (walk, track, group->stack, group->address,
                   hl_sample_group_get_cost (group, walk->price));
}

/* Of all functions or threads apart, there are nearly as many addresses as groups. */
static void
report_each_group (Walk *walk, GCancellable *cancellable)
{
  const HlProjection *self = walk->projection;
  const HlProfile *profile = self->profile;
  g_autoptr (GArray) pieces = hl_projection_list_pieces (
      self, self->kept_tracks, self->view_options.filter.from, self->view_options.filter.to);

  for (guint i = 0; i < pieces->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const HlTrackPiece *piece = &g_array_index (pieces, HlTrackPiece, i);

      walk->price
          = hl_profile_get_sample_price (profile, &profile->tracks[piece->track], self->event);
      hl_track_piece_foreach_group (piece, self, TRUE, report_groups, walk);
    }
}

static void
report_addresses (Walk *walk, GCancellable *cancellable)
{
  g_autoptr (GArray) sums
      = hl_projection_sum_addresses (walk->projection, walk->function, cancellable);

  for (guint i = 0; i < sums->len; i++)
    {
      const HlAddressSum *sum = &g_array_index (sums, HlAddressSum, i);

      report_self (walk, NULL, sum->frame, sum->address, sum->cost);
    }
}

/* Sums those of one track, in which a frame may come many times. */
typedef struct
{
  const guint8 *is_wanted;
  GArray *sums;    /* HlFrameSum */
  guint32 *sum_of; /* by frame: its index there, plus 1 */
} TrackSums;

static void
add_sums (const HlTrack *track, const HlFrameSum *sums, gsize n_sums, gpointer data)
{
  const TrackSums *self = data;

  for (const HlFrameSum *each = sums; each < sums + n_sums; each++)
    if (self->sum_of[each->frame] > 0)
      hl_costs_add (&g_array_index (self->sums, HlFrameSum, self->sum_of[each->frame] - 1).cost,
                    &each->cost, 1);
    else if (self->is_wanted[each->frame])
      self->sum_of[each->frame] = g_array_append_vals (self->sums, each, 1)->len;
}

static void
report_each_track (const Walk *walk, GCancellable *cancellable)
{
  const HlProjection *self = walk->projection;
  const HlProfile *profile = self->profile;
  g_autofree guint32 *sum_of = g_new0 (guint32, (gsize)profile->n_frames + 1);
  g_autoptr (GArray) sums = g_array_new (FALSE, FALSE, sizeof (HlFrameSum));

  for (guint32 i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (cancellable); i++)
    {
      if (self->kept_tracks[i] && !profile->tracks[i].has_entries
          && hl_projection_prices_track (self, i))
        hl_projection_foreach_sum (self, i, add_sums,
                                   &(TrackSums){ walk->is_wanted, sums, sum_of });
      for (guint j = 0; j < sums->len; j++)
        {
          const HlFrameSum *sum = &g_array_index (sums, HlFrameSum, j);

          sum_of[sum->frame] = 0;
          report_self (walk, &profile->tracks[i], sum->frame, HL_NO_ADDRESS, sum->cost);
        }
      g_array_set_size (sums, 0);
    }
}

static void
report_frames (const Walk *walk)
{
  const HlFrameTotal *totals = hl_projection_get_frame_totals (walk->projection);

  for (guint32 i = 0; i < walk->projection->profile->n_frames; i++)
    if (walk->is_wanted[i] && totals[i].samples > 0)
      report_self (walk, NULL, i, HL_NO_ADDRESS, totals[i].cost);
}

/* All calls from one frame to one function. */
typedef struct
{
  guint32 caller;
  guint32 callee;
  HlCost cost;
  guint64 count;
} Call;

/* Each sample counts once for a line's calls to one function, however often recursion passes
 * through them. */
static GArray *
list_calls (const HlProjection *self)
{
  const HlProfile *profile = self->profile;
  gsize n = (gsize)profile->n_frames + 1;
  g_autofree HlFrameTotal *totals
      = g_memdup2 (hl_projection_get_frame_totals (self), n * sizeof *totals);
  g_autofree guint32 *parents = g_new0 (guint32, n);
  g_autofree guint32 *sites = g_new0 (guint32, n);
  g_autofree guint8 *is_outermost = NULL;
  g_auto (HlIndexTable) lines = { 0 };
  g_auto (HlIndexTable) site_index = { 0 };
  GArray *calls = g_array_new (FALSE, FALSE, sizeof (Call));

  for (guint32 i = profile->n_frames; i-- > 0;)
    {
      guint32 caller = parents[i] = hl_projection_get_caller (self, i), function;
      HlPlace place;

      sites[i] = HL_NONE;
      if (caller == HL_NONE || totals[i].samples == 0)
        continue;
      totals[caller].cost = hl_cost_add (totals[caller].cost, totals[i].cost);
      totals[caller].samples = hl_cost_add (totals[caller].samples, totals[i].samples);
      if (!hl_projection_frame_is_call (self, i))
        continue;
      function = hl_projection_place_frame (self, caller, &place);
      sites[i] = hl_index_table_intern (
          &site_index,
          hl_pair (function, hl_function_map_get (self->map, profile->frames[i].function)),
          hl_index_table_intern (&lines, (guintptr)place.file, place.line));
    }

  /* An inner call counts, and its cost is in the outer one's. */
  is_outermost = hl_forest_flag_outermost (parents, sites, profile->n_frames, site_index.size);
  for (guint32 i = 0; i < profile->n_frames; i++)
    if (is_outermost[i] || (sites[i] != HL_NONE && totals[i].entries > 0))
      *hl_array_push (calls, Call)
          = (Call){ parents[i], hl_function_map_get (self->map, profile->frames[i].function),
                    is_outermost[i] ? totals[i].cost : 0,
                    self->counts_samples ? totals[i].samples : totals[i].entries };
  return calls;
}

static void
report_calls (const Walk *walk, GCancellable *cancellable)
{
  const HlProjection *self = walk->projection;
  GQuark key = g_quark_from_static_string ("frame-calls");
  const GArray *calls
      = g_datalist_id_get_data ((GData **)&self->derived, key)
            ?: hl_projection_keep (self, key, list_calls (self), (GDestroyNotify)g_array_unref);

  for (guint i = 0; i < calls->len && !g_cancellable_is_cancelled (cancellable); i++)
    if (walk->is_wanted[g_array_index (calls, Call, i).caller])
      {
        const Call *call = &g_array_index (calls, Call, i);
        HlDetail detail = {
          HL_DETAIL_CALL,
          .part = HL_NONE,
          .thread = HL_NONE,
          .cost = call->cost,
          .stack = call->caller,
          .count = call->count,
          .target_function = call->callee,
          .target.address = HL_NO_ADDRESS,
        };

        detail.function = hl_projection_place_frame (self, call->caller, &detail.place);
        walk->func (&detail, walk->data);
      }
}

static void
report_selves (Walk *walk, GCancellable *cancellable)
{
  if (!walk->with_addresses || !hl_profile_has (walk->projection->profile, HL_HAS_ADDRESSES))
    {
      if (walk->by_track)
        report_each_track (walk, cancellable);
      else
        report_frames (walk);
    }
  else if (walk->by_track || walk->function == HL_NONE)
    report_each_group (walk, cancellable);
  else
    report_addresses (walk, cancellable);
}

static void
walk_samples (Walk *walk, GCancellable *cancellable)
{
  g_autofree guint8 *is_wanted = NULL;

  if (!(walk->kinds & (HL_DETAIL_SELF | HL_DETAIL_CALL)))
    return;
  is_wanted = hl_projection_flag_frames (walk->projection, walk->function);
  walk->is_wanted = is_wanted;
  if (walk->kinds & HL_DETAIL_SELF)
    report_selves (walk, cancellable);
  if ((walk->kinds & HL_DETAIL_CALL) && hl_profile_has (walk->projection->profile, HL_HAS_CALLS))
    report_calls (walk, cancellable);
}

static void
walk_all (Walk walk, GCancellable *cancellable)
{
  const HlProjection *self = walk.projection;

  if (hl_profile_has (self->profile, HL_HAS_SAMPLES))
    walk_samples (&walk, cancellable);
  /* Sampled branches have no stacks to be filtered by. */
  if (!hl_profile_has (self->profile, HL_HAS_SAMPLES)
      || ((walk.kinds & HL_DETAIL_BRANCHES) && self->map->is_dropped == NULL))
    walk_records (&walk, cancellable);
}

void
hl_projection_foreach_detail (const HlProjection *self,
                              guint32 function,
                              HlDetailKind kinds,
                              HlDetailFunc func,
                              gpointer data,
                              GCancellable *cancellable)
{
  walk_all ((Walk){ self, function, kinds, func, data, FALSE, function != HL_NONE }, cancellable);
}

void
hl_projection_foreach_addressed_detail (const HlProjection *self,
                                        guint32 function,
                                        HlDetailKind kinds,
                                        HlDetailFunc func,
                                        gpointer data,
                                        GCancellable *cancellable)
{
  walk_all ((Walk){ self, function, kinds, func, data, FALSE, TRUE }, cancellable);
}

void
hl_projection_foreach_thread_cost (const HlProjection *self,
                                   guint32 function,
                                   gboolean with_addresses,
                                   HlDetailFunc func,
                                   gpointer data,
                                   GCancellable *cancellable)
{
  walk_all ((Walk){ self, function, HL_DETAIL_SELF, func, data, TRUE, with_addresses },
            cancellable);
}

void
hl_projection_list_folded (const HlProjection *self, const HlDetail *detail, GArray *functions)
{
  const HlProfile *profile = self->profile;
  guint first = functions->len;
  const HlFoldedPlace *folded;
  const HlFoldedCode *code;

  if (hl_profile_has (profile, HL_HAS_SAMPLES))
    {
      for (guint32 i = detail->stack; i != self->map->places[detail->stack];
           i = profile->frames[i].caller)
        {
          const HlFunction *function = &profile->functions[profile->frames[i].function];

          g_array_insert_vals (functions, first,
                               &(HlSourceFunction){ function->name, function->home }, 1);
        }
      return;
    }
  if (!hl_profile_has (profile, HL_HAS_ADDRESSES)
      || !hl_function_map_can_fold (self->map, detail->function))
    return;
  code = hl_inlining_get (self->map->inlining, detail->recorded_function);
  folded = hl_folded_code_find (code, detail->place.address);
  if (folded != NULL && folded->n_frames > 0)
    g_array_append_vals (functions,
                         &g_array_index (code->frames, HlSourceFunction, folded->first_frame),
                         folded->n_frames);
}

gboolean
hl_projection_places_inlined_code (const HlProjection *self, guint32 function)
{
  return hl_profile_has (self->profile, HL_HAS_SAMPLES)
             ? hl_profile_has (self->profile, HL_HAS_INLINED_FRAMES)
             : hl_function_map_can_fold (self->map, function);
}
