#include "report/compare/hl-change-reasons.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/compare/hl-call-changes.h"
#include "analysis/hl-function-order.h"
#include "profile/hl-name-steps.h"
#include "profile/hl-short-names.h"
#include "report/hl-cells.h"
#include "report/hl-format.h"

#define MOST_LINES 3
#define MOST_FUNCTIONS 3
#define LONGEST_NAME 80
/* What changed by less of the largest change is left to the table. */
#define LEAST_PART 0.1
/* A factor that makes up less of a change is not mentioned. */
#define LEAST_FACTOR_PART 0.05
/* Smaller factors are said as percentages. */
#define LEAST_MULTIPLE 1.995

char *
hl_format_exponent (double exponent)
{
  return isnan (exponent) ? NULL : g_strdup_printf ("%.1f", fabs (exponent) < 0.05 ? 0 : exponent);
}

static char *
name_function (const HlProjection *projection, guint32 function)
{
  g_autofree char *name = hl_function_get_short_name (&projection->functions[function]);

  return hl_name_limit (name, LONGEST_NAME);
}

static char *
name_place (const HlProfile *profile, const HlPlace *place)
{
  return g_strdup_printf ("%s:%u", hl_profile_get_short_path (profile, place->file), place->line);
}

/* Which of the sentences "4× as …", "30 % more …" and "30 % less …" says FACTOR. */
static const char *
choose_sentence (double factor, const char *times, const char *more, const char *less)
{
  return factor >= LEAST_MULTIPLE ? times : factor > 1 ? more : less;
}

/* The number in that sentence. */
static char *
format_factor (double factor)
{
  double share = 100 * fabs (factor - 1);

  if (factor >= LEAST_MULTIPLE)
    return g_strdup_printf ("%.*f", factor < 9.95 && fabs (factor - round (factor)) >= 0.05,
                            factor);
  return g_strdup_printf (_ ("%.*f %%"), share < 9.5 || share >= 99.5,
                          factor < 1 ? fmin (share, 99.9) : share);
}

static gboolean
matters (double factor, double other)
{
  return fabs (log (factor)) > LEAST_FACTOR_PART * fabs (log (other)) && fabs (factor - 1) >= 0.001;
}

static void G_GNUC_PRINTF (2, 3) append_sentence (GString *text, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_append_vprintf (g_string_append (text, text->len > 0 ? " " : ""), format, arguments);
  va_end (arguments);
}

static void
append_factor (GString *text, double factor, const char *times, const char *more, const char *less)
{
  g_autofree char *number = format_factor (factor);

  append_sentence (text, choose_sentence (factor, times, more, less), number);
}

/* Says nothing unless the loop accounts for the factor by which its line RAN. */
static void
append_loop (GString *text,
             const HlProjection *projection,
             const HlLoop *before,
             const HlLoop *after,
             double ran)
{
  double entered = hl_projection_get_count_ratio (projection, before->entries, after->entries);
  double trips
      = hl_share (after->trips, after->entries) / hl_share (before->trips, before->entries);

  if (matters (entered * trips / ran, ran))
    return;
  if (matters (entered, trips))
    append_factor (text, entered, _ ("Its loop was entered %s× as often."),
                   _ ("Its loop was entered %s more often."),
                   _ ("Its loop was entered %s less often."));
  if (matters (trips, entered))
    append_factor (text, trips, _ ("Its loop makes %s× as many trips."),
                   _ ("Its loop makes %s more trips."), _ ("Its loop makes %s fewer trips."));
}

static void
append_line_counts (GString *text, const HlProjection *projection, const HlChangedLine *line)
{
  double ran = hl_projection_get_count_ratio (projection, line->before.runs, line->after.runs);
  double each = hl_share (line->after.cost, line->before.cost) / ran;

  if (matters (ran, each))
    /* Translators: "it" is a source line. */
    append_factor (text, ran, _ ("It ran %s× as often."), _ ("It ran %s more often."),
                   _ ("It ran %s less often."));
  else
    append_sentence (text, "%s", _ ("It ran as often."));
  if (matters (each, ran) || !matters (ran, each))
    append_factor (text, each, _ ("Each time costs %s× as much."), _ ("Each time costs %s more."),
                   _ ("Each time costs %s less."));
  if (matters (ran, each) && line->before.loop.entries > 0 && line->after.loop.entries > 0)
    append_loop (text, projection, &line->before.loop, &line->after.loop, ran);
}

