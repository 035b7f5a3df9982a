/* Stable sorts for large arrays, where GLib's merge sort takes too long. */

#pragma once

#include <glib.h>

typedef struct
{
  guint64 high;
  guint64 low;
} HlSortKey;

typedef HlSortKey (*HlSortKeyFunc) (gconstpointer item, gpointer data);

/* Memory that sorts share, since getting it from the system takes as long as sorting. */
typedef struct
{
  char *bytes;
  gsize size;
} HlSortRoom;

/* Like g_qsort_with_data (). An item with a lower key must also be the first by COMPARE, which is
 * then asked only about those with equal keys, and may be NULL. ROOM may be NULL; it starts zeroed,
 * and its bytes are the caller's to free. */
void hl_sort_by_key (gpointer items,
                     gsize n,
                     gsize size,
                     HlSortKeyFunc get_key,
                     GCompareDataFunc compare,
                     gpointer data,
                     HlSortRoom *room);

/* Like g_array_sort (), which takes its time and a copy of ARRAY even if nothing moves. */
G_ALWAYS_INLINE static inline void
hl_array_sort (GArray *array, GCompareFunc compare)
{
  gsize size = g_array_get_element_size (array);

  for (guint i = 1; i < array->len; i++)
    if (compare (array->data + (i - 1) * size, array->data + i * size) > 0)
      {
        g_array_sort (array, compare);
        return;
      }
}
