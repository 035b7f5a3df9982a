#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>

#include "hl-test-samples.h"

#define RECORDING "PERFILE2"
#define SAMPLE "printf 'app 1 1.0: 5 cycles:\\n\\t10 f (/a)\\n\\n'\n"

/* Makes a shell script with BODY the only perf on the path. Gives its own path. */
static char *
install_perf (const char *body)
{
  g_autofree char *script = g_strconcat ("#!/bin/sh\nPATH=/usr/bin:/bin\n", body, NULL);
  char *path = hl_test_write_file ("bin/perf", script, -1);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_chmod (path, 0700));
  g_setenv ("PATH", folder, TRUE);
  return path;
}

static char *
read_note (const char *perf)
{
  g_autofree char *path = g_strconcat (perf, ".note", NULL);
  char *text = NULL;

  g_file_get_contents (path, &text, NULL, NULL);
  return text;
}

static void
test_command (void)
{
  g_autofree char *perf
      = install_perf ("printf '%s\\n' \"[$DEBUGINFOD_URLS]\" \"$@\" > \"$0.note\"\n"
                      "kill -PIPE $$\n" SAMPLE);
  g_autofree char *path = hl_test_write_file ("a $(b) 'c'.data", RECORDING, -1);
  g_autofree char *start = g_strdup_printf ("[]\nscript\n--input=%s\n", path);
  g_autoptr (HlProfile) profile = NULL;
  g_autofree char *note = NULL;

  g_setenv ("DEBUGINFOD_URLS", "file:///nowhere", TRUE);
  profile = hl_test_read_files (HL_TEST_STRV (path), NULL);
  note = read_note (perf);

  hl_assert_runs (profile, HL_SHOW_WEIGHT, "f cycles=5\n");
  hl_assert_warning (profile, NULL);
  g_assert_true (g_str_has_prefix (note, start));
  g_assert_nonnull (strstr (note, "+srcline"));
}

static void
test_long_recording_skips_lines (void)
{
  g_autofree char *perf = install_perf ("[ \"$3\" = --no-inline ] && exec yes 10\n"
                                        "echo \"$@\" > \"$0.note\"\n" SAMPLE);
  g_autoptr (HlProfile) profile = hl_test_read_text (RECORDING);
  g_autofree char *note = read_note (perf);

  g_assert_null (strstr (note, "srcline"));
  g_assert_nonnull (strstr (hl_profile_get_advice (profile, HL_HAS_LINES), "this long"));
}

static void
install_tool (const char *name, const char *body)
{
  g_autofree char *relative = g_build_filename ("bin", name, NULL);
  g_autofree char *script = g_strconcat ("#!/bin/sh\n", body, NULL);
  g_autofree char *path = hl_test_write_file (relative, script, -1);

  g_assert_no_errno (g_chmod (path, 0700));
}

static void
test_bare_binary_is_not_searched (void)
{
  g_autofree char *perf
      = install_perf ("PATH=$PERF_EXEC_PATH:${0%/*}\n"
                      "{ echo \"$PERF_EXEC_PATH\"\n"
                      "  for b in 'a .debug_line' bare; do addr2line -e \"$b\" -i; done\n"
                      "} > \"$0.note\"\n" SAMPLE);
  g_autoptr (HlProfile) profile = NULL;
  g_autofree char *note = NULL;
  g_auto (GStrv) lines = NULL;

  install_tool ("readelf", "echo \"$2\"\n");
  install_tool ("addr2line", "printf '[%s]' \"$@\"; echo\n");
  profile = hl_test_read_text (RECORDING);
  note = read_note (perf);
  lines = g_strsplit (note, "\n", -1);

  hl_assert_runs (profile, 0, "f\n");
  g_assert_false (g_file_test (lines[0], G_FILE_TEST_EXISTS));
  g_assert_cmpstr (lines[1], ==, "[-e][a .debug_line][-i]");
  g_assert_true (g_str_has_prefix (lines[2], "[-b][binary]"));
  g_assert_true (g_str_has_suffix (lines[2], "/addr2line][-i]"));
}

static void
test_object_of_renamed_function (void)
{
  g_autofree char *perf = install_perf (
      "[ \"$3\" = --no-inline ] && exec echo ' 14 f.isra.0+0x4 (/a)'\n"
      "printf 'app 1 1.0: 5 cycles:\\n\\t14 f+0x4 (inlined)\\n\\t90 g+0x4 (inlined)\\n'\n");
  g_autoptr (HlProfile) profile = hl_test_read_text (RECORDING);

  hl_assert_runs (profile, HL_SHOW_OBJECT, "g;f@/a\n");
}

