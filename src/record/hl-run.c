#include "record/hl-run.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>
#include <utime.h>

#include "base/hl-output.h"
#include "base/hl-strv.h"
#include "record/hl-folder.h"
#include "record/hl-hooks.h"
#include "record/hl-processes.h"
#include "record/hl-profiler.h"

#define MARK_NAME "HEATLINE_RUN"
/* How long a program has to end by itself once it is told to. */
#define GRACE_US (3 * G_TIME_SPAN_SECOND)
#define LONG_GRACE_US (30 * G_TIME_SPAN_SECOND)
/* How long children may outlive the program. perf has ended with it. */
#define LINGER_US (3 * G_TIME_SPAN_SECOND)
#define SHORT_LINGER_US (200 * G_TIME_SPAN_MILLISECOND)
#define KILL_INTERVAL_US G_TIME_SPAN_SECOND
#define MAX_KILLS 3

static HlRun *
make_run (const HlRecordPlan *plan)
{
  HlRun *self = g_new0 (HlRun, 1);
  g_autofree char *id = g_uuid_string_random ();

  self->plan = plan;
  self->mark = g_strconcat (MARK_NAME "=", id, NULL);
  self->folder_fd = -1;
  return self;
}

static gboolean
spawn (HlRun *self,
       const char *const *words,
       char **environment,
       const HlChildStreams *streams,
       GError **error)
{
  g_auto (GStrv) marked
      = g_environ_setenv (g_strdupv (environment), MARK_NAME, strchr (self->mark, '=') + 1, TRUE);

  self->child = hl_child_start (words, self->plan->pid == 0 ? self->plan->folder : NULL, marked,
                                streams, error);
  if (self->child != NULL)
    self->pid = (GPid)g_ascii_strtoll (g_subprocess_get_identifier (self->child) ?: "0", NULL, 10);
  return self->child != NULL;
}

static gboolean
write_hooks (const HlRun *self, const char *name, GError **error)
{
  g_autofree char *source = g_strconcat ("/hooks/", name, NULL);
  g_autofree char *target = g_build_filename (self->folder, name, NULL);
  g_auto (GStrv) files = g_resource_enumerate_children (hl_hooks_get_resource (), source, 0, error);
  gboolean written = files != NULL;

  g_mkdir (target, 0700);
  for (char **file = files; written && *file != NULL; file++)
    {
      g_autofree char *from = g_build_filename (source, *file, NULL);
      g_autofree char *to = g_build_filename (target, *file, NULL);
      g_autoptr (GBytes) text = g_resource_lookup_data (hl_hooks_get_resource (), from, 0, NULL);

      written = g_file_set_contents_full (to, g_bytes_get_data (text, NULL),
                                          (gssize)g_bytes_get_size (text), G_FILE_SET_CONTENTS_NONE,
                                          0600, error);
    }
  return written;
}

