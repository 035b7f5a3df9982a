#include "ui/widgets/hl-picture-canvas.h"

#include "charts/hl-draw.h"

struct _HlPictureCanvas
{
  HlZoomCanvas parent_instance;

  const HlPictureSource *source;
  gpointer owner;
};

G_DEFINE_FINAL_TYPE (HlPictureCanvas, hl_picture_canvas, HL_TYPE_ZOOM_CANVAS)

static void
hl_picture_canvas_fit (HlCanvas *canvas, int width, int height)
{
  HlPictureCanvas *self = HL_PICTURE_CANVAS (canvas);

  self->source->fit (self->owner, width, height);
}

static void
hl_picture_canvas_paint (HlCanvas *canvas, cairo_t *cr, const HlPalette *palette)
{
  HlPictureCanvas *self = HL_PICTURE_CANVAS (canvas);

  hl_draw_set_color (cr, palette->background);
  cairo_paint (cr);
  self->source->paint (self->owner, cr, palette);
}

static void
hl_picture_canvas_scrolled (HlCanvas *canvas)
{
  HlPictureCanvas *self = HL_PICTURE_CANVAS (canvas);

  if (self->source != NULL && self->source->scrolled != NULL)
    self->source->scrolled (self->owner);
}

static void
hl_picture_canvas_class_init (HlPictureCanvasClass *klass)
{
  HL_CANVAS_CLASS (klass)->fit = hl_picture_canvas_fit;
  HL_CANVAS_CLASS (klass)->paint = hl_picture_canvas_paint;
  HL_CANVAS_CLASS (klass)->scrolled = hl_picture_canvas_scrolled;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
hl_picture_canvas_init (HlPictureCanvas *self)
{
}

void
hl_picture_canvas_set_source (HlPictureCanvas *self, const HlPictureSource *source, gpointer owner)
{
  self->source = source;
  self->owner = owner;
}
