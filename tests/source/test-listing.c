#include <glib/gstdio.h>
#include <sys/stat.h>
#include <utime.h>

#include "charts/source/hl-listing-painter.h"
#include "listings.h"
#include "report/hl-search.h"

#define THREE_LINES "events: E\nfl=a.c\nfn=f\n1 10\n3 30\n"

static HlListing *
list_example (const char *function)
{
  g_autoptr (HlProfile) profile = hl_test_read_example ();
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
  g_autofree char *path = hl_test_get_source_path ("data/example/crew.c");

  return list_function (projection, function, path);
}

static HlListing *
list_text (const char *text, const char *path)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (text);
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);

  return list_function (projection, "f", path);
}

static void
assert_label (const HlListing *listing, const HlNote *note, const char *lead, const char *tag)
{
  g_auto (HlLabel) label = { 0 };

  hl_note_make_label (note, listing, &(HlListingStyle){ .percent = TRUE }, HL_WORDS_ALL, &label);
  g_assert_true (g_str_has_prefix (label.lead, lead));
  g_assert_cmpstr (label.tags[0].text, ==, tag);
}

static void
test_lambda_opens_at_its_own_cost (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("events: Ir\nfl=a.cpp\nfn=lambda\n3 1\n4 90\n"
                           "fn=outer\n3 1\ncfn=lambda\ncalls=9 3\n3 91\n");
  g_autoptr (HlProjection) projection
      = hl_projection_new (profile, NULL, &(HlViewOptions)HL_VIEW_OPTIONS_INIT, NULL, NULL);
  HlListingOptions options = { projection->hottest, .whole_file = TRUE, .extra_event = HL_NONE };
  g_autoptr (HlListing) listing = hl_listing_new (projection, &options, NULL, NULL);

  g_assert_cmpuint (hl_listing_get_line (listing, listing->hottest_row), ==, 4);
}

static void
test_example (void)
{
  g_autoptr (HlListing) listing = list_example ("interpret");

  g_assert_cmpuint (hl_listing_count_rows (listing), ==, listing->n_source_rows);
  g_assert_cmpuint (hl_listing_get_line (listing, listing->hottest_row), ==, 50);
  assert_label (listing, get_note (listing, 25, HL_NOTE_BRANCH), "→ 23", "biased");
  assert_label (listing, get_note (listing, 36, HL_NOTE_BRANCH), "→ 39", "near 50:50");
  assert_label (listing, get_note (listing, 50, HL_NOTE_BRANCH), "→ 53", "5 ways");
  assert_label (listing, get_note (listing, 53, HL_NOTE_ARM), "44.4", "hottest arm");
  g_assert_true (has_notice (listing, "never jumped are not recorded"));
}

static void
test_loops (void)
{
  g_autoptr (HlListing) listing = list_example ("biased");
  const HlLoop *outer = &get_note (listing, 23, HL_NOTE_BRANCH)->branch.loop;
  const HlLoop *shared = &get_note (listing, 15, HL_NOTE_BRANCH)->branch.loop;

  g_assert_cmpuint (outer->trips, ==, 20000);
  g_assert_cmpuint (outer->entries, ==, 1);
  g_assert_cmpuint (shared->trips, ==, 8500);
  g_assert_cmpuint (shared->entries, ==, 54);

  /* These jump backward in the binary, but end no loop. */
  g_assert_true (get_note (listing, 25, HL_NOTE_BRANCH)->branch.site.taken.is_backward);
  g_assert_cmpuint (get_note (listing, 25, HL_NOTE_BRANCH)->branch.loop.entries, ==, 0);
  g_assert_cmpuint (get_note (listing, 36, HL_NOTE_BRANCH)->branch.loop.entries, ==, 0);
}

