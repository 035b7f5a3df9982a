#include "ui/graph/hl-graph-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-error.h"
#include "report/graph/hl-graph-text.h"
#include "model/hl-settings.h"
#include "ui/graph/hl-call-site.h"
#include "ui/graph/hl-graph-canvas.h"
#include "ui/graph/hl-graph-cursor.h"
#include "ui/graph/hl-graph-request.h"
#include "report/hl-search.h"

#define ZOOM_FACTOR 1.3
#define BUDGET_STEP 10
/* A view that grew or shrank by this share gets a graph that suits it, once it is at rest. */
#define RESIZE_SHARE 0.08
#define REST_MS 150
#define CANVAS_MARGIN 8

struct _HlGraphView
{
  HlCanvasView parent_instance;

  GtkWidget *tools;
  GtkWidget *zoom_tools;
  HlGraphCanvas *canvas;
  GMenuModel *graph_menu;
  GtkToggleButton *whole_button;
  GtkToggleButton *around_button;
  GtkLabel *around_label;
  GtkWidget *depth_button;
  GtkAdjustment *caller_depth;
  GtkAdjustment *callee_depth;
  GtkAdjustment *budget;

  GSettings *settings;
  GArray *pinned;   /* guint32: the functions that the user expanded to */
  HlGraphRoom room; /* of the last request */
  gboolean needs_refit;
  guint rest_timer;
  HlGraphCursor cursor;
  guint32 kept_node; /* to keep in view when the next layout comes */
  HlJob site_job;
};

G_DEFINE_FINAL_TYPE (HlGraphView, hl_graph_view, HL_TYPE_CANVAS_VIEW)

/* NULL also while the picture is of other functions than the selection's. */
static HlGraphLayout *
get_layout (HlGraphView *self)
{
  HlGraphLayout *layout = hl_graph_canvas_get_layout (self->canvas);

  if (layout == NULL
      || !hl_canvas_view_shares_indexes (HL_CANVAS_VIEW (self), layout->graph->projection))
    return NULL;
  return layout;
}

static HlSelection *
get_selection (HlGraphView *self)
{
  return hl_view_get_selection (HL_VIEW (self));
}

static void
set_cursor (HlGraphView *self, HlGraphCursor cursor)
{
  const HlGraphLayout *layout = get_layout (self);
  g_autofree char *text = NULL;

  self->cursor = cursor;
  hl_graph_canvas_set_selected (self->canvas, cursor.node);
  if (layout == NULL)
    return;
  if (cursor.node != HL_NONE)
    hl_graph_canvas_reveal (self->canvas, cursor.node);
  text = cursor.node != HL_NONE
             ? hl_graph_describe_node (layout->graph, &layout->graph->nodes[cursor.node])
             : hl_graph_get_title (layout->graph);
  hl_canvas_announce (HL_CANVAS (self->canvas), g_steal_pointer (&text));
}

static void
follow_selection (HlGraphView *self)
{
  const HlGraphLayout *layout = get_layout (self);
  guint32 node = HL_NONE;

  if (layout != NULL)
    node = hl_call_graph_find (layout->graph, hl_selection_get_function (get_selection (self)));
  if (node != self->cursor.node || node == HL_NONE)
    set_cursor (self, (HlGraphCursor){ node, HL_NONE });
}

static void
select_cursor (HlGraphView *self, HlGraphCursor cursor)
{
  guint32 function = get_layout (self)->graph->nodes[cursor.node].function;

  set_cursor (self, cursor);
  if (function != HL_NONE)
    hl_selection_select (get_selection (self), function);
}

static void
show_layout (gpointer owner, gpointer result, const GError *error)
{
  HlGraphView *self = owner;
  HlGraphRequest *request = result;
  g_auto (GStrv) notes = NULL;
  g_autofree char *note = NULL;
  HlLegend legend;

  hl_graph_canvas_set_layout (self->canvas, request != NULL ? request->layout : NULL,
                              get_layout (self) != NULL, self->kept_node);
  self->cursor.node = self->kept_node = HL_NONE;
  if (request == NULL)
    {
      hl_canvas_view_show_error (owner, error);
      return;
    }

  self->needs_refit = FALSE;
  g_array_unref (self->pinned);
  self->pinned = g_array_copy (request->options.pinned);
  gtk_widget_action_set_enabled (owner, "graph.collapse", self->pinned->len > 0);
  notes = hl_graph_list_notes (request->layout->graph);
  note = g_strjoinv ("\n", notes);
  hl_graph_layout_get_legend (request->layout, &legend);
  hl_canvas_view_show_picture (owner, &legend, note);
  follow_selection (self);
  hl_graph_request_unref (request);
}

