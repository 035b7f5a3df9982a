/* Turns the calls of a Kuroko trace into costs. */

#pragma once

#include "formats/kuroko/hl-kuroko-trace.h"

/* Makes a part of each of TRACES (HlKurokoTrace). A function's own time is the time of the calls to
 * it less that of the calls it made. */
gboolean
hl_kuroko_add_costs (HlBuilder *builder, GPtrArray *traces, GArray *functions, GError **error);
/* Appends the file and start line to each name that several FUNCTIONS share. */
void hl_kuroko_tell_namesakes_apart (HlBuilder *builder, GArray *functions);
/* Whether some function's calls took longer than the calls to it. */
gboolean hl_kuroko_has_lost_frames (const HlKurokoTrace *trace, GArray *functions);
