/* Small print that takes what room is left. It shows as many of its sentences as fit, and never a
 * part of one. In its "text" property, each sentence is a line. */

#pragma once

#include "ui/widgets/hl-theme.h"

#define HL_TYPE_NOTE_BAR (hl_note_bar_get_type ())
G_DECLARE_FINAL_TYPE (HlNoteBar, hl_note_bar, HL, NOTE_BAR, GtkWidget)

void hl_note_bar_set_text (HlNoteBar *self, const char *text);
