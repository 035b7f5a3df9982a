#include "base/hl-error.h"
#include "charts/hl-chart.h"
#include "support/hl-test.h"

G_DECLARE_FINAL_TYPE (BlockChart, block_chart, BLOCK, CHART, HlChart)

struct _BlockChart
{
  HlChart parent_instance;
};

G_DEFINE_FINAL_TYPE (BlockChart, block_chart, HL_TYPE_CHART)

static void
measure (HlChart *chart, double *width, double *height)
{
  *width = 3000;
  *height = 100;
}

static void
paint (HlChart *chart, cairo_t *cr, const HlPalette *palette)
{
  cairo_set_source_rgb (cr, 1, 0, 0);
  cairo_paint (cr);
}

static void
block_chart_class_init (BlockChartClass *klass)
{
  HL_CHART_CLASS (klass)->measure = measure;
  HL_CHART_CLASS (klass)->paint = paint;
}

static void
block_chart_init (BlockChart *self)
{
}

static HlChart *
make_chart (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text ("events: A\nfn=f\n1 1\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
  HlChart *chart = g_object_new (block_chart_get_type (), NULL);

  hl_chart_set_caption (chart, "Block", projection);
  hl_chart_set_legend (chart, &(HlLegend){ "Cost", "0", "1" });
  return chart;
}

static char *
export_as (const char *name)
{
  g_autoptr (HlChart) chart = make_chart ();
  char *path = hl_test_write_file (name, "old", -1);

  g_assert_true (hl_chart_export (chart, path, hl_palette_get (FALSE, FALSE), 1, NULL));
  return path;
}

static void
assert_block (const char *png)
{
  cairo_surface_t *image = cairo_image_surface_create_from_png (png);
  const guint32 *pixels = (guint32 *)(gpointer)cairo_image_surface_get_data (image);
  int n_red = 0;

  for (int i = 0;
       i < cairo_image_surface_get_width (image) * cairo_image_surface_get_height (image); i++)
    n_red += (pixels[i] & 0xffffff) == 0xff0000;
  /* A chart may paint a little past its size. */
  g_assert_cmpint (n_red, >=, (gint64)3000 * 100);
  g_assert_cmpint (n_red, <, (gint64)3020 * 120);
  cairo_surface_destroy (image);
}

static void
test_each_format (void)
{
  g_autofree char *png = export_as ("a.PNG"), *pdf = export_as ("a.pdf"),
                  *svg = export_as ("a.svg");
  g_autofree char *page = g_strconcat (pdf, ".png", NULL);
  g_autofree char *text = NULL;

  assert_block (png);
  g_assert_true (g_spawn_sync (
      NULL, (char **)HL_TEST_STRV ("pdftoppm", "-png", "-r", "72", "-singlefile", pdf, pdf), NULL,
      G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
  assert_block (page);
  g_assert_true (g_file_get_contents (svg, &text, NULL, NULL));
  g_assert_nonnull (strstr (text, ">Block<"));
  g_assert_nonnull (strstr (text, "rgb(100%,0%,0%)"));
}

static void
test_a_file_or_an_error (void)
{
  g_autoptr (HlChart) chart = make_chart ();
  g_autofree char *path = hl_test_write_file ("a.png", "old", -1);
  g_autofree char *contents = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_false (hl_chart_export (chart, "a.gif", hl_palette_get (FALSE, FALSE), 1, &error));
  g_assert_error (error, HL_ERROR, HL_ERROR_USAGE);
  g_clear_error (&error);

  g_assert_false (hl_chart_export (chart, path, hl_palette_get (FALSE, FALSE), 16, &error));
  g_assert_error (error, HL_ERROR, HL_ERROR_LIMIT);
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, "old");
}

static void
test_lightness_follows_cost (void)
{
  for (int dark = 0; dark < 2; dark++)
    for (int step = 0; step < 20; step++)
      {
        HlColor low = hl_palette_heat (hl_palette_get (dark, FALSE), step / 20.0);
        HlColor high = hl_palette_heat (hl_palette_get (dark, FALSE), (step + 1) / 20.0);

        g_assert_cmpint (high.red + high.green + high.blue > low.red + low.green + low.blue, ==,
                         dark);
      }
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/core/chart/each-format", test_each_format);
  g_test_add_func ("/core/chart/a-file-or-an-error", test_a_file_or_an_error);
  g_test_add_func ("/core/chart/lightness-follows-cost", test_lightness_follows_cost);
  return g_test_run ();
}
