#include "model/hl-java-sources.h"

#include "model/hl-source-file.h"

/* Of a folder's entries that are tried as modules, or searched for a class. */
#define MAX_ENTRIES 1000

typedef struct
{
  char *folder; /* of the package */
  char *name;   /* of the file that the profile expects */
  GRegex *package;
  GRegex *declaration;
} Class;

static void
class_clear (Class *self)
{
  g_free (self->folder);
  g_free (self->name);
  g_clear_pointer (&self->package, g_regex_unref);
  g_clear_pointer (&self->declaration, g_regex_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Class, class_clear)

static gboolean
is_jvm_source (const char *name)
{
  return g_str_has_suffix (name, ".java") || g_str_has_suffix (name, ".kt")
         || g_str_has_suffix (name, ".scala") || g_str_has_suffix (name, ".groovy");
}

static gboolean
class_init (Class *self, const char *path)
{
  g_autofree char *dotted = g_strdelimit (g_path_get_dirname (path), "/", '.');
  g_autofree char *package = g_regex_escape_string (dotted, -1);
  g_autofree char *type = NULL;
  g_autofree char *in_package = NULL;
  g_autofree char *declares = NULL;

  self->folder = g_path_get_dirname (path);
  self->name = g_path_get_basename (path);
  type = g_regex_escape_string (self->name, (int)strcspn (self->name, "."));
  in_package = strchr (path, '/') != NULL ? g_strdup_printf ("^\\s*package\\s+%s\\s*(;|$)", package)
                                          : g_strdup ("\\A(?![\\s\\S]*^package\\s)");
  /* Not indented, as a nested class of that name would be. */
  declares
      = g_strdup_printf ("^([@\\w-]+ +)*(class|interface|enum|record|object|trait) +%s\\b", type);
  self->package = g_regex_new (in_package, G_REGEX_MULTILINE, 0, NULL);
  self->declaration = g_regex_new (declares, G_REGEX_MULTILINE, 0, NULL);
  return self->package != NULL && self->declaration != NULL;
}

static gboolean
is_declared_in (const Class *self, const char *file)
{
  g_autoptr (HlSourceText) source = hl_source_file_read (file, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 i = 0; source != NULL && i < hl_source_text_count_lines (source); i++)
    g_string_append_c (g_string_append (text, hl_source_text_get_line (source, i)), '\n');
  return g_regex_match (self->declaration, text->str, 0, NULL)
         && g_regex_match (self->package, text->str, 0, NULL);
}

/* NULL unless just one file of FOLDER declares it. */
static char *
search_folder (const Class *self, const char *folder)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  g_autofree char *found = NULL;
  const char *entry;

  for (guint i = 0; listing != NULL && i < MAX_ENTRIES && (entry = g_dir_read_name (listing)); i++)
    {
      g_autofree char *file = g_build_filename (folder, entry, NULL);

      if (!is_jvm_source (entry) || !is_declared_in (self, file))
        continue;
      if (found != NULL)
        return NULL;
      found = g_steal_pointer (&file);
    }
  return g_steal_pointer (&found);
}

static char *
search_roots (const Class *self, const char *project, gboolean is_module)
{
  /* Those of a module come first. Any folder would pass for one of the others. */
  static const char *const roots[] = { "src/main/java",
                                       "src/test/java",
                                       "src/jmh/java",
                                       "src/main/kotlin",
                                       "src/main/scala",
                                       "src/java",
                                       "src",
                                       "java",
                                       "test",
                                       "" };
  char *found = NULL;

  for (gsize i = 0; found == NULL && i < (is_module ? 6 : G_N_ELEMENTS (roots)); i++)
    {
      g_autofree char *root = g_build_filename (project, roots[i], NULL);
      g_autofree char *folder = g_canonicalize_filename (self->folder, root);
      g_autofree char *file = g_build_filename (folder, self->name, NULL);

      if (g_file_test (file, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer (&file);
      /* A small program may have a package without its folders. */
      if ((found = search_folder (self, folder)) == NULL && !g_str_equal (self->folder, "."))
        found = search_folder (self, root);
    }
  return found;
}

char *
hl_java_source_find (const char *folder, const char *path)
{
  g_auto (Class) wanted = { NULL };
  g_autoptr (GDir) listing = NULL;
  g_autofree char *found = NULL;
  const char *entry;

  if (*path == '/' || !is_jvm_source (path) || !class_init (&wanted, path))
    return NULL;
  if ((found = search_roots (&wanted, folder, FALSE)) != NULL)
    return g_steal_pointer (&found);

  listing = g_dir_open (folder, 0, NULL);
  for (guint i = 0; listing != NULL && i < MAX_ENTRIES && (entry = g_dir_read_name (listing)); i++)
    {
      g_autofree char *module = g_build_filename (folder, entry, NULL);
      g_autofree char *file = search_roots (&wanted, module, TRUE);

      if (file != NULL && found != NULL)
        return NULL;
      if (file != NULL)
        found = g_steal_pointer (&file);
    }
  return g_steal_pointer (&found);
}
