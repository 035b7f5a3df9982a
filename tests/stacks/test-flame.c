#include "analysis/stacks/hl-flame.h"
#include "graph/made-up.h"

#define STACKS "main;a;lib;x 30\nmain;b;lib;y 10\nmain 60\n"

/* PATH is "main;a;lib". NULL if there is no such frame. */
static const HlFlameFrame *
find_frame (const HlFlame *flame, const char *path)
{
  g_auto (GStrv) names = g_strsplit (path, ";", -1);
  const HlFlameFrame *frame = &flame->frames[0];

  for (guint i = 0; names[i] != NULL && frame != NULL; i++)
    {
      const HlFlameFrame *parent = g_steal_pointer (&frame);

      for (guint32 j = parent->first_child; j < parent->first_child + parent->n_children; j++)
        if (flame->frames[j].kind == HL_FLAME_FUNCTION
            && flame->frames[j].function == hl_test_find_function (flame->projection, names[i]))
          frame = &flame->frames[j];
    }
  return frame;
}

static void
assert_frame (const HlFlame *flame, const char *path, double cost, gboolean is_estimate)
{
  const HlFlameFrame *frame = find_frame (flame, path);

  g_assert_nonnull (frame);
  g_assert_cmpfloat_with_epsilon (frame->cost, cost, 1e-9);
  g_assert_cmpint (frame->is_estimate, ==, is_estimate);
}

static void
test_stacks_are_exact (void)
{
  g_autoptr (HlProjection) projection = made_up_project (STACKS);
  g_autoptr (HlFlame) down = hl_flame_new (projection, 0, NULL, NULL);
  g_autoptr (HlFlame) up = hl_flame_new (projection, HL_FLAME_BOTTOM_UP, NULL, NULL);

  g_assert_false (down->has_estimates || up->has_estimates);
  assert_frame (down, "main;a;lib;x", 30, FALSE);
  g_assert_null (find_frame (down, "main;a;lib;y"));
  assert_frame (up, "y;lib;b;main", 10, FALSE);
  g_assert_null (find_frame (up, "y;lib;a"));
}

static void
test_calls_are_estimates (void)
{
  g_autofree char *text = made_up_callgrind (STACKS);
  g_autoptr (HlProjection) projection = made_up_project (text);
  g_autoptr (HlFlame) down = hl_flame_new (projection, 0, NULL, NULL);
  g_autoptr (HlFlame) up = hl_flame_new (projection, HL_FLAME_BOTTOM_UP, NULL, NULL);

  assert_frame (down, "main;a;lib", 30, FALSE);
  assert_frame (down, "main;a;lib;x", 22.5, TRUE);
  assert_frame (down, "main;a;lib;y", 7.5, TRUE);
  assert_frame (up, "y;lib", 10, FALSE);
  assert_frame (up, "y;lib;a", 7.5, TRUE);
}

static void
test_cycle_keeps_measured_calls (void)
{
  g_autoptr (HlProjection) projection = made_up_project (
      "events: A\nfn=main\n1 66\ncfn=even\ncalls=1 1\n1 34\n"
      "fn=even\n1 4\ncfn=spin\ncalls=9 1\n1 19\ncfn=odd\ncalls=9 1\n1 140\n"
      "fn=odd\n1 2\ncfn=spin\ncalls=9 1\n1 9\ncfn=even\ncalls=8 1\n1 129\nfn=spin\n1 28\n");
  g_autoptr (HlFlame) flame = hl_flame_new (projection, 0, NULL, NULL);

  assert_frame (flame, "main;even;spin", 19, TRUE);
  assert_frame (flame, "main;even;odd", 11, TRUE);
  assert_frame (flame, "main;even;odd;spin", 9, TRUE);
}

static void
assert_well_formed (const HlFlame *flame)
{
  double first_row = 0;

  for (guint32 i = 1; i < flame->n_frames; i++)
    {
      const HlFlameFrame *frame = &flame->frames[i];
      const HlFlameFrame *parent = &flame->frames[frame->parent];

      g_assert_cmpfloat (frame->x, >=,
                         i == parent->first_child ? parent->x : frame[-1].x + frame[-1].width);
      g_assert_cmpfloat (frame->x + frame->width, <=, parent->x + parent->width + 1e-9);
      first_row += frame->row == 1 ? frame->width : 0;

      if (frame->is_estimate && !flame->is_bottom_up && frame->kind == HL_FLAME_FUNCTION
          && frame->row > 1)
        g_assert_cmpfloat (
            frame->cost, <=,
            hl_projection_find_arc (flame->projection, parent->function, frame->function)->cost);
    }
  g_assert_cmpfloat_with_epsilon (first_row, 1, 1e-9);
}

static void
test_children_fit (void)
{
  for (guint seed = 0; seed < 60; seed++)
    {
      g_autoptr (HlProfile) profile = made_up_profile (seed % MADE_UP_N_KINDS, seed, 4 + seed * 2);
      HlViewOptions view_options = HL_VIEW_OPTIONS_INIT;
      g_autoptr (HlProjection) projection
          = hl_projection_new (profile, profile, &view_options, NULL, NULL);
      g_autoptr (HlFlame) flame = hl_flame_new (projection, seed % 2, NULL, NULL);

      assert_well_formed (flame);
      for (guint32 i = 0; i < flame->n_frames; i++)
        g_assert_cmpfloat_with_epsilon (flame->frames[i].cost, flame->frames[i].base_cost, 1e-6);
    }
}