/* FOLDED_EDGE, unless it is HL_NONE, is unfolded. */
static void
request_layout (HlGraphView *self, guint32 folded_edge)
{
  static const HlJobKind kind
      = { hl_graph_request_run, show_layout, hl_graph_request_unref, hl_graph_request_unref };
  const HlGraphLayout *layout = get_layout (self);
  HlProjection *projection = hl_view_get_projection (HL_VIEW (self));
  GtkWidget *canvas = GTK_WIDGET (self->canvas);
  HlGraphRequest *request;

  g_clear_handle_id (&self->rest_timer, g_source_remove);
  self->room = (HlGraphRoom){ gtk_widget_get_width (canvas) - CANVAS_MARGIN,
                              gtk_widget_get_height (canvas) - CANVAS_MARGIN };
  if (projection == NULL || self->room.width <= 0 || self->room.height <= 0)
    return;

  request = hl_graph_request_new ();
  request->projection = hl_projection_ref (projection);
  request->options = (HlGraphOptions){
    .center = hl_selection_get_center (get_selection (self)),
    .caller_depth = (guint)gtk_adjustment_get_value (self->caller_depth),
    .callee_depth = (guint)gtk_adjustment_get_value (self->callee_depth),
    .budget = (guint)gtk_adjustment_get_value (self->budget),
    .pinned = g_array_copy (self->pinned),
  };
  hl_canvas_view_copy_style (HL_CANVAS_VIEW (self), &request->style);
  request->room = self->room;
  if (layout != NULL && !self->needs_refit)
    {
      request->room.shape = layout->shape;
      request->room.is_sideways = layout->is_sideways;
      request->folded_graph = folded_edge != HL_NONE ? hl_call_graph_ref (layout->graph) : NULL;
      request->folded_edge = folded_edge;
    }
  hl_canvas_view_start (HL_CANVAS_VIEW (self), &kind, request);
}

static void
refit (HlGraphView *self)
{
  self->needs_refit = TRUE;
  self->kept_node = HL_NONE;
  request_layout (self, HL_NONE);
}

static gboolean
on_rest (gpointer data)
{
  HlGraphView *self = data;

  self->rest_timer = 0;
  self->needs_refit = TRUE;
  hl_view_queue_update (data, 0);
  return G_SOURCE_REMOVE;
}

static void
refit_at_rest (HlGraphView *self)
{
  g_clear_handle_id (&self->rest_timer, g_source_remove);
  self->rest_timer = g_timeout_add (self->room.width > 0 ? REST_MS : 0, on_rest, self);
}

static void
on_resized (HlGraphView *self)
{
  double width = gtk_widget_get_width (GTK_WIDGET (self->canvas)) - CANVAS_MARGIN;
  double height = gtk_widget_get_height (GTK_WIDGET (self->canvas)) - CANVAS_MARGIN;

  if (hl_graph_canvas_is_fitted (self->canvas) && self->pinned->len == 0
      && (fabs (width - self->room.width) > RESIZE_SHARE * width
          || fabs (height - self->room.height) > RESIZE_SHARE * height))
    refit_at_rest (self);
}

static void
update_tools (HlGraphView *self)
{
  const HlProjection *projection = hl_view_get_projection (HL_VIEW (self));
  guint32 center = hl_selection_get_center (get_selection (self));
  guint32 function = center != HL_NONE ? center : hl_selection_get_function (get_selection (self));
  HlLabelStyle style = { .short_names = TRUE };
  g_autoptr (PangoLayout) layout = hl_label_style_new_layout (&style, 1, FALSE);
  g_autofree char *name = function != HL_NONE
                              ? hl_label_style_get_name (&style, &projection->functions[function],
                                                         layout, 0, HL_NAME_KEEP_CLASS)
                              : g_strdup ("…");
  /* Translators: the graph around a function. */
  g_autofree char *label = g_strdup_printf (_ ("Around %s"), name);

  gtk_label_set_text (self->around_label, label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->around_button),
                                  GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_toggle_button_set_active (center == HL_NONE ? self->whole_button : self->around_button, TRUE);
  gtk_widget_set_visible (self->depth_button, center != HL_NONE);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "graph.more-callers", center != HL_NONE);
}

