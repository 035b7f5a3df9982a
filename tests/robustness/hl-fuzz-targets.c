#include "robustness/hl-fuzz-targets.h"

#include <glib/gstdio.h>

#include "analysis/hl-projection.h"
#include "formats/hl-formats.h"
#include "formats/remarks/hl-build-log.h"
#include "robustness/hl-invariants.h"
#include "robustness/hl-round-trip.h"

/* Each look, then conversion with parts and flat. */
#define N_CHECKS (HL_N_LOOKS + 2)

const HlFuzzTarget hl_fuzz_targets[] = {
  { "callgrind", HL_FUZZ_PROFILE, "input" },
  { "xdebug", HL_FUZZ_CALLS, "input" },
  { "kuroko", HL_FUZZ_CALLS, "input" },
  { "jikes", HL_FUZZ_PROFILE, "input" },
  { "perf", HL_FUZZ_PROFILE, "input" },
  { "perf-data", HL_FUZZ_PROFILE, "input" },
  { "pprof", HL_FUZZ_PROFILE, "input" },
  { "jfr", HL_FUZZ_PROFILE, "input" },
  { "v8", HL_FUZZ_PROFILE, "input" },
  { "trace", HL_FUZZ_PROFILE, "input" },
  { "speedscope", HL_FUZZ_PROFILE, "input" },
  { "heaptrack", HL_FUZZ_PROFILE, "input" },
  { "dhat", HL_FUZZ_PROFILE, "input" },
  { "massif", HL_FUZZ_PROFILE, "input" },
  { "heapprofile", HL_FUZZ_PROFILE, "input" },
  { "pstats", HL_FUZZ_PROFILE, "input" },
  { "gcov", HL_FUZZ_PROFILE, "input" },
  { "lcov", HL_FUZZ_PROFILE, "input" },
  { "folded", HL_FUZZ_PROFILE, "input" },
  { "pack", HL_FUZZ_PROFILE, "input" },
  { "symbian", HL_FUZZ_PROFILE, "input", NULL, "symbols/rom.symbol" },
  { "symbols", HL_FUZZ_SYMBOLS, "input.symbol", "symbian/loads.dat" },
  { "maps", HL_FUZZ_SYMBOLS, "snakes.exe.map", "symbian/loads.dat" },
  { "oby", HL_FUZZ_SYMBOLS, "input.oby", "symbian/loads.dat", "symbols/rofs.symbol" },
  { "classes", HL_FUZZ_CLASSES, "input.class", "jikes/gate.ec" },
  { "source-maps", HL_FUZZ_SCRIPT, "app.js", "v8/bundle.cpuprofile" },
  { "formulas", HL_FUZZ_FORMULAS, "input", "callgrind/parts.out" },
  { "remarks", HL_FUZZ_BUILD_LOG, "input" },
  { NULL },
};

