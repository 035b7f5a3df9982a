/* Gives the boxes and arrows of a graph their places. */

#pragma once

#include <cairo.h>
#include <gio/gio.h>

#include "base/hl-types.h"
#include "charts/hl-dot.h"

typedef struct
{
  double x, y;
} HlPoint;

static inline HlPoint
hl_box_get_center (cairo_rectangle_t box)
{
  return (HlPoint){ box.x + box.width / 2, box.y + box.height / 2 };
}

static inline cairo_rectangle_t
hl_box_grow (cairo_rectangle_t box, double margin)
{
  return (cairo_rectangle_t){ box.x - margin, box.y - margin, box.width + 2 * margin,
                              box.height + 2 * margin };
}

static inline gboolean
hl_box_overlaps (cairo_rectangle_t a, cairo_rectangle_t b)
{
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static inline gboolean
hl_box_contains (cairo_rectangle_t box, HlPoint point)
{
  return hl_box_overlaps (box, (cairo_rectangle_t){ point.x, point.y, 0, 0 });
}

typedef struct
{
  GArray *points; /* HlPoint, from its start to the arrow's tip */
  char **label;   /* lines */
  cairo_rectangle_t label_box;
} HlEdgeShape;

/* Strokes an arrow in the current colour. */
void hl_edge_shape_paint (const HlEdgeShape *self, cairo_t *cr, double width, gboolean is_dashed);

typedef struct
{
  cairo_rectangle_t *box;
  guint32 group; /* or HL_NONE */
} HlPlacedNode;

typedef struct
{
  guint from;
  guint to;
  gboolean is_upward;
  int weight; /* how much it matters that it is short and straight */
  HlEdgeShape *shape;
} HlPlacedEdge;

/* Boxes and labels of known sizes, which belong to a graph's layout and are to get their places. */
typedef struct
{
  HlPlacedNode *nodes; /* it owns these two arrays */
  HlPlacedEdge *edges;
  cairo_rectangle_t *groups;
  guint n_nodes;
  guint n_edges;
  guint n_groups;
  gboolean is_sideways;
} HlPlacement;

void hl_placement_clear (HlPlacement *self);
/* Has dot place the boxes and route the edges. It blocks. */
gboolean
hl_placement_run (HlPlacement *self, HlDot *dot, GCancellable *cancellable, GError **error);
/* Moves all to the origin, within MARGIN, and gives the size. */
HlPoint hl_placement_crop (HlPlacement *self, double margin);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlPlacement, hl_placement_clear)