/* Runtimes take the folder in lists of options, which blanks, commas and colons would break. */
static char *
name_folder (HlRun *self)
{
  const char *folder = self->folder;

  if ((self->plan->profiler->runtime == NULL && self->program->runtime == NULL)
      || folder[strspn (folder, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-./_")] == '\0')
    return g_strdup (folder);
  self->folder_fd = g_open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
  return g_strdup_printf ("/proc/%d/fd/%d", getpid (), self->folder_fd);
}

static gboolean
start_command (HlRun *self, const HlChildStreams *streams, GError **error)
{
  g_autofree char *folder = name_folder (self);
  g_autoptr (HlCommand) command = hl_command_new (self->plan, self->program, folder);
  g_auto (GStrv) words = hl_command_list_words (command);

  /* It was found on the plan's PATH, which is not the one that is searched here. */
  if (command->before->len == 0 && self->program->first == 0)
    {
      g_free (words[0]);
      words[0] = g_strdup (self->program->path);
    }
  return spawn (self, (const char *const *)words, command->environment, streams, error);
}

HlRun *
hl_run_start (const HlRecordPlan *plan,
              const HlProgram *program,
              const char *folder,
              guint number,
              const HlChildStreams *streams,
              GError **error)
{
  g_autoptr (HlRun) self = make_run (plan);
  const HlProfiler *profiler = plan->profiler;

  self->program = program;
  self->folder = g_strdup (folder);
  self->notes.number = number;
  self->notes.has_launcher
      = program->kind == HL_PROGRAM_WRAPPER || program->kind == HL_PROGRAM_BUILD_TOOL
        || (program->kind == HL_PROGRAM_GO && g_str_equal (program->name, "go"));
  if (!profiler->names_command || plan->pid != 0)
    self->notes.command = hl_command_quote ((const char *const *)program->words);
  if ((g_mkdir (folder, 0700) != 0 && !hl_output_refuse (folder, g_strerror (errno), error))
      || (profiler->hooks != NULL && !write_hooks (self, profiler->hooks, error))
      || (profiler->begin != NULL && !profiler->begin (self, error))
      || !start_command (self, streams, error))
    return NULL;
  return g_steal_pointer (&self);
}

HlRun *
hl_run_start_build (const HlRecordPlan *plan, const HlChildStreams *streams, GError **error)
{
  g_autoptr (HlRun) self = make_run (plan);
  g_auto (GStrv) environment = hl_record_plan_list_environment (plan);

  return spawn (self, HL_STRV ("/bin/sh", "-c", plan->build), environment, streams, error)
             ? g_steal_pointer (&self)
             : NULL;
}

void
hl_run_free (HlRun *self)
{
  if (self->state != NULL)
    self->plan->profiler->free_state (self->state);
  if (self->folder_fd >= 0)
    close (self->folder_fd);
  g_clear_object (&self->child);
  hl_run_notes_clear (&self->notes);
  g_free (self->folder);
  g_free (self->mark);
  g_free (self);
}

/* A build has none, and is given one that does nothing. */
static const HlProfiler *
get_profiler (const HlRun *self)
{
  static const HlProfiler none;

  return self->folder != NULL ? self->plan->profiler : &none;
}

GPtrArray *
hl_run_list_processes (const HlRun *self)
{
  return hl_processes_list_family (self->pid, self->mark);
}

/* A profiler that is the program's parent ends its file properly only if it outlives the program.
 * It is interrupted if it has none to wait for. */
static void
send_signal (HlRun *self, int signal)
{
  g_autoptr (GPtrArray) processes = hl_run_list_processes (self);
  GPid parent = get_profiler (self)->is_parent ? self->pid : 0;

  if (parent != 0 && (self->plan->pid != 0 || processes->len <= 1))
    kill (parent, SIGINT);
  else
    for (guint i = processes->len; i-- > 0;)
      if (((HlProcess *)processes->pdata[i])->pid != parent)
        kill (((HlProcess *)processes->pdata[i])->pid, signal);
}

static void
note_exit (HlRun *self)
{
  g_subprocess_wait (self->child, NULL, NULL);
  self->pid = 0;
  self->ended = g_get_monotonic_time ();
  if (g_subprocess_get_if_signaled (self->child))
    self->notes.signal = g_subprocess_get_term_sig (self->child);
  self->notes.exit_status = self->notes.signal != 0 ? 128 + self->notes.signal
                                                    : g_subprocess_get_exit_status (self->child);
}

static gboolean
awaits_children (const HlRun *self)
{
  g_autoptr (GPtrArray) processes = hl_run_list_processes (self);
  gboolean is_over = self->folder == NULL
                     || (get_profiler (self)->is_parent && get_profiler (self)->runtime == NULL);
  gint64 linger = is_over ? SHORT_LINGER_US : LINGER_US;

  return processes->len > 0
         && (self->next_kill != 0 ? self->n_kills < MAX_KILLS
                                  : g_get_monotonic_time () < self->ended + linger);
}

gboolean
hl_run_poll (HlRun *self)
{
  if (self->ended == 0 && g_subprocess_get_identifier (self->child) == NULL)
    note_exit (self);
  if (self->ended != 0 && !awaits_children (self))
    return FALSE;

  if (self->next_kill != 0 && g_get_monotonic_time () >= self->next_kill)
    {
      if (self->n_kills++ == 0 && get_profiler (self)->dump != NULL)
        get_profiler (self)->dump (self, NULL);
      send_signal (self, SIGKILL);
      self->next_kill = g_get_monotonic_time () + KILL_INTERVAL_US;
    }
  return TRUE;
}

void
hl_run_stop (HlRun *self)
{
  const HlProfiler *profiler = get_profiler (self);

  if (self->next_kill != 0)
    {
      self->next_kill = g_get_monotonic_time ();
      return;
    }
  self->notes.was_stopped = TRUE;
  self->next_kill = g_get_monotonic_time () + (profiler->needs_exit ? LONG_GRACE_US : GRACE_US);
  send_signal (self, SIGTERM);
  if (profiler->announce_signal != NULL)
    profiler->announce_signal (self, SIGTERM);
}

void
hl_run_note_interrupt (HlRun *self)
{
  self->notes.was_stopped = TRUE;
  if (get_profiler (self)->announce_signal != NULL)
    get_profiler (self)->announce_signal (self, SIGINT);
}

gboolean
hl_run_end (HlRun *self, GError **error)
{
  g_autoptr (GPtrArray) processes = hl_run_list_processes (self);
  const HlProfiler *profiler = get_profiler (self);

  for (guint i = processes->len; i-- > 0;)
    hl_strv_add (&self->notes.unfinished, HL_STRV (((HlProcess *)processes->pdata[i])->name));
  if (profiler->end != NULL && !profiler->end (self, error))
    return FALSE;
  self->notes.was_stopped |= self->notes.exit_status == 128 + SIGINT;
  /* What ended was only the profiler. */
  if (self->plan->pid != 0 && self->notes.was_stopped)
    self->notes.exit_status = self->notes.signal = 0;
  return TRUE;
}

GPtrArray *
hl_run_gather (HlRun *self, GError **error)
{
  const HlProfiler *profiler = self->plan->profiler;
  GPtrArray *files;

  if (profiler->gather != NULL && !profiler->gather (self, error))
    return NULL;
  files = hl_folder_list (self->folder, profiler->files);
  for (guint i = files->len; i-- > 0;)
    {
      GStatBuf status;

      if (g_stat (files->pdata[i], &status) != 0 || status.st_size == 0)
        g_ptr_array_remove_index (files, i);
    }
  return files;
}

void
hl_run_note_unsaved (HlRun *self, const char *pattern, const char *name)
{
  g_autoptr (GPtrArray) files = hl_folder_list (self->folder, pattern);

  if (files->len > 0 && self->notes.unfinished == NULL)
    hl_strv_add (&self->notes.lost, HL_STRV (name));
}
