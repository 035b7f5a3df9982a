/* The welcome page's recordings, by program: to open one, compare two, or move some to the trash.
 * It is hidden while there are none. */

#pragma once

#include <adwaita.h>

#define HL_TYPE_RECORDINGS_LIST (hl_recordings_list_get_type ())
G_DECLARE_FINAL_TYPE (HlRecordingsList, hl_recordings_list, HL, RECORDINGS_LIST, GtkBox)

void hl_recordings_list_refresh (HlRecordingsList *self);
/* Stops reading recordings for their totals. */
void hl_recordings_list_rest (HlRecordingsList *self);
