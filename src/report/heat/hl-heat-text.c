#include "report/heat/hl-heat-text.h"

#include <glib/gi18n.h>

#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "report/hl-report.h"
#include "base/hl-text.h"
#include "profile/hl-short-names.h"
#include "base/hl-locale.h"

#define MAX_TSV_FIELDS 16000000

void
hl_heat_label_clear (HlHeatLabel *self)
{
  g_clear_pointer (&self->title, g_free);
  g_clear_pointer (&self->detail, g_free);
}

HlHeatLabel
hl_heat_label_thread (const char *name, const char *process)
{
  gsize length = process != NULL ? strlen (process) : 0;

  if (name == NULL)
    return (HlHeatLabel){ g_strdup (_ ("All")) };
  if (length == 0 || !g_str_has_prefix (name, process) || !g_str_has_prefix (name + length, "::"))
    return (HlHeatLabel){ hl_locale_translate_name (name) };
  return (HlHeatLabel){ hl_locale_translate_name (name + length + 2),
                        g_strndup (process, process[0] == '[' ? length : strcspn (process, "[")) };
}

static char *
name_function (const HlProjection *projection, guint32 index, gboolean short_names)
{
  const HlFunction *function = &projection->functions[index];

  return short_names ? hl_function_get_short_name (function) : g_strdup (function->name);
}

static char *
name_rest_row (const HlHeatGrid *grid)
{
  g_autofree char *count = hl_format_count (grid->n_hidden_rows);

  return g_strdup_printf (ngettext ("%s more row", "%s more rows", grid->n_hidden_rows), count);
}

/* The function that a line or an address is in, unless the whole table is about that one. */
static char *
name_owner (const HlHeatTable *table, const HlHeatRow *row, gboolean short_names)
{
  if (row->function == HL_NONE || table->query.function != HL_NONE
      || table->projection->functions[row->function].is_other)
    return NULL;
  return name_function (table->projection, row->function, short_names);
}

HlHeatLabel
hl_heat_label_row (const HlHeatGrid *grid, guint32 index, gboolean short_names)
{
  const HlHeatTable *table = grid->table;
  const HlHeatRow *row = index < grid->n_rows ? &table->rows[grid->rows[index]] : NULL;
  HlHeatLabel label = { 0 };

  if (row == NULL || row->is_other)
    return (HlHeatLabel){ row == NULL ? name_rest_row (grid)
                                      : hl_locale_translate_name (HL_HEAT_OTHER) };

  switch (table->query.by)
    {
    case HL_HEAT_BY_FUNCTION:
      label.title = name_function (table->projection, row->function, short_names);
      label.detail = g_strdup (hl_describe_presence (table->projection, row->function));
      if (label.detail == NULL && table->query.object == NULL)
        label.detail
            = g_strdup (hl_path_get_base (table->projection->functions[row->function].object));
      break;
    case HL_HEAT_BY_ADDRESS:
      label.title = hl_heat_table_name_row (table, grid->rows[index]);
      label.detail = name_owner (table, row, short_names);
      if (label.detail == NULL && table->query.function == HL_NONE)
        label.detail = g_strdup (hl_path_get_base (row->name));
      break;
    case HL_HEAT_BY_LINE:
      label.title = g_strdup_printf (
          "%s:%" G_GUINT64_FORMAT,
          hl_profile_get_short_path (table->projection->profile, row->name) ?: "", row->position);
      label.detail = name_owner (table, row, short_names);
      break;
    default:
      label.title = g_strdup (hl_path_get_base (row->name));
      if (hl_path_get_base (row->name) != row->name)
        label.detail = g_strndup (row->name, hl_path_get_base (row->name) - row->name);
    }
  return label;
}

static char *
name_rest_column (const HlHeatGrid *grid)
{
  g_autofree char *count = hl_format_count (grid->n_hidden_columns);

  /* Translators: the title of a narrow column that sums the hidden threads, processes or parts. */
  return g_strdup_printf (ngettext ("%s more", "%s more", grid->n_hidden_columns), count);
}

/* All in the unit, and with the decimals, that the longest slice needs. */
static char *
name_slice (const HlHeatTable *table, const HlHeatColumn *column)
{
  guint64 step = 0;
  double unit = table->columns[table->n_columns - 1].to > 1000000000 ? 1e9 : 1e6;
  int digits = 0;

  for (guint32 i = 0; i < table->n_columns; i++)
    step = MAX (step, table->columns[i].to - table->columns[i].from);
  for (guint64 size = (guint64)unit; size > step; size /= 10)
    digits++;
  /* The last slice ends when the run does. */
  digits += column->to - column->from < step;
  return g_strdup_printf (unit == 1e9 ? _ ("%.*f–%.*f s") : _ ("%.*f–%.*f ms"), digits,
                          (double)column->from / unit, digits, (double)column->to / unit);
}

