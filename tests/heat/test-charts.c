#include "charts/heat/hl-heat-chart.h"
#include "report/timeline/hl-timeline-text.h"
#include "support/hl-test.h"

#define OLD "events: Ir\nthread: 1\nfn=big\n1 100000\nfn=tiny\n1 1\nthread: 2\nfn=big\n1 20000\n"
#define NEW "events: Ir\nthread: 1\nfn=big\n1 60000\nfn=tiny\n1 1\nthread: 2\nfn=big\n1 30000\n"

static HlHeatGrid *
make_grid (const char *text, const char *base_text)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (text);
  g_autoptr (HlProfile) base = base_text != NULL ? hl_test_read_text (base_text) : NULL;
  g_autoptr (HlProjection) projection
      = hl_projection_new (profile, base, &(HlViewOptions)HL_VIEW_OPTIONS_INIT, NULL, NULL);
  g_autoptr (HlHeatTable) table
      = hl_heat_table_new (projection, &(HlHeatQuery)HL_HEAT_QUERY_INIT, NULL);

  return hl_heat_grid_new (table, &(HlHeatArrangement){ 0 }, NULL);
}

/* The colour that a cell is painted in, as 0xrrggbb. */
static guint32
paint_cell (HlHeatGrid *grid, HlHeatScale scale, HlHeatSpot spot)
{
  g_autoptr (HlHeatLayout) layout = hl_heat_layout_new (grid, &(HlHeatStyle){ scale, TRUE }, NULL);
  HlHeatViewport viewport = { 900, 400, .function = HL_NONE };
  cairo_rectangle_t box = hl_heat_layout_get_box (layout, &viewport, spot);
  cairo_surface_t *pixel = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 1, 1);
  cairo_t *cr = cairo_create (pixel);
  guint32 color;

  cairo_translate (cr, -box.x - 3, -box.y - 8);
  hl_heat_layout_paint (layout, &viewport, cr, hl_palette_get (FALSE, FALSE));
  cairo_destroy (cr);
  cairo_surface_flush (pixel);
  memcpy (&color, cairo_image_surface_get_data (pixel), sizeof color);
  cairo_surface_destroy (pixel);
  return color & 0xffffff;
}

static int
get_warmth (guint32 color)
{
  return (int)(color >> 16) - (int)(color & 0xff);
}

static void
test_scales (void)
{
  g_autoptr (HlHeatGrid) grid = make_grid (OLD, NULL);
  HlHeatSpot lesser = { 0, 1 }, tiny = { 1, 0 }, zero = { 1, 1 };
  guint32 hottest = paint_cell (grid, HL_HEAT_SCALE_ABSOLUTE, (HlHeatSpot){ 0, 0 });

  g_assert_cmphex (paint_cell (grid, HL_HEAT_SCALE_ABSOLUTE, zero), ==, 0xffffff);
  g_assert_cmpint (get_warmth (paint_cell (grid, HL_HEAT_SCALE_ABSOLUTE, tiny)), >, 20);
  g_assert_cmphex (paint_cell (grid, HL_HEAT_SCALE_ABSOLUTE, lesser), !=, hottest);
  g_assert_cmphex (paint_cell (grid, HL_HEAT_SCALE_COLUMN, lesser), ==, hottest);
  g_assert_cmphex (paint_cell (grid, HL_HEAT_SCALE_ROW, tiny), ==, hottest);
  g_assert_cmphex (paint_cell (grid, HL_HEAT_SCALE_LOG, lesser), <,
                   paint_cell (grid, HL_HEAT_SCALE_ABSOLUTE, lesser));
}

