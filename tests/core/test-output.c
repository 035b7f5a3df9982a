#include <glib/gstdio.h>

#include "base/hl-error.h"
#include "base/hl-output.h"
#include "base/hl-text.h"
#include "support/hl-test.h"

static gboolean
write_new (FILE *stream, gpointer fails, GError **error)
{
  fputs ("new", stream);
  if (fails != NULL)
    g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, "no more");
  return fails == NULL;
}

static void
assert_only_file (const char *path, const char *expected)
{
  g_autoptr (GDir) directory = g_dir_open (hl_test_get_folder (), 0, NULL);
  g_autofree char *contents = NULL;

  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, expected);
  g_assert_nonnull (g_dir_read_name (directory));
  g_assert_null (g_dir_read_name (directory));
}

static void
test_a_failure_keeps_the_old_file (void)
{
  g_autofree char *path = hl_test_write_file ("out", "old", -1);

  g_assert_false (hl_output_write (path, NULL, write_new, path, NULL));
  assert_only_file (path, "old");
  g_assert_true (hl_output_write (path, NULL, write_new, NULL, NULL));
  assert_only_file (path, "new");
}

static void
test_inputs_are_refused (void)
{
  g_autofree char *path = hl_test_write_file ("in", "old", -1);
  g_autofree char *alias = g_build_filename (hl_test_get_folder (), ".", "in", NULL);
  g_autoptr (GError) error = NULL;

  g_assert_false (hl_output_write (alias, HL_TEST_STRV (path), write_new, NULL, &error));
  g_assert_error (error, HL_ERROR, HL_ERROR_OUTPUT);
  assert_only_file (path, "old");
}

static void
test_text_stays_text (void)
{
  g_autoptr (GString) field = g_string_new (NULL);
  g_autofree char *valid = hl_text_make_valid ("a\xff\xef\xbf\xbfé", -1);

  hl_text_append_tsv (field, "=1+1\t\033[0m");
  g_assert_cmpstr (field->str, ==, "'=1+1\\t\\x1b[0m");
  g_assert_cmpstr (valid, ==, "a\ufffd\ufffdé");
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/core/output/a-failure-keeps-the-old-file", test_a_failure_keeps_the_old_file);
  g_test_add_func ("/core/output/inputs-are-refused", test_inputs_are_refused);
  g_test_add_func ("/core/output/text-stays-text", test_text_stays_text);
  return g_test_run ();
}
