#include "record/profilers/hl-heaptrack-pipe.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gstdio.h>

#include "base/hl-child.h"
#include "base/hl-output.h"
#include "base/hl-strv.h"

struct _HlHeaptrackPipe
{
  char *path; /* of the recording */
  int writer; /* ours, so that the interpreter waits for the program's */
  int interpreted;
  GSubprocess *interpreter;
  GThread *compressor;
  gboolean has_allocations;
  int failure; /* an errno */
};

/* NAME among the private files of the heaptrack on the PATH. */
static char *
find_file (const char *name)
{
  static const char *const folders[] = { "lib", "lib64" };
  g_autofree char *script = g_find_program_in_path ("heaptrack");
  g_autofree char *real = script != NULL ? realpath (script, NULL) : NULL;

  for (gsize i = 0; real != NULL && i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree char *tail = g_build_filename ("..", "..", folders[i], "heaptrack", name, NULL);
      g_autofree char *path = g_canonicalize_filename (tail, real);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer (&path);
    }
  return NULL;
}

char *
hl_heaptrack_find_library (void)
{
  return find_file ("libheaptrack_preload.so");
}

/* It reads to the end even after a failure, since the program would block otherwise. */
static gpointer
compress (gpointer data)
{
  HlHeaptrackPipe *self = data;
  struct archive *archive = archive_write_new ();
  struct archive_entry *entry = archive_entry_new ();
  char buffer[1 << 16];
  gboolean is_sound;
  gssize length;

  archive_write_set_format_raw (archive);
  archive_write_add_filter_zstd (archive);
  archive_entry_set_filetype (entry, AE_IFREG);
  is_sound = archive_write_open_filename (archive, self->path) == ARCHIVE_OK
             && archive_write_header (archive, entry) == ARCHIVE_OK;
  while ((length = TEMP_FAILURE_RETRY (read (self->interpreted, buffer, sizeof buffer))) > 0)
    {
      self->has_allocations = self->has_allocations || memmem (buffer, (gsize)length, "\n+", 2);
      is_sound = is_sound && archive_write_data (archive, buffer, (gsize)length) == length;
    }
  if (!is_sound || archive_write_close (archive) != ARCHIVE_OK)
    self->failure = archive_errno (archive) > 0 ? archive_errno (archive) : EIO;
  archive_entry_free (entry);
  archive_write_free (archive);
  return NULL;
}

static void
close_fd (int *fd)
{
  if (*fd >= 0)
    close (*fd);
  *fd = -1;
}

HlHeaptrackPipe *
hl_heaptrack_pipe_new (const char *folder, GError **error)
{
  g_autoptr (HlHeaptrackPipe) self = g_new0 (HlHeaptrackPipe, 1);
  g_autofree char *fifo = g_build_filename (folder, HL_HEAPTRACK_PIPE_NAME, NULL);
  g_autofree char *interpreter = find_file ("libexec/heaptrack_interpret");
  /* It would fetch debug information. */
  g_auto (GStrv) environment = g_environ_unsetenv (g_get_environ (), "DEBUGINFOD_URLS");
  HlChildStreams streams = { -1, -1, g_open ("/dev/null", O_WRONLY | O_CLOEXEC, 0), TRUE };
  int ends[2] = { -1, -1 };

  self->path = g_build_filename (folder, "heaptrack.zst", NULL);
  self->writer = mkfifo (fifo, 0600) == 0 ? g_open (fifo, O_RDWR | O_CLOEXEC, 0) : -1;
  if (self->writer < 0 || (streams.input = g_open (fifo, O_RDONLY | O_CLOEXEC, 0)) < 0)
    hl_output_refuse (fifo, g_strerror (errno), error);
  else if (g_unix_open_pipe (ends, FD_CLOEXEC, error))
    {
      streams.output = ends[1];
      self->interpreter = hl_child_start (HL_STRV (interpreter ?: "heaptrack_interpret"), NULL,
                                          environment, &streams, error);
    }
  self->interpreted = ends[0];
  close_fd (&streams.input);
  close_fd (&streams.output);
  close_fd (&streams.errors);
  if (self->interpreter == NULL)
    return NULL;
  self->compressor = g_thread_new ("heaptrack", compress, self);
  return g_steal_pointer (&self);
}

gboolean
hl_heaptrack_pipe_close (HlHeaptrackPipe *self, gboolean is_left, GError **error)
{
  close_fd (&self->writer);
  if (self->compressor != NULL && is_left)
    g_subprocess_force_exit (self->interpreter);
  g_clear_pointer (&self->compressor, g_thread_join);
  if (!self->has_allocations)
    g_remove (self->path);
  return self->failure == 0 || hl_output_refuse (self->path, g_strerror (self->failure), error);
}

void
hl_heaptrack_pipe_free (HlHeaptrackPipe *self)
{
  hl_heaptrack_pipe_close (self, TRUE, NULL);
  close_fd (&self->interpreted);
  g_clear_object (&self->interpreter);
  g_free (self->path);
  g_free (self);
}
