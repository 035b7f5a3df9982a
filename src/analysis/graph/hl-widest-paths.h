/* Finds the paths through a call graph whose cheapest call costs most. */

#pragma once

#include "analysis/hl-call-costs.h"

/* A spanning forest of the heaviest calls: each function hangs under the caller that matters most
 * to it among those that were reached before it. */
typedef struct
{
  guint32 *parent; /* by function; HL_NONE for a root, or if it was not reached */
  guint32 *order;  /* the functions reached, parents first */
  guint32 n_reached;
} HlWidestPaths;

/* Grows from START, or for HL_NONE from where the program starts, over the functions with an
 * inclusive cost that may reach FLOOR. It never leads on from those flagged in STOPS, which may be
 * NULL. */
void hl_widest_paths_init (HlWidestPaths *self,
                           const HlCallCosts *call_costs,
                           guint32 start,
                           HlCost floor,
                           const guint8 *stops);
void hl_widest_paths_clear (HlWidestPaths *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlWidestPaths, hl_widest_paths_clear)
