#include "model/hl-open-plan.h"

#include <glib/gstdio.h>
#include <string.h>

#include "base/hl-strv.h"
#include "binary/hl-elf.h"
#include "formats/remarks/hl-build-log.h"
#include "record/hl-program.h"

/* Files this close in age were probably copied together, which says nothing of their order. */
#define COPY_SECONDS 5

typedef struct
{
  HlOpenPlan *plan;
  GHashTable *by_reader; /* GType to the paths of its profile, a GPtrArray */
  GArray *readers;       /* GType, in the order met */
  GCancellable *cancellable;
} Planner;

static void
add_profile_file (Planner *self, const char *path, GType reader)
{
  GPtrArray *paths = g_hash_table_lookup (self->by_reader, GSIZE_TO_POINTER (reader));

  if (paths == NULL)
    {
      paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);
      g_hash_table_insert (self->by_reader, GSIZE_TO_POINTER (reader), paths);
      g_array_append_val (self->readers, reader);
    }
  g_ptr_array_add (paths, g_strdup (path));
}

static void
add_side_file (HlRecipe *extras, const char *path, GType reader)
{
  hl_side_files_add (&extras->options.side_files, hl_formats_get_side_kind (reader)->option,
                     HL_STRV (path));
}

/* A pipe can be read only once, so only the reading can tell what it holds. */
static gboolean
is_pipe (const char *path)
{
  GStatBuf status;

  return g_stat (path, &status) == 0 && S_ISFIFO (status.st_mode);
}

static gboolean
has_remarks (const char *path, GCancellable *cancellable)
{
  g_autoptr (HlBuildLog) log = hl_build_log_read (path, cancellable, NULL);

  return log != NULL && log->files->len > 0;
}

static void
add_file (Planner *self, const char *path)
{
  GType reader = G_TYPE_INVALID;
  HlFileKind kind = is_pipe (path) ? HL_FILE_PROFILE : hl_formats_classify (path, &reader);

  if (kind == HL_FILE_PROFILE)
    add_profile_file (self, path, reader);
  else if (kind == HL_FILE_SIDE)
    add_side_file (self->plan->extras, path, reader);
  else if (has_remarks (path, self->cancellable))
    hl_strv_add (&self->plan->extras->build_logs, HL_STRV (path));
  else if (self->plan->problem == NULL)
    {
      /* This fails at once, with the reason, unless the file has just been replaced. */
      HlProfile *profile = hl_formats_read (HL_STRV (path), NULL, NULL, NULL, self->cancellable,
                                            &self->plan->problem);

      g_clear_pointer (&profile, hl_profile_unref);
    }
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strverscmp (*(char *const *)a, *(char *const *)b);
}

