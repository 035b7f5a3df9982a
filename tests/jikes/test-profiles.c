#include <string.h>

#include "base/hl-error.h"
#include "support/hl-test.h"

#define METHOD(name) "< SystemAppCL, Lp/C;, " name ", ()V >"
#define CALL(caller, callee, weight)                                                               \
  "CallSite " METHOD (caller) " 90 1 " METHOD (callee) " 40 weight: " weight "\n"

static HlProfile *
read_two (const char *first, const char *second)
{
  g_autofree char *a = hl_test_write_file ("a", first, -1);
  g_autofree char *b = hl_test_write_file ("b", second, -1);

  return hl_test_read_files (HL_TEST_STRV (a, b), NULL);
}

static void
assert_refused (const char *text, int code)
{
  g_autofree char *path = hl_test_write_file ("refused", text, -1);
  g_autoptr (GError) error = NULL;

  g_assert_null (hl_formats_read (HL_TEST_STRV (path), NULL, NULL, NULL, NULL, &error));
  g_assert_error (error, HL_ERROR, code);
  g_assert_nonnull (strstr (error->message, "refused"));
}

static void
assert_costs (
    const HlProjection *projection, const char *name, HlCost self, HlCost inclusive, guint64 called)
{
  guint32 function = hl_test_find_function (projection, name);

  g_assert_cmpuint (projection->self[function], ==, self);
  g_assert_cmpuint (projection->inclusive[function], ==, inclusive);
  g_assert_cmpuint (projection->called[function], ==, called);
}

