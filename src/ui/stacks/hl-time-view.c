#include "ui/stacks/hl-time-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-error.h"
#include "charts/stacks/hl-time-picture.h"
#include "model/hl-settings.h"
#include "report/hl-search.h"
#include "ui/stacks/hl-stack-tools.h"
#include "ui/widgets/hl-picture-canvas.h"

#define MARGIN 6
#define ZOOM_STEP 2.0
/* Nanoseconds. */
#define SHORTEST_SPAN 100.0

struct _HlTimeView
{
  HlCanvasView parent_instance;

  GtkWidget *tools;
  GtkWidget *zoom_tools;
  GtkWidget *scroller;
  HlCanvas *canvas;
  GMenuModel *own_menu;

  GSettings *settings;
  HlTimePicture picture;
  guint n_rows; /* for which the canvas has room */
  gboolean is_unfolded;
  guint cursor_row; /* HL_NONE if there is no cursor */
  guint64 cursor_time;
};

G_DEFINE_FINAL_TYPE (HlTimeView, hl_time_view, HL_TYPE_CANVAS_VIEW)

typedef struct
{
  HlProjection *projection;
  HlSpan span;
  gboolean shows_all;
  double width;
  guint n_rows;
  gboolean folds_start;
} Request;

static void
free_request (gpointer request)
{
  hl_projection_unref (((Request *)request)->projection);
  g_free (request);
}

static gpointer
build_order (gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;

  return hl_time_order_new (request->projection, request->shows_all ? NULL : &request->span,
                            request->width, request->n_rows, request->folds_start, cancellable,
                            error);
}

/* NULL also while the picture is of other functions than the selection's. */
static const HlTimeOrder *
get_order (HlTimeView *self)
{
  const HlTimeOrder *order = self->picture.order;

  return order != NULL && hl_canvas_view_shares_indexes (HL_CANVAS_VIEW (self), order->projection)
             ? order
             : NULL;
}

static const HlTimeBox *
find_box (HlTimeView *self, guint row, guint64 time)
{
  const HlTimeOrder *order = get_order (self);
  const GArray *boxes = order != NULL && row < order->rows->len ? order->rows->pdata[row] : NULL;
  guint index = boxes != NULL ? hl_time_row_find (boxes, time) : 0;

  return boxes != NULL && index < boxes->len
                 && g_array_index (boxes, HlTimeBox, index).span.start <= time
             ? &g_array_index (boxes, HlTimeBox, index)
             : NULL;
}

static double
get_top (HlTimeView *self, guint row)
{
  return (row + 1.0) * self->picture.row_height
         - round (hl_canvas_get_offset (self->canvas, GTK_ORIENTATION_VERTICAL));
}

static HlZoomCanvas *
get_zoom (HlTimeView *self)
{
  return HL_ZOOM_CANVAS (self->canvas);
}

static gboolean
is_zoomed (HlTimeView *self)
{
  return hl_zoom_canvas_get_scale (get_zoom (self)) > 1;
}

static void
on_scrolled (gpointer owner)
{
  HlTimeView *self = owner;
  HlTimePicture *picture = &self->picture;
  HlSpan extent, old = picture->span;
  double start, share;
  guint64 length;

  if (picture->order == NULL)
    return;
  extent = picture->order->extent;
  hl_zoom_canvas_get_range (get_zoom (self), &start, &share);
  length = CLAMP (hl_cost_scale (extent.end - extent.start, share), 1, extent.end - extent.start);
  picture->span.start
      = MIN (extent.start + hl_cost_scale (extent.end - extent.start, start), extent.end - length);
  picture->span.end = picture->span.start + length;
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "time.filter", is_zoomed (self));
  if (old.start != picture->span.start || old.end != picture->span.end)
    hl_view_queue_update (HL_VIEW (self), 0);
}

/* Without the axis. */
static guint
count_fitting_rows (HlTimeView *self, int height)
{
  g_auto (HlLabelStyle) style = { hl_theme_copy_font (GTK_WIDGET (self)) };

  return (guint)MAX (height / hl_time_picture_measure_row (&style) - 1, 1);
}

