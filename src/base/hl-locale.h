#pragma once

#include <glib.h>

/* Adopts the user's locale and finds the translations. Call it first in main (). */
void hl_locale_init (void);
