/* The CPU time of refiltering and of painting the heat table and the timeline. It takes a trace and
 * a symbol file, or makes up 121 threads and 100,000 functions. */

#include <time.h>

#include "charts/heat/hl-heat-layout.h"
#include "charts/timeline/hl-timeline-layout.h"
#include "profile/hl-builder.h"
#include "support/hl-test.h"

#define N_THREADS 121
#define N_FUNCTIONS 100000
#define N_SAMPLES 17000000
#define PERIOD 1000000
#define N_FRAMES 100
#define WIDTH 900
#define HEIGHT 620

static void
report (const char *what, int repeats)
{
  static clock_t last;
  clock_t now = clock ();

  g_print ("%8.1f ms  %s\n", 1000.0 * (double)(now - last) / CLOCKS_PER_SEC / repeats, what);
  last = now;
}

static HlProfile *
make_profile (void)
{
  g_autoptr (HlBuilder) builder = hl_builder_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  char name[32];

  hl_builder_set_count_event (builder, hl_builder_add_event (builder, "samples"));
  hl_builder_begin_part (builder, "made-up");
  for (guint32 i = 0; i < N_THREADS; i++)
    {
      g_snprintf (name, sizeof name, "Worker%u", i);
      hl_builder_add_track (builder, 0, hl_builder_add_thread (builder, name), HL_NONE, PERIOD);
    }
  for (guint32 i = 0; i < N_FUNCTIONS; i++)
    {
      g_snprintf (name, sizeof name, "function_%u", i);
      hl_builder_add_function (builder, hl_builder_intern (builder, name, -1), HL_NONE, HL_NONE, 0);
      hl_builder_add_frame (builder, HL_NONE, i, HL_NONE, 0, FALSE);
    }
  for (guint64 i = 0; i < N_SAMPLES; i++)
    {
      double skewed = g_rand_double (random) * g_rand_double (random);
      guint32 frame = (guint32)(N_FUNCTIONS * skewed * skewed);

      hl_builder_add_samples (builder, i / 7 % N_THREADS,
                              &(HlSampleGroup){ i * PERIOD, 1, 0, (guint64)frame * 64, frame });
    }
  return hl_builder_finish (builder);
}

static void
time_table (HlProjection *projection, cairo_t *cr)
{
  g_autoptr (HlHeatTable) table = NULL;
  g_autoptr (HlHeatGrid) grid = NULL;
  g_autoptr (HlHeatLayout) layout = NULL;

  table = hl_heat_table_new (projection, &(HlHeatQuery)HL_HEAT_QUERY_INIT, NULL);
  report ("summing the table (background)", 1);
  grid = hl_heat_grid_new (table, &(HlHeatArrangement){ 0 }, NULL);
  report ("sorting it (background)", 1);
  layout = hl_heat_layout_new (grid, &(HlHeatStyle){ .percent = TRUE, .short_names = TRUE }, NULL);
  hl_heat_layout_fit (layout, WIDTH);
  report ("laying it out", 1);
  for (int i = 0; i < N_FRAMES; i++)
    hl_heat_layout_paint (layout, &(HlHeatViewport){ WIDTH, HEIGHT, i * 7, i * 31, HL_NONE }, cr,
                          hl_palette_get (FALSE, FALSE));
  report ("painting a frame of it", N_FRAMES);
}

static void
time_timeline (HlProjection *projection, cairo_t *cr)
{
  HlSpan span = { 0, projection->profile->duration };
  HlTimelineQuery query = hl_timeline_plan (projection, span, 300);
  g_autoptr (HlTimeline) timeline = hl_timeline_new (projection, &query, NULL);
  g_autoptr (GArray) lanes = hl_timeline_order_lanes (timeline);
  g_autoptr (HlTimelineLayout) layout = NULL;

  report ("summing the timeline (background)", 1);
  layout = hl_timeline_layout_new (timeline, lanes, NULL);
  report ("laying it out", 1);
  for (int i = 0; i < N_FRAMES; i++)
    hl_timeline_layout_paint (layout, &(HlTimelineViewport){ WIDTH, 200, i, 0, (double)span.end },
                              cr, hl_palette_get (FALSE, FALSE));
  report ("painting a frame of it", N_FRAMES);
}

int
main (int argc, char **argv)
{
  g_autofree char *symbols = argc > 2 ? g_strconcat ("symbols=", argv[2], NULL) : NULL;
  g_autoptr (HlProfile) profile
      = argc == 3 ? hl_test_read_files (
            HL_TEST_STRV (argv[1]), &(HlReadOptions){ .side_files = (char *[]){ symbols, NULL } })
                  : make_profile ();
  g_autoptr (HlProjection) projection = NULL;
  g_autoptr (PangoLayout) fonts = hl_draw_new_layout (NULL);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create (surface);
  HlViewOptions view_options = HL_VIEW_OPTIONS_INIT;

  hl_draw_get_line_height (fonts);
  report ("making the profile and finding fonts", 1);
  view_options.filter.skip_idle = TRUE;
  projection = hl_projection_new (profile, NULL, &view_options, NULL, NULL);
  report ("projecting it (background)", 1);
  time_table (projection, cr);
  time_timeline (projection, cr);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  return 0;
}