static void
test_vanished_has_width (void)
{
  g_autoptr (HlProjection) projection = made_up_compare ("main;new 30\n", "main;old 10\n");
  g_autoptr (HlFlame) flame = hl_flame_new (projection, 0, NULL, NULL);

  g_assert_cmpfloat (find_frame (flame, "main;old")->width, ==, 0.25);
  g_assert_cmpfloat (find_frame (flame, "main;old")->base_cost, ==, 10);
  assert_frame (flame, "main;old", 0, FALSE);
  assert_frame (flame, "main;new", 30, FALSE);
}

static void
test_zoom_shows_the_narrow (void)
{
  g_autoptr (HlProjection) projection
      = made_up_project ("main 100000\nmain;a 200\nmain;a;tiny 2\n");
  g_autoptr (HlFlame) whole = hl_flame_new (projection, 0, NULL, NULL);
  const HlFlameFrame *a = find_frame (whole, "main;a");
  g_autoptr (GArray) path = hl_flame_get_path (whole, a - whole->frames);
  g_autoptr (HlFlame) zoomed = hl_flame_new (projection, 0, path, NULL);
  g_autoptr (GArray) back = hl_flame_get_path (zoomed, zoomed->zoomed - 1);

  g_assert_cmpint (whole->frames[a->first_child].kind, ==, HL_FLAME_OTHERS);
  g_assert_cmpfloat (find_frame (zoomed, "main;a")->width, ==, 1);
  assert_frame (zoomed, "main;a;tiny", 2, FALSE);
  g_assert_cmpuint (back->len, ==, 1);
}

static void
test_chains_fold (void)
{
  g_autoptr (GString) chain = g_string_new ("main");
  g_autofree char *stacks = NULL;
  g_autoptr (HlProjection) projection = NULL;
  g_autoptr (HlFlame) flame = NULL;
  g_autoptr (HlFlame) unfolded = NULL;
  g_autoptr (GArray) path = NULL;
  const HlFlameFrame *bar;

  for (int i = 0; i < 30; i++)
    g_string_append_printf (chain, ";f%d", i);
  stacks = g_strdup_printf ("%s;a 60\n%s;b 39\nmain;f0;f1;side 1\n", chain->str, chain->str);
  projection = made_up_project (stacks);
  flame = hl_flame_new (projection, HL_FLAME_FOLD_CHAINS, NULL, NULL);
  bar = find_frame (flame, "main;f0");

  /* The root, main, f0 to f28, f29, and its callees. */
  g_assert_cmpuint (flame->n_rows, ==, 5);
  g_assert_cmpuint (bar->n_folded, ==, 29);
  g_assert_cmpuint (find_frame (flame, "main;f0;f1;side")->row, ==,
                    find_frame (flame, chain->str)->row);
  assert_frame (flame, "main;f0;f1;side", 1, FALSE);

  path = hl_flame_get_path (flame, bar - flame->frames);
  unfolded = hl_flame_new (projection, HL_FLAME_FOLD_CHAINS, path, NULL);
  g_assert_cmpuint (unfolded->n_rows, ==, 33);

  hl_flame_cut (flame, 2);
  for (guint32 i = 0; i < flame->n_frames; i++)
    g_assert_cmpuint (flame->frames[flame->frames[i].bar].row, ==, flame->frames[i].row);
}

/* Far deeper than recursion on the C stack could go. */
static void
test_deep_chain (void)
{
  g_autoptr (GString) stacks = g_string_new ("f0 1\nf0");
  g_autofree char *calls = NULL;

  for (int i = 1; i < 200000; i++)
    g_string_append_printf (stacks, ";f%d", i);
  g_string_append (stacks, " 5\n");
  calls = made_up_callgrind (stacks->str);

  for (int i = 0; i < 2; i++)
    {
      g_autoptr (HlProjection) projection = made_up_project (i == 0 ? calls : stacks->str);
      g_autoptr (HlCallGraph) graph = made_up_graph (projection, NULL, 10);
      g_autoptr (HlCallGraph) around = made_up_graph (projection, "f100000", 10);
      g_autoptr (HlFlame) flame = hl_flame_new (projection, 0, NULL, NULL);
      g_autoptr (GArray) path = hl_flame_get_path (flame, flame->n_frames - 1);
      g_autoptr (HlFlame) deeper = hl_flame_new (projection, 0, path, NULL);

      g_assert_cmpuint (made_up_find_node (graph, "f199999")->self.now, ==, 5);
      g_assert_cmpuint (around->n_nodes, ==,
                        1 + HL_GRAPH_DEFAULT_CALLERS + HL_GRAPH_DEFAULT_CALLEES);
      g_assert_true (flame->frames[flame->n_frames - 1].is_cut);
      g_assert_cmpstr (projection->functions[deeper->frames[deeper->n_frames - 1].function].name,
                       ==, "f399");
    }
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/flame/stacks-are-exact", test_stacks_are_exact);
  g_test_add_func ("/flame/calls-are-estimates", test_calls_are_estimates);
  g_test_add_func ("/flame/cycle-keeps-measured-calls", test_cycle_keeps_measured_calls);
  g_test_add_func ("/flame/children-fit", test_children_fit);
  g_test_add_func ("/flame/vanished-has-width", test_vanished_has_width);
  g_test_add_func ("/flame/zoom-shows-the-narrow", test_zoom_shows_the_narrow);
  g_test_add_func ("/flame/chains-fold", test_chains_fold);
  g_test_add_func ("/flame/deep-chain", test_deep_chain);
  return g_test_run ();
}
