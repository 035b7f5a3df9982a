#include "record/hl-keeper.h"

#include <dwarf.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/hl-file.h"
#include "base/hl-path-kinds.h"
#include "base/hl-strv.h"
#include "base/hl-text.h"
#include "binary/hl-elf.h"
#include "profile/hl-system-code.h"
#include "record/hl-folder.h"
#include "record/hl-processes.h"
#include "record/hl-profiler.h"

/* What is not held is kept as it is after the run. */
#define MAX_HELD_BYTES (128 << 20)
#define MAX_HELD_BINARIES 200
#define SEARCH_LIMIT_US G_TIME_SPAN_SECOND

/* A linker makes a new file, so an open one stays as it was. An editor may not. */
typedef struct
{
  GStatBuf status;
  int fd;     /* of a binary; else -1 */
  char *text; /* of a source; else NULL */
} Held;

struct _HlKeeper
{
  GHashTable *held; /* by path */
  GPtrArray *found; /* the paths of a runtime's sources, which some profilers give only in part */
  char *folder;
  char *program; /* kept wherever it is; may be NULL */
  char *script;  /* kept whatever its name; may be NULL */
  gsize n_bytes;
  guint n_binaries;
  gint64 started; /* the real time */
};

char *
hl_keeper_get_path (const char *recording, const char *path)
{
  g_autofree char *whole = g_canonicalize_filename (path, "/");

  return g_strconcat (recording, HL_KEPT_FILES_SUFFIX, whole, NULL);
}

static gint64
get_modified (const GStatBuf *status)
{
  return status->st_mtim.tv_sec * G_USEC_PER_SEC + status->st_mtim.tv_nsec / 1000;
}

gboolean
hl_keeper_is_unchanged (const char *path, const GStatBuf *then)
{
  GStatBuf now;

  return g_stat (path, &now) == 0 && now.st_size == then->st_size
         && get_modified (&now) == get_modified (then);
}

static void
free_held (gpointer data)
{
  Held *held = data;

  if (held->fd >= 0)
    close (held->fd);
  g_free (held->text);
  g_free (held);
}

static Held *
open_file (const char *path)
{
  guint64 size;
  gint64 modified;
  Held held = { .fd = hl_file_open_regular (path, &size, &modified, NULL) };

  if (held.fd < 0)
    return NULL;
  fstat (held.fd, &held.status);
  return g_memdup2 (&held, sizeof held);
}

static gboolean
is_own_source (const HlKeeper *self, const char *path)
{
  return (hl_path_has_source_name (path) || g_strcmp0 (path, self->script) == 0)
         && !hl_file_is_system (path) && !hl_path_is_installed (path);
}

static gboolean
is_own_binary (const HlKeeper *self, const char *path)
{
  return g_path_is_absolute (path) && !hl_object_is_system (path)
         && (!hl_path_is_installed (path) || g_strcmp0 (path, self->program) == 0);
}

static void
hold_source (HlKeeper *self, const char *name, const char *folder)
{
  g_autofree char *path = g_canonicalize_filename (name, folder);
  GStatBuf status;
  gsize length;
  char *text;

  if (g_hash_table_contains (self->held, path) || !is_own_source (self, path)
      || g_stat (path, &status) != 0 || !S_ISREG (status.st_mode)
      || self->n_bytes + (gsize)status.st_size > MAX_HELD_BYTES
      || !g_file_get_contents (path, &text, &length, NULL))
    return;
  status.st_size = (off_t)length;
  self->n_bytes += length;
  g_hash_table_insert (self->held, g_steal_pointer (&path),
                       g_memdup2 (&(Held){ status, -1, text }, sizeof (Held)));
}