static void
test_recursion_is_counted_once (void)
{
  g_autoptr (HlListing) listing
      = list_text ("events: E\nfl=a.c\nfn=f\n1 10\n2 5\ncfn=f'2\ncalls=1 1\n2 85\n"
                   "fn=f'2\n1 60\n2 25\ncfn=f'2\ncalls=5 1\n2 200\n",
                   NULL);

  g_assert_cmpuint (get_line (listing, 1)->now.self, ==, 70);
  g_assert_cmpuint (get_line (listing, 2)->now.inclusive, ==, 90);
  g_assert_true (get_line (listing, 2)->flags & HL_ROW_LOWER_BOUND);
}

static void
test_inlined_files (void)
{
  g_autoptr (HlListing) own = list_example ("coin_flips");
  HlListingOptions options = own->options;
  g_autoptr (HlListing) inlined = NULL;
  HlCost sum = 0;

  options.file = "mix.h";
  inlined = hl_listing_new (own->projection, &options, NULL, NULL);
  for (guint i = 0; i < inlined->rows->len; i++)
    sum += ((const HlRow *)inlined->rows->pdata[i])->now.self;
  g_assert_cmpuint (own->files->len, ==, 2);
  g_assert_true (g_array_index (own->files, HlFileCost, 0).file == inlined->file);
  g_assert_cmpuint (g_array_index (own->files, HlFileCost, 0).cost, ==, sum);
  g_assert_false (inlined->options.whole_file);
  g_assert_true (has_notice (own, "on lines of mix.h"));
  g_assert_false (has_notice (inlined, "on lines of"));
}

static void
test_costs_of_whole_functions (void)
{
  g_autoptr (HlListing) whole = list_text ("events: E\nfl=a.c\nfn=f\n1 10\nfn=g\n5 30\n", NULL);
  g_autoptr (HlListing) by_line = list_text (THREE_LINES "fn=g\n5 30\n", NULL);
  /* Each function allocates on one line, which heaptrack did measure. */
  g_autoptr (HlListing) heap = list_text ("v 10400 3\ns 3 app\ns 1 f\ns 3 a.c\ns 1 g\n"
                                          "i 10 1 2 3 1\ni 20 1 4 3 5\nt 1 0\nt 2 0\n"
                                          "a 10 1\n+ 0\na 30 2\n+ 1\nc 1\n",
                                          NULL);

  g_assert_true (has_notice (whole, "on one line"));
  g_assert_cmpuint (heap->projection->total, ==, 0x40);
  g_assert_false (has_notice (heap, "on one line"));
  g_assert_false (has_notice (by_line, "on one line"));
}

static void
test_opens_where_it_causes_most (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("events: Ir\nfl=a.c\nfn=main\n1 1\ncfn=work\ncalls=1 9\n2 60\n"
                           "cob=/usr/lib/libc.so.6\ncfn=copy\ncalls=1 1\n3 39\n"
                           "fn=work\n9 60\nob=/usr/lib/libc.so.6\nfn=copy\n1 39\n");
  g_autoptr (HlProjection) projection
      = hl_projection_new (profile, NULL, &(HlViewOptions)HL_VIEW_OPTIONS_INIT, NULL, NULL);
  HlListingOptions options = { hl_test_find_function (projection, "main"), .extra_event = HL_NONE };
  g_autoptr (HlListing) listing = hl_listing_new (projection, &options, NULL, NULL);

  g_assert_cmpuint (hl_listing_get_row (listing, listing->hottest_row)->place.line, ==, 3);
}

/* Whatever a branch's words are cut to, a share comes with the place that it is about. */
static void
test_shares_name_their_target (void)
{
  g_autoptr (HlListing) listing = list_example ("coin_flips");
  const HlNote *note = get_note (listing, 36, HL_NOTE_BRANCH);

  for (HlWords words = HL_WORDS_ALL; words < HL_WORDS_NONE; words++)
    {
      g_auto (HlLabel) label = { 0 };

      hl_note_make_label (note, listing, &(HlListingStyle){ 0 }, words, &label);
      if (words == HL_WORDS_VERDICT)
        g_assert_cmpstr (label.tags[0].text, ==, "50.0\u00a0% missed");
      else
        g_assert_true (g_str_has_prefix (label.lead, "→ 39"));
      if (words <= HL_WORDS_MOST)
        g_assert_nonnull (strstr (label.rest, "falls through 50.2"));
    }
}

