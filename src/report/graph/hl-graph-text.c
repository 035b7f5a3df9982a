#include "report/graph/hl-graph-text.h"

#include <glib/gi18n.h>

#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "profile/hl-short-names.h"

/* Others below this share of what the graph is about are only told of when pointed at. */
#define MIN_OTHERS_SHARE 0.004

static char *
format_calls (const HlCallGraph *graph, const HlArc *arc, gboolean percent)
{
  /* Unlike a call's, a cost of 0 is known here. */
  return arc->cost > 0 ? hl_format_arc_cost (graph->projection, arc, percent)
                       : hl_format_mark (hl_mark_for_arc (arc->flags),
                                         hl_format_value (graph->projection, 0, percent));
}

static char *
format_change (const HlCallGraph *graph, HlCostPair cost, HlArcFlags flags, gboolean percent)
{
  return hl_format_label_change (graph->projection, hl_cost_pair_get_change (cost), percent,
                                 flags & HL_ARC_ESTIMATED);
}

/* What a label says of the cost of calls: when comparing, its change. An end may be HL_NONE. */
static char *
format_pair (const HlCallGraph *graph,
             guint32 caller,
             guint32 callee,
             HlCostPair cost,
             HlArcFlags flags,
             gboolean percent)
{
  if (graph->projection->base == NULL)
    return format_calls (graph, &(HlArc){ caller, callee, 0, cost.now, flags }, percent);
  if (percent && (flags & HL_ARC_NESTED))
    return g_strdup (_ ("recursive"));
  return format_change (graph, cost, flags, percent);
}

static char *
get_short_name (const HlCallGraph *graph, guint32 function)
{
  if (function == HL_NONE)
    return g_strdup (_ ("Whole program"));
  return hl_function_get_short_name (&graph->projection->functions[function]);
}

/* Whether all that is known of a total cost is that it holds the self cost. */
static gboolean
is_bound_idle (const HlProjection *projection, const HlGraphNode *node, gboolean percent)
{
  g_autofree char *self = hl_format_value (projection, node->self.now, percent);
  g_autofree char *total = hl_format_value (projection, node->total.now, percent);

  return (projection->flags[node->function] & HL_FUNCTION_LOWER_BOUND) && g_str_equal (self, total);
}

static char *
format_figures (const HlCallGraph *graph, const HlGraphNode *node, gboolean percent)
{
  const HlProjection *projection = graph->projection;
  g_autofree char *self = NULL;
  g_autofree char *total = NULL;

  if (node->function == HL_NONE)
    return hl_format_cost_compact (projection->event, (double)node->total.now);

  self = graph->is_restricted ? hl_format_value (projection, node->self.now, percent)
                              : hl_format_self (projection, node->function, percent);
  total = graph->is_restricted ? hl_format_value (projection, node->total.now, percent)
                               : hl_format_inclusive (projection, node->function, percent);
  if (strcmp (self, total) == 0)
    return g_steal_pointer (&self);
  if (!graph->is_restricted && is_bound_idle (projection, node, percent))
    /* Translators: a function's self cost, where its total cost is unknown. */
    return g_strdup_printf (_ ("self %s"), self);
  /* Translators: a function's self cost and its total cost, as in "2.1 % of 37.7 %". */
  return g_strdup_printf (_ ("%s of %s"), self, total);
}

char *
hl_graph_label_figures (const HlCallGraph *graph, const HlGraphNode *node, gboolean percent)
{
  g_autofree char *figures = format_figures (graph, node, percent);

  if (node->function == HL_NONE || !graph->projection->functions[node->function].is_inlined)
    return g_steal_pointer (&figures);
  return g_strconcat (figures, " · ", C_ ("function", "inlined"), NULL);
}

