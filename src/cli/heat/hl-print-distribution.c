#include "cli/heat/hl-print.h"

#include <glib/gi18n.h>

#include "base/hl-text.h"

static GPtrArray *
name_columns (const HlHeatGrid *grid)
{
  const HlHeatTable *table = grid->table;
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  for (guint32 i = 0; i < grid->n_columns; i++)
    {
      const HlHeatColumn *column = &table->columns[grid->columns[i]];
      const HlProfile *profile = table->projection->profile;

      /* The number is the one that --part takes, and keeps the names distinct. */
      if (column->part != HL_NONE)
        g_ptr_array_add (names, g_strdup_printf ("%u: %s", column->part + 1,
                                                 profile->parts[column->part].source));
      else
        g_ptr_array_add (names, g_strdup (column->name != NULL
                                              ? column->name
                                              : hl_print_get_thread_name (profile, HL_NONE)));
    }
  return names;
}

static void
print_json_bucket (
    HlJson *json, const HlHeatGrid *grid, guint32 row, const char *const *names, HlHeatCell *cells)
{
  const HlHeatTable *table = grid->table;
  g_autofree char *name = hl_heat_table_name_row (table, row);
  guint32 n_cells = grid->n_columns > 0 ? hl_heat_table_get_cells (table, row, cells) : 0;

  hl_json_begin_object (json, NULL);
  hl_json_text (json, "name", name);
  hl_json_text (json, "file", hl_heat_table_get_row_file (table, row));
  hl_json_text (json, "object", hl_heat_table_get_row_object (table, row));
  hl_json_number (json, "total", table->rows[row].total.cost);
  hl_json_begin_object (json, "cells");
  for (guint32 i = 0; i < n_cells; i++)
    if (names[cells[i].column] != NULL)
      hl_json_number (json, names[cells[i].column], cells[i].value.cost);
  hl_json_end_object (json);
  hl_json_end_object (json);
}

static void
print_json (HlJson *json, const HlHeatGrid *grid, const GPtrArray *names, guint32 n_rows)
{
  const HlHeatTable *table = grid->table;
  g_autofree HlHeatCell *cells = g_new (HlHeatCell, table->n_columns + 1);
  g_autofree const char **shown_names = g_new0 (const char *, table->n_columns + 1);

  hl_json_text (json, "event", table->projection->event->name);
  hl_json_number (json, "samples", table->samples);
  hl_json_number (json, "active", table->active);
  hl_json_number (json, "counted", table->counted);

  hl_json_begin_array (json, "threads");
  for (guint32 i = 0; i < grid->n_columns; i++)
    {
      shown_names[grid->columns[i]] = names->pdata[i];
      hl_json_begin_object (json, NULL);
      hl_json_text (json, "name", names->pdata[i]);
      hl_json_number (json, "total", hl_heat_grid_get_column_total (grid, i).cost);
      hl_json_end_object (json);
    }
  hl_json_end_array (json);

  hl_json_begin_array (json, "buckets");
  for (guint32 i = 0; i < n_rows && !ferror (json->stream); i++)
    print_json_bucket (json, grid, grid->rows[i], shown_names, cells);
  hl_json_end_array (json);
}

static void
print_heading (const HlHeatTable *table, gboolean translates)
{
  /* Translators: the three counts above a heat table: all samples, those of threads that are not
   * idle, and those that pass the filter. */
  const char *labels[] = { N_ ("Samples:"), N_ ("Active:"), N_ ("Counted:") };
  HlCost counts[] = { table->samples, table->active, table->counted };
  gsize width = 0;

  for (guint i = 0; i < G_N_ELEMENTS (labels); i++)
    {
      labels[i] = translates ? _ (labels[i]) : labels[i];
      width = MAX (width, hl_text_get_width (labels[i]));
    }
  for (guint i = 0; i < G_N_ELEMENTS (labels); i++)
    {
      char share[G_ASCII_DTOSTR_BUF_SIZE];

      printf ("%*s%s %" G_GUINT64_FORMAT, (int)(width - hl_text_get_width (labels[i])), "",
              labels[i], counts[i]);
      if (i > 0)
        printf ("  (%s%%)", g_ascii_formatd (share, sizeof share, "%.2f",
                                             100 * hl_share (counts[i], table->samples)));
      putchar ('\n');
    }
  putchar ('\n');
}