static void
fit (gpointer owner, int width, int height)
{
  HlTimeView *self = owner;
  HlTimePicture *picture = &self->picture;
  double old = picture->width;
  guint old_rows = self->n_rows;
  guint n_rows = picture->order != NULL ? picture->order->rows->len : 0;

  picture->width = MAX (width - 2 * MARGIN, 1);
  hl_zoom_canvas_set_axes (get_zoom (self), &(HlZoomAxis){ picture->width, MARGIN, picture->width },
                           NULL);
  hl_canvas_configure (self->canvas, GTK_ORIENTATION_VERTICAL, (n_rows + 2) * picture->row_height,
                       height);
  self->n_rows = count_fitting_rows (self, height);
  if (old != picture->width || old_rows != self->n_rows)
    hl_view_queue_update (HL_VIEW (self), 0);
}

static void
paint (gpointer owner, cairo_t *cr, const HlPalette *palette)
{
  HlTimeView *self = owner;
  HlTimeMarks marks = {
    get_order (self) != NULL ? hl_selection_get_function (hl_view_get_selection (owner)) : HL_NONE,
    find_box (self, self->cursor_row, self->cursor_time),
    hl_canvas_view_get_search (owner),
    round (hl_canvas_get_offset (self->canvas, GTK_ORIENTATION_VERTICAL)),
  };

  cairo_translate (cr, MARGIN, 0);
  if (self->picture.order != NULL)
    hl_time_picture_paint (&self->picture, cr, palette, &marks);
}

static void
show_span (HlTimeView *self, HlSpan span)
{
  HlSpan extent = self->picture.order->extent;
  double whole = (double)(extent.end - extent.start);

  hl_zoom_canvas_show_range (get_zoom (self), (double)(span.start - extent.start) / whole,
                             (double)(span.end - span.start) / whole);
}

static void
show_order (gpointer owner, gpointer result, const GError *error)
{
  HlTimeView *self = owner;
  g_autoptr (HlTimeOrder) order = result;
  g_auto (HlLabelStyle) style = { 0 };
  g_autofree char *note = NULL;
  const HlTimeOrder *old = self->picture.order;
  gboolean is_new;
  HlLegend legend;

  is_new
      = order == NULL || old == NULL || memcmp (&old->extent, &order->extent, sizeof (HlSpan)) != 0;
  hl_time_picture_clear (&self->picture);
  if (is_new)
    hl_zoom_canvas_show_range (get_zoom (self), 0, 1);
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  if (order == NULL)
    {
      gtk_widget_action_set_enabled (GTK_WIDGET (self), "time.filter", FALSE);
      hl_canvas_view_show_error (owner, error);
      return;
    }

  hl_canvas_view_copy_style (owner, &style);
  hl_time_picture_init (&self->picture, order, &style, hl_stack_tools_get_color_by (self->settings),
                        self->picture.width);
  hl_zoom_canvas_set_limits (get_zoom (self), 1,
                             (double)(order->extent.end - order->extent.start) / SHORTEST_SPAN);
  hl_canvas_refit (self->canvas);
  note = hl_time_picture_get_note (&self->picture);
  hl_frame_colors_get_legend (&self->picture.colors, style.percent, &legend);
  hl_canvas_view_show_picture (owner, &legend, note);
}

static void
hl_time_view_update (HlView *view, HlChanges changes)
{
  static const HlJobKind kind
      = { build_order, show_order, free_request, (GDestroyNotify)hl_time_order_unref };
  HlTimeView *self = HL_TIME_VIEW (view);
  gboolean folds = hl_stack_tools_get_fold_start (self->settings);
  Request request = { hl_view_get_projection (view),
                      self->picture.span,
                      !is_zoomed (self),
                      self->picture.width,
                      self->is_unfolded || !folds ? G_MAXUINT : self->n_rows,
                      folds };

  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  if (changes != 0 && (changes & (HL_CHANGE_PROJECTION | HL_CHANGE_DISPLAY | HL_CHANGE_STYLE)) == 0)
    return;
  hl_projection_ref (request.projection);
  hl_canvas_view_start (HL_CANVAS_VIEW (self), &kind, g_memdup2 (&request, sizeof request));
}