static void
test_odd_bytes_shift_no_line (void)
{
  static const char text[] = "\xef\xbb\xbfone\r\nt\xff\0w\ro\xe2\x80\xa9\nthree";
  g_autofree char *path = hl_test_write_file ("a.c", text, sizeof text - 1);
  g_autoptr (HlListing) listing = list_text (THREE_LINES, path);

  g_assert_cmpuint (hl_listing_count_rows (listing), ==, 3);
  g_assert_cmpstr (hl_source_text_get_line (listing->text, 0), ==, "one");
  g_assert_true (g_utf8_validate (hl_source_text_get_line (listing->text, 1), -1, NULL));
  g_assert_cmpstr (hl_source_text_get_line (listing->text, 2), ==, "three");
  g_assert_cmpuint (listing->notices->len, ==, 0);
}

static void
test_unreadable_sources (void)
{
  g_autofree char *huge = hl_test_write_file ("huge.c", "", 0);
  g_autofree char *fifo = g_strconcat (huge, ".fifo", NULL);
  const char *cases[][2] = {
    { NULL, "No such file" },
    { "/", "not a regular" },
    { fifo, "not a regular" },
    { huge, "64 MiB" },
  };

  g_assert_no_errno (mkfifo (fifo, 0600));
  g_assert_no_errno (truncate (huge, HL_SOURCE_SIZE_LIMIT + 1));
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (HlListing) listing = list_text (THREE_LINES, cases[i][0]);

      g_assert_true (has_notice (listing, cases[i][1]));
      g_assert_cmpuint (hl_listing_count_rows (listing), ==, 2);
      g_assert_cmpuint (get_line (listing, 3)->now.self, ==, 30);
    }
}

static void
test_stale_sources (void)
{
  g_autofree char *brief = hl_test_write_file ("brief.c", "one\n", -1);
  g_autofree char *edited = hl_test_write_file ("edited.c", "1\n2\n3\n", -1);
  g_autoptr (HlListing) too_short = list_text (THREE_LINES, brief);
  g_autoptr (HlListing) too_new = NULL;

  g_assert_true (has_notice (too_short, "ends at line 1"));
  g_assert_cmpuint (get_line (too_short, 3)->now.self, ==, 30);
  g_assert_no_errno (g_utime (edited, &(struct utimbuf){ 0, time (NULL) + 3600 }));
  too_new = list_text (THREE_LINES, edited);
  g_assert_true (has_notice (too_new, "newer than the profile"));
}

static void
test_search (void)
{
  g_autofree char *path = hl_test_write_file ("a.c", "Alpha\nbeta\nalpha\n", -1);
  g_autoptr (HlListing) listing = list_text (THREE_LINES, path);

  g_assert_cmpuint (hl_search_find_row ("alpha", listing, 0, FALSE, FALSE), ==, 0);
  g_assert_cmpuint (hl_search_find_row ("alpha", listing, 2, TRUE, FALSE), ==, 0);
  g_assert_cmpuint (hl_search_find_row ("beta", listing, 0, TRUE, TRUE), ==, 1);
  g_assert_cmpuint (hl_search_find_row ("gamma", listing, 0, FALSE, FALSE), ==, HL_NONE);
  g_assert_cmpuint (hl_listing_find_by_heat (listing, 1, FALSE, FALSE), ==, 2);
  g_assert_cmpuint (hl_listing_find_by_heat (listing, 2, FALSE, FALSE), ==, 0);
  g_assert_cmpuint (hl_listing_find_by_heat (listing, 2, FALSE, TRUE), ==, HL_NONE);
}

