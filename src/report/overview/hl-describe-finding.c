#include "report/overview/hl-describe-finding.h"

#include <glib/gi18n.h>

#include "report/branches/hl-branch-words.h"
#include "report/hl-format.h"
#include "base/hl-text.h"
#include "profile/hl-function-names.h"
#include "profile/hl-short-names.h"
#include "profile/hl-name-steps.h"
#include "base/hl-locale.h"

#define LONGEST_NAME 80

static const struct
{
  const char *name;
  const char *title;
} kinds[] = {
  [HL_FINDING_HOT_FUNCTION] = { "hot-function", N_ ("Hot function") },
  [HL_FINDING_HOT_LINE] = { "hot-line", N_ ("Hot line") },
  [HL_FINDING_HOT_CALL] = { "hot-call", N_ ("Hot call") },
  [HL_FINDING_UNPREDICTABLE_BRANCH] = { "unpredictable-branch", N_ ("Unpredictable branch") },
  [HL_FINDING_THREAD_IMBALANCE] = { "thread-imbalance", N_ ("Thread imbalance") },
  [HL_FINDING_THREAD_WAITING] = { "thread-waiting", N_ ("Waiting threads") },
};

/* The pieces that the sentences share. */
typedef struct
{
  char *function;
  char *place; /* "crew.c:43"; NULL without a line */
  char *share;
  char *count;
} Words;

const char *
hl_finding_get_kind_name (const HlFinding *finding)
{
  return kinds[finding->kind].name;
}

const char *
hl_finding_get_title (const HlFinding *finding)
{
  /* An even split is not proof of misprediction. */
  if (finding->kind == HL_FINDING_UNPREDICTABLE_BRANCH && !finding->has_misses)
    return _ ("Near-even branch");
  return _ (kinds[finding->kind].title);
}

static char *
format_times (guint64 count)
{
  return count < 100000 ? hl_format_count (count) : hl_format_compact ((double)count);
}

/* Short enough for a sentence: a chain of callers is only hinted at. */
static char *
name_function (const HlProjection *projection, guint32 function)
{
  g_autofree char *name = hl_function_get_short_name (&projection->functions[function]);
  gsize length = hl_name_get_context_start (name);

  if (g_utf8_strlen (name, (gssize)length) > LONGEST_NAME)
    {
      name[length] = '\0';
      return hl_name_limit (name, LONGEST_NAME + 1);
    }
  if (name[length] != '\0' && name[length + 1 + strspn (name + length + 1, "0123456789")] != '\0')
    return g_strdup_printf ("%.*s'…", (int)length, name);
  return g_steal_pointer (&name);
}

static char *
describe_line (const HlFinding *finding, const Words *words)
{
  if (finding->is_shared)
    /* Translators: a line such as crew.c:43, a function, a percentage */
    return g_strdup_printf (
        finding->has_calls
            ? _ ("%s, in %s and other functions, takes %s of all cost with its calls.")
            : _ ("%s, in %s and other functions, takes %s of all cost."),
        words->place, words->function, words->share);
  /* Translators: a line such as crew.c:43, a function, a percentage */
  return g_strdup_printf (finding->has_calls ? _ ("%s in %s takes %s of all cost with its calls.")
                                             : _ ("%s in %s takes %s of all cost."),
                          words->place, words->function, words->share);
}

