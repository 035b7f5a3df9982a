#include "analysis/hl-projection.h"

#include "analysis/hl-function-map.h"
#include "base/hl-index-table.h"

typedef struct
{
  const HlProjection *projection;
  guint32 function; /* or HL_NONE for all */
  HlDetailKind kinds;
  HlDetailFunc func;
  gpointer data;

  /* For samples */
  HlSamplePrice price;
  guint8 *is_wanted; /* by frame: its samples' self cost is asked for */
  HlCost *costs;     /* by frame, if calls are asked for */
  guint64 *samples;
} Walk;

static void
project_record (const HlDetail *record, gpointer data)
{
  const Walk *walk = data;
  const HlProjection *projection = walk->projection;
  HlDetail detail = *record;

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

  if (map->members != NULL)
    {
      first = map->first_member[first];
      end = map->first_member[end];
    }
  for (guint32 i = first; i < end && !g_cancellable_is_cancelled (cancellable); i++)
    hl_profile_foreach_detail (self->profile, map->members != NULL ? map->members[i] : i,
                               walk->kinds, self->kept_parts, project_record, walk);
}

static HlPlace
get_place (const HlProfile *profile, const HlFrame *frame, guint64 address)
{
  return (HlPlace){
    .file = frame->file != HL_NONE ? hl_profile_get_string (profile, frame->file)
                                   : profile->functions[frame->function].file,
    .line = frame->line,
    .address = address,
  };
}

static void
report_runs (const HlTrack *track, const HlRun *runs, gsize n_runs, gpointer data)
{
  const Walk *walk = data;
  const HlProfile *profile = walk->projection->profile;
  HlDetail detail = { HL_DETAIL_SELF, .part = track->part, .thread = track->thread,
                      .target_function = HL_NONE, .target.address = HL_NO_ADDRESS };

  for (const HlRun *run = runs; run < runs + n_runs; run++)
    {
      if (walk->costs != NULL)
        {
          walk->costs[run->stack]
              = hl_cost_add (walk->costs[run->stack], hl_run_get_cost (run, walk->price));
          walk->samples[run->stack] = hl_cost_add (walk->samples[run->stack], run->count);
        }
      if (walk->is_wanted[run->stack])
        {
          const HlFrame *frame = &profile->frames[run->stack];

          /* Like Callgrind's, inlined cost belongs to its host, and lies on the inlined line. */
          detail.function
              = hl_function_map_get (walk->projection->map, profile->frames[frame->owner].function);
          detail.place = get_place (profile, frame, run->address);
          detail.cost = hl_run_get_cost (run, walk->price);
          walk->func (&detail, walk->data);
        }
    }
}

/* Whether the call that made FRAME was already made, from the same line, further up its stack. */
static gboolean
repeats_a_call (const HlProfile *profile, const HlFrame *frame, const guint32 *sites, guint32 site)
{
  for (guint32 above = frame->caller; above != HL_NONE; above = profile->frames[above].caller)
    if (sites[above] == site)
      return TRUE;
  return FALSE;
}

/* Each sample counts once for a call site, however often recursion passes through it. */
static void
report_calls (const Walk *walk, GCancellable *cancellable)
{
  const HlProjection *self = walk->projection;
  const HlProfile *profile = self->profile;
  g_autofree guint32 *sites = g_new0 (guint32, (gsize)profile->n_frames + 1);
  g_auto (HlIndexTable) site_index = { 0 };

  for (guint32 i = profile->n_frames; i-- > 0;)
    {
      guint32 caller = profile->frames[i].caller;

      if (caller == HL_NONE)
        continue;
      walk->costs[caller] = hl_cost_add (walk->costs[caller], walk->costs[i]);
      walk->samples[caller] = hl_cost_add (walk->samples[caller], walk->samples[i]);
    }

  for (guint32 i = 0; i < profile->n_frames && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const HlFrame *frame = &profile->frames[i];
      const HlFrame *caller = frame->caller != HL_NONE ? &profile->frames[frame->caller] : NULL;
      HlDetail detail
          = { HL_DETAIL_CALL,         .part = HL_NONE,           .thread = HL_NONE,
              .cost = walk->costs[i], .count = walk->samples[i], .target.address = HL_NO_ADDRESS };
      guint32 n_sites = site_index.size;

      sites[i] = HL_NONE;
      if (caller == NULL || detail.count == 0)
        continue;
      detail.function = hl_function_map_get (self->map, caller->function);
      detail.target_function = hl_function_map_get (self->map, frame->function);
      if (walk->function != HL_NONE && detail.function != walk->function)
        continue;

      sites[i]
          = hl_index_table_intern (&site_index, hl_pair (detail.function, detail.target_function),
                                   hl_pair (caller->file, caller->line));
      detail.place = get_place (profile, caller, HL_NO_ADDRESS);
      if (sites[i] == n_sites || !repeats_a_call (profile, frame, sites, sites[i]))
        walk->func (&detail, walk->data);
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

  if (!wants_calls && !(walk->kinds & HL_DETAIL_SELF))
    return;

  for (guint32 i = 0; i < profile->n_frames && (walk->kinds & HL_DETAIL_SELF); i++)
    is_wanted[i] = walk->function == HL_NONE
                   || walk->function
                          == hl_function_map_get (
                              self->map, profile->frames[profile->frames[i].owner].function);

  for (guint32 i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (cancellable); i++)
    {
      walk->price = hl_profile_get_sample_price (profile, &profile->tracks[i], self->event);
      if (self->kept_tracks[i] && (walk->price.per_sample > 0 || walk->price.per_weight > 0))
        hl_profile_foreach_run (profile, &profile->tracks[i], self->spec.filter.from,
                                self->spec.filter.to, report_runs, walk);
    }
  if (costs != NULL && samples != NULL)
    report_calls (walk, cancellable);
}

void
hl_projection_foreach_detail (const HlProjection *self,
                              guint32 function,
                              HlDetailKind kinds,
                              HlDetailFunc func,
                              gpointer data,
                              GCancellable *cancellable)
{
  Walk walk = { self, function, kinds, func, data };

  if (hl_profile_has (self->profile, HL_HAS_SAMPLES))
    walk_samples (&walk, cancellable);
  else
    walk_records (&walk, cancellable);
}
