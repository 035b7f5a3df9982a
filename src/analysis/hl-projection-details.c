#include "analysis/hl-projection-details.h"

#include "analysis/hl-function-map.h"
#include "base/hl-forest.h"
#include "base/hl-index-table.h"
#include "profile/hl-elapsed.h"

typedef struct
{
  guint32 frame;
  guint64 samples;
  HlCost cost;
} FrameSum;

typedef struct
{
  const HlProjection *projection;
  guint32 function; /* or HL_NONE for all */
  HlDetailKind kinds;
  HlDetailFunc func;
  gpointer data;
  gboolean with_addresses;    /* of samples */
  const HlFoldedCode *folded; /* of the function being read; may be NULL */

  /* For samples */
  HlSamplePrice price;
  guint8 *is_wanted; /* by frame: its samples' self cost is asked for */
  HlCost *costs;     /* by frame, if calls are asked for */
  guint64 *samples;
  guint64 *entries; /* the calls that were counted into it */
  GArray *sums;     /* for all functions: a FrameSum for each frame of the track at hand */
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

typedef struct
{
  const guint8 *is_dropped;
  HlSampleGroupsFunc func;
  gpointer data;
} GroupFilter;

static void
filter_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  const GroupFilter *filter = data;

  for (gsize start = 0, end = 0; start < n_groups; start = ++end)
    {
      while (end < n_groups && !filter->is_dropped[groups[end].stack])
        end++;
      if (end > start)
        filter->func (track, groups + start, end - start, filter->data);
    }
}

void
hl_projection_foreach_group (const HlProjection *self,
                             const HlTrack *track,
                             guint64 from,
                             guint64 to,
                             gboolean with_addresses,
                             HlSampleGroupsFunc func,
                             gpointer data)
{
  GroupFilter filter = { self->map->is_dropped, func, data };

  if (filter.is_dropped != NULL)
    {
      func = filter_groups;
      data = &filter;
    }
  hl_profile_foreach_priced_group (self->profile, self->event, track, from, to, with_addresses,
                                   func, data);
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
report_sum (const Walk *walk, const HlTrack *track, FrameSum sum, guint64 address)
{
  if (walk->costs != NULL)
    {
      walk->costs[sum.frame] = hl_cost_add (walk->costs[sum.frame], sum.cost);
      walk->samples[sum.frame] = hl_cost_add (walk->samples[sum.frame], sum.samples);
    }
  if (walk->is_wanted[sum.frame])
    {
      HlDetail detail = { HL_DETAIL_SELF,
                          .part = track->part,
                          .thread = track->thread,
                          .stack = sum.frame,
                          .cost = sum.cost,
                          .target_function = HL_NONE,
                          .target.address = HL_NO_ADDRESS };

      detail.function = hl_projection_place_frame (walk->projection, sum.frame, &detail.place);
      detail.place.address = address;
      walk->func (&detail, walk->data);
    }
}

static void
report_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  const Walk *walk = data;

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    if (walk->costs != NULL || walk->is_wanted[group->stack])
      report_sum (
          walk, track,
          (FrameSum){ group->stack, group->count, hl_sample_group_get_cost (group, walk->price) },
          group->address);
}

static void
sum_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  const Walk *walk = data;

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    {
      guint32 *index = &walk->sum_of[group->stack];
      FrameSum *sum;

      if (G_UNLIKELY (*index == 0))
        *index = g_array_append_vals (walk->sums, &(FrameSum){ group->stack }, 1)->len;
      sum = &g_array_index (walk->sums, FrameSum, *index - 1);
      sum->samples = hl_cost_add (sum->samples, group->count);
      sum->cost = hl_cost_add (sum->cost, hl_sample_group_get_cost (group, walk->price));
    }
}

static void
count_entries (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  const Walk *walk = data;

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    walk->entries[group->stack] = hl_cost_add (walk->entries[group->stack], group->count);
}

static void
walk_track (Walk *walk, const HlTrack *track)
{
  const HlFilter *filter = &walk->projection->view_options.filter;
  HlSampleGroupsFunc func = track->has_entries      ? count_entries
                            : !walk->with_addresses ? sum_groups
                                                    : report_groups;

  hl_projection_foreach_group (walk->projection, track, filter->from, filter->to,
                               func == report_groups && (walk->kinds & HL_DETAIL_SELF), func, walk);
  for (guint i = 0; i < walk->sums->len; i++)
    {
      FrameSum sum = g_array_index (walk->sums, FrameSum, i);

      walk->sum_of[sum.frame] = 0;
      report_sum (walk, track, sum, HL_NO_ADDRESS);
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
  gsize n = (gsize)profile->n_frames + 1;
  g_autofree guint8 *is_wanted = walk->is_wanted = g_new0 (guint8, n);
  g_autofree HlCost *costs = walk->costs = wants_calls ? g_new0 (HlCost, n) : NULL;
  g_autofree guint64 *samples = walk->samples = wants_calls ? g_new0 (guint64, n) : NULL;
  g_autofree guint64 *entries = walk->entries = wants_calls ? g_new0 (guint64, n) : NULL;
  g_autofree guint32 *sum_of = walk->sum_of = g_new0 (guint32, n);
  g_autoptr (GArray) sums = walk->sums = g_array_new (FALSE, FALSE, sizeof (FrameSum));

  if (!wants_calls && !(walk->kinds & HL_DETAIL_SELF))
    return;

  for (guint32 i = 0; i < profile->n_frames && (walk->kinds & HL_DETAIL_SELF); i++)
    is_wanted[i]
        = walk->function == HL_NONE
          || walk->function
                 == hl_function_map_get (self->map, profile->frames[self->map->hosts[i]].function);

  for (guint32 i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (cancellable); i++)
    {
      walk->price = hl_profile_get_sample_price (profile, &profile->tracks[i], self->event);
      if (self->kept_tracks[i] && (wants_calls || !profile->tracks[i].has_entries)
          && (walk->price.per_sample > 0 || walk->price.per_weight > 0))
        walk_track (walk, &profile->tracks[i]);
    }
  if (costs != NULL && samples != NULL && entries != NULL)
    report_calls (walk, cancellable);
}

/* The samples of all functions at once are summed by frame, and so have no addresses. */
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
  walk_all ((Walk){ self, function, kinds, func, data, function != HL_NONE }, cancellable);
}

void
hl_projection_foreach_addressed_detail (const HlProjection *self,
                                        guint32 function,
                                        HlDetailKind kinds,
                                        HlDetailFunc func,
                                        gpointer data,
                                        GCancellable *cancellable)
{
  walk_all ((Walk){ self, function, kinds, func, data, TRUE }, cancellable);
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
