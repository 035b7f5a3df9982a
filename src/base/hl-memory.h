#pragma once

#include <glib.h>

/* Like g_realloc (), for a block that will be filled. A large one gets huge pages where the system
 * has them, which spares a page fault for every 4 KiB: a quarter of the time to read a profile. */
gpointer hl_realloc_large (gpointer block, gsize size);
