/* A large Xdebug file opens on its sums, and its stacks follow. */

#include "model/hl-session.h"
#include "support/hl-test.h"

#define N_CALLS 20000

static char *
write_profile (void)
{
  g_autoptr (GString) text = g_string_new ("creator: xdebug 3.2.0\nevents: Time_(10ns)\n\n");

  for (int i = 0; i < N_CALLS; i++)
    g_string_append (text, "fl=/app.php\nfn=work\n2 5\n\n");
  g_string_append (text, "fl=/app.php\nfn={main}\n1 7\n");
  for (int i = 0; i < N_CALLS; i++)
    g_string_append (text, "cfl=/app.php\ncfn=work\ncalls=1 0 0\n4 5\n");
  g_string_append (text, "\nsummary: 1\n");
  return hl_test_write_file ("large.out", text->str, -1);
}

static HlProfile *
wait_for_next (HlSession *session, HlProfile *shown)
{
  HlSelection *selection = hl_session_get_selection (session);

  while (hl_selection_get_document (selection) == NULL
         || hl_document_get_profile (hl_selection_get_document (selection)) == shown)
    {
      g_assert_no_error (hl_session_get_error (session));
      g_main_context_iteration (NULL, TRUE);
    }
  return hl_profile_ref (hl_document_get_profile (hl_selection_get_document (selection)));
}

static void
test_stacks_follow (void)
{
  g_autofree char *path = write_profile ();
  g_autoptr (HlSession) session = hl_session_new ();
  g_autoptr (HlProfile) sums = NULL;
  g_autoptr (HlProfile) stacks = NULL;
  g_autoptr (HlProfile) reloaded = NULL;

  hl_session_open (session, &(HlRecipe){ .paths = (char **)HL_TEST_STRV (path) }, NULL);
  sums = wait_for_next (session, NULL);
  g_assert_true (hl_profile_has (sums, HL_HAS_UNREAD_STACKS));

  stacks = wait_for_next (session, sums);
  g_assert_true (hl_profile_has (stacks, HL_HAS_FULL_STACKS));
  g_assert_cmpuint (stacks->totals[0], ==, sums->totals[0]);
  g_assert_null (hl_session_get_loading (session));

  /* A focus would not survive a profile without stacks. */
  hl_session_reload (session);
  reloaded = wait_for_next (session, stacks);
  g_assert_true (hl_profile_has (reloaded, HL_HAS_FULL_STACKS));
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/session/stacks-follow", test_stacks_follow);
  return g_test_run ();
}