char *
hl_heat_name_column (const HlHeatGrid *grid, guint32 index)
{
  const HlProjection *projection = grid->table->projection;
  const HlHeatColumn *column;

  if (index >= grid->n_columns)
    return name_rest_column (grid);
  column = &grid->table->columns[grid->columns[index]];
  if (column->event != NULL)
    return g_strdup (hl_event_get_label (column->event));
  if (column->to > 0)
    return name_slice (grid->table, column);
  if (column->part == HL_NONE)
    return hl_locale_translate_name (column->name != NULL ? column->name : _ ("All"));
  /* Only the older run may have that many parts. */
  return hl_describe_part (column->part < projection->profile->n_parts ? projection->profile
                                                                       : projection->base->profile,
                           column->part);
}

HlHeatLabel
hl_heat_label_column (const HlHeatGrid *grid, guint32 index)
{
  g_autofree char *name = hl_heat_name_column (grid, index);

  return hl_heat_label_thread (
      name, index < grid->n_columns ? grid->table->columns[grid->columns[index]].process : NULL);
}

const char *
hl_heat_get_row_title (const HlHeatQuery *query)
{
  static const char *const titles[] = {
    [HL_HEAT_BY_FUNCTION] = N_ ("Function"), [HL_HEAT_BY_OBJECT] = N_ ("Object"),
    [HL_HEAT_BY_FILE] = N_ ("File"),         [HL_HEAT_BY_ADDRESS] = N_ ("Address"),
    [HL_HEAT_BY_LINE] = N_ ("Line"),
  };

  return _ (titles[query->by]);
}

char *
hl_heat_format_multiple (const HlHeatGrid *grid, guint32 column)
{
  const HlHeatTable *table = grid->table;
  double multiple;

  if (column >= grid->n_columns || table->n_columns < 2 || table->median == 0
      || table->columns[0].to > 0)
    return NULL;
  multiple = (double)hl_heat_grid_get_column_total (grid, column).cost / table->median;
  if (multiple > 0 && multiple < 0.005)
    return g_strdup_printf ("< %.2f×", 0.01);
  return g_strdup_printf ("%.*f×", multiple < 0.095 ? 2 : multiple < 99.95 ? 1 : 0, multiple);
}

char *
hl_heat_describe_counts (const HlHeatTable *table)
{
  const HlEvent *event = table->projection->event;
  g_autofree char *samples = hl_format_cost (event, table->samples);
  g_autofree char *active = hl_format_cost (event, table->active);
  g_autofree char *counted = hl_format_cost (event, table->counted);
  g_autofree char *active_share = hl_format_share (hl_share (table->active, table->samples));
  g_autofree char *counted_share = hl_format_share (hl_share (table->counted, table->samples));

  return g_strdup_printf (hl_heat_table_counts_samples (table)
                              ? _ ("Samples: %s · Active: %s (%s) · Counted: %s (%s)")
                              : _ ("Recorded: %s · Active: %s (%s) · Counted: %s (%s)"),
                          samples, active, active_share, counted, counted_share);
}

HlHeatValue
hl_heat_get_spot_value (const HlHeatGrid *grid, HlHeatSpot spot)
{
  g_autofree HlHeatValue *values = NULL;

  if (spot.row == HL_HEAT_HEADER)
    return spot.column < 0 ? grid->table->total : hl_heat_grid_get_column_total (grid, spot.column);
  if (spot.column < 0)
    return hl_heat_grid_get_row_total (grid, spot.row);
  values = g_new (HlHeatValue, grid->n_columns + 1);
  hl_heat_grid_get_row (grid, spot.row, values);
  return values[spot.column];
}

static void
add_line (GString *text, char *line)
{
  if (text->len > 0)
    g_string_append_c (text, '\n');
  hl_text_append_printable (text, line);
  g_free (line);
}

static char *
name_row_fully (const HlHeatGrid *grid, guint32 row)
{
  g_auto (HlHeatLabel) label = hl_heat_label_row (grid, row, FALSE);
  HlHeatBy by = grid->table->query.by;

  if (row < grid->n_rows && (by == HL_HEAT_BY_OBJECT || by == HL_HEAT_BY_FILE))
    return hl_heat_table_name_row (grid->table, grid->rows[row]);
  if (label.detail == NULL)
    return g_steal_pointer (&label.title);
  return g_strdup_printf ("%s (%s)", label.title, label.detail);
}

static void
describe_change (const HlProjection *projection, HlHeatValue value, GString *text)
{
  double change = hl_projection_get_change (projection, value.cost, value.base);
  g_autofree char *before
      = hl_format_cost_long (projection->event, hl_projection_scale_base (projection, value.base));
  g_autofree char *after = hl_format_cost_long (projection->event, value.cost);
  g_autofree char *amount = hl_format_change (projection, change, FALSE);
  g_autofree char *share = hl_format_change (projection, change, TRUE);

  add_line (text, g_strdup_printf (_ ("Before: %s"), before));
  add_line (text, g_strdup_printf (_ ("After: %s"), after));
  add_line (text, g_strdup_printf (_ ("Change: %s (%s of the total before)"), amount, share));
}