static void
test_changes (void)
{
  g_autoptr (HlHeatGrid) grid = make_grid (NEW, OLD);
  g_autoptr (GString) text = g_string_new (NULL);

  g_assert_cmpint (get_warmth (paint_cell (grid, HL_HEAT_SCALE_ABSOLUTE, (HlHeatSpot){ 0, 0 })), <,
                   -20);
  g_assert_cmpint (get_warmth (paint_cell (grid, HL_HEAT_SCALE_ABSOLUTE, (HlHeatSpot){ 0, 1 })), >,
                   20);
  g_assert_cmpint (ABS (get_warmth (paint_cell (grid, HL_HEAT_SCALE_ROW, (HlHeatSpot){ 1, 0 }))), <,
                   8);

  hl_heat_write_tsv (grid, text);
  g_assert_cmpstr (text->str, ==,
                   "\tthread 1\tthread 2\ttotal\n"
                   "big\t-40000\t10000\t-30000\n"
                   "tiny\t0\t\t0\n"
                   "total\t-40000\t10000\t-30000\n");
}

static void
test_finding_spots (void)
{
  g_autoptr (HlHeatGrid) grid = make_grid (OLD, NULL);
  g_autoptr (HlHeatLayout) layout = hl_heat_layout_new (grid, &(HlHeatStyle){ 0 }, NULL);
  HlHeatViewport viewport = { 700, 400, 4, 3 };
  HlHeatSpot spot, found;

  hl_heat_layout_fit (layout, viewport.width);
  g_assert_cmpfloat (hl_heat_layout_get_width (layout), <=, viewport.width);
  for (spot.row = HL_HEAT_HEADER; spot.row <= 2; spot.row++)
    for (spot.column = HL_HEAT_NAME; spot.column <= 2; spot.column++)
      {
        cairo_rectangle_t box = hl_heat_layout_get_box (layout, &viewport, spot);

        g_assert_cmpint (hl_heat_layout_find_spot (layout, &viewport, box.x + 9, box.y + 9, &found),
                         ==, spot.row < 2 && spot.column < 2);
        g_assert_cmpmem (&found, sizeof found, &spot, sizeof spot);
      }
}

static void
test_huge_table_is_cut (void)
{
  g_autoptr (GString) text = g_string_new ("events: Ir\n");
  g_autoptr (HlHeatGrid) grid = NULL;
  g_autoptr (HlChart) chart = NULL;
  double width, height;

  for (guint i = 1; i <= 5000; i++)
    g_string_append_printf (text, "thread: %u\nfn=f%u\n1 %u\n", 1 + i % 700, i, i);
  grid = make_grid (text->str, NULL);
  chart = hl_heat_chart_new (grid, &(HlHeatStyle){ 0 }, G_MAXUINT32, HL_NONE, NULL);
  hl_chart_measure_page (chart, &width, &height);
  g_assert_cmpfloat (2 * MAX (width, height), <, G_MAXINT16);
}

static void
assert_position (guint64 extent, guint64 position, guint64 step, const char *wanted)
{
  HlTimeline timeline = { .axis = HL_AXIS_TIME, .extent = { 0, extent } };
  g_autofree char *text = hl_timeline_format_position (&timeline, position, step);

  g_assert_cmpstr (text, ==, wanted);
}

static void
test_words (void)
{
  g_auto (HlHeatLabel) label = hl_heat_label_thread ("app.exe[12]0001::Io::2", "app.exe[12]0001");

  g_assert_cmpstr (label.title, ==, "Io::2");
  g_assert_cmpstr (label.detail, ==, "app.exe");
  assert_position (60000000000, 15000000000, 5000000000, "15 s");
  assert_position (60000000000, 15002000000, 2000000, "15.002 s");
  assert_position (60000000000, 500000, 100000, "0.5 ms");
  assert_position (16000000, 4000000, 2000000, "4 ms");
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/heat/charts/scales", test_scales);
  g_test_add_func ("/heat/charts/changes", test_changes);
  g_test_add_func ("/heat/charts/finding-spots", test_finding_spots);
  g_test_add_func ("/heat/charts/huge-table-is-cut", test_huge_table_is_cut);
  g_test_add_func ("/heat/charts/words", test_words);
  return g_test_run ();
}
