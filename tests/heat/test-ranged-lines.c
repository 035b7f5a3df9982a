/* A range of addresses cuts through the samples of one line. */

#include "analysis/heat/hl-heat-table.h"
#include "profile/hl-builder.h"

static HlProfile *
make_profile (void)
{
  g_autoptr (HlBuilder) builder = hl_builder_new ();
  guint32 function = hl_builder_add_function (builder, hl_builder_intern (builder, "f", -1),
                                              hl_builder_intern (builder, "f.c", -1), HL_NONE, 0);
  guint32 frame = hl_builder_add_frame (builder, HL_NONE, function, HL_NONE, 5, FALSE);
  guint32 track = hl_builder_add_track (builder, hl_builder_begin_part (builder, "run"),
                                        hl_builder_add_thread (builder, "main"), HL_NONE, 0);

  hl_builder_set_count_event (builder, hl_builder_add_event (builder, "samples"));
  hl_builder_add_samples (builder, track, &(HlSampleGroup){ 0, 3, 0, 0x10, frame });
  hl_builder_add_samples (builder, track, &(HlSampleGroup){ 0, 4, 0, 0x200, frame });
  return hl_builder_finish (builder);
}

static void
test_range_within_a_line (void)
{
  g_autoptr (HlProfile) profile = make_profile ();
  HlViewOptions view_options = HL_VIEW_OPTIONS_INIT;
  g_autoptr (HlProjection) projection
      = hl_projection_new (profile, NULL, &view_options, NULL, NULL);
  g_auto (HlHeatQuery) query = HL_HEAT_QUERY_INIT;
  g_autoptr (HlHeatTable) table = NULL;

  query.by = HL_HEAT_BY_LINE;
  g_assert_true (hl_heat_query_parse_range (&query, "0-100"));
  table = hl_heat_table_new (projection, &query, NULL);
  g_assert_cmpuint (table->n_rows, ==, 2);
  for (guint32 i = 0; i < table->n_rows; i++)
    g_assert_cmpuint (table->rows[i].total.cost, ==, table->rows[i].is_other ? 4 : 3);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/heat/range-within-a-line", test_range_within_a_line);
  return g_test_run ();
}
