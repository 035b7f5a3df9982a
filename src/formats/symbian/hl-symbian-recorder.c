#include "formats/symbian/hl-symbian-recorder.h"

#include "formats/symbian/hl-symbian-itt.h"
#include "formats/symbian/hl-symbian-segments.h"

#define NANOSECONDS_PER_MS 1000000
#define PREFETCHED_GROUPS 128

typedef struct
{
  guint32 function;
  guint32 frame; /* of that function without a caller; HL_NONE until it is needed */
} Place;

struct _HlSymbianRecorder
{
  HlBuilder *builder;
  HlSymbianSymbols *symbols;
  const HlSymbianRanges *rom;
  Place *rom_places; /* by range */
  Place other;

  /* Of the current stream */
  guint32 period_ms;
  guint64 n_samples;
  HlSymbianSegments *segments;
  const GArray *itt;
  guint next_itt;
  guint64 next_itt_sample; /* the first that comes at or after that record; G_MAXUINT64 if none */
  HlSymbianGfc *gfc;
};

HlSymbianRecorder *
hl_symbian_recorder_new (HlBuilder *builder, HlSymbianSymbols *symbols)
{
  HlSymbianRecorder *self = g_new0 (HlSymbianRecorder, 1);

  self->builder = builder;
  self->symbols = symbols;
  self->rom = hl_symbian_symbols_get_rom (symbols);
  self->other = (Place){ HL_NONE, HL_NONE };
  self->rom_places = g_new (Place, self->rom->n_ranges);
  for (guint32 i = 0; i < self->rom->n_ranges; i++)
    self->rom_places[i] = self->other;
  return self;
}

void
hl_symbian_recorder_free (HlSymbianRecorder *self)
{
  g_clear_pointer (&self->segments, hl_symbian_segments_free);
  g_free (self->rom_places);
  g_free (self);
}

static Place
add_place (HlSymbianRecorder *self,
           const char *prefix,
           const char *name,
           guint32 object,
           guint64 start,
           guint32 size)
{
  g_autofree char *joined = prefix != NULL ? g_strconcat (prefix, name, NULL) : NULL;
  guint32 string = hl_builder_intern (self->builder, joined != NULL ? joined : name, -1);
  guint32 n_known = hl_builder_get_n_functions (self->builder);
  guint32 function = hl_builder_add_function (self->builder, string, HL_NONE, object, 0);

  if (function == n_known && start != HL_NO_ADDRESS)
    hl_builder_set_function_extent (self->builder, function, start, size);
  return (Place){ function,
                  hl_builder_add_frame (self->builder, HL_NONE, function, HL_NONE, 0, FALSE) };
}

static Place
add_symbol (HlSymbianRecorder *self, const HlSymbianSymbol *symbol, guint32 object, guint64 base)
{
  return add_place (self, symbol->is_hole ? "<static> after " : NULL, symbol->name, object,
                    base + symbol->address, symbol->size);
}

static Place
get_other (HlSymbianRecorder *self)
{
  if (self->other.frame == HL_NONE)
    {
      self->other = add_place (self, NULL, "<other>", HL_NONE, HL_NO_ADDRESS, 0);
      hl_builder_set_function_other (self->builder, self->other.function);
    }
  return self->other;
}

static guint32
find_range (const HlSymbianRanges *ranges, guint32 address)
{
  guint32 range;

  hl_symbian_ranges_find (ranges, &address, &range, 1);
  return range;
}

static Place
find_in_ram (HlSymbianRecorder *self, guint32 address)
{
  const HlSymbianSegment *segment = hl_symbian_segments_find (self->segments, address);

  if (segment == NULL)
    return get_other (self);

  if (segment->ranges != NULL)
    {
      guint32 range = find_range (segment->ranges, address - segment->address);
      const HlSymbianSymbol *symbol = &segment->ranges->symbols[range];

      if (symbol->name != NULL)
        return add_symbol (self, symbol, segment->object, segment->address);
    }
  return add_place (self, "<anon> in ", hl_builder_get_string (self->builder, segment->object),
                    segment->object, segment->address, segment->size);
}

/* RANGE is that of ADDRESS in the ROM. */
static inline Place
find_place (HlSymbianRecorder *self, guint32 address, guint32 range)
{
  Place *place = &self->rom_places[range];

  if (G_UNLIKELY (place->frame == HL_NONE))
    {
      const HlSymbianSymbol *symbol = &self->rom->symbols[range];

      if (symbol->name == NULL)
        return find_in_ram (self, address);
      *place = add_symbol (self, symbol, hl_builder_intern (self->builder, symbol->object, -1), 0);
    }
  return *place;
}

void
hl_symbian_recorder_load (HlSymbianRecorder *self, guint32 address, guint32 size, const char *path)
{
  HlSymbianSegment segment = {
    address,
    size,
    hl_builder_intern (self->builder, hl_symbian_path_get_base (path), -1),
    hl_symbian_symbols_find_binary (self->symbols, path),
  };

  hl_symbian_segments_load (self->segments, &segment);
}