static void
hl_time_view_clear (HlView *view)
{
  HL_VIEW_CLASS (hl_time_view_parent_class)->clear (view);
  hl_time_picture_clear (&HL_TIME_VIEW (view)->picture);
  HL_TIME_VIEW (view)->cursor_row = HL_NONE;
  HL_TIME_VIEW (view)->is_unfolded = FALSE;
  hl_zoom_canvas_show_range (get_zoom (HL_TIME_VIEW (view)), 0, 1);
}

static HlChart *
hl_time_view_create_chart (HlView *view, GError **error)
{
  if (HL_TIME_VIEW (view)->picture.order != NULL)
    return hl_time_chart_new (&HL_TIME_VIEW (view)->picture);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("There is no graph to export."));
  return NULL;
}

static void
select_box (HlTimeView *self, guint row, const HlTimeBox *box, guint64 time)
{
  const HlTimePicture *picture = &self->picture;
  guint32 function = box->function;

  self->cursor_row = row;
  self->cursor_time = CLAMP (time, box->span.start, MAX (box->span.end, box->span.start + 1) - 1);
  hl_canvas_announce (self->canvas, hl_time_picture_describe (picture, box));
  hl_canvas_reveal (self->canvas, GTK_ORIENTATION_VERTICAL, row * picture->row_height,
                    (row + 2) * picture->row_height);
  hl_canvas_view_end_hover (HL_CANVAS_VIEW (self));
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  hl_selection_select (hl_view_get_selection (HL_VIEW (self)), function);
}

static const HlTimeBox *
pick (HlTimeView *self, const graphene_point_t *point, guint *row, guint64 *time)
{
  if (point == NULL || get_order (self) == NULL || point->y < self->picture.row_height)
    return NULL;
  *row = (guint)((point->y - get_top (self, 0)) / self->picture.row_height);
  *time = hl_time_picture_get_time (&self->picture, point->x - MARGIN);
  return find_box (self, *row, *time);
}

static char *
hl_time_view_hover (HlCanvasView *view, const graphene_point_t *point)
{
  guint row;
  guint64 time;
  const HlTimeBox *box = pick (HL_TIME_VIEW (view), point, &row, &time);

  return box != NULL ? hl_time_picture_describe (&HL_TIME_VIEW (view)->picture, box) : NULL;
}

static void
toggle_levels (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HL_TIME_VIEW (widget)->is_unfolded ^= 1;
  HL_TIME_VIEW (widget)->cursor_row = HL_NONE;
  hl_view_queue_update (HL_VIEW (widget), HL_CHANGE_DISPLAY);
}

static gboolean
is_heading (HlTimeView *self, guint row)
{
  const HlTimeOrder *order = get_order (self);

  return order != NULL && row < order->depths->len
         && g_array_index (order->depths, guint32, row) == 0;
}

static void
hl_time_view_click (HlCanvasView *view, const graphene_point_t *point, int n_press)
{
  guint row = HL_NONE;
  guint64 time;
  const HlTimeBox *box = pick (HL_TIME_VIEW (view), point, &row, &time);

  if (box != NULL)
    select_box (HL_TIME_VIEW (view), row, box, time);
  else if (n_press == 1 && is_heading (HL_TIME_VIEW (view), row))
    toggle_levels (GTK_WIDGET (view), NULL, NULL);
  if (box != NULL && n_press == 2)
    gtk_widget_activate_action (GTK_WIDGET (view), "time.zoom-to", NULL);
}

