#include <glib/gstdio.h>
#include <signal.h>
#include <sys/stat.h>

#include "base/hl-error.h"
#include "charts/hl-dot.h"
#include "charts/graph/hl-graph-layout.h"
#include "report/hl-describe.h"
#include "graph/made-up.h"
#include "report/hl-format.h"

#define ODD_NAME "<b>&amp;\"\\N%s$(x)"

static const HlGraphRoom room = { 900, 620 };
static char *real_path;

static HlGraphLayout *
fit (HlProjection *projection, guint32 center, GError **error)
{
  HlGraphOptions options
      = { center, HL_GRAPH_DEFAULT_CALLERS, HL_GRAPH_DEFAULT_CALLEES, HL_GRAPH_DEFAULT_BUDGET };

  return hl_graph_layout_fit (projection, &options, &(HlLabelStyle){ NULL, TRUE, TRUE }, &room,
                              NULL, error);
}

static void
assert_tidy (const HlGraphLayout *layout)
{
  const HlCallGraph *graph = layout->graph;

  g_assert_cmpfloat (layout->width * HL_GRAPH_LEGIBLE_SCALE, <=, room.width);
  g_assert_cmpfloat (layout->height * HL_GRAPH_LEGIBLE_SCALE, <=, room.height);
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      cairo_rectangle_t box = layout->nodes[i].box;
      HlGraphItem item = hl_graph_layout_pick (layout, hl_box_get_center (box), 5);

      g_assert_cmpint (item.kind, ==, HL_GRAPH_NODE);
      g_assert_cmpuint (item.index, ==, i);
      g_assert_true (box.x >= 0 && box.x + box.width <= layout->width);
      g_assert_true (box.y >= 0 && box.y + box.height <= layout->height);
      for (guint j = 0; j < i; j++)
        g_assert_false (hl_box_overlaps (box, layout->nodes[j].box));
      for (guint j = 0; j < graph->n_edges; j++)
        g_assert_false (hl_box_overlaps (box, hl_box_grow (layout->edges[j].label_box, -1)));
    }
  for (guint i = 0; i < graph->n_edges; i++)
    {
      const GArray *points = layout->edges[i].points;

      for (guint j = 0; j < i; j++)
        g_assert_false (hl_box_overlaps (hl_box_grow (layout->edges[i].label_box, -3),
                                         hl_box_grow (layout->edges[j].label_box, -3)));
      g_assert_true (hl_box_contains (hl_box_grow (layout->nodes[graph->edges[i].from].box, 3),
                                      g_array_index (points, HlPoint, 0)));
      g_assert_true (hl_box_contains (hl_box_grow (layout->nodes[graph->edges[i].to].box, 3),
                                      g_array_index (points, HlPoint, points->len - 1)));
    }
}

static void
test_fits_legibly (void)
{
  for (guint seed = 0; seed < 18; seed++)
    {
      g_autoptr (HlProfile) profile
          = made_up_profile (seed % MADE_UP_N_KINDS, seed, 10 + seed * 20);
      g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
      g_autoptr (GError) error = NULL;
      g_autoptr (HlGraphLayout) layout
          = fit (projection, seed % 2 ? projection->hottest : HL_NONE, &error);

      g_assert_no_error (error);
      assert_tidy (layout);
    }
}

/* As dot draws it, this graph would leave half of the view empty. */
static void
test_uses_spare_room (void)
{
  g_autoptr (HlProjection) projection
      = made_up_project ("main;a;b;c;d 50\nmain;a;b;c 50\nmain;a;b 50\nmain;a 50\nmain 50\n");
  g_autoptr (HlGraphLayout) layout = fit (projection, HL_NONE, NULL);

  assert_tidy (layout);
  g_assert_cmpfloat (layout->height * HL_GRAPH_MAX_FITTED_SCALE, >, 0.8 * room.height);
}

