#include "base/hl-locale.h"
#include "profile/hl-formula.h"
#include "support/hl-test.h"

/* Only a process's first number is at risk, and that two times in five. */
#define N_PROCESSES 30
#define CHILD_OPTION "--parse"

enum
{
  STARTING,
  BUSY,
  DONE,
};

/* As GTK does while it starts and registers its types. */
static gpointer
initialize_things (gpointer state)
{
  while (g_atomic_int_get ((int *)state) != DONE)
    {
      gsize thing = 0;

      if (g_once_init_enter (&thing))
        g_once_init_leave (&thing, 1);
      g_atomic_int_compare_and_exchange ((int *)state, STARTING, BUSY);
    }
  return NULL;
}

static void
parse_beside_a_busy_thread (void)
{
  int state = STARTING;
  GThread *thread = g_thread_new ("busy", initialize_things, &state);
  g_autoptr (HlFormula) formula = NULL;

  while (g_atomic_int_get (&state) == STARTING)
    g_usleep (200);
  formula = hl_formula_parse ("Misses = 10 DLmr", NULL);
  g_atomic_int_set (&state, DONE);
  g_thread_join (thread);
  g_assert_nonnull (formula);
  g_assert_cmpuint (g_array_index (formula->terms, HlFormulaTerm, 0).factor, ==, 10);
}

static void
test_the_first_number_is_read_beside_a_busy_thread (void)
{
  for (int i = 0; i < N_PROCESSES; i++)
    {
      g_autofree char *self = g_file_read_link ("/proc/self/exe", NULL);
      int status = -1;

      g_spawn_sync (NULL, (char *[]){ self, (char *)CHILD_OPTION, NULL }, NULL, G_SPAWN_DEFAULT,
                    NULL, NULL, NULL, NULL, &status, NULL);
      g_assert_cmpint (status, ==, 0);
    }
}

int
main (int argc, char **argv)
{
  /* The child starts as Heatline does, since g_test_init () parses numbers. */
  if (g_strcmp0 (argv[1], CHILD_OPTION) == 0)
    {
      hl_locale_init ();
      parse_beside_a_busy_thread ();
      return 0;
    }
  hl_test_init (&argc, &argv);
  g_test_add_func ("/core/locale/the-first-number-is-read-beside-a-busy-thread",
                   test_the_first_number_is_read_beside_a_busy_thread);
  return g_test_run ();
}
