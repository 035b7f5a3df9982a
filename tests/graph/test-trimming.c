#include "graph/made-up.h"

#define N_SEEDS 60

static void
assert_connected (const HlCallGraph *graph, gboolean either_way)
{
  g_autofree guint8 *is_reached = g_new0 (guint8, graph->n_nodes);

  is_reached[0] = TRUE;
  for (guint round = 0; round < graph->n_nodes; round++)
    for (guint i = 0; i < graph->n_edges; i++)
      {
        is_reached[graph->edges[i].to] |= is_reached[graph->edges[i].from];
        is_reached[graph->edges[i].from] |= either_way && is_reached[graph->edges[i].to];
      }
  for (guint i = 0; i < graph->n_nodes; i++)
    g_assert_true (is_reached[i]);
}

static void
assert_all_cost_is_told (const HlCallGraph *graph)
{
  HlCostPair sum = { 0 };

  for (guint i = 0; i < graph->n_nodes; i++)
    {
      const HlGraphNode *node = &graph->nodes[i];
      const HlGraphOthers *others = &node->others[HL_TOWARD_CALLEES];

      sum.now += node->self.now + others->cost.now;
      sum.base += node->self.base + others->cost.base;
      g_assert_true (others->cost.now == 0 || others->count > 0);
    }
  g_assert_cmpuint (sum.now, ==, graph->projection->total);
  if (graph->projection->base != NULL)
    g_assert_cmpuint (sum.base, ==, graph->projection->base->total);
}

static void
assert_edges_are_measured (const HlCallGraph *graph)
{
  for (guint i = 0; i < graph->n_edges; i++)
    {
      const HlGraphEdge *edge = &graph->edges[i];
      guint32 caller = graph->nodes[edge->from].function;
      const HlArc *arc;

      g_assert_cmpfloat (edge->weight, <=, 1);
      if (!(edge->flags & HL_ARC_NESTED))
        g_assert_cmpuint (edge->cost.now, <=, graph->projection->total);
      if (edge->is_folded || caller == HL_NONE)
        {
          g_assert_cmpuint (edge->count, ==, 0);
          continue;
        }
      arc = hl_projection_find_arc (graph->projection, caller, graph->nodes[edge->to].function);
      g_assert_cmpuint (edge->count, ==, arc->count);
      g_assert_cmpuint (edge->cost.now, ==, arc->cost);
    }
}

/* The hot edges are one chain from the first node to the hottest function. */
static void
assert_hot_path_arrives (const HlCallGraph *graph)
{
  guint node = 0;
  guint n_hot = 0;

  for (guint i = 0; i < graph->n_edges; i++)
    n_hot += graph->edges[i].is_hot;
  for (; n_hot > 0; n_hot--)
    {
      guint i = 0;

      while (i < graph->n_edges && !(graph->edges[i].is_hot && graph->edges[i].from == node))
        i++;
      g_assert_cmpuint (i, <, graph->n_edges);
      node = graph->edges[i].to;
    }
  g_assert_cmpuint (graph->nodes[node].function, ==, graph->projection->hottest);
}

static void
test_whole_program (gconstpointer kind)
{
  for (guint seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (HlProfile) profile = made_up_profile (GPOINTER_TO_INT (kind), seed, 4 + seed * 5);
      g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
      guint budget = 1 + seed * 7 % 50;
      g_autoptr (HlCallGraph) graph = made_up_graph (projection, NULL, budget);

      assert_all_cost_is_told (graph);
      assert_connected (graph, FALSE);
      assert_edges_are_measured (graph);
      g_assert_cmpuint (graph->n_functions, <=, budget);
      g_assert_cmpuint (graph->n_edges, <=, MAX (2 * graph->n_nodes, 16));
      assert_hot_path_arrives (graph);

      for (guint i = 0; i < graph->n_nodes && GPOINTER_TO_INT (kind) != MADE_UP_CYCLIC; i++)
        g_assert_cmpuint (graph->nodes[i].self.now
                              + graph->nodes[i].others[HL_TOWARD_CALLEES].cost.now,
                          <=, graph->nodes[i].total.now + projection->n_arcs);
    }
}

/* A callee that hung only by a call of its own would pass for a caller. */
static void
assert_callees_are_called (const HlCallGraph *graph)
{
  for (guint node = 1; node < graph->n_nodes; node++)
    {
      gboolean is_linked = FALSE;

      for (guint i = 0; i < graph->n_edges; i++)
        is_linked
            |= node == (graph->nodes[node].is_caller ? graph->edges[i].from : graph->edges[i].to);
      g_assert_true (is_linked);
    }
}

