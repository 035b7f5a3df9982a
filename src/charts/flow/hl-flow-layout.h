/* Places the blocks and edges of a control-flow graph, and paints them. */

#pragma once

#include "analysis/flow/hl-block-graph.h"
#include "charts/hl-function-look.h"
#include "charts/hl-placement.h"
#include "charts/hl-chart.h"

#define HL_FLOW_USUAL_BLOCKS 30
#define HL_FLOW_MAX_BLOCKS 200
#define HL_FLOW_PADDING 5.0

typedef struct
{
  cairo_rectangle_t box;
  char *heading;
  GPtrArray *lines; /* of code */
  HlPlace place;    /* its costliest */
} HlFlowBox;

/* A function's control-flow graph with the place and text of everything. It never changes. */
typedef struct
{
  HlBlocks *blocks;
  HlBlockGraph graph;
  HlLabelStyle style;
  HlFlowBox *boxes;   /* by node */
  HlEdgeShape *edges; /* by link */
  HlPoint size;
  double line_height;
  HlCost most; /* of a node, with calls */
  guint hottest;
} HlFlowLayout;

typedef struct
{
  guint32 function;
  guint n_blocks;        /* that keep boxes of their own */
  gboolean machine_code; /* code without lines is shown so anyway */
} HlFlowOptions;

/* It runs dot, and blocks. */
HlFlowLayout *hl_flow_layout_new (HlProjection *projection,
                                  const HlFlowOptions *options,
                                  const HlLabelStyle *style,
                                  GCancellable *cancellable,
                                  GError **error);
HlFlowLayout *hl_flow_layout_ref (HlFlowLayout *self);
void hl_flow_layout_unref (HlFlowLayout *self);

/* A layout for the calling thread: of code, or of figures. */
PangoLayout *hl_flow_layout_new_text (const HlFlowLayout *self, gboolean is_code);
/* Lines of plain text, the first of which is a heading. */
char *hl_flow_layout_describe (const HlFlowLayout *self, guint node);
/* Sentences on how to read it, one a line. */
char *hl_flow_layout_get_note (const HlFlowLayout *self);
void hl_flow_layout_get_legend (const HlFlowLayout *self, HlLegend *legend);

/* SELECTED is a node or HL_NONE. SEARCH may be NULL. */
void hl_flow_layout_paint (const HlFlowLayout *self,
                           cairo_t *cr,
                           const HlPalette *palette,
                           guint32 selected,
                           const char *search);
gboolean hl_flow_box_matches (const HlFlowBox *self, const char *search);
HlChart *hl_flow_chart_new (HlFlowLayout *layout);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlFlowLayout, hl_flow_layout_unref)
