/* The user's language, for messages and for the names that Heatline makes up. */

#pragma once

#include <glib.h>

/* Adopts the user's locale and finds the translations. Call it in main (), before any thread
 * starts. */
void hl_locale_init (void);

/* Heatline makes up names such as "thread 2" and "<other>". Options take them as they are, so only
 * the window has them translated. */
void hl_locale_enable_names (void);
/* NAME, translated if it is one of those; NULL for NULL. */
char *hl_locale_translate_name (const char *name);
