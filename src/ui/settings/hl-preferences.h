/* The preferences window. */

#pragma once

#include <adwaita.h>

#define HL_TYPE_PREFERENCES (hl_preferences_get_type ())
G_DECLARE_FINAL_TYPE (HlPreferences, hl_preferences, HL, PREFERENCES, AdwPreferencesWindow)

void hl_preferences_start_event (HlPreferences *self);
