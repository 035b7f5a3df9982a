#include <math.h>

#include "ui/source/hl-listing-canvas-private.h"

/* Rows that should be in view around one that the user is taken to. */
#define CONTEXT_ROWS 4
/* In heights of a row. */
#define NARROW_WIDTH 31

G_DEFINE_FINAL_TYPE (HlListingCanvas, hl_listing_canvas, HL_TYPE_CANVAS)

static void
show_cursor (HlListingCanvas *self, gboolean with_context)
{
  HlCanvas *canvas = HL_CANVAS (self);
  double height = hl_listing_painter_get_row_height (self->painter), top = self->cursor * height;
  double start = hl_canvas_get_offset (canvas, GTK_ORIENTATION_VERTICAL);
  double page = MAX (gtk_widget_get_height (GTK_WIDGET (self))
                         - hl_listing_painter_get_header_height (self->painter),
                     1);

  if (!with_context)
    hl_canvas_reveal (canvas, GTK_ORIENTATION_VERTICAL, top, top + height);
  else if (top - CONTEXT_ROWS * height < start || top + (CONTEXT_ROWS + 1) * height > start + page)
    hl_canvas_set_offset (canvas, GTK_ORIENTATION_VERTICAL,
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
hl_listing_canvas_fit (HlCanvas *canvas, int width, int height)
{
  HlListingCanvas *self = HL_LISTING_CANVAS (canvas);
  HlListingPainter *painter = self->painter;
  double row_height;

  if (painter == NULL)
    return;

  row_height = hl_listing_painter_get_row_height (painter);
  set_narrow (self, width < NARROW_WIDTH * row_height);
  hl_canvas_configure (canvas, GTK_ORIENTATION_HORIZONTAL,
                       hl_listing_painter_get_code_width (painter),
                       hl_listing_painter_get_marks_x (painter, width)
                           - hl_listing_painter_get_code_x (painter, width));
  hl_canvas_configure (canvas, GTK_ORIENTATION_VERTICAL,
                       hl_listing_count_rows (self->listing) * row_height,
                       height - hl_listing_painter_get_header_height (painter));
  if (self->must_show_cursor)
    show_cursor (self, TRUE);
  self->must_show_cursor = FALSE;
}

static double
get_scroll (HlListingCanvas *self, GtkOrientation orientation)
{
  return round (hl_canvas_get_offset (HL_CANVAS (self), orientation));
}

gint64
hl_listing_canvas_get_row_at (HlListingCanvas *self, double y)
{
  return (gint64)floor ((y - hl_listing_painter_get_header_height (self->painter)
                         + get_scroll (self, GTK_ORIENTATION_VERTICAL))
                        / hl_listing_painter_get_row_height (self->painter));
}

static void
hl_listing_canvas_paint (HlCanvas *canvas, cairo_t *cr, const HlPalette *palette)
{
  GtkWidget *widget = GTK_WIDGET (canvas);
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

  if (self->painter == NULL)
    return;
  hl_highlighter_prepare (self->highlighter, MAX (0, hl_listing_canvas_get_row_at (self, 0)),
                          MAX (0, hl_listing_canvas_get_row_at (self, viewport.height)));
  hl_listing_painter_paint (self->painter, cr, palette, &viewport);
}

const HlListingHit *
hl_listing_canvas_find_hit (HlListingCanvas *self, double x, double y)
{
  return self->painter != NULL ? hl_listing_painter_hit (self->painter, x, y) : NULL;
}

static void
set_hover (HlListingCanvas *self, const HlListingHit *hit)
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
hl_listing_canvas_point (HlCanvas *canvas, double x, double y)
{
  HlListingCanvas *self = HL_LISTING_CANVAS (canvas);

  set_hover (self, self->has_scrolled ? NULL : hl_listing_canvas_find_hit (self, x, y));
  self->has_scrolled = FALSE;
}

/* The painter knows where things are only once it has drawn them. */
static void
hl_listing_canvas_scrolled (HlCanvas *canvas)
{
  HL_LISTING_CANVAS (canvas)->has_scrolled = TRUE;
}

static char *
describe_point (HlListingCanvas *self, double x, double y)
{
  const HlListingHit *hit = hl_listing_canvas_find_hit (self, x, y);
  gint64 index = hl_listing_canvas_get_row_at (self, y);
  const HlRow *row = index >= 0 ? hl_listing_get_row (self->listing, index) : NULL;

  if (hit != NULL)
    return hit->note != NULL ? hl_note_describe (hit->note, self->listing)
                             : hl_listing_describe_row (self->listing, hit->row);
  if (row == NULL || row->function == HL_NONE
      || y < hl_listing_painter_get_header_height (self->painter)
      || x >= hl_listing_painter_get_code_x (self->painter,
                                             gtk_widget_get_width (GTK_WIDGET (self))))
    return NULL;
  return hl_listing_describe_costs (self->listing, row);
}

static char *
hl_listing_canvas_describe (
    HlCanvas *canvas, int x, int y, gboolean by_keyboard, GdkRectangle *area)
{
  HlListingCanvas *self = HL_LISTING_CANVAS (canvas);

  if (self->listing == NULL)
    return NULL;
  *area = (GdkRectangle){ x - 24, y - 8, 48, 20 };
  return by_keyboard ? hl_listing_describe_row (self->listing, self->cursor)
                     : describe_point (self, x, y);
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
  g_clear_pointer (&self->search, g_free);
  G_OBJECT_CLASS (hl_listing_canvas_parent_class)->dispose (object);
}

static void
hl_listing_canvas_class_init (HlListingCanvasClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlCanvasClass *canvas_class = HL_CANVAS_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_listing_canvas_dispose;
  canvas_class->fit = hl_listing_canvas_fit;
  canvas_class->paint = hl_listing_canvas_paint;
  canvas_class->point = hl_listing_canvas_point;
  canvas_class->describe = hl_listing_canvas_describe;
  canvas_class->scrolled = hl_listing_canvas_scrolled;

  g_signal_new ("follow", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_POINTER);
  g_signal_new ("narrow-changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);

  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
hl_listing_canvas_init (HlListingCanvas *self)
{
  self->hover.row = HL_NONE;
}

static void
remake_painter (HlListingCanvas *self)
{
  g_autoptr (PangoFontDescription) font = hl_theme_copy_font (GTK_WIDGET (self));

  g_clear_pointer (&self->painter, hl_listing_painter_free);
  if (self->listing != NULL)
    self->painter = hl_listing_painter_new (self->listing, self->highlighter, &self->style, font);
  set_hover (self, NULL);
  gtk_widget_queue_resize (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
set_cursor (HlListingCanvas *self, gint64 row, gboolean extend)
{
  self->cursor = CLAMP (row, 0, hl_listing_count_rows (self->listing) - 1);
  if (!extend)
    self->anchor = self->cursor;
  hl_canvas_announce (HL_CANVAS (self), hl_listing_describe_row (self->listing, self->cursor));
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
