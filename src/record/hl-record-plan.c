#include "record/hl-record-plan.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "record/hl-processes.h"

HlRecordPlan *
hl_record_plan_copy (const HlRecordPlan *self)
{
  HlRecordPlan *copy = g_memdup2 (self, sizeof *self);

  copy->command = g_strdupv (self->command);
  copy->folder = g_strdup (self->folder);
  copy->environment = g_strdupv (self->environment);
  copy->input = g_strdup (self->input);
  copy->printed = g_strdup (self->printed);
  copy->build = g_strdup (self->build);
  return copy;
}

void
hl_record_plan_free (HlRecordPlan *self)
{
  g_strfreev (self->command);
  g_free (self->folder);
  g_strfreev (self->environment);
  g_free (self->input);
  g_free (self->printed);
  g_free (self->build);
  g_free (self);
}

gboolean
hl_record_plan_set_process (HlRecordPlan *self, GPid pid, GError **error)
{
  g_autoptr (HlProcess) process = hl_process_read (pid);

  if (process == NULL)
    {
      g_set_error (error, HL_ERROR, HL_ERROR_TOOL, _ ("No process with the id %d is running."),
                   pid);
      return FALSE;
    }
  g_strfreev (self->command);
  g_free (self->folder);
  self->command = hl_process_list_words (process);
  self->folder = hl_process_read_link (pid, "cwd");
  self->pid = pid;
  self->process_start = process->start;
  return TRUE;
}

char *
hl_record_plan_resolve (const HlRecordPlan *self, const char *path)
{
  g_autofree char *folder = g_canonicalize_filename (self->folder ?: ".", NULL);

  return path != NULL ? g_canonicalize_filename (path, folder) : NULL;
}

char **
hl_record_plan_list_environment (const HlRecordPlan *self)
{
  /* Valgrind and perf would fetch debug information from the servers that it names. */
  char **environment = g_environ_unsetenv (g_get_environ (), "DEBUGINFOD_URLS");

  if (self->folder != NULL)
    environment = g_environ_setenv (environment, "PWD", self->folder, TRUE);
  for (char **setting = self->environment; setting != NULL && *setting != NULL; setting++)
    {
      g_auto (GStrv) parts = g_strsplit (*setting, "=", 2);

      environment = g_environ_setenv (environment, parts[0] ?: "",
                                      parts[0] != NULL && parts[1] != NULL ? parts[1] : "", TRUE);
    }
  return environment;
}
