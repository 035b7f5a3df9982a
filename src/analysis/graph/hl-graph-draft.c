#include "analysis/graph/hl-graph-private.h"

guint
hl_graph_draft_show (HlGraphDraft *self, guint32 function)
{
  HlGraphNode node = { .function = function, .cycle = HL_NONE };

  if (function != HL_NONE)
    {
      if (self->node_of[function] != HL_NONE)
        return self->node_of[function];
      self->node_of[function] = self->nodes->len;
    }
  for (guint i = 0; i < HL_GRAPH_OTHERS_STEP; i++)
    node.others[HL_TOWARD_CALLEES].heaviest[i] = node.others[HL_TOWARD_CALLERS].heaviest[i]
        = HL_NONE;
  g_array_append_val (self->nodes, node);
  return self->nodes->len - 1;
}

HlGraphEdge *
hl_graph_draft_link (HlGraphDraft *self, guint from, guint to, gboolean is_folded)
{
  guint32 index = hl_index_table_intern (&self->ends, hl_pair (from, to), is_folded);

  if (index == self->edges->len)
    {
      HlGraphEdge edge = { .from = from, .to = to, .is_folded = is_folded };

      g_array_append_val (self->edges, edge);
    }
  return &g_array_index (self->edges, HlGraphEdge, index);
}

guint32
hl_call_graph_find (const HlCallGraph *self, guint32 function)
{
  for (guint i = 0; i < self->n_nodes && function != HL_NONE; i++)
    if (self->nodes[i].function == function)
      return i;
  return HL_NONE;
}
