/* Leads from a projection's costs to the program's own functions. */

#pragma once

#include "analysis/hl-projection.h"

/* These go by what the user has said, too. FILE may be NULL. */
gboolean hl_projection_is_system_file (const HlProjection *self, const char *file);
gboolean
hl_projection_is_system_place (const HlProjection *self, guint32 function, const char *file);

/* The callee that has half of FUNCTION's cost, and so is the better thing to name; or HL_NONE. */
guint32 hl_projection_find_main_callee (const HlProjection *self, guint32 function);
/* Whether a system function spends its cost back in the program, as the C library's start-up code
 * does in main (). */
gboolean hl_projection_leads_back (const HlProjection *self, guint32 function);

/* The own function that causes most cost, itself and in the system code that it calls. Without one,
 * the hottest that is not the kernel's or an engine's. HL_NONE if no function is present. */
guint32 hl_projection_find_culprit (const HlProjection *self);