char *
hl_graph_label_change (const HlCallGraph *graph, const HlGraphNode *node, gboolean percent)
{
  const char *presence;
  guint flags = 0;
  g_autofree char *self = NULL;
  g_autofree char *total = NULL;

  if (graph->projection->base == NULL)
    return NULL;
  presence
      = node->function != HL_NONE ? hl_describe_presence (graph->projection, node->function) : NULL;

  /* The difference of two lower bounds is no bound. */
  if (node->function != HL_NONE && !graph->is_restricted)
    flags
        = graph->projection->flags[node->function] | graph->projection->base->flags[node->function];
  self = format_change (graph, node->self, flags & HL_FUNCTION_ESTIMATED ? HL_ARC_ESTIMATED : 0,
                        percent);
  total = format_change (graph, node->total, flags & HL_FUNCTION_LOWER_BOUND ? HL_ARC_ESTIMATED : 0,
                         percent);

  if (presence != NULL)
    return g_strdup_printf ("%s · %s", presence, total);
  if (node->self.now == node->self.base && node->total.now == node->total.base)
    return g_strdup (_ ("no change"));
  if (node->function == HL_NONE || strcmp (self, total) == 0)
    return g_steal_pointer (&total);
  /* Translators: the changes of a function's self cost and of its total cost. */
  return g_strdup_printf (_ ("self %s, total %s"), self, total);
}

char *
hl_graph_label_others (const HlCallGraph *graph,
                       const HlGraphNode *node,
                       HlToward toward,
                       gboolean percent)
{
  const HlGraphOthers *others = &node->others[toward];
  gboolean is_around = graph->center != HL_NONE;
  HlCost whole = is_around ? MAX (graph->nodes[0].total.now, graph->nodes[0].total.base)
                           : graph->projection->total;
  gboolean matters
      = hl_share (MAX (others->cost.now, others->cost.base), whole) >= MIN_OTHERS_SHARE;
  g_autofree char *count = hl_format_count (others->count);
  g_autofree char *cost
      = format_pair (graph, node->function, HL_NONE, others->cost, others->flags, percent);

  if (others->count == 0 || !(matters || (is_around && node->function == graph->center)))
    return NULL;
  if (graph->weighs_counts && is_around)
    return g_strconcat ("+", count, NULL);
  if (toward == HL_TOWARD_CALLERS)
    /* Translators: callers that a graph leaves out, and their cost: "+3 callers, 1.2 %". */
    return g_strdup_printf (ngettext ("+%s caller, %s", "+%s callers, %s", others->count), count,
                            cost);
  /* Translators: functions that a graph leaves out, and their cost: "+3 others, 1.2 %". */
  return g_strdup_printf (ngettext ("+%s other, %s", "+%s others, %s", others->count), count, cost);
}

char **
hl_graph_label_edge (const HlCallGraph *graph, const HlGraphEdge *edge, gboolean percent)
{
  char **parts = g_new0 (char *, 3);
  guint n_parts = 0;

  if (!graph->weighs_counts || edge->count == 0)
    parts[n_parts++]
        = format_pair (graph, graph->nodes[edge->from].function, graph->nodes[edge->to].function,
                       edge->cost, edge->flags, percent);
  if (edge->count > 0)
    parts[n_parts] = hl_format_arc_count (graph->projection,
                                          &(HlArc){ .count = edge->count, .flags = edge->flags });
  return parts;
}

static void G_GNUC_PRINTF (2, 3) add_line (GString *text, const char *format, ...)
{
  va_list arguments;

  if (text->len > 0)
    g_string_append_c (text, '\n');
  va_start (arguments, format);
  g_string_append_vprintf (text, format, arguments);
  va_end (arguments);
}

/* "537,962 instructions (37.7 %)" */
static char *
format_in_full (const HlCallGraph *graph, HlCost cost, HlArcFlags flags)
{
  g_autofree char *exact = hl_format_mark (hl_mark_for_arc (flags),
                                           hl_format_cost_long (graph->projection->event, cost));
  g_autofree char *share = hl_format_value (graph->projection, cost, TRUE);

  return (flags & HL_ARC_NESTED) ? g_steal_pointer (&exact)
                                 : g_strdup_printf ("%s (%s)", exact, share);
}