static void
test_around (gconstpointer kind)
{
  for (guint seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (HlProfile) profile = made_up_profile (GPOINTER_TO_INT (kind), seed, 4 + seed * 5);
      g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
      const char *name = projection->functions[seed % projection->n_functions].name;
      g_autoptr (HlCallGraph) graph = made_up_graph (projection, name, 1 + seed % 20);
      const HlGraphNode *center = made_up_find_node (graph, name);
      HlCost sum = center->self.now + center->others[HL_TOWARD_CALLEES].cost.now;

      assert_connected (graph, TRUE);
      assert_callees_are_called (graph);
      g_assert_cmpuint (center->total.now, ==, projection->inclusive[center->function]);
      if (!graph->is_restricted)
        assert_edges_are_measured (graph);

      for (guint i = 0; i < graph->n_edges; i++)
        sum += &graph->nodes[graph->edges[i].from] == center ? graph->edges[i].cost.now : 0;
      if (GPOINTER_TO_INT (kind) == MADE_UP_ACYCLIC)
        g_assert_cmpuint (sum, ==, center->total.now);
    }
}

static void
test_comparing (gconstpointer kind)
{
  for (guint seed = 0; seed < N_SEEDS / 2; seed++)
    {
      g_autoptr (HlProfile) profile = made_up_profile (GPOINTER_TO_INT (kind), seed, 10 + seed * 5);
      g_autoptr (HlProfile) base
          = made_up_profile (GPOINTER_TO_INT (kind), seed + 1, 20 + seed * 4);
      HlViewOptions view_options = HL_VIEW_OPTIONS_INIT;
      g_autoptr (HlProjection) changed
          = hl_projection_new (profile, base, &view_options, NULL, NULL);
      g_autoptr (HlProjection) same
          = hl_projection_new (profile, profile, &view_options, NULL, NULL);
      g_autoptr (HlCallGraph) graph = made_up_graph (changed, NULL, 15);
      g_autoptr (HlCallGraph) still = made_up_graph (same, NULL, 15);

      assert_all_cost_is_told (graph);
      assert_connected (graph, FALSE);
      for (guint i = 0; i < still->n_nodes; i++)
        {
          g_assert_cmpuint (still->nodes[i].total.now, ==, still->nodes[i].total.base);
          g_assert_cmpuint (still->nodes[i].others[0].cost.now, ==,
                            still->nodes[i].others[0].cost.base);
        }
      for (guint i = 0; i < still->n_edges; i++)
        g_assert_cmpuint (still->edges[i].cost.now, ==, still->edges[i].cost.base);
    }
}

static HlProjection *
project_calls (const char *stacks)
{
  g_autofree char *text = made_up_callgrind (stacks);

  return made_up_project (text);
}

static void
test_chain_folds (void)
{
  g_autoptr (HlProjection) projection = project_calls ("main;a;b;c;work 600\nmain 400\n");
  g_autoptr (HlCallGraph) graph = made_up_graph (projection, NULL, 2);
  const HlGraphEdge *edge = made_up_find_edge (graph, "main", "work");
  g_autoptr (GArray) way = hl_call_graph_unfold (graph, edge);

  g_assert_true (edge->is_folded);
  g_assert_true (edge->is_hot);
  g_assert_cmpuint (edge->cost.now, ==, 600);
  g_assert_cmpuint (edge->flags, ==, 0);
  g_assert_cmpuint (way->len, ==, 3);
  g_assert_cmpuint (g_array_index (way, guint32, 0), ==, hl_test_find_function (projection, "c"));
  g_assert_cmpuint (g_array_index (way, guint32, 2), ==, hl_test_find_function (projection, "a"));
}

#define FORK "main;wide;a 250\nmain;wide;b 200\nmain;narrow;hot 400\nmain;wide;hot 10\n"

static void
test_hot_path (void)
{
  g_autoptr (HlProjection) projection = project_calls (FORK);
  g_autoptr (HlProjection) changed = made_up_compare (FORK "main;wide;b 150\n", FORK);
  g_autoptr (HlCallGraph) whole = made_up_graph (projection, NULL, 10);
  g_autoptr (HlCallGraph) around = made_up_graph (projection, "wide", 10);
  g_autoptr (HlCallGraph) compared = made_up_graph (changed, NULL, 10);

  g_assert_true (made_up_find_edge (whole, "narrow", "hot")->is_hot);
  g_assert_false (made_up_find_edge (whole, "main", "wide")->is_hot);
  g_assert_true (made_up_find_edge (around, "main", "wide")->is_hot);
  g_assert_true (made_up_find_edge (around, "wide", "a")->is_hot);
  g_assert_false (made_up_find_edge (around, "wide", "hot")->is_hot);
  g_assert_true (made_up_find_edge (compared, "wide", "b")->is_hot);
  g_assert_false (made_up_find_node (compared, "hot")->is_hot);
}

static void
test_others_of_the_program (void)
{
  g_autoptr (HlProjection) projection
      = project_calls ("start;main;work 900\nstart;main;work;leaf 1\nstart;load;link 30\n");
  g_autoptr (HlCallGraph) graph = made_up_graph (projection, NULL, 1);
  const HlGraphOthers *others = &graph->nodes[0].others[HL_TOWARD_CALLEES];

  g_assert_cmpuint (others->count, ==, 4);
  g_assert_cmpuint (others->cost.now, ==, 30);
  g_assert_cmpuint (others->heaviest[0], ==, hl_test_find_function (projection, "link"));
}

