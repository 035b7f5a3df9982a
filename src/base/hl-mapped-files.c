#include "base/hl-mapped-files.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

static struct sigaction before;
static gsize page_size;
static atomic_uint n_losses;

static void
replace_lost_page (int number, siginfo_t *info, void *context)
{
  int saved_errno = errno;
  char *page = (char *)info->si_addr - (guintptr)info->si_addr % page_size;

  if (info->si_code == BUS_ADRERR
      && mmap (page, page_size, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1,
               0)
             != MAP_FAILED)
    atomic_fetch_add (&n_losses, 1);
  else
    {
      sigaction (number, &before, NULL);
      raise (number);
    }
  errno = saved_errno;
}

void
hl_mapped_files_guard (void)
{
  static gsize is_guarding;

  if (g_once_init_enter (&is_guarding))
    {
      struct sigaction action = { .sa_sigaction = replace_lost_page, .sa_flags = SA_SIGINFO };

      page_size = (gsize)sysconf (_SC_PAGESIZE);
      sigaction (SIGBUS, &action, &before);
      g_once_init_leave (&is_guarding, 1);
    }
}

guint
hl_mapped_files_count_losses (void)
{
  return atomic_load (&n_losses);
}

void
hl_mapped_files_release (const guint8 *start, const guint8 *end)
{
  start -= (guintptr)start % (gsize)sysconf (_SC_PAGESIZE);
  madvise ((gpointer)start, end - start, MADV_DONTNEED);
}
