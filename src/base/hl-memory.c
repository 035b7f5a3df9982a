#include "base/hl-memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/hl-parallel.h"

#define LEAST_PREFAULT ((gsize)32 << 10)
#define PREFAULT_PIECE ((gsize)1 << 20)
#define BYTES_PER_STEP 16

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

typedef struct
{
  char *start;
  gsize size;
} Pages;

static void
populate (guint item, guint worker, gpointer data)
{
  const Pages *pages = data;
  gsize done = item * PREFAULT_PIECE;

  madvise (pages->start + done, MIN (pages->size - done, PREFAULT_PIECE), MADV_POPULATE_WRITE);
}

gpointer
hl_prefault (gpointer start, gsize size)
{
  if (size >= LEAST_PREFAULT)
    {
      gsize offset = (guintptr)start % (gsize)sysconf (_SC_PAGESIZE);
      Pages pages = { (char *)start - offset, offset + size };

      hl_parallel_for ((guint)((pages.size - 1) / PREFAULT_PIECE + 1), size / BYTES_PER_STEP,
                       populate, &pages);
    }
  return start;
}

static void
populate_later (gpointer data, gpointer unused)
{
  g_autofree Pages *pages = data;

  hl_prefault (pages->start, pages->size);
}

/* The array may have moved by then, which does no harm: no byte is changed. */
void
hl_prefault_later (gpointer start, gsize size)
{
  static GThreadPool *pool;

  if (g_once_init_enter (&pool))
    g_once_init_leave (&pool, g_thread_pool_new (populate_later, NULL, 1, TRUE, NULL));
  g_thread_pool_push (pool, g_memdup2 (&(Pages){ start, size }, sizeof (Pages)), NULL);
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
  gsize size = g_array_get_element_size (array), length = array->len;
  gsize n_more = length * size < HL_LEAST_FOR_AHEAD ? 0 : 2 * HL_PREFAULT_AHEAD / size;

  g_array_set_size (array, (guint)(length + n_more + HL_PUSHES_PER_RESERVE));
  hl_prefault_ahead (array->data, length * size, HL_PUSHES_PER_RESERVE * size, array->len * size);
  g_array_set_size (array, (guint)length);
}