static graphene_point_t
hl_time_view_locate (HlCanvasView *view)
{
  HlTimeView *self = HL_TIME_VIEW (view);

  if (find_box (self, self->cursor_row, self->cursor_time) == NULL)
    return GRAPHENE_POINT_INIT (MARGIN + self->picture.width / 2, MARGIN);
  return GRAPHENE_POINT_INIT (MARGIN + hl_time_picture_get_x (&self->picture, self->cursor_time),
                              get_top (self, self->cursor_row + 1));
}

typedef struct
{
  guint row;
  const HlTimeBox *box;
} Match;

static char *
hl_time_view_search (HlCanvasView *view, int step)
{
  HlTimeView *self = HL_TIME_VIEW (view);
  const HlTimeOrder *order = get_order (self);
  const char *search = hl_canvas_view_get_search (view);
  const HlTimeBox *cursor = find_box (self, self->cursor_row, self->cursor_time);
  g_autoptr (GArray) matches = g_array_new (FALSE, FALSE, sizeof (Match));
  g_autofree gint8 *answers = NULL; /* by function; 0 until asked */
  guint next = 0;

  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  if (order == NULL || *search == '\0')
    return NULL;
  answers = g_new0 (gint8, order->projection->n_functions);
  for (guint row = 0; row < order->rows->len; row++)
    for (guint i = 0; i < ((GArray *)order->rows->pdata[row])->len; i++)
      {
        const HlTimeBox *box = &g_array_index ((GArray *)order->rows->pdata[row], HlTimeBox, i);

        if (answers[box->function] == 0)
          answers[box->function]
              = hl_search_matches_function (search, &order->projection->functions[box->function],
                                            self->picture.style.short_names)
                    ? 1
                    : -1;
        if (box == cursor && step < 0)
          next = matches->len;
        if (answers[box->function] > 0)
          g_array_append_vals (matches, &(Match){ row, box }, 1);
        if (box == cursor && step > 0)
          next = matches->len;
      }
  if (matches->len == 0)
    return NULL;
  if (step != 0)
    {
      const Match *match
          = &g_array_index (matches, Match, (next + matches->len - (step < 0)) % matches->len);

      select_box (self, match->row, match->box, self->picture.span.start);
    }
  return g_strdup_printf (ngettext ("%u match", "%u matches", matches->len), matches->len);
}

/* Up and down lead to the next row that has any box, and there to the nearest. */
static void
move_cursor (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlTimeView *self = HL_TIME_VIEW (widget);
  GtkDirectionType direction = hl_canvas_parse_direction (action);
  const HlTimeOrder *order = get_order (self);
  gboolean has_cursor = find_box (self, self->cursor_row, self->cursor_time) != NULL;
  guint64 time = has_cursor ? self->cursor_time : self->picture.span.start;
  guint row = has_cursor ? self->cursor_row : 0;
  int down = !has_cursor || direction == GTK_DIR_DOWN ? 1 : direction == GTK_DIR_UP ? -1 : 0;

  while (order != NULL && (row += down) < order->rows->len)
    {
      const GArray *boxes = order->rows->pdata[row];
      guint index = hl_time_row_find (boxes, time);

      if (boxes->len == 0)
        continue;
      index = down != 0                   ? MIN (index, boxes->len - 1)
              : direction == GTK_DIR_LEFT ? index - 1
                                          : index + 1;
      if (index < boxes->len)
        select_box (self, row, &g_array_index (boxes, HlTimeBox, index),
                    MAX (time, self->picture.span.start));
      else
        hl_zoom_canvas_pan (get_zoom (self),
                            self->picture.width * (direction == GTK_DIR_LEFT ? -0.5 : 0.5), 0);
      return;
    }
}

