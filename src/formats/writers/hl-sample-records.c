#include "formats/writers/hl-sample-records.h"

#include "base/hl-index-table.h"
#include "profile/hl-samples.h"

#define ROWS_AT_ONCE 64
#define BATCH 64
#define PREFETCH_DISTANCE 12

/* Sums by key. A row has the number of samples, then the cost in each recorded event. */
typedef struct
{
  HlIndexTable keys;
  GArray *rows;
  guint32 width;
} Sums;

/* A row of the places or of the calls. */
typedef struct
{
  guint64 address;
  guint32 function;
  guint32 frame;
  guint32 callee; /* HL_NONE for a place */
  guint32 row;
} Entry;

struct _HlSampleRecords
{
  const HlProfile *profile;
  const HlWriteFilter *filter;
  HlSamplePrice *prices; /* of the current track, by event */
  guint8 *is_wanted;     /* by frame; NULL if all are */
  Sums places;           /* by stack and address */
  Sums stacks;
  Sums calls;      /* by the calling frame and the function called */
  GArray *entries; /* in the order in which they are written */
  guint n_given;
  HlSortRoom room;
};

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

static void
sums_reset (Sums *self)
{
  hl_index_table_clear (&self->keys);
  g_array_set_size (self->rows, 0);
}

static HlCost *
sums_get (const Sums *self, guint32 index)
{
  return &g_array_index (self->rows, HlCost, (gsize)index * self->width);
}

static inline guint32
sums_intern (Sums *self, guint64 first, guint64 second)
{
  guint32 index = hl_index_table_intern (&self->keys, first, second);

  if ((gsize)index * self->width == self->rows->len)
    g_array_set_size (self->rows, self->rows->len + ROWS_AT_ONCE * self->width);
  return index;
}

static HlCost *
sums_find (Sums *self, guint64 first, guint64 second)
{
  return sums_get (self, sums_intern (self, first, second));
}

/* In three loops, so that their cache misses overlap. */
static void
add_batch (HlSampleRecords *self, const HlSampleGroup **groups, guint n_groups, gboolean counts)
{
  guint32 rows[BATCH];

  for (guint i = 0; i < n_groups; i++)
    hl_index_table_prefetch (&self->places.keys, groups[i]->stack, groups[i]->address);
  for (guint i = 0; i < n_groups; i++)
    {
      rows[i] = sums_intern (&self->places, groups[i]->stack, groups[i]->address);
      __builtin_prefetch (sums_get (&self->places, rows[i]));
    }
  for (guint i = 0; i < n_groups; i++)
    {
      HlCost *row = sums_get (&self->places, rows[i]);

      if (counts)
        row[0] = hl_cost_add (row[0], groups[i]->count);
      for (guint32 event = 0; event < self->profile->n_recorded; event++)
        row[event + 1] = hl_cost_add (row[event + 1],
                                      hl_sample_group_get_cost (groups[i], self->prices[event]));
    }
}

static void
add_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  HlSampleRecords *self = data;
  gboolean counts = hl_profile_has (self->profile, HL_HAS_SPAN_CALLS) ? track->has_entries
                                                                      : !track->is_uncounted;
  const HlSampleGroup *batch[BATCH];

  for (gsize i = 0; i < n_groups;)
    {
      guint n = 0;

      for (; n < BATCH && i < n_groups; i++)
        if (self->is_wanted == NULL || self->is_wanted[groups[i].stack])
          batch[n++] = &groups[i];
      add_batch (self, batch, n, counts);
    }
}

static const char *
get_file (const HlProfile *profile, const HlFrame *frame)
{
  return frame->file != HL_NONE ? hl_profile_get_string (profile, frame->file)
                                : profile->functions[frame->function].file;
}

/* As in Valgrind's files, inlined code is part of the function that holds it, at its own lines. */
static guint32
get_function (const HlProfile *profile, guint32 frame)
{
  return profile->frames[profile->frames[frame].owner].function;
}

static void
sum_stacks (HlSampleRecords *self)
{
  for (guint32 i = 0; i < self->places.keys.size; i++)
    hl_costs_add (
        sums_find (&self->stacks, self->profile->frames[self->places.keys.keys[i].first].owner, 0),
        sums_get (&self->places, i), self->stacks.width);
}

/* A sample counts once for a pair of functions, however often recursion repeats the pair. */
static void
sum_calls (HlSampleRecords *self)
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

        if (pair == last_stacks->len)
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
}