/* Puts a shell script in the place of dot, and gives its directory. */
static char *
replace_dot (const char *commands)
{
  g_autofree char *script
      = g_strdup_printf ("#!/bin/sh\nPATH='%s'\ncd \"${0%%/*}\"\n%s\n", real_path, commands);
  g_autofree char *program = hl_test_write_file ("bin/dot", script, -1);
  char *directory = g_path_get_dirname (program);

  g_chmod (program, 0700);
  g_setenv ("PATH", directory, TRUE);
  return directory;
}

static char *
read_file (const char *directory, const char *name)
{
  g_autofree char *path = g_build_filename (directory, name, NULL);
  char *text = NULL;

  g_file_get_contents (path, &text, NULL, NULL);
  return text;
}

static void
restore_dot (void)
{
  g_setenv ("PATH", real_path, TRUE);
}

static void
test_dot_sees_no_text (void)
{
  g_autoptr (HlProjection) projection = made_up_project ("secret;" ODD_NAME " 5\n");
  g_autofree char *directory = replace_dot ("tee /dev/fd/3 3>&1 >input | dot \"$@\"");
  g_autoptr (HlGraphLayout) layout = fit (projection, HL_NONE, NULL);
  g_autofree char *input = read_file (directory, "input");

  restore_dot ();
  g_assert_nonnull (layout);
  g_assert_nonnull (strstr (input, "n0->n1"));
  g_assert_null (strstr (input, "secret"));
  g_assert_null (strstr (input, "$(x)"));
}

static void
test_dot_misbehaves (void)
{
  static const char *const scripts[] = { "echo broken >&2; exit 1", "echo '[1]'",
                                         "echo '{\"objects\": [3, {\"name\": \"n9\"}]}'" };
  g_autoptr (HlProjection) projection = made_up_project ("main;work 5\n");
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (scripts); i++)
    {
      g_free (replace_dot (scripts[i]));
      g_assert_null (fit (projection, HL_NONE, &error));
      g_assert_error (error, HL_ERROR, HL_ERROR_DAMAGED);
      g_clear_error (&error);
    }

  g_setenv ("PATH", "/nonexistent", TRUE);
  g_assert_null (fit (projection, HL_NONE, &error));
  restore_dot ();
  g_assert_error (error, HL_ERROR, HL_ERROR_TOOL);
  g_assert_nonnull (strstr (error->message, "graphviz"));
}

static yajl_val
run_dot (guint time_limit_ms, GCancellable *cancellable, GError **error)
{
  g_autoptr (HlDot) dot = hl_dot_new ();

  return hl_dot_run (dot, "digraph{}", time_limit_ms, cancellable, error);
}

/* The large graph is more than a socket holds. After the third, dot is started anew. */
static void
test_one_dot_lays_out_many_graphs (void)
{
  g_autofree char *directory = replace_dot ("printf x >>starts; exec dot \"$@\"");
  g_autoptr (GString) large = g_string_new ("digraph g{");
  g_autoptr (HlDot) dot = hl_dot_new ();
  const char *graphs[] = { "digraph g{a}", NULL, "digraph g{layout=none}", "digraph g{b}" };
  g_autofree char *starts = NULL;

  while (large->len < 1 << 20)
    g_string_append (large, "a;\n");
  graphs[1] = g_string_append_c (large, '}')->str;
  for (guint i = 0; i < G_N_ELEMENTS (graphs); i++)
    {
      g_autoptr (GError) error = NULL;
      g_auto (yajl_val) output
          = hl_dot_run (dot, graphs[i], 10 * HL_DOT_TIME_LIMIT_MS, NULL, &error);

      if (i == 2)
        g_assert_error (error, HL_ERROR, HL_ERROR_DAMAGED);
      else
        g_assert_cmpstr (output->u.object.values[0]->u.string, ==, "g");
    }
  starts = read_file (directory, "starts");
  restore_dot ();
  g_assert_cmpstr (starts, ==, "xx");
}

static void
test_dot_is_too_slow (void)
{
  g_autoptr (GError) error = NULL;

  g_free (replace_dot ("exec sleep 1000"));
  g_assert_null (run_dot (50, NULL, &error));
  restore_dot ();
  g_assert_error (error, HL_ERROR, HL_ERROR_TOOL);
  g_assert_nonnull (strstr (error->message, "too long"));
}

