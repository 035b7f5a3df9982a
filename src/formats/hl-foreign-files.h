/* Names the kinds of file that Heatline knows but does not read. */

#pragma once

#include <glib.h>

/* For a known kind of file that Heatline does not read: what it is and what to do, translated.
 * Otherwise NULL. HEAD is followed by a NUL. */
const char *hl_foreign_file_describe (const char *head, gsize length);
