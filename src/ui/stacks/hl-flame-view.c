#include "ui/stacks/hl-flame-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-error.h"
#include "charts/stacks/hl-flame-picture.h"
#include "model/hl-settings.h"
#include "report/hl-format.h"
#include "ui/stacks/hl-flame-canvas.h"
#include "ui/stacks/hl-stack-tools.h"

#define ROWS_BELOW_SELECTION 3

struct _HlFlameView
{
  HlCanvasView parent_instance;

  GtkWidget *tools;
  GtkWidget *zoom_tools;
  GtkScrolledWindow *scroller;
  HlFlameCanvas *canvas;
  GMenuModel *flame_menu;
  GtkToggleButton *top_down_button;
  GtkToggleButton *bottom_up_button;

  GSettings *settings;
  HlLabelStyle style;
  HlFlamePicture picture; /* owns its flame, which may be NULL */
  HlFlameMarks marks;
  char *search;
};

G_DEFINE_FINAL_TYPE (HlFlameView, hl_flame_view, HL_TYPE_CANVAS_VIEW)

typedef struct
{
  HlProjection *projection;
  HlFlameFlags flags;
  GArray *path; /* may be NULL */
} Request;

static void
free_request (gpointer data)
{
  Request *request = data;

  hl_projection_unref (request->projection);
  g_clear_pointer (&request->path, g_array_unref);
  g_free (request);
}

static gpointer
build_flame (gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;

  if (!hl_projection_check_calls (request->projection, error))
    return NULL;
  return hl_flame_new (request->projection, request->flags, request->path, cancellable);
}

/* NULL also while the picture is of other functions than the selection's. */
static HlFlame *
get_flame (HlFlameView *self)
{
  HlFlame *flame = self->picture.flame;

  return flame != NULL && hl_canvas_view_shares_indexes (HL_CANVAS_VIEW (self), flame->projection)
             ? flame
             : NULL;
}

static guint32
get_function (const HlFlame *flame, guint32 frame)
{
  return frame != HL_NONE && flame->frames[frame].kind == HL_FLAME_FUNCTION
             ? flame->frames[frame].function
             : HL_NONE;
}

