#include "ui/widgets/hl-blank-model.h"
#include "analysis/functions/hl-call-rows.h"
#include "analysis/functions/hl-event-costs.h"
#include "report/hl-function-rows.h"
#include "support/hl-test.h"

static const char after[] = "events: Ir Miss\n"
                            "ob=app\nfl=a.cc\nfn=main\n1 5 0\n"
                            "cfn=Shape::draw()\ncalls=2 1\n2 60 3\n"
                            "cfn=Shape::Ärea()\ncalls=1 1\n3 35 7\n"
                            "cob=lib.so\ncfl=b.c\ncfn=copy\ncalls=25 1\n4 50 25\n"
                            "fn=Shape::draw()\n1 60 3\n"
                            "fn=Shape::Ärea()\n1 35 7\n"
                            "ob=lib.so\nfl=b.c\nfn=copy\n1 50 25\n";

static const char before[] = "events: Ir Miss\n"
                             "ob=app\nfl=a.cc\nfn=main\n1 5 0\n"
                             "cfn=Shape::draw()\ncalls=2 1\n2 50 3\n"
                             "cfn=old\ncalls=1 1\n3 400 0\n"
                             "fn=Shape::draw()\n1 50 3\n"
                             "fn=old\n1 400 0\n";

static HlProjection *
project (gboolean compare)
{
  g_autofree char *path = hl_test_write_file ("after.out", after, -1);
  g_autoptr (HlProfile) profile = hl_test_read_files (
      HL_TEST_STRV (path),
      &(HlReadOptions){ .formulas = (char **)HL_TEST_STRV ("Rate = Miss / Ir") });
  g_autoptr (HlProfile) base = compare ? hl_test_read_text (before) : NULL;

  return hl_projection_new (profile, base, &(HlViewOptions)HL_VIEW_OPTIONS_INIT, NULL, NULL);
}

/* Groups are written as [name self]. OPEN is the one that is open, or NULL. */
static void
assert_rows (HlProjection *projection,
             HlFunctionQuery query,
             const char *open,
             const char *expected)
{
  g_autoptr (GHashTable) opened = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (HlFunctionRows) rows = NULL;
  g_autoptr (GArray) shown = NULL;

  query.ratio = query.by_ratio ? hl_profile_find_event (projection->profile, "Rate") : HL_NONE;
  rows = hl_function_rows_new (projection, &query, NULL, NULL);
  if (open != NULL)
    g_hash_table_add (opened, (gpointer)open);
  shown = hl_function_rows_flatten (rows, opened);
  for (guint i = 0; i < shown->len; i++)
    {
      guint32 row = g_array_index (shown, guint32, i);
      const HlFunctionGroup *group = hl_function_rows_get_group (rows, row);

      if (group != NULL)
        g_string_append_printf (text, "[%s %d] ", group->name != NULL ? group->name : "-",
                                (int)group->self);
      else
        g_string_append_printf (text, "%s ", projection->functions[row].name);
    }
  g_assert_cmpstr (g_strchomp (text->str), ==, expected);
}

static void
test_sort (void)
{
  g_autoptr (HlProjection) projection = project (FALSE);

  assert_rows (projection, (HlFunctionQuery){ 0 }, NULL, "Shape::draw() copy Shape::Ärea() main");
  assert_rows (projection, (HlFunctionQuery){ .reversed = TRUE }, NULL,
               "main Shape::Ärea() copy Shape::draw()");
  assert_rows (projection, (HlFunctionQuery){ HL_ORDER_CALLED }, NULL,
               "copy Shape::draw() Shape::Ärea() main");
  assert_rows (projection, (HlFunctionQuery){ .by_ratio = TRUE }, NULL,
               "copy Shape::Ärea() Shape::draw() main");
}

static void
test_search (void)
{
  g_autoptr (HlProjection) projection = project (FALSE);

  assert_rows (projection, (HlFunctionQuery){ .search = "sHaPe" }, NULL,
               "Shape::draw() Shape::Ärea()");
  assert_rows (projection, (HlFunctionQuery){ .search = " draw  shape" }, NULL, "Shape::draw()");
  assert_rows (projection, (HlFunctionQuery){ .search = "sh*äRE" }, NULL, "Shape::Ärea()");
  assert_rows (projection, (HlFunctionQuery){ .search = "%s[", .grouping = HL_GROUP_FILE }, NULL,
               "");
}

