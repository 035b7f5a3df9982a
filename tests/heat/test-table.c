#include "analysis/heat/hl-heat-columns.h"
#include "analysis/heat/hl-heat-grid.h"
#include "analysis/timeline/hl-timeline.h"
#include "support/hl-test.h"

/* Everyone runs `even`; only the third thread runs `lopsided`. */
#define CREW                                                                                       \
  "events: Ir\n"                                                                                   \
  "thread: 1\nfn=even\n1 100\nfn=small\n1 5\n"                                                     \
  "thread: 2\nfn=even\n1 110\n"                                                                    \
  "thread: 3\nfn=even\n1 90\nfn=lopsided\n1 130\n"

#define DUMP(number, thread, span)                                                                 \
  "part: " #number "\nthread: " #thread "\ndesc: Timerange: Basic block " span "\n"                \
  "events: Ir\nfn=f\n1 " #number "\n"

static HlHeatTable *
make_table (const char *text, const char *base_text, HlHeatBy by)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (text);
  g_autoptr (HlProfile) base = base_text != NULL ? hl_test_read_text (base_text) : NULL;
  g_autoptr (HlProjection) projection
      = hl_projection_new (profile, base, &(HlViewOptions)HL_VIEW_OPTIONS_INIT, NULL, NULL);

  return hl_heat_table_new (projection, &(HlHeatQuery){ .by = by, .function = HL_NONE }, NULL);
}

static void
assert_rows (HlHeatTable *table, HlHeatArrangement arrangement, const char *wanted)
{
  g_autoptr (HlHeatGrid) grid = hl_heat_grid_new (table, &arrangement, NULL);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint32 i = 0; i < grid->n_rows; i++)
    {
      g_autofree char *name = hl_heat_table_name_row_alone (table, grid->rows[i]);

      g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", name);
    }
  g_assert_cmpstr (names->str, ==, wanted);
}

static void
test_sorting (void)
{
  g_autoptr (HlHeatTable) table = make_table (CREW, NULL, HL_HEAT_BY_FUNCTION);

  g_assert_cmpstr (table->columns[2].name, ==, "thread 1");
  g_assert_cmpfloat (table->median, ==, 110);
  assert_rows (table, (HlHeatArrangement){ 0 }, "even, lopsided, small");
  assert_rows (table, (HlHeatArrangement){ .reversed = TRUE }, "small, lopsided, even");
  assert_rows (table, (HlHeatArrangement){ .sort = HL_HEAT_SORT_IMBALANCE },
               "lopsided, even, small");
  assert_rows (table, (HlHeatArrangement){ .sort = HL_HEAT_SORT_COLUMN, .sort_column = 2 },
               "even, small, lopsided");
  /* Of 435, these are thresholds of 5 and 6. */
  assert_rows (table, (HlHeatArrangement){ .cutoff = 1.3 }, "even, lopsided, small");
  assert_rows (table, (HlHeatArrangement){ .cutoff = 1.4 }, "even, lopsided");
}

static void
test_offsets_belong_to_objects (void)
{
  g_autoptr (HlHeatTable) table = make_table (
      "positions: instr\nevents: Ir\nob=/b.so\nfn=g\n0x1008 2\nob=/a.so\nfn=f\n0x1004 1\n0x10 1\n",
      NULL, HL_HEAT_BY_ADDRESS);

  assert_rows (table, (HlHeatArrangement){ 0 },
               "00000000 (a.so), 00001000 (a.so), 00001000 (b.so)");
}

static void
test_toggling_a_column (void)
{
  g_autoptr (HlHeatTable) table = make_table (CREW, NULL, HL_HEAT_BY_FUNCTION);
  g_auto (HlFilter) filter = HL_FILTER_INIT;

  g_assert_true (hl_heat_table_toggle_column (table, 0, &filter));
  g_assert_cmpuint (filter.threads->len, ==, 1);
  g_assert_cmpuint (g_array_index (filter.threads, guint32, 0), ==,
                    hl_profile_find_thread (table->projection->profile, "thread 3"));
  g_assert_true (hl_heat_table_toggle_column (table, 0, &filter));
  g_assert_null (filter.threads);
}

