/* The job that lays out a call graph. */

#pragma once

#include "charts/graph/hl-graph-layout.h"

/* The input and the result of a job that makes a graph. */
typedef struct
{
  HlProjection *projection;
  HlGraphOptions options;
  HlLabelStyle style;
  HlGraphRoom room;

  /* If set, the functions behind this folded edge are pinned first. */
  HlCallGraph *folded_graph;
  guint folded_edge;

  HlGraphLayout *layout;
} HlGraphRequest;

/* The request owns whatever is put into it. */
HlGraphRequest *hl_graph_request_new (void);
void hl_graph_request_unref (gpointer request);
/* An HlJobWork. It gives a reference to the request, which has its layout then. */
gpointer hl_graph_request_run (gpointer request, GCancellable *cancellable, GError **error);
