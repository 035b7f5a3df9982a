/* The page of a window without a profile: the ways to open one, the recordings, and the recent
 * ones. */

#pragma once

#include <adwaita.h>

#define HL_TYPE_WELCOME (hl_welcome_get_type ())
G_DECLARE_FINAL_TYPE (HlWelcome, hl_welcome, HL, WELCOME, AdwBin)
