#include "analysis/heat/hl-heat-buckets.h"

#include <string.h>

#include "base/hl-index-table.h"
#include "base/hl-text.h"

/* Beyond this many slices, a function's empty ones are left out like any others. */
#define MAX_EMPTY_SLICES 65536

#define NOT_LOOKED_UP (HL_NONE - 1)
#define OUTSIDE (HL_NONE - 2)
#define NO_GROUP (HL_NONE - 3)

struct _HlHeatBuckets
{
  const HlProjection *projection;
  const HlHeatQuery *query;
  GPatternSpec *function_pattern;
  GPatternSpec *object_pattern;
  guint64 slice_mask;

  /* By function. Its group is itself, or a path: its object, file or address space. */
  guint32 *groups;
  guint32 *function_rows;
  HlStringTable *paths;
  const char *last_file; /* of a line; its neighbours mostly share it */
  guint32 last_file_group;

  /* Neighbouring lines share a key, which keeps the table small and its look-ups near. */
  guint shift;
  HlIndexTable keys; /* a group and a shifted position */
  GArray *key_rows;  /* for each position of each key: its row plus 1, or 0 */
  GArray *rows;
};

gboolean
hl_heat_query_needs_places (const HlHeatQuery *query)
{
  return query->has_range || query->by == HL_HEAT_BY_ADDRESS || query->by == HL_HEAT_BY_LINE;
}

static gboolean
fits_path (const char *wanted, const char *path)
{
  return wanted == NULL || strcmp (wanted, path != NULL ? path : "") == 0;
}

static gboolean
is_in_scope (HlHeatBuckets *self, guint32 index)
{
  const HlFunction *function = &self->projection->functions[index];
  const HlHeatQuery *query = self->query;

  return (query->function == HL_NONE || query->function == index)
         && fits_path (query->object, function->object) && fits_path (query->file, function->file)
         && hl_heat_pattern_matches (self->function_pattern, function->name)
         && (hl_heat_pattern_matches (self->object_pattern, function->object)
             || hl_heat_pattern_matches (self->object_pattern,
                                         hl_path_get_base (function->object)));
}

/* By content, since two profiles that are compared have their own strings. */
static guint32
intern_path (HlHeatBuckets *self, const char *path)
{
  return path == NULL ? NO_GROUP : hl_string_table_intern (self->paths, path, strlen (path));
}

static const char *
get_row_name (HlHeatBuckets *self, guint32 index)
{
  const HlFunction *function = &self->projection->functions[index];
  const HlProfile *profile = self->projection->profile;

  switch (self->query->by)
    {
    case HL_HEAT_BY_FUNCTION:
      return function->is_other && strcmp (function->name, HL_HEAT_OTHER) == 0 ? NULL
                                                                               : function->name;
    case HL_HEAT_BY_OBJECT:
      return function->object;
    case HL_HEAT_BY_ADDRESS:
      if (hl_profile_has (profile, HL_HAS_BYTECODE))
        return function->name;
      return hl_profile_has (profile, HL_HAS_FLAT_ADDRESSES) ? NULL : function->object;
    default:
      return function->file;
    }
}

static guint32
get_group (HlHeatBuckets *self, guint32 function)
{
  guint32 *group = &self->groups[function];

  if (G_LIKELY (*group != NOT_LOOKED_UP))
    return *group;

  if (!is_in_scope (self, function))
    *group = OUTSIDE;
  else if (self->query->by == HL_HEAT_BY_FUNCTION)
    *group = get_row_name (self, function) != NULL ? function : NO_GROUP;
  else
    *group = intern_path (self, get_row_name (self, function));
  return *group;
}

/* The group OUTSIDE is the row <other>. */
static guint32
find_row (HlHeatBuckets *self, guint32 group, guint64 position, guint32 function)
{
  gsize first = (gsize)hl_index_table_intern (&self->keys, group, position >> self->shift)
                << self->shift;
  guint32 *entry, index;

  if (first == self->key_rows->len)
    g_array_set_size (self->key_rows, first + (1U << self->shift));
  entry = &g_array_index (self->key_rows, guint32, first + (position & ((1U << self->shift) - 1)));
  *entry = *entry ?: self->rows->len + 1;
  index = *entry - 1;
  if (G_UNLIKELY (index == self->rows->len))
    {
      HlHeatRow row = { .position = position, .function = function, .is_other = group == OUTSIDE };

      row.name = row.is_other ? HL_HEAT_OTHER : get_row_name (self, function);
      g_array_append_val (self->rows, row);
    }
  else if (g_array_index (self->rows, HlHeatRow, index).function != function)
    g_array_index (self->rows, HlHeatRow, index).function = HL_NONE;
  return index;
}

static guint32
find_other (HlHeatBuckets *self, guint32 function)
{
  return find_row (self, OUTSIDE, 0, function);
}

static guint32
find_outside (HlHeatBuckets *self)
{
  return self->query->drops_outside ? HL_NONE : find_other (self, HL_NONE);
}

guint32
hl_heat_buckets_find_function (HlHeatBuckets *self, guint32 function)
{
  guint32 *row = &self->function_rows[function];

  if (G_UNLIKELY (*row == NOT_LOOKED_UP))
    {
      guint32 group = get_group (self, function);

      if (group == OUTSIDE)
        *row = find_outside (self);
      else
        *row = find_row (self, group == NO_GROUP ? OUTSIDE : group, 0, function);
    }
  return *row;
}

