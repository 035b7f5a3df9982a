#include "profile/hl-program-code.h"

#include <string.h>

#include "base/hl-strv.h"
#include "base/hl-text.h"
#include "profile/hl-packages.h"
#include "profile/hl-system-code.h"

static inline HlFunction *
get_end (const HlProfile *self)
{
  return self->functions + self->n_functions;
}

static char *
get_java_project (const HlFunction *function)
{
  gsize length = hl_java_name_measure_project (function->name);

  return length > 0 && hl_function_is_java (function) && !hl_java_name_is_standard (function->name)
             ? g_strndup (function->name, length)
             : NULL;
}

static gboolean
is_java_main (const HlFunction *function)
{
  const char *main = strstr (function->name, ".main");

  return main != NULL && strchr ("( _", main[strlen (".main")]) != NULL
         && !hl_java_name_is_launcher (function->name);
}

/* A profile names no jars. The project of the main class is the program, and other domains are not.
 */
static void
judge_java (HlProfile *self)
{
  g_auto (GStrv) projects = NULL;

  for (HlFunction *function = self->functions; function < get_end (self); function++)
    {
      g_autofree char *project = get_java_project (function);

      if (project != NULL && is_java_main (function))
        hl_strv_add (&projects, HL_STRV (project));
    }
  if (projects == NULL)
    return;
  for (HlFunction *function = self->functions; function < get_end (self); function++)
    {
      g_autofree char *project = get_java_project (function);

      if (project != NULL)
        function->verdict = g_strv_contains ((const char *const *)projects, project)
                                ? HL_OWNER_USER
                                : HL_OWNER_LIBRARY;
    }
}

void
hl_profile_adopt_java_projects (HlProfile *self,
                                gboolean (*has_source) (const HlProfile *profile,
                                                        const char *file,
                                                        gpointer data),
                                gpointer data)
{
  g_autoptr (GHashTable) answers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (HlFunction *function = self->functions; self->n_frames > 0 && function < get_end (self);
       function++)
    {
      char *project;
      gpointer is_own;

      if (function->home == NULL || !hl_function_is_java (function)
          || hl_java_name_is_standard (function->name) || !hl_function_is_system (function))
        continue;
      project = get_java_project (function)
                    ?: g_strndup (function->name, strcspn (function->name, "./"));
      if (!g_hash_table_lookup_extended (answers, project, NULL, &is_own))
        is_own = GINT_TO_POINTER (has_source (self, function->home, data));
      g_hash_table_insert (answers, project, is_own);
      if (is_own != NULL)
        function->verdict = HL_OWNER_USER;
    }
}

/* V8 gives its native functions no file. */
static void
judge_natives (HlProfile *self)
{
  gboolean has_engine = FALSE, has_scripts = FALSE;

  if (!hl_profile_is_sampled (self))
    return;
  for (HlFunction *function = self->functions; function < get_end (self); function++)
    {
      has_engine |= function->home != NULL ? g_str_has_prefix (function->home, "node:")
                                           : g_str_equal (function->name, "(program)");
      has_scripts |= function->home != NULL;
    }
  for (HlFunction *function = self->functions; function < get_end (self); function++)
    if (has_engine && has_scripts && function->home == NULL && function->object == NULL
        && !function->is_other && !g_str_has_prefix (function->name, "(anonymous"))
      function->verdict = HL_OWNER_LIBRARY;
}

gboolean
hl_profile_owns_file (const HlProfile *self, const char *file)
{
  return self->own_package != NULL && file != NULL && g_str_has_prefix (file, self->own_package)
         && hl_path_measure_package (file) <= strlen (self->own_package);
}

static void
adopt_package (HlProfile *self, const char *package)
{
  self->own_package = g_strdup (package);
  for (HlFunction *function = self->functions; function < get_end (self); function++)
    if (g_str_has_prefix (function->name, package) || hl_profile_owns_file (self, function->home))
      function->verdict = HL_OWNER_USER;
}

/* py-spy names files by their modules' paths. With "python -m", the package that runs is the
 * program.
 */
static void
judge_python (HlProfile *self)
{
  for (HlFunction *function = self->functions; function < get_end (self); function++)
    if (function->home != NULL && hl_file_is_popular_python (function->home)
        && g_str_equal (function->home + hl_file_measure_python_package (function->home),
                        "__main__.py")
        && !hl_strv_has_prefix_of (
            HL_STRV ("pytest", "celery", "django", "flask", "gunicorn", "uvicorn"), function->home))
      {
        g_autofree char *package = hl_function_get_package (function);

        adopt_package (self, package);
        return;
      }
}

/* A script in bin/ with only top-level code, such as pip makes for a package's commands. */
static gboolean
is_launcher (const HlFunction *function)
{
  const char *base = hl_path_get_base (function->home);

  return base != NULL && base - function->home >= 4 && g_str_has_prefix (base - 4, "bin/")
         && strchr ("<({", *function->name) != NULL;
}

static char *
get_installed_package (const HlFunction *function)
{
  if (function->home != NULL
      && (hl_path_measure_package (function->home) > 0
          || hl_file_is_popular_python (function->home)))
    return hl_function_get_package (function);
  return get_java_project (function);
}

static gboolean
is_named (const char *package, const char *command)
{
  const char *name = hl_path_get_base (package);

  return strlen (name) == strlen (command) + 1
         && g_ascii_strncasecmp (name, command, strlen (command)) == 0;
}

/* Where all is installed, as with "npx tsc", the program is the package that has the command's
 * name, or else most functions. */
static void
judge_installed_program (HlProfile *self)
{
  g_autoptr (GHashTable) counts = NULL;
  g_autofree char *largest = NULL;
  const char *command = "";
  guint most = 0;

  for (HlFunction *function = self->functions; function < get_end (self); function++)
    if (is_launcher (function))
      command = hl_path_get_base (function->home);
    else if (!function->is_other && !hl_function_is_system (function)
             && (function->home == NULL ? function->object != NULL : *function->home != '<'))
      return;

  counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (HlFunction *function = self->functions; function < get_end (self); function++)
    {
      char *package = get_installed_package (function);
      guint count;

      if (package == NULL)
        continue;
      count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, package)) + 1;
      if (is_named (package, command))
        count = G_MAXUINT;
      if (count > most || (count == most && g_strcmp0 (package, largest) < 0))
        {
          most = count;
          g_free (largest);
          largest = g_strdup (package);
        }
      g_hash_table_insert (counts, package, GUINT_TO_POINTER (count));
    }
  if (largest != NULL)
    adopt_package (self, largest);
}

void
hl_profile_find_program_code (HlProfile *self)
{
  /* Only samplers tell of these, and call graphs can have millions of functions. */
  if (self->n_frames > 0)
    {
      judge_java (self);
      judge_natives (self);
      judge_python (self);
    }
  if (self->own_package == NULL)
    judge_installed_program (self);
}