static void
test_shared_callee (void)
{
  const char *stacks = "a 1000\na;lib;x 30\nb 1000\nb;lib;y 10\n";
  g_autoptr (HlProjection) calls = project_calls (stacks);
  g_autoptr (HlProjection) samples = made_up_project (stacks);
  g_autoptr (HlCallGraph) estimated = made_up_graph (calls, NULL, 2);
  g_autoptr (HlCallGraph) exact = made_up_graph (samples, NULL, 2);
  const HlGraphOthers *others = &made_up_find_node (estimated, "a")->others[HL_TOWARD_CALLEES];

  g_assert_cmpuint (others->count, ==, 1);
  g_assert_cmpuint (others->heaviest[0], ==, hl_test_find_function (calls, "lib"));
  g_assert_cmpuint (others->cost.now, ==, 30);
  g_assert_cmpuint (others->flags, ==, HL_ARC_ESTIMATED);

  others = &made_up_find_node (exact, "a")->others[HL_TOWARD_CALLEES];
  g_assert_cmpuint (others->cost.now, ==, 30);
  g_assert_cmpuint (others->flags, ==, 0);
}

static void
test_distant_counts (void)
{
  const char *stacks = "a;lib;x 30\nb;lib;x 10\nb;lib;x 10\n";
  g_autoptr (HlProjection) calls = project_calls (stacks);
  g_autoptr (HlProjection) samples = made_up_project (stacks);
  g_autoptr (HlCallGraph) measured = made_up_graph (calls, "a", 10);
  g_autoptr (HlCallGraph) restricted = made_up_graph (samples, "a", 10);

  g_assert_cmpuint (made_up_find_edge (measured, "lib", "x")->count, ==, 3);
  g_assert_cmpuint (made_up_find_edge (measured, "lib", "x")->cost.now, ==, 50);
  g_assert_cmpuint (made_up_find_edge (restricted, "lib", "x")->cost.now, ==, 30);
  g_assert_cmpuint (made_up_find_node (restricted, "x")->self.now, ==, 30);
}

static void
test_cycle (void)
{
  g_autoptr (HlProjection) projection
      = project_calls ("main;even;odd;even 50\nmain;even;odd 40\nmain;fib;fib 30\n");
  g_autoptr (HlCallGraph) graph = made_up_graph (projection, NULL, 10);

  g_assert_cmpuint (graph->n_cycles, ==, 1);
  g_assert_cmpuint (made_up_find_node (graph, "even")->cycle, ==, 0);
  g_assert_cmpuint (made_up_find_node (graph, "odd")->cycle, ==, 0);
  g_assert_cmpuint (made_up_find_node (graph, "fib")->cycle, ==, HL_NONE);
  g_assert_cmpuint (made_up_find_node (graph, "fib")->self_calls, ==, 1);
  g_assert_true (made_up_find_edge (graph, "odd", "even")->is_upward);
}

static void
test_single_calls (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (HlProjection) projection = NULL;
  g_autoptr (HlCallGraph) graph = NULL;

  for (int i = 0; i < 100; i++)
    g_string_append_printf (
        text, "CallSite < CL, LA;, m%d, ()V > 1 0 < CL, LA;, m%d, ()V > 1 weight: %d.0\n", i,
        50 + i * 3 % 90, i + 1);
  projection = made_up_project (text->str);
  graph = made_up_graph (projection, NULL, 12);

  assert_all_cost_is_told (graph);
  assert_edges_are_measured (graph);
  for (guint node = 1; node < graph->n_nodes; node++)
    {
      guint degree = 0;

      for (guint i = 0; i < graph->n_edges; i++)
        {
          g_assert_false (graph->edges[i].is_folded);
          degree += graph->edges[i].from == node || graph->edges[i].to == node;
        }
      g_assert_cmpuint (degree, >, 0);
    }
}

int
main (int argc, char **argv)
{
  static const char *const kinds[MADE_UP_N_KINDS] = { "acyclic", "cyclic", "stacks" };

  hl_test_init (&argc, &argv);
  for (int kind = 0; kind < MADE_UP_N_KINDS; kind++)
    {
      g_autofree char *whole = g_strconcat ("/trimming/whole-program/", kinds[kind], NULL);
      g_autofree char *around = g_strconcat ("/trimming/around/", kinds[kind], NULL);
      g_autofree char *comparing = g_strconcat ("/trimming/comparing/", kinds[kind], NULL);

      g_test_add_data_func (whole, GINT_TO_POINTER (kind), test_whole_program);
      g_test_add_data_func (around, GINT_TO_POINTER (kind), test_around);
      g_test_add_data_func (comparing, GINT_TO_POINTER (kind), test_comparing);
    }
  g_test_add_func ("/trimming/chain-folds", test_chain_folds);
  g_test_add_func ("/trimming/hot-path", test_hot_path);
  g_test_add_func ("/trimming/others-of-the-program", test_others_of_the_program);
  g_test_add_func ("/trimming/shared-callee", test_shared_callee);
  g_test_add_func ("/trimming/distant-counts", test_distant_counts);
  g_test_add_func ("/trimming/cycle", test_cycle);
  g_test_add_func ("/trimming/single-calls", test_single_calls);
  return g_test_run ();
}
