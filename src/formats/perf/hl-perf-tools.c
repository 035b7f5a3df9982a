#include "formats/perf/hl-perf-tools.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <string.h>
#include <sys/socket.h>

struct _HlPerfTool
{
  GSubprocess *process;
  GCancellable *cancellable;
  int socket; /* unlike a pipe, it can be written to without a risk of SIGPIPE */
  GDataInputStream *output;
};

HlPerfTool *
hl_perf_tool_start (const char *const *argv, const char *object, GCancellable *cancellable)
{
  g_autoptr (GSubprocessLauncher) launcher
      = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autoptr (GInputStream) stream = NULL;
  g_auto (GStrv) command = NULL;
  GSubprocess *process;
  HlPerfTool *self;
  int ends[2];

  if (!g_path_is_absolute (object) || !g_file_test (object, G_FILE_TEST_IS_REGULAR)
      || socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return NULL;

  g_strv_builder_addv (words, (const char **)argv);
  g_strv_builder_add (words, object);
  command = g_strv_builder_end (words);
  stream = g_unix_input_stream_new (ends[0], TRUE);
  g_subprocess_launcher_setenv (launcher, "DEBUGINFOD_URLS", "", TRUE);
  g_subprocess_launcher_setenv (launcher, "LC_ALL", "C", TRUE);
  g_subprocess_launcher_take_stdin_fd (launcher, ends[1]);
  g_subprocess_launcher_take_stdout_fd (launcher, fcntl (ends[1], F_DUPFD_CLOEXEC, 0));
  process = g_subprocess_launcher_spawnv (launcher, (const char *const *)command, NULL);
  g_subprocess_launcher_close (launcher);
  if (process == NULL)
    return NULL;

  self = g_new (HlPerfTool, 1);
  *self = (HlPerfTool){ process, cancellable, ends[0], g_data_input_stream_new (stream) };
  return self;
}

void
hl_perf_tool_free (HlPerfTool *self)
{
  g_subprocess_force_exit (self->process);
  g_object_unref (self->process);
  g_object_unref (self->output);
  g_free (self);
}

gboolean
hl_perf_tool_write (HlPerfTool *self, const char *text)
{
  return send (self->socket, text, strlen (text), MSG_NOSIGNAL) == (gssize)strlen (text);
}

char *
hl_perf_tool_read_line (HlPerfTool *self)
{
  return g_data_input_stream_read_line (self->output, NULL, self->cancellable, NULL);
}