static GPtrArray *
list_files (const char *folder)
{
  g_autoptr (GDir) directory = g_dir_open (folder, 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  const char *name;

  while (directory != NULL && (name = g_dir_read_name (directory)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *head = hl_formats_find_head (path);

      if (head != NULL || g_file_test (path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add (paths, g_steal_pointer (&path));
    }
  g_ptr_array_sort (paths, compare_paths);
  return paths;
}

/* Adds FOLDER's profiles to the choices, but for the files in SEEN, and its side files to SIDES. */
static void
search_folder (Planner *self, const char *folder, GHashTable *seen, HlRecipe *sides)
{
  g_autoptr (GPtrArray) files = list_files (folder);

  for (guint i = 0; i < files->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      const char *path = g_ptr_array_index (files, i);
      GType reader = G_TYPE_INVALID;
      HlFileKind kind = g_hash_table_contains (seen, path) ? HL_FILE_UNKNOWN
                                                           : hl_formats_classify (path, &reader);
      HlRecipe *choice;

      if (kind == HL_FILE_SIDE)
        add_side_file (sides, path, reader);
      if (kind != HL_FILE_PROFILE)
        continue;
      choice = hl_recipe_copy (&(HlRecipe){ 0 });
      choice->paths = hl_formats_add_siblings (HL_STRV (path));
      for (char **sibling = choice->paths; *sibling != NULL; sibling++)
        g_hash_table_add (seen, g_strdup (*sibling));
      g_ptr_array_add (self->plan->choices, choice);
    }
}

/* A folder that comes with a profile, or that holds no new one, is there for its sources. */
static void
add_folders (Planner *self, GPtrArray *folders, const HlRecipe *open)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (HlRecipe) sides = hl_recipe_copy (&(HlRecipe){ 0 });
  HlOpenPlan *plan = self->plan;

  for (char **path = open != NULL ? open->paths : NULL; path != NULL && *path != NULL; path++)
    g_hash_table_add (seen, g_strdup (*path));

  for (guint i = 0; i < folders->len; i++)
    {
      const char *folder = g_ptr_array_index (folders, i);
      guint n_choices = plan->choices->len;
      GType reader;

      if (self->readers->len == 0)
        search_folder (self, folder, seen, sides);
      if (plan->choices->len > n_choices)
        continue;
      if (hl_formats_classify (folder, &reader) == HL_FILE_SIDE)
        add_side_file (plan->extras, folder, reader);
      hl_strv_add (&plan->extras->source_dirs, HL_STRV (folder));
    }

  /* Among several profiles, nothing tells whose side files these are. */
  if (plan->choices->len <= 1)
    hl_recipe_add (plan->extras, sides);
  if (plan->choices->len == 1)
    {
      g_autoptr (HlRecipe) only = g_ptr_array_steal_index (plan->choices, 0);

      for (char **path = only->paths; *path != NULL; path++)
        add_file (self, *path);
    }
}

/* Summing the runs of different commands is rarely meant, as after “callgrind.out.*”. */
static void
offer_each_command (Planner *self)
{
  g_autoptr (GHashTable) by_command = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) choices = g_ptr_array_new_with_free_func ((GDestroyNotify)hl_recipe_free);
  GPtrArray *paths = g_hash_table_lookup (
      self->by_reader, GSIZE_TO_POINTER (g_array_index (self->readers, GType, 0)));
  HlRecipe *choice = NULL;

  for (guint i = 0; i < paths->len && paths->len > 1; i++)
    {
      char *command = hl_formats_peek_command (paths->pdata[i]);

      /* A file that names none goes with the one before it. */
      if (command != NULL || choice == NULL)
        {
          command = command ?: g_strdup ("");
          choice = g_hash_table_lookup (by_command, command);
          if (choice == NULL)
            g_ptr_array_add (choices, choice = hl_recipe_copy (&(HlRecipe){ 0 }));
          g_hash_table_insert (by_command, command, choice);
        }
      hl_strv_add (&choice->paths, HL_STRV (paths->pdata[i]));
    }
  if (choices->len - g_hash_table_contains (by_command, "") < 2 || choices->len == 0)
    return;
  g_ptr_array_extend_and_steal (self->plan->choices, g_steal_pointer (&choices));
  g_array_remove_index (self->readers, 0);
}

static gint64
get_modification_time (const char *path)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0)
    return 0;
  return status.st_mtime;
}