static HlSortKey
get_entry_key (gconstpointer entry, gpointer data)
{
  return (HlSortKey){ ((const Entry *)entry)->function, ((const Entry *)entry)->address };
}

static void
list_entries (HlSampleRecords *self)
{
  guint32 n_places = self->places.keys.size;

  g_array_set_size (self->entries, n_places + self->calls.keys.size);
  for (guint32 i = 0; i < self->entries->len; i++)
    {
      gboolean is_call = i >= n_places;
      guint32 row = is_call ? i - n_places : i;
      HlIndexKey key = (is_call ? &self->calls : &self->places)->keys.keys[row];

      g_array_index (self->entries, Entry, i)
          = (Entry){ is_call ? HL_NO_ADDRESS : key.second,
                     get_function (self->profile, (guint32)key.first), (guint32)key.first,
                     is_call ? (guint32)key.second : HL_NONE, row };
    }
  hl_sort_by_key (self->entries->data, self->entries->len, sizeof (Entry), get_entry_key, NULL,
                  NULL, &self->room);
}

HlSampleRecords *
hl_sample_records_new (const HlProfile *profile, const HlWriteFilter *filter)
{
  HlSampleRecords *self = g_new (HlSampleRecords, 1);

  *self = (HlSampleRecords){ profile,
                             filter,
                             g_new (HlSamplePrice, profile->n_recorded),
                             .places = sums_new (profile),
                             .stacks = sums_new (profile),
                             .calls = sums_new (profile),
                             .entries = g_array_new (FALSE, FALSE, sizeof (Entry)) };
  return self;
}

void
hl_sample_records_free (HlSampleRecords *self)
{
  sums_clear (&self->places);
  sums_clear (&self->stacks);
  sums_clear (&self->calls);
  g_array_unref (self->entries);
  g_free (self->room.bytes);
  g_free (self->prices);
  g_free (self);
}

void
hl_sample_records_sum (HlSampleRecords *self, const HlSampleShare *share)
{
  const HlProfile *profile = self->profile;

  sums_reset (&self->places);
  sums_reset (&self->stacks);
  sums_reset (&self->calls);
  self->n_given = 0;
  if (share->end_function - share->first_function < profile->n_functions)
    self->is_wanted = g_new (guint8, profile->n_frames);
  for (guint32 i = 0; self->is_wanted != NULL && i < profile->n_frames; i++)
    self->is_wanted[i] = get_function (profile, i) - share->first_function
                         < share->end_function - share->first_function;

  for (guint i = 0; i < share->n_tracks; i++)
    {
      const HlTrack *track = &profile->tracks[share->tracks[i]];

      for (guint32 event = 0; event < profile->n_recorded; event++)
        self->prices[event] = hl_profile_get_sample_price (profile, track, &profile->events[event]);
      hl_profile_foreach_group (profile, track, self->filter->from, self->filter->to, add_groups,
                                self);
    }
  g_clear_pointer (&self->is_wanted, g_free);
  if (hl_profile_has (profile, HL_HAS_CALLS))
    {
      sum_stacks (self);
      sum_calls (self);
    }
  list_entries (self);
}

static const HlCost *
get_row (const HlSampleRecords *self, const Entry *entry)
{
  return sums_get (entry->callee != HL_NONE ? &self->calls : &self->places, entry->row);
}

gboolean
hl_sample_records_next (HlSampleRecords *self, HlRecords *records)
{
  const Entry *entries = (const Entry *)(gpointer)self->entries->data;
  guint first = self->n_given, i = first;

  for (; i < self->entries->len && entries[i].function == entries[first].function; i++)
    {
      const Entry *entry = &entries[i];
      const Entry *ahead = &entries[MIN (i + PREFETCH_DISTANCE, self->entries->len - 1)];
      const HlFrame *frame = &self->profile->frames[entry->frame];
      const HlCost *row = get_row (self, entry);
      HlDetail detail = {
        .kind = entry->callee != HL_NONE ? HL_DETAIL_CALL : HL_DETAIL_SELF,
        .function = entry->function,
        .place = { get_file (self->profile, frame), frame->line, entry->address },
        .count = row[0],
        .target_function = entry->callee,
      };

      __builtin_prefetch (get_row (self, ahead));
      __builtin_prefetch (&self->profile->frames[ahead->frame]);
      __builtin_prefetch (&self->profile->functions[ahead->function]);
      hl_costs_add (hl_records_add (records, &detail), row + 1, records->n_events);
    }
  self->n_given = i;
  return i > first;
}