static void
split_script (const char *path, const char *text)
{
  g_autofree char *map = g_strconcat (path, ".map", NULL);
  const char *feed = strchr (text, '\f');

  g_unlink (map);
  if (feed == NULL)
    return;
  g_unlink (path);
  g_assert_true (
      g_file_set_contents_full (path, text, feed - text, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  g_assert_true (
      g_file_set_contents_full (map, feed + 1, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static HlProfile *
read_input (
    const HlFuzzTarget *self, char *input, const char *text, const char *seeds, GError **error)
{
  g_autofree char *profile
      = self->profile != NULL ? g_build_filename (seeds, self->profile, NULL) : g_strdup (input);
  g_autofree char *other_symbols
      = self->symbols != NULL ? g_build_filename (seeds, self->symbols, NULL) : NULL;
  g_auto (GStrv) formulas = self->role == HL_FUZZ_FORMULAS ? g_strsplit (text, "\n", 0) : NULL;
  g_auto (GStrv) side_files = NULL;
  g_autofree char *folder = g_path_get_dirname (input);

  if (self->role == HL_FUZZ_SCRIPT)
    split_script (input, text);
  if (self->role == HL_FUZZ_SYMBOLS || self->role == HL_FUZZ_CLASSES)
    hl_side_files_add (&side_files, self->role == HL_FUZZ_SYMBOLS ? "symbols" : "classpath",
                       (const char *const[]){ input, NULL });
  hl_side_files_add (&side_files, "symbols", (const char *const[]){ other_symbols, NULL });
  return hl_formats_read ((const char *const[]){ profile, NULL },
                          &(HlReadOptions){ side_files, formulas, (char *[]){ folder, NULL },
                                            .wants_stacks = self->role == HL_FUZZ_CALLS },
                          NULL, NULL, NULL, error);
}

/* Often none, and more so for a side file, which changes little but names. */
static guint
choose_check (const HlFuzzTarget *self, const guint8 *bytes, gsize length)
{
  g_autoptr (GBytes) input = g_bytes_new_static (bytes, length);

  return g_bytes_hash (input) % (N_CHECKS * (self->role <= HL_FUZZ_CALLS ? 3 : 11));
}

static void
run_check (HlProfile *profile, guint check, const char *scratch)
{
  if (check < HL_N_LOOKS)
    hl_assert_invariants (profile, check);
  else
    hl_assert_round_trip (profile, scratch, check > HL_N_LOOKS);
}

/* Totals that are found without the stacks equal those of the stacks. */
static void
check_totals (HlProfile *stacks, const char *path)
{
  g_autoptr (HlProfile) sums = hl_formats_read (
      (const char *const[]){ path, NULL },
      &(HlReadOptions){ .wants_stacks = TRUE, .wants_only_totals = TRUE }, NULL, NULL, NULL, NULL);
  g_autoptr (HlProjection) exact = NULL;
  g_autoptr (HlProjection) stated = NULL;
  const HlViewOptions options = HL_VIEW_OPTIONS_INIT;

  if (!hl_profile_has (stacks, HL_HAS_FULL_STACKS) || sums->n_stated == 0)
    return;
  exact = hl_projection_new (stacks, NULL, &options, NULL, NULL);
  stated = hl_projection_new (sums, NULL, &options, NULL, NULL);
  g_assert_cmpuint (stated->total, ==, exact->total);
  g_assert_cmpmem (stated->inclusive, stated->n_functions * sizeof (HlCost), exact->inclusive,
                   exact->n_functions * sizeof (HlCost));
}

static gboolean
check_build_log (const char *path)
{
  g_autoptr (HlBuildLog) log = hl_build_log_read (path, NULL, NULL);

  for (guint i = 0; log != NULL && i < log->files->len; i++)
    {
      const GArray *remarks = ((HlRemarkedFile *)log->files->pdata[i])->remarks;

      for (guint j = 0; j < remarks->len; j++)
        {
          const HlRemark *remark = &g_array_index (remarks, HlRemark, j);

          g_assert_cmpuint (remark->line, >=, j > 0 ? remark[-1].line : 1);
          g_assert_true (g_utf8_validate (remark->text, -1, NULL));
          g_assert_null (strpbrk (remark->text, "\n\r\t\033"));
        }
    }
  return log != NULL && log->files->len > 0;
}

gboolean
hl_fuzz_target_run (const HlFuzzTarget *self,
                    const guint8 *bytes,
                    gsize length,
                    const char *seeds,
                    const char *scratch,
                    gboolean thorough)
{
  g_autofree char *input = g_build_filename (scratch, self->file_name, NULL);
  g_autofree char *text = g_strndup ((const char *)bytes, length);
  g_autoptr (HlProfile) profile = NULL;
  g_autoptr (GError) error = NULL;

  /* Writing in place is quicker, but does not truncate. */
  g_unlink (input);
  g_assert_true (g_file_set_contents_full (input, (const char *)bytes, (gssize)length,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  if (self->role == HL_FUZZ_BUILD_LOG)
    return check_build_log (input);
  profile = read_input (self, input, text, seeds, &error);
  if (profile == NULL)
    {
      g_assert_nonnull (error);
      g_assert_cmpstr (error->message, !=, "");
      return FALSE;
    }

  g_assert_no_error (error);
  if (self->role == HL_FUZZ_CALLS)
    check_totals (profile, input);
  for (guint check = 0; check < N_CHECKS; check++)
    if (thorough || check == choose_check (self, bytes, length))
      run_check (profile, check, scratch);
  return TRUE;
}
