#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-text.h"
#include "charts/graph/hl-graph-paint.h"
#include "report/graph/hl-graph-text.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"

#define HL_TYPE_GRAPH_CHART (hl_graph_chart_get_type ())
G_DECLARE_FINAL_TYPE (HlGraphChart, hl_graph_chart, HL, GRAPH_CHART, HlChart)

struct _HlGraphChart
{
  HlChart parent_instance;

  HlGraphLayout *layout;
};

G_DEFINE_FINAL_TYPE (HlGraphChart, hl_graph_chart, HL_TYPE_CHART)

static void
hl_graph_chart_measure (HlChart *chart, double *width, double *height)
{
  *width = HL_GRAPH_CHART (chart)->layout->width;
  *height = HL_GRAPH_CHART (chart)->layout->height;
}

static void
hl_graph_chart_paint (HlChart *chart, cairo_t *cr, const HlPalette *palette)
{
  hl_graph_layout_paint (HL_GRAPH_CHART (chart)->layout, cr, palette, &(HlGraphMarks){ 0 });
}

/* Within quotes, Graphviz gives a meaning to backslashes and to HTML's entities. */
static void
append_escaped (GString *dot, const char *text)
{
  g_autoptr (GString) printable = g_string_new (NULL);

  hl_text_append_printable (printable, text);
  g_string_replace (printable, "\\", "\\\\", 0);
  g_string_replace (printable, "\"", "\\\"", 0);
  g_string_replace (printable, "&", "&amp;", 0);
  g_string_append (dot, printable->str);
}

static void
append_color (GString *dot, const char *attribute, HlColor color)
{
  g_string_append_printf (dot, ", %s=\"#%02lx%02lx%02lx\"", attribute, lround (255 * color.red),
                          lround (255 * color.green), lround (255 * color.blue));
}

static void
append_share (GString *dot, const HlCallGraph *graph, HlCost cost, HlArcFlags flags)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (dot, "%s%" G_GUINT64_FORMAT, hl_mark_get_sign (hl_mark_for_arc (flags)),
                          cost);
  if (!(flags & HL_ARC_NESTED))
    g_string_append_printf (dot, " (%s%%)",
                            g_ascii_formatd (number, sizeof number, "%.1f",
                                             100 * hl_share (cost, graph->projection->total)));
}

/* The figures of a file are exact and the same in every locale. */
static void
append_cost (GString *dot, const HlCallGraph *graph, HlCostPair cost, HlArcFlags flags)
{
  append_share (dot, graph, cost.now, flags);
  if (graph->projection->base != NULL)
    g_string_append_printf (dot, " %c%" G_GUINT64_FORMAT, cost.now < cost.base ? '-' : '+',
                            MAX (cost.now, cost.base) - MIN (cost.now, cost.base));
}

static void
write_others (GString *dot, const HlCallGraph *graph, guint index, HlToward toward)
{
  const HlGraphOthers *others = &graph->nodes[index].others[toward];
  char kind = toward == HL_TOWARD_CALLEES ? 'o' : 'c';

  if (others->cost.now == 0 && others->cost.base == 0)
    return;
  g_string_append_printf (dot, "  %c%u [shape=plaintext, style=\"\", label=\"+%u %s\\n", kind,
                          index, others->count, toward == HL_TOWARD_CALLEES ? "others" : "callers");
  append_cost (dot, graph, others->cost, others->flags);
  g_string_append_printf (dot, "\"];\n  %c%u -> %c%u [style=dotted];\n",
                          toward == HL_TOWARD_CALLEES ? 'n' : kind, index,
                          toward == HL_TOWARD_CALLEES ? kind : 'n', index);
}

static void
write_node (GString *dot, const HlGraphLayout *layout, guint index, const HlPalette *palette)
{
  const HlCallGraph *graph = layout->graph;
  const HlGraphNode *node = &graph->nodes[index];
  g_autofree char *name = g_strjoinv ("", layout->nodes[index].name);
  HlColor fill = hl_graph_layout_get_fill (layout, index, palette);
  gboolean is_function = node->function != HL_NONE;
  guint flags = is_function && !graph->is_restricted ? graph->projection->flags[node->function] : 0;
  HlArcFlags estimated = flags & HL_FUNCTION_ESTIMATED ? HL_ARC_ESTIMATED : 0;

  g_string_append_printf (dot, "  n%u [label=\"", index);
  append_escaped (dot, name);
  if (is_function)
    {
      const char *presence = hl_describe_presence (graph->projection, node->function);

      if (presence != NULL)
        append_escaped (g_string_append (dot, "\\n"), presence);
      append_cost (g_string_append (dot, "\\nself "), graph, node->self, estimated);
    }
  g_string_append_printf (dot, "\\ntotal %s", hl_mark_get_sign (hl_mark_for_inclusive (flags)));
  append_cost (dot, graph, node->total, 0);
  g_string_append (dot, "\", tooltip=\"");
  append_escaped (dot, is_function ? graph->projection->functions[node->function].name : name);
  g_string_append_c (dot, '"');
  append_color (dot, "fillcolor", fill);
  append_color (dot, "fontcolor", hl_color_get_text (fill));
  g_string_append (dot, "];\n");

  if (node->is_recursive)
    g_string_append_printf (dot, "  n%u -> n%u [label=\"%" G_GUINT64_FORMAT "\"];\n", index, index,
                            node->self_calls);
  write_others (dot, graph, index, HL_TOWARD_CALLEES);
  write_others (dot, graph, index, HL_TOWARD_CALLERS);
}