static void
test_failures (void)
{
  g_autoptr (HlProfile) partial = NULL;
  g_autoptr (HlProfile) lossy = NULL;

  g_setenv ("PATH", hl_test_get_folder (), TRUE);
  hl_assert_refused (RECORDING, strlen (RECORDING), "perf script --header");

  g_free (install_perf ("echo 'incompatible file format' >&2; exit 1\n"));
  hl_assert_refused (RECORDING, strlen (RECORDING), "incompatible file format");

  g_free (install_perf (SAMPLE "exit 3\n"));
  partial = hl_test_read_text (RECORDING);
  hl_assert_runs (partial, 0, "f\n");
  hl_assert_warning (partial, "stopped before the end");

  g_free (
      install_perf ("echo 'lost 3 chunks!' >&2; yes 'addr2line: no' | head -n 20000 >&2\n" SAMPLE));
  lossy = hl_test_read_text (RECORDING);
  hl_assert_warning (lossy, "lost 3 chunks!");
}

typedef struct
{
  char *perf;
  GCancellable *cancellable;
  int pid;
} Watch;

static gpointer
cancel_once_started (gpointer data)
{
  Watch *watch = data;

  while (watch->pid == 0)
    {
      g_autofree char *note = read_note (watch->perf);

      if (note != NULL && g_str_has_suffix (note, "\n"))
        watch->pid = (int)g_ascii_strtoll (note, NULL, 10);
      g_usleep (G_USEC_PER_SEC / 100);
    }
  g_cancellable_cancel (watch->cancellable);
  return NULL;
}

static void
test_cancel (void)
{
  g_autofree char *perf
      = install_perf ("[ \"$3\" = --no-inline ] && exit\necho $$ > \"$0.note\"; exec sleep 1000\n");
  g_autofree char *path = hl_test_write_file ("perf.data", RECORDING, -1);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  Watch watch = { perf, cancellable };
  GThread *thread = g_thread_new ("cancel", cancel_once_started, &watch);

  g_assert_null (hl_formats_read (HL_TEST_STRV (path), NULL, NULL, NULL, cancellable, &error));
  g_thread_join (thread);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  for (int i = 0; i < 3000 && kill (watch.pid, 0) == 0; i++)
    g_usleep (G_USEC_PER_SEC / 100);
  g_assert_cmpint (kill (watch.pid, 0), ==, -1);
}

static HlCost
get_inclusive (const HlProjection *whole, const char *name, guint64 from, guint64 to)
{
  HlFilter filter = { .from = from, .to = to };
  g_autoptr (HlProjection) part = hl_projection_derive (whole, whole->spec.event, &filter, NULL);

  return part->inclusive[hl_test_find_function (whole, name)];
}

/* The numbers are those of `perf report` on the recording behind the fixture. */
static void
test_phases (void)
{
  g_autofree char *path = hl_test_get_source_path ("tests/perf/fixtures/phases.perf.gz");
  g_autoptr (HlProfile) profile = hl_test_read_files (HL_TEST_STRV (path), NULL);
  g_autoptr (HlProjection) all = hl_test_project (profile, "samples");
  guint64 start = profile->duration / 10;

  hl_assert_warning (profile, NULL);
  g_assert_true (hl_profile_has (profile, HL_HAS_LINES | HL_HAS_TIME | HL_HAS_FULL_STACKS));
  g_assert_cmpuint (all->total, ==, 2518);
  g_assert_cmpuint (all->self[hl_test_find_function (all, "merge")], ==, 488);
  g_assert_cmpuint (get_inclusive (all, "merge_sort", 0, G_MAXUINT64), ==, 565);

  g_assert_cmpuint (get_inclusive (all, "load_keys", 0, start), >, 0);
  g_assert_cmpuint (get_inclusive (all, "merge_sort", 0, start), ==, 0);
  g_assert_cmpuint (get_inclusive (all, "load_keys", profile->duration / 2, G_MAXUINT64), ==, 0);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/perf/recordings/command", test_command);
  g_test_add_func ("/perf/recordings/long-recording-skips-lines", test_long_recording_skips_lines);
  g_test_add_func ("/perf/recordings/bare-binary-is-not-searched",
                   test_bare_binary_is_not_searched);
  g_test_add_func ("/perf/recordings/object-of-renamed-function", test_object_of_renamed_function);
  g_test_add_func ("/perf/recordings/failures", test_failures);
  g_test_add_func ("/perf/recordings/cancel", test_cancel);
  g_test_add_func ("/perf/recordings/phases", test_phases);
  return g_test_run ();
}
