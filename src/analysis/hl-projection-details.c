#include "analysis/hl-projection-details.h"

#include "analysis/hl-address-sums.h"
#include "analysis/hl-frame-sums.h"
#include "analysis/hl-function-map.h"
#include "analysis/hl-track-pieces.h"
#include "base/hl-forest.h"
#include "base/hl-index-table.h"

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
  guint8 *is_wanted; /* by frame: its samples' self cost is asked for; NULL if none is */
  HlCost *costs;     /* by frame, if calls are asked for */
  guint64 *samples;
  guint64 *entries; /* the calls that were counted into it */
  GArray *sums;     /* an HlFrameSum for each wanted frame so far */
  guint32 *sum_of;  /* by frame: its index there, plus 1 */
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
  g_autofree guint8 *is_wanted = hl_projection_flag_frames (self, walk->function);
  g_autoptr (GArray) pieces = hl_projection_list_pieces (
      self, self->kept_tracks, self->view_options.filter.from, self->view_options.filter.to);
  Walk own = *walk;

  own.is_wanted = is_wanted;
  for (guint i = 0; i < pieces->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const HlTrackPiece *piece = &g_array_index (pieces, HlTrackPiece, i);

      own.price
          = hl_profile_get_sample_price (profile, &profile->tracks[piece->track], self->event);
      hl_track_piece_foreach_group (piece, self, TRUE, report_groups, &own);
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

static void
add_sums (const HlTrack *track, const HlFrameSum *sums, gsize n_sums, gpointer data)
{
  const Walk *walk = data;

  for (const HlFrameSum *each = sums; each < sums + n_sums; each++)
    {
      guint32 frame = each->frame;

      if (walk->costs != NULL)
        {
          walk->costs[frame] = hl_cost_add (walk->costs[frame], each->cost);
          walk->samples[frame] = hl_cost_add (walk->samples[frame], each->samples);
        }
      if (walk->is_wanted == NULL || !walk->is_wanted[frame])
        continue;
      if (walk->sum_of[frame] == 0)
        walk->sum_of[frame] = g_array_append_vals (walk->sums, each, 1)->len;
      else
        hl_costs_add (&g_array_index (walk->sums, HlFrameSum, walk->sum_of[frame] - 1).cost,
                      &each->cost, 1);
    }
}

static void
count_entries (const HlTrack *track, const HlFrameSum *sums, gsize n_sums, gpointer data)
{
  const Walk *walk = data;

  for (const HlFrameSum *sum = sums; sum < sums + n_sums; sum++)
    walk->entries[sum->frame] = hl_cost_add (walk->entries[sum->frame], sum->samples);
}

/* TRACK is NULL if the sums are of all. */
static void
report_sums (Walk *walk, const HlTrack *track)
{
  for (guint i = 0; i < walk->sums->len; i++)
    {
      const HlFrameSum *sum = &g_array_index (walk->sums, HlFrameSum, i);

      walk->sum_of[sum->frame] = 0;
      report_self (walk, track, sum->frame, HL_NO_ADDRESS, sum->cost);
    }
  g_array_set_size (walk->sums, 0);
}

static HlDetail
describe_call (const Walk *walk, guint32 index)
{
  const HlProjection *self = walk->projection;
  const HlFrame *frame = &self->profile->frames[index];
  HlDetail detail = {
    HL_DETAIL_CALL,
    .part = HL_NONE,
    .thread = HL_NONE,
    .cost = walk->costs[index],
    .stack = hl_projection_get_caller (self, index),
    .count = self->counts_samples ? walk->samples[index] : walk->entries[index],
    .target_function = hl_function_map_get (self->map, frame->function),
    .target.address = HL_NO_ADDRESS,
  };

  detail.function = hl_projection_place_frame (self, detail.stack, &detail.place);
  return detail;
}

/* Each sample counts once for a line's calls to one function, however often recursion passes
 * through them. */
static void
report_calls (const Walk *walk, GCancellable *cancellable)
{
  const HlProfile *profile = walk->projection->profile;
  g_autofree guint32 *parents = g_new0 (guint32, (gsize)profile->n_frames + 1);
  g_autofree guint32 *sites = g_new0 (guint32, (gsize)profile->n_frames + 1);
  g_autofree guint8 *is_outermost = NULL;
  g_auto (HlIndexTable) lines = { 0 };
  g_auto (HlIndexTable) site_index = { 0 };

  for (guint32 i = profile->n_frames; i-- > 0;)
    {
      guint32 caller = parents[i] = hl_projection_get_caller (walk->projection, i);
      HlDetail call;

      sites[i] = HL_NONE;
      if (caller == HL_NONE || walk->samples[i] == 0)
        continue;
      walk->costs[caller] = hl_cost_add (walk->costs[caller], walk->costs[i]);
      walk->samples[caller] = hl_cost_add (walk->samples[caller], walk->samples[i]);

      call = describe_call (walk, i);
      if (hl_projection_frame_is_call (walk->projection, i)
          && (walk->function == HL_NONE || call.function == walk->function))
        sites[i] = hl_index_table_intern (
            &site_index, hl_pair (call.function, call.target_function),
            hl_index_table_intern (&lines, (guintptr)call.place.file, call.place.line));
    }

  is_outermost = hl_forest_flag_outermost (parents, sites, profile->n_frames, site_index.size);
  for (guint32 i = 0; i < profile->n_frames && !g_cancellable_is_cancelled (cancellable); i++)
    if (is_outermost[i] || (sites[i] != HL_NONE && walk->entries[i] > 0))
      {
        HlDetail call = describe_call (walk, i);

        /* An inner call counts, and its cost is in the outer one's. */
        if (!is_outermost[i])
          call.cost = 0;
        walk->func (&call, walk->data);
      }
}

static void
walk_samples (Walk *walk, GCancellable *cancellable)
{
  const HlProjection *self = walk->projection;
  const HlProfile *profile = self->profile;
  gboolean wants_calls = (walk->kinds & HL_DETAIL_CALL) && hl_profile_has (profile, HL_HAS_CALLS);
  gboolean wants_self = (walk->kinds & HL_DETAIL_SELF) != 0;
  gboolean wants_addresses = walk->with_addresses && hl_profile_has (profile, HL_HAS_ADDRESSES);
  gsize n = (gsize)profile->n_frames + 1;
  g_autofree guint8 *is_wanted = walk->is_wanted
      = wants_self && !wants_addresses ? hl_projection_flag_frames (self, walk->function) : NULL;
  g_autofree HlCost *costs = walk->costs = wants_calls ? g_new0 (HlCost, n) : NULL;
  g_autofree guint64 *samples = walk->samples = wants_calls ? g_new0 (guint64, n) : NULL;
  g_autofree guint64 *entries = walk->entries = wants_calls ? g_new0 (guint64, n) : NULL;
  g_autofree guint32 *sum_of = walk->sum_of = is_wanted != NULL ? g_new0 (guint32, n) : NULL;
  g_autoptr (GArray) sums = walk->sums = g_array_new (FALSE, FALSE, sizeof (HlFrameSum));

  if (wants_self && wants_addresses)
    (walk->by_track || walk->function == HL_NONE ? report_each_group
                                                 : report_addresses) (walk, cancellable);
  if (!wants_calls && is_wanted == NULL)
    return;

  for (guint32 i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (cancellable); i++)
    if (self->kept_tracks[i] && (wants_calls || !profile->tracks[i].has_entries)
        && hl_projection_prices_track (self, i))
      {
        hl_projection_foreach_sum (self, i,
                                   profile->tracks[i].has_entries ? count_entries : add_sums, walk);
        if (walk->by_track)
          report_sums (walk, &profile->tracks[i]);
      }
  report_sums (walk, NULL);
  if (costs != NULL && samples != NULL && entries != NULL)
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
