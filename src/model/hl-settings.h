#pragma once

#include <gio/gio.h>

/* A new handle on the application's settings, wherever the program is installed or built. */
GSettings *hl_settings_new (void);
