#include "ui/stacks/hl-flame-canvas.h"

#include <math.h>

#define MARGIN 6

struct _HlFlameCanvas
{
  HlCanvas parent_instance;

  HlFlamePicture *picture;
  const HlFlameMarks *marks;
  double reveal_start; /* what is yet to be scrolled to */
  double reveal_end;   /* 0 for nothing */
};

G_DEFINE_FINAL_TYPE (HlFlameCanvas, hl_flame_canvas, HL_TYPE_CANVAS)

static double
get_top (HlFlameCanvas *self)
{
  return MARGIN - round (hl_canvas_get_offset (HL_CANVAS (self), GTK_ORIENTATION_VERTICAL));
}

static void
reveal (HlFlameCanvas *self)
{
  if (self->reveal_end == 0 || gtk_widget_get_height (GTK_WIDGET (self)) == 0)
    return;
  hl_canvas_reveal (HL_CANVAS (self), GTK_ORIENTATION_VERTICAL, self->reveal_start,
                    self->reveal_end);
  self->reveal_end = 0;
}

static void
hl_flame_canvas_fit (HlCanvas *canvas, int width, int height)
{
  HlFlamePicture *picture = HL_FLAME_CANVAS (canvas)->picture;
  guint32 n_rows = picture->flame != NULL ? picture->flame->n_rows : 0;

  picture->width = MAX (width - 2 * MARGIN, 1);
  hl_canvas_configure (canvas, GTK_ORIENTATION_VERTICAL, n_rows * picture->row_height + 2 * MARGIN,
                       height);
  reveal (HL_FLAME_CANVAS (canvas));
}

static void
hl_flame_canvas_paint (HlCanvas *canvas, cairo_t *cr, const HlPalette *palette)
{
  HlFlameCanvas *self = HL_FLAME_CANVAS (canvas);

  hl_draw_set_color (cr, palette->background);
  cairo_paint (cr);
  cairo_translate (cr, MARGIN, get_top (self));
  if (self->picture->flame != NULL)
    hl_flame_picture_paint (self->picture, cr, palette, self->marks);
}

static void
hl_flame_canvas_class_init (HlFlameCanvasClass *klass)
{
  HL_CANVAS_CLASS (klass)->fit = hl_flame_canvas_fit;
  HL_CANVAS_CLASS (klass)->paint = hl_flame_canvas_paint;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
hl_flame_canvas_init (HlFlameCanvas *self)
{
}

void
hl_flame_canvas_bind (HlFlameCanvas *self, HlFlamePicture *picture, const HlFlameMarks *marks)
{
  self->picture = picture;
  self->marks = marks;
}

guint32
hl_flame_canvas_pick (HlFlameCanvas *self, const graphene_point_t *point)
{
  return hl_flame_picture_pick (self->picture, point->x - MARGIN, point->y - get_top (self));
}

graphene_point_t
hl_flame_canvas_locate (HlFlameCanvas *self, guint32 index)
{
  const HlFlameFrame *frame;

  if (index == HL_NONE)
    return GRAPHENE_POINT_INIT (MARGIN, MARGIN);
  frame = &self->picture->flame->frames[index];
  return GRAPHENE_POINT_INIT (MARGIN + (frame->x + frame->width / 2) * self->picture->width,
                              get_top (self) + (frame->row + 1) * self->picture->row_height);
}

void
hl_flame_canvas_reveal (HlFlameCanvas *self, guint32 frame, guint n_rows)
{
  self->reveal_end = 0;
  if (frame == HL_NONE)
    return;
  self->reveal_start = self->picture->flame->frames[frame].row * self->picture->row_height;
  self->reveal_end = self->reveal_start + (n_rows + 1) * self->picture->row_height + 2 * MARGIN;
  reveal (self);
}
