#include "support/hl-test.h"

#include <ftw.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

void
hl_test_init (int *argc, char ***argv)
{
  setlocale (LC_ALL, "C.UTF-8");
  g_test_init (argc, argv, NULL);
}

/* G_TEST_OPTION_ISOLATE_DIRS leaks in GLib 2.74, where LeakSanitizer cannot tell whose leak it is.
 */
static char *root;

static int
remove_entry (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  return remove (path);
}

static void
remove_root (void)
{
  nftw (root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *
hl_test_get_folder (void)
{
  g_autofree char *folder = NULL;

  if (root == NULL)
    {
      root = g_dir_make_tmp ("heatline-test-XXXXXX", NULL);
      g_assert_nonnull (root);
      atexit (remove_root);
    }
  folder = g_build_filename (root, g_test_get_path (), NULL);
  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  return g_intern_string (folder);
}

char *
hl_test_write_file (const char *name, const void *contents, gssize length)
{
  char *path = g_build_filename (hl_test_get_folder (), name, NULL);
  g_autofree char *directory = g_path_get_dirname (path);
  g_autoptr (GError) error = NULL;

  g_assert_no_errno (g_mkdir_with_parents (directory, 0700));
  g_file_set_contents_full (path, contents, length,
                            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                            0600, &error);
  g_assert_no_error (error);
  return path;
}

char *
hl_test_get_source_path (const char *path)
{
  g_autofree char *relative = g_build_filename (g_test_get_dir (G_TEST_DIST), "..", path, NULL);

  return g_canonicalize_filename (relative, NULL);
}

HlProfile *
hl_test_read_files (const char *const *paths, const HlReadOptions *options)
{
  g_autoptr (GError) error = NULL;
  HlProfile *profile = hl_formats_read (paths, options, NULL, NULL, NULL, &error);

  g_assert_no_error (error);
  return profile;
}

HlProfile *
hl_test_read_text (const char *text)
{
  g_autofree char *path = hl_test_write_file ("profile", text, -1);

  return hl_test_read_files (HL_TEST_STRV (path), NULL);
}

char **
hl_test_get_example_paths (void)
{
  g_autofree char *first = hl_test_get_source_path ("data/example/crew.out-01");

  return hl_formats_add_siblings (HL_TEST_STRV (first));
}

HlProfile *
hl_test_read_example (void)
{
  g_auto (GStrv) paths = hl_test_get_example_paths ();

  return hl_test_read_files ((const char *const *)paths, NULL);
}

HlProjection *
hl_test_project (HlProfile *profile, const char *event)
{
  HlViewOptions view_options = HL_VIEW_OPTIONS_INIT;

  if (event != NULL)
    view_options.event = hl_profile_find_event (profile, event);
  g_assert_cmpuint (view_options.event, !=, HL_NONE);
  return hl_projection_new (profile, NULL, &view_options, NULL, NULL);
}

guint32
hl_test_find_function (const HlProjection *projection, const char *name)
{
  guint32 function = hl_projection_find_function (projection, name, NULL, NULL);

  if (function == HL_NONE)
    g_error ("There is no function %s", name);
  return function;
}

int
hl_test_run_cli (const char *const *arguments, char **out, char **err)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *ignored_out = NULL;
  g_autofree char *ignored_err = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) argv = NULL;
  int status;

  g_assert_nonnull (g_getenv ("HEATLINE_CLI"));
  g_strv_builder_add (builder, g_getenv ("HEATLINE_CLI"));
  g_strv_builder_addv (builder, (const char **)arguments);
  argv = g_strv_builder_end (builder);
  g_spawn_sync (NULL, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, out != NULL ? out : &ignored_out,
                err != NULL ? err : &ignored_err, &status, &error);
  g_assert_no_error (error);
  g_assert_true (WIFEXITED (status));
  return WEXITSTATUS (status);
}

const HlArc *
hl_test_find_arc (const HlProjection *projection, const char *caller, const char *callee)
{
  const HlArc *arc = hl_projection_find_arc (projection, hl_test_find_function (projection, caller),
                                             hl_test_find_function (projection, callee));

  if (arc == NULL)
    g_error ("%s does not call %s", caller, callee);
  return arc;
}
