#include "formats/symbian/hl-symbian-relay.h"
#include "hl-test-samples.h"
#include "hl-test-trace.h"

#define ALL (HL_SHOW_TIME | HL_SHOW_THREAD | HL_SHOW_ADDRESS)

/* Written out by hand, so that the reader does not merely agree with the tests' encoder. */
static void
test_known_bytes (void)
{
  static const char bytes[] = "\7profile\x82"
                              "\x01\x02\x00\x00\xf8\x80\x81\2os\4Null"
                              "\x80\x83"
                              "\x41\x80\x48\x81\x89\3app\4Main"
                              "\xfc"
                              "\x20\xff";
  g_autoptr (HlProfile) profile = hl_test_read_bytes (bytes, sizeof bytes - 1, NULL, NULL);

  hl_assert_groups (profile, ALL,
                    "0ms os::Null: <other> 0x80000100 x4\n"
                    "4ms app::Main: <other> 0x80000140\n"
                    "5ms app::Main: <other> 0x8000013c\n"
                    "6ms app::Main: <other> 0x800000dc\n");
  hl_assert_warning (profile, NULL);
  g_assert_cmpstr (profile->format, ==, "symbian-trace");
  g_assert_cmpstr (profile->events[0].name, ==, "samples");
  g_assert_cmpuint (profile->totals[0], ==, 7);
  g_assert_true (profile->functions[0].is_other);
  g_assert_cmpstr (profile->side_option, ==, "symbols");
  g_assert_nonnull (profile->side_advice);
  g_assert_true (hl_profile_has (profile, HL_HAS_TIME | HL_HAS_THREADS | HL_HAS_FLAT_ADDRESSES));
  g_assert_false (hl_profile_has (profile, HL_HAS_CALLS));
}

static void
test_threads (void)
{
  g_autoptr (HlTestTrace) trace = hl_test_trace_new_profile (1);
  g_autoptr (HlProfile) profile = NULL;
  static const gboolean idle[] = { FALSE, FALSE, FALSE, FALSE, TRUE, FALSE };

  hl_test_trace_sample (trace, 0xfffffffe);
  hl_test_trace_start_thread (trace, 2, 0, G_MAXUINT32, "pool", "Worker");
  hl_test_trace_start_thread (trace, 2, G_MAXUINT32, G_MAXUINT32, NULL, "Worker");
  hl_test_trace_start_thread (trace, 4, 7, 1, "os", "Caf\xe9[1f]");
  hl_test_trace_repeat (trace, 0);
  hl_test_trace_start_thread (trace, 4, 8, 1, NULL, "NULL12");
  hl_test_trace_start_thread (trace, 4, 9, 1, NULL, "Nullify");
  hl_test_trace_switch (trace, 6, 0);
  profile = hl_test_read_array (trace->bytes, NULL);

  hl_assert_groups (profile, HL_SHOW_THREAD | HL_SHOW_ADDRESS,
                    "Unknown::Unknown: <other> 0xfffffffe\n"
                    "pool::Worker#0: <other> 0x2\n"
                    "pool::Worker#4294967295: <other> 0x2\n"
                    "os::Café[1f]: <other> 0x4\n"
                    "os::NULL12: <other> 0x4\n"
                    "os::Nullify: <other> 0x4\n"
                    "pool::Worker#0: <other> 0x6\n");
  hl_assert_warning (profile, NULL);
  g_assert_cmpstr (profile->threads[1].process, ==, "pool");
  for (guint i = 0; i < G_N_ELEMENTS (idle); i++)
    g_assert_cmpint (profile->threads[i].is_idle, ==, idle[i]);
}

static void
test_long_run (void)
{
  g_autoptr (HlTestTrace) trace = hl_test_trace_new_profile (2);
  g_autoptr (HlProfile) profile = NULL;
  g_autoptr (HlProfile) endless = NULL;

  hl_test_trace_start_thread (trace, 8, 1, 1, "a", "b");
  hl_test_trace_repeat (trace, G_MAXUINT32);
  hl_test_trace_repeat (trace, G_MAXUINT32);
  hl_test_trace_sample (trace, 10);
  profile = hl_test_read_array (trace->bytes, NULL);
  hl_assert_groups (profile, HL_SHOW_TIME, "0ms <other> x8589934591\n8589934591ms <other>\n");

  hl_test_trace_sample (trace, 12);
  for (int i = 0; i < 5000; i++)
    hl_test_trace_repeat (trace, G_MAXUINT32);
  endless = hl_test_read_array (trace->bytes, NULL);
  hl_assert_warning (endless, "longer than");
  g_assert_cmpuint (endless->totals[0], ==, profile->totals[0]);
}

