#include "model/source/hl-editor.h"
#include "model/hl-resolver.h"
#include "support/hl-test.h"

typedef struct
{
  char *top;
  HlResolver *resolver;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer data)
{
  static const char *const files[] = {
    "run/beside.c",   "run/lib/util.c", "src/util.c",     "src/gui/util.c", "src/java/demo/A.java",
    "src/one/twin.c", "src/two/twin.c", "moved/net/io.c", "moved/main.c",
  };
  g_autofree char *profile = hl_test_write_file ("run/profile", "", 0);
  g_autofree char *run = g_path_get_dirname (profile);
  g_autofree char *sources = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    g_free (hl_test_write_file (files[i], "", 0));
  fixture->top = g_path_get_dirname (run);
  sources = g_build_filename (fixture->top, "src", NULL);
  fixture->resolver = hl_resolver_new (&(HlRecipe){ .paths = (char *[]){ profile, NULL },
                                                    .source_dirs = (char *[]){ sources, NULL } });
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  hl_resolver_unref (fixture->resolver);
  g_free (fixture->top);
}

static void
assert_finds (Fixture *fixture, const char *path, const char *expected)
{
  g_autofree char *found = hl_resolver_find (fixture->resolver, NULL, path);

  g_assert_cmpstr (found != NULL ? found + strlen (fixture->top) + 1 : NULL, ==, expected);
}

static void
test_search (Fixture *fixture, gconstpointer data)
{
  g_autofree char *absolute = g_build_filename (fixture->top, "moved/main.c", NULL);

  assert_finds (fixture, absolute, "moved/main.c");
  assert_finds (fixture, "./beside.c", "run/beside.c");
  assert_finds (fixture, "/build/gui/util.c", "src/gui/util.c");
  assert_finds (fixture, "/build/lib/./util.c", "run/lib/util.c");
  assert_finds (fixture, "C:\\build\\other\\util.c", "src/util.c");
  assert_finds (fixture, "demo/A.java", "src/java/demo/A.java");
  assert_finds (fixture, "twin.c", NULL);
  assert_finds (fixture, "/build/gui", NULL);
  assert_finds (fixture, "/dev/null", NULL);
  assert_finds (fixture, "", NULL);
}

static void
locate (Fixture *fixture, const char *path, const char *here)
{
  g_autofree char *located = g_build_filename (fixture->top, here, NULL);
  g_autofree char *from = NULL;
  g_autofree char *to = NULL;

  hl_resolver_learn_mapping (path, located, &from, &to);
  hl_resolver_add_mapping (fixture->resolver, from, to);
  assert_finds (fixture, path, here);
}

static void
test_locating (Fixture *fixture, gconstpointer data)
{
  locate (fixture, "/ci/job/net/io.c", "moved/net/io.c");
  assert_finds (fixture, "/ci/job/main.c", "moved/main.c");
  assert_finds (fixture, "/ci/jobmain.c", NULL);
  locate (fixture, "net/io.c", "moved/net/io.c");
  assert_finds (fixture, "main.c", "moved/main.c");
  locate (fixture, "/ci/job/renamed.c", "run/beside.c");
  locate (fixture, "/twin.c", "src/two/twin.c");
}

static void
test_editor_command (void)
{
  g_auto (GStrv) placed
      = hl_editor_expand_command ("'my ed' +%l --at=%f:%l 5%%", "/a b/$(x)%l", 7, NULL);
  g_auto (GStrv) appended = hl_editor_expand_command ("ed", "-rf", 7, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (g_strv_equal ((const char *const *)placed,
                               HL_TEST_STRV ("my ed", "+7", "--at=/a b/$(x)%l:7", "5%")));
  g_assert_true (g_path_is_absolute (appended[1]));
  g_assert_null (hl_editor_expand_command ("'ed", "/a", 1, &error));
  g_assert_nonnull (error);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add ("/resolver/search", Fixture, NULL, set_up, test_search, tear_down);
  g_test_add ("/resolver/locating", Fixture, NULL, set_up, test_locating, tear_down);
  g_test_add_func ("/editor/command", test_editor_command);
  return g_test_run ();
}