static guint32
find_slice (HlHeatBuckets *self, guint32 function, guint64 address)
{
  const HlHeatQuery *query = self->query;
  guint64 origin = query->has_range ? query->low : 0;

  if (query->function != HL_NONE && !query->has_range)
    {
      const HlFunction *sliced = &self->projection->functions[function];

      if (address >= sliced->start && address - sliced->start < sliced->size)
        origin = sliced->start;
    }
  return find_row (self, get_group (self, function),
                   origin + ((address - origin) & self->slice_mask), function);
}

static guint32
find_line (HlHeatBuckets *self, guint32 function, const HlPlace *place)
{
  guint32 n_rows = self->rows->len, row;

  /* Two runs may have been built in different directories. */
  if (place->file != self->last_file || place->file == NULL)
    self->last_file_group = intern_path (
        self, self->projection->base != NULL ? hl_path_get_base (place->file) : place->file);
  self->last_file = place->file;
  row = find_row (self, self->last_file_group, place->line, function);
  if (row == n_rows)
    g_array_index (self->rows, HlHeatRow, row).name = place->file;
  return row;
}

guint32
hl_heat_buckets_find_place (HlHeatBuckets *self, guint32 function, const HlPlace *place)
{
  const HlHeatQuery *query = self->query;

  if (get_group (self, function) == OUTSIDE
      || (query->has_range && (place->address < query->low || place->address >= query->high)))
    return find_outside (self);

  if (query->by == HL_HEAT_BY_ADDRESS)
    return place->address == HL_NO_ADDRESS ? find_other (self, function)
                                           : find_slice (self, function, place->address);
  if (query->by == HL_HEAT_BY_LINE)
    return place->line == 0 ? find_other (self, function) : find_line (self, function, place);
  return hl_heat_buckets_find_function (self, function);
}

void
hl_heat_buckets_get_reach (HlHeatBuckets *self, guint64 address, guint64 *start, guint32 *size)
{
  const HlHeatQuery *query = self->query;
  gboolean has_plain_slices
      = query->by == HL_HEAT_BY_ADDRESS && !query->has_range && query->function == HL_NONE;

  *start = address;
  *size = 1;
  if (has_plain_slices && address < (HL_NO_ADDRESS & self->slice_mask))
    {
      *start = address & self->slice_mask;
      *size = (guint32)MIN (~self->slice_mask + 1, G_MAXUINT32);
    }
}

/* Makes rows in the order of their functions, which is the fastest to sum in. */
static void
add_function_rows (HlHeatBuckets *self)
{
  for (guint32 i = 0; i < self->projection->n_functions; i++)
    if (self->projection->self[i] > 0)
      hl_heat_buckets_find_function (self, i);
}

/* The gaps are part of a function's shape. */
static void
add_empty_slices (HlHeatBuckets *self, guint32 index)
{
  const HlFunction *function = &self->projection->functions[index];
  guint64 size = ~self->slice_mask + 1;

  if (function->start == HL_NO_ADDRESS || function->size / size > MAX_EMPTY_SLICES
      || get_group (self, index) == OUTSIDE)
    return;
  for (guint64 offset = 0; offset < function->size; offset = hl_cost_add (offset, size))
    find_slice (self, index, function->start + offset);
}

HlHeatBuckets *
hl_heat_buckets_new (const HlProjection *projection, const HlHeatQuery *query)
{
  HlHeatBuckets *self = g_new0 (HlHeatBuckets, 1);

  self->projection = projection;
  self->query = query;
  self->function_pattern = hl_heat_pattern_new (query->function_pattern);
  self->object_pattern = hl_heat_pattern_new (query->object_pattern);
  self->slice_mask = ~(hl_heat_query_get_slice_size (query) - 1);
  self->paths = hl_string_table_new ();
  self->shift = query->by == HL_HEAT_BY_LINE ? 4 : 0;
  self->key_rows = g_array_new (FALSE, TRUE, sizeof (guint32));
  self->rows = g_array_new (FALSE, FALSE, sizeof (HlHeatRow));
  self->groups = g_new (guint32, projection->n_functions);
  self->function_rows = g_new (guint32, projection->n_functions);
  for (guint32 i = 0; i < projection->n_functions; i++)
    self->groups[i] = self->function_rows[i] = NOT_LOOKED_UP;

  if (query->by == HL_HEAT_BY_ADDRESS && query->function < projection->n_functions
      && !query->has_range)
    add_empty_slices (self, query->function);
  else if (!hl_heat_query_needs_places (query))
    add_function_rows (self);
  return self;
}

void
hl_heat_buckets_free (HlHeatBuckets *self)
{
  g_clear_pointer (&self->function_pattern, g_pattern_spec_free);
  g_clear_pointer (&self->object_pattern, g_pattern_spec_free);
  hl_string_table_free (self->paths);
  hl_index_table_clear (&self->keys);
  g_array_unref (self->key_rows);
  g_array_unref (self->rows);
  g_free (self->groups);
  g_free (self->function_rows);
  g_free (self);
}

GArray *
hl_heat_buckets_get_rows (HlHeatBuckets *self)
{
  return self->rows;
}
