#include "graph/made-up.h"

static char *
make_stacks (guint32 seed, guint n_functions, gboolean has_cycles)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < 2 * n_functions; i++)
    {
      guint function = g_rand_int_range (random, 0, 8) == 0;

      g_string_append_printf (text, "f%u", function);
      for (int depth = g_rand_int_range (random, 1, 12); depth > 0; depth--)
        {
          /* Each function has a few callees of its own. */
          guint step
              = 1 + (function * 7 + g_rand_int_range (random, 0, 4) * 13) % (n_functions / 4 + 1);

          if (!has_cycles && function + step >= n_functions)
            break;
          function = (function + step) % n_functions;
          g_string_append_printf (text, ";f%u", function);
        }
      g_string_append_printf (text, " %d\n", 1 << g_rand_int_range (random, 0, 12));
    }
  return g_string_free (text, FALSE);
}

char *
made_up_callgrind (const char *stacks)
{
  g_auto (GStrv) lines = g_strsplit (stacks, "\n", -1);
  GString *text = g_string_new ("events: Ir\nfl=made-up.c\n");

  for (guint i = 0; lines[i] != NULL && *lines[i] != '\0'; i++)
    {
      char *cost = strrchr (lines[i], ' ');
      g_auto (GStrv) names = NULL;

      *cost++ = '\0';
      names = g_strsplit (lines[i], ";", -1);
      for (guint j = 0; names[j] != NULL; j++)
        {
          g_string_append_printf (text, "fn=%s\n", names[j]);
          if (names[j + 1] != NULL)
            g_string_append_printf (text, "cfn=%s\ncalls=1 1\n", names[j + 1]);
          g_string_append_printf (text, "%u %s\n", j + 1, cost);
        }
    }
  return g_string_free (text, FALSE);
}

HlProfile *
made_up_profile (MadeUpKind kind, guint32 seed, guint n_functions)
{
  g_autofree char *stacks = make_stacks (seed, n_functions, kind != MADE_UP_ACYCLIC);
  g_autofree char *callgrind = made_up_callgrind (stacks);

  return hl_test_read_text (kind == MADE_UP_STACKS ? stacks : callgrind);
}

HlProjection *
made_up_project (const char *text)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (text);

  return hl_test_project (profile, NULL);
}

HlProjection *
made_up_compare (const char *text, const char *base_text)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (text);
  g_autoptr (HlProfile) base = hl_test_read_text (base_text);
  HlViewOptions view_options = HL_VIEW_OPTIONS_INIT;

  return hl_projection_new (profile, base, &view_options, NULL, NULL);
}

HlCallGraph *
made_up_graph (HlProjection *projection, const char *center, guint budget)
{
  HlGraphOptions options
      = { center != NULL ? hl_test_find_function (projection, center) : HL_NONE,
          HL_GRAPH_DEFAULT_CALLERS, HL_GRAPH_DEFAULT_CALLEES, HL_GRAPH_DEFAULT_BUDGET };
  g_autoptr (HlGraphSource) source = hl_graph_source_new (projection, &options);

  return hl_call_graph_new (source, &(HlGraphShape){ budget, budget + 1, budget });
}

const HlGraphNode *
made_up_find_node (const HlCallGraph *graph, const char *name)
{
  guint32 node = hl_call_graph_find (graph, hl_test_find_function (graph->projection, name));

  g_assert_cmpuint (node, !=, HL_NONE);
  return &graph->nodes[node];
}

const HlGraphEdge *
made_up_find_edge (const HlCallGraph *graph, const char *caller, const char *callee)
{
  for (guint i = 0; i < graph->n_edges; i++)
    if (&graph->nodes[graph->edges[i].from] == made_up_find_node (graph, caller)
        && &graph->nodes[graph->edges[i].to] == made_up_find_node (graph, callee))
      return &graph->edges[i];
  return NULL;
}
