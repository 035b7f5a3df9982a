#include "model/hl-source-match.h"

#include "base/hl-text.h"
#include "profile/hl-system-code.h"

/* Of the files that are looked for to test one guess at where a project has moved. */
#define MAX_WITNESSES 64

char *
hl_source_path_normalize (const char *path)
{
  g_auto (GStrv) components = g_strsplit_set (path, "/\\", -1);
  GString *clean = g_string_new (path[0] == '/' ? "/" : "");

  for (char **component = components; *component != NULL; component++)
    if (**component != '\0' && !g_str_equal (*component, "."))
      {
        if (clean->len > 0 && clean->str[clean->len - 1] != '/')
          g_string_append_c (clean, '/');
        g_string_append (clean, *component);
      }
  return g_string_free (clean, FALSE);
}

gsize
hl_source_path_measure_tail (const char *a, const char *b)
{
  gsize i = strlen (a), j = strlen (b), length = 0, whole = 0;

  while (i > 0 && j > 0 && a[i - 1] == b[j - 1])
    {
      gboolean is_slash = a[i - 1] == '/';

      i--, j--, length++;
      if (!is_slash && (i == 0 || a[i - 1] == '/') && (j == 0 || b[j - 1] == '/'))
        whole = length;
    }
  return whole;
}

/* The end of PATH from the name of the installed package that holds it; NULL if none does. */
static const char *
find_package (const char *path)
{
  static const char *const folders[]
      = { "node_modules/", "site-packages/", "dist-packages/", "vendor/", "gems/" };
  const char *package = NULL;

  for (const char *at = path; *at != '\0'; at++)
    for (gsize i = 0; (at == path || at[-1] == '/') && i < G_N_ELEMENTS (folders); i++)
      if (g_str_has_prefix (at, folders[i]))
        package = at + strlen (folders[i]);
  return package;
}

/* The files of the profile's functions, each once. Tells whether PATH is a library's. */
static GPtrArray *
list_files (const HlProfile *profile, const char *path, gboolean *is_library)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  GPtrArray *files = g_ptr_array_new_with_free_func (g_free);

  *is_library = hl_file_is_system (path);
  for (const HlFunction *function = profile->functions;
       function < profile->functions + profile->n_functions; function++)
    if (function->file != NULL && g_hash_table_add (seen, (gpointer)function->file))
      {
        char *file = hl_source_path_normalize (function->file);

        if (g_str_equal (file, path))
          *is_library |= function->home == function->file && hl_function_is_system (function);
        /* One file may go by a relative and an absolute path. */
        if (!g_str_equal (file, path) && (*file == '/') == (*path == '/'))
          g_ptr_array_add (files, file);
        else
          g_free (file);
      }
  return files;
}

/* How many of FILES are here if the folder in the first LENGTH bytes of PATH has moved to ROOT. */
static guint
count_witnesses (const GPtrArray *files, const char *path, gsize length, const char *root)
{
  guint n_tried = 0, n_found = 0;

  for (guint i = 0; i < files->len && n_tried < MAX_WITNESSES; i++)
    if (strncmp (files->pdata[i], path, length) == 0 && !g_str_equal (files->pdata[i], path))
      {
        g_autofree char *moved = g_build_filename (root, (char *)files->pdata[i] + length, NULL);

        n_tried++;
        n_found += g_file_test (moved, G_FILE_TEST_IS_REGULAR);
      }
  return n_found;
}

/* Whether CANDIDATE fits another of FILES at least as well as it fits PATH. */
static gboolean
has_rival (const GPtrArray *files, const char *path, const char *candidate, gsize tail)
{
  g_autofree char *root = g_strndup (candidate, strlen (candidate) - tail);
  gsize length = strlen (path) - tail;

  for (guint i = 0; i < files->len; i++)
    {
      const char *rival = files->pdata[i];
      gsize rival_tail = hl_source_path_measure_tail (rival, candidate);
      guint own, others;

      if (rival_tail > tail)
        return TRUE;
      if (rival_tail < tail || hl_file_is_system (rival) || find_package (rival) != NULL)
        continue;
      own = count_witnesses (files, path, length, root);
      others = count_witnesses (files, rival, strlen (rival) - tail, root);
      /* A project's top is likelier to have moved than a folder within it. */
      if (others > own || (others == own && strncmp (rival, path, length) != 0))
        return TRUE;
    }
  return FALSE;
}

/* Whether ROOT is rather one of the folders above the first LENGTH bytes of PATH. */
static gboolean
is_higher_folder (const GPtrArray *files, const char *path, gsize length, const char *root)
{
  guint own = count_witnesses (files, path, length, root);

  for (gsize higher = 0; higher < length; higher++)
    if ((higher == 0 ? *path != '/' : path[higher - 1] == '/')
        && count_witnesses (files, path, higher, root) > own)
      return TRUE;
  return FALSE;
}

gboolean
hl_source_is_meant (const HlProfile *profile,
                    const char *path,
                    const char *candidate,
                    const char *root)
{
  gsize tail = hl_source_path_measure_tail (path, candidate), length = strlen (path) - tail;
  gboolean is_only_name = tail <= strlen (hl_path_get_base (path));
  const char *package = find_package (path);
  g_autoptr (GPtrArray) files = NULL;
  g_autofree char *folder = NULL;
  gboolean is_library;

  if (strspn (path, "./") >= length)
    return TRUE;
  if (package != NULL)
    return tail >= strlen (package);
  /* The folders of a class are its package, which hl_java_source_find () has looked for. */
  if (is_only_name && *path != '/' && g_str_has_suffix (path, ".java"))
    return FALSE;
  files = list_files (profile, path, &is_library);
  if ((is_library && is_only_name) || has_rival (files, path, candidate, tail))
    return FALSE;

  folder = g_strndup (candidate, strlen (candidate) - tail);
  if (root == NULL)
    return !is_only_name || count_witnesses (files, path, length, folder) > 0;
  /* A root that has the name of the path's own folder is that folder. */
  return strlen (folder) <= strlen (root) || !is_higher_folder (files, path, length, root);
}
