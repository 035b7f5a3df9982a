/* The base of the views that draw functions on a canvas. */

#pragma once

#include "charts/hl-function-look.h"
#include "model/hl-job.h"
#include "ui/hl-view.h"
#include "ui/widgets/hl-canvas.h"

#define HL_TYPE_CANVAS_VIEW (hl_canvas_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (HlCanvasView, hl_canvas_view, HL, CANVAS_VIEW, HlView)

/* A view that draws functions on a canvas. It has the tool bar, search, legend, the card that
 * describes what the pointer is on, and the context menu with its "canvas.…" actions. Positions are
 * in the canvas. */
struct _HlCanvasViewClass
{
  HlViewClass parent_class;

  const char *empty_title; /* marked with N_ () */

  /* Highlights what is at POINT, which may be NULL, and describes it; NULL for nothing. */
  char *(*hover) (HlCanvasView *self, const graphene_point_t *point);
  /* N_PRESS is 0 when a menu is about to open there. */
  void (*click) (HlCanvasView *self, const graphene_point_t *point, int n_press);
  /* Where the keyboard's cursor is. */
  graphene_point_t (*locate) (HlCanvasView *self);
  /* Highlights the search's matches, and sums them up in a few words; NULL if there are none. With
   * a STEP of 1 or -1, it also selects the next or previous one. */
  char *(*search) (HlCanvasView *self, int step);
};

/* CONTENT is CANVAS, or holds it. MENU becomes the first section of the context menu. */
void hl_canvas_view_set_parts (HlCanvasView *self,
                               GtkWidget *tools,
                               GtkWidget *zoom_tools,
                               GtkWidget *content,
                               GtkWidget *canvas,
                               GMenuModel *menu);

/* Starts a job for a new picture; the old one stays meanwhile. Its end must call one of the two
 * functions that follow. */
void hl_canvas_view_start (HlCanvasView *self, const HlJobKind *kind, gpointer input);
/* Takes what LEGEND holds. NOTE has a sentence a line, the most important first. */
void hl_canvas_view_show_picture (HlCanvasView *self, HlLegend *legend, const char *note);
void hl_canvas_view_show_error (HlCanvasView *self, const GError *error);

void hl_canvas_view_copy_style (HlCanvasView *self, HlLabelStyle *style);
const char *hl_canvas_view_get_search (HlCanvasView *self);
void hl_canvas_view_end_hover (HlCanvasView *self);
/* Whether the function indexes of PROJECTION, which may be NULL, are still those of the view. */
gboolean hl_canvas_view_shares_indexes (HlCanvasView *self, const HlProjection *projection);

void hl_canvas_view_class_install_commands (HlCanvasViewClass *klass,
                                            const HlCanvasCommand *commands);
/* Of an action that ends in ".up", ".down", ".left" or ".right". */
GtkDirectionType hl_canvas_parse_direction (const char *action);