static void
finish_profiles (Planner *self, const HlRecipe *open)
{
  HlOpenPlan *plan = self->plan;
  GType open_reader = G_TYPE_INVALID;

  for (guint i = 0; i < plan->choices->len; i++)
    {
      HlRecipe *choice = g_ptr_array_index (plan->choices, i);

      hl_recipe_add (choice, plan->extras);
      g_ptr_array_add (plan->commands, hl_formats_peek_command (choice->paths[0]));
    }
  for (guint i = 0; i < self->readers->len; i++)
    {
      GPtrArray *paths = g_hash_table_lookup (
          self->by_reader, GSIZE_TO_POINTER (g_array_index (self->readers, GType, i)));
      HlRecipe *recipe = hl_recipe_copy (plan->extras);

      hl_strv_add (&recipe->paths, (const char *const *)paths->pdata);
      g_ptr_array_add (plan->profiles, recipe);
    }

  if (open == NULL || plan->profiles->len == 0)
    return;
  if (!is_pipe (open->paths[0]))
    hl_formats_classify (open->paths[0], &open_reader);
  plan->is_like_open
      = open_reader == G_TYPE_INVALID || open_reader == g_array_index (self->readers, GType, 0);
  plan->is_older
      = get_modification_time (((HlRecipe *)g_ptr_array_index (plan->profiles, 0))->paths[0])
        < get_modification_time (open->paths[0]) - COPY_SECONDS;
}

/* On some file systems everything is executable, and libraries often are. */
static gboolean
is_program (const char *path)
{
  g_autoptr (HlElf) elf = NULL;
  g_autoptr (GMappedFile) file = NULL;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return FALSE;
  if (hl_program_find_runtime (path) != NULL)
    return TRUE;
  if (!g_file_test (path, G_FILE_TEST_IS_EXECUTABLE)
      || g_regex_match_simple ("\\.so[.0-9]*$", path, 0, 0))
    return FALSE;
  if ((elf = hl_elf_open (path)) != NULL)
    return hl_elf_has_code (elf);
  file = g_mapped_file_new (path, FALSE, NULL);
  return file != NULL && g_mapped_file_get_length (file) > 2
         && memcmp (g_mapped_file_get_contents (file), "#!", 2) == 0;
}

HlOpenPlan *
hl_open_plan_new (const HlRecipe *request,
                  const HlRecipe *open,
                  gboolean has_picked,
                  GCancellable *cancellable)
{
  HlOpenPlan *plan = g_new0 (HlOpenPlan, 1);
  g_autoptr (GHashTable) by_reader
      = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  g_autoptr (GArray) readers = g_array_new (FALSE, FALSE, sizeof (GType));
  g_autoptr (GPtrArray) files = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autoptr (GPtrArray) folders = g_ptr_array_new ();
  g_auto (GStrv) with_siblings = NULL;
  Planner planner = { plan, by_reader, readers, cancellable };

  plan->profiles = g_ptr_array_new_with_free_func ((GDestroyNotify)hl_recipe_free);
  plan->choices = g_ptr_array_new_with_free_func ((GDestroyNotify)hl_recipe_free);
  plan->commands = g_ptr_array_new_with_free_func (g_free);
  plan->extras = hl_recipe_copy (&(HlRecipe){ NULL, request->options, request->source_dirs,
                                              .build_logs = request->build_logs });

  for (char **path = request->paths; path != NULL && *path != NULL; path++)
    {
      g_autofree char *head = hl_formats_find_head (*path);

      g_ptr_array_add (head == NULL && g_file_test (*path, G_FILE_TEST_IS_DIR) ? folders : files,
                       *path);
    }
  with_siblings = hl_formats_add_siblings ((const char *const *)files->pdata);
  for (char **path = with_siblings; *path != NULL && !g_cancellable_is_cancelled (cancellable);
       path++)
    add_file (&planner, *path);
  add_folders (&planner, folders, open);
  if (readers->len == 1 && !has_picked)
    offer_each_command (&planner);
  finish_profiles (&planner, open);
  if (plan->profiles->len == 0 && files->len == 1 && folders->len == 0
      && is_program (files->pdata[0]))
    plan->program = g_canonicalize_filename (files->pdata[0], NULL);
  return plan;
}

void
hl_open_plan_free (HlOpenPlan *self)
{
  g_ptr_array_unref (self->profiles);
  g_ptr_array_unref (self->choices);
  g_ptr_array_unref (self->commands);
  hl_recipe_free (self->extras);
  g_free (self->program);
  g_clear_error (&self->problem);
  g_free (self);
}