static void
test_comparing (void)
{
  g_autoptr (HlHeatTable) table = make_table (
      "events: Ir\nthread: 3\nfn=even\n1 90\nthread: 1\nfn=even\n1 100\nfn=new\n1 20\n", CREW,
      HL_HEAT_BY_FUNCTION);

  assert_rows (table, (HlHeatArrangement){ 0 }, "lopsided, even, new, small");
  g_assert_cmpuint (table->n_columns, ==, 3);
  g_assert_cmpstr (table->columns[1].name, ==, "thread 3");
  g_assert_cmpuint (table->columns[1].total.cost, ==, 90);
  g_assert_cmpuint (table->columns[1].total.base, ==, 220);
  g_assert_cmpuint (table->total.base, ==, 435);
}

static void
test_same_shows_no_change (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_example ();
  g_autoptr (HlProfile) base = hl_test_read_example ();
  g_autoptr (HlProjection) projection
      = hl_projection_new (profile, base, &(HlViewOptions)HL_VIEW_OPTIONS_INIT, NULL, NULL);

  for (HlHeatBy by = 0; by <= HL_HEAT_BY_LINE; by++)
    for (HlHeatPer per = 0; per <= HL_HEAT_PER_PART; per++)
      {
        g_autoptr (HlHeatTable) table
            = hl_heat_table_new (projection, &(HlHeatQuery){ by, per, HL_NONE }, NULL);
        g_autoptr (HlHeatGrid) grid = hl_heat_grid_new (table, &(HlHeatArrangement){ 0 }, NULL);

        g_assert_cmpuint (table->total.base, ==, projection->total);
        g_assert_cmpfloat (grid->peak, ==, 0);
        g_assert_cmpfloat (grid->total_peak, ==, 0);
      }
}

static void
test_ranges (void)
{
  static const char *const wrong[] = {
    "", "10", "10-", "-10", "20-10", "10-10", "10-2g", "1+ffffffffffffffff", "0-10000000000000000"
  };
  HlHeatQuery query = HL_HEAT_QUERY_INIT;

  for (guint i = 0; i < G_N_ELEMENTS (wrong); i++)
    g_assert_false (hl_heat_query_parse_range (&query, wrong[i]));
  g_assert_cmpuint (hl_heat_query_get_slice_size (&query), ==, 4096);

  g_assert_true (hl_heat_query_parse_range (&query, "0x8000+1000"));
  g_assert_cmphex (query.high, ==, 0x9000);
  g_assert_cmpuint (hl_heat_query_get_slice_size (&query), ==, 32);
  query.n_buckets = 5000;
  g_assert_cmpuint (hl_heat_query_get_slice_size (&query), ==, 1);
  query.bucket_size = 300;
  g_assert_cmpuint (hl_heat_query_get_slice_size (&query), ==, 256);
}

static void
test_dumps (void)
{
  g_autoptr (HlProfile) threads = hl_test_read_example ();
  g_autoptr (HlProfile) two_events
      = hl_test_read_text ("part: 1\nevents: Ir\nfn=f\n1 1\npart: 1\nevents: Dr\nfn=f\n1 1\n");
  g_autoptr (HlProfile) series
      = hl_test_read_text (DUMP (2, 1, "50 - 80") DUMP (1, 1, "0 - 50") DUMP (1, 2, "0 - 50"));
  g_autoptr (HlProfile) runs = hl_test_read_text (DUMP (1, 1, "0 - 50") DUMP (1, 1, "0 - 60"));
  g_auto (HlDumps) dumps = { 0 };

  g_assert_false (hl_timeline_suits (threads));
  g_assert_true (hl_timeline_suits (series));
  g_assert_false (hl_timeline_suits (two_events));

  hl_dumps_init (&dumps, series);
  g_assert_true (dumps.has_blocks);
  g_assert_cmpuint (dumps.n_dumps, ==, 2);
  g_assert_cmpuint (dumps.of_part[0], ==, 1);
  g_assert_cmpuint (dumps.ends[1], ==, 80);
  hl_dumps_clear (&dumps);

  hl_dumps_init (&dumps, runs);
  g_assert_false (dumps.has_blocks);
  g_assert_cmpuint (dumps.n_dumps, ==, 2);
}

