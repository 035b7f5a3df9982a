/* The canvas's state, scrolling and drawing. Its input is in hl-listing-canvas-input.c. */

#include <math.h>

#include "ui/hl-view.h"
#include "ui/source/hl-listing-canvas-private.h"

/* Rows that should be in view around one that the user is taken to. */
#define CONTEXT_ROWS 4
/* In heights of a row. */
#define NARROW_WIDTH 31

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

static gboolean
hl_listing_canvas_get_border (GtkScrollable *scrollable, GtkBorder *border)
{
  HlListingCanvas *self = HL_LISTING_CANVAS (scrollable);

  *border = (GtkBorder){ 0 };
  if (self->painter != NULL)
    border->top = (gint16)hl_listing_painter_get_header_height (self->painter);
  return TRUE;
}

static void
scrollable_init (GtkScrollableInterface *interface)
{
  interface->get_border = hl_listing_canvas_get_border;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (HlListingCanvas,
                               hl_listing_canvas,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, scrollable_init))

static void
configure (GtkAdjustment *adjustment, double size, double page, double step)
{
  double value;

  if (adjustment == NULL)
    return;
  page = MAX (page, 1);
  size = MAX (size, page);
  value = MIN (gtk_adjustment_get_value (adjustment), size - page);
  gtk_adjustment_configure (adjustment, value, 0, size, step, page * 0.9, page);
}

static void
show_cursor (HlListingCanvas *self, gboolean with_context)
{
  GtkAdjustment *adjustment = self->adjustments[GTK_ORIENTATION_VERTICAL];
  double height = hl_listing_painter_get_row_height (self->painter), top = self->cursor * height;
  double start, page;

  if (adjustment == NULL)
    return;
  start = gtk_adjustment_get_value (adjustment);
  page = gtk_adjustment_get_page_size (adjustment);
  if (!with_context)
    gtk_adjustment_clamp_page (adjustment, top, top + height);
  else if (top - CONTEXT_ROWS * height < start || top + (CONTEXT_ROWS + 1) * height > start + page)
    gtk_adjustment_set_value (adjustment,
                              height
                                  * hl_listing_find_page (self->listing, self->cursor,
                                                          (guint32)(page / height), CONTEXT_ROWS));
}

/* Handlers may show and hide widgets, which they must not during a layout. */
static void
announce_narrow (gpointer self)
{
  HL_LISTING_CANVAS (self)->narrow_source = 0;
  g_signal_emit_by_name (self, "narrow-changed");
}

static void
set_narrow (HlListingCanvas *self, gboolean is_narrow)
{
  if (is_narrow != self->is_narrow && self->narrow_source == 0)
    self->narrow_source = g_idle_add_once (announce_narrow, self);
  self->is_narrow = is_narrow;
}

gboolean
hl_listing_canvas_is_narrow (HlListingCanvas *self)
{
  return self->is_narrow;
}

static void
hl_listing_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  HlListingCanvas *self = HL_LISTING_CANVAS (widget);
  HlListingPainter *painter = self->painter;
  double row_height;

  if (self->menu != NULL)
    gtk_popover_present (GTK_POPOVER (self->menu));
  if (painter == NULL)
    return;

  row_height = hl_listing_painter_get_row_height (painter);
  set_narrow (self, width < NARROW_WIDTH * row_height);
  configure (self->adjustments[GTK_ORIENTATION_HORIZONTAL],
             hl_listing_painter_get_code_width (painter),
             hl_listing_painter_get_marks_x (painter, width)
                 - hl_listing_painter_get_code_x (painter, width),
             row_height);
  configure (self->adjustments[GTK_ORIENTATION_VERTICAL],
             hl_listing_count_rows (self->listing) * row_height,
             height - hl_listing_painter_get_header_height (painter), row_height);
  if (self->must_show_cursor)
    show_cursor (self, TRUE);
  self->must_show_cursor = FALSE;
}

static double
get_scroll (HlListingCanvas *self, GtkOrientation orientation)
{
  GtkAdjustment *adjustment = self->adjustments[orientation];

  return adjustment != NULL ? round (gtk_adjustment_get_value (adjustment)) : 0;
}

gint64
hl_listing_canvas_get_row_at (HlListingCanvas *self, double y)
{
  return (gint64)floor ((y - hl_listing_painter_get_header_height (self->painter)
                         + get_scroll (self, GTK_ORIENTATION_VERTICAL))
                        / hl_listing_painter_get_row_height (self->painter));
}

static void
hl_listing_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  HlListingCanvas *self = HL_LISTING_CANVAS (widget);
  HlListingViewport viewport = {
    .width = gtk_widget_get_width (widget),
    .height = gtk_widget_get_height (widget),
    .scroll_x = get_scroll (self, GTK_ORIENTATION_HORIZONTAL),
    .scroll_y = get_scroll (self, GTK_ORIENTATION_VERTICAL),
    .is_interactive = TRUE,
    .has_focus = gtk_widget_has_focus (widget),
    .cursor = self->cursor,
    .anchor = self->anchor,
    .hover = self->hover.row != HL_NONE ? &self->hover : NULL,
    .search = self->search,
  };
  cairo_t *cr;

  if (self->painter == NULL)
    return;
  hl_highlighter_prepare (self->highlighter, MAX (0, hl_listing_canvas_get_row_at (self, 0)),
                          MAX (0, hl_listing_canvas_get_row_at (self, viewport.height)));
  cr = gtk_snapshot_append_cairo (snapshot,
                                  &GRAPHENE_RECT_INIT (0, 0, viewport.width, viewport.height));
  hl_listing_painter_paint (self->painter, cr, hl_view_get_palette (), &viewport);
  cairo_destroy (cr);
}