static char *
describe_call (const HlProjection *projection, const HlFinding *finding, const Words *words)
{
  g_autofree char *callee = name_function (projection, finding->callee);
  gboolean knows_line = words->place != NULL
                        && !hl_profile_has_caveat (projection->profile, HL_CAVEAT_RETURN_LINES);
  const char *caller = knows_line ? words->place : words->function;
  double per_call = hl_share (finding->count, projection->called[finding->function]);
  g_autofree char *each = per_call < 10 ? g_strdup_printf ("%.2g", per_call)
                                        : format_times ((guint64)(per_call + 0.5));

  if (hl_profile_has_caveat (projection->profile, HL_CAVEAT_SAMPLED_CALLS) || finding->count == 0)
    /* Translators: a line such as table.c:88 or a function, the function that it calls, a
     * percentage */
    return g_strdup_printf (_ ("Calls from %s to %s take %s of all cost."), caller, callee,
                            words->share);
  if (finding->count == 1)
    /* Translators: a line such as table.c:88 or a function, the function that it calls, a
     * percentage */
    return g_strdup_printf (_ ("%s calls %s once: %s of all cost."), caller, callee, words->share);
  if (per_call >= 1.5 && projection->called[finding->function] > 1)
    /* Translators: "table.c:88 calls malloc 2.1 M times, 40 per call of add_row: 35 % of all cost."
     */
    return g_strdup_printf (_ ("%s calls %s %s times, %s per call of %s: %s of all cost."), caller,
                            callee, words->count, each, words->function, words->share);
  /* Translators: "table.c:88 calls malloc 2.1 M times: 35 % of all cost." */
  return g_strdup_printf (_ ("%s calls %s %s times: %s of all cost."), caller, callee, words->count,
                          words->share);
}

static char *
describe_branch (const HlProfile *profile, const HlFinding *finding, const Words *words)
{
  g_autofree char *address = hl_format_address (profile, finding->place.address);
  g_autofree char *taken = hl_format_share (hl_share (finding->taken, finding->count));
  g_autofree char *rate = hl_format_share (hl_share (finding->misses, finding->count));
  g_autofree char *of_all = hl_format_share (hl_share (finding->misses, finding->all_misses));
  const char *place = words->place != NULL                      ? words->place
                      : finding->place.address != HL_NO_ADDRESS ? address
                                                                : "?";

  if (finding->has_misses)
    /* Translators: a line, a function, a percentage, a count, a percentage */
    return g_strdup_printf (finding->is_indirect
                                ? _ ("The indirect jump at %s in %s is mispredicted in %s of %s "
                                     "runs: %s of all mispredictions.")
                                : _ ("The branch at %s in %s is mispredicted in %s of %s runs: %s "
                                     "of all mispredictions."),
                            place, words->function, rate, words->count, of_all);
  /* Translators: a line, a function, a percentage, a count */
  return g_strdup_printf (
      _ ("The branch at %s in %s jumps in %s of %s runs, and is the program’s most executed "
         "near-even one. The profile does not say whether it is mispredicted."),
      place, words->function, taken, words->count);
}

static char *
describe_imbalance (const HlProjection *projection, const HlFinding *finding, const Words *words)
{
  const HlProfile *profile = projection->profile;
  g_autofree char *thread
      = hl_locale_translate_name (projection->profile->threads[finding->thread].name);
  g_autofree char *multiple
      = g_strdup_printf (finding->multiple < 10 ? "%.1f" : "%.0f", finding->multiple);
  g_autofree char *text = NULL;

  if (projection->functions[finding->function].is_other)
    /* Translators: a thread, a number */
    text = g_strdup_printf (_ ("%s costs %s× the median thread."), thread, multiple);
  else
    /* Translators: a thread, a number, a function */
    text = g_strdup_printf (_ ("%s costs %s× the median thread; the largest excess is in %s."),
                            thread, multiple, words->function);

  if (finding->busy_share > 0)
    {
      g_autofree char *share = hl_format_share (finding->busy_share);

      /* Translators: a sentence about a thread, then a percentage */
      return g_strdup_printf (_ ("%s It is busy %s of the time."), text, share);
    }
  if (hl_profile_has_advice (profile, HL_HAS_THREAD_STATES))
    return g_strjoin (" ", text, hl_profile_get_advice (profile, HL_HAS_THREAD_STATES), NULL);
  if (!hl_profile_has_caveat (profile, HL_CAVEAT_REUSED_THREADS))
    return g_steal_pointer (&text);
  return g_strjoin (" ", text,
                    _ ("Valgrind reuses thread numbers, so this may be several threads in turn."),
                    NULL);
}

