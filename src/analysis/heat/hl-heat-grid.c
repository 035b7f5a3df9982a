#include "analysis/heat/hl-heat-grid.h"

#include <math.h>
#include <string.h>

#include "analysis/hl-function-order.h"
#include "analysis/compare/hl-comparison.h"
#include "base/hl-sort.h"

typedef struct
{
  double weight;
  guint32 row;
} Ranked;

HlCost
hl_heat_get_threshold (double cutoff, HlCost whole)
{
  double threshold = cutoff * (double)whole * 0.01;

  return threshold >= (double)HL_COST_MAX ? HL_COST_MAX : (HlCost)threshold;
}

double
hl_heat_grid_weigh (const HlHeatGrid *self, HlHeatValue value)
{
  const HlProjection *projection = self->table->projection;

  if (projection->base == NULL)
    return (double)value.cost;
  return fabs (hl_projection_get_news (projection, value.cost, value.base));
}

static gboolean
has_only_moved (const HlHeatTable *table, const HlHeatRow *row)
{
  return table->projection->base != NULL && table->query.by == HL_HEAT_BY_FUNCTION
         && row->function != HL_NONE
         && hl_projection_has_only_moved (table->projection, row->function);
}

gboolean
hl_heat_grid_has_only_moved (const HlHeatGrid *self, gint64 row)
{
  return row >= 0 && row < self->n_rows
         && has_only_moved (self->table, &self->table->rows[self->rows[row]]);
}

/* Changes that are no news follow all that are, by their size. */
static double
rank_value (const HlHeatGrid *self, const HlHeatRow *row, HlHeatValue value)
{
  const HlProjection *projection = self->table->projection;
  double weight = has_only_moved (self->table, row) ? 0 : hl_heat_grid_weigh (self, value);

  if (weight > 0 || projection->base == NULL)
    return weight;
  return -1 / (1 + fabs (hl_projection_get_change (projection, value.cost, value.base)));
}

static double
get_scale (const HlHeatTable *table, const HlHeatColumn *column)
{
  return column != NULL && column->event != NULL ? hl_share (table->counted, column->whole) : 1;
}

const HlHeatColumn *
hl_heat_grid_get_event_column (const HlHeatGrid *self, gint64 column)
{
  const HlHeatColumn *found = column >= 0 && column < self->n_columns
                                  ? &self->table->columns[self->columns[column]]
                                  : NULL;

  return found != NULL && found->event != NULL ? found : NULL;
}

double
hl_heat_grid_weigh_cell (const HlHeatGrid *self, HlHeatValue value, gint64 column)
{
  return hl_heat_grid_weigh (self, value)
         * get_scale (self->table, hl_heat_grid_get_event_column (self, column));
}

static gboolean
passes_cutoff (const HlHeatGrid *self, HlHeatValue total)
{
  const HlProjection *projection = self->table->projection;
  HlCost threshold = hl_heat_get_threshold (self->arrangement.cutoff, self->table->counted);

  return total.cost >= threshold
         || (projection->base != NULL
             && hl_projection_scale_base (projection, total.base) >= threshold);
}

static void
choose_columns (HlHeatGrid *self, guint32 most)
{
  const HlHeatTable *table = self->table;
  const HlHeatArrangement *arrangement = &self->arrangement;

  self->columns = g_new (guint32, table->n_columns + 1);
  self->positions = g_new (guint32, table->n_columns + 1);
  for (guint32 i = 0; i < table->n_columns; i++)
    {
      self->positions[i] = HL_NONE;
      if (arrangement->total_only)
        continue;
      if (table->columns[i].event != NULL
          || (self->n_columns < most && passes_cutoff (self, table->columns[i].total)))
        {
          self->positions[i] = self->n_columns;
          self->columns[self->n_columns++] = i;
        }
      else
        {
          self->n_hidden_columns++;
          hl_heat_value_add (&self->rest_column_total, table->columns[i].total);
        }
    }
  for (guint32 i = 0; i < table->n_columns; i++)
    self->positions[i] = MIN (self->positions[i], self->n_columns);
}

static int
compare_names (const HlHeatTable *table, const HlHeatRow *a, const HlHeatRow *b)
{
  const HlFunction *functions = table->projection->functions;
  HlHeatBy by = table->query.by;
  int order;

  if (by == HL_HEAT_BY_FUNCTION && !a->is_other && !b->is_other)
    return hl_function_compare (&functions[a->function], &functions[b->function]);
  if (by == HL_HEAT_BY_ADDRESS && a->is_other != b->is_other)
    return b->is_other - a->is_other;
  order = a->name != b->name ? g_strcmp0 (a->name, b->name) : 0;
  return order != 0 ? order : HL_COMPARE (a->position, b->position);
}

