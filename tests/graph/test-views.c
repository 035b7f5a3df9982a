#include "graph/made-up.h"
#include "ui/stacks/hl-flame-view.h"
#include "ui/graph/hl-graph-canvas.h"
#include "ui/graph/hl-graph-view.h"
#include "ui/widgets/hl-note-bar.h"
#include "window/hl-test-window.h"

#define STACKS "main;parse;scan 500\nmain;parse 100\nmain;emit 300\nmain;emit;tiny 1\n"

typedef struct
{
  HlSelection *selection;
  HlView *view;
  GtkWidget *window;
} Fixture;

static void
set_up (Fixture *self, gconstpointer type)
{
  g_autofree char *text = made_up_callgrind (STACKS);
  g_autoptr (HlProfile) profile = hl_test_read_text (text);
  g_autoptr (HlDocument) document = hl_document_new (profile, &(HlRecipe){ 0 });

  self->selection = hl_selection_new ();
  self->view = g_object_ref_sink (hl_view_new (GPOINTER_TO_SIZE (type), self->selection));
  self->window = gtk_window_new ();
  gtk_window_set_default_size (GTK_WINDOW (self->window), 800, 600);
  gtk_window_set_child (GTK_WINDOW (self->window), GTK_WIDGET (self->view));
  gtk_window_present (GTK_WINDOW (self->window));
  hl_selection_set_documents (self->selection, document, NULL);
  hl_test_settle ();
}

static void
tear_down (Fixture *self, gconstpointer type)
{
  gtk_window_destroy (GTK_WINDOW (self->window));
  hl_test_settle ();
  g_assert_finalize_object (self->view);
  g_assert_finalize_object (self->selection);
}

static void
act (Fixture *self, const char *action)
{
  g_assert_true (gtk_widget_activate_action (GTK_WIDGET (self->view), action, NULL));
  hl_test_settle ();
}

static guint32
find (Fixture *self, const char *name)
{
  return hl_test_find_function (hl_selection_get_projection (self->selection), name);
}

static void
assert_selected (Fixture *self, const char *name)
{
  g_assert_cmpuint (hl_selection_get_function (self->selection), ==, find (self, name));
}

static gpointer
get_part (Fixture *self, GType type, const char *name)
{
  return gtk_widget_get_template_child (GTK_WIDGET (self->view), type, name);
}

static HlGraphCanvas *
get_canvas (Fixture *self)
{
  return get_part (self, HL_TYPE_GRAPH_VIEW, "canvas");
}

static HlGraphLayout *
get_layout (Fixture *self)
{
  return hl_graph_canvas_get_layout (get_canvas (self));
}

static gboolean
shows (Fixture *self, const char *name)
{
  return hl_call_graph_find (get_layout (self)->graph, find (self, name)) != HL_NONE;
}

static void
click_node (Fixture *self, const char *name, int n_presses)
{
  HlPoint point = hl_graph_canvas_locate (
      get_canvas (self), hl_call_graph_find (get_layout (self)->graph, find (self, name)));

  for (int press = 1; press <= n_presses; press++)
    HL_CANVAS_VIEW_GET_CLASS (self->view)
        ->click (HL_CANVAS_VIEW (self->view), &GRAPHENE_POINT_INIT (point.x, point.y), press);
  hl_test_settle ();
}

static void
test_clicks (Fixture *self, gconstpointer type)
{
  g_autoptr (HlGraphLayout) first = hl_graph_layout_ref (get_layout (self));

  click_node (self, "emit", 1);
  assert_selected (self, "emit");
  g_assert_true (get_layout (self) == first);

  click_node (self, "parse", 2);
  g_assert_cmpuint (get_layout (self)->graph->center, ==, find (self, "parse"));
  g_assert_false (shows (self, "emit"));

  hl_selection_go_back (self->selection);
  hl_test_settle ();
  g_assert_cmpuint (get_layout (self)->graph->center, ==, HL_NONE);
}

static void
test_keys_follow_edges (Fixture *self, gconstpointer type)
{
  assert_selected (self, "scan");
  act (self, "graph.up");
  assert_selected (self, "parse");
  act (self, "graph.up");
  assert_selected (self, "main");
  act (self, "graph.down");
  assert_selected (self, "parse");
  act (self, "graph.right");
  if (hl_selection_get_function (self->selection) == find (self, "parse"))
    act (self, "graph.left");
  assert_selected (self, "emit");
}

static void
test_call_site (Fixture *self, gconstpointer type)
{
  act (self, "graph.open-call");
  assert_selected (self, "parse");
  g_assert_cmpuint (hl_selection_get_place (self->selection)->line, ==, 2);
}

static void
test_expand_and_hide (Fixture *self, gconstpointer type)
{
  g_assert_false (shows (self, "tiny"));
  click_node (self, "emit", 1);
  act (self, "graph.more-callees");
  g_assert_true (shows (self, "tiny"));
  act (self, "graph.collapse");
  g_assert_false (shows (self, "tiny"));

  act (self, "canvas.hide-function");
  g_assert_cmpuint (get_layout (self)->graph->n_functions, ==, 3);
  g_assert_cmpuint (made_up_find_node (get_layout (self)->graph, "main")->self.now, ==, 300);
}

