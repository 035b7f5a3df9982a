/* Places the boxes and edges of a call graph. */

#pragma once

#include "analysis/graph/hl-call-graph.h"
#include "charts/hl-function-look.h"
#include "charts/hl-chart.h"
#include "charts/hl-placement.h"

/* Below this scale the text of a graph is hard to read. */
#define HL_GRAPH_LEGIBLE_SCALE 0.87
#define HL_GRAPH_MAX_FITTED_SCALE 1.2

typedef struct
{
  cairo_rectangle_t box; /* with the strips of its others */
  char **name;           /* lines */
  char *figures;
  char *change;    /* may be NULL */
  char *others[2]; /* by HlToward; each may be NULL */
} HlNodeShape;

/* A call graph with the place and text of everything. It never changes. */
typedef struct
{
  HlCallGraph *graph;
  HlLabelStyle style;
  HlGraphShape shape;   /* that the graph was trimmed to */
  gboolean is_sideways; /* calls run from left to right */
  double width;
  double height;

  HlNodeShape *nodes;
  HlEdgeShape *edges;
  cairo_rectangle_t *cycles;

  double name_height; /* of a line */
  double small_height;
  double most; /* the self cost, or its change, that gets the strongest colour */
} HlGraphLayout;

/* The view that a graph is made for. */
typedef struct
{
  double width;
  double height;
  /* Without a budget here, the graph is trimmed until it is legible in the view. A budget above
   * the default in the options asks for a picture that is larger than the view. */
  HlGraphShape shape;
  gboolean is_sideways;
} HlGraphRoom;

/* Trims and lays out. It runs dot, and blocks. HL_ERROR_NO_DATA if there is nothing to draw. */
HlGraphLayout *hl_graph_layout_fit (HlProjection *projection,
                                    const HlGraphOptions *options,
                                    const HlLabelStyle *style,
                                    const HlGraphRoom *room,
                                    GCancellable *cancellable,
                                    GError **error);
HlGraphLayout *hl_graph_layout_new (HlCallGraph *graph,
                                    const HlLabelStyle *style,
                                    gboolean is_sideways,
                                    HlDot *dot,
                                    GCancellable *cancellable,
                                    GError **error);
HlGraphLayout *hl_graph_layout_ref (HlGraphLayout *self);
void hl_graph_layout_unref (HlGraphLayout *self);

typedef enum
{
  HL_GRAPH_NOTHING,
  HL_GRAPH_NODE,
  HL_GRAPH_OTHER_CALLEES,
  HL_GRAPH_OTHER_CALLERS,
  HL_GRAPH_EDGE,
} HlGraphItemKind;

typedef struct
{
  HlGraphItemKind kind;
  guint index; /* of a node or an edge */
} HlGraphItem;

/* What lies at POINT. An edge may be up to SLACK away. */
HlGraphItem hl_graph_layout_pick (const HlGraphLayout *self, HlPoint point, double slack);
/* The part of a node's box that holds its others. Its height is 0 if it has no label for them. */
cairo_rectangle_t
hl_graph_layout_get_strip (const HlGraphLayout *self, guint node, HlToward toward);
void hl_graph_layout_get_legend (const HlGraphLayout *self, HlLegend *legend);

/* The layout as a page to export. Its text form is DOT. */
HlChart *hl_graph_chart_new (HlGraphLayout *layout);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlGraphLayout, hl_graph_layout_unref)
