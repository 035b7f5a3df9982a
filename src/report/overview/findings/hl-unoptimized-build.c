/* The object in which much of the cost is in code that was compiled without optimisation. */
#include <glib/gi18n.h>

#include "analysis/overview/hl-unoptimized-code.h"
#include "report/hl-format.h"
#include "report/overview/hl-findings.h"

#define LEAST_SHARE 0.25
/* Above any share, since it voids the other findings. */
#define IMPORTANCE 2

static const char *
advise (HlCompiler compiler)
{
  if (compiler == HL_COMPILER_RUSTC)
    return _ ("Build with --release or -O, keep the debug information, and record again.");
  if (compiler == HL_COMPILER_GO)
    return _ ("Build without -gcflags=-N, and record again.");
  return _ ("Build with -O2 -g, and record again.");
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  HlUnoptimizedCode code;
  g_autofree char *share = NULL;
  HlFinding finding;

  if (!hl_projection_measures_work (projection)
      || !hl_projection_find_unoptimized (projection, LEAST_SHARE, &code, cancellable))
    return;
  finding = hl_finding_make (projection, HL_NONE, code.cost);
  share = hl_format_share (finding.gain);
  finding.importance = IMPORTANCE;
  finding.title = _ ("Unoptimised build");
  /* Translators: a percentage, a program or library */
  finding.message = g_strdup_printf (
      _ ("%s of the cost is in code of %s that was compiled without optimisation. An optimised "
         "build may be slow in quite other places."),
      share, hl_path_get_base (code.object));
  finding.advice = advise (code.compiler);
  finding.link = hl_link_to_code (code.hottest, NULL);
  finding.details = g_strdup (code.object);
  g_array_append_val (findings, finding);
}

static void
write_json (const HlFinding *finding, const HlProjection *projection, HlJson *json)
{
  hl_json_text (json, "object", finding->details);
}

const HlFindingKind hl_unoptimized_build_finding
    = { "unoptimized-build", "source", .find = find, .write_json = write_json };