static int
compare_ranked (gconstpointer a, gconstpointer b, gpointer data)
{
  const HlHeatGrid *self = data;
  const Ranked *left = a, *right = b;
  const HlHeatRow *left_row = &self->table->rows[left->row];
  const HlHeatRow *right_row = &self->table->rows[right->row];
  int order = HL_COMPARE (right->weight, left->weight);

  /* This also orders the totals that a double cannot tell apart. */
  if (order == 0 && self->arrangement.sort != HL_HEAT_SORT_NAME)
    order = HL_COMPARE (right_row->total.cost, left_row->total.cost);
  if (order == 0)
    order = compare_names (self->table, left_row, right_row);
  return self->arrangement.reversed ? -order : order;
}

static HlSortKey
get_rank_key (gconstpointer item, gpointer data)
{
  const HlHeatGrid *self = data;
  const Ranked *ranked = item;
  guint64 direction = self->arrangement.reversed ? 0 : G_MAXUINT64, bits;
  HlCost total
      = self->arrangement.sort != HL_HEAT_SORT_NAME ? self->table->rows[ranked->row].total.cost : 0;

  /* The bits of a double grow with its size. Adding 0 turns -0 into 0. */
  memcpy (&bits, &(double){ ranked->weight + 0.0 }, sizeof bits);
  bits ^= ranked->weight < 0 ? G_MAXUINT64 : (guint64)1 << 63;
  return (HlSortKey){ bits ^ direction, total ^ direction };
}

static double
measure_imbalance (const HlHeatTable *table, guint32 row, HlHeatCell *cells, HlCost *costs)
{
  guint32 n_cells = hl_heat_table_get_cells (table, row, cells);
  HlCost most = 0;

  for (guint32 i = 0; i < n_cells; i++)
    {
      const HlHeatColumn *column = &table->columns[cells[i].column];

      costs[i] = column->event == NULL
                     ? cells[i].value.cost
                     : (HlCost)fmin ((double)cells[i].value.cost * get_scale (table, column),
                                     (double)G_MAXINT64);
      most = MAX (most, costs[i]);
    }
  return (double)most - hl_heat_median (costs, n_cells, table->n_columns);
}

static void
choose_rows (HlHeatGrid *self, GCancellable *cancellable)
{
  const HlHeatTable *table = self->table;
  const HlHeatArrangement *arrangement = &self->arrangement;
  g_autofree Ranked *ranked = g_new (Ranked, table->n_rows + 1);
  g_autofree HlHeatCell *cells = g_new (HlHeatCell, table->n_columns + 1);
  g_autofree HlCost *costs = g_new (HlCost, table->n_columns + 1);
  guint32 n_ranked = 0;

  for (guint32 i = 0; i < table->n_rows && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const HlHeatRow *row = &table->rows[i];
      double weight = 0;

      if ((row->is_other && arrangement->hides_other) || !passes_cutoff (self, row->total))
        continue;
      if (arrangement->sort == HL_HEAT_SORT_TOTAL)
        weight = rank_value (self, row, row->total);
      else if (arrangement->sort == HL_HEAT_SORT_COLUMN)
        weight
            = rank_value (self, row, hl_heat_table_get_cell (table, i, arrangement->sort_column));
      else if (arrangement->sort == HL_HEAT_SORT_IMBALANCE)
        weight = measure_imbalance (table, i, cells, costs);
      ranked[n_ranked++] = (Ranked){ weight, i };
    }
  hl_sort_by_key (ranked, n_ranked, sizeof (Ranked), get_rank_key, compare_ranked, self, NULL);

  self->n_rows = n_ranked;
  self->rows = g_new (guint32, self->n_rows + 1);
  for (guint32 i = 0; i < self->n_rows; i++)
    self->rows[i] = ranked[i].row;
}

/* A total that stopped at HL_COST_MAX can be less than the sum of its cells. */
static void
subtract (HlHeatValue *from, HlHeatValue value)
{
  from->cost -= MIN (from->cost, value.cost);
  from->base -= MIN (from->base, value.base);
}

