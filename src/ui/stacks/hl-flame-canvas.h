/* The canvas of the flame graph. */

#pragma once

#include "charts/stacks/hl-flame-picture.h"
#include "ui/widgets/hl-canvas.h"

#define HL_TYPE_FLAME_CANVAS (hl_flame_canvas_get_type ())
G_DECLARE_FINAL_TYPE (HlFlameCanvas, hl_flame_canvas, HL, FLAME_CANVAS, HlCanvas)

/* Shows PICTURE, whose width it sets, with MARKS. Its view owns and changes both. */
void hl_flame_canvas_bind (HlFlameCanvas *self, HlFlamePicture *picture, const HlFlameMarks *marks);
/* The frame at a point, or HL_NONE; the point under the middle of a frame. */
guint32 hl_flame_canvas_pick (HlFlameCanvas *self, const graphene_point_t *point);
graphene_point_t hl_flame_canvas_locate (HlFlameCanvas *self, guint32 frame);
/* Scrolls to FRAME, which may be HL_NONE, and N_ROWS below it, once the canvas has a size. */
void hl_flame_canvas_reveal (HlFlameCanvas *self, guint32 frame, guint n_rows);
