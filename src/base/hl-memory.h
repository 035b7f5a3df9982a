#pragma once

#include <glib.h>

/* Like g_realloc (), for a block that will be filled. A large one gets huge pages where the system
 * has them, which spares a page fault for every 4 KiB: a quarter of the time to read a profile. */
gpointer hl_realloc_large (gpointer block, gsize size);
/* The same for a BLOCK from g_malloc (), which is given back. */
gpointer hl_prefer_huge_pages (gpointer block);
/* And for room in an ARRAY that does not clear its elements. */
void hl_array_reserve_large (GArray *array, guint n_more);

/* Call it first in main (). */
void hl_memory_init (void);