static void
hl_graph_view_update (HlView *view, HlChanges changes)
{
  HlGraphView *self = HL_GRAPH_VIEW (view);

  update_tools (self);
  if ((changes & HL_CHANGE_CENTER) || get_layout (self) == NULL)
    g_array_set_size (self->pinned, 0);
  follow_selection (self);

  if ((changes & (HL_CHANGE_PROJECTION | HL_CHANGE_CENTER | HL_CHANGE_DISPLAY | HL_CHANGE_STYLE))
      || (changes == 0 && self->needs_refit))
    refit (self);
}

static void
hl_graph_view_clear (HlView *view)
{
  HlGraphView *self = HL_GRAPH_VIEW (view);

  HL_VIEW_CLASS (hl_graph_view_parent_class)->clear (view);
  hl_job_cancel (&self->site_job);
  hl_graph_canvas_set_layout (self->canvas, NULL, FALSE, HL_NONE);
  g_array_set_size (self->pinned, 0);
  self->cursor.node = self->kept_node = HL_NONE;
}

static HlChart *
hl_graph_view_create_chart (HlView *view, GError **error)
{
  HlGraphLayout *layout = hl_graph_canvas_get_layout (HL_GRAPH_VIEW (view)->canvas);

  if (layout != NULL)
    return hl_graph_chart_new (layout);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("There is no graph to export."));
  return NULL;
}

static char *
describe_item (const HlCallGraph *graph, HlGraphItem item)
{
  const HlGraphEdge *edge = item.kind == HL_GRAPH_EDGE ? &graph->edges[item.index] : NULL;
  g_autofree char *text = NULL;
  const char *hint = _ ("Click to show more of them.");

  if (item.kind == HL_GRAPH_NODE)
    return hl_graph_describe_node (graph, &graph->nodes[item.index]);
  if (edge == NULL)
    text = hl_graph_describe_others (graph, &graph->nodes[item.index],
                                     item.kind == HL_GRAPH_OTHER_CALLEES ? HL_TOWARD_CALLEES
                                                                         : HL_TOWARD_CALLERS);
  else
    text = hl_graph_describe_edge (graph, edge);

  if (edge != NULL && edge->is_folded)
    hint = _ ("Click to unfold it.");
  else if (edge != NULL)
    hint = graph->nodes[edge->from].function != HL_NONE ? _ ("Click to see the call site.") : NULL;
  return g_strjoin ("\n", text, hint, NULL);
}

static char *
hl_graph_view_hover (HlCanvasView *view, const graphene_point_t *point)
{
  HlGraphView *self = HL_GRAPH_VIEW (view);
  HlGraphItem item = { HL_GRAPH_NOTHING };

  if (point != NULL)
    item = hl_graph_canvas_pick (self->canvas, (HlPoint){ point->x, point->y });
  hl_graph_canvas_set_hovered (self->canvas, item);
  if (item.kind == HL_GRAPH_NOTHING)
    return NULL;
  return describe_item (hl_graph_canvas_get_layout (self->canvas)->graph, item);
}

static void
expand (HlGraphView *self, guint node, HlToward toward)
{
  const HlGraphOthers *others = &get_layout (self)->graph->nodes[node].others[toward];

  if (others->count == 0)
    return;
  g_array_append_vals (self->pinned, others->heaviest, MIN (others->count, HL_GRAPH_OTHERS_STEP));
  self->kept_node = node;
  request_layout (self, HL_NONE);
}

static void
open_edge (HlGraphView *self, guint index)
{
  const HlCallGraph *graph = get_layout (self)->graph;
  const HlGraphEdge *edge = &graph->edges[index];
  guint32 caller = graph->nodes[edge->from].function;

  if (edge->is_folded)
    {
      self->kept_node = edge->to;
      request_layout (self, index);
    }
  else if (caller != HL_NONE)
    hl_call_site_reveal (&self->site_job, get_selection (self), caller,
                         graph->nodes[edge->to].function);
}

static void
hl_graph_view_click (HlCanvasView *view, const graphene_point_t *point, int n_press)
{
  HlGraphView *self = HL_GRAPH_VIEW (view);
  HlGraphItem item = hl_graph_canvas_pick (self->canvas, (HlPoint){ point->x, point->y });

  if (get_layout (self) == NULL || item.kind == HL_GRAPH_NOTHING)
    return;
  if (n_press == 2 && item.kind == HL_GRAPH_NODE && item.index == self->cursor.node)
    hl_selection_activate (get_selection (self),
                           get_layout (self)->graph->nodes[item.index].function);
  else if (n_press >= 2)
    return;
  else if (item.kind == HL_GRAPH_EDGE && n_press == 0)
    select_cursor (self,
                   (HlGraphCursor){ get_layout (self)->graph->edges[item.index].to, item.index });
  else if (item.kind == HL_GRAPH_EDGE)
    open_edge (self, item.index);
  else if (item.kind == HL_GRAPH_NODE || n_press == 0)
    select_cursor (self, (HlGraphCursor){ item.index, HL_NONE });
  else
    expand (self, item.index,
            item.kind == HL_GRAPH_OTHER_CALLEES ? HL_TOWARD_CALLEES : HL_TOWARD_CALLERS);
}