static void
hold_compiled_sources (HlKeeper *self, const char *binary)
{
  gint64 deadline = g_get_monotonic_time () + SEARCH_LIMIT_US;
  g_autoptr (HlElf) elf = hl_elf_open (binary);
  Dwarf *dwarf = elf != NULL ? hl_elf_get_dwarf (elf) : NULL;
  Dwarf_CU *unit = NULL;
  Dwarf_Die die;

  while (dwarf != NULL && g_get_monotonic_time () < deadline
         && dwarf_get_units (dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0)
    {
      Dwarf_Attribute attribute;
      const char *folder = dwarf_formstring (dwarf_attr (&die, DW_AT_comp_dir, &attribute));
      Dwarf_Files *files;
      size_t n_files = 0;

      if (dwarf_getsrcfiles (&die, &files, &n_files) == 0)
        for (size_t i = 0; i < n_files; i++)
          hold_source (self, dwarf_filesrc (files, i, NULL, NULL) ?: "",
                       folder != NULL && g_path_is_absolute (folder) ? folder : self->folder);
    }
}

/* It is at PATH, or was: OPENED leads to it. */
static void
hold_binary (HlKeeper *self, const char *path, const char *opened)
{
  Held *held;

  if (self->n_binaries == MAX_HELD_BINARIES || !is_own_binary (self, path)
      || g_hash_table_contains (self->held, path) || (held = open_file (opened)) == NULL)
    return;
  self->n_binaries++;
  g_hash_table_insert (self->held, g_strdup (path), held);
  hold_compiled_sources (self, opened);
}

/* Nearer folders first, for as long as there is time. */
static void
hold_sources_below (HlKeeper *self, const char *top, const HlRuntime *runtime)
{
  gint64 deadline = g_get_monotonic_time () + SEARCH_LIMIT_US;
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *pattern = g_strdup_printf ("/(%s)$", runtime->sources);
  g_autoptr (GRegex) sources = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);

  g_ptr_array_add (folders, g_strdup (top));
  for (guint next = 0; next < folders->len && g_get_monotonic_time () < deadline; next++)
    {
      g_autoptr (GPtrArray) paths = hl_folder_list (folders->pdata[next], "*");

      for (guint i = 0; i < paths->len; i++)
        {
          const char *path = paths->pdata[i];
          g_autofree char *inside = g_strconcat (path, "/", NULL);
          GStatBuf status;

          if (*hl_path_get_base (path) == '.' || g_lstat (path, &status) != 0)
            continue;
          if (S_ISDIR (status.st_mode) && !hl_file_is_system (inside)
              && !hl_path_is_installed (inside) && !g_str_equal (path, "/proc")
              && !g_str_equal (path, "/sys") && !g_str_has_suffix (path, HL_KEPT_FILES_SUFFIX))
            g_ptr_array_add (folders, g_strdup (path));
          else if (S_ISREG (status.st_mode) && g_regex_match (sources, path, 0, NULL))
            {
              hold_source (self, path, "/");
              g_ptr_array_add (self->found, g_strdup (path));
            }
        }
    }
}

/* An archive is built into a folder such as target or build/libs, beside its sources. */
static char *
find_project (const char *script)
{
  char *folder = g_path_get_dirname (script);
  g_autoptr (GRegex) built
      = g_regex_new ("/(target|build/libs|build|dist|out)$", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  int start = 0;

  if (g_regex_match (built, folder, 0, &match) && g_match_info_fetch_pos (match, 0, &start, NULL)
      && start > 0)
    folder[start] = '\0';
  return folder;
}

static void
hold_runtime_sources (HlKeeper *self, const HlRuntime *runtime)
{
  g_autofree char *project = self->script != NULL ? find_project (self->script) : NULL;

  if (project != NULL)
    {
      hold_source (self, self->script, "/");
      hold_sources_below (self, project, runtime);
    }
  if (g_strcmp0 (project, self->folder) != 0)
    hold_sources_below (self, self->folder, runtime);
}

HlKeeper *
hl_keeper_new (const HlRecordPlan *plan, const HlProgram *program)
{
  HlKeeper *self = g_new0 (HlKeeper, 1);
  const HlRuntime *runtime = plan->profiler->runtime ?: program->runtime;
  g_autofree char *running = g_strdup_printf ("/proc/%d/exe", plan->pid);

  self->held = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_held);
  self->found = g_ptr_array_new_with_free_func (g_free);
  self->folder = hl_record_plan_resolve (plan, ".");
  self->script = g_strdup (program->script);
  self->started = g_get_real_time ();
  if (runtime != NULL)
    hold_runtime_sources (self, runtime);
  else if (program->kind == HL_PROGRAM_NATIVE || program->kind == HL_PROGRAM_GO)
    {
      self->program = realpath (program->path, NULL);
      hold_binary (self, self->program ?: program->path, plan->pid != 0 ? running : program->path);
    }
  else if (plan->pid != 0 && program->path != NULL)
    hold_binary (self, program->path, running);
  return self;
}

