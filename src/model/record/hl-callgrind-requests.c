#include "model/record/hl-callgrind-requests.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/hl-child.h"
#include "base/hl-error.h"
#include "base/hl-strv.h"
#include "model/record/hl-recordings.h"

#define REQUEST_LIMIT_MS 60000
#define POLL_MS 20

/* A forked child has no file until it dumps, but its command line names the folder. */
static GPtrArray *
list_processes (const char *raw)
{
  g_autofree char *folder = g_path_get_basename (raw);
  g_autofree char *output = g_strconcat (folder, "/" HL_CALLGRIND_FILE_PREFIX "%p", NULL);
  g_autoptr (GDir) listing = g_dir_open ("/proc", 0, NULL);
  GPtrArray *pids = g_ptr_array_new_with_free_func (g_free);
  const char *pid;

  while (listing != NULL && (pid = g_dir_read_name (listing)) != NULL)
    {
      g_autofree char *path = g_strdup_printf ("/proc/%s/cmdline", pid);
      g_autofree char *command = NULL;
      gsize length;

      if (g_ascii_isdigit (*pid) && g_file_get_contents (path, &command, &length, NULL)
          && memmem (command, length, output, strlen (output)) != NULL)
        g_ptr_array_add (pids, g_strdup (pid));
    }
  return pids;
}

/* Gives the processes that answered. vgdb fails for one that is just starting or ending. */
static GPtrArray *
ask (const char *raw, const char *request, GError **error)
{
  g_autoptr (GPtrArray) pids = list_processes (raw);
  gboolean has_run = TRUE;

  for (guint i = pids->len; has_run && i-- > 0;)
    {
      g_autofree char *option = g_strconcat ("--pid=", pids->pdata[i], NULL);
      g_autoptr (GBytes) output = NULL;
      g_autoptr (GBytes) messages = NULL;
      gboolean succeeded = FALSE;

      has_run = hl_child_run (HL_STRV ("vgdb", option, request), "", REQUEST_LIMIT_MS, &output,
                              &messages, &succeeded, NULL, NULL);
      if (!succeeded)
        g_ptr_array_remove_index (pids, i);
    }
  if (has_run && pids->len > 0)
    return g_steal_pointer (&pids);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_TOOL,
                       _ ("Callgrind does not answer. A program that only waits may have to do "
                          "some work first."));
  return NULL;
}

gboolean
hl_callgrind_request_dump (const char *raw, GError **error)
{
  g_autoptr (GPtrArray) pids = ask (raw, "dump", error);

  return pids != NULL;
}

/* A process's last dump is PID-THREAD, and the earlier ones are PID.PART-THREAD. */
static gboolean
is_last_dump (const char *path, const GPtrArray *pids)
{
  for (guint i = 0; i < pids->len; i++)
    {
      g_autofree char *prefix
          = g_strconcat ("/" HL_CALLGRIND_FILE_PREFIX, pids->pdata[i], "-", NULL);

      if (g_str_has_prefix (strrchr (path, '/'), prefix))
        return TRUE;
    }
  return FALSE;
}

gboolean
hl_callgrind_request_zero (const char *raw, GError **error)
{
  g_autoptr (GPtrArray) pids = ask (raw, "zero", error);
  g_autoptr (GPtrArray) files = hl_recordings_list_raw (raw);

  /* A process may have ended since it answered. */
  for (guint i = 0; pids != NULL && i < files->len; i++)
    if (!is_last_dump (files->pdata[i], pids))
      g_unlink (files->pdata[i]);
  return pids != NULL;
}

gboolean
hl_callgrind_await_end (const char *raw, guint time_limit_ms)
{
  gint64 deadline = g_get_monotonic_time () + time_limit_ms * G_TIME_SPAN_MILLISECOND;

  do
    {
      g_autoptr (GPtrArray) pids = list_processes (raw);

      if (pids->len == 0)
        return TRUE;
      g_usleep (POLL_MS * G_TIME_SPAN_MILLISECOND);
    }
  while (g_get_monotonic_time () < deadline);
  return FALSE;
}
