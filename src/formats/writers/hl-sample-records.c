#include "formats/writers/hl-sample-records.h"

#include "base/hl-index-table.h"
#include "profile/hl-samples.h"

#define ROWS_AT_ONCE 64
#define PREFETCH_DISTANCE 12

/* Sums by key. A row has the number of samples, then the cost in each recorded event. */
typedef struct
{
  HlIndexTable keys;
  GArray *rows;
  guint32 width;
} Sums;

typedef struct
{
  const HlProfile *profile;
  HlSamplePrice *prices; /* of the current track, by event */
  Sums places;           /* by stack and address */
  Sums stacks;
  Sums calls; /* by the calling frame and the function called */
} Summary;

static Sums
sums_new (const HlProfile *profile)
{
  return (Sums){ .rows = g_array_new (FALSE, TRUE, sizeof (HlCost)),
                 .width = profile->n_recorded + 1 };
}

static void
sums_clear (Sums *self)
{
  hl_index_table_clear (&self->keys);
  g_array_unref (self->rows);
}

static HlCost *
sums_get (const Sums *self, guint32 index)
{
  return &g_array_index (self->rows, HlCost, (gsize)index * self->width);
}

static HlCost *
sums_find (Sums *self, guint64 first, guint64 second)
{
  guint32 index = hl_index_table_intern (&self->keys, first, second);

  if ((gsize)index * self->width == self->rows->len)
    g_array_set_size (self->rows, self->rows->len + ROWS_AT_ONCE * self->width);
  return sums_get (self, index);
}

static void
add_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Summary *self = data;
  gboolean counts = hl_profile_has (self->profile, HL_HAS_SPAN_CALLS) ? track->has_entries
                                                                      : !track->is_uncounted;

  for (gsize i = 0; i < n_groups; i++)
    {
      const HlSampleGroup *ahead = &groups[MIN (i + PREFETCH_DISTANCE, n_groups - 1)];
      HlCost *row = sums_find (&self->places, groups[i].stack, groups[i].address);

      hl_index_table_prefetch (&self->places.keys, ahead->stack, ahead->address);
      if (counts)
        row[0] = hl_cost_add (row[0], groups[i].count);
      for (guint32 event = 0; event < self->profile->n_recorded; event++)
        row[event + 1] = hl_cost_add (row[event + 1],
                                      hl_sample_group_get_cost (&groups[i], self->prices[event]));
    }
}

static const char *
get_file (const HlProfile *profile, const HlFrame *frame)
{
  return frame->file != HL_NONE ? hl_profile_get_string (profile, frame->file)
                                : profile->functions[frame->function].file;
}

/* As in Valgrind's files, inlined code is part of the function that holds it, at its own lines. */
static HlDetail
make_detail (const HlProfile *profile, HlDetailKind kind, guint32 stack, guint64 address)
{
  const HlFrame *frame = &profile->frames[stack];

  return (HlDetail){
    .kind = kind,
    .function = profile->frames[frame->owner].function,
    .place = { get_file (profile, frame), frame->line, address },
  };
}

static HlSortKey
get_place_key (gconstpointer index, gpointer data)
{
  const Summary *self = data;
  const HlFrame *frames = self->profile->frames;
  HlIndexKey key = self->places.keys.keys[*(const guint32 *)index];

  return (HlSortKey){ frames[frames[key.first].owner].function, key.second };
}

/* In the order in which they are written, as records are too large to be moved about. */
static void
add_self_costs (Summary *self, HlRecords *records)
{
  guint32 n_places = self->places.keys.size;
  g_autofree guint32 *order = g_new (guint32, n_places);

  for (guint32 i = 0; i < n_places; i++)
    order[i] = i;
  hl_sort_by_key (order, n_places, sizeof *order, get_place_key, NULL, self, &records->room);
  for (guint32 i = 0; i < n_places; i++)
    {
      guint32 ahead = order[MIN (i + PREFETCH_DISTANCE, n_places - 1)];
      HlIndexKey key = self->places.keys.keys[order[i]];
      HlDetail detail = make_detail (self->profile, HL_DETAIL_SELF, (guint32)key.first, key.second);
      const HlCost *row = sums_get (&self->places, order[i]);

      __builtin_prefetch (&self->places.keys.keys[ahead]);
      __builtin_prefetch (sums_get (&self->places, ahead));
      hl_costs_add (hl_records_add (records, &detail), row + 1, records->n_events);
      if (hl_profile_has (self->profile, HL_HAS_CALLS))
        hl_costs_add (sums_find (&self->stacks, self->profile->frames[key.first].owner, 0), row,
                      self->stacks.width);
    }
}

/* A sample counts once for a pair of functions, however often recursion repeats the pair. */
static void
add_calls (Summary *self, HlRecords *records)
{
  const HlFrame *frames = self->profile->frames;
  g_auto (HlIndexTable) pairs = { 0 };
  g_autoptr (GArray) last_stacks = g_array_new (FALSE, TRUE, sizeof (guint32));

  for (guint32 i = 0; i < self->stacks.keys.size; i++)
    for (const HlFrame *callee = &frames[self->stacks.keys.keys[i].first];
         callee->caller != HL_NONE; callee = &frames[frames[callee->caller].owner])
      {
        guint32 pair = hl_index_table_intern (&pairs, frames[frames[callee->caller].owner].function,
                                              callee->function);
        guint first;

        g_array_set_size (last_stacks, pairs.size);
        if (g_array_index (last_stacks, guint32, pair) == i + 1)
          continue;
        g_array_index (last_stacks, guint32, pair) = i + 1;
        /* A span is one call, of its own function. */
        first = hl_profile_has (self->profile, HL_HAS_SPAN_CALLS)
                && callee != &frames[self->stacks.keys.keys[i].first];
        hl_costs_add (sums_find (&self->calls, callee->caller, callee->function) + first,
                      sums_get (&self->stacks, i) + first, self->calls.width - first);
      }

  for (guint32 i = 0; i < self->calls.keys.size; i++)
    {
      HlIndexKey key = self->calls.keys.keys[i];
      HlDetail detail
          = make_detail (self->profile, HL_DETAIL_CALL, (guint32)key.first, HL_NO_ADDRESS);
      const HlCost *row = sums_get (&self->calls, i);

      detail.target_function = (guint32)key.second;
      detail.count = row[0];
      hl_costs_add (hl_records_add (records, &detail), row + 1, records->n_events);
    }
}

void
hl_records_add_samples (HlRecords *self,
                        const HlProfile *profile,
                        const guint32 *tracks,
                        guint n_tracks,
                        const HlWriteFilter *filter)
{
  g_autofree HlSamplePrice *prices = g_new (HlSamplePrice, profile->n_recorded);
  Summary summary = { profile, prices, sums_new (profile), sums_new (profile), sums_new (profile) };

  for (guint i = 0; i < n_tracks; i++)
    {
      const HlTrack *track = &profile->tracks[tracks[i]];

      for (guint32 event = 0; event < profile->n_recorded; event++)
        prices[event] = hl_profile_get_sample_price (profile, track, &profile->events[event]);
      hl_profile_foreach_group (profile, track, filter->from, filter->to, add_groups, &summary);
    }
  add_self_costs (&summary, self);
  add_calls (&summary, self);

  sums_clear (&summary.places);
  sums_clear (&summary.stacks);
  sums_clear (&summary.calls);
}
