#include "base/hl-memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#define LEAST_PREFAULT ((gsize)32 << 10)
#define PUSHES_PER_PREFAULT 8192

/* Left to itself, malloc () comes to keep ever larger blocks on its heap, where growing one means
 * copying it, and gives back to the system what the next range of a file needs again. */
void
hl_memory_init (void)
{
  mallopt (M_MMAP_THRESHOLD, 2 << 20);
  mallopt (M_TRIM_THRESHOLD, 8 << 20);
}

/* Small blocks would be merged only later, a million at once, by whichever thread comes next. */
void
hl_memory_avoid_pauses (void)
{
  mallopt (M_MXFAST, 0);
}

gpointer
hl_prefault (gpointer start, gsize size)
{
  if (size >= LEAST_PREFAULT)
    {
      gsize offset = (guintptr)start % (gsize)sysconf (_SC_PAGESIZE);

      madvise ((char *)start - offset, offset + size, MADV_POPULATE_WRITE);
    }
  return start;
}

void
hl_array_grow (GArray *array, guint n_more)
{
  gsize size = g_array_get_element_size (array), length = array->len;

  if (n_more > 0)
    hl_prefault (g_array_set_size (array, array->len + n_more)->data + length * size,
                 n_more * size);
}

void
hl_array_reserve (GArray *array, guint n_more)
{
  hl_array_grow (array, n_more);
  g_array_set_size (array, array->len - n_more);
}

void
hl_array_reserve_for_pushes (GArray *array)
{
  gboolean is_due = array->len > 0 && array->len % PUSHES_PER_PREFAULT == 0;

  hl_array_reserve (array, is_due ? PUSHES_PER_PREFAULT : HL_PUSHES_PER_RESERVE);
}