static void
set_cursor (HlFlameView *self, guint32 frame)
{
  self->marks.cursor = frame;
  self->marks.function = get_function (self->picture.flame, frame);
  hl_canvas_announce (HL_CANVAS (self->canvas),
                      frame != HL_NONE ? hl_flame_describe_frame (self->picture.flame, frame)
                                       : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static void
select_frame (HlFlameView *self, guint32 frame)
{
  const HlFlame *flame = self->picture.flame;

  set_cursor (self, frame);
  hl_flame_canvas_reveal (self->canvas, frame, 0);
  hl_canvas_view_end_hover (HL_CANVAS_VIEW (self));
  if (get_function (flame, frame) != HL_NONE)
    hl_selection_select (hl_view_get_selection (HL_VIEW (self)), get_function (flame, frame));
}

static void
follow_selection (HlFlameView *self)
{
  const HlFlame *flame = get_flame (self);
  guint32 function = hl_selection_get_function (hl_view_get_selection (HL_VIEW (self)));

  if (flame == NULL || get_function (flame, self->marks.cursor) == function)
    return;
  set_cursor (self, hl_flame_find (flame, function));
  hl_flame_canvas_reveal (self->canvas, self->marks.cursor, ROWS_BELOW_SELECTION);
}

static void
set_flame (HlFlameView *self, HlFlame *flame)
{
  g_clear_pointer (&self->picture.flame, hl_flame_unref);
  self->picture.flame = flame;
  hl_flame_canvas_reveal (self->canvas, HL_NONE, 0);
  self->marks.function = self->marks.cursor = self->marks.hovered = HL_NONE;
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "flame.zoom-out",
                                 flame != NULL && flame->zoomed > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "flame.show-all",
                                 flame != NULL && flame->zoomed > 0);
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static void
show_flame (gpointer owner, gpointer result, const GError *error)
{
  HlFlameView *self = owner;
  HlFlame *flame = result;
  gboolean is_new_zoom = flame == NULL || self->picture.flame == NULL
                         || self->picture.flame->path->len != flame->path->len;
  g_autofree char *note = NULL;
  HlLegend legend;

  set_flame (self, flame);
  if (flame == NULL)
    {
      hl_canvas_view_show_error (owner, error);
      return;
    }

  hl_label_style_clear (&self->style);
  hl_canvas_view_copy_style (owner, &self->style);
  hl_flame_picture_init (&self->picture, flame, &self->style,
                         hl_stack_tools_get_color_by (self->settings), self->picture.width);
  hl_canvas_refit (HL_CANVAS (self->canvas));
  if (is_new_zoom)
    hl_canvas_set_offset (HL_CANVAS (self->canvas), GTK_ORIENTATION_VERTICAL, 0);
  if (flame->zoomed > 0)
    set_cursor (self, flame->zoomed);
  else
    follow_selection (self);

  note = hl_flame_get_note (flame);
  hl_flame_picture_get_legend (&self->picture, &legend);
  hl_canvas_view_show_picture (owner, &legend, note);
}

/* Takes PATH, which may be NULL. */
static void
request_flame (HlFlameView *self, GArray *path)
{
  static const HlJobKind kind
      = { build_flame, show_flame, free_request, (GDestroyNotify)hl_flame_unref };
  Request *request = g_new (Request, 1);

  request->projection = hl_projection_ref (hl_view_get_projection (HL_VIEW (self)));
  request->flags = (gtk_toggle_button_get_active (self->bottom_up_button) ? HL_FLAME_BOTTOM_UP : 0)
                   | (hl_stack_tools_get_fold_start (self->settings)
                          ? HL_FLAME_FOLD_START | HL_FLAME_FOLD_CHAINS
                          : 0);
  request->path = path;
  hl_canvas_view_start (HL_CANVAS_VIEW (self), &kind, request);
}

static void
hl_flame_view_update (HlView *view, HlChanges changes)
{
  HlFlameView *self = HL_FLAME_VIEW (view);
  const HlFlame *flame = get_flame (self);
  gboolean is_turned
      = flame == NULL
        || flame->is_bottom_up != gtk_toggle_button_get_active (self->bottom_up_button);

  follow_selection (self);
  if (is_turned || (changes & (HL_CHANGE_PROJECTION | HL_CHANGE_DISPLAY | HL_CHANGE_STYLE)))
    request_flame (self, is_turned ? NULL : g_array_copy (flame->path));
}

static void
hl_flame_view_clear (HlView *view)
{
  HL_VIEW_CLASS (hl_flame_view_parent_class)->clear (view);
  set_flame (HL_FLAME_VIEW (view), NULL);
}

static HlChart *
hl_flame_view_create_chart (HlView *view, GError **error)
{
  HlFlameView *self = HL_FLAME_VIEW (view);

  if (self->picture.flame != NULL)
    return hl_flame_chart_new (&self->picture);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("There is no graph to export."));
  return NULL;
}

static void
on_direction_toggled (HlFlameView *self)
{
  if (!gtk_toggle_button_get_active (self->bottom_up_button))
    gtk_toggle_button_set_active (self->top_down_button, TRUE);
  hl_view_queue_update (HL_VIEW (self), 0);
}

static guint32
pick (HlFlameView *self, const graphene_point_t *point)
{
  if (point == NULL || get_flame (self) == NULL)
    return HL_NONE;
  return hl_flame_canvas_pick (self->canvas, point);
}

static char *
hl_flame_view_hover (HlCanvasView *view, const graphene_point_t *point)
{
  HlFlameView *self = HL_FLAME_VIEW (view);
  guint32 frame = pick (self, point);

  if (frame != self->marks.hovered)
    gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  self->marks.hovered = frame;
  return frame != HL_NONE ? hl_flame_describe_frame (self->picture.flame, frame) : NULL;
}

static void
hl_flame_view_click (HlCanvasView *view, const graphene_point_t *point, int n_press)
{
  HlFlameView *self = HL_FLAME_VIEW (view);
  guint32 frame = pick (self, point);

  if (frame == HL_NONE)
    return;
  select_frame (self, frame);
  if (n_press == 2)
    request_flame (self, hl_flame_get_path (self->picture.flame, frame));
}

static graphene_point_t
hl_flame_view_locate (HlCanvasView *view)
{
  HlFlameView *self = HL_FLAME_VIEW (view);

  return hl_flame_canvas_locate (self->canvas, self->marks.cursor);
}

static char *
hl_flame_view_search (HlCanvasView *view, int step)
{
  HlFlameView *self = HL_FLAME_VIEW (view);
  const HlFlame *flame = get_flame (self);
  g_autoptr (GArray) matches = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree char *cost = NULL;
  guint n_before = 0;
  guint n_after = 0;

  g_free (self->search);
  self->marks.search = self->search = g_strdup (hl_canvas_view_get_search (view));
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  if (flame == NULL)
    return NULL;
  cost = hl_flame_search (flame, hl_canvas_view_get_search (view), &self->style, matches);
  if (matches->len == 0)
    return NULL;

  for (guint i = 0; i < matches->len; i++)
    {
      n_before += g_array_index (matches, guint32, i) < self->marks.cursor;
      n_after += g_array_index (matches, guint32, i) > self->marks.cursor;
    }
  if (step != 0)
    select_frame (
        self, g_array_index (matches, guint32,
                             (matches->len + (step > 0 ? -n_after : n_before - 1)) % matches->len));
  /* Translators: how many frames a search found, and their cost together. */
  return g_strdup_printf (ngettext ("%u match, %s", "%u matches, %s", matches->len), matches->len,
                          cost);
}

static guint32
find_neighbour (const HlFlame *flame, guint32 from, double sign)
{
  const HlFlameFrame *frames = flame->frames;
  guint32 best = from;

  for (guint32 i = 0; i < flame->n_frames; i++)
    if (frames[i].bar == i && frames[i].row == frames[from].row
        && sign * (frames[i].x - frames[from].x) > 0
        && (best == from || sign * (frames[i].x - frames[best].x) < 0))
      best = i;
  return best;
}

static guint32
find_below (const HlFlame *flame, guint32 from)
{
  guint32 frame = from;

  while (flame->frames[frame].row == flame->frames[from].row && flame->frames[frame].n_children > 0)
    frame = flame->frames[frame].first_child;
  return frame;
}

static void
move_cursor (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlFlameView *self = HL_FLAME_VIEW (widget);
  GtkDirectionType direction = hl_canvas_parse_direction (action);
  const HlFlame *flame = get_flame (self);
  guint32 frame = self->marks.cursor;

  if (flame == NULL)
    return;
  if (frame == HL_NONE)
    frame = flame->zoomed;
  else if (direction == GTK_DIR_UP)
    frame = frame > 0 ? flame->frames[flame->frames[flame->frames[frame].bar].parent].bar : 0;
  else if (direction == GTK_DIR_DOWN)
    frame = find_below (flame, frame);
  else
    frame = find_neighbour (flame, frame, direction == GTK_DIR_RIGHT ? 1 : -1);
  hl_canvas_view_end_hover (HL_CANVAS_VIEW (self));
  select_frame (self, frame);
}

static void
zoom (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlFlameView *self = HL_FLAME_VIEW (widget);
  const HlFlame *flame = get_flame (self);

  if (flame == NULL)
    return;
  if (g_str_equal (action, "flame.show-all"))
    request_flame (self, NULL);
  else if (g_str_equal (action, "flame.zoom-out"))
    request_flame (self, hl_flame_get_path (flame, flame->zoomed - 1));
  else if (self->marks.cursor != HL_NONE)
    request_flame (self, hl_flame_get_path (flame, self->marks.cursor));
}

static void
turn_over (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GtkToggleButton *button = HL_FLAME_VIEW (widget)->bottom_up_button;

  gtk_toggle_button_set_active (button, !gtk_toggle_button_get_active (button));
}

static void
show_graph (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlSelection *selection = hl_view_get_selection (HL_VIEW (widget));

  hl_selection_activate (selection, hl_selection_get_function (selection));
  gtk_widget_activate_action (widget, "win.show-view", "s", "graph");
}

static void
hl_flame_view_dispose (GObject *object)
{
  HlFlameView *self = HL_FLAME_VIEW (object);

  g_clear_object (&self->settings);
  g_clear_pointer (&self->search, g_free);
  g_clear_pointer (&self->picture.flame, hl_flame_unref);
  hl_label_style_clear (&self->style);
  G_OBJECT_CLASS (hl_flame_view_parent_class)->dispose (object);
}

static const HlCanvasCommand commands[] = {
  { "flame.up", "Up", move_cursor },
  { "flame.down", "Down", move_cursor },
  { "flame.left", "Left", move_cursor },
  { "flame.right", "Right", move_cursor },
  { "flame.zoom-in", "Return|KP_Enter", zoom },
  { "flame.zoom-out", "BackSpace", zoom },
  { "flame.show-all", "Home", zoom },
  { "flame.turn-over", "b", turn_over },
  { "flame.show-graph", "g", show_graph },
  { NULL },
};

static void
hl_flame_view_class_init (HlFlameViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlViewClass *view_class = HL_VIEW_CLASS (klass);
  HlCanvasViewClass *canvas_class = HL_CANVAS_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_flame_view_dispose;
  view_class->name = "flame";
  view_class->icon_name = "heatline-flame-symbolic";
  view_class->update = hl_flame_view_update;
  view_class->clear = hl_flame_view_clear;
  view_class->create_chart = hl_flame_view_create_chart;
  canvas_class->hover = hl_flame_view_hover;
  canvas_class->click = hl_flame_view_click;
  canvas_class->locate = hl_flame_view_locate;
  canvas_class->search = hl_flame_view_search;
  hl_canvas_view_class_install_commands (canvas_class, commands);

  g_type_ensure (HL_TYPE_FLAME_CANVAS);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/stacks/hl-flame-view.ui");
  gtk_widget_class_bind_template_child (widget_class, HlFlameView, tools);
  gtk_widget_class_bind_template_child (widget_class, HlFlameView, zoom_tools);
  gtk_widget_class_bind_template_child (widget_class, HlFlameView, scroller);
  gtk_widget_class_bind_template_child (widget_class, HlFlameView, canvas);
  gtk_widget_class_bind_template_child (widget_class, HlFlameView, flame_menu);
  gtk_widget_class_bind_template_child (widget_class, HlFlameView, top_down_button);
  gtk_widget_class_bind_template_child (widget_class, HlFlameView, bottom_up_button);
  gtk_widget_class_bind_template_callback (widget_class, on_direction_toggled);
}

static void
hl_flame_view_init (HlFlameView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  hl_canvas_view_set_parts (HL_CANVAS_VIEW (self), self->tools, self->zoom_tools,
                            GTK_WIDGET (self->scroller), GTK_WIDGET (self->canvas),
                            self->flame_menu);
  hl_canvas_add_keys (HL_CANVAS (self->canvas), commands);
  hl_flame_canvas_bind (self->canvas, &self->picture, &self->marks);
  set_flame (self, NULL);

  self->settings = hl_settings_new ();
  hl_stack_tools_add_modes (GTK_BOX (self->tools));
  hl_stack_tools_add_options (GTK_BOX (self->tools), self->settings, GTK_WIDGET (self));
  g_settings_bind (self->settings, "flame-bottom-up", self->bottom_up_button, "active",
                   G_SETTINGS_BIND_DEFAULT);
}
