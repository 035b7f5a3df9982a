#include "ui/flow/hl-flow-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-error.h"
#include "charts/flow/hl-flow-layout.h"
#include "ui/widgets/hl-picture-canvas.h"

#define MARGIN 8.0
#define ZOOM_STEP 1.25
#define MIN_SCALE 0.05
#define MAX_SCALE 3.0
/* A new graph is shrunk to the view's width, as far as it stays legible. */
#define LEGIBLE_SCALE 0.85
#define MIN_BLOCKS 4

struct _HlFlowView
{
  HlCanvasView parent_instance;

  GtkWidget *tools;
  GtkWidget *zoom_tools;
  GtkWidget *scroller;
  HlZoomCanvas *canvas;
  GMenuModel *own_menu;

  HlFlowOptions options;
  HlFlowLayout *layout; /* may be NULL */
  guint32 cursor;       /* a node, or HL_NONE */
  gboolean is_placed;   /* the layout has been given its first scale */
};

G_DEFINE_FINAL_TYPE (HlFlowView, hl_flow_view, HL_TYPE_CANVAS_VIEW)

typedef struct
{
  HlProjection *projection;
  HlFlowOptions options;
  HlLabelStyle style;
} Request;

static void
free_request (gpointer data)
{
  Request *request = data;

  hl_projection_unref (request->projection);
  hl_label_style_clear (&request->style);
  g_free (request);
}

static gpointer
lay_out (gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;

  if (request->options.function != HL_NONE)
    return hl_flow_layout_new (request->projection, &request->options, &request->style, cancellable,
                               error);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("No function is shown"));
  return NULL;
}

static void
fit (gpointer owner, int width, int height)
{
  HlFlowView *self = owner;
  const HlFlowLayout *layout = self->layout;
  HlPoint hottest;

  if (layout == NULL || width == 0)
    return;
  hl_zoom_canvas_set_axes (self->canvas,
                           &(HlZoomAxis){ layout->size.x, 0, width, MARGIN, HL_ZOOM_CENTERED },
                           &(HlZoomAxis){ layout->size.y, 0, height, MARGIN, HL_ZOOM_AT_START });
  if (self->is_placed)
    return;
  self->is_placed = TRUE;
  hottest = hl_box_get_center (
      layout->boxes[self->cursor != HL_NONE ? self->cursor : layout->hottest].box);
  hl_zoom_canvas_place (self->canvas,
                        CLAMP ((width - 2 * MARGIN) / layout->size.x, LEGIBLE_SCALE, 1), hottest.x,
                        hottest.y, width / 2.0 + MARGIN, height / 2.0 + MARGIN);
}

static void
paint (gpointer owner, cairo_t *cr, const HlPalette *palette)
{
  HlFlowView *self = owner;

  if (!self->is_placed)
    return;
  hl_zoom_canvas_transform (self->canvas, cr);
  hl_flow_layout_paint (self->layout, cr, palette, self->cursor, hl_canvas_view_get_search (owner));
}

static HlPoint
to_layout (HlFlowView *self, double x, double y)
{
  return (HlPoint){ hl_zoom_canvas_to_picture (self->canvas, GTK_ORIENTATION_HORIZONTAL, x),
                    hl_zoom_canvas_to_picture (self->canvas, GTK_ORIENTATION_VERTICAL, y) };
}

/* The node whose block holds the selected address, such as a loop's head; or HL_NONE. */
static guint32
find_selected_node (HlFlowView *self)
{
  const HlPlace *place = hl_selection_get_place (hl_view_get_selection (HL_VIEW (self)));

  for (guint32 i = 0; self->layout != NULL && place != NULL && i < self->layout->graph.nodes->len;
       i++)
    {
      const HlBlock *block = hl_blocks_get (
          self->layout->blocks, g_array_index (self->layout->graph.nodes, HlBlockNode, i).block);

      if (block->address <= place->address && place->address < block->end)
        return i;
    }
  return HL_NONE;
}

