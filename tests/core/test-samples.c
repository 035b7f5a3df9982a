#include "support/hl-test.h"

#define PERIOD 1000

static guint32
push (HlBuilder *builder, guint32 caller, const char *name)
{
  guint32 function = hl_builder_add_function (builder, hl_builder_intern (builder, name, -1),
                                              HL_NONE, HL_NONE, 0);

  return hl_builder_add_frame (builder, caller, function, HL_NONE, 0, FALSE);
}

static HlBuilder *
start_profile (guint64 period)
{
  HlBuilder *builder = hl_builder_new ();
  guint32 event = hl_builder_add_event (builder, "cycles");

  hl_builder_set_count_event (builder, hl_builder_add_event (builder, "samples"));
  hl_builder_add_track (builder, hl_builder_begin_part (builder, "test"), HL_NONE, event, period);
  return builder;
}

static void
keep_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer kept)
{
  g_array_append_vals (kept, groups, (guint)n_groups);
}

static void
test_runs_unpack_as_they_were_packed (void)
{
  g_autoptr (HlBuilder) builder = start_profile (PERIOD);
  g_autoptr (GArray) added = g_array_new (FALSE, FALSE, sizeof (HlSampleGroup));
  g_autoptr (GArray) unpacked = g_array_new (FALSE, FALSE, sizeof (HlSampleGroup));
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autoptr (HlProfile) profile = NULL;
  guint32 stack = HL_NONE;

  for (guint i = 0; i < 70000; i++)
    {
      guint64 wide = (guint64)g_rand_int (random) << 32 >> g_rand_int_range (random, 0, 64);
      HlSampleGroup group = { (guint64)g_rand_int (random) * (i % 2 ? PERIOD : 1), 1 + i % 3, i / 9,
                              i % 5 ? wide : HL_NO_ADDRESS };

      stack = push (builder, stack, "f");
      group.stack = i % 2 ? stack : stack % 7;
      g_assert_true (hl_builder_add_samples (builder, 0, &group));
      g_array_append_val (added, group);
    }
  profile = hl_builder_finish (builder);
  hl_profile_foreach_group (profile, &profile->tracks[0], 0, G_MAXUINT64, keep_groups, unpacked);

  g_assert_cmpuint (unpacked->len, ==, added->len);
  for (guint i = 0; i < added->len; i++)
    g_assert_cmpint (memcmp (&g_array_index (added, HlSampleGroup, i),
                             &g_array_index (unpacked, HlSampleGroup, i),
                             G_STRUCT_OFFSET (HlSampleGroup, stack) + sizeof (guint32)),
                     ==, 0);
}

static void
test_a_time_range_cuts_runs (void)
{
  g_autoptr (HlBuilder) builder = start_profile (PERIOD);
  g_autoptr (HlProfile) profile = NULL;
  g_autoptr (HlProjection) projection = NULL;
  HlViewOptions view_options = { 0, { .from = 2500, .to = 7000 } };

  hl_builder_add_samples (builder, 0,
                          &(HlSampleGroup){ 0, 5000000000, 2, 0, push (builder, HL_NONE, "f") });
  profile = hl_builder_finish (builder);
  projection = hl_projection_new (profile, NULL, &view_options, NULL, NULL);

  g_assert_cmpuint (profile->totals[profile->count_event], ==, 5000000000);
  /* The samples at 3000, 4000, 5000 and 6000. */
  g_assert_cmpuint (projection->total, ==, 8);
}

static void
test_recursion_counts_each_sample_once (void)
{
  g_autoptr (HlBuilder) builder = start_profile (0);
  guint32 outer = push (builder, push (builder, push (builder, HL_NONE, "main"), "even"), "odd");
  guint32 inner = push (builder, push (builder, outer, "even"), "odd");
  g_autoptr (HlProfile) profile = NULL;
  g_autoptr (HlProjection) projection = NULL;
  g_autoptr (HlProjection) without_odd = NULL;
  HlViewOptions view_options = HL_VIEW_OPTIONS_INIT;

  hl_builder_add_samples (builder, 0, &(HlSampleGroup){ 0, 1, 10, 0, outer });
  hl_builder_add_samples (builder, 0, &(HlSampleGroup){ 0, 2, 100, 0, inner });
  profile = hl_builder_finish (builder);
  projection = hl_test_project (profile, NULL);

  hl_assert_costs (projection, "even", 0, 210);
  hl_assert_costs (projection, "odd", 210, 210);
  g_assert_cmpuint (hl_test_find_arc (projection, "even", "odd")->count, ==, 3);
  g_assert_cmpuint (hl_test_find_arc (projection, "odd", "even")->cost, ==, 200);

  view_options.transforms.hidden_functions = (char **)HL_TEST_STRV ("odd");
  without_odd = hl_projection_new (profile, NULL, &view_options, NULL, NULL);
  hl_assert_costs (without_odd, "even", 210, 210);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/core/samples/runs-unpack-as-they-were-packed",
                   test_runs_unpack_as_they_were_packed);
  g_test_add_func ("/core/samples/a-time-range-cuts-runs", test_a_time_range_cuts_runs);
  g_test_add_func ("/core/samples/recursion-counts-each-sample-once",
                   test_recursion_counts_each_sample_once);
  return g_test_run ();
}