static void
describe_cost (const HlHeatGrid *grid, HlHeatSpot spot, HlCost cost, GString *text)
{
  const HlHeatTable *table = grid->table;
  const HlHeatColumn *column = hl_heat_grid_get_event_column (grid, spot.column);
  g_autofree char *exact
      = hl_format_cost_long (column != NULL ? column->event : table->projection->event, cost);
  g_autofree char *share
      = hl_format_share (hl_share (cost, column != NULL ? column->whole : table->counted));

  /* Translators: "537,962 instructions, 37.7 % of all counted" */
  add_line (text, g_strdup_printf (_ ("%s, %s of all counted"), exact, share));
  if (spot.row >= 0 && spot.column >= 0 && cost > 0 && column == NULL)
    {
      g_autofree char *of_row
          = hl_format_share (hl_share (cost, hl_heat_grid_get_row_total (grid, spot.row).cost));
      g_autofree char *of_column = hl_format_share (
          hl_share (cost, hl_heat_grid_get_column_total (grid, spot.column).cost));

      add_line (text, g_strdup_printf (_ ("%s of its row, %s of its column"), of_row, of_column));
    }
}

char *
hl_heat_describe_spot (const HlHeatGrid *grid, HlHeatSpot spot)
{
  HlHeatValue value = hl_heat_get_spot_value (grid, spot);
  g_autofree char *multiple
      = spot.row < 0 && spot.column >= 0 ? hl_heat_format_multiple (grid, spot.column) : NULL;
  GString *text = g_string_new (NULL);

  if (spot.row >= 0)
    add_line (text, name_row_fully (grid, spot.row));
  if (spot.column >= 0)
    add_line (text, hl_heat_name_column (grid, spot.column));
  if (spot.row < 0 && spot.column < 0)
    add_line (text, g_strdup (C_ ("sum", "Total")));

  if (grid->table->projection->base != NULL)
    describe_change (grid->table->projection, value, text);
  else
    describe_cost (grid, spot, value.cost, text);
  if (multiple != NULL)
    /* Translators: "2.5× the median column" */
    add_line (text, g_strdup_printf (_ ("%s the median column"), multiple));
  return g_string_free (text, FALSE);
}

static void
write_value (const HlProjection *projection, HlHeatValue value, HlReport *report)
{
  HlCost base = projection->base != NULL ? hl_projection_scale_base (projection, value.base) : 0;
  g_autofree char *loss
      = value.cost < base ? g_strdup_printf ("-%" G_GUINT64_FORMAT, base - value.cost) : NULL;

  if (loss != NULL)
    hl_report_numeral (report, loss);
  else
    hl_report_number_if (report, !hl_heat_value_is_empty (value), value.cost - base);
}

static void
write_row (const HlHeatGrid *grid,
           const char *name,
           const HlHeatValue *values,
           HlHeatValue total,
           HlReport *report)
{
  hl_report_text (report, name);
  for (guint32 i = 0; i < hl_heat_grid_count_columns (grid); i++)
    write_value (grid->table->projection, values[i], report);
  write_value (grid->table->projection, total, report);
  hl_report_end_row (report);
}

guint32
hl_heat_write_tsv (const HlHeatGrid *whole, GString *text)
{
  g_autoptr (HlHeatGrid) grid
      = hl_heat_grid_cut (whole, MAX_TSV_FIELDS / (whole->n_columns + 2), G_MAXUINT32);
  g_autofree HlHeatValue *values = g_new0 (HlHeatValue, grid->n_columns + 1);
  g_autoptr (HlReport) report = hl_report_new_tsv (text);

  hl_report_text (report, NULL);
  for (guint32 i = 0; i < hl_heat_grid_count_columns (grid); i++)
    {
      g_autofree char *name
          = i < grid->n_columns ? hl_heat_name_column (grid, i) : g_strdup ("<rest>");

      hl_report_text (report, name);
    }
  hl_report_text (report, "total");
  hl_report_end_row (report);

  for (guint32 i = 0; i < hl_heat_grid_count_rows (grid); i++)
    {
      g_autofree char *name = i < grid->n_rows
                                  ? hl_heat_table_name_row_alone (grid->table, grid->rows[i])
                                  : g_strdup ("<rest>");

      hl_heat_grid_get_row (grid, i, values);
      write_row (grid, name, values, hl_heat_grid_get_row_total (grid, i), report);
    }

  for (guint32 i = 0; i < hl_heat_grid_count_columns (grid); i++)
    values[i] = hl_heat_grid_get_column_total (grid, i);
  write_row (grid, "total", values, grid->table->total, report);
  return grid->n_rows;
}