static void
follow_place (HlFlowView *self)
{
  guint32 node = find_selected_node (self);

  if (node == HL_NONE || node == self->cursor)
    return;
  self->cursor = node;
  if (self->is_placed)
    hl_zoom_canvas_reveal (self->canvas, self->layout->boxes[node].box, MARGIN);
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static void
set_layout (HlFlowView *self, HlFlowLayout *layout)
{
  g_clear_pointer (&self->layout, hl_flow_layout_unref);
  self->layout = layout;
  self->cursor = find_selected_node (self);
  self->is_placed = FALSE;
  hl_canvas_refit (HL_CANVAS (self->canvas));
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static void
show_layout (gpointer owner, gpointer layout, const GError *error)
{
  g_autofree char *note = NULL;
  HlLegend legend;

  set_layout (owner, layout);
  if (layout == NULL)
    {
      hl_canvas_view_show_error (owner, error);
      return;
    }
  note = hl_flow_layout_get_note (layout);
  hl_flow_layout_get_legend (layout, &legend);
  hl_canvas_view_show_picture (owner, &legend, note);
}

static void
hl_flow_view_update (HlView *view, HlChanges changes)
{
  static const HlJobKind kind
      = { lay_out, show_layout, free_request, (GDestroyNotify)hl_flow_layout_unref };
  HlFlowView *self = HL_FLOW_VIEW (view);
  guint32 function = hl_selection_get_function (hl_view_get_selection (view));
  Request *request;

  if (function == self->options.function && (changes & HL_CHANGE_PLACE))
    follow_place (self);
  if (function == self->options.function
      && (changes & (HL_CHANGE_PROJECTION | HL_CHANGE_DISPLAY | HL_CHANGE_STYLE)) == 0)
    return;
  self->options.function = function;
  request = g_new (Request, 1);
  *request = (Request){ hl_projection_ref (hl_view_get_projection (view)), self->options };
  hl_canvas_view_copy_style (HL_CANVAS_VIEW (self), &request->style);
  hl_canvas_view_start (HL_CANVAS_VIEW (self), &kind, request);
}

static void
hl_flow_view_clear (HlView *view)
{
  HL_VIEW_CLASS (hl_flow_view_parent_class)->clear (view);
  set_layout (HL_FLOW_VIEW (view), NULL);
}

static HlChart *
hl_flow_view_create_chart (HlView *view, GError **error)
{
  if (HL_FLOW_VIEW (view)->layout != NULL)
    return hl_flow_chart_new (HL_FLOW_VIEW (view)->layout);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("There is no graph to export."));
  return NULL;
}

static guint
count_nodes (HlFlowView *self)
{
  return self->is_placed ? self->layout->graph.nodes->len : 0;
}

/* The listing beside it follows. */
static void
select_node (HlFlowView *self, guint node)
{
  const HlFlowBox *shape = &self->layout->boxes[node];

  self->cursor = node;
  hl_canvas_announce (HL_CANVAS (self->canvas), hl_flow_layout_describe (self->layout, node));
  hl_zoom_canvas_reveal (self->canvas, shape->box, MARGIN);
  hl_canvas_view_end_hover (HL_CANVAS_VIEW (self));
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  if (hl_canvas_view_shares_indexes (HL_CANVAS_VIEW (self), self->layout->blocks->projection))
    hl_selection_reveal (hl_view_get_selection (HL_VIEW (self)),
                         self->layout->blocks->code->function, &shape->place);
}

static guint32
pick (HlFlowView *self, const graphene_point_t *point)
{
  for (guint i = 0; point != NULL && i < count_nodes (self); i++)
    if (hl_box_contains (self->layout->boxes[i].box, to_layout (self, point->x, point->y)))
      return i;
  return HL_NONE;
}

static char *
hl_flow_view_hover (HlCanvasView *view, const graphene_point_t *point)
{
  guint32 node = pick (HL_FLOW_VIEW (view), point);

  return node != HL_NONE ? hl_flow_layout_describe (HL_FLOW_VIEW (view)->layout, node) : NULL;
}

static void
hl_flow_view_click (HlCanvasView *view, const graphene_point_t *point, int n_press)
{
  guint32 node = pick (HL_FLOW_VIEW (view), point);

  if (node != HL_NONE)
    select_node (HL_FLOW_VIEW (view), node);
}

static graphene_point_t
hl_flow_view_locate (HlCanvasView *view)
{
  HlFlowView *self = HL_FLOW_VIEW (view);
  GtkWidget *canvas = GTK_WIDGET (self->canvas);
  HlPoint center;

  if (self->cursor == HL_NONE)
    return GRAPHENE_POINT_INIT (gtk_widget_get_width (canvas) / 2.0,
                                gtk_widget_get_height (canvas) / 2.0);
  center = hl_box_get_center (self->layout->boxes[self->cursor].box);
  return GRAPHENE_POINT_INIT (
      hl_zoom_canvas_to_widget (self->canvas, GTK_ORIENTATION_HORIZONTAL, center.x),
      hl_zoom_canvas_to_widget (self->canvas, GTK_ORIENTATION_VERTICAL, center.y));
}

static char *
hl_flow_view_search (HlCanvasView *view, int step)
{
  HlFlowView *self = HL_FLOW_VIEW (view);
  guint n = count_nodes (self), n_matches = 0,
        start = self->cursor != HL_NONE ? self->cursor : n - 1;

  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  for (guint i = 1; i <= n; i++)
    {
      guint node = (step < 0 ? start + n - i : start + i) % n;

      if (hl_flow_box_matches (&self->layout->boxes[node], hl_canvas_view_get_search (view))
          && n_matches++ == 0 && step != 0)
        select_node (self, node);
    }
  return n_matches > 0 ? g_strdup_printf (ngettext ("%u match", "%u matches", n_matches), n_matches)
                       : NULL;
}

/* Up and down follow the busiest edge. Left and right go through the blocks by address. */
static void
move_cursor (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlFlowView *self = HL_FLOW_VIEW (widget);
  GtkDirectionType direction = hl_canvas_parse_direction (action);
  guint n = count_nodes (self);

  if (n == 0)
    return;
  if (self->cursor == HL_NONE)
    select_node (self, self->layout->hottest);
  else if (direction == GTK_DIR_LEFT || direction == GTK_DIR_RIGHT)
    select_node (self, (self->cursor + (direction == GTK_DIR_LEFT ? n - 1 : 1)) % n);
  else
    for (guint i = 0; i < self->layout->graph.links->len; i++)
      {
        const HlBlockLink *link = &g_array_index (self->layout->graph.links, HlBlockLink, i);

        if (!link->closes_loop && (direction == GTK_DIR_UP ? link->to : link->from) == self->cursor)
          {
            select_node (self, direction == GTK_DIR_UP ? link->from : link->to);
            break;
          }
      }
}

static void
zoom (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlFlowView *self = HL_FLOW_VIEW (widget);
  GtkWidget *canvas = GTK_WIDGET (self->canvas);
  graphene_point_t at = hl_flow_view_locate (HL_CANVAS_VIEW (self));
  double factor = g_str_equal (action, "flow.zoom-in") ? ZOOM_STEP : 1 / ZOOM_STEP;

  if (count_nodes (self) > 0 && g_str_equal (action, "flow.show-all"))
    factor = fmin (1, fmin ((gtk_widget_get_width (canvas) - 2 * MARGIN) / self->layout->size.x,
                            (gtk_widget_get_height (canvas) - 2 * MARGIN) / self->layout->size.y))
             / hl_zoom_canvas_get_scale (self->canvas);
  hl_zoom_canvas_zoom (self->canvas, factor, at.x, at.y);
}

static void
change_budget (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlFlowOptions *options = &HL_FLOW_VIEW (widget)->options;

  options->n_blocks = g_str_equal (action, "flow.more")
                          ? MIN (options->n_blocks * 2, HL_FLOW_MAX_BLOCKS)
                          : MAX (options->n_blocks / 2, MIN_BLOCKS);
  hl_view_queue_update (HL_VIEW (widget), HL_CHANGE_DISPLAY);
}

static void
hl_flow_view_dispose (GObject *object)
{
  g_clear_pointer (&HL_FLOW_VIEW (object)->layout, hl_flow_layout_unref);

  G_OBJECT_CLASS (hl_flow_view_parent_class)->dispose (object);
}

static const HlCanvasCommand commands[] = {
  { "flow.up", "Up", move_cursor },
  { "flow.down", "Down", move_cursor },
  { "flow.left", "Left", move_cursor },
  { "flow.right", "Right", move_cursor },
  { "flow.zoom-in", "plus|equal|KP_Add", zoom },
  { "flow.zoom-out", "minus|KP_Subtract", zoom },
  { "flow.show-all", "Home", zoom },
  { "flow.more", "m", change_budget },
  { "flow.fewer", "l", change_budget },
  { NULL },
};

static void
hl_flow_view_class_init (HlFlowViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlViewClass *view_class = HL_VIEW_CLASS (klass);
  HlCanvasViewClass *canvas_class = HL_CANVAS_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_flow_view_dispose;
  view_class->name = "flow";
  view_class->update = hl_flow_view_update;
  view_class->clear = hl_flow_view_clear;
  view_class->create_chart = hl_flow_view_create_chart;
  canvas_class->hover = hl_flow_view_hover;
  canvas_class->click = hl_flow_view_click;
  canvas_class->locate = hl_flow_view_locate;
  canvas_class->search = hl_flow_view_search;
  view_class->icon_name = "heatline-graph-symbolic";
  canvas_class->empty_title = N_ ("No Control Flow to Show");
  hl_canvas_view_class_install_commands (canvas_class, commands);

  g_type_ensure (HL_TYPE_PICTURE_CANVAS);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/heatline/Heatline/flow/hl-flow-view.ui");
  gtk_widget_class_bind_template_child (widget_class, HlFlowView, tools);
  gtk_widget_class_bind_template_child (widget_class, HlFlowView, zoom_tools);
  gtk_widget_class_bind_template_child (widget_class, HlFlowView, scroller);
  gtk_widget_class_bind_template_child (widget_class, HlFlowView, canvas);
  gtk_widget_class_bind_template_child (widget_class, HlFlowView, own_menu);
}

static void
hl_flow_view_init (HlFlowView *self)
{
  static const HlPictureSource source = { fit, paint };

  self->options = (HlFlowOptions){ HL_NONE, HL_FLOW_USUAL_BLOCKS };
  self->cursor = HL_NONE;
  gtk_widget_init_template (GTK_WIDGET (self));
  hl_zoom_canvas_set_limits (self->canvas, MIN_SCALE, MAX_SCALE);
  hl_picture_canvas_set_source (HL_PICTURE_CANVAS (self->canvas), &source, self);
  hl_canvas_view_set_parts (HL_CANVAS_VIEW (self), self->tools, self->zoom_tools, self->scroller,
                            GTK_WIDGET (self->canvas), self->own_menu);
  hl_canvas_add_keys (HL_CANVAS (self->canvas), commands);
}

void
hl_flow_view_set_machine_code (HlFlowView *self, gboolean machine_code)
{
  if (self->options.machine_code != machine_code)
    hl_view_queue_update (HL_VIEW (self), HL_CHANGE_DISPLAY);
  self->options.machine_code = machine_code;
}
