#include "analysis/heat/hl-heat-table.h"

#include <stdlib.h>

#include "analysis/heat/hl-heat-columns.h"
#include "base/hl-text.h"

/* How many slices a slice is cut into when one looks inside it. */
#define SLICES_IN_A_SLICE 64

static int
compare_costs (const void *a, const void *b)
{
  return HL_COMPARE (*(const HlCost *)b, *(const HlCost *)a);
}

double
hl_heat_median (HlCost *costs, guint32 n_costs, guint32 n_all)
{
  guint32 upper = (n_all - 1) / 2, lower = n_all / 2;

  if (n_all == 0 || upper >= n_costs)
    return 0;
  qsort (costs, n_costs, sizeof (HlCost), compare_costs);
  return ((double)costs[upper] + (lower < n_costs ? (double)costs[lower] : 0)) / 2;
}

HlHeatTable *
hl_heat_table_ref (HlHeatTable *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_table (gpointer data)
{
  HlHeatTable *self = data;

  for (guint32 i = 0; i < self->n_columns; i++)
    hl_heat_column_clear (&self->columns[i]);
  g_free (self->columns);
  g_free (self->rows);
  g_free (self->cells);
  g_free (self->row_starts);
  hl_heat_query_clear (&self->query);
  hl_projection_unref (self->projection);
}

void
hl_heat_table_unref (HlHeatTable *self)
{
  g_atomic_rc_box_release_full (self, clear_table);
}

guint32
hl_heat_table_get_cells (const HlHeatTable *self, guint32 row, HlHeatCell *cells)
{
  const guint8 *end = self->cells + self->row_starts[row + 1];
  gboolean has_base = self->projection->base != NULL;
  guint32 n_cells = 0;

  for (const guint8 *at = self->cells + self->row_starts[row]; at < end; n_cells++)
    cells[n_cells].column = hl_heat_unpack_cell (&at, &cells[n_cells].value, has_base);
  return n_cells;
}

HlHeatValue
hl_heat_table_get_cell (const HlHeatTable *self, guint32 row, guint32 column)
{
  const guint8 *end = self->cells + self->row_starts[row + 1];
  HlHeatValue value;

  for (const guint8 *at = self->cells + self->row_starts[row]; at < end;)
    if (hl_heat_unpack_cell (&at, &value, self->projection->base != NULL) == column)
      return value;
  return (HlHeatValue){ 0 };
}

static char *
name_slice (const HlHeatTable *self, guint64 start)
{
  if (self->query.function != HL_NONE)
    {
      const HlFunction *function = &self->projection->functions[self->query.function];

      if (start >= function->start && start - function->start < function->size)
        return g_strdup_printf ("+ %04" G_GINT64_MODIFIER "x", start - function->start);
    }
  return g_strdup_printf ("%08" G_GINT64_MODIFIER "x", start);
}

char *
hl_heat_table_name_row (const HlHeatTable *self, guint32 index)
{
  const HlHeatRow *row = &self->rows[index];

  if (!row->is_other && self->query.by == HL_HEAT_BY_ADDRESS)
    return name_slice (self, row->position);
  if (!row->is_other && self->query.by == HL_HEAT_BY_LINE)
    return g_strdup_printf ("%s:%" G_GUINT64_FORMAT, row->name != NULL ? row->name : "",
                            row->position);
  return g_strdup (row->name);
}

char *
hl_heat_table_name_row_alone (const HlHeatTable *self, guint32 index)
{
  const HlHeatRow *row = &self->rows[index];
  g_autofree char *name = hl_heat_table_name_row (self, index);

  if (self->query.by == HL_HEAT_BY_ADDRESS && !row->is_other && row->name != NULL)
    return g_strdup_printf ("%s (%s)", name, hl_path_get_base (row->name));
  return g_steal_pointer (&name);
}

const char *
hl_heat_table_get_row_file (const HlHeatTable *self, guint32 index)
{
  const HlHeatRow *row = &self->rows[index];
  HlHeatBy by = self->query.by;

  if (row->is_other)
    return NULL;
  if (by == HL_HEAT_BY_FUNCTION)
    return self->projection->functions[row->function].file;
  return by == HL_HEAT_BY_FILE || by == HL_HEAT_BY_LINE ? row->name : NULL;
}

const char *
hl_heat_table_get_row_object (const HlHeatTable *self, guint32 index)
{
  const HlHeatRow *row = &self->rows[index];
  HlHeatBy by = self->query.by;

  if (row->is_other || by == HL_HEAT_BY_FILE || by == HL_HEAT_BY_LINE)
    return NULL;
  if (by == HL_HEAT_BY_OBJECT
      || (by == HL_HEAT_BY_ADDRESS && !hl_profile_has (self->projection->profile, HL_HAS_BYTECODE)))
    return row->name;
  return row->function != HL_NONE ? self->projection->functions[row->function].object : NULL;
}

gboolean
hl_heat_table_has_no_threads (const HlHeatTable *self)
{
  return self->n_columns == 1 && self->columns[0].name == NULL && self->columns[0].part == HL_NONE;
}

gboolean
hl_heat_table_counts_samples (const HlHeatTable *self)
{
  return self->projection->view_options.event == self->projection->profile->count_event;
}

guint32
hl_heat_table_find_column (const HlHeatTable *self, const HlHeatColumn *other)
{
  for (guint32 i = 0; i < self->n_columns; i++)
    if (self->columns[i].part == other->part && self->columns[i].from == other->from
        && self->columns[i].event == other->event
        && g_strcmp0 (self->columns[i].name, other->name) == 0)
      return i;
  return HL_NONE;
}

gboolean
hl_projections_share_functions (const HlProjection *a, const HlProjection *b)
{
  return a->profile == b->profile
         && (a->base != NULL ? a->base->profile : NULL)
                == (b->base != NULL ? b->base->profile : NULL)
         && hl_transforms_equal (&a->view_options.transforms, &b->view_options.transforms);
}

static gboolean
toggle_indexes (GArray **filtered, const GArray *indexes, guint32 n_possible)
{
  g_autofree guint8 *chosen = g_new0 (guint8, n_possible + 1);
  gboolean keeps_more = *filtered == NULL;

  if (indexes->len == 0)
    return FALSE;
  for (guint i = 0; i < indexes->len; i++)
    chosen[g_array_index (indexes, guint32, i)] = TRUE;
  for (guint i = 0; !keeps_more && i < (*filtered)->len; i++)
    keeps_more = !chosen[MIN (g_array_index (*filtered, guint32, i), n_possible)];

  g_clear_pointer (filtered, g_array_unref);
  if (!keeps_more)
    return TRUE;
  *filtered = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint32 i = 0; i < n_possible; i++)
    if (chosen[i])
      g_array_append_val (*filtered, i);
  return TRUE;
}

