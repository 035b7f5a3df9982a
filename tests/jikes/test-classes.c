#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/jikes/hl-class-file.h"
#include "support/hl-test.h"

#define FIXTURES "tests/jikes/fixtures/"
#define GATE "< SystemAppCL, Ldepot/Gate;, "

/* BCI@LINE>TARGET_LINE*COUNT of each branch or arm */
#define LANE_BRANCHES "1@9>11*1 1@9>14*1 1@9>16*1 1@9>14*1 1@9>16*6 "

static GBytes *
load_class (void)
{
  g_autofree char *path = hl_test_get_source_path (FIXTURES "classes/depot/Gate.class");
  char *contents;
  gsize length;

  g_assert_true (g_file_get_contents (path, &contents, &length, NULL));
  return g_bytes_new_take (contents, length);
}

static char *
write_class (const char *name, gsize cut)
{
  g_autoptr (GBytes) bytes = load_class ();

  return hl_test_write_file (name, g_bytes_get_data (bytes, NULL),
                             (gssize)(g_bytes_get_size (bytes) - cut));
}

/* The class is followed by PADDING zeros. */
static char *
write_jar (const char *name, gsize padding)
{
  g_autoptr (GByteArray) contents = g_bytes_unref_to_array (load_class ());
  g_autofree guint8 *zeros = g_malloc0 (padding);
  char *path = hl_test_write_file (name, "", 0);
  struct archive *jar = archive_write_new ();
  struct archive_entry *entry = archive_entry_new ();

  g_byte_array_append (contents, zeros, padding);
  archive_write_set_format_zip (jar);
  g_assert_cmpint (archive_write_open_filename (jar, path), ==, ARCHIVE_OK);
  archive_entry_set_pathname (entry, "depot/Gate.class");
  archive_entry_set_filetype (entry, AE_IFREG);
  archive_write_header (jar, entry);
  archive_write_data (jar, contents->data, contents->len);
  archive_entry_free (entry);
  archive_write_free (jar);
  return path;
}

static HlProfile *
read_with (const char *path, const char *classpath)
{
  g_auto (GStrv) side_files = NULL;

  hl_side_files_add (&side_files, "classpath", HL_TEST_STRV (classpath));
  return hl_test_read_files (HL_TEST_STRV (path), &(HlReadOptions){ .side_files = side_files });
}

static HlProfile *
read_fixture (const char *name, const char *classpath)
{
  g_autofree char *path = hl_test_get_source_path (name);

  return read_with (path, classpath);
}

static void
append_detail (const HlDetail *detail, gpointer out)
{
  g_string_append_printf (out, "%u@%u", (guint)detail->place.address, detail->place.line);
  if (detail->kind & HL_DETAIL_BRANCHES)
    g_string_append_printf (out, ">%u", detail->target.line);
  g_string_append_printf (out, "*%u ",
                          (guint)(detail->kind == HL_DETAIL_SELF ? detail->cost : detail->count));
}

static void
assert_details (HlProfile *profile, const char *name, HlDetailKind kinds, const char *expected)
{
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
  g_autoptr (GString) found = g_string_new (NULL);

  hl_projection_foreach_detail (projection, hl_test_find_function (projection, name), kinds,
                                append_detail, found, NULL);
  g_assert_cmpstr (found->str, ==, expected);
}

static void
test_branch_lines (void)
{
  g_autofree char *classes = hl_test_get_source_path (FIXTURES "classes");
  g_autoptr (HlProfile) profile = read_fixture (FIXTURES "gate.ec", classes);

  g_assert_null (profile->warnings[0]);
  g_assert_null (profile->side_advice);
  g_assert_cmpstr (profile->functions[0].file, ==, "depot/Gate.java");
  assert_details (profile, "depot.Gate.lane(int)", HL_DETAIL_BRANCHES, LANE_BRANCHES);
  assert_details (profile, "depot.Gate.fee(int)", HL_DETAIL_BRANCHES,
                  "7@22>26*1 7@22>24*1 7@22>28*8 ");
  assert_details (profile, "depot.Gate.halve(long)", HL_DETAIL_BRANCHES, "16@37>35*2 ");
  assert_details (profile, "depot.Gate.main(java.lang.String[])", HL_DETAIL_BRANCHES,
                  "13@48>51*1 44@51>54*1 51@52>52*0 ");
}

static void
test_call_lines (void)
{
  g_autofree char *classes = hl_test_get_source_path (FIXTURES "classes");
  g_autoptr (HlProfile) profile = read_fixture (FIXTURES "gate.dc", classes);

  assert_details (profile, "depot.Gate.main(java.lang.String[])", HL_DETAIL_CALL,
                  "22@49*10 29@49*10 70@55*1 75@55*1 ");
  assert_details (profile, "depot.Gate.fee(int)", HL_DETAIL_SELF, "0@21*10 ");
}

static void
test_without_classes (void)
{
  g_autoptr (HlProfile) profile = read_fixture (FIXTURES "gate.ec", NULL);

  g_assert_null (profile->warnings[0]);
  g_assert_cmpstr (profile->side_option, ==, "classpath");
  g_assert_nonnull (profile->side_advice);
  g_assert_false (hl_profile_has (profile, HL_HAS_LINES));
  g_assert_true (hl_profile_has (profile, HL_HAS_BRANCHES | HL_HAS_BYTECODE));
  assert_details (profile, "depot.Gate.halve(long)", HL_DETAIL_BRANCHES, "16@0>0*2 ");
}