void
hl_keeper_free (HlKeeper *self)
{
  g_hash_table_unref (self->held);
  g_ptr_array_unref (self->found);
  g_free (self->folder);
  free (self->program);
  g_free (self->script);
  g_free (self);
}

void
hl_keeper_hold_process (HlKeeper *self, GPid pid)
{
  g_auto (GStrv) paths = hl_process_list_binaries (pid);

  for (char **path = paths; *path != NULL; path++)
    hold_binary (self, *path, *path);
}

static gboolean
write_contents (const Held *held, int fd)
{
  off_t offset = 0;

  if (held->text != NULL)
    return write (fd, held->text, (gsize)held->status.st_size) == held->status.st_size;
  while (offset < held->status.st_size
         && sendfile (fd, held->fd, &offset, (gsize)(held->status.st_size - offset)) > 0)
    ;
  return offset == held->status.st_size;
}

/* With its time, which tells later whether the original has changed. */
static void
write_copy (const Held *held, const char *recording, const char *name)
{
  g_autofree char *path = hl_keeper_get_path (recording, name);
  g_autofree char *folder = g_path_get_dirname (path);
  const struct timespec times[] = { held->status.st_atim, held->status.st_mtim };
  int fd;

  g_mkdir_with_parents (folder, 0700);
  fd = g_open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, held->status.st_mode & 0777);
  if (fd < 0)
    return;
  if (!write_contents (held, fd) || futimens (fd, times) != 0)
    g_unlink (path);
  close (fd);
}

void
hl_keeper_keep_replaced (HlKeeper *self, const char *recording)
{
  GHashTableIter each;
  gpointer path, held;

  g_hash_table_iter_init (&each, self->held);
  while (g_hash_table_iter_next (&each, &path, &held))
    if (((Held *)held)->fd >= 0 && !hl_keeper_is_unchanged (path, &((Held *)held)->status))
      write_copy (held, recording, path);
}

/* The file at PATH as it was, if that is known, or else as it is. NULL if it is gone. */
static const Held *
get_file (HlKeeper *self, const char *path, Held **opened)
{
  g_autofree char *whole = g_canonicalize_filename (path, "/");

  return g_hash_table_lookup (self->held, whole) ?: (*opened = open_file (whole));
}

/* Keeps the file at PATH under the profile's NAME for it. Gives its time, or 0. */
static gint64
keep (HlKeeper *self, const char *recording, const char *path, const char *name)
{
  Held *opened = NULL;
  const Held *held = get_file (self, path, &opened);
  gint64 modified = held != NULL ? get_modified (&held->status) : 0;

  if (held != NULL)
    write_copy (held, recording, name);
  g_clear_pointer (&opened, free_held);
  return modified;
}