static char *
describe_waiting (const HlProjection *projection, const HlFinding *finding)
{
  g_autofree char *thread
      = hl_locale_translate_name (projection->profile->threads[finding->thread].name);
  g_autofree char *share = hl_format_share (1 - finding->busy_share);

  /* Translators: a thread, a percentage */
  return g_strdup_printf (_ ("No thread holds up the others all the time: even the busiest, %s, "
                             "waits for %s of its life. The event “waiting” shows where."),
                          thread, share);
}

char *
hl_describe_finding (const HlProjection *projection, const HlFinding *finding)
{
  const HlPlace *place = &finding->place;
  g_autofree char *function = name_function (projection, finding->function);
  g_autofree char *line
      = place->line > 0
            ? g_strdup_printf ("%s:%u",
                               place->file != NULL
                                   ? hl_profile_get_short_path (projection->profile, place->file)
                                   : function,
                               place->line)
            : NULL;
  g_autofree char *share
      = finding->kind == HL_FINDING_HOT_FUNCTION
            ? hl_format_self (projection, finding->function, TRUE)
            : hl_format_mark (finding->is_lower_bound ? HL_MARK_AT_LEAST : HL_MARK_NONE,
                              hl_format_value (projection, finding->cost, TRUE));
  g_autofree char *count = format_times (finding->count);
  Words words = { function, line, share, count };

  switch (finding->kind)
    {
    case HL_FINDING_HOT_LINE:
      return describe_line (finding, &words);
    case HL_FINDING_THREAD_WAITING:
      return describe_waiting (projection, finding);
    case HL_FINDING_HOT_CALL:
      return describe_call (projection, finding, &words);
    case HL_FINDING_UNPREDICTABLE_BRANCH:
      return describe_branch (projection->profile, finding, &words);
    case HL_FINDING_THREAD_IMBALANCE:
      return describe_imbalance (projection, finding, &words);
    case HL_FINDING_HOT_FUNCTION:
    default:
      /* Translators: a function, a percentage */
      return g_strdup_printf (_ ("%s itself takes %s of all cost."), function, share);
    }
}

char *
hl_describe_changed_line (const HlProjection *projection, const HlChangedLine *line)
{
  g_autofree char *place
      = g_strdup_printf ("%s:%u", hl_path_get_base (line->place.file), line->place.line);
  g_autofree char *before = hl_format_cost_compact (
      projection->event, (double)hl_projection_scale_base (projection, line->before));
  g_autofree char *after = hl_format_cost_compact (projection->event, (double)line->after);
  g_autofree char *change = hl_format_change (
      projection, hl_projection_get_change (projection, line->after, line->before), TRUE);

  /* Translators: a source line, two costs, and a signed percentage. */
  return g_strdup_printf (_ ("%s went from %s to %s with its calls: %s of the older total."), place,
                          before, after, change);
}

char *
hl_describe_origins (const HlSummary *summary)
{
  const char *formats[HL_N_ORIGINS] = {
    /* Translators: these are parts of a list, and %s is a percentage. */
    _ ("Own code: %s"),
    _ ("Libraries: %s"),
    _ ("Kernel: %s"),
    _ ("Unknown code: %s"),
  };
  GString *text;

  if (summary->origins[HL_ORIGIN_LIBRARY] == 0 && summary->origins[HL_ORIGIN_KERNEL] == 0)
    return NULL;
  text = g_string_new (NULL);
  for (guint i = 0; i < HL_N_ORIGINS; i++)
    if (i == HL_ORIGIN_OWN || summary->origins[i] > 0)
      {
        g_autofree char *share = hl_format_value (summary->projection, summary->origins[i], TRUE);

        g_string_append_printf (g_string_append (text, i > 0 ? "  ·  " : ""), formats[i], share);
      }
  return g_string_free (text, FALSE);
}
