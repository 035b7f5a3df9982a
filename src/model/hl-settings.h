/* The application's stored settings. */

#pragma once

#include <gio/gio.h>

/* A new handle on the application's settings, wherever the program is installed or built. Where
 * they cannot be written, changes last until the program ends. */
GSettings *hl_settings_new (void);
/* Without the schema, hl_settings_new () would abort. */
gboolean hl_settings_check_schema (GError **error);