static void
zoom (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlTimeView *self = HL_TIME_VIEW (widget);
  const HlTimeBox *box = find_box (self, self->cursor_row, self->cursor_time);
  double x = hl_time_view_locate (HL_CANVAS_VIEW (self)).x;

  if (g_str_equal (action, "time.show-all"))
    hl_zoom_canvas_show_range (get_zoom (self), 0, 1);
  else if (!g_str_equal (action, "time.zoom-to"))
    hl_zoom_canvas_zoom (get_zoom (self),
                         g_str_equal (action, "time.zoom-in") ? ZOOM_STEP : 1 / ZOOM_STEP, x, 0);
  else if (box != NULL)
    show_span (self, box->span);
}

static void
set_filter (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlSelection *selection = hl_view_get_selection (HL_VIEW (widget));
  g_auto (HlFilter) filter = HL_FILTER_INIT;

  hl_filter_copy (&filter, &hl_selection_get_view_options (selection)->filter);
  filter.from = HL_TIME_VIEW (widget)->picture.span.start;
  filter.to = HL_TIME_VIEW (widget)->picture.span.end;
  if (get_order (HL_TIME_VIEW (widget)) != NULL)
    hl_selection_set_filter (selection, &filter);
}

static void
hl_time_view_dispose (GObject *object)
{
  g_clear_object (&HL_TIME_VIEW (object)->settings);
  hl_time_picture_clear (&HL_TIME_VIEW (object)->picture);

  G_OBJECT_CLASS (hl_time_view_parent_class)->dispose (object);
}

static const HlCanvasCommand commands[] = {
  { "time.toggle-levels", "u", toggle_levels },
  { "time.up", "Up", move_cursor },
  { "time.down", "Down", move_cursor },
  { "time.left", "Left", move_cursor },
  { "time.right", "Right", move_cursor },
  { "time.zoom-in", "plus|equal|KP_Add", zoom },
  { "time.zoom-out", "minus|KP_Subtract|BackSpace", zoom },
  { "time.zoom-to", "Return|KP_Enter", zoom },
  { "time.show-all", "Home", zoom },
  { "time.filter", "r", set_filter },
  { NULL },
};

static void
hl_time_view_class_init (HlTimeViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlViewClass *view_class = HL_VIEW_CLASS (klass);
  HlCanvasViewClass *canvas_class = HL_CANVAS_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_time_view_dispose;
  view_class->name = "time";
  view_class->update = hl_time_view_update;
  view_class->clear = hl_time_view_clear;
  view_class->create_chart = hl_time_view_create_chart;
  canvas_class->hover = hl_time_view_hover;
  canvas_class->click = hl_time_view_click;
  canvas_class->locate = hl_time_view_locate;
  canvas_class->search = hl_time_view_search;
  view_class->icon_name = "heatline-flame-symbolic";
  canvas_class->empty_title = N_ ("No Times to Show");
  hl_canvas_view_class_install_commands (canvas_class, commands);

  g_type_ensure (HL_TYPE_PICTURE_CANVAS);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/stacks/hl-time-view.ui");
  gtk_widget_class_bind_template_child (widget_class, HlTimeView, tools);
  gtk_widget_class_bind_template_child (widget_class, HlTimeView, zoom_tools);
  gtk_widget_class_bind_template_child (widget_class, HlTimeView, scroller);
  gtk_widget_class_bind_template_child (widget_class, HlTimeView, canvas);
  gtk_widget_class_bind_template_child (widget_class, HlTimeView, own_menu);
}

static void
hl_time_view_init (HlTimeView *self)
{
  static const HlPictureSource source = { fit, paint, on_scrolled };

  self->picture.width = 1;
  self->cursor_row = HL_NONE;
  self->settings = hl_settings_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  hl_picture_canvas_set_source (HL_PICTURE_CANVAS (self->canvas), &source, self);
  hl_canvas_view_set_parts (HL_CANVAS_VIEW (self), self->tools, self->zoom_tools, self->scroller,
                            GTK_WIDGET (self->canvas), self->own_menu);
  hl_canvas_add_keys (self->canvas, commands);
  hl_stack_tools_add_modes (GTK_BOX (self->tools));
  hl_stack_tools_add_options (GTK_BOX (self->tools), self->settings, GTK_WIDGET (self));
}