void
hl_listing_canvas_set_hover (HlListingCanvas *self, const HlListingHit *hit)
{
  HlListingHit hover = hit != NULL ? *hit : (HlListingHit){ .row = HL_NONE };

  if (hover.row == self->hover.row && hover.note == self->hover.note
      && hover.target == self->hover.target)
    return;
  self->hover = hover;
  gtk_widget_set_cursor_from_name (
      GTK_WIDGET (self),
      hover.note != NULL && hover.note->kind != HL_NOTE_REMOVED ? "pointer" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_scrolled (HlListingCanvas *self)
{
  hl_listing_canvas_set_hover (self, NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
set_adjustment (HlListingCanvas *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  if (self->adjustments[orientation] != NULL)
    g_signal_handlers_disconnect_by_func (self->adjustments[orientation], on_scrolled, self);
  g_clear_object (&self->adjustments[orientation]);
  if (adjustment == NULL)
    return;
  self->adjustments[orientation] = g_object_ref_sink (adjustment);
  g_signal_connect_swapped (adjustment, "value-changed", G_CALLBACK (on_scrolled), self);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
hl_listing_canvas_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id <= PROP_VADJUSTMENT)
    set_adjustment (HL_LISTING_CANVAS (object), id - PROP_HADJUSTMENT, g_value_get_object (value));
}

static void
hl_listing_canvas_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, HL_LISTING_CANVAS (object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
drop_listing (HlListingCanvas *self)
{
  g_clear_pointer (&self->painter, hl_listing_painter_free);
  g_clear_pointer (&self->highlighter, hl_highlighter_free);
  g_clear_pointer (&self->listing, hl_listing_unref);
}

static void
hl_listing_canvas_dispose (GObject *object)
{
  HlListingCanvas *self = HL_LISTING_CANVAS (object);

  drop_listing (self);
  g_clear_handle_id (&self->narrow_source, g_source_remove);
  set_adjustment (self, GTK_ORIENTATION_HORIZONTAL, NULL);
  set_adjustment (self, GTK_ORIENTATION_VERTICAL, NULL);
  g_clear_pointer (&self->menu, gtk_widget_unparent);
  g_clear_pointer (&self->search, g_free);
  G_OBJECT_CLASS (hl_listing_canvas_parent_class)->dispose (object);
}

static void
hl_listing_canvas_class_init (HlListingCanvasClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = hl_listing_canvas_get_property;
  object_class->set_property = hl_listing_canvas_set_property;
  object_class->dispose = hl_listing_canvas_dispose;
  widget_class->size_allocate = hl_listing_canvas_size_allocate;
  widget_class->snapshot = hl_listing_canvas_snapshot;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  g_signal_new ("follow", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_POINTER);
  g_signal_new ("narrow-changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);

  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  hl_listing_canvas_class_install_input (widget_class);
}

static void
hl_listing_canvas_init (HlListingCanvas *self)
{
  self->hover.row = HL_NONE;
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gtk_widget_queue_draw), NULL);
  hl_listing_canvas_add_controllers (self);
}

static void
remake_painter (HlListingCanvas *self)
{
  g_autoptr (PangoFontDescription) font = hl_view_copy_font (GTK_WIDGET (self));

  g_clear_pointer (&self->painter, hl_listing_painter_free);
  if (self->listing != NULL)
    self->painter = hl_listing_painter_new (self->listing, self->highlighter, &self->style, font);
  hl_listing_canvas_set_hover (self, NULL);
  gtk_widget_queue_resize (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
set_cursor (HlListingCanvas *self, gint64 row, gboolean extend)
{
  g_autofree char *description = NULL;

  self->cursor = CLAMP (row, 0, hl_listing_count_rows (self->listing) - 1);
  if (!extend)
    self->anchor = self->cursor;
  description = hl_listing_describe_row (self->listing, self->cursor);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
hl_listing_canvas_set_listing (HlListingCanvas *self, HlListing *listing)
{
  drop_listing (self);
  if (listing != NULL && hl_listing_count_rows (listing) > 0)
    {
      self->listing = hl_listing_ref (listing);
      self->highlighter = hl_highlighter_new (listing);
      set_cursor (self, self->cursor, FALSE);
    }
  remake_painter (self);
}

void
hl_listing_canvas_set_style (HlListingCanvas *self, const HlListingStyle *style)
{
  self->style = *style;
  remake_painter (self);
}

void
hl_listing_canvas_set_search (HlListingCanvas *self, const char *text)
{
  g_free (self->search);
  self->search = g_strdup (text);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

guint32
hl_listing_canvas_get_cursor (HlListingCanvas *self)
{
  return self->cursor;
}

void
hl_listing_canvas_move_cursor (HlListingCanvas *self, gint64 row, gboolean extend)
{
  set_cursor (self, row, extend);
  show_cursor (self, FALSE);
}

void
hl_listing_canvas_go_to (HlListingCanvas *self, guint32 row)
{
  if (self->listing == NULL)
    return;
  set_cursor (self, row, FALSE);
  self->must_show_cursor = TRUE;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}
