#include "record/hl-processes.h"

#include <glib/gstdio.h>
#include <unistd.h>

#include "base/hl-strv.h"
#include "base/hl-types.h"

/* The fields of /proc/PID/stat that follow the name. */
enum
{
  STATE = 0,
  PARENT = 1,
  N_THREADS = 17,
  START = 19,
};

static char *
read_file (GPid pid, const char *name, gsize *length)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);
  char *text;

  return g_file_get_contents (path, &text, length, NULL) ? text : NULL;
}

HlProcess *
hl_process_read (GPid pid)
{
  g_autofree char *text = read_file (pid, "stat", NULL);
  const char *name = text != NULL ? strchr (text, '(') : NULL;
  const char *end = name != NULL ? strrchr (name, ')') : NULL;
  g_auto (GStrv) fields = g_strsplit (end != NULL && end[1] != '\0' ? end + 2 : "", " ", START + 2);
  HlProcess *self;

  /* The first thread may have ended before the others. */
  if (g_strv_length (fields) <= START
      || (strchr ("ZX", *fields[STATE]) != NULL
          && g_ascii_strtoll (fields[N_THREADS], NULL, 10) < 2))
    return NULL;
  self = g_new (HlProcess, 1);
  self->pid = pid;
  self->parent = (GPid)g_ascii_strtoll (fields[PARENT], NULL, 10);
  self->start = g_ascii_strtoull (fields[START], NULL, 10);
  self->name = g_utf8_make_valid (name + 1, end - name - 1);
  return self;
}

void
hl_process_free (HlProcess *self)
{
  g_free (self->name);
  g_free (self);
}

char **
hl_process_list_words (const HlProcess *self)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  gsize length = 0;
  g_autofree char *text = read_file (self->pid, "cmdline", &length);

  /* A process that has written its own title leaves NULs after it. */
  while (length > 0 && text[length - 1] == '\0')
    length--;
  for (gsize at = 0; at < length; at += strlen (text + at) + 1)
    g_strv_builder_add (words, text + at);
  if (length == 0)
    g_strv_builder_add (words, self->name);
  return g_strv_builder_end (words);
}

char *
hl_process_read_link (GPid pid, const char *name)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);

  return g_file_read_link (path, NULL);
}

char **
hl_process_list_binaries (GPid pid)
{
  g_autofree char *text = read_file (pid, "maps", NULL);
  char **paths = g_new0 (char *, 1);
  char *rest = text;

  for (const char *line; rest != NULL && (line = strtok_r (rest, "\n", &rest)) != NULL;)
    if (strchr (line, '/') != NULL && g_str_has_prefix (line + strcspn (line, " "), " r-x")
        && !g_str_has_suffix (line, HL_DELETED_SUFFIX))
      hl_strv_add (&paths, HL_STRV (strchr (line, '/')));
  return paths;
}

static int
compare_starts (gconstpointer first, gconstpointer second)
{
  const HlProcess *a = *(HlProcess *const *)first, *b = *(HlProcess *const *)second;

  return HL_COMPARE (b->start, a->start) ?: HL_COMPARE (b->pid, a->pid);
}

/* Newest first. */
static GPtrArray *
list_others (void)
{
  GPtrArray *processes = g_ptr_array_new_with_free_func ((GDestroyNotify)hl_process_free);
  g_autoptr (GDir) listing = g_dir_open ("/proc", 0, NULL);
  const char *name;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    {
      GPid pid = (GPid)g_ascii_strtoll (name, NULL, 10);
      HlProcess *process = pid > 0 && pid != getpid () ? hl_process_read (pid) : NULL;

      if (process != NULL)
        g_ptr_array_add (processes, process);
    }
  g_ptr_array_sort (processes, compare_starts);
  return processes;
}

GPtrArray *
hl_processes_list_own (void)
{
  GPtrArray *processes = list_others ();

  for (guint i = processes->len; i-- > 0;)
    {
      GPid pid = ((HlProcess *)processes->pdata[i])->pid;
      g_autofree char *folder = g_strdup_printf ("/proc/%d", pid);
      /* The kernel's threads have none. */
      g_autofree char *program = hl_process_read_link (pid, "exe");
      GStatBuf status;

      if (program == NULL || g_stat (folder, &status) != 0 || status.st_uid != geteuid ())
        g_ptr_array_remove_index (processes, i);
    }
  return processes;
}

static gboolean
has_setting (GPid pid, const char *setting)
{
  gsize length = 0;
  g_autofree char *text = read_file (pid, "environ", &length);

  return text != NULL && memmem (text, length, setting, strlen (setting) + 1) != NULL;
}

GPtrArray *
hl_processes_list_family (GPid root, const char *setting)
{
  g_autoptr (HlProcess) this = hl_process_read (getpid ());
  g_autoptr (GHashTable) family = g_hash_table_new (NULL, NULL);
  GPtrArray *processes = list_others ();

  /* Parents come first, and none of the family is older than this process. */
  for (guint i = processes->len; i-- > 0;)
    {
      const HlProcess *process = processes->pdata[i];

      if (process->pid == root || g_hash_table_contains (family, GINT_TO_POINTER (process->parent))
          || (this != NULL && process->start >= this->start && has_setting (process->pid, setting)))
        g_hash_table_add (family, GINT_TO_POINTER (process->pid));
      else
        g_ptr_array_remove_index (processes, i);
    }
  return processes;
}
