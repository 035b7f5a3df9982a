#include "analysis/source/hl-jump-arcs.h"
#include "support/hl-test.h"

#define N_ROUNDS 300

static GArray *
make_arcs (GRand *random, guint n_arcs, guint32 n_rows)
{
  GArray *arcs = g_array_new (FALSE, FALSE, sizeof (HlJumpArc));

  while (arcs->len < n_arcs)
    {
      HlJumpArc arc = {
        .from = g_rand_int_range (random, 0, (gint32)n_rows),
        .to = g_rand_int_range (random, 0, (gint32)n_rows),
        .count = g_rand_int_range (random, 1, 1000),
        .fans_out = g_rand_int_range (random, 0, 4) == 0,
      };

      if (arc.from != arc.to)
        g_array_append_val (arcs, arc);
    }
  return arcs;
}

static gboolean
touch (const HlJumpArc *a, const HlJumpArc *b)
{
  return MIN (a->from, a->to) <= MAX (b->from, b->to)
         && MIN (b->from, b->to) <= MAX (a->from, a->to);
}

static gboolean
belong_together (const HlJumpArc *a, const HlJumpArc *b)
{
  return (a->to < a->from) == (b->to < b->from) && a->fans_out == b->fans_out
         && (a->fans_out ? a->from == b->from : a->to == b->to);
}

static guint64
count_merged (const HlJumpArc *arcs, guint n_arcs, const HlJumpArc *arc)
{
  guint64 count = 0;

  for (guint i = 0; i < n_arcs; i++)
    count += belong_together (arc, &arcs[i]) ? arcs[i].count : 0;
  return count;
}

/* An arc goes without a lane only if in every lane something at least as busy is in its way. */
static void
assert_crowded_out (const HlJumpArc *arcs, guint n_arcs, const HlJumpArc *arc, guint max_lanes)
{
  guint64 count = count_merged (arcs, n_arcs, arc);
  guint blocked = 0;

  for (guint i = 0; i < n_arcs; i++)
    for (guint j = 0; j < n_arcs && belong_together (arc, &arcs[i]); j++)
      if (arcs[j].lane != HL_NONE && touch (&arcs[i], &arcs[j])
          && count_merged (arcs, n_arcs, &arcs[j]) >= count)
        blocked |= 1u << arcs[j].lane;
  g_assert_cmphex (blocked, ==, (1u << max_lanes) - 1);
}

static void
test_properties (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (4);

  for (guint round = 0; round < N_ROUNDS; round++)
    {
      guint max_lanes = g_rand_int_range (random, 1, HL_MAX_LANES + 1), highest = 0;
      g_autoptr (GArray) array
          = make_arcs (random, g_rand_int_range (random, 1, 50), g_rand_int_range (random, 2, 500));
      HlJumpArc *arcs = (HlJumpArc *)array->data;
      guint n_lanes = hl_jump_arcs_assign_lanes (arcs, array->len, max_lanes);

      for (guint i = 0; i < array->len; i++)
        {
          if (arcs[i].lane == HL_NONE)
            assert_crowded_out (arcs, array->len, &arcs[i], max_lanes);
          else
            highest = MAX (highest, arcs[i].lane);
          for (guint j = 0; j < i; j++)
            if (belong_together (&arcs[i], &arcs[j]))
              g_assert_cmpuint (arcs[i].lane, ==, arcs[j].lane);
            else if (arcs[i].lane != HL_NONE && touch (&arcs[i], &arcs[j]))
              g_assert_cmpuint (arcs[i].lane, !=, arcs[j].lane);
        }
      g_assert_cmpuint (n_lanes, ==, highest + 1);
      g_assert_cmpuint (n_lanes, <=, max_lanes);
    }
}

static void
test_nesting (void)
{
  HlJumpArc arcs[] = { { 0, 9, 100 }, { 4, 5, 1 }, { 7, 2, 10 } };

  g_assert_cmpuint (hl_jump_arcs_assign_lanes (arcs, 3, HL_MAX_LANES), ==, 3);
  g_assert_cmpuint (arcs[1].lane, ==, 0);
  g_assert_cmpuint (arcs[2].lane, ==, 1);
  g_assert_cmpuint (arcs[0].lane, ==, 2);
}

static void
test_interpreter_loop (void)
{
  HlJumpArc arcs[200];

  /* A hundred opcodes: dispatch fans out to each, and each jumps back to the top. */
  for (gsize i = 0; i < 100; i++)
    {
      arcs[2 * i] = (HlJumpArc){ 1, 2 + 5 * i, 10, TRUE };
      arcs[2 * i + 1] = (HlJumpArc){ 5 + 5 * i, 0, 10 };
    }
  g_assert_cmpuint (hl_jump_arcs_assign_lanes (arcs, 200, HL_MAX_LANES), ==, 2);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/arcs/properties", test_properties);
  g_test_add_func ("/arcs/nesting", test_nesting);
  g_test_add_func ("/arcs/interpreter-loop", test_interpreter_loop);
  return g_test_run ();
}