void
hl_symbian_recorder_unload (HlSymbianRecorder *self, guint32 address)
{
  hl_symbian_segments_unload (self->segments, address);
}

/* Loads the binaries that the ITT stream lists up to the time of the next sample. */
static void
follow_itt (HlSymbianRecorder *self)
{
  for (; self->itt != NULL && self->next_itt < self->itt->len; self->next_itt++)
    {
      const HlSymbianIttRecord *record
          = &g_array_index (self->itt, HlSymbianIttRecord, self->next_itt);

      self->next_itt_sample = ((guint64)record->time_ms + self->period_ms - 1) / self->period_ms;
      if (self->next_itt_sample > self->n_samples)
        return;
      hl_symbian_recorder_load (self, record->address, record->size, record->path);
    }
  self->next_itt_sample = G_MAXUINT64;
}

void
hl_symbian_recorder_begin (HlSymbianRecorder *self,
                           guint32 period_ms,
                           const GArray *itt,
                           HlSymbianGfc *gfc)
{
  g_clear_pointer (&self->segments, hl_symbian_segments_free);
  self->segments = hl_symbian_segments_new ();
  self->period_ms = period_ms;
  self->n_samples = 0;
  self->itt = itt;
  self->next_itt = 0;
  self->gfc = gfc;

  /* What was loaded before the start is listed a little after it, so an address belongs to its
   * first binary until then. */
  for (guint i = itt != NULL ? itt->len : 0; i-- > 0;)
    {
      const HlSymbianIttRecord *record = &g_array_index (itt, HlSymbianIttRecord, i);

      hl_symbian_recorder_load (self, record->address, record->size, record->path);
    }
  follow_itt (self);
}

/* The stack of the next samples in CALLEE. Lowers COUNT to the number that share it. */
static guint32
add_caller (HlSymbianRecorder *self, Place callee, guint64 *count)
{
  guint32 link;
  Place caller;

  if (callee.function == self->other.function
      || !hl_symbian_gfc_find (self->gfc, self->n_samples, count, &link))
    return callee.frame;

  /* The register points after the call, which can be past the end of the caller. */
  link = (link & ~1U) - 2;
  caller = find_place (self, link, find_range (self->rom, link));
  if (caller.function == self->other.function || caller.function == callee.function)
    return callee.frame;
  return hl_builder_add_frame (self->builder, caller.frame, callee.function, HL_NONE, 0, FALSE);
}

/* Adds it in pieces, since a binary may be loaded or the caller change while it lasts. */
static inline gboolean
add_group (HlSymbianRecorder *self, const HlSymbianGroup *samples)
{
  HlSampleGroup group = { .address = samples->is_native ? HL_NO_ADDRESS : samples->address };

  for (guint64 left = samples->count; left > 0; left -= group.count)
    {
      Place place;

      if (G_UNLIKELY (self->n_samples >= self->next_itt_sample))
        follow_itt (self);
      place = samples->is_native ? get_other (self)
                                 : find_place (self, samples->address, samples->range);

      group.count = MIN (left, self->next_itt_sample - self->n_samples);
      group.stack = self->gfc != NULL && !samples->is_idle ? add_caller (self, place, &group.count)
                                                           : place.frame;
      if (!g_uint64_checked_mul (&group.time, self->n_samples,
                                 (guint64)self->period_ms * NANOSECONDS_PER_MS)
          || !hl_builder_add_samples (self->builder, samples->track, &group))
        return FALSE;
      self->n_samples += group.count;
    }
  return TRUE;
}

void
hl_symbian_recorder_locate (const HlSymbianRecorder *self, HlSymbianGroup *groups, gsize n_groups)
{
  for (gsize first = 0; first < n_groups; first += PREFETCHED_GROUPS)
    {
      gsize n = MIN (n_groups - first, PREFETCHED_GROUPS);
      guint32 addresses[PREFETCHED_GROUPS] = { 0 };
      guint32 ranges[PREFETCHED_GROUPS];

      for (gsize i = 0; i < n; i++)
        addresses[i] = groups[first + i].address;
      hl_symbian_ranges_find (self->rom, addresses, ranges, n);
      for (gsize i = 0; i < n; i++)
        groups[first + i].range = ranges[i];
    }
}

gboolean
hl_symbian_recorder_add (HlSymbianRecorder *self, const HlSymbianGroup *groups, gsize n_groups)
{
  for (gsize first = 0; first < n_groups; first += PREFETCHED_GROUPS)
    {
      gsize end = MIN (n_groups, first + PREFETCHED_GROUPS);

      for (gsize i = first; i < end; i++)
        __builtin_prefetch (&self->rom_places[groups[i].range]);
      for (gsize i = first; i < end; i++)
        hl_builder_prefetch_frame (self->builder, self->rom_places[groups[i].range].frame);
      for (gsize i = first; i < end; i++)
        if (!add_group (self, &groups[i]))
          return FALSE;
    }
  return TRUE;
}