static graphene_point_t
hl_graph_view_locate (HlCanvasView *view)
{
  HlGraphView *self = HL_GRAPH_VIEW (view);
  HlPoint point = { 0 };

  if (self->cursor.node != HL_NONE)
    point = hl_graph_canvas_locate (self->canvas, self->cursor.node);
  return GRAPHENE_POINT_INIT (point.x, point.y);
}

static char *
hl_graph_view_search (HlCanvasView *view, int step)
{
  HlGraphView *self = HL_GRAPH_VIEW (view);
  const char *text = hl_canvas_view_get_search (view);
  const HlCallGraph *graph = get_layout (self) != NULL ? get_layout (self)->graph : NULL;
  guint start = self->cursor.node != HL_NONE ? self->cursor.node : 0;
  guint n_matches = 0;

  hl_graph_canvas_set_search (self->canvas, text);
  for (guint i = 1; graph != NULL && i <= graph->n_nodes; i++)
    {
      guint node = (start + (step < 0 ? graph->n_nodes - i : i)) % graph->n_nodes;
      guint32 function = graph->nodes[node].function;

      if (function != HL_NONE && *text != '\0'
          && hl_search_matches_function (text, &graph->projection->functions[function],
                                         get_layout (self)->style.short_names)
          && n_matches++ == 0 && step != 0)
        select_cursor (self, (HlGraphCursor){ node, HL_NONE });
    }
  return n_matches > 0 ? g_strdup_printf (ngettext ("%u match", "%u matches", n_matches), n_matches)
                       : NULL;
}

static void
move_cursor (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlGraphView *self = HL_GRAPH_VIEW (widget);

  hl_canvas_view_end_hover (HL_CANVAS_VIEW (self));
  if (get_layout (self) != NULL)
    select_cursor (self, hl_graph_cursor_move (self->cursor, get_layout (self),
                                               hl_canvas_parse_direction (action)));
}

static void
act_at_cursor (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlGraphView *self = HL_GRAPH_VIEW (widget);
  const HlGraphLayout *layout = get_layout (self);
  guint32 edge = self->cursor.edge;

  if (layout == NULL || self->cursor.node == HL_NONE)
    return;
  if (!g_str_equal (action, "graph.open-call"))
    {
      expand (self, self->cursor.node,
              g_str_equal (action, "graph.more-callees") ? HL_TOWARD_CALLEES : HL_TOWARD_CALLERS);
      return;
    }
  for (guint i = 0; i < layout->graph->n_edges && edge == HL_NONE; i++)
    if (layout->graph->edges[i].to == self->cursor.node)
      edge = i;
  if (edge != HL_NONE)
    open_edge (self, edge);
}

static void
change_scope (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlSelection *selection = get_selection (HL_GRAPH_VIEW (widget));

  hl_selection_activate (selection, g_str_equal (action, "graph.whole")
                                        ? HL_NONE
                                        : hl_selection_get_function (selection));
}

static void
on_scope_clicked (HlGraphView *self, GtkToggleButton *button)
{
  gtk_widget_activate_action (GTK_WIDGET (self),
                              button == self->whole_button ? "graph.whole" : "graph.around", NULL);
}

static void
collapse (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_array_set_size (HL_GRAPH_VIEW (widget)->pinned, 0);
  refit (HL_GRAPH_VIEW (widget));
}

static void
zoom (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlGraphView *self = HL_GRAPH_VIEW (widget);

  if (g_str_equal (action, "graph.fit"))
    hl_graph_canvas_fit (self->canvas);
  else
    hl_graph_canvas_zoom (self->canvas,
                          g_str_equal (action, "graph.zoom-in") ? ZOOM_FACTOR : 1 / ZOOM_FACTOR);
}

static void
change_budget (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GtkAdjustment *budget = HL_GRAPH_VIEW (widget)->budget;

  gtk_adjustment_set_value (
      budget, gtk_adjustment_get_value (budget)
                  + (g_str_equal (action, "graph.more") ? BUDGET_STEP : -BUDGET_STEP));
}