/* The one file that a name such as "com/shop/Cart.java" can mean; else NULL. */
static const char *
complete_path (const HlKeeper *self, const char *name)
{
  g_autofree char *in_folder = g_canonicalize_filename (name, self->folder);
  const char *path = NULL;

  if (g_hash_table_lookup_extended (self->held, in_folder, (gpointer *)&path, NULL))
    return path;
  for (guint i = 0; i < self->found->len; i++)
    if (hl_path_ends_with (self->found->pdata[i], name))
      {
        if (path != NULL && !g_str_equal (path, self->found->pdata[i]))
          return NULL;
        path = self->found->pdata[i];
      }
  return path;
}

static void
remark_on (char ***remarks, const char *format, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *sentence = g_strdup_printf (format, name);

  hl_strv_add (remarks, HL_STRV (sentence));
}

static gint64
get_time (GHashTable *times, const char *path)
{
  const gint64 *time = path != NULL ? g_hash_table_lookup (times, path) : NULL;

  return time != NULL ? *time : 0;
}

static void
set_time (GHashTable *times, const char *path, gint64 time)
{
  g_hash_table_insert (times, (gpointer)path, g_memdup2 (&time, sizeof time));
}

/* A toolchain may be anywhere, but its sources are not here. */
static GHashTable *
find_own_binaries (const HlKeeper *self, const HlProfile *profile)
{
  GHashTable *own = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) tried = g_hash_table_new (NULL, NULL);
  g_autofree char *folder = realpath (self->folder, NULL);
  g_autofree char *inside = g_strconcat (folder ?: self->folder, "/", NULL);

  for (const HlFunction *function = profile->functions;
       function < profile->functions + profile->n_functions; function++)
    {
      const char *object = function->object, *file = function->home;

      if (object == NULL || g_hash_table_contains (own, object)
          || g_hash_table_contains (tried, object))
        continue;
      if (!is_own_binary (self, object))
        g_hash_table_add (tried, (gpointer)object);
      else if (g_strcmp0 (object, self->program) == 0 || g_str_has_prefix (object, inside)
               || (file != NULL && is_own_source (self, file)
                   && (g_hash_table_contains (self->held, file)
                       || g_file_test (file, G_FILE_TEST_IS_REGULAR))))
        g_hash_table_add (own, (gpointer)object);
    }
  return own;
}

static void
keep_binaries (HlKeeper *self, const HlProfile *profile, const char *recording, GHashTable *times)
{
  g_autoptr (GHashTable) own = find_own_binaries (self, profile);

  for (guint32 i = 0; i < profile->n_functions; i++)
    {
      const char *object = profile->functions[i].object;

      if (object != NULL && !g_hash_table_contains (times, object))
        set_time (times, object,
                  g_hash_table_contains (own, object) ? keep (self, recording, object, object) : 0);
    }
}

void
hl_keeper_keep (HlKeeper *self, const HlProfile *profile, const char *recording, char ***remarks)
{
  g_autoptr (GHashTable) times = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  const char *changed = NULL, *unbuilt = NULL;

  keep_binaries (self, profile, recording, times);
  /* Inlined code has files that are no function's. */
  for (guint32 i = 0; i < hl_string_table_get_size (profile->strings); i++)
    {
      const char *name = hl_profile_get_string (profile, i);
      const char *path = !is_own_source (self, name) ? NULL
                         : g_path_is_absolute (name) ? name
                                                     : complete_path (self, name);

      if (path != NULL)
        set_time (times, name, keep (self, recording, path, name));
      if (self->found->len > 0 && get_time (times, name) > self->started)
        changed = name;
    }
  for (const HlFunction *function = profile->functions;
       function < profile->functions + profile->n_functions; function++)
    if (get_time (times, function->object) > 0
        && get_time (times, function->file) > get_time (times, function->object))
      unbuilt = function->file;

  if (unbuilt != NULL)
    remark_on (remarks,
               _ ("%s was changed after the program was built. Rebuild and record again, or costs "
                  "may stand on the wrong lines."),
               unbuilt);
  if (changed != NULL)
    remark_on (remarks,
               _ ("%s was changed while the program ran, so costs may stand on the wrong lines."),
               changed);
}
