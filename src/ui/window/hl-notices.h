/* The banners over a profile: its warnings, the side files it lacks, a change on disk, the progress
 * of a reload, and what failed. */

#pragma once

#include <adwaita.h>

#include "model/hl-session.h"

#define HL_TYPE_NOTICES (hl_notices_get_type ())
G_DECLARE_FINAL_TYPE (HlNotices, hl_notices, HL, NOTICES, GtkBox)

GtkWidget *hl_notices_new (HlSession *session);

/* Sets BAR and LABEL to what SESSION is reading, which must be something. */
void hl_show_progress (HlSession *session, GtkLabel *label, GtkProgressBar *bar);