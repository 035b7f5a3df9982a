#include "robustness/hl-invariants.h"

#include "analysis/stacks/hl-flame.h"
#include "analysis/heat/hl-heat-grid.h"
#include "analysis/timeline/hl-timeline.h"
#include "analysis/hl-function-order.h"
#include "analysis/code/hl-branch-table.h"
#include "analysis/source/hl-line-table.h"
#include "analysis/source/hl-listing.h"
#include "profile/hl-function-names.h"
#include "profile/hl-short-names.h"
#include "report/overview/hl-findings.h"

static void
assert_text (const char *text)
{
  g_assert_true (text == NULL || g_utf8_validate (text, -1, NULL));
}

static void
check_texts (const HlProfile *profile)
{
  for (guint32 i = 0; i < profile->n_functions; i++)
    {
      const HlFunction *function = &profile->functions[i];
      g_autofree char *short_name = hl_function_get_short_name (function);
      g_autofree char *class_name = hl_function_get_class (function);

      assert_text (function->name);
      assert_text (function->file);
      assert_text (function->object);
      assert_text (short_name);
      assert_text (class_name);
    }
  for (guint32 i = 0; i < profile->n_threads; i++)
    assert_text (profile->threads[i].name);
  for (guint32 i = 0; i < profile->n_events; i++)
    {
      assert_text (profile->events[i].name);
      assert_text (profile->events[i].long_name);
    }
  for (char **warning = profile->warnings; *warning != NULL; warning++)
    assert_text (*warning);
  assert_text (profile->command);
}

static void
check_costs (const HlProjection *projection)
{
  g_autoptr (GArray) order = hl_projection_sort_functions (projection, HL_ORDER_SELF, G_MAXUINT32);
  HlCost sum = 0, previous = HL_COST_MAX;

  for (guint i = 0; i < order->len; i++)
    {
      guint32 function = g_array_index (order, guint32, i);

      g_assert_cmpuint (projection->self[function], <=, previous);
      if (!(projection->flags[function] & HL_FUNCTION_ESTIMATED))
        g_assert_cmpuint (projection->self[function], <=, projection->inclusive[function]);
      g_assert_cmpuint (projection->inclusive[function], <=, projection->total);
      previous = projection->self[function];
      sum = hl_cost_add (sum, previous);
    }
  g_assert_cmpuint (sum, ==, projection->total);

  for (guint32 i = 0; i < projection->n_tree_nodes; i++)
    {
      const HlTreeNode *node = &projection->tree[i];

      g_assert_cmpuint (node->total, <=,
                        node->parent != HL_NONE ? projection->tree[node->parent].total
                                                : projection->total);
    }
}

static void
check_lines (const HlProjection *projection)
{
  g_autoptr (GArray) lines = hl_line_table_new (projection, HL_NONE, NULL);
  HlCost sum = 0;

  for (guint i = 0; i < lines->len; i++)
    sum = hl_cost_add (sum, g_array_index (lines, HlLineCost, i).self);
  g_assert_cmpuint (sum, ==, projection->total);
}

static void
check_branch (const HlBranch *branch, gpointer data)
{
  g_assert_cmpuint (branch->taken.count, <=, branch->executed);
  g_assert_cmpfloat (hl_branch_get_taken_share (branch), <=, 1);
}

static void
check_listing (HlProjection *projection, gboolean machine_code)
{
  HlListingOptions options = { .function = projection->hottest,
                               .machine_code = machine_code,
                               .whole_file = TRUE,
                               .show_jumps = TRUE,
                               .extra_event = HL_NONE };
  g_autoptr (HlListing) listing = hl_listing_new (projection, &options, NULL, NULL);

  for (guint i = 0; i < listing->rows->len; i++)
    {
      const HlRow *row = listing->rows->pdata[i];

      g_assert_cmpuint (row->now.self, <=, projection->total);
      g_assert_cmpuint (row->now.inclusive, <=, projection->total);
    }
}

static void
check_heat (HlProjection *projection, HlHeatBy by, HlHeatPer per)
{
  HlHeatQuery query = { by, per, .function = HL_NONE };
  g_autoptr (HlHeatTable) table = hl_heat_table_new (projection, &query, NULL);
  g_autoptr (HlHeatGrid) grid = hl_heat_grid_new (table, &(HlHeatArrangement){ .cutoff = 5 }, NULL);
  g_autofree HlHeatValue *cells = g_new (HlHeatValue, grid->n_columns + 1);
  HlCost sum = 0;

  for (guint32 row = 0; row < hl_heat_grid_count_rows (grid); row++)
    {
      hl_heat_grid_get_row (grid, row, cells);
      for (guint32 column = 0; column < hl_heat_grid_count_columns (grid); column++)
        sum = hl_cost_add (sum, cells[column].cost);
    }
  g_assert_cmpuint (sum, ==, projection->total);
}