static void
test_kinds_of_entry (void)
{
  g_autofree char *jar = write_jar ("with:colon.jar", 0);
  g_autofree char *single = write_class ("Renamed.class", 0);
  g_autofree char *list = g_strconcat (":", single, NULL);
  const char *entries[] = { jar, single, list };

  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    {
      g_autoptr (HlProfile) profile = read_fixture (FIXTURES "gate.ec", entries[i]);

      g_assert_null (profile->warnings[0]);
      assert_details (profile, "depot.Gate.lane(int)", HL_DETAIL_BRANCHES, LANE_BRANCHES);
    }
}

static void
test_stale_methods (void)
{
  static const char *const blocks[] = {
    "M 2 " GATE "halve, (J)I >\n\t17\tbackbranch < 2, 1 >\n",
    "M 2 " GATE "halve, (J)I >\n\t16\tforwbranch < 2, 1 >\n",
    "M 2 " GATE "halve, (I)I >\n\t16\tbackbranch < 2, 1 >\n",
    "M 2 " GATE "fee, (I)I >\n\t7\tswitch < 2, 1 >\n",
    "M 5 " GATE "fee, (I)I >\n\t7\tswitch < 1, 1, 8 >\n\t8\tforwbranch < 2, 1 >\n",
  };
  g_autofree char *classes = hl_test_get_source_path (FIXTURES "classes");

  for (gsize i = 0; i < G_N_ELEMENTS (blocks); i++)
    {
      g_autofree char *text = g_strconcat (
          blocks[i], "M 5 " GATE "lane, (I)I >\n\t1\tswitch < 1, 1, 1, 1, 6 >\n", NULL);
      g_autofree char *path = hl_test_write_file ("stale.ec", text, -1);
      g_autoptr (HlProfile) profile = read_with (path, classes);
      g_autoptr (GString) stale = g_string_new (NULL);

      g_assert_cmpuint (g_strv_length (profile->warnings), ==, 1);
      g_assert_nonnull (strstr (profile->warnings[0], profile->functions[0].name));
      g_assert_cmpstr (profile->functions[0].file, ==, "depot/Gate.java");
      hl_profile_foreach_detail (profile, 0, HL_DETAIL_BRANCHES, NULL, append_detail, stale);
      g_assert_false (g_regex_match_simple ("[@>][1-9]", stale->str, 0, 0));
      assert_details (profile, "depot.Gate.lane(int)", HL_DETAIL_BRANCHES, LANE_BRANCHES);
    }
}

static void
test_unreadable_entries (void)
{
  g_autofree char *classes = hl_test_get_source_path (FIXTURES "classes");
  g_autofree char *cut = write_class ("cut.class", 1);
  g_autofree char *text = hl_test_write_file ("text.jar", "not a jar", -1);
  g_autofree char *bomb = write_jar ("bomb.jar", HL_MAX_CLASS_SIZE);
  g_autofree char *fifo = g_strconcat (text, ".fifo", NULL);
  const char *entries[] = { cut, text, bomb, fifo, "/dev/zero", "/no/such.jar" };

  g_assert_no_errno (mkfifo (fifo, 0600));
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    {
      g_autofree char *list = g_strconcat (entries[i], ":", classes, NULL);
      g_autoptr (HlProfile) profile = read_fixture (FIXTURES "gate.ec", list);

      g_assert_cmpuint (g_strv_length (profile->warnings), ==, 1);
      g_assert_nonnull (strstr (profile->warnings[0], entries[i]));
      assert_details (profile, "depot.Gate.lane(int)", HL_DETAIL_BRANCHES, LANE_BRANCHES);
    }
}

static void
test_side_files_are_recognized (void)
{
  g_autofree char *classes = hl_test_get_source_path (FIXTURES "classes");
  g_autofree char *sources = hl_test_get_source_path (FIXTURES "src");
  g_autofree char *jar = write_jar ("gate.jar", 0);
  g_autofree char *single = write_class ("Gate.class", 0);

  g_assert_cmpint (hl_formats_classify (classes, NULL), ==, HL_FILE_SIDE);
  g_assert_cmpint (hl_formats_classify (jar, NULL), ==, HL_FILE_SIDE);
  g_assert_cmpint (hl_formats_classify (single, NULL), ==, HL_FILE_SIDE);
  g_assert_cmpint (hl_formats_classify (sources, NULL), ==, HL_FILE_DIRECTORY);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/jikes/classes/branch-lines", test_branch_lines);
  g_test_add_func ("/jikes/classes/call-lines", test_call_lines);
  g_test_add_func ("/jikes/classes/none", test_without_classes);
  g_test_add_func ("/jikes/classes/kinds-of-entry", test_kinds_of_entry);
  g_test_add_func ("/jikes/classes/stale-methods", test_stale_methods);
  g_test_add_func ("/jikes/classes/unreadable-entries", test_unreadable_entries);
  g_test_add_func ("/jikes/classes/recognized", test_side_files_are_recognized);
  return g_test_run ();
}
