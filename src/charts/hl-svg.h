/* Cairo's SVG has outlines for text, and no tooltips. So text and titles are collected while a
 * chart is painted, and written on top of cairo's shapes. On other surfaces these functions do
 * nothing. */

#pragma once

#include <pango/pangocairo.h>

cairo_surface_t *hl_svg_surface_new (double width, double height);
/* Finishes SURFACE. */
GString *hl_svg_surface_get_document (cairo_surface_t *surface);

gboolean hl_svg_is_target (cairo_t *cr);

/* LAYOUT in the current colour, with its top left at X and Y. */
void hl_svg_add_text (cairo_t *cr, PangoLayout *layout, double x, double y);
/* Hides what the last text has to the right of X. A shape cannot cover it. */
void hl_svg_cut_text (cairo_t *cr, double x);

/* Takes TITLE, the tooltip of BOX and of the text that is drawn in BOX next. */
void hl_svg_take_title (cairo_t *cr, cairo_rectangle_t box, char *title);
/* The same, but TITLE is evaluated only for an SVG. */
#define HL_SVG_TITLE(cr, box, title)                                                               \
  (hl_svg_is_target (cr) ? hl_svg_take_title (cr, box, title) : (void)0)
