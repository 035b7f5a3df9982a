#include "base/hl-output.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gfiledescriptorbased.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/hl-error.h"

static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP };

/* The signal that came while a file was being replaced. One is replaced at a time. */
static volatile sig_atomic_t caught_signal;
G_LOCK_DEFINE_STATIC (replacing);

typedef struct
{
  GOutputStream *stream;
  GError *error;
} Sink;

gboolean
hl_output_refuse (const char *path, const char *cause, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  /* Translators: a file, then the cause */
  g_set_error (error, HL_ERROR, HL_ERROR_OUTPUT, _ ("Cannot write %s: %s"), name, cause);
  return FALSE;
}

/* Opening such a name anew would start at the beginning of a file that the shell appends to. */
static int
get_descriptor (const char *path)
{
  static const char *const folders[] = { "/dev/fd/", "/proc/self/fd/" };
  guint64 number;

  if (g_str_equal (path, "-") || g_str_equal (path, "/dev/stdout"))
    return STDOUT_FILENO;
  if (g_str_equal (path, "/dev/stderr"))
    return STDERR_FILENO;
  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    if (g_str_has_prefix (path, folders[i])
        && g_ascii_string_to_unsigned (path + strlen (folders[i]), 10, 0, G_MAXINT, &number, NULL))
      return (int)number;
  return -1;
}

gboolean
hl_output_is_descriptor (const char *path)
{
  return get_descriptor (path) >= 0;
}

static gboolean
get_status (const char *path, int standard, GStatBuf *status)
{
  return (g_str_equal (path, "-") ? fstat (standard, status) : g_stat (path, status)) == 0;
}

gboolean
hl_output_is_among (const char *path, const char *const *inputs)
{
  GStatBuf output, input;

  if (!get_status (path, STDOUT_FILENO, &output) || !S_ISREG (output.st_mode))
    return FALSE;
  for (; inputs != NULL && *inputs != NULL; inputs++)
    if (get_status (*inputs, STDIN_FILENO, &input) && input.st_dev == output.st_dev
        && input.st_ino == output.st_ino)
      return TRUE;
  return FALSE;
}

static ssize_t
write_to_sink (void *cookie, const char *bytes, size_t length)
{
  Sink *sink = cookie;

  if (sink->error == NULL && caught_signal != 0)
    g_set_error_literal (&sink->error, G_IO_ERROR, G_IO_ERROR_CANCELLED, g_strerror (EINTR));
  return sink->error == NULL
                 && g_output_stream_write_all (sink->stream, bytes, length, NULL, NULL,
                                               &sink->error)
             ? (ssize_t)length
             : 0;
}

/* Leaves STREAM open. */
static gboolean
fill (GOutputStream *stream, const char *path, HlWriteFunc write, gpointer data, GError **error)
{
  g_autoptr (GZlibCompressor) compressor
      = g_str_has_suffix (path, ".gz") ? g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1)
                                       : NULL;
  g_autoptr (GOutputStream) packer
      = compressor != NULL
            ? g_object_new (G_TYPE_CONVERTER_OUTPUT_STREAM, "base-stream", stream, "converter",
                            compressor, "close-base-stream", FALSE, NULL)
            : NULL;
  Sink sink = { packer ?: stream };
  FILE *file = fopencookie (&sink, "w", (cookie_io_functions_t){ .write = write_to_sink });
  g_autoptr (GError) own_error = NULL;
  gboolean written;

  if (file == NULL)
    return hl_output_refuse (path, g_strerror (errno), error);
  written = write (file, data, &own_error);
  fclose (file);
  if (packer != NULL && sink.error == NULL)
    g_output_stream_close (packer, NULL, &sink.error);

  if (sink.error != NULL)
    written = hl_output_refuse (path, sink.error->message, error);
  else if (!written)
    g_propagate_error (error, g_steal_pointer (&own_error));
  g_clear_error (&sink.error);
  return written;
}

/* Takes FD, which is negative if opening it failed. */
static gboolean
write_stream (int fd, const char *path, HlWriteFunc write, gpointer data, GError **error)
{
  g_autoptr (GOutputStream) stream = fd >= 0 ? g_unix_output_stream_new (fd, TRUE) : NULL;

  return stream != NULL ? fill (stream, path, write, data, error)
                        : hl_output_refuse (path, g_strerror (errno), error);
}

/* OLD is NULL if there is no such file yet. Without REPLACE_DESTINATION, GIO would write over a
 * file that has several links or another owner. */
static gboolean
replace (const char *path, const GStatBuf *old, HlWriteFunc write, gpointer data, GError **error)
{
  g_autofree char *resolved = realpath (path, NULL);
  g_autoptr (GFile) file = g_file_new_for_path (resolved ?: path);
  g_autoptr (GCancellable) abandon = g_cancellable_new ();
  g_autoptr (GError) cause = NULL;
  g_autoptr (GOutputStream) stream = (GOutputStream *)g_file_replace (
      file, NULL, FALSE,
      G_FILE_CREATE_REPLACE_DESTINATION | (old != NULL ? G_FILE_CREATE_PRIVATE : 0), NULL, &cause);
  gboolean written;

  if (stream == NULL)
    return hl_output_refuse (path, cause->message, error);
  if (old != NULL)
    fchmod (g_file_descriptor_based_get_fd (G_FILE_DESCRIPTOR_BASED (stream)), old->st_mode & 0777);

  written = fill (stream, path, write, data, error);
  if (!written)
    g_cancellable_cancel (abandon);
  if (!g_output_stream_close (stream, abandon, &cause) && written)
    written = hl_output_refuse (path, cause->message, error);
  if (!written && old == NULL)
    g_file_delete (file, NULL, NULL);
  return written;
}

static void
note_signal (int number)
{
  caught_signal = number;
}

gboolean
hl_output_write (
    const char *path, const char *const *inputs, HlWriteFunc write, gpointer data, GError **error)
{
  struct sigaction noting = { .sa_handler = note_signal, .sa_flags = SA_RESTART };
  struct sigaction before[G_N_ELEMENTS (ending_signals)];
  GStatBuf old;
  gboolean exists = g_stat (path, &old) == 0, written;

  if (hl_output_is_among (path, inputs))
    return hl_output_refuse (path, _ ("it is one of the input files"), error);
  if (hl_output_is_descriptor (path))
    return write_stream (dup (get_descriptor (path)), path, write, data, error);
  if (exists && !S_ISREG (old.st_mode))
    return write_stream (g_open (path, O_WRONLY | O_CLOEXEC, 0), path, write, data, error);

  G_LOCK (replacing);
  for (gsize i = 0; i < G_N_ELEMENTS (ending_signals); i++)
    if (sigaction (ending_signals[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
      sigaction (ending_signals[i], &noting, NULL);
  written = replace (path, exists ? &old : NULL, write, data, error);
  for (gsize i = 0; i < G_N_ELEMENTS (ending_signals); i++)
    sigaction (ending_signals[i], &before[i], NULL);
  if (caught_signal != 0)
    raise (caught_signal);
  caught_signal = 0;
  G_UNLOCK (replacing);
  return written;
}

gboolean
hl_output_has_extension (const char *path, const char *extension)
{
  g_autofree char *bare
      = g_strndup (path, strlen (path) - (g_str_has_suffix (path, ".gz") ? 3 : 0));
  const char *dot = strrchr (bare, '.');

  return dot != NULL && g_ascii_strcasecmp (dot + 1, extension) == 0;
}
