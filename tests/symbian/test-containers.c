#include <string.h>

#include "hl-test-samples.h"
#include "hl-test-trace.h"

enum
{
  GPP = 1,
  GFC = 2,
  ITT = 3,
  MEMORY = 4,
  SECOND_GPP = 21,
};

#define DRAW 0x80000000
#define FILL 0x80000100
#define RAM 0x70000000
#define SYMBOLS HL_TEST_STRV ("rom", "From gdi.dll\n80000000 0100 Draw\n80000100 0100 Fill\n")

typedef struct
{
  guint8 id;
  GByteArray *bytes;
} Stream;

/* Interleaves the streams in chunks of five bytes, which splits headers and records. */
static GByteArray *
pack (const Stream *streams, gsize n_streams)
{
  GByteArray *file = g_byte_array_new ();
  guint before;
  guint at = 0;

  do
    {
      before = file->len;
      for (const Stream *stream = streams; stream < streams + n_streams; stream++)
        if (at < stream->bytes->len)
          {
            guint length = MIN (5, stream->bytes->len - at);

            hl_test_put_fixed (file, length | stream->id << 24, 4);
            g_byte_array_append (file, stream->bytes->data + at, length);
          }
      at += 5;
    }
  while (file->len > before);
  return file;
}

static HlProfile *
read_pair (HlTestTrace *trace, guint8 id, GByteArray *other)
{
  Stream streams[] = { { id, other }, { GPP, trace->bytes } };
  g_autoptr (GByteArray) file = pack (streams, G_N_ELEMENTS (streams));

  return hl_test_read_array (file, SYMBOLS);
}

static GByteArray *
stream_new (const char *title)
{
  GByteArray *bytes = g_byte_array_new ();

  hl_test_put_text (bytes, title);
  return bytes;
}

/* COUNT samples, 2 ms apart. */
static HlTestTrace *
trace_new (guint32 address, guint32 count)
{
  HlTestTrace *trace = hl_test_trace_new_gpp ("2.01", 2);

  hl_test_trace_start_thread (trace, address, 5, 1, "app[1]", "Main[c800]");
  hl_test_trace_repeat (trace, count - 1);
  return trace;
}

/* A negative TIME writes none. */
static void
put_binary (GByteArray *itt, const char *path, guint32 address, int time)
{
  hl_test_put_fixed (itt, strlen (path) + (time < 0 ? 8 : 12), 1);
  g_byte_array_append (itt, (const guint8 *)path, strlen (path));
  hl_test_put_fixed (itt, address, 4);
  hl_test_put_fixed (itt, 0x1000, 4);
  if (time >= 0)
    hl_test_put_fixed (itt, time, 4);
}

static void
put_link (GByteArray *gfc, gint64 change, guint8 step)
{
  hl_test_put_fixed (gfc, 0x81, 1);
  hl_test_put_fixed (gfc, change == 0 ? 0 : change > 0 ? 0x84 : 0x04, 1);
  hl_test_put_fixed (gfc, step, 1);
  hl_test_put_fixed (gfc, 0x10, 1);
  hl_test_put_fixed (gfc, ABS (change), change == 0 ? 0 : 4);
}

static void
test_cpus (void)
{
  g_autoptr (HlTestTrace) first = trace_new (DRAW, 2);
  g_autoptr (HlTestTrace) second = trace_new (FILL, 3);
  g_autoptr (GByteArray) memory = stream_new ("Bappea_V2.03_MEM");
  Stream streams[] = { { SECOND_GPP, second->bytes }, { MEMORY, memory }, { GPP, first->bytes } };
  g_autoptr (GByteArray) file = pack (streams, G_N_ELEMENTS (streams));
  g_autoptr (HlProfile) profile = hl_test_read_array (file, SYMBOLS);
  g_autoptr (HlProfile) cut = NULL;

  hl_assert_groups (profile, HL_SHOW_TIME | HL_SHOW_THREAD,
                    "0ms app[1]::Main: Draw x2\n0ms app[1]::Main: Fill x3\n");
  hl_assert_warning (profile, NULL);
  g_assert_cmpuint (profile->n_parts, ==, 2);
  g_assert_cmpuint (profile->n_threads, ==, 1);

  hl_test_put_fixed (file, 100 | GPP << 24, 4);
  hl_test_put_fixed (file, 0x84, 1);
  cut = hl_test_read_array (file, NULL);
  g_assert_cmpuint (cut->totals[0], ==, 6);
  hl_assert_warning (cut, "inside a chunk");
}

static void
test_no_samples (void)
{
  g_autoptr (GByteArray) memory = stream_new ("Bappea_V2.03_MEM");
  g_autoptr (GByteArray) future = stream_new ("Bappea_GPP_V9.00");
  g_autoptr (GByteArray) without = pack (&(Stream){ MEMORY, memory }, 1);
  g_autoptr (GByteArray) unknown = pack (&(Stream){ GPP, future }, 1);
  g_autoptr (HlTestTrace) trace = trace_new (DRAW, 2);
  g_autoptr (HlProfile) one_of_two = read_pair (trace, SECOND_GPP, future);

  hl_assert_refused (without->data, without->len, "lacks a GPP stream");
  hl_assert_refused (unknown->data, unknown->len, "version 9.00");
  hl_assert_warning (one_of_two, "CPU 1");
}