static char *
format_mean (const HlProjection *projection, HlCost cost)
{
  return hl_format_value (projection, hl_projection_get_mean (projection, cost), FALSE);
}

/* Normalised costs cannot be split into counts and prices. */
static gboolean
can_split (const HlProjection *projection, HlCost before, HlCost after)
{
  return MIN (before, after) > 0 && !projection->view_options.normalize;
}

static HlChangeReason
explain_line (const HlProjection *projection, const HlChangedLine *line)
{
  gboolean is_removed = line->removed.line > 0;
  double change = hl_cost_subtract (line->after.cost, line->before.cost);
  g_autofree char *place = is_removed ? name_place (projection->base->profile, &line->removed)
                                      : name_place (projection->profile, &line->place);
  g_autofree char *before = format_mean (projection, line->before.cost);
  g_autofree char *after = format_mean (projection, line->after.cost);
  g_autofree char *share = hl_format_change (projection, change, TRUE);
  g_autofree char *exponent = hl_format_exponent (
      hl_projection_get_exponent (projection, line->before.cost, line->after.cost));
  GString *text = g_string_new (NULL);

  if (is_removed)
    /* Translators: a source line, a cost, and a signed percentage. */
    append_sentence (text, _ ("What was %s no longer costs %s: %s of the older total."), place,
                     before, share);
  else
    /* Translators: a source line, two costs, and a signed percentage. */
    append_sentence (text, _ ("%s went from %s to %s: %s of the older total."), place, before,
                     after, share);
  if (can_split (projection, line->before.cost, line->after.cost)
      && MIN (line->before.runs, line->after.runs) > 0)
    append_line_counts (text, projection, line);
  if (exponent != NULL)
    append_sentence (text, _ ("It grows with the input to the power of %s."), exponent);
  return (HlChangeReason){ change < 0 ? _ ("Cheaper line") : _ ("Costlier line"),
                           g_string_free (text, FALSE), line->function, line->place };
}

/* Gives the origin of the changed count, after saying where it is. */
static HlCountOrigin
append_origin (GString *text, const HlProjection *projection, guint32 f, GCancellable *cancellable)
{
  HlCountOrigin origin = hl_projection_find_count_origin (projection, f, 1, cancellable);
  g_autofree char *caller = NULL;
  g_autofree char *callee = NULL;
  g_autofree char *place = NULL;

  if (origin.caller == HL_NONE)
    return origin;
  caller = name_function (projection, origin.caller);
  callee = name_function (projection, origin.callee);
  if (origin.place.line > 0 && origin.place.file != NULL)
    place = name_place (projection->profile, &origin.place);
  if (place != NULL)
    append_sentence (text, _ ("The count first changes where %s calls %s, at %s."), caller, callee,
                     place);
  else
    append_sentence (text, _ ("The count first changes where %s calls %s."), caller, callee);
  return origin;
}

static gboolean
has_line_in (const GArray *reasons, guint32 function)
{
  for (guint i = 0; i < reasons->len; i++)
    if (g_array_index (reasons, HlChangeReason, i).function == function)
      return TRUE;
  return FALSE;
}

static gboolean
has_origin (const GArray *reasons, guint first, const HlCountOrigin *origin)
{
  for (guint i = first; i < reasons->len; i++)
    if (g_array_index (reasons, HlChangeReason, i).function == origin->caller
        && g_array_index (reasons, HlChangeReason, i).place.line == origin->place.line)
      return TRUE;
  return FALSE;
}

