#include "charts/graph/hl-dot.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/hl-error.h"

/* Unlike a pipe, a file cannot raise SIGPIPE when dot ends early. */
static int
open_input (const char *input, GError **error)
{
  int fd = memfd_create ("heatline-graph", MFD_CLOEXEC);
  gsize length = strlen (input);

  if (fd >= 0 && pwrite (fd, input, length, 0) == (gssize)length)
    return fd;
  g_set_error (error, HL_ERROR, HL_ERROR_TOOL, _ ("The graph cannot be handed to Graphviz: %s."),
               g_strerror (errno));
  if (fd >= 0)
    close (fd);
  return -1;
}

static GSubprocess *
spawn (const char *input, GError **error)
{
  /* With no descriptors to close, GLib starts dot without the cost of forking a large process. */
  g_autoptr (GSubprocessLauncher) launcher
      = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE
                                   | G_SUBPROCESS_FLAGS_INHERIT_FDS);
  g_autofree char *program = g_find_program_in_path ("dot");
  int fd;

  if (program == NULL)
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_TOOL,
                           _ ("The program “dot”, which lays out call graphs, was not found. "
                              "Install the package “graphviz”."));
      return NULL;
    }
  fd = open_input (input, error);
  if (fd < 0)
    return NULL;
  g_subprocess_launcher_take_stdin_fd (launcher, fd);
  return g_subprocess_launcher_spawn (launcher, error, program, "-Tjson0", NULL);
}

static gboolean
stop_on_time (gpointer data)
{
  g_cancellable_cancel (data);
  return G_SOURCE_REMOVE;
}

static void
stop_on_cancel (GCancellable *cancellable, gpointer data)
{
  g_cancellable_cancel (data);
}

static void
keep_result (GObject *source, GAsyncResult *result, gpointer data)
{
  *(GAsyncResult **)data = g_object_ref (result);
}

static GAsyncResult *
wait_for (GSubprocess *dot, GMainContext *context, guint time_limit_ms, GCancellable *cancellable)
{
  g_autoptr (GSource) timer = g_timeout_source_new (time_limit_ms);
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  gulong handler = 0;
  GAsyncResult *result = NULL;

  if (cancellable != NULL)
    handler = g_cancellable_connect (cancellable, G_CALLBACK (stop_on_cancel), stop, NULL);
  g_source_set_callback (timer, stop_on_time, stop, NULL);
  g_source_attach (timer, context);

  g_main_context_push_thread_default (context);
  g_subprocess_communicate_async (dot, NULL, stop, keep_result, &result);
  while (result == NULL)
    g_main_context_iteration (context, TRUE);
  g_source_destroy (timer);

  /* Giving up on the output does not end the child, nor the other operations on it. */
  g_subprocess_force_exit (dot);
  g_subprocess_wait (dot, NULL, NULL);
  while (g_main_context_iteration (context, FALSE))
    ;
  g_main_context_pop_thread_default (context);
  g_cancellable_disconnect (cancellable, handler);
  return result;
}

static JsonObject *
parse_output (GBytes *output)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  gsize size;
  const char *text = g_bytes_get_data (output, &size);
  JsonNode *root;

  if (size == 0 || !json_parser_load_from_data (parser, text, (gssize)size, NULL))
    return NULL;
  root = json_parser_get_root (parser);
  return root != NULL && JSON_NODE_HOLDS_OBJECT (root) ? json_node_dup_object (root) : NULL;
}

static void
report_failure (GBytes *complaint, GError **error)
{
  gsize size;
  const char *bytes = g_bytes_get_data (complaint, &size);
  g_autofree char *text = g_utf8_make_valid (size > 0 ? bytes : "", (gssize)MIN (size, 200));

  g_strstrip (text);
  g_set_error (error, HL_ERROR, HL_ERROR_DAMAGED,
               _ ("Graphviz’s “dot” could not lay out the graph. Try fewer functions, or check "
                  "that Graphviz is installed properly.%s%s"),
               *text != '\0' ? "\n" : "", text);
}

JsonObject *
hl_dot_run (const char *input, guint time_limit_ms, GCancellable *cancellable, GError **error)
{
  /* Must outlive the result, which locks it when freed, after giving up its own reference. */
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GSubprocess) dot = spawn (input, error);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GBytes) output = NULL;
  g_autoptr (GBytes) complaint = NULL;
  g_autoptr (GError) failure = NULL;
  JsonObject *object;

  if (dot == NULL)
    return NULL;
  result = wait_for (dot, context, time_limit_ms, cancellable);
  if (!g_subprocess_communicate_finish (dot, result, &output, &complaint, &failure))
    {
      if (!g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        g_propagate_error (error, g_steal_pointer (&failure));
      else if (!g_cancellable_set_error_if_cancelled (cancellable, error))
        g_set_error_literal (error, HL_ERROR, HL_ERROR_TOOL,
                             _ ("Graphviz’s “dot” took too long to lay out the graph. Show fewer "
                                "functions, or only those around one function."));
      return NULL;
    }

  object = parse_output (output);
  if (object == NULL)
    report_failure (complaint, error);
  return object;
}
