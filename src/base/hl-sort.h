/* Stable sorts for large arrays, where GLib's merge sort takes too long. */

#pragma once

#include <glib.h>
#include <string.h>

#include "base/hl-types.h"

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
 * then asked only about those with equal keys, on any thread, and may be NULL. ROOM may be NULL; it
 * starts zeroed, and its bytes are the caller's to free. */
void hl_sort_by_key (gpointer items,
                     gsize n,
                     gsize size,
                     HlSortKeyFunc get_key,
                     GCompareDataFunc compare,
                     gpointer data,
                     HlSortRoom *room);

static inline int
hl_compare_uint64 (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (*(const guint64 *)a, *(const guint64 *)b);
}

/* Like g_array_sort (), but far quicker if each element is near its place, as in a file. */
#define hl_array_sort(array, type, compare)                                                        \
  hl_array_sort_any (array, sizeof (type), &(type){ 0 }, compare)

G_ALWAYS_INLINE static inline void
hl_array_sort_any (GArray *array, gsize size, gpointer spare, GCompareFunc compare)
{
  const gint64 moves_per_element = 64;
  gint64 n_moves_left = moves_per_element * moves_per_element;
  char *first = array->data;

  for (guint i = 1, n = array->len; i < n; i++, n_moves_left += moves_per_element)
    {
      gsize at = i;

      if (compare (first + (at - 1) * size, first + at * size) <= 0)
        continue;
      if (n_moves_left < 0)
        {
          g_array_sort (array, compare);
          return;
        }
      memcpy (spare, first + at * size, size);
      for (; at > 0 && compare (first + (at - 1) * size, spare) > 0; at--, n_moves_left--)
        memcpy (first + at * size, first + (at - 1) * size, size);
      memcpy (first + at * size, spare, size);
    }
}