static void
add_cost_lines (GString *text, const HlCallGraph *graph, HlCostPair cost, HlArcFlags flags)
{
  g_autofree char *now = format_in_full (graph, cost.now, flags);

  if (!graph->weighs_counts || cost.now > 0)
    add_line (text, _ ("Cost: %s"), now);
  if (graph->projection->base != NULL)
    {
      g_autofree char *before = hl_format_cost_long (graph->projection->event, cost.base);
      g_autofree char *change = format_change (graph, cost, flags, FALSE);

      add_line (text, _ ("Before: %s, so the change is %s"), before, change);
    }
  if (flags & HL_ARC_NESTED)
    add_line (text, "%s", _ ("Recursion counts this cost once for each level, so it is no share."));
  if (flags & HL_ARC_ESTIMATED)
    add_line (text, "%s",
              _ ("An estimate: shared functions are split in proportion to their calls."));
}

char *
hl_graph_describe_node (const HlCallGraph *graph, const HlGraphNode *node)
{
  const HlGraphOthers *others = &node->others[HL_TOWARD_CALLEES];
  GString *text = g_string_new (NULL);
  g_autofree char *own = node->function != HL_NONE
                             ? hl_describe_function (graph->projection, node->function)
                             : get_short_name (graph, HL_NONE);

  g_string_append (text, own);
  if (node->function == HL_NONE)
    add_cost_lines (text, graph, node->total, 0);
  if (graph->is_restricted && node->function != graph->center)
    {
      g_autofree char *center = get_short_name (graph, graph->center);
      g_autofree char *self = hl_format_value (graph->projection, node->self.now, TRUE);
      g_autofree char *total = hl_format_value (graph->projection, node->total.now, TRUE);

      add_line (text, _ ("With %s on the stack: self %s, total %s"), center, self, total);
    }
  if (node->self_calls > 0)
    {
      g_autofree char *count
          = hl_format_arc_count (graph->projection, &(HlArc){ .count = node->self_calls });

      /* Translators: %s is "6×" or "6 samples". */
      add_line (text, _ ("Calls itself: %s"), count);
    }
  if (others->count > 0 && others->cost.now > 0)
    {
      g_autofree char *cost = format_calls (
          graph, &(HlArc){ node->function, HL_NONE, 0, others->cost.now, others->flags }, TRUE);

      add_line (text, _ ("In functions that are not shown: %s"), cost);
    }
  if (node->n_undrawn > 0)
    add_line (text,
              ngettext ("%u lighter call to a shown function is not drawn.",
                        "%u lighter calls to shown functions are not drawn.", node->n_undrawn),
              node->n_undrawn);
  return g_string_free (text, FALSE);
}

char *
hl_graph_describe_others (const HlCallGraph *graph, const HlGraphNode *node, HlToward toward)
{
  const HlGraphOthers *others = &node->others[toward];
  g_autofree char *count = hl_format_count (others->count);
  g_autofree char *name = get_short_name (graph, node->function);
  GString *text = g_string_new (NULL);

  if (node->function == HL_NONE)
    add_line (text, ngettext ("%s other function", "%s other functions", others->count), count);
  else if (toward == HL_TOWARD_CALLERS)
    add_line (text, ngettext ("%s other caller of %s", "%s other callers of %s", others->count),
              count, name);
  else
    add_line (text, ngettext ("%s other callee of %s", "%s other callees of %s", others->count),
              count, name);

  for (guint i = 0; i < HL_GRAPH_OTHERS_STEP && others->heaviest[i] != HL_NONE; i++)
    {
      g_autofree char *other = get_short_name (graph, others->heaviest[i]);

      add_line (text, "• %s", other);
    }
  add_cost_lines (text, graph, others->cost, others->flags);
  if (graph->center == HL_NONE)
    add_line (text, "%s", _ ("This includes all that they call, except for what is shown."));
  return g_string_free (text, FALSE);
}

char *
hl_graph_describe_edge (const HlCallGraph *graph, const HlGraphEdge *edge)
{
  g_autofree char *caller = get_short_name (graph, graph->nodes[edge->from].function);
  g_autofree char *callee = get_short_name (graph, graph->nodes[edge->to].function);
  g_autofree char *count
      = hl_format_mark (hl_mark_for_arc (edge->flags), hl_format_count (edge->count));
  const HlProfile *profile = graph->projection->profile;
  GString *text = g_string_new (NULL);

  add_line (text, "%s → %s", caller, callee);
  if (edge->count > 0)
    add_line (text,
              profile->caveats & HL_CAVEAT_SAMPLED_CALLS ? _ ("Samples: %s") : _ ("Calls: %s"),
              count);
  add_cost_lines (text, graph, edge->cost, edge->flags);
  if (edge->is_folded)
    add_line (text, "%s", _ ("It leads through functions that are not shown."));
  else if (edge->flags & HL_ARC_INDIRECT)
    add_line (text, "%s", _ ("It leads through hidden functions."));
  return g_string_free (text, FALSE);
}

