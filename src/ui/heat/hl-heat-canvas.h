/* Shows a heat table, with a cursor that the keys and the pointer move. What is done at the cursor
 * is up to the "heat" actions of the view around it.
 *
 * Signals:
 *   cursor-moved ()
 */

#pragma once

#include "charts/heat/hl-heat-layout.h"
#include "ui/widgets/hl-canvas.h"

#define HL_TYPE_HEAT_CANVAS (hl_heat_canvas_get_type ())
G_DECLARE_FINAL_TYPE (HlHeatCanvas, hl_heat_canvas, HL, HEAT_CANVAS, HlCanvas)

/* Takes LAYOUT, which may be NULL. The cursor stays on its thread if that remains. */
void hl_heat_canvas_set_layout (HlHeatCanvas *self, HlHeatLayout *layout);
void hl_heat_canvas_set_menu (HlHeatCanvas *self, GMenuModel *menu);
/* Highlights the rows of FUNCTION, and with REVEAL scrolls to the first. */
void hl_heat_canvas_set_function (HlHeatCanvas *self, guint32 function, gboolean reveal);
void hl_heat_canvas_scroll_to_top (HlHeatCanvas *self);

HlHeatSpot hl_heat_canvas_get_cursor (HlHeatCanvas *self);
/* Moves the cursor as near to SPOT as the table allows, and scrolls to it. */
void hl_heat_canvas_move_cursor (HlHeatCanvas *self, HlHeatSpot spot);
