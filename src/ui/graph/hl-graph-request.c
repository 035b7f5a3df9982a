#include "ui/graph/hl-graph-request.h"

/* A longer chain unfolds in steps. */
#define MAX_UNFOLDED 12

HlGraphRequest *
hl_graph_request_new (void)
{
  return g_atomic_rc_box_new0 (HlGraphRequest);
}

static void
clear_request (gpointer data)
{
  HlGraphRequest *self = data;

  g_clear_pointer (&self->projection, hl_projection_unref);
  g_clear_pointer (&self->options.pinned, g_array_unref);
  g_clear_pointer (&self->folded_graph, hl_call_graph_unref);
  g_clear_pointer (&self->layout, hl_graph_layout_unref);
  hl_label_style_clear (&self->style);
}

void
hl_graph_request_unref (gpointer request)
{
  g_atomic_rc_box_release_full (request, clear_request);
}

gpointer
hl_graph_request_run (gpointer request, GCancellable *cancellable, GError **error)
{
  HlGraphRequest *self = request;

  if (self->folded_graph != NULL)
    {
      g_autoptr (GArray) way = hl_call_graph_unfold (self->folded_graph,
                                                     &self->folded_graph->edges[self->folded_edge]);

      g_array_append_vals (self->options.pinned, way->data, MIN (way->len, MAX_UNFOLDED));
    }
  self->layout = hl_graph_layout_fit (self->projection, &self->options, &self->style, &self->room,
                                      cancellable, error);
  return self->layout != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}
