#pragma once

#include <glib.h>

/* Requests to every running process that Callgrind records into the folder RAW. They block, and
 * fail if none answers. */

/* Has the counts so far written into the folder. */
gboolean hl_callgrind_request_dump (const char *raw, GError **error);
/* Forgets the counts so far, those in the folder too. A failure deletes nothing. */
gboolean hl_callgrind_request_zero (const char *raw, GError **error);

/* FALSE if some of those processes still run after the time limit. */
gboolean hl_callgrind_await_end (const char *raw, guint time_limit_ms);
