#include <glib/gstdio.h>
#include <utime.h>

#include "analysis/branches/hl-branch-survey.h"
#include "listings.h"

static HlProjection *
compare_profiles (HlProfile *before, HlProfile *now)
{
  HlViewOptions view_options = HL_VIEW_OPTIONS_INIT;
  HlProjection *projection = hl_projection_new (now, before, &view_options, NULL, NULL);

  g_assert_nonnull (projection);
  return projection;
}

static HlListing *
compare (const char *before_text, const char *now_text, const char *function)
{
  g_autoptr (HlProfile) before = hl_test_read_text (before_text);
  g_autoptr (HlProfile) now = hl_test_read_text (now_text);
  g_autoptr (HlProjection) projection = compare_profiles (before, now);

  return list_function (projection, function, NULL);
}

static double
get_change (const HlListing *listing, guint32 line)
{
  return hl_listing_get_change (listing, get_line (listing, line), TRUE);
}

static void
test_moved_and_edited (void)
{
  g_autoptr (HlListing) listing = compare (
      "events: E\nob=old\nfl=/a/x.c\nfn=f\n10 3\n11 50\n12 900\n13 70\n14 41\n15 8\n16 2\n",
      "events: E\nob=new\nfl=/b/x.c\nfn=f\n20 3\n22 6\n23 50\n24 100\n25 70\n26 8\n27 2\n", "f");

  g_assert_cmpfloat (get_change (listing, 22), ==, 6);
  g_assert_cmpfloat (get_change (listing, 23), ==, 0);
  g_assert_cmpfloat (get_change (listing, 24), ==, -800);
  g_assert_cmpfloat (get_change (listing, 26), ==, 0);
  g_assert_cmpuint (get_note (listing, 25, HL_NOTE_REMOVED)->removed.cost, ==, 41);
  g_assert_cmpuint (hl_listing_get_line (listing, listing->hottest_row), ==, 24);
  g_assert_true (has_notice (listing, "Lines moved"));
}

/* The runs number their functions differently, and each line has several instructions. */
static void
test_instructions_in_another_order (void)
{
#define HEAD "positions: instr line\nevents: E\nfl=x.c\n"
#define F "fn=f\n0x10 1 5\n+2 * 5\n+2 * 5\n+1 2 9\n+3 * 9\n"
#define G "fn=g\n0x40 8 7\n+2 * 7\n"
  g_autoptr (HlListing) listing = compare (HEAD G F, HEAD F G, "f");

  g_assert_cmpuint (get_line (listing, 1)->base.self, ==, 15);
  g_assert_cmpuint (get_line (listing, 2)->base.self, ==, 18);
  g_assert_cmpfloat (get_change (listing, 1), ==, 0);
}

static void
test_other_workload (void)
{
  g_autoptr (HlListing) listing
      = compare ("events: E\nfl=x.c\nfn=f\n1 10\n2 500\n4 30\n5 70\n6 20\n9 1\n",
                 "events: E\nfl=x.c\nfn=f\n7 21\n8 990\n10 61\n11 150\n12 39\n16 2\n", "f");

  g_assert_cmpuint (get_line (listing, 8)->base.self, ==, 500);
  g_assert_cmpuint (get_line (listing, 12)->base.self, ==, 20);
}

static void
test_line_that_ceased_to_run (void)
{
  g_autoptr (HlListing) listing
      = compare ("events: E\nfl=x.c\nfn=f\n1 10\n2 50\n3 700\n5 30\n6 4\n",
                 "events: E\nfl=x.c\nfn=f\n11 10\n12 50\n15 30\n16 4\n", "f");

  g_assert_cmpfloat (get_change (listing, 13), ==, -700);
  g_assert_cmpuint (hl_listing_get_line (listing, listing->hottest_row), ==, 13);
  g_assert_null (get_line (listing, 12)->notes);
}

/* By their costs, the first two lines stayed and the last one went. */
static void
test_text_of_both_versions (void)
{
  g_autofree char *old_path = hl_test_write_file ("old/x.c", "a ();\nb ();\nc ();\n", -1);
  g_autofree char *new_path = hl_test_write_file ("new/x.c", "  b();\n  c();\n", -1);
  g_autofree char *old_text
      = g_strdup_printf ("events: E\nfl=%s\nfn=f\n1 5\n2 9\n3 40\n", old_path);
  g_autofree char *new_text = g_strdup_printf ("events: E\nfl=%s\nfn=f\n1 5\n2 9\n", new_path);
  g_autoptr (HlProfile) before = hl_test_read_text (old_text);
  g_autoptr (HlProfile) now = hl_test_read_text (new_text);
  g_autoptr (HlProjection) projection = compare_profiles (before, now);
  HlListingOptions options = { hl_test_find_function (projection, "f"), .extra_event = HL_NONE };
  g_autoptr (HlListing) by_text = hl_listing_new (projection, &options, FILES_AT (NULL), NULL);
  g_autoptr (HlListing) same_file = list_function (projection, "f", new_path);
  g_autoptr (HlListing) edited_since = NULL;

  g_assert_cmpfloat (get_change (by_text, 2), ==, -31);
  g_assert_true (has_notice (by_text, "aligned with its source"));
  g_assert_cmpfloat (get_change (same_file, 2), ==, 0);

  g_assert_no_errno (g_utime (old_path, &(struct utimbuf){ 0, time (NULL) + 3600 }));
  edited_since = hl_listing_new (projection, &options, FILES_AT (NULL), NULL);
  g_assert_cmpfloat (get_change (edited_since, 2), ==, 0);
}

