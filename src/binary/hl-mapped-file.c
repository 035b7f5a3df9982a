#include "binary/hl-mapped-file.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hl-file.h"

/* In microseconds. The times of files advance in ticks, and archives keep them to two seconds. */
#define TICK 20000
#define ARCHIVE_TICK (2 * G_USEC_PER_SEC)

gint64
hl_file_get_modified (const char *path)
{
  struct stat status;

  return path != NULL && stat (path, &status) == 0
             ? status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000
             : 0;
}

gboolean
hl_mapped_file_has_inode (const HlMappedFile *self, const char *path)
{
  guint64 size;
  gint64 modified;
  int fd = hl_file_open_regular (path, &size, &modified, NULL);
  guint32 generation[2] = { 0 }; /* file systems write an int or a long */
  struct stat status;
  gboolean is_same;

  if (fd < 0)
    return FALSE;
  /* Overlays put the number of their layer into the upper bits. */
  is_same = fstat (fd, &status) == 0 && (guint32)status.st_ino == (guint32)self->inode
            && (self->generation == 0 || ioctl (fd, FS_IOC_GETVERSION, generation) != 0
                || generation[0] == (guint32)self->generation);
  close (fd);
  return is_same;
}

gboolean
hl_mapped_file_predates (const HlMappedFile *self, const char *path)
{
  return self->not_after != 0
         && hl_file_get_modified (path)
                > self->not_after + (self->not_after % G_USEC_PER_SEC == 0 ? ARCHIVE_TICK : TICK);
}

static gboolean
are_one_file (const char *first, const char *second)
{
  struct stat a, b;

  return stat (first, &a) == 0 && stat (second, &b) == 0 && a.st_dev == b.st_dev
         && a.st_ino == b.st_ino;
}

gboolean
hl_mapped_file_fits (const HlMappedFile *self,
                     const char *path,
                     const HlElf *elf,
                     gboolean is_given)
{
  if (elf->path == NULL)
    return TRUE;
  if (!is_given)
    return (self->inode == 0 || hl_mapped_file_has_inode (self, elf->path))
           && !hl_mapped_file_predates (self, elf->path);
  return (self->length == 0 || hl_elf_could_map (elf, self->length))
         && !(self->is_local && are_one_file (path, elf->path)
              && hl_mapped_file_predates (self, elf->path));
}