static void
test_search_short_names (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("events: Ir\nfn=sort(std::vector<int>&)\n1 2\nfn=vector_sum\n1 1\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);

  assert_rows (projection, (HlFunctionQuery){ .search = "vector" }, NULL,
               "sort(std::vector<int>&) vector_sum");
  assert_rows (projection, (HlFunctionQuery){ .search = "vector", .short_names = TRUE }, NULL,
               "vector_sum");
}

static void
test_groups (void)
{
  g_autoptr (HlProjection) projection = project (FALSE);

  assert_rows (projection, (HlFunctionQuery){ .grouping = HL_GROUP_OBJECT }, NULL,
               "[app 100] [lib.so 50]");
  assert_rows (projection, (HlFunctionQuery){ .grouping = HL_GROUP_FILE }, "a.cc",
               "[a.cc 100] Shape::draw() Shape::Ärea() main [b.c 50]");
  assert_rows (projection, (HlFunctionQuery){ .grouping = HL_GROUP_CLASS }, "",
               "[Shape 95] [- 55] copy main");
  assert_rows (projection, (HlFunctionQuery){ .grouping = HL_GROUP_OBJECT, .search = "p" }, NULL,
               "[app 95] [lib.so 50]");
  assert_rows (projection, (HlFunctionQuery){ .grouping = HL_GROUP_OBJECT, .by_ratio = TRUE }, NULL,
               "[lib.so 50] [app 100]");
}

static void
test_comparison (void)
{
  g_autoptr (HlProjection) projection = project (TRUE);

  assert_rows (projection, (HlFunctionQuery){ HL_ORDER_SELF_CHANGE }, NULL,
               "old copy Shape::Ärea() Shape::draw() main");
}

static void
test_reuse (void)
{
  g_autoptr (HlProjection) projection = project (FALSE);
  g_autoptr (HlProjection) misses = hl_projection_derive (projection, 1, NULL, NULL);
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();
  HlFunctionQuery query = { .ratio = HL_NONE };
  g_autoptr (HlFunctionRows) first = hl_function_rows_new (projection, &query, NULL, NULL);
  g_autoptr (HlFunctionRows) same = hl_function_rows_new (projection, &query, first, NULL);
  g_autoptr (HlFunctionRows) other = hl_function_rows_new (misses, &query, first, NULL);

  g_assert_true (same->sorted == first->sorted);
  g_assert_cmpuint (g_array_index (other->members, guint32, 0), ==,
                    hl_test_find_function (misses, "copy"));
  g_cancellable_cancel (cancelled);
  g_assert_null (hl_function_rows_new (projection, &query, first, cancelled));
}

static void
test_calls (void)
{
  g_autoptr (HlProjection) projection = project (TRUE);
  guint32 main_function = hl_test_find_function (projection, "main");
  guint32 copy = hl_test_find_function (projection, "copy");
  g_autoptr (HlCallRows) callees = hl_call_rows_new (
      projection, &(HlCallQuery){ main_function, FALSE, HL_CALL_ORDER_PER_CALL });
  g_autoptr (HlCallRows) callers = hl_call_rows_new (projection, &(HlCallQuery){ copy, TRUE });
  const HlCallRow *rows = (const HlCallRow *)callees->rows->data;

  g_assert_cmpuint (callees->rows->len, ==, 4);
  g_assert_cmpfloat (hl_call_row_get_cost_per_call (&rows[0]), ==, 35);
  g_assert_cmpfloat (hl_call_row_get_cost_per_call (&rows[1]), ==, 30);
  g_assert_cmpfloat (hl_call_rows_get_change (callees, &rows[1]), ==, 10);
  g_assert_cmpuint (rows[2].function, ==, copy);
  g_assert_null (rows[2].base_arc);
  g_assert_null (rows[3].arc);
  g_assert_cmpfloat (hl_call_rows_get_change (callees, &rows[3]), ==, -400);
  g_assert_cmpfloat (callees->largest_change, ==, 400);

  g_assert_cmpuint (callers->rows->len, ==, 1);
  g_assert_cmpuint (g_array_index (callers->rows, HlCallRow, 0).function, ==, main_function);
}

static void
test_event_costs (void)
{
  g_autoptr (HlProjection) projection = project (FALSE);
  guint32 main_function = hl_test_find_function (projection, "main");
  g_autoptr (HlEventCosts) costs = hl_event_costs_new (projection, main_function, NULL);
  g_autoptr (HlProjection) misses = hl_projection_derive (projection, 1, NULL, NULL);
  g_autoptr (HlProjection) filtered
      = hl_projection_derive (projection, 0, &(HlFilter){ .to = 5 }, NULL);

  g_assert_cmpuint (hl_event_costs_get (costs, main_function, 0)->self, ==, 5);
  g_assert_cmpuint (hl_event_costs_get (costs, main_function, 1)->inclusive, ==, 35);
  g_assert_cmpuint (hl_event_costs_get_total (costs, 0), ==, 150);
  g_assert_true (hl_event_costs_cover (costs, misses, hl_test_find_function (misses, "copy")));
  g_assert_false (hl_event_costs_cover (costs, filtered, main_function));
}

static void
record_change (GListModel *model, guint position, guint removed, guint added, GString *log)
{
  g_string_append_printf (log, "%u-%u+%u ", position, removed, added);
}

static void
test_blank_model (void)
{
  g_autoptr (HlBlankModel) model = hl_blank_model_new ();
  g_autoptr (GString) log = g_string_new (NULL);

  g_signal_connect (model, "items-changed", G_CALLBACK (record_change), log);
  hl_blank_model_resize (model, 10);
  hl_blank_model_resize (model, 10);
  hl_blank_model_resize (model, 4);
  g_assert_cmpstr (log->str, ==, "0-0+10 4-6+0 ");
  g_assert_null (g_list_model_get_item (G_LIST_MODEL (model), 4));
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/lists/functions/sort", test_sort);
  g_test_add_func ("/lists/functions/search", test_search);
  g_test_add_func ("/lists/functions/search-short-names", test_search_short_names);
  g_test_add_func ("/lists/functions/groups", test_groups);
  g_test_add_func ("/lists/functions/comparison", test_comparison);
  g_test_add_func ("/lists/functions/reuse", test_reuse);
  g_test_add_func ("/lists/calls", test_calls);
  g_test_add_func ("/lists/event-costs", test_event_costs);
  g_test_add_func ("/lists/blank-model", test_blank_model);
  return g_test_run ();
}
