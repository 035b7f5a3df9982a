#include "base/hl-child.h"
#include "support/hl-test.h"

static void
test_a_slow_child_is_killed (void)
{
  g_autoptr (GBytes) output = NULL;
  g_autoptr (GBytes) messages = NULL;
  gboolean succeeded = TRUE;

  g_assert_false (
      hl_child_run (HL_TEST_STRV ("sleep", "1000"), 50, &output, &messages, &succeeded));
  g_assert_false (succeeded);
}

static gpointer
run_repeatedly (gpointer data)
{
  for (guint i = 0; i < 2500; i++)
    {
      g_autoptr (GBytes) output = NULL;
      g_autoptr (GBytes) messages = NULL;
      gboolean succeeded = FALSE;

      g_assert_true (
          hl_child_run (HL_TEST_STRV ("echo", "g"), G_MAXINT, &output, &messages, &succeeded));
      g_assert_true (succeeded);
      g_assert_cmpmem (g_bytes_get_data (output, NULL), g_bytes_get_size (output), "g\n", 2);
    }
  return NULL;
}

/* It takes thousands of runs for GLib's own thread to let go of one just as its caller does. */
static void
test_children_run_side_by_side (void)
{
  GThread *other = g_thread_new ("other", run_repeatedly, NULL);

  run_repeatedly (NULL);
  g_thread_join (other);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/core/child/a-slow-child-is-killed", test_a_slow_child_is_killed);
  g_test_add_func ("/core/child/children-run-side-by-side", test_children_run_side_by_side);
  return g_test_run ();
}
