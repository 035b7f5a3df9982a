/* The arcs in a listing's gutter, and their key. */

#include <glib/gi18n.h>
#include <math.h>

#include "charts/source/hl-listing-painter-private.h"
#include "charts/hl-label-paint.h"

static void
set_stroke (cairo_t *cr, HlColor color, double width, gboolean is_backward, double dash_offset)
{
  hl_draw_set_color (cr, color);
  cairo_set_line_width (cr, width);
  cairo_set_dash (cr, (const double[]){ 6, 2.5 }, is_backward ? 2 : 0, dash_offset);
}

static void
paint_arrowhead (cairo_t *cr, double tip, double y, double size)
{
  cairo_move_to (cr, tip, y);
  cairo_line_to (cr, tip - size * 1.4, y - size);
  cairo_line_to (cr, tip - size * 1.4, y + size);
  cairo_fill (cr);
}

static void
paint_arc (HlListingPainter *self, const HlJumpArc *arc, HlColor color, double width)
{
  cairo_t *cr = self->cr;
  gboolean is_backward = arc->to < arc->from;
  guint32 lane = arc->lane != HL_NONE ? arc->lane : self->listing->n_lanes - 1;
  double tip = self->code_x - 3, head = self->unit * 0.17 + width * 0.45;
  double x = round (tip - self->unit * 0.8 - lane * self->lane_width) + fmod (width, 2) / 2;
  double radius = is_backward ? -4 : 4;

  /* Arrivals are above a row's middle and departures below, so that one row can have both. */
  double from = hl_listing_painter_get_row_y (self, arc->from) + round (self->row_height * 0.68);
  double to = hl_listing_painter_get_row_y (self, arc->to) + round (self->row_height * 0.36);
  double start = CLAMP (from, -20, self->viewport->height + 20) + fmod (width, 2) / 2;
  double end = CLAMP (to, -20, self->viewport->height + 20) + fmod (width, 2) / 2;
  HlListingHit hit = {
    .area
    = { x - self->lane_width / 2, MIN (start, end) - 3, self->lane_width, fabs (end - start) + 6 },
    .note = arc->owner,
    .row = arc->from,
    .target = arc->to,
  };

  set_stroke (cr, color, width, FALSE, 0);
  cairo_move_to (cr, tip - 3, start);
  cairo_line_to (cr, x + 4, start);
  cairo_curve_to (cr, x + 2, start, x, start + radius / 2, x, start + radius);
  cairo_move_to (cr, x, end - radius);
  cairo_curve_to (cr, x, end - radius / 2, x + 2, end, x + 4, end);
  cairo_line_to (cr, tip - head, end);
  cairo_stroke (cr);

  /* Dashes count from the target, so that those of merged arcs coincide and do not crawl. */
  set_stroke (cr, color, width, is_backward, fmod (fabs (end - to), 8.5));
  cairo_move_to (cr, x, end - radius);
  cairo_line_to (cr, x, start + radius);
  cairo_stroke (cr);
  cairo_arc (cr, tip - 3, start, width / 2 + 1, 0, 2 * G_PI);
  cairo_fill (cr);
  paint_arrowhead (cr, tip, end, head);

  if (arc->lane == HL_NONE)
    return;
  g_array_append_val (self->hits, hit);
  hit.area = (cairo_rectangle_t){ x, (arc->fans_out ? end : start) - 4, tip - x, 8 };
  g_array_append_val (self->hits, hit);
}

static gboolean
is_arc_hovered (const HlListingPainter *self, const HlJumpArc *arc)
{
  const HlListingHit *hover = self->viewport->hover;

  if (hover == NULL || hover->note == NULL)
    return hover != NULL && hover->row == arc->from && hover->target == arc->to;
  if (hover->note->kind == HL_NOTE_ARM)
    return arc->owner == hover->note->arm.origin && arc->to == hover->row;
  return arc->owner == hover->note && (hover->target == HL_NONE || hover->target == arc->to);
}

void
hl_listing_painter_paint_arcs (HlListingPainter *self, guint32 first, guint32 last)
{
  const GArray *arcs = self->listing->arcs;
  const HlListingViewport *viewport = self->viewport;
  double widest = MAX (2, round (self->lane_width * 0.5));
  gboolean has_hover = FALSE;

  for (guint i = 0; viewport->hover != NULL && i < arcs->len; i++)
    has_hover |= is_arc_hovered (self, &g_array_index (arcs, HlJumpArc, i));

  cairo_save (self->cr);
  for (int is_on_top = FALSE; is_on_top <= has_hover; is_on_top++)
    for (guint i = arcs->len; i-- > 0;)
      {
        const HlJumpArc *arc = &g_array_index (arcs, HlJumpArc, i);
        double weight = sqrt (hl_share (arc->count, g_array_index (arcs, HlJumpArc, 0).count));
        HlColor color = hl_palette_jump (self->palette, arc->to < arc->from);
        double fade = self->palette->is_high_contrast ? 0 : 0.35 * (1 - sqrt (weight));

        if (MAX (arc->from, arc->to) < first || MIN (arc->from, arc->to) > last
            || is_arc_hovered (self, arc) != is_on_top || (arc->lane == HL_NONE && !is_on_top))
          continue;
        if (has_hover)
          fade = is_on_top ? 0 : 0.75;
        paint_arc (self, arc, hl_color_mix (color, self->palette->background, fade),
                   round (1 + (widest - 1) * weight) + is_on_top);
      }
  cairo_restore (self->cr);
}

void
hl_listing_painter_paint_key (HlListingPainter *self, double left, double right)
{
  const char *texts[] = { _ ("jumps down"), _ ("jumps up"), _ ("falls through") };
  double y = round (self->header_height / 2), x = left, sample = 15;
  double width = 0;

  if (!hl_profile_has (self->listing->projection->profile, HL_HAS_BRANCHES))
    return;
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    width += sample + 5 + hl_draw_measure_text (self->words, texts[i]) + self->unit;
  if (left + width - self->unit > right)
    return;

  cairo_save (self->cr);
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      double text_width = hl_draw_measure_text (self->words, texts[i]);

      set_stroke (self->cr,
                  i < 2 ? hl_palette_jump (self->palette, i == 1) : hl_palette_fall (self->palette),
                  i < 2 ? 4 : 8, i == 1, 0);
      cairo_move_to (self->cr, round (x), y);
      cairo_rel_line_to (self->cr, sample, 0);
      cairo_stroke (self->cr);
      hl_draw_set_color (self->cr, self->palette->dim_text);
      hl_draw_text (self->cr, self->words, texts[i], x + sample + 5, round (y - self->unit / 2),
                    text_width + 1, PANGO_ALIGN_LEFT);
      x += sample + 5 + text_width + self->unit;
    }
  cairo_restore (self->cr);
}
