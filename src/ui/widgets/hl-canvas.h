/* The base of every chart on screen. */

#pragma once

#include "ui/widgets/hl-theme.h"

#define HL_TYPE_CANVAS (hl_canvas_get_type ())
G_DECLARE_DERIVABLE_TYPE (HlCanvas, hl_canvas, HL, CANVAS, GtkWidget)

/* What every chart on screen is drawn on. It scrolls in a GtkScrolledWindow, zooms, takes the
 * focus, follows the pointer, and shows tooltips and a context menu. It paints only what is seen.
 * Positions are in the widget.
 *
 * Signals:
 *   pointed ()    the pointer moved or left, or the picture moved under it
 */
struct _HlCanvasClass
{
  GtkWidgetClass parent_class;

  /* Lays out for this size, and calls hl_canvas_configure () for each direction that scrolls. */
  void (*fit) (HlCanvas *self, int width, int height);
  void (*paint) (HlCanvas *self, cairo_t *cr, const HlPalette *palette);

  /* The rest are optional. */

  /* The hit test, as "pointed". X and Y are negative once the pointer has left. */
  void (*point) (HlCanvas *self, double x, double y);
  /* Plain text for a tooltip, or NULL. It holds for AREA, which starts as a little around X and Y.
   */
  char *(*describe) (HlCanvas *self, int x, int y, gboolean by_keyboard, GdkRectangle *area);
  /* Any button. */
  void (*press) (HlCanvas *self, int n_presses, double x, double y, GtkGesture *gesture);
  /* The menu key. */
  void (*ask_for_menu) (HlCanvas *self);
  /* By Ctrl and the wheel, or by pinching. X and Y stay in place. */
  void (*zoom) (HlCanvas *self, double factor, double x, double y);
  void (*scrolled) (HlCanvas *self);
};

double hl_canvas_get_offset (HlCanvas *self, GtkOrientation orientation);
void hl_canvas_set_offset (HlCanvas *self, GtkOrientation orientation, double offset);
/* PAGE is the part of SIZE that is seen. The scrollbar keeps clear of the rest of the height. */
void hl_canvas_configure (HlCanvas *self, GtkOrientation orientation, double size, double page);
/* Scrolls as little as possible to show START up to END of the content. */
void hl_canvas_reveal (HlCanvas *self, GtkOrientation orientation, double start, double end);
/* For a picture that has moved. */
void hl_canvas_redraw (HlCanvas *self);
/* Fits the content anew, as after it was replaced. */
void hl_canvas_refit (HlCanvas *self);

/* Where the pointer last was. FALSE if it is outside, or dragging. */
gboolean hl_canvas_get_pointer (HlCanvas *self, graphene_point_t *point);
/* Tells a screen reader the focused item. Takes TEXT, which may be NULL. */
void hl_canvas_announce (HlCanvas *self, char *text);
/* With an arrow to TARGET, unless that is only a point. */
void hl_canvas_show_menu (HlCanvas *self, GMenuModel *menu, const GdkRectangle *target);
void hl_canvas_show_popover (HlCanvas *self, GtkWidget *popover, const GdkRectangle *target);

/* An action and its key. A list of them ends with a zeroed one. */
typedef struct
{
  const char *action;
  const char *trigger; /* as gtk_shortcut_trigger_parse_string () reads it */
  GtkWidgetActionActivateFunc activate;
} HlCanvasCommand;

/* The keys work while the canvas has the focus, and run actions of a widget around it. */
void hl_canvas_add_keys (HlCanvas *self, const HlCanvasCommand *commands);
/* The same, and makes the actions too, which get the canvas. Their names share one prefix. */
void hl_canvas_add_commands (HlCanvas *self, const HlCanvasCommand *commands);