static HlHeatTable *
make_default_table (const char *text, HlHeatBy by)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (text);
  HlViewOptions options = { profile->main_event, HL_FILTER_INIT };
  g_autoptr (HlProjection) projection = hl_projection_new (profile, NULL, &options, NULL, NULL);

  return hl_heat_table_new (
      projection, &(HlHeatQuery){ by, hl_heat_choose_columns (projection), HL_NONE }, NULL);
}

static void
test_one_thread_by_time (void)
{
  for (HlHeatBy by = HL_HEAT_BY_FUNCTION; by <= HL_HEAT_BY_LINE; by++)
    {
      g_autoptr (HlHeatTable) table
          = make_default_table ("app 1 1.0: 5 cycles:\n\t10 f+0x0 (/app)\n  a.c:1\n\n"
                                "app 1 1.5: 7 cycles:\n\t10 f+0x0 (/app)\n  a.c:1\n\n"
                                "app 1 4.2: 9 cycles:\n\t20 g+0x0 (/app)\n  a.c:5\n\n",
                                by);

      g_assert_cmpuint (table->n_columns, ==, 7);
      g_assert_cmpuint (table->columns[0].total.cost, ==, 5);
      g_assert_cmpuint (table->columns[1].total.cost, ==, 7);
      g_assert_cmpuint (table->columns[6].total.cost, ==, 9);
      g_assert_cmpuint (table->total.cost, ==, 21);
    }
}

static void
test_one_thread_by_event (void)
{
  for (HlHeatBy by = HL_HEAT_BY_FUNCTION; by <= HL_HEAT_BY_LINE; by += HL_HEAT_BY_LINE)
    {
      g_autoptr (HlHeatTable) table
          = make_default_table ("events: Ir Dr Dw\nfl=a.c\nfn=f\n1 900 1\nfn=g\n2 100 3\n", by);
      g_autoptr (HlHeatGrid) grid = hl_heat_grid_new (table, &(HlHeatArrangement){ 0 }, NULL);
      HlHeatValue reads = hl_heat_table_get_cell (table, grid->rows[1], 1);

      g_assert_cmpuint (table->n_columns, ==, 2);
      g_assert_cmpuint (table->total.cost, ==, 1000);
      g_assert_cmpuint (hl_heat_grid_get_row_total (grid, 1).cost, ==, 100);
      g_assert_cmpuint (reads.cost, ==, 3);
      g_assert_cmpfloat (hl_heat_grid_weigh_cell (grid, reads, 1), ==, 750);
    }
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/heat/table/sorting", test_sorting);
  g_test_add_func ("/heat/table/offsets-belong-to-objects", test_offsets_belong_to_objects);
  g_test_add_func ("/heat/table/toggling-a-column", test_toggling_a_column);
  g_test_add_func ("/heat/table/comparing", test_comparing);
  g_test_add_func ("/heat/table/same-shows-no-change", test_same_shows_no_change);
  g_test_add_func ("/heat/table/ranges", test_ranges);
  g_test_add_func ("/heat/table/one-thread-by-time", test_one_thread_by_time);
  g_test_add_func ("/heat/table/one-thread-by-event", test_one_thread_by_event);
  g_test_add_func ("/heat/table/dumps", test_dumps);
  return g_test_run ();
}