static void
test_gpp_periods (void)
{
  static const struct
  {
    const char *title;
    guint32 period;
    guint second_time;
  } cases[] = {
    { "1.10#Prof#1.10", 0, 1 }, { "1.64", 0, 1 }, { "2.00#CPU#1", 0, 1 },
    { "2.00", 5, 5 },           { "2.01", 1, 1 }, { "2.01", 300, 300 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (HlTestTrace) trace = hl_test_trace_new_gpp (cases[i].title, cases[i].period);
      g_autoptr (HlProfile) profile = NULL;
      g_autofree char *expected = g_strdup_printf ("0ms app[1b]::Main: <other> 0x80000000\n"
                                                   "%ums app[1b]::*Native*: <other>\n"
                                                   "%ums app[1b]::Pool[x1]: <other> 0x80000020\n",
                                                   cases[i].second_time, cases[i].second_time * 2);

      hl_test_trace_start_thread (trace, 0x80000000, 1, 27, "app[1b]", "Main[c80a1F00]");
      hl_test_trace_start_thread (trace, 0x1000, 2, 27, NULL, "*Native*");
      hl_test_trace_start_thread (trace, 0x80000020, 3, 27, NULL, "Pool[x1]");
      profile = hl_test_read_array (trace->bytes, NULL);
      hl_assert_groups (profile, ALL, expected);
    }
}

static void
test_bad_headers (void)
{
  static const char no_period[] = "\20Bappea_GPP_V2.01\0\0\0\0";

  hl_assert_refused ("\7profile\x83", 9, "version 3");
  hl_assert_refused ("\7profile", 8, "inside its header");
  hl_assert_refused ("\20Bappea_GPP_V3.00", 17, "version 3.00");
  hl_assert_refused ("\40Bappea_GPP_V2.00", 17, "inside its header");
  hl_assert_refused (no_period, sizeof no_period - 1, "period of 0");
  hl_assert_refused (no_period, sizeof no_period - 2, "inside its header");
}

/* Whole records are kept, and only a cut inside one is worth a warning. */
static void
test_every_cut (void)
{
  g_autoptr (HlTestTrace) trace = hl_test_trace_new_profile (2);
  static const guint totals[] = { 0, 1, 301, 301, 302, 302 };
  guint ends[G_N_ELEMENTS (totals)] = { trace->bytes->len };

  hl_test_trace_start_thread (trace, 0x80000000, 300, 400, "process", "thread");
  ends[1] = trace->bytes->len;
  hl_test_trace_repeat (trace, 300);
  ends[2] = trace->bytes->len;
  hl_test_trace_load (trace, 0x70000000, 0x1000, "Z:\\sys\\bin\\x.dll");
  ends[3] = trace->bytes->len;
  hl_test_trace_switch (trace, 0x70000000, 300);
  ends[4] = trace->bytes->len;
  hl_test_trace_report (trace, 0, 0, 1);
  ends[5] = trace->bytes->len;

  for (guint length = ends[0], whole = 0; length <= ends[5]; length++)
    {
      g_autoptr (HlProfile) profile = hl_test_read_bytes (trace->bytes->data, length, NULL, NULL);

      whole += whole < 5 && length == ends[whole + 1];
      /* Cut within the first sample, it has nothing to show. */
      g_assert_cmpint (profile == NULL, ==, length > ends[0] && length < ends[1]);
      if (profile == NULL)
        continue;
      g_assert_cmpuint (profile->totals[0], ==, totals[whole]);
      g_assert_cmpuint (profile->n_threads, ==, whole > 0);
      hl_assert_warning (profile, length == ends[whole] ? NULL : "ends early");
    }
}

static void
test_damage (void)
{
  static const char bytes[] = "\7profile\x82\x84\x84\1\1\1\1\1\x84\x84";
  g_autoptr (HlProfile) profile = hl_test_read_bytes (bytes, sizeof bytes - 1, NULL, NULL);

  g_assert_cmpuint (profile->totals[0], ==, 2);
  hl_assert_warning (profile, "damaged at its byte 11");
}

static void
test_error_reports (void)
{
  static const struct
  {
    guint32 numbers[3];
    const char *warning;
  } cases[] = {
    { { 17, 0, 0 }, "lost 17 samples" },
    { { 0, 1, 1 }, "lost 1 record" },
    { { 0, 0, 2 }, "could not report" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (HlTestTrace) trace = hl_test_trace_new_profile (2);
      g_autoptr (HlProfile) profile = NULL;

      hl_test_trace_start_thread (trace, 0, 1000, 1, "a", "b");
      hl_test_trace_report (trace, cases[i].numbers[0], cases[i].numbers[1], cases[i].numbers[2]);
      profile = hl_test_read_array (trace->bytes, NULL);
      hl_assert_warning (profile, cases[i].warning);
    }
}

/* Records straddle the pieces in which a file is read. */
static void
test_large (void)
{
  g_autoptr (HlTestTrace) trace = hl_test_trace_new_profile (2);
  g_autoptr (HlProfile) profile = NULL;

  hl_test_trace_start_thread (trace, 0, 1000, 1, "a", "b");
  for (guint32 i = 1; i < 400000; i++)
    hl_test_trace_switch (trace, i * 0x12345678, 1000);
  g_assert_cmpuint (trace->bytes->len, >, 2 * HL_INPUT_HEAD_LENGTH);
  profile = hl_test_read_array (trace->bytes, NULL);
  g_assert_cmpuint (profile->totals[0], ==, 400000);
  hl_assert_warning (profile, NULL);
}

/* Batches are recorded on another thread, and a binary or thread must not overtake them. */
static void
test_order_across_batches (void)
{
  g_autoptr (HlTestTrace) trace = hl_test_trace_new_profile (2);
  g_autoptr (GString) expected = g_string_new (NULL);
  g_autoptr (HlProfile) profile = NULL;
  g_autofree char *runs = NULL;
  const guint32 start = 0x78000000, per_thread = 4 * HL_SYMBIAN_BATCH_LENGTH + 7;

  for (guint32 i = 0; i < 6 * per_thread; i++)
    {
      guint32 thread = i / per_thread, address = start + i % 1000 * 4;
      g_autofree char *binary = g_strdup_printf ("%u.dll", i / (per_thread * 3 / 2));
      g_autofree char *name = g_strdup_printf ("t%u", thread);

      if (i % (per_thread * 3 / 2) == 0)
        hl_test_trace_load (trace, start, 4000, binary);
      if (i % per_thread == 0)
        hl_test_trace_start_thread (trace, address, thread + 1, 1, i == 0 ? "p" : NULL, name);
      else
        hl_test_trace_sample (trace, address);
      g_string_append_printf (expected, "%ums p::%s: <anon> in %s 0x%x\n", i, name, binary,
                              address);
    }

  profile = hl_test_read_array (trace->bytes, NULL);
  runs = hl_test_list_groups (profile, ALL);
  g_assert_true (g_str_equal (runs, expected->str));
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/symbian/streams/known-bytes", test_known_bytes);
  g_test_add_func ("/symbian/streams/threads", test_threads);
  g_test_add_func ("/symbian/streams/long-run", test_long_run);
  g_test_add_func ("/symbian/streams/gpp-periods", test_gpp_periods);
  g_test_add_func ("/symbian/streams/bad-headers", test_bad_headers);
  g_test_add_func ("/symbian/streams/every-cut", test_every_cut);
  g_test_add_func ("/symbian/streams/damage", test_damage);
  g_test_add_func ("/symbian/streams/error-reports", test_error_reports);
  g_test_add_func ("/symbian/streams/large", test_large);
  g_test_add_func ("/symbian/streams/order-across-batches", test_order_across_batches);
  return g_test_run ();
}