static void
test_rewritten (void)
{
  g_autoptr (HlListing) listing
      = compare ("events: E\nfl=x.c\nfn=f\n1 10\n2 500\n3 30\n4 70\n",
                 "events: E\nfl=x.c\nfn=f\n20 7\n25 3\n32 900\n41 55\n", "f");

  g_assert_true (has_notice (listing, "differ too much"));
  g_assert_true (get_line (listing, 32)->flags & HL_ROW_UNALIGNED);
  g_assert_cmpfloat (get_change (listing, 32), ==, 0);
}

static void
test_new_and_vanished (void)
{
  const char *before = "events: E\nfl=x.c\nfn=old\n1 10\n",
             *now = "events: E\nfl=x.c\nfn=new\n5 7\n";
  g_autoptr (HlListing) fresh = compare (before, now, "new");
  g_autoptr (HlListing) gone = compare (before, now, "old");

  g_assert_cmpfloat (get_change (fresh, 5), ==, 7);
  g_assert_true (has_notice (gone, "only in the older run"));
  g_assert_cmpuint (get_line (gone, 1)->now.self, ==, 10);
}

#define BRANCH(taken, rest, target)                                                                \
  "positions: instr line\nevents: Ir\nfl=x.c\nfn=f\n0x10 1 100\njcnd=" #taken "/100 " target       \
  "\n0x10 1\n" rest

static gboolean
is_flipped (const char *before, const char *now)
{
  g_autoptr (HlListing) listing = compare (before, now, "f");
  const HlNote *note = get_note (listing, 1, HL_NOTE_BRANCH);

  g_assert_cmpuint (note->branch.past.executed, ==, 100);
  return hl_branch_is_flipped (&note->branch.site, &note->branch.past);
}

static void
test_flips (void)
{
  const char *before = BRANCH (90, "0x12 2 10\n0x20 3 90\n", "0x20 3");

  g_assert_true (is_flipped (before, BRANCH (20, "0x12 2 80\n0x20 3 20\n", "0x20 3")));
  g_assert_false (is_flipped (before, BRANCH (60, "0x12 2 40\n0x20 3 60\n", "0x20 3")));
  g_assert_false (is_flipped (BRANCH (49, "", "0x20 3"), BRANCH (51, "", "0x20 3")));

  g_assert_false (hl_branch_is_flipped (&(HlBranch){ .executed = 2, .kind = HL_BRANCH_CONDITIONAL },
                                        &(HlBranchPast){ 100, 90, 90 }));

  /* The compiler swapped the sides, and the program does as before. */
  g_assert_false (is_flipped (before, BRANCH (10, "0x12 3 90\n0x20 2 10\n", "0x20 2")));
}

static void
assert_unchanged (const HlListing *listing)
{
  for (guint i = 0; i < listing->rows->len; i++)
    {
      const HlRow *row = listing->rows->pdata[i];

      g_assert_false (row->flags & HL_ROW_UNALIGNED);

      /* Rows of addresses are not compared, and weigh what they cost. */
      g_assert_cmpint (listing->compares, ==, !listing->by_address);
      g_assert_cmpfloat (listing->compares ? hl_listing_weigh_row (listing, row, TRUE) : 0, ==, 0);
      g_assert_cmpfloat (hl_listing_get_change (listing, row, FALSE), ==, 0);
      for (guint n = 0; row->notes != NULL && n < row->notes->len; n++)
        {
          const HlNote *note = row->notes->pdata[n];

          if (note->kind == HL_NOTE_BRANCH)
            g_assert_cmpfloat (hl_branch_get_change (&note->branch.site, &note->branch.past), ==,
                               0);
          else if (note->kind == HL_NOTE_CALL && listing->compares)
            g_assert_cmpuint (note->call.count, ==, note->call.base_count);
        }
    }
  g_assert_false (has_notice (listing, "older run"));
}

static void
test_with_itself (void)
{
  g_autoptr (HlProfile) before = hl_test_read_example ();
  g_autoptr (HlProfile) now = hl_test_read_example ();
  g_autoptr (HlProjection) projection = compare_profiles (before, now);
  g_autoptr (HlBranchSurvey) survey = hl_branch_survey_new (projection, NULL, NULL);

  for (guint32 f = 0; f < projection->n_functions; f++)
    {
      HlListingOptions options = { .function = f, .whole_file = TRUE, .extra_event = HL_NONE };
      g_autoptr (HlListing) listing = hl_listing_new (projection, &options, NULL, NULL);

      assert_unchanged (listing);
    }
  g_assert_cmpuint (survey->branches->len, >, 100);
  for (guint32 i = 0; i < survey->branches->len; i++)
    {
      const HlBranch *branch = hl_branch_survey_get (survey, i);

      g_assert_cmpuint (hl_branch_survey_get_past (survey, i)->executed, ==, branch->executed);
      g_assert_cmpuint (hl_branch_survey_get_past (survey, i)->taken, ==, branch->taken.count);
    }
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/compare/moved-and-edited", test_moved_and_edited);
  g_test_add_func ("/compare/instructions-in-another-order", test_instructions_in_another_order);
  g_test_add_func ("/compare/other-workload", test_other_workload);
  g_test_add_func ("/compare/ceased-to-run", test_line_that_ceased_to_run);
  g_test_add_func ("/compare/both-versions", test_text_of_both_versions);
  g_test_add_func ("/compare/rewritten", test_rewritten);
  g_test_add_func ("/compare/new-and-vanished", test_new_and_vanished);
  g_test_add_func ("/compare/flips", test_flips);
  g_test_add_func ("/compare/with-itself", test_with_itself);
  return g_test_run ();
}