static void
test_loaded_binaries (void)
{
  g_autoptr (HlTestTrace) trace = trace_new (RAM + 8, 10);
  g_autoptr (GByteArray) itt = stream_new ("Bappea_ITT_V2.00");
  g_autoptr (GByteArray) old = stream_new ("Bappea_ITT_V1.22");
  g_autoptr (HlProfile) profile = NULL;
  g_autoptr (HlProfile) timeless = NULL;

  put_binary (itt, "C:\\sys\\bin\\first.dll", RAM, 4);
  put_binary (itt, "C:\\sys\\bin\\second.dll", RAM, 11);
  profile = read_pair (trace, ITT, itt);
  hl_assert_groups (profile, HL_SHOW_TIME,
                    "0ms <anon> in first.dll x2\n"
                    "4ms <anon> in first.dll x4\n"
                    "12ms <anon> in second.dll x4\n");

  put_binary (old, "first.dll", RAM, -1);
  put_binary (old, "second.dll", RAM, -1);
  put_binary (old, "cut.dll", RAM, -1);
  g_byte_array_set_size (old, old->len - 1);
  timeless = read_pair (trace, ITT, old);
  hl_assert_groups (timeless, 0, "<anon> in second.dll x10\n");
  hl_assert_warning (timeless, "(ITT) is cut short");
}

static void
test_callers (void)
{
  g_autoptr (HlTestTrace) trace = trace_new (FILL + 4, 12);
  g_autoptr (GByteArray) gfc = stream_new ("Bappea_V1.10_GFC");
  g_autoptr (HlProfile) profile = NULL;
  g_autoptr (HlProjection) projection = NULL;

  put_link (gfc, FILL + 1, 4); /* sample 1, called by Draw's last instruction */
  g_byte_array_append (gfc, (const guint8 *)"\xff\0\2", 3);
  put_link (gfc, 0x20, 2);     /* sample 4, from Fill itself */
  put_link (gfc, -0x1000, 2);  /* sample 5, from nowhere */
  put_link (gfc, 0xf00, 0xff); /* sample 8 */
  hl_test_put_fixed (gfc, 18, 4);
  put_link (gfc, 0, 2);
  put_link (gfc, 0, 6); /* sample 12, which is idle */
  hl_test_trace_start_thread (trace, FILL, 0, 2, "os", "Null");
  profile = read_pair (trace, GFC, gfc);

  hl_assert_groups (profile, HL_SHOW_TIME,
                    "0ms Fill\n2ms Draw;Fill\n4ms Draw;Fill x2\n8ms Fill\n10ms Fill\n12ms Fill x2\n"
                    "16ms Draw;Fill\n18ms Draw;Fill\n20ms Fill x2\n24ms Fill\n");
  hl_assert_warning (profile, NULL);
  g_assert_true (hl_profile_has (profile, HL_HAS_CALLS));
  g_assert_true (hl_profile_has_caveat (profile, HL_CAVEAT_SAMPLED_CALLS));
  g_assert_true (hl_profile_has_caveat (profile, HL_CAVEAT_SHALLOW_CALLS));

  projection = hl_test_project (profile, NULL);
  g_assert_cmpuint (projection->inclusive[hl_test_find_function (projection, "Draw")], ==, 5);
  g_assert_cmpuint (projection->called[hl_test_find_function (projection, "Fill")], ==, 5);
}

static void
test_bad_side_streams (void)
{
  static const struct
  {
    guint8 id;
    const char *title;
    const char *warning;
  } cases[] = {
    { ITT, "Bappea_ITT_V1.10", "unknown version" },
    { GFC, "Bappea_V2.00_GFC", "unknown version" },
    { GFC, "Bappea_V1.00_GFC", "(GFC) is cut short" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (HlTestTrace) trace = trace_new (FILL, 3);
      g_autoptr (GByteArray) stream = stream_new (cases[i].title);
      g_autoptr (HlProfile) profile = NULL;

      hl_test_put_fixed (stream, 0x84, 2);
      profile = read_pair (trace, cases[i].id, stream);
      hl_assert_groups (profile, 0, "Fill x3\n");
      hl_assert_warning (profile, cases[i].warning);
    }
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/symbian/containers/cpus", test_cpus);
  g_test_add_func ("/symbian/containers/no-samples", test_no_samples);
  g_test_add_func ("/symbian/containers/loaded-binaries", test_loaded_binaries);
  g_test_add_func ("/symbian/containers/callers", test_callers);
  g_test_add_func ("/symbian/containers/bad-side-streams", test_bad_side_streams);
  return g_test_run ();
}