static void
find_peaks_and_rest (HlHeatGrid *self)
{
  const HlHeatTable *table = self->table;
  g_autofree HlHeatCell *cells = g_new (HlHeatCell, table->n_columns + 1);

  self->n_hidden_rows = table->n_rows - self->n_rows;
  self->column_peaks = g_new0 (double, self->n_columns + 1);
  self->rest_row = g_new (HlHeatValue, self->n_columns + 1);
  self->rest_row_total = table->total;
  for (guint32 i = 0; i <= self->n_columns; i++)
    self->rest_row[i] = hl_heat_grid_get_column_total (self, i);

  for (guint32 row = 0; row < self->n_rows; row++)
    {
      HlHeatValue total = hl_heat_grid_get_row_total (self, row);
      guint32 n_cells = self->n_columns + self->n_hidden_columns > 0
                            ? hl_heat_table_get_cells (table, self->rows[row], cells)
                            : 0;
      gboolean is_quiet = hl_heat_grid_has_only_moved (self, row);

      self->total_peak = fmax (self->total_peak, is_quiet ? 0 : hl_heat_grid_weigh (self, total));
      subtract (&self->rest_row_total, total);
      for (guint32 i = 0; i < n_cells; i++)
        {
          guint32 column = self->positions[cells[i].column];
          double weight = is_quiet ? 0 : hl_heat_grid_weigh_cell (self, cells[i].value, column);

          self->column_peaks[column] = MAX (self->column_peaks[column], weight);
          subtract (&self->rest_row[column], cells[i].value);
        }
    }
  for (guint32 i = 0; i < self->n_columns; i++)
    self->peak = MAX (self->peak, self->column_peaks[i]);
}

static HlHeatSort
get_natural_sort (const HlHeatQuery *query)
{
  return query->by == HL_HEAT_BY_ADDRESS
                 || (query->by == HL_HEAT_BY_LINE && query->function != HL_NONE)
             ? HL_HEAT_SORT_NAME
             : HL_HEAT_SORT_TOTAL;
}

HlHeatGrid *
hl_heat_grid_new (HlHeatTable *table,
                  const HlHeatArrangement *arrangement,
                  GCancellable *cancellable)
{
  g_autoptr (HlHeatGrid) self = g_atomic_rc_box_new0 (HlHeatGrid);

  self->table = hl_heat_table_ref (table);
  self->arrangement = *arrangement;
  if (arrangement->sort == HL_HEAT_SORT_NATURAL
      || (arrangement->sort == HL_HEAT_SORT_COLUMN && arrangement->sort_column >= table->n_columns))
    self->arrangement.sort = get_natural_sort (&table->query);

  choose_columns (self, G_MAXUINT32);
  choose_rows (self, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  find_peaks_and_rest (self);
  return g_steal_pointer (&self);
}

HlHeatGrid *
hl_heat_grid_cut (const HlHeatGrid *self, guint32 max_rows, guint32 max_columns)
{
  HlHeatGrid *cut = g_atomic_rc_box_new0 (HlHeatGrid);

  cut->table = hl_heat_table_ref (self->table);
  cut->arrangement = self->arrangement;
  cut->n_rows = MIN (self->n_rows, max_rows);
  cut->rows = g_memdup2 (self->rows, cut->n_rows * sizeof (guint32));
  choose_columns (cut, max_columns);
  find_peaks_and_rest (cut);
  return cut;
}

HlHeatGrid *
hl_heat_grid_ref (HlHeatGrid *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_grid (gpointer data)
{
  HlHeatGrid *self = data;

  g_free (self->rows);
  g_free (self->columns);
  g_free (self->column_peaks);
  g_free (self->positions);
  g_free (self->rest_row);
  hl_heat_table_unref (self->table);
}

void
hl_heat_grid_unref (HlHeatGrid *self)
{
  g_atomic_rc_box_release_full (self, clear_grid);
}

guint32
hl_heat_grid_count_rows (const HlHeatGrid *self)
{
  return self->n_rows + (self->n_hidden_rows > 0);
}

guint32
hl_heat_grid_count_columns (const HlHeatGrid *self)
{
  return self->n_columns + (self->n_hidden_columns > 0);
}

void
hl_heat_grid_get_row (const HlHeatGrid *self, guint32 row, HlHeatValue *values)
{
  gsize size = (self->n_columns + 1) * sizeof (HlHeatValue);
  g_autofree HlHeatCell *cells = NULL;
  guint32 n_cells;

  if (row >= self->n_rows)
    {
      memcpy (values, self->rest_row, size);
      return;
    }

  memset (values, 0, size);
  cells = g_new (HlHeatCell, self->table->n_columns + 1);
  n_cells = hl_heat_table_get_cells (self->table, self->rows[row], cells);
  for (guint32 i = 0; i < n_cells; i++)
    hl_heat_value_add (&values[self->positions[cells[i].column]], cells[i].value);
}

HlHeatValue
hl_heat_grid_get_row_total (const HlHeatGrid *self, guint32 row)
{
  return row < self->n_rows ? self->table->rows[self->rows[row]].total : self->rest_row_total;
}

HlHeatValue
hl_heat_grid_get_column_total (const HlHeatGrid *self, guint32 column)
{
  return column < self->n_columns ? self->table->columns[self->columns[column]].total
                                  : self->rest_column_total;
}