static void
test_zoom_and_search (Fixture *self, gconstpointer type)
{
  act (self, "graph.zoom-in");
  g_assert_false (hl_graph_canvas_is_fitted (get_canvas (self)));
  act (self, "graph.fit");
  g_assert_true (hl_graph_canvas_is_fitted (get_canvas (self)));

  gtk_editable_set_text (get_part (self, HL_TYPE_CANVAS_VIEW, "search_entry"), "EMI");
  g_signal_emit_by_name (get_part (self, HL_TYPE_CANVAS_VIEW, "search_entry"), "activate");
  assert_selected (self, "emit");
}

static void
test_large_graph_starts_legible (Fixture *self, gconstpointer type)
{
  g_autoptr (HlProfile) profile = made_up_profile (MADE_UP_ACYCLIC, 1, 600);
  g_autoptr (HlDocument) document = hl_document_new (profile, &(HlRecipe){ 0 });
  GtkAdjustment *budget = get_part (self, HL_TYPE_GRAPH_VIEW, "budget");
  const HlCallGraph *graph;
  HlPoint place;

  hl_selection_set_documents (self->selection, document, NULL);
  gtk_adjustment_set_value (budget, 150);
  hl_test_settle ();
  graph = get_layout (self)->graph;
  place = hl_graph_canvas_locate (get_canvas (self),
                                  hl_call_graph_find (graph, graph->projection->hottest));
  g_assert_false (hl_graph_canvas_is_fitted (get_canvas (self)));
  g_assert_true (gtk_widget_contains (GTK_WIDGET (get_canvas (self)), place.x, place.y));

  gtk_adjustment_set_value (budget, HL_GRAPH_DEFAULT_BUDGET);
  hl_test_settle ();
  g_assert_true (hl_graph_canvas_is_fitted (get_canvas (self)));
}

static GBytes *
draw_note (HlNoteBar *note, const char *text)
{
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;

  hl_note_bar_set_text (note, text);
  GTK_WIDGET_GET_CLASS (note)->snapshot (GTK_WIDGET (note), snapshot);
  node = gtk_snapshot_free_to_node (snapshot);
  return gsk_render_node_serialize (node);
}

static void
test_note_has_whole_sentences (Fixture *self, gconstpointer type)
{
  HlNoteBar *note = get_part (self, HL_TYPE_CANVAS_VIEW, "note");
  GtkLabel *full_note = get_part (self, HL_TYPE_CANVAS_VIEW, "full_note");
  g_autofree char *endless = g_strnfill (2000, 'x');
  g_autofree char *text = g_strconcat ("One.\nTwo.\n", endless, NULL);
  g_autoptr (GBytes) one = NULL, two = NULL, shown = NULL;

  g_assert_true (g_str_has_prefix (gtk_label_get_text (full_note), "4 of 5 functions"));
  one = draw_note (note, "One.");
  two = draw_note (note, "One. Two.");
  shown = draw_note (note, text);
  g_assert_true (g_bytes_equal (shown, two));
  g_assert_false (g_bytes_equal (shown, one));
}

static double
measure_export (Fixture *self)
{
  g_autoptr (HlChart) chart = HL_VIEW_GET_CLASS (self->view)->create_chart (self->view, NULL);
  double width, height;

  HL_CHART_GET_CLASS (chart)->measure (chart, &width, &height);
  return height;
}

static void
test_flame (Fixture *self, gconstpointer type)
{
  GtkEditable *entry = get_part (self, HL_TYPE_CANVAS_VIEW, "search_entry");
  GtkLabel *summary = get_part (self, HL_TYPE_CANVAS_VIEW, "search_summary");

  act (self, "flame.up");
  assert_selected (self, "parse");
  act (self, "flame.right");
  assert_selected (self, "emit");

  /* "scan" lies within "parse", and must not count twice. */
  gtk_editable_set_text (entry, "s");
  hl_test_settle ();
  g_assert_true (g_str_has_prefix (gtk_label_get_text (summary), "2 matches, 66.6"));
  act (self, "flame.zoom-in");
  g_assert_cmpstr (gtk_label_get_text (summary), ==, "None shown");
  act (self, "flame.show-all");
  g_assert_true (g_str_has_prefix (gtk_label_get_text (summary), "2 matches"));

  act (self, "flame.turn-over");
  g_assert_true (g_str_has_prefix (gtk_label_get_text (summary), "3 matches"));
  g_assert_cmpfloat (measure_export (self), >, 0);
  act (self, "flame.turn-over");
}

static void
add_test (const char *path, GType type, void (*test) (Fixture *self, gconstpointer type))
{
  g_test_add (path, Fixture, GSIZE_TO_POINTER (type), set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  adw_init ();
  add_test ("/graph-view/clicks", HL_TYPE_GRAPH_VIEW, test_clicks);
  add_test ("/graph-view/keys-follow-edges", HL_TYPE_GRAPH_VIEW, test_keys_follow_edges);
  add_test ("/graph-view/call-site", HL_TYPE_GRAPH_VIEW, test_call_site);
  add_test ("/graph-view/expand-and-hide", HL_TYPE_GRAPH_VIEW, test_expand_and_hide);
  add_test ("/graph-view/zoom-and-search", HL_TYPE_GRAPH_VIEW, test_zoom_and_search);
  add_test ("/graph-view/large-graph-starts-legible", HL_TYPE_GRAPH_VIEW,
            test_large_graph_starts_legible);
  add_test ("/graph-view/note", HL_TYPE_GRAPH_VIEW, test_note_has_whole_sentences);
  add_test ("/flame-view/keys-zoom-and-search", HL_TYPE_FLAME_VIEW, test_flame);
  return g_test_run ();
}
