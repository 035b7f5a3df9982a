#include "base/hl-memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#define LEAST_SIZE_FOR_HUGE_PAGES ((gsize)3 << 20)

gpointer
hl_realloc_large (gpointer block, gsize size)
{
  block = g_realloc (block, size);
  if (size >= LEAST_SIZE_FOR_HUGE_PAGES)
    {
      /* The whole mapping, because one that is advised in part can no longer grow in place. */
      gsize offset = (guintptr)block % (gsize)sysconf (_SC_PAGESIZE);

      madvise ((char *)block - offset, offset + malloc_usable_size (block), MADV_HUGEPAGE);
    }
  return block;
}