static void
append_call_price (GString *text, double factor)
{
  append_factor (text, factor, _ ("Each call costs %s× as much."), _ ("Each call costs %s more."),
                 _ ("Each call costs %s less."));
}

/* REASONS has those of lines up to N_LINES. One cause is named once. */
static void
explain_function (GArray *reasons,
                  guint n_lines,
                  const HlProjection *projection,
                  guint32 f,
                  GCancellable *cancellable)
{
  const HlComparison *comparison = projection->comparison;
  double ran = hl_projection_get_count_ratio (projection, projection->base->called[f],
                                              projection->called[f]);
  double each = hl_share (comparison->after[f], comparison->before[f]) / ran;
  g_autofree char *name = name_function (projection, f);
  g_autofree char *often = format_factor (ran);
  g_autoptr (GString) text = g_string_new (NULL);
  HlChangeReason reason = { .function = f, .place.address = HL_NO_ADDRESS };

  if (matters (ran, each))
    {
      HlCountOrigin origin;

      append_sentence (text,
                       /* Translators: a function, then a number or a percentage. */
                       choose_sentence (ran, _ ("%s ran %s× as often."),
                                        _ ("%s ran %s more often."), _ ("%s ran %s less often.")),
                       name, often);
      if (matters (each, ran))
        append_call_price (text, each);
      origin = append_origin (text, projection, f, cancellable);
      if (has_origin (reasons, n_lines, &origin))
        return;
      reason.title = ran > 1 ? _ ("More calls") : _ ("Fewer calls");
      reason.function = origin.caller != HL_NONE ? origin.caller : f;
      reason.place = origin.place;
    }
  else if (!has_line_in (reasons, f))
    {
      append_sentence (text, _ ("%s ran as often."), name);
      append_call_price (text, each);
      reason.title = each > 1 ? _ ("Costlier calls") : _ ("Cheaper calls");
    }
  else
    return;
  reason.text = g_string_free (g_steal_pointer (&text), FALSE);
  g_array_append_val (reasons, reason);
}

static void
add_functions (GArray *reasons, const HlProjection *projection, GCancellable *cancellable)
{
  g_autoptr (GArray) top
      = hl_projection_sort_functions (projection, HL_ORDER_SELF_CHANGE, MOST_FUNCTIONS);
  const HlComparison *comparison = projection->comparison;
  guint n_lines = reasons->len;
  double largest = 0;

  for (guint i = 0; i < top->len; i++)
    {
      guint32 f = g_array_index (top, guint32, i);
      double size = fabs (hl_projection_get_self_news (projection, f));

      largest = fmax (largest, size);
      /* Inlined calls are not counted. */
      if (size >= LEAST_PART * largest && !hl_projection_is_trivial (projection, size)
          && comparison->presences[f] == HL_PRESENCE_UNREMARKABLE
          && MIN (projection->called[f], projection->base->called[f]) > 0
          && can_split (projection, comparison->before[f], comparison->after[f]))
        explain_function (reasons, n_lines, projection, f, cancellable);
    }
}

static void
clear_reason (gpointer reason)
{
  g_free (((HlChangeReason *)reason)->text);
}

GArray *
hl_change_reasons_new (const HlProjection *projection,
                       const GArray *lines,
                       GCancellable *cancellable)
{
  GArray *reasons = g_array_new (FALSE, FALSE, sizeof (HlChangeReason));
  double largest = 0;

  g_array_set_clear_func (reasons, clear_reason);
  for (guint i = 0; i < MIN (lines->len, MOST_LINES); i++)
    {
      const HlChangedLine *line = &g_array_index (lines, HlChangedLine, i);
      double size = fabs (hl_cost_subtract (line->after.cost, line->before.cost));
      HlChangeReason reason;

      largest = fmax (largest, size);
      if (size < LEAST_PART * largest)
        break;
      reason = explain_line (projection, line);
      g_array_append_val (reasons, reason);
    }
  if (hl_profile_counts_calls (projection->profile)
      && hl_profile_counts_calls (projection->base->profile))
    add_functions (reasons, projection, cancellable);
  return reasons;
}