static void
write_edge (GString *dot, const HlGraphLayout *layout, guint index, const HlPalette *palette)
{
  const HlCallGraph *graph = layout->graph;
  const HlGraphEdge *edge = &graph->edges[index];
  gboolean is_sampled = graph->projection->profile->caveats & HL_CAVEAT_SAMPLED_CALLS;
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (dot, "  n%u -> n%u [label=\"", edge->from, edge->to);
  if (edge->count > 0)
    g_string_append_printf (dot, "%s%" G_GUINT64_FORMAT "%s\\n",
                            hl_mark_get_sign (hl_mark_for_arc (edge->flags)), edge->count,
                            is_sampled ? " samples" : "×");
  if (!graph->weighs_counts)
    append_cost (dot, graph, edge->cost, edge->flags);
  g_string_append_printf (
      dot, "\", penwidth=%s",
      g_ascii_formatd (number, sizeof number, "%.1f", hl_graph_edge_get_width (edge)));
  append_color (dot, "color", hl_graph_layout_get_ink (layout, index, palette));
  if (edge->is_folded || (edge->flags & HL_ARC_INDIRECT))
    g_string_append (dot, ", style=dashed");
  g_string_append (dot, "];\n");
}

static void
hl_graph_chart_write_text (HlChart *chart, GString *dot)
{
  const HlGraphLayout *layout = HL_GRAPH_CHART (chart)->layout;
  const HlCallGraph *graph = layout->graph;
  const HlPalette *palette = hl_palette_get (FALSE, FALSE);
  g_autofree char *title = hl_graph_get_title (graph);

  g_string_append (dot, "digraph calls {\n  graph [fontname=\"sans-serif\", labelloc=t, label=\"");
  append_escaped (dot, title);
  append_escaped (g_string_append (dot, "\\n"), graph->projection->profile->name);
  append_escaped (g_string_append (dot, ", "), hl_event_get_brief_label (graph->projection->event));
  g_string_append_printf (dot,
                          "\", rankdir=%s];\n"
                          "  node [fontname=\"sans-serif\", shape=box, style=\"rounded,filled\"];\n"
                          "  edge [fontname=\"sans-serif\", fontsize=11];\n",
                          layout->is_sideways ? "LR" : "TB");

  for (guint i = 0; i < graph->n_nodes; i++)
    write_node (dot, layout, i, palette);
  for (guint cycle = 0; cycle < graph->n_cycles; cycle++)
    {
      g_string_append_printf (dot, "  subgraph cluster_%u { label=\"cycle\"; style=rounded;",
                              cycle);
      for (guint i = 0; i < graph->n_nodes; i++)
        if (graph->nodes[i].cycle == cycle)
          g_string_append_printf (dot, " n%u;", i);
      g_string_append (dot, " }\n");
    }
  for (guint i = 0; i < graph->n_edges; i++)
    write_edge (dot, layout, i, palette);
  g_string_append (dot, "}\n");
}

static void
hl_graph_chart_finalize (GObject *object)
{
  hl_graph_layout_unref (HL_GRAPH_CHART (object)->layout);
  G_OBJECT_CLASS (hl_graph_chart_parent_class)->finalize (object);
}

static void
hl_graph_chart_class_init (HlGraphChartClass *klass)
{
  HlChartClass *chart_class = HL_CHART_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_graph_chart_finalize;
  chart_class->measure = hl_graph_chart_measure;
  chart_class->paint = hl_graph_chart_paint;
  chart_class->text_extension = "dot";
  chart_class->write_text = hl_graph_chart_write_text;
}

static void
hl_graph_chart_init (HlGraphChart *self)
{
}

HlChart *
hl_graph_chart_new (HlGraphLayout *layout)
{
  HlChart *chart = g_object_new (HL_TYPE_GRAPH_CHART, NULL);
  g_autofree char *title = hl_graph_get_title (layout->graph);
  g_auto (GStrv) notes = hl_graph_list_notes (layout->graph);
  g_autofree char *note = g_strjoinv (" ", notes);
  HlLegend legend;

  HL_GRAPH_CHART (chart)->layout = hl_graph_layout_ref (layout);
  hl_chart_set_caption (chart, title, layout->graph->projection);
  hl_graph_layout_get_legend (layout, &legend);
  hl_chart_set_legend (chart, &legend);
  hl_legend_clear (&legend);
  hl_chart_add_note (chart, note);
  return chart;
}