char *
hl_graph_get_title (const HlCallGraph *graph)
{
  g_autofree char *name = get_short_name (graph, graph->center);

  if (graph->center == HL_NONE)
    return g_strdup (_ ("Call graph of the whole program"));
  return g_strdup_printf (_ ("Call graph around %s"), name);
}

static char *
describe_coverage (const HlCallGraph *graph)
{
  g_autofree char *shown = hl_format_count (graph->n_functions);
  g_autofree char *listed = hl_format_count (graph->n_listed);
  g_autofree char *share = NULL;
  HlCost cost = 0;

  for (guint i = 0; i < graph->n_nodes; i++)
    cost = hl_cost_add (cost, graph->nodes[i].self.now);
  share = hl_format_value (graph->projection, cost, TRUE);
  return g_strdup_printf (ngettext ("%s of %s function, with %s of the self cost.",
                                    "%s of %s functions, with %s of the self cost.",
                                    graph->n_listed),
                          shown, listed, share);
}

/* NULL if there is none. */
static const char *
describe_hot_path (const HlCallGraph *graph)
{
  for (guint i = 0; i < graph->n_edges; i++)
    if (graph->edges[i].is_hot)
      return graph->projection->base == NULL ? _ ("Orange arrows: the hottest path.")
             : graph->weighs_counts
                     || hl_profile_has_caveat (graph->projection->profile, HL_CAVEAT_SHALLOW_CALLS)
                 ? _ ("Bold names: the hottest path.")
                 : _ ("Bold names: the path to the largest change.");
  return NULL;
}

char **
hl_graph_list_notes (const HlCallGraph *graph)
{
  GPtrArray *notes = g_ptr_array_new ();
  const char *hot_path = describe_hot_path (graph);
  gboolean has_folded = FALSE;
  gboolean has_nested = FALSE;

  for (guint i = 0; i < graph->n_edges; i++)
    {
      has_folded |= graph->edges[i].is_folded || (graph->edges[i].flags & HL_ARC_INDIRECT);
      has_nested |= (graph->edges[i].flags & HL_ARC_NESTED) != 0;
    }

  if (graph->center == HL_NONE)
    g_ptr_array_add (notes, describe_coverage (graph));
  else if (graph->is_restricted)
    g_ptr_array_add (notes, g_strdup (_ ("Only samples with this function on their stack count.")));
  else
    g_ptr_array_add (notes, g_strdup (_ ("Figures are as measured in the whole run.")));
  if (hl_profile_has_caveat (graph->projection->profile, HL_CAVEAT_SHALLOW_CALLS))
    g_ptr_array_add (
        notes,
        g_strdup (_ ("Only single calls were sampled, so costs do not add up along a path.")));
  if (graph->n_undrawn > 0)
    g_ptr_array_add (
        notes, g_strdup_printf (ngettext ("%u lighter call is not drawn.",
                                          "%u lighter calls are not drawn.", graph->n_undrawn),
                                graph->n_undrawn));

  g_ptr_array_add (notes, g_strdup (_ ("Boxes: self cost of total cost.")));
  if (graph->projection->base != NULL)
    g_ptr_array_add (notes, g_strdup (_ ("Arrows and “others”: the change.")));
  if (hot_path != NULL)
    g_ptr_array_add (notes, g_strdup (hot_path));
  if (has_folded)
    g_ptr_array_add (notes, g_strdup (_ ("Dashed: through functions not shown.")));
  if (has_nested)
    g_ptr_array_add (
        notes,
        g_strdup (_ ("A call within a cycle counts every level, so its share is a bound (≤).")));
  g_ptr_array_add (notes, NULL);
  return (char **)g_ptr_array_free (notes, FALSE);
}
