#include "base/hl-memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#define LEAST_SIZE_FOR_HUGE_PAGES ((gsize)2 << 20)

gpointer
hl_prefer_huge_pages (gpointer block)
{
  gsize size = malloc_usable_size (block);
  /* The whole mapping, because one that is advised in part can no longer grow in place. */
  gsize offset = (guintptr)block % (gsize)sysconf (_SC_PAGESIZE);

  if (size >= LEAST_SIZE_FOR_HUGE_PAGES)
    madvise ((char *)block - offset, offset + size, MADV_HUGEPAGE);
  return block;
}

gpointer
hl_realloc_large (gpointer block, gsize size)
{
  return hl_prefer_huge_pages (g_realloc (block, size));
}

void
hl_array_reserve_large (GArray *array, guint n_more)
{
  guint length = array->len;

  hl_prefer_huge_pages (g_array_set_size (array, length + n_more)->data);
  g_array_set_size (array, length);
}

/* Left to itself, malloc () comes to keep ever larger blocks on its heap, where growing one means
 * copying it, and gives back to the system what the next range of a file needs again. */
void
hl_memory_init (void)
{
  mallopt (M_MMAP_THRESHOLD, 2 << 20);
  mallopt (M_TRIM_THRESHOLD, 8 << 20);
}