gboolean
hl_heat_table_toggle_column (const HlHeatTable *self, guint32 index, HlFilter *filter)
{
  const HlProfile *profile = self->projection->profile;
  const HlHeatColumn *column = &self->columns[index];
  gboolean by_threads
      = self->query.per != HL_HEAT_PER_PROCESS && self->query.per != HL_HEAT_PER_PART;

  if (column->to > 0)
    {
      filter->from = column->from;
      filter->to = column->to;
      return TRUE;
    }
  if (self->query.per == HL_HEAT_PER_PROCESS && column->threads->len > 0)
    by_threads = profile->threads[g_array_index (column->threads, guint32, 0)].process != NULL;

  return by_threads ? toggle_indexes (&filter->threads, column->threads, profile->n_threads)
                    : toggle_indexes (&filter->parts, column->parts, profile->n_parts);
}

static void
replace_path (char **path, const HlHeatRow *row)
{
  g_free (*path);
  *path = g_strdup (row->is_other || row->name == NULL ? "" : row->name);
}

static gboolean
narrow_to_slice (const HlHeatTable *self, const HlHeatRow *row, HlHeatQuery *query)
{
  const HlProfile *profile = self->projection->profile;
  guint64 size = hl_heat_query_get_slice_size (query);

  if (row->is_other || size <= 4 || hl_profile_has (profile, HL_HAS_BYTECODE))
    return FALSE;
  if (!hl_profile_has (profile, HL_HAS_FLAT_ADDRESSES))
    replace_path (&query->object, row);

  query->high
      = MIN (hl_cost_add (row->position, size), query->has_range ? query->high : G_MAXUINT64);
  query->low = row->position;
  query->has_range = TRUE;
  query->bucket_size = MAX (size / SLICES_IN_A_SLICE, 4);
  return TRUE;
}

static gboolean
narrow_to_function (const HlHeatTable *self, const HlHeatRow *row, HlHeatQuery *query)
{
  const HlProfile *profile = self->projection->profile;
  gboolean has_addresses = hl_profile_has (profile, HL_HAS_ADDRESSES);
  const HlFunction *function;

  if (row->function == HL_NONE || (!has_addresses && !hl_profile_has (profile, HL_HAS_LINES)))
    return FALSE;

  function = &self->projection->functions[row->function];
  query->function = row->function;
  query->by = hl_profile_has (profile, HL_HAS_LINES) && (function->file != NULL || !has_addresses)
                  ? HL_HEAT_BY_LINE
                  : HL_HEAT_BY_ADDRESS;
  /* Unnamed code is scattered. Without a known start, each instruction gets a row. */
  if (function->is_other)
    query->bucket_size = 4096;
  else
    query->bucket_size = function->start == HL_NO_ADDRESS ? 1 : 0;
  return TRUE;
}

gboolean
hl_heat_table_drill (const HlHeatTable *self, guint32 index, HlHeatQuery *inside)
{
  const HlHeatRow *row = &self->rows[index];
  HlHeatBy by = self->query.by;
  gboolean has_inside = by != HL_HEAT_BY_LINE;

  hl_heat_query_copy (inside, &self->query);
  inside->drops_outside = TRUE;
  if (by == HL_HEAT_BY_OBJECT || by == HL_HEAT_BY_FILE)
    {
      replace_path (by == HL_HEAT_BY_OBJECT ? &inside->object : &inside->file, row);
      inside->by = HL_HEAT_BY_FUNCTION;
    }
  else if (by == HL_HEAT_BY_FUNCTION)
    has_inside = narrow_to_function (self, row, inside);
  else if (by == HL_HEAT_BY_ADDRESS)
    has_inside = narrow_to_slice (self, row, inside);

  if (!has_inside)
    hl_heat_query_clear (inside);
  return has_inside;
}