static void
check_timeline (HlProjection *projection)
{
  HlTimelineQuery query = hl_timeline_plan (
      projection, (HlSpan){ 0, hl_timeline_get_length (projection->profile) }, 16);
  g_autoptr (HlTimeline) timeline = hl_timeline_new (projection, &query, NULL);

  /* The sums of --off-cpu are on no time axis. */
  for (guint32 i = 0; i < projection->profile->n_tracks; i++)
    if (projection->profile->tracks[i].is_timeless)
      return;
  g_assert_cmpuint (timeline->all.total, >=, projection->total);
}

static void
check_graph (HlProjection *projection, guint32 center)
{
  HlGraphOptions options = { center, HL_GRAPH_DEFAULT_CALLERS, HL_GRAPH_DEFAULT_CALLEES, 4 };
  g_autoptr (HlGraphSource) source = hl_graph_source_new (projection, &options);
  g_autoptr (HlCallGraph) graph = hl_call_graph_new (source, &(HlGraphShape){ 4, 4, 3 });

  for (guint i = 0; i < graph->n_nodes; i++)
    g_assert_cmpuint (graph->nodes[i].total.now, <=, projection->total);
  for (guint i = 0; i < graph->n_edges; i++)
    g_assert_cmpuint (MAX (graph->edges[i].from, graph->edges[i].to), <, graph->n_nodes);
}

static void
check_flame (HlProjection *projection, gboolean is_bottom_up)
{
  g_autoptr (HlFlame) flame = hl_flame_new (
      projection, is_bottom_up ? HL_FLAME_BOTTOM_UP : HL_FLAME_FOLD_START, NULL, NULL);

  for (guint32 i = 0; i < flame->n_frames; i++)
    g_assert_cmpfloat (flame->frames[i].x + flame->frames[i].width, <=, 1 + 1e-6);
}

static void
check_findings (const HlProjection *projection)
{
  g_autoptr (GArray) findings = hl_findings_new (projection, NULL);

  for (guint i = 0; i < findings->len; i++)
    {
      const HlFinding *finding = &g_array_index (findings, HlFinding, i);

      /* Its cost is the time that no sample has. */
      if (hl_finding_is (finding, "mostly-waiting"))
        g_assert_cmpuint (finding->cost, <=, projection->profile->duration);
      else if (finding->event == projection->view_options.event)
        g_assert_cmpuint (finding->cost, <=, projection->total);
      g_assert_true (finding->gain >= 0 && finding->gain <= 1);
    }
}

static void
check_projection (HlProfile *profile, HlProfile *base, const HlViewOptions *view_options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (HlProjection) projection
      = hl_projection_new (profile, base, view_options, NULL, &error);

  g_assert_no_error (error);
  check_costs (projection);
  check_lines (projection);
  hl_projection_foreach_branch (projection, HL_NONE, HL_BRANCH_ANY, check_branch, NULL, NULL);
  check_heat (projection, HL_HEAT_BY_FUNCTION, HL_HEAT_PER_THREAD);
  check_heat (projection, base != NULL ? HL_HEAT_BY_LINE : HL_HEAT_BY_ADDRESS, HL_HEAT_PER_PART);
  if (projection->hottest != HL_NONE)
    {
      check_listing (projection, hl_transforms_hides_any (&view_options->transforms));
      check_graph (projection, HL_NONE);
      check_graph (projection, projection->hottest);
      check_flame (projection, FALSE);
      check_flame (projection, TRUE);
    }
  check_findings (projection);
  if (hl_timeline_suits (profile))
    check_timeline (projection);
}

static guint32
find_last_summable_event (const HlProfile *profile)
{
  guint32 event = profile->n_events - 1;

  while (profile->events[event].kind == HL_EVENT_RATIO)
    event--;
  return event;
}

void
hl_assert_invariants (HlProfile *profile, HlLook look)
{
  g_autoptr (GArray) only_first = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (guint32)), 1);
  char *hidden[] = { profile->n_functions > 0 ? (char *)profile->functions[0].name : NULL, NULL };
  HlViewOptions view_options = HL_VIEW_OPTIONS_INIT;

  g_assert_cmpuint (profile->n_recorded, >, 0);
  if (look == HL_LOOK_WHOLE)
    check_texts (profile);
  else if (look == HL_LOOK_FOLDED)
    view_options.transforms
        = (HlTransforms){ .merge_contexts = TRUE, .hide_system = TRUE, .hidden_functions = hidden };
  else
    {
      view_options.event = find_last_summable_event (profile);
      view_options.filter.skip_idle = TRUE;
      view_options.filter.parts = profile->n_parts > 0 ? only_first : NULL;
      view_options.filter.from = profile->duration / 3;
      view_options.normalize = TRUE;
    }
  check_projection (profile, look == HL_LOOK_FILTERED ? profile : NULL, &view_options);
}