static void
hl_graph_view_dispose (GObject *object)
{
  HlGraphView *self = HL_GRAPH_VIEW (object);

  hl_job_cancel (&self->site_job);
  g_clear_handle_id (&self->rest_timer, g_source_remove);
  g_clear_object (&self->settings);
  G_OBJECT_CLASS (hl_graph_view_parent_class)->dispose (object);
}

static void
hl_graph_view_finalize (GObject *object)
{
  g_array_unref (HL_GRAPH_VIEW (object)->pinned);
  G_OBJECT_CLASS (hl_graph_view_parent_class)->finalize (object);
}

static const HlCanvasCommand commands[] = {
  { "graph.up", "Up", move_cursor },
  { "graph.down", "Down", move_cursor },
  { "graph.left", "Left", move_cursor },
  { "graph.right", "Right", move_cursor },
  { "graph.around", "Return|KP_Enter", change_scope },
  { "graph.whole", "Home", change_scope },
  { "graph.more-callees", "space", act_at_cursor },
  { "graph.more-callers", "<Shift>space", act_at_cursor },
  { "graph.open-call", "c", act_at_cursor },
  { "graph.collapse", "BackSpace", collapse },
  { "graph.zoom-in", "<Control>plus|<Control>equal", zoom },
  { "graph.zoom-out", "<Control>minus|<Control>KP_Subtract", zoom },
  { "graph.fit", "<Control>0|<Control>KP_0", zoom },
  { "graph.more", "bracketright", change_budget },
  { "graph.fewer", "bracketleft", change_budget },
  { NULL },
};

static void
hl_graph_view_class_init (HlGraphViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlViewClass *view_class = HL_VIEW_CLASS (klass);
  HlCanvasViewClass *canvas_class = HL_CANVAS_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_graph_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = hl_graph_view_finalize;
  view_class->name = "graph";
  view_class->title = N_ ("Graph");
  view_class->icon_name = "heatline-graph-symbolic";
  view_class->position = 1;
  view_class->update = hl_graph_view_update;
  view_class->clear = hl_graph_view_clear;
  view_class->create_chart = hl_graph_view_create_chart;
  canvas_class->hover = hl_graph_view_hover;
  canvas_class->click = hl_graph_view_click;
  canvas_class->locate = hl_graph_view_locate;
  canvas_class->search = hl_graph_view_search;
  hl_canvas_view_class_install_commands (canvas_class, commands);

  g_type_ensure (HL_TYPE_GRAPH_CANVAS);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/graph/hl-graph-view.ui");
  gtk_widget_class_bind_template_child (widget_class, HlGraphView, tools);
  gtk_widget_class_bind_template_child (widget_class, HlGraphView, zoom_tools);
  gtk_widget_class_bind_template_child (widget_class, HlGraphView, canvas);
  gtk_widget_class_bind_template_child (widget_class, HlGraphView, graph_menu);
  gtk_widget_class_bind_template_child (widget_class, HlGraphView, whole_button);
  gtk_widget_class_bind_template_child (widget_class, HlGraphView, around_button);
  gtk_widget_class_bind_template_child (widget_class, HlGraphView, around_label);
  gtk_widget_class_bind_template_child (widget_class, HlGraphView, depth_button);
  gtk_widget_class_bind_template_child (widget_class, HlGraphView, caller_depth);
  gtk_widget_class_bind_template_child (widget_class, HlGraphView, callee_depth);
  gtk_widget_class_bind_template_child (widget_class, HlGraphView, budget);
  gtk_widget_class_bind_template_callback (widget_class, on_resized);
  gtk_widget_class_bind_template_callback (widget_class, on_scope_clicked);
  gtk_widget_class_bind_template_callback (widget_class, refit_at_rest);
}

static void
hl_graph_view_init (HlGraphView *self)
{
  GtkWidget *canvas;

  self->pinned = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->cursor.node = self->kept_node = HL_NONE;
  gtk_widget_init_template (GTK_WIDGET (self));
  canvas = GTK_WIDGET (self->canvas);
  hl_canvas_view_set_parts (HL_CANVAS_VIEW (self), self->tools, self->zoom_tools, canvas, canvas,
                            self->graph_menu);
  hl_canvas_add_keys (HL_CANVAS (self->canvas), commands);

  gtk_adjustment_set_value (self->caller_depth, HL_GRAPH_DEFAULT_CALLERS);
  gtk_adjustment_set_value (self->callee_depth, HL_GRAPH_DEFAULT_CALLEES);
  self->settings = hl_settings_new ();
  g_settings_bind (self->settings, "graph-nodes", self->budget, "value", G_SETTINGS_BIND_DEFAULT);
}
