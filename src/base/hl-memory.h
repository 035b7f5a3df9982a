/* Tunes the allocator for large arrays that are filled once. */

#pragma once

#include <glib.h>

/* Call it first in main (). */
void hl_memory_init (void);
/* And this too, if some thread must never pause. */
void hl_memory_avoid_pauses (void);

/* Asks for the pages of SIZE bytes that are about to be written, and gives START back. One call
 * costs less than a page fault for every 4 KiB. Huge pages would cost less still, but not in a
 * virtual machine that hands its free memory back to the host. */
gpointer hl_prefault (gpointer start, gsize size);
/* For an array that has grown to USED of its ROOM bytes, by a step of at most STEP. Now and then
 * this has another thread ask for the pages that come next. */
#define HL_PREFAULT_AHEAD ((gsize)256 << 10)
#define HL_LEAST_FOR_AHEAD (8 * HL_PREFAULT_AHEAD)
void hl_prefault_later (gpointer start, gsize size);

static inline void
hl_prefault_ahead (gpointer array, gsize used, gsize step, gsize room)
{
  if (G_UNLIKELY (used % HL_PREFAULT_AHEAD < step) && used >= HL_LEAST_FOR_AHEAD
      && used + HL_PREFAULT_AHEAD < room)
    hl_prefault_later ((char *)array + used + HL_PREFAULT_AHEAD,
                       MIN (room - used - HL_PREFAULT_AHEAD, HL_PREFAULT_AHEAD));
}

/* Like g_new0 (), for an array of which most will be written. An untouched page would fault twice:
 * when it is read, and when it is written. */
#define hl_new_zeros(type, n) ((type *)hl_prefault (g_new0 (type, n), (n) * sizeof (type)))
/* Like g_array_set_size (), for an ARRAY that does not clear the elements that it gains. */
void hl_array_grow (GArray *array, guint n_more);
/* The same, but the length stays. */
void hl_array_reserve (GArray *array, guint n_more);

/* Appends an element, and gives it to be set, in a fifth of the time of g_array_append_val (). The
 * ARRAY must never grow in any other way. */
#define hl_array_push(array, type) ((type *)hl_array_push_any (array, sizeof (type)))

#define HL_PUSHES_PER_RESERVE 128
void hl_array_reserve_for_pushes (GArray *array);

static inline gpointer
hl_array_push_any (GArray *array, gsize size)
{
  if (G_UNLIKELY (array->len % HL_PUSHES_PER_RESERVE == 0))
    hl_array_reserve_for_pushes (array);
  return array->data + size * array->len++;
}
