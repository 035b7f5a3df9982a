/* Valgrind names the files of one run BARE_NAME[.DUMP][-THREAD]. A bare name usually ends in a
 * number too, the process id, so a suffix counts only if the file's header has that dump or thread.
 */

#include "formats/callgrind/hl-callgrind-parser.h"

#include <glib/gstdio.h>

typedef struct
{
  char *path;
  char *bare_name;
  guint64 pid;
  guint64 dump;
  guint64 thread;
  gint64 modified;
} Member;

static void
free_member (gpointer data)
{
  Member *member = data;

  g_free (member->path);
  g_free (member->bare_name);
  g_free (member);
}

static guint64
find_header_number (const char *head, gsize length, const char *key)
{
  const char *events = g_strstr_len (head, (gssize)length, "\nevents:");
  const char *line = events != NULL ? g_strstr_len (head, events - head, key) : NULL;

  return line != NULL ? g_ascii_strtoull (line + strlen (key), NULL, 10) : 0;
}

static void
cut_suffix (char *name, const char *suffix)
{
  if (g_str_has_suffix (name, suffix))
    name[strlen (name) - strlen (suffix)] = '\0';
}

/* NULL unless PATH is a regular file with a process id. */
static Member *
read_member (const char *path)
{
  g_autoptr (HlInput) input = NULL;
  g_autofree char *thread_suffix = NULL;
  g_autofree char *dump_suffix = NULL;
  Member member = { 0 };
  GStatBuf status;
  const char *head;
  gsize length;

  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode)
      || (input = hl_input_open (path, NULL, NULL)) == NULL)
    return NULL;
  head = (const char *)hl_input_peek (input, &length);
  member.pid = find_header_number (head, length, "\npid:");
  if (member.pid == 0)
    return NULL;

  member.dump = find_header_number (head, length, "\npart:");
  member.thread = find_header_number (head, length, "\nthread:");
  member.modified = status.st_mtime;
  member.path = g_strdup (path);
  member.bare_name = g_path_get_basename (path);
  thread_suffix = g_strdup_printf ("-%02" G_GUINT64_FORMAT, member.thread);
  dump_suffix = g_strdup_printf (".%" G_GUINT64_FORMAT, member.dump);
  hl_decoder_cut_suffix (member.bare_name);
  cut_suffix (member.bare_name, thread_suffix);
  cut_suffix (member.bare_name, dump_suffix);
  return g_memdup2 (&member, sizeof member);
}

static gboolean
may_be_member (const char *name, const char *bare_name)
{
  const char *rest;

  if (!g_str_has_prefix (name, bare_name))
    return FALSE;
  rest = name + strlen (bare_name);
  rest += strspn (rest, ".-0123456789");
  return *rest == '\0' || (rest > name && g_strv_contains (hl_decoder_suffixes, rest - 1));
}

static int
compare_members (gconstpointer a, gconstpointer b)
{
  const Member *first = *(Member *const *)a, *second = *(Member *const *)b;

  if (first->dump != second->dump)
    return HL_COMPARE (first->dump, second->dump);
  if (first->thread != second->thread)
    return HL_COMPARE (first->thread, second->thread);
  return strcmp (first->path, second->path);
}

static GPtrArray *
list_members (const char *directory, const char *bare_name)
{
  GPtrArray *members = g_ptr_array_new_with_free_func (free_member);
  g_autoptr (GDir) listing = g_dir_open (directory, 0, NULL);
  const char *name;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    {
      g_autofree char *path = g_build_filename (directory, name, NULL);
      Member *member = may_be_member (name, bare_name) ? read_member (path) : NULL;

      if (member != NULL && g_str_equal (member->bare_name, bare_name))
        g_ptr_array_add (members, member);
      else if (member != NULL)
        free_member (member);
    }
  g_ptr_array_sort (members, compare_members);
  return members;
}

/* Files of older runs may still lie under the same bare name. */
static guint64
find_newest_pid (GPtrArray *members)
{
  const Member *newest = NULL;

  for (guint i = 0; i < members->len; i++)
    if (newest == NULL || ((Member *)members->pdata[i])->modified > newest->modified)
      newest = members->pdata[i];
  return newest != NULL ? newest->pid : 0;
}

void
hl_callgrind_find_siblings (const char *path, GPtrArray *paths)
{
  Member *given = read_member (path);
  g_autofree char *directory = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  g_autoptr (GPtrArray) members = NULL;
  g_auto (HlIndexTable) taken = { 0 };
  GStatBuf status;
  guint64 pid;

  if (given == NULL && (g_stat (path, &status) != 0 || status.st_size > 0))
    return;

  members = list_members (directory, given != NULL ? given->bare_name : name);
  pid = given != NULL ? given->pid : find_newest_pid (members);
  for (guint i = 0; i < members->len; i++)
    {
      const Member *member = members->pdata[i];
      guint32 n_taken = taken.size;

      /* A file and its compressed copy are one dump, which must not count twice. */
      if (given != NULL && member->dump == given->dump && member->thread == given->thread)
        member = given;
      if (member->pid == pid
          && hl_index_table_intern (&taken, member->dump, member->thread) == n_taken)
        g_ptr_array_add (paths, g_strdup (member->path));
    }
  g_clear_pointer (&given, free_member);
}