static void
test_highlighting_far_into_a_file (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  g_autoptr (HlListing) listing = NULL;
  g_autofree char *path = NULL;
  HlHighlighter *highlighter;

  for (guint i = 0; i < 4000; i++)
    g_string_append (text, "/* é\n\n * b */\n\nint é; /* c */\n");
  path = hl_test_write_file ("a.c", text->str, -1);
  listing = list_text (THREE_LINES, path);
  highlighter = hl_highlighter_new (listing);
  hl_highlighter_prepare (highlighter, 19840, 19999);
  for (guint32 row = 19840; row < 20000; row += 5)
    {
      g_assert_cmpint (hl_highlighter_style_row (highlighter, row + 2, FALSE, attributes), ==, 0);
      g_assert_cmpint (hl_highlighter_style_row (highlighter, row + 4, FALSE, attributes), ==, 8);
    }
  hl_highlighter_free (highlighter);
}

/* Where a note's label is first met from START on; past the view if it is not. */
static int
find_note (const HlListingPainter *painter, const HlNote *note, int width, int start)
{
  double y = hl_listing_painter_get_header_height (painter)
             + (note->row + 0.5) * hl_listing_painter_get_row_height (painter);

  for (int x = start; x < width; x += 3)
    {
      const HlListingHit *hit = hl_listing_painter_hit (painter, x, y);

      if (hit != NULL && hit->note == note && hit->target == HL_NONE)
        return x;
    }
  return G_MAXINT;
}

static gboolean
shows_note (const HlListingPainter *painter, const HlNote *note, int width)
{
  return find_note (painter, note, width, 0) < width;
}

static void
test_branches_show_at_any_width (void)
{
  g_autoptr (HlListing) listing = list_example ("interpret");
  HlHighlighter *highlighter = hl_highlighter_new (listing);
  HlListingPainter *painter
      = hl_listing_painter_new (listing, highlighter, &(HlListingStyle){ 0 }, NULL);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 1, 1);
  cairo_t *cr = cairo_create (surface);

  for (int width = 300; width <= 1500; width += 200)
    {
      HlListingViewport viewport = { width, 80 * hl_listing_painter_get_row_height (painter) };
      int code_x = (int)hl_listing_painter_get_code_x (painter, width);

      hl_listing_painter_paint (painter, cr, hl_palette_get (FALSE, FALSE), &viewport);
      g_assert_cmpint (cairo_status (cr), ==, CAIRO_STATUS_SUCCESS);
      g_assert_true (shows_note (painter, get_note (listing, 36, HL_NOTE_BRANCH), width));
      g_assert_true (shows_note (painter, get_line (listing, 50)->notes->pdata[0], width));
      g_assert_true (width < 500
                     || shows_note (painter, get_line (listing, 50)->notes->pdata[1], width));

      /* The line is longer than the narrowest views, and no note may cover it. */
      g_assert_cmpint (find_note (painter, get_note (listing, 36, HL_NOTE_BRANCH), width, code_x)
                           - code_x,
                       >, 200);
    }
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  hl_listing_painter_free (painter);
  hl_highlighter_free (highlighter);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/listing/example", test_example);
  g_test_add_func ("/listing/loops", test_loops);
  g_test_add_func ("/listing/recursion", test_recursion_is_counted_once);
  g_test_add_func ("/listing/inlined-files", test_inlined_files);
  g_test_add_func ("/listing/whole-functions", test_costs_of_whole_functions);
  g_test_add_func ("/listing/targets", test_shares_name_their_target);
  g_test_add_func ("/listing/odd-bytes", test_odd_bytes_shift_no_line);
  g_test_add_func ("/listing/unreadable", test_unreadable_sources);
  g_test_add_func ("/listing/stale", test_stale_sources);
  g_test_add_func ("/listing/search", test_search);
  g_test_add_func ("/listing/highlighting", test_highlighting_far_into_a_file);
  g_test_add_func ("/listing/any-width", test_branches_show_at_any_width);
  g_test_add_func ("/listing/lambda", test_lambda_opens_at_its_own_cost);
  g_test_add_func ("/source/listing/opens-where-it-causes-most", test_opens_where_it_causes_most);
  return g_test_run ();
}