static void
test_references (void)
{
  static const struct
  {
    const char *reference, *name, *loader;
  } cases[] = {
    { "< BootstrapCL, Lp/q/C$1;, <init>, (Ljava/lang/String;Z[[J)V >",
      "p.q.C$1.<init>(java.lang.String, boolean, long[][])", "BootstrapCL" },
    { "<AppCL, LC;, f, (BCDFIS)I>", "C.f(byte, char, double, float, int, short)", "AppCL" },
    { "{Lp/C; <clinit> ()V}", "p.C.<clinit>()", NULL },
    { "< p.Loader@1bbcc787, Lp/C;, f, ()V >", "p.C.f()", "p.Loader" },
    { "< p.A{urls=[file:/my libs/a.jar, b], parent=p.B{urls=[], parent=SystemAppCL}}, Lp/C;, f, "
      "()V >",
      "p.C.f()", "p.A" },
    { "< SystemAppCL, Lp/C;, \xc4\x85\xc4\xa0, ()V >", "p.C.\xc4\x85\xc4\xa0()", "SystemAppCL" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text
          = g_strdup_printf ("M 2 %s\n\t3\tforwbranch < 4, 5 > 44.4%% taken\n", cases[i].reference);
      g_autoptr (HlProfile) profile = hl_test_read_text (text);

      g_assert_cmpuint (profile->n_functions, ==, 1);
      g_assert_cmpstr (profile->functions[0].name, ==, cases[i].name);
      g_assert_cmpstr (profile->functions[0].object, ==, cases[i].loader);
      g_assert_cmpuint (profile->totals[0], ==, 9);
      g_assert_null (profile->warnings[0]);
    }
}

static void
test_bridge_methods (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("CallSite < L, Lp/C;, next, ()Ljava/lang/Object; > 9 1 "
                           "< L, Lp/C;, next, ()[I > 9 weight: 3.0\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);

  assert_costs (projection, "p.C.next():java.lang.Object", 0, 3, 0);
  assert_costs (projection, "p.C.next():int[]", 3, 3, 3);
}

static void
test_call_graph (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (CALL ("a", "b", "1.25E7") CALL (
      "b", "c", "2.5") CALL ("c", "c", "4.0") CALL ("c", "d", "9.765625E-4"));
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);

  g_assert_cmpstr (profile->format, ==, "jikes-call-graph");
  g_assert_true (hl_profile_has (profile, HL_HAS_CALLS));
  g_assert_true (hl_profile_has_caveat (profile, HL_CAVEAT_SAMPLED_CALLS));
  g_assert_nonnull (strstr (hl_profile_get_advice (profile, HL_HAS_BRANCHES), ".ec"));
  g_assert_cmpuint (projection->n_arcs, ==, 4);
  assert_costs (projection, "p.C.a()", 0, 12500000, 0);
  assert_costs (projection, "p.C.b()", 12500000, 12500003, 12500000);
  assert_costs (projection, "p.C.c()", 7, 7, 7);
  assert_costs (projection, "p.C.d()", 0, 0, 0);
}

static void
test_branches_come_first (void)
{
  g_autoptr (HlProfile) profile = read_two (
      CALL ("a", "b", "5.0"), "M 3 " METHOD ("b") "\n\t0\tswitch     < 4294967296, 0, 2 >\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);

  g_assert_cmpstr (profile->format, ==, "jikes-edge-counts");
  g_assert_cmpstr (profile->events[0].name, ==, "Branches");
  g_assert_cmpstr (profile->events[1].name, ==, "CallSamples");
  g_assert_cmpuint (profile->n_parts, ==, 2);
  assert_costs (projection, "p.C.b()", 4294967298, 4294967298, 5);
  assert_costs (projection, "p.C.a()", 0, 0, 0);
  g_assert_true (projection->flags[hl_test_find_function (projection, "p.C.a()")]
                 & HL_FUNCTION_LOWER_BOUND);
  g_assert_false (projection->flags[hl_test_find_function (projection, "p.C.b()")]
                  & HL_FUNCTION_LOWER_BOUND);
}

static void
test_runs_that_disagree (void)
{
  g_autoptr (HlProfile) profile = read_two (
      "M 4 " METHOD ("a") "\n\t1\tforwbranch < 1, 2 >\n\t5\tswitch < 10, 20 >\n",
      "M 5 " METHOD ("a") "\n\t1\tforwbranch < 100, 200 >\n\t5\tswitch < 1000, 1000, 1000 >\n");

  g_assert_cmpuint (profile->totals[0], ==, 333);
  g_assert_cmpuint (g_strv_length (profile->warnings), ==, 1);
}

static void
test_damaged_lines (void)
{
  static const char *const endings[] = {
    "\t9\tforwbranch < -4, 2 >\n",
    "\t9\tforwbranch < 4 >\n",
    "\t9\tforwbranch < 4, 5, 6 >\n",
    "\t9\tsidebranch < 4, 5 >\n",
    "\t9\tswitch < 18446744073709551616 >\n",
    "\t9\tforwbranch < 4, 5",
    "M 2 < SystemAppCL, Lp/C;\n\t9\tforwbranch < 4, 5 >\n",
    "M 2 < SystemAppCL, Lp/C;, b, (Q)V >\n\t9\tforwbranch < 4, 5 >\n",
    "2 " METHOD ("b") "\n\t9\tforwbranch < 4, 5 >\n",
    "M 2 " METHOD ("b") "\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    {
      g_autofree char *text = g_strconcat ("M 2 " METHOD ("a") "\r\n\r\n  1  backbranch < 1, 2 >\n",
                                           endings[i], NULL);
      g_autoptr (HlProfile) profile = hl_test_read_text (text);

      g_assert_cmpuint (profile->totals[0], ==, 3);
      g_assert_cmpuint (g_strv_length (profile->warnings), ==, 1);
      g_assert_nonnull (strstr (profile->warnings[0], "line 4:"));
    }
}

static void
test_cut_weight (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (CALL ("a", "b", "5.0") CALL ("a", "c", "80"));

  g_assert_cmpuint (profile->totals[0], ==, 5);
  g_assert_cmpuint (profile->n_functions, ==, 2);
  g_assert_nonnull (profile->warnings[0]);
}

static void
test_cut_start (void)
{
  static const char *const texts[] = {
    "Lp/C;, b, ()V > 40 weight: 9.0\n" CALL ("a", "b", "5.0"),
    "\t9\tswitch < 9 >\nM 1 " METHOD ("a") "\n\t1\tswitch < 5 >\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (HlProfile) profile = hl_test_read_text (texts[i]);

      g_assert_cmpuint (profile->totals[0], ==, 5);
      g_assert_nonnull (strstr (profile->warnings[0], "line 1:"));
    }
}

static void
test_refusals (void)
{
  assert_refused ("Lp/C; a ()V 1 -1\n", HL_ERROR_NO_DATA);
  assert_refused ("M 2 < SystemAppCL\n\t1\tforwbranch < 1, 2 >\n", HL_ERROR_DAMAGED);
  assert_refused ("M 2 " METHOD ("a") "\n\t1\tforwbranch < 18446744073709551615, 1 >\n",
                  HL_ERROR_LIMIT);
}

static void
test_advice (void)
{
  g_autoptr (HlProfile) profile
      = read_two ("Lp/C; a ()V 1 -1\nLp/C; b ()V 4 -1\nLp/C; a ()V 3 2\nLp/C; unseen ()V 1 -1\n",
                  CALL ("a", "b", "5.0"));
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);

  g_assert_cmpuint (profile->n_functions, ==, 2);
  g_assert_cmpuint (profile->n_parts, ==, 1);
  g_assert_cmpstr (projection->functions[hl_test_find_function (projection, "p.C.a()")].compiler,
                   ==, "opt2");
  g_assert_cmpstr (projection->functions[hl_test_find_function (projection, "p.C.b()")].compiler,
                   ==, "jni");
}

static void
test_siblings (void)
{
  const char *counts = "M 1 " METHOD ("a") "\n\t1\tswitch < 1 >\n";
  g_autofree char *ec = hl_test_write_file ("run.ec", counts, -1);
  g_autofree char *dc = hl_test_write_file ("run.dc", CALL ("a", "b", "5.0"), -1);
  g_autofree char *other = hl_test_write_file ("run.ca", "-----BEGIN CERTIFICATE-----\n", -1);
  g_autofree char *default_ec = hl_test_write_file ("EdgeCounters", counts, -1);
  g_autofree char *default_ca = hl_test_write_file ("aosadvice.ca", "Lp/C; a ()V 1 -1\n", -1);
  g_auto (GStrv) named = hl_formats_add_siblings (HL_TEST_STRV (ec));
  g_auto (GStrv) by_default = hl_formats_add_siblings (HL_TEST_STRV (default_ec));
  g_auto (GStrv) of_graph = hl_formats_add_siblings (HL_TEST_STRV (dc));

  g_assert_cmpstrv (named, HL_TEST_STRV (ec, dc));
  g_assert_cmpstrv (by_default, HL_TEST_STRV (default_ec, default_ca));
  g_assert_cmpstrv (of_graph, HL_TEST_STRV (dc));
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/jikes/references", test_references);
  g_test_add_func ("/jikes/bridge-methods", test_bridge_methods);
  g_test_add_func ("/jikes/call-graph", test_call_graph);
  g_test_add_func ("/jikes/branches-come-first", test_branches_come_first);
  g_test_add_func ("/jikes/runs-that-disagree", test_runs_that_disagree);
  g_test_add_func ("/jikes/damaged-lines", test_damaged_lines);
  g_test_add_func ("/jikes/cut-weight", test_cut_weight);
  g_test_add_func ("/jikes/cut-start", test_cut_start);
  g_test_add_func ("/jikes/refusals", test_refusals);
  g_test_add_func ("/jikes/advice", test_advice);
  g_test_add_func ("/jikes/siblings", test_siblings);
  return g_test_run ();
}