static gpointer
run_repeatedly (gpointer data)
{
  for (guint i = 0; i < 2500; i++)
    {
      g_auto (yajl_val) output = run_dot (G_MAXINT, NULL, NULL);

      g_assert_nonnull (output);
      g_assert_cmpstr (output->u.object.values[0]->u.string, ==, "g");
    }
  return NULL;
}

static void
test_dot_runs_side_by_side (void)
{
  GThread *threads[2];

  g_free (replace_dot ("echo '{\"name\": \"g\"}'"));
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new ("layout", run_repeatedly, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
  restore_dot ();
}

static gpointer
run_until_cancelled (gpointer cancellable)
{
  GError *error = NULL;

  g_assert_null (run_dot (G_MAXINT, cancellable, &error));
  return error;
}

static void
test_cancelling_ends_dot (void)
{
  g_autofree char *directory = replace_dot ("echo $$ >pid; exec sleep 1000");
  g_autofree char *fifo = g_build_filename (directory, "pid", NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  GThread *thread;
  g_autoptr (GError) error = NULL;
  g_autofree char *pid = NULL;

  g_assert_no_errno (mkfifo (fifo, 0600));
  thread = g_thread_new ("dot", run_until_cancelled, cancellable);
  pid = read_file (directory, "pid");
  g_cancellable_cancel (cancellable);
  error = g_thread_join (thread);
  restore_dot ();
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpint (kill ((pid_t)g_ascii_strtoll (pid, NULL, 10), 0), ==, -1);
}

static void
test_dot_export_keeps_text (void)
{
  /* Not folded stacks, where the name's semicolon would end a frame. */
  g_autofree char *profile = hl_test_write_file (
      "odd.out", "events: Ir\nfn=main\ncfn=" ODD_NAME "\ncalls=7 1\n1 5\nfn=" ODD_NAME "\n1 5\n",
      -1);
  g_autofree char *output = hl_test_write_file ("odd.dot", "", 0);
  g_autofree char *svg = NULL;

  g_assert_cmpint (
      hl_test_run_cli (HL_TEST_STRV ("export", "graph", "--full-names", "-o", output, profile),
                       NULL, NULL),
      ==, 0);
  g_assert_true (g_spawn_sync (NULL, (char **)HL_TEST_STRV ("dot", "-Tsvg", output), NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, &svg, NULL, NULL, NULL));
  g_assert_nonnull (strstr (svg, ">&lt;b&gt;&amp;amp;&quot;\\N%s$(x)</text>"));
  g_assert_nonnull (strstr (svg, "7×"));
}

static void
test_compared_dot_export (void)
{
  g_autofree char *profile = hl_test_write_file ("new.folded", "main;fresh 50\nmain 10\n", -1);
  g_autofree char *base = hl_test_write_file ("old.folded", "main;stale 70\nmain 10\n", -1);
  g_autofree char *directory = g_path_get_dirname (profile);
  g_autofree char *dot = g_build_filename (directory, "a.dot", NULL);
  g_autofree char *text = NULL;

  g_assert_cmpint (
      hl_test_run_cli (HL_TEST_STRV ("export", "graph", "-o", dot, "--base", base, profile), NULL,
                       NULL),
      ==, 0);
  text = read_file (directory, "a.dot");
  g_assert_nonnull (strstr (text, "fresh\\nnew\\nself 50 (83.3%) +50"));
  g_assert_nonnull (strstr (text, "stale\\ngone\\nself 0 (0.0%) -70"));
  g_assert_cmpint (
      hl_test_run_cli (HL_TEST_STRV ("export", "graph", "-o", dot, "--nodes", "0", profile), NULL,
                       NULL),
      ==, 2);
}

static void
test_labels (void)
{
  static const char *const names[][2] = {
    { "parse'2'main'_start", "parse'2'…" },
    { "org.example.deep.inside.of.a.package.Scanner.next", "Scanner.next" },
    { "a::very::long::nest::of::namespaces::Table::find", "Table::find" },
    { "a_function_with_a_long_name.part.0", "a_function_with_a_long_name" },
    { "0x0000000000401a'0x0000000000402b", "0x401a'…" },
    { "Less::operator()(int, int) const", "Less::operator()" },
    { "require::/srv/www/lib/Mail.php", "lib/Mail.php" },
    { "<a::b::Text as core::fmt::Write>::write_str", "Text::write_str" },
    { "words::count::{{closure}}", "words::count::{{closure}}" },
    { "example.com/m/ast.walk", "ast.walk" },
    { "a\tb", "a\\tb" },
  };
  HlLabelStyle style = { NULL, TRUE, TRUE };
  g_autoptr (PangoLayout) layout = hl_label_style_new_layout (&style, 1, FALSE);

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      HlFunction function = { .name = names[i][0], .base_length = strlen (names[i][0]) };
      g_autofree char *label
          = hl_label_style_get_name (&style, &function, layout, 10, HL_NAME_CUT_CLASS);

      g_assert_cmpstr (label, ==, names[i][1]);
    }
}

static void
test_nameless_labels (void)
{
  static const char *const cases[][3] = {
    { "[unknown]", "/usr/lib/libz.so.1.2.13", "[unknown] (libz)" },
    { "0x000000000000aa60", "/usr/bin/git", "0xaa60 (git)" },
    { "<anon> in skin.dll", "skin.dll", "<anon> in skin.dll" },
  };
  HlLabelStyle style = { NULL, TRUE, TRUE };
  g_autoptr (PangoLayout) layout = hl_label_style_new_layout (&style, 1, FALSE);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      HlFunction function = { .name = cases[i][0],
                              .base_length = strlen (cases[i][0]),
                              .object = cases[i][1],
                              .is_other = cases[i][0][0] != '0' };
      g_autofree char *label
          = hl_label_style_get_name (&style, &function, layout, 10, HL_NAME_CUT_CLASS);

      g_assert_cmpstr (label, ==, cases[i][2]);
    }
}

