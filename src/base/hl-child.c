#include "base/hl-child.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>
#include <signal.h>
#include <sys/prctl.h>

/* With a whole path and no descriptors to close, GLib avoids the cost of forking a large process.
 */
static GSubprocess *
spawn (GSubprocessLauncher *launcher, const char *const *arguments, GError **error)
{
  g_auto (GStrv) resolved = g_strdupv ((char **)arguments);
  char *program = g_find_program_in_path (arguments[0]);

  if (program == NULL)
    {
      g_set_error_literal (error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT, g_strerror (ENOENT));
      return NULL;
    }
  g_free (resolved[0]);
  resolved[0] = program;
  return g_subprocess_launcher_spawnv (launcher, (const char *const *)resolved, error);
}

static gboolean
stop_on_time (gpointer data)
{
  g_cancellable_cancel (data);
  return G_SOURCE_REMOVE;
}

static void
keep_result (GObject *source, GAsyncResult *result, gpointer data)
{
  *(GAsyncResult **)data = g_object_ref (result);
}

static GAsyncResult *
wait_for (GSubprocess *child, GMainContext *context, guint time_limit_ms)
{
  g_autoptr (GSource) timer = g_timeout_source_new (time_limit_ms);
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  GAsyncResult *result = NULL;

  g_source_set_callback (timer, stop_on_time, stop, NULL);
  g_source_attach (timer, context);

  g_main_context_push_thread_default (context);
  g_subprocess_communicate_async (child, NULL, stop, keep_result, &result);
  while (result == NULL)
    g_main_context_iteration (context, TRUE);
  g_source_destroy (timer);

  /* Giving up on the output does not end the child, nor the other operations on it. */
  g_subprocess_force_exit (child);
  g_subprocess_wait (child, NULL, NULL);
  while (g_main_context_iteration (context, FALSE))
    ;
  g_main_context_pop_thread_default (context);
  return result;
}

gboolean
hl_child_run (const char *const *arguments,
              guint time_limit_ms,
              GBytes **output,
              GBytes **messages,
              gboolean *succeeded)
{
  /* Must outlive the result, which locks it when freed, after giving up its own reference. */
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GSubprocessLauncher) launcher
      = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE
                                   | G_SUBPROCESS_FLAGS_INHERIT_FDS);
  g_autoptr (GSubprocess) child = spawn (launcher, arguments, NULL);
  g_autoptr (GAsyncResult) result = NULL;

  if (child == NULL)
    return FALSE;
  result = wait_for (child, context, time_limit_ms);
  *succeeded = g_subprocess_get_successful (child);
  return g_subprocess_communicate_finish (child, result, output, messages, NULL);
}

gboolean
hl_child_launch (const char *const *arguments, GError **error)
{
  return g_spawn_async (NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                        error);
}

static void
prepare_child (gpointer is_detached)
{
  prctl (PR_SET_PDEATHSIG, SIGTERM);
  /* These are ignored here, which a program would inherit. */
  signal (SIGPIPE, SIG_DFL);
  signal (SIGXFSZ, SIG_DFL);
  if (GPOINTER_TO_INT (is_detached))
    setsid ();
}

static int
copy_descriptor (int fd)
{
  return fd >= 0 ? fcntl (fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
}

GSubprocess *
hl_child_start (const char *const *arguments,
                const char *folder,
                char **environment,
                const HlChildStreams *streams,
                GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      streams->is_detached ? G_SUBPROCESS_FLAGS_NONE
                           : G_SUBPROCESS_FLAGS_INHERIT_FDS
                                 | (streams->input < 0 ? G_SUBPROCESS_FLAGS_STDIN_INHERIT : 0));

  if (streams->input >= 0)
    g_subprocess_launcher_take_stdin_fd (launcher, copy_descriptor (streams->input));
  g_subprocess_launcher_take_stdout_fd (launcher, copy_descriptor (streams->output));
  g_subprocess_launcher_take_stderr_fd (launcher, copy_descriptor (streams->errors));
  g_subprocess_launcher_set_cwd (launcher, folder);
  g_subprocess_launcher_set_environ (launcher, environment);
  g_subprocess_launcher_set_child_setup (launcher, prepare_child,
                                         GINT_TO_POINTER (streams->is_detached), NULL);
  return g_subprocess_launcher_spawnv (launcher, arguments, error);
}

struct _HlChildDialog
{
  GSubprocess *child;
  GSocket *socket; /* unlike a pipe, it raises no SIGPIPE when the child ends early */
  int messages;
};

HlChildDialog *
hl_child_dialog_new (const char *const *arguments, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher
      = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_INHERIT_FDS);
  g_autoptr (HlChildDialog) self = g_new0 (HlChildDialog, 1);
  int ends[2];

  self->messages = memfd_create ("heatline-messages", MFD_CLOEXEC);
  if (self->messages < 0 || socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    {
      int cause = errno;

      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (cause), g_strerror (cause));
      return NULL;
    }
  g_subprocess_launcher_take_stdin_fd (launcher, ends[1]);
  g_subprocess_launcher_take_stdout_fd (launcher, copy_descriptor (ends[1]));
  g_subprocess_launcher_take_stderr_fd (launcher, copy_descriptor (self->messages));
  self->socket = g_socket_new_from_fd (ends[0], error);
  self->child = self->socket != NULL ? spawn (launcher, arguments, error) : NULL;
  return self->child != NULL ? g_steal_pointer (&self) : NULL;
}

void
hl_child_dialog_free (HlChildDialog *self)
{
  if (self->child != NULL)
    {
      g_subprocess_force_exit (self->child);
      g_subprocess_wait (self->child, NULL, NULL);
    }
  g_clear_object (&self->child);
  g_clear_object (&self->socket);
  if (self->messages >= 0)
    close (self->messages);
  g_free (self);
}

char *
hl_child_dialog_ask (HlChildDialog *self,
                     const char *input,
                     gboolean (*is_whole) (const char *answer),
                     guint time_limit_ms,
                     GCancellable *cancellable,
                     GError **error)
{
  gint64 deadline = g_get_monotonic_time () + time_limit_ms * G_TIME_SPAN_MILLISECOND;
  g_autoptr (GString) answer = g_string_new (NULL);
  int fd = g_socket_get_fd (self->socket);
  gssize n_read = -1;
  char piece[16384];

  /* A child that has ended takes no more input, but may have answered. */
  for (gsize left = strlen (input); n_read != 0 && !is_whole (answer->str);)
    {
      gssize n_sent;

      if (!g_socket_condition_timed_wait (self->socket, left > 0 ? G_IO_IN | G_IO_OUT : G_IO_IN,
                                          MAX (deadline - g_get_monotonic_time (), 0), cancellable,
                                          error))
        return NULL;
      n_sent = send (fd, input, left, MSG_NOSIGNAL);
      input += MAX (n_sent, 0);
      left -= MAX (n_sent, 0);
      n_read = recv (fd, piece, sizeof piece, 0);
      n_read = n_read < 0 && errno != EAGAIN ? 0 : n_read;
      g_string_append_len (answer, piece, MAX (n_read, 0));
    }
  return g_string_free (g_steal_pointer (&answer), FALSE);
}

char *
hl_child_dialog_get_messages (const HlChildDialog *self, gsize most)
{
  g_autofree char *text = g_malloc0 (most + 1);

  return g_utf8_make_valid (text, MAX (pread (self->messages, text, most, 0), 0));
}
