/* A hot, simple loop of the program's own that works on one value at a time. */
#include <glib/gi18n.h>

#include "analysis/branches/hl-loop-survey.h"
#include "analysis/hl-own-code.h"
#include "analysis/overview/hl-unoptimized-code.h"
#include "report/overview/hl-finding-advice.h"
#include "report/overview/hl-finding-words.h"
#include "report/overview/hl-findings.h"

#define LEAST_SHARE 0.10
/* Fewer iterations at a time would not fill the vectors of an unrolled loop. */
#define LEAST_TRIPS 16
#define MOST_FINDINGS 2

static gboolean
could_be_vector (const HlProjection *projection, const HlProgramLoop *loop)
{
  /* Go's compiler makes no vector loops. */
  return loop->vector_bits == 0 && loop->is_simple && loop->place.line != 0
         && loop->place.file != NULL && !g_str_has_suffix (loop->place.file, ".go")
         && !hl_projection_is_system_place (projection, loop->function, loop->place.file)
         && (loop->now.iterations == HL_UNKNOWN_COUNT
             || hl_share (loop->now.iterations, loop->now.entered) >= LEAST_TRIPS);
}

static const char *
advise (const HlProgramLoop *loop, const HlRemark *reason)
{
  static const struct
  {
    const char *words;
    const char *advice;
  } causes[] = {
    { "depend",
      N_ ("Make its iterations independent, or tell the compiler which arrays never overlap.") },
    { "alias", N_ ("Mark pointers that never overlap as restrict.") },
    { "reorder floating", N_ ("Keep several partial sums, or allow -ffast-math for this code.") },
    { "as reduction", N_ ("Keep a sum in a local variable, and let no iteration need the result of "
                          "the one before.") },
    { "control flow", N_ ("Move its early exit or its branches out, or test a block at a time.") },
    { "number of", N_ ("Give it a count that is known on entry, with no early exit.") },
  };

  for (guint i = 0; reason != NULL && i < G_N_ELEMENTS (causes); i++)
    if (strstr (reason->text, causes[i].words) != NULL)
      return _ (causes[i].advice);
  if (reason != NULL || hl_remark_choice_find (&loop->remarks, HL_REMARK_SCALAR) != NULL)
    return _ ("Only independent iterations over adjacent data can be vectorised; otherwise do "
              "less work in it.");
  if (g_str_has_suffix (loop->place.file, ".rs"))
    return _ ("Ask the compiler why: add the log of -C remark=loop-vectorize -C codegen-units=1.");
  return _ ("Build with -O3, and ask the compiler why: add the log of -fopt-info-vec-missed or "
            "-Rpass-analysis=loop-vectorize.");
}

static HlFinding
describe (const HlProjection *projection, const HlProgramLoop *loop, GCancellable *cancellable)
{
  const HlRemark *reason = hl_remark_choice_find (&loop->remarks, HL_REMARK_SCALAR_REASON);
  HlFinding finding = hl_finding_make (projection, loop->function, loop->now.self);
  gboolean has_vector_copy
      = reason == NULL && hl_remark_choice_find (&loop->remarks, HL_REMARK_VECTORIZED) != NULL;
  g_auto (HlFindingWords) words = { 0 };
  GString *text = g_string_new (NULL);

  finding.place = loop->place;
  finding.count = loop->now.iterations != HL_UNKNOWN_COUNT ? loop->now.iterations : 0;
  words = hl_finding_words_make (projection, &finding, FALSE);
  /* Translators: a line, a function, a percentage */
  g_string_printf (text, _ ("The loop at %s in %s takes %s, and its machine code is scalar."),
                   words.place, words.function, words.share);
  if (reason != NULL)
    g_string_append_printf (g_string_append_c (text, ' '), _ ("The compiler says: “%s”"),
                            reason->text);
  else if (has_vector_copy)
    g_string_append_printf (text, " %s", _ ("The compiler also made a vector copy of it."));
  finding.title = _ ("Scalar loop");
  finding.message = g_string_free (text, FALSE);
  finding.advice = hl_finding_advise_on_inlined_code (projection, &finding, cancellable);
  if (finding.advice == NULL)
    finding.advice
        = has_vector_copy
              ? _ ("That copy runs only for enough iterations over arrays that do not overlap.")
              : advise (loop, reason);
  finding.link = hl_link_to_code (loop->function, &loop->place);
  finding.details = reason != NULL ? g_strdup (reason->text) : NULL;
  return finding;
}

/* The loop of an inlined search, say, wants a better algorithm and not vectors. */
static gboolean
is_told (const GArray *findings, guint first, const HlProgramLoop *loop)
{
  for (guint i = 0; i < findings->len; i++)
    {
      const HlFinding *other = &g_array_index (findings, HlFinding, i);

      if ((i >= first || other->is_library_work) && other->place.line == loop->place.line
          && other->place.file == loop->place.file)
        return TRUE;
    }
  return FALSE;
}

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  g_autoptr (HlLoopSurvey) survey = NULL;
  g_autoptr (GArray) indexes = NULL;
  guint first = findings->len;

  if (!hl_projection_measures_work (projection)
      || !hl_profile_has (projection->profile, HL_HAS_ADDRESSES)
      || hl_profile_has (projection->profile, HL_HAS_BYTECODE))
    return;
  /* No loop of such a build is vectorised. */
  for (guint i = 0; i < findings->len; i++)
    if (hl_finding_is (&g_array_index (findings, HlFinding, i), "unoptimized-build"))
      return;

  survey = hl_loop_survey_new_hot (projection, LEAST_SHARE, cancellable);
  indexes = hl_loop_survey_rank (survey, HL_LOOP_RANK_SELF, FALSE);
  for (guint i = 0; i < indexes->len && findings->len < first + MOST_FINDINGS; i++)
    {
      const HlProgramLoop *loop
          = hl_program_loop_at (survey->loops, g_array_index (indexes, guint32, i));

      if (hl_share (loop->now.self, projection->total) >= LEAST_SHARE
          && could_be_vector (projection, loop) && !is_told (findings, first, loop))
        {
          HlFinding finding = describe (projection, loop, cancellable);

          g_array_append_val (findings, finding);
        }
    }
}

/* The hot line of a loop is seldom the one that opens it. */
static gboolean
absorbs (const HlFinding *finding, const HlFinding *other, const HlProjection *projection)
{
  if (hl_finding_is_beneath (finding, other, projection))
    return TRUE;
  return hl_finding_is (other, "hot-line") && other->function == finding->function
         && other->place.line >= finding->place.line && other->cost <= finding->cost
         && finding->cost > projection->self[finding->function] - other->cost;
}

static void
write_json (const HlFinding *finding, const HlProjection *projection, HlJson *json)
{
  hl_json_text (json, "reason", finding->details);
}

const HlFindingKind hl_scalar_loop_finding
    = { "scalar-loop", "branches", find, absorbs, write_json };