static gboolean
print_row (HlSheet *sheet,
           const HlHeatGrid *grid,
           const char *name,
           const HlHeatValue *values,
           HlCost total)
{
  if (sheet->tsv)
    hl_sheet_add_name (sheet, name);
  for (guint32 i = 0; i < grid->n_columns; i++)
    {
      hl_sheet_add_value (sheet, values[i].cost, grid->table->counted);
      hl_sheet_add_gap (sheet, " ");
    }
  if (!grid->arrangement.total_only)
    hl_sheet_add_gap (sheet, "  ");
  hl_sheet_add_value (sheet, total, grid->table->counted);
  if (!sheet->tsv)
    {
      g_string_append (sheet->line, "  ");
      hl_sheet_add_name (sheet, name);
    }
  return hl_sheet_end_line (sheet);
}

static void
print_totals (HlSheet *sheet, const HlHeatGrid *grid, HlHeatValue *values)
{
  for (guint32 i = 0; i < grid->n_columns; i++)
    values[i] = hl_heat_grid_get_column_total (grid, i);
  print_row (sheet, grid, sheet->tsv ? "total" : _ ("total"), values, grid->table->counted);
}

static void
print_text_header (HlSheet *sheet, const HlHeatGrid *grid, const GPtrArray *names)
{
  const char *titles[] = { _ ("Thread name"), _ ("Process name"), _ ("Part") };

  hl_sheet_print_key (sheet, titles[grid->table->query.per], names, 4);
  for (guint32 i = 0; i < grid->n_columns; i++)
    {
      hl_sheet_add_letters (sheet, i);
      g_string_append_c (sheet->line, ' ');
    }
  g_string_append_printf (sheet->line, "%*s\n", sheet->width, _ ("total"));
  hl_sheet_end_line (sheet);
}

static void
print_tsv_header (HlSheet *sheet, const GPtrArray *names)
{
  hl_sheet_add_name (sheet, "");
  for (guint i = 0; i < names->len; i++)
    hl_sheet_add_name (sheet, names->pdata[i]);
  hl_sheet_add_name (sheet, "total");
  hl_sheet_end_line (sheet);
}

static void
print_sheet (HlSheet *sheet, const HlHeatGrid *grid, const GPtrArray *names, guint32 n_rows)
{
  const HlHeatTable *table = grid->table;
  g_autofree HlHeatValue *values = g_new0 (HlHeatValue, grid->n_columns + 1);
  gboolean has_threads = !grid->arrangement.total_only && table->counted > 0;

  print_heading (table, !sheet->tsv);
  if (!sheet->tsv && table->query.function != HL_NONE)
    {
      hl_sheet_add_name (sheet, table->projection->functions[table->query.function].name);
      g_string_append_c (sheet->line, '\n');
      hl_sheet_end_line (sheet);
    }

  if (has_threads && sheet->tsv)
    print_tsv_header (sheet, names);
  else if (has_threads)
    {
      print_text_header (sheet, grid, names);
      print_totals (sheet, grid, values);
      hl_sheet_end_line (sheet);
    }

  for (guint32 i = 0; i < n_rows; i++)
    {
      g_autofree char *name = hl_heat_table_name_row_alone (table, grid->rows[i]);

      hl_heat_grid_get_row (grid, i, values);
      if (!print_row (sheet, grid, name, values, hl_heat_grid_get_row_total (grid, i).cost))
        return;
    }
  if (has_threads && sheet->tsv)
    print_totals (sheet, grid, values);
}

void
hl_print_distribution (HlCli *cli, const HlHeatGrid *grid, gboolean shows_zeros)
{
  g_autoptr (HlReport) report = hl_report_new (cli->format);
  g_autoptr (GPtrArray) names = name_columns (grid);
  /* The first rows in address order are not the largest, so they are no summary. */
  guint32 n_rows = grid->arrangement.sort == HL_HEAT_SORT_NAME && !cli->has_limit
                       ? grid->n_rows
                       : hl_cli_count_rows (cli, grid->n_rows);
  g_auto (HlSheet) sheet = { 0 };

  if (cli->format == HL_REPORT_JSON)
    {
      print_json (hl_report_get_json (report), grid, names, n_rows);
      return;
    }
  hl_sheet_init (&sheet, cli, shows_zeros, grid->table->counted);
  print_sheet (&sheet, grid, names, n_rows);
  if (n_rows < grid->n_rows)
    hl_cli_mention_rest (cli, report, grid->n_rows);
}