static void
test_change_labels (void)
{
  g_autoptr (HlProjection) projection = made_up_compare ("main 5000\n", "main 10000\n");
  g_autofree char *none = hl_format_label_change (projection, 0, TRUE, TRUE);
  g_autofree char *tiny = hl_format_label_change (projection, 1, TRUE, FALSE);
  g_autofree char *half = hl_format_label_change (projection, -5000, TRUE, TRUE);
  g_autofree char *total = hl_describe_total (projection);

  g_assert_cmpstr (none, ==, "±0\u00a0%");
  g_assert_cmpstr (tiny, ==, "+0.0\u00a0%");
  g_assert_cmpstr (half, ==, "≈\u00a0−50.0\u00a0%");
  g_assert_true (g_str_has_suffix (total, "5,000 samples (for changes, 10.0\u00a0k)"));
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  real_path = g_strdup (g_getenv ("PATH"));
  g_test_add_func ("/layout/fits-legibly", test_fits_legibly);
  g_test_add_func ("/layout/uses-spare-room", test_uses_spare_room);
  g_test_add_func ("/layout/labels", test_labels);
  g_test_add_func ("/layout/nameless-labels", test_nameless_labels);
  g_test_add_func ("/layout/change-labels", test_change_labels);
  g_test_add_func ("/layout/dot/sees-no-text", test_dot_sees_no_text);
  g_test_add_func ("/layout/dot/misbehaves", test_dot_misbehaves);
  g_test_add_func ("/layout/dot/lays-out-many-graphs", test_one_dot_lays_out_many_graphs);
  g_test_add_func ("/layout/dot/is-too-slow", test_dot_is_too_slow);
  g_test_add_func ("/layout/dot/runs-side-by-side", test_dot_runs_side_by_side);
  g_test_add_func ("/layout/dot/cancelling-ends-it", test_cancelling_ends_dot);
  g_test_add_func ("/layout/export/dot-keeps-text", test_dot_export_keeps_text);
  g_test_add_func ("/graph/layout/compared-dot-export", test_compared_dot_export);
  return g_test_run ();
}
