#include "report/hl-format.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <math.h>

#define MINUS "−"

typedef struct
{
  double size;
  const char *format;
} Unit;

/* Translators: a number in thousands, millions and so on. Keep the no-break space. */
static const Unit count_units[] = {
  { 1, "%s" },           { 1e3, N_ ("%s k") },  { 1e6, N_ ("%s M") },  { 1e9, N_ ("%s G") },
  { 1e12, N_ ("%s T") }, { 1e15, N_ ("%s P") }, { 1e18, N_ ("%s E") }, { 0 },
};

static const Unit time_units[] = {
  { 1, N_ ("%s ns") }, { 1e3, N_ ("%s µs") }, { 1e6, N_ ("%s ms") }, { 1e9, N_ ("%s s") }, { 0 },
};

static const Unit byte_units[] = {
  { 1, N_ ("%s B") },     { 1e3, N_ ("%s kB") },  { 1e6, N_ ("%s MB") },  { 1e9, N_ ("%s GB") },
  { 1e12, N_ ("%s TB") }, { 1e15, N_ ("%s PB") }, { 1e18, N_ ("%s EB") }, { 0 },
};

char *
hl_format_count (guint64 count)
{
  const char *separator = localeconv ()->thousands_sep;
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%" G_GUINT64_FORMAT, count);
  /* The C locale has no digit groups, but nobody can read a cost without them. */
  if (*separator == '\0')
    separator = g_str_equal (localeconv ()->decimal_point, ".") ? "," : " ";
  else if (!g_utf8_validate (separator, -1, NULL))
    separator = " ";
  for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
    g_string_insert (text, at, separator);
  return g_string_free (text, FALSE);
}

/* Three significant digits in the largest unit that fits. */
static char *
format_in_units (double value, const Unit *units)
{
  const Unit *unit = units;
  g_autofree char *number = NULL;
  double scaled;

  while (unit[1].size > 0 && fabs (value) >= 0.9995 * unit[1].size)
    unit++;
  scaled = fabs (value) / unit->size;

  if (scaled >= 999.5 && scaled < (double)G_MAXINT64)
    number = hl_format_count ((guint64)llround (scaled));
  else if (scaled >= 99.95 || (unit == units && scaled == floor (scaled)))
    number = g_strdup_printf ("%.0f", scaled);
  else
    number = g_strdup_printf ("%.*f", scaled >= 9.995 ? 1 : 2, scaled);

  if (value < 0)
    {
      g_autofree char *positive = number;

      number = g_strconcat (MINUS, positive, NULL);
    }
  return g_strdup_printf (_ (unit->format), number);
}

char *
hl_format_compact (double count)
{
  return format_in_units (count, count_units);
}

char *
hl_format_duration (double nanoseconds)
{
  return nanoseconds == 0 ? g_strdup_printf (_ ("%s s"), "0")
                          : format_in_units (nanoseconds, time_units);
}

char *
hl_format_cost_compact (const HlEvent *event, double cost)
{
  if (event->unit == HL_UNIT_TIME)
    return hl_format_duration (cost * (double)event->unit_scale);
  return format_in_units (cost * (double)event->unit_scale,
                          event->unit == HL_UNIT_BYTES ? byte_units : count_units);
}

char *
hl_format_cost (const HlEvent *event, HlCost cost)
{
  return event->unit == HL_UNIT_COUNT ? hl_format_count (cost)
                                      : hl_format_cost_compact (event, (double)cost);
}

/* What ngettext () needs of a number that may not fit its argument. */
static gulong
to_plural (guint64 number)
{
  return (gulong)(number > 1000000 ? number % 1000000 + 1000000 : number);
}

static char *
format_samples (const char *number, guint64 count)
{
  return g_strdup_printf (ngettext ("%s sample", "%s samples", to_plural (count)), number);
}

char *
hl_format_cost_long (const HlEvent *event, HlCost cost)
{
  g_autofree char *exact = hl_format_count (cost);
  g_autofree char *rounded = NULL;
  g_autofree char *noun = NULL;

  if (event->unit != HL_UNIT_COUNT)
    {
      rounded = hl_format_cost (event, cost);
      return cost < 1000 ? g_steal_pointer (&rounded) : g_strdup_printf ("%s (%s)", rounded, exact);
    }
  if (g_str_equal (event->name, "Ir"))
    return g_strdup_printf (ngettext ("%s instruction", "%s instructions", to_plural (cost)),
                            exact);
  if (g_str_equal (event->name, "Branches"))
    return g_strdup_printf (
        ngettext ("%s executed branch", "%s executed branches", to_plural (cost)), exact);
  if (g_str_equal (event->name, "samples") || g_str_equal (event->name, "CallSamples"))
    return format_samples (exact, cost);
  noun = g_strdup (hl_event_get_brief_label (event));
  /* Translators: "no" if nouns keep their capital letter after a number, as in German. */
  if (!g_str_equal (noun, event->name) && g_ascii_islower (noun[1])
      && g_str_equal (C_ ("nouns are in lower case", "yes"), "yes"))
    *noun = g_ascii_tolower (*noun);
  return g_strdup_printf ("%s %s", exact, noun);
}

char *
hl_format_value (const HlProjection *projection, HlCost cost, gboolean percent)
{
  if (percent)
    return hl_format_share (hl_share (MIN (cost, projection->total), projection->total));
  return hl_format_cost_compact (projection->event, (double)cost);
}

const char *
hl_mark_get_sign (HlMark mark)
{
  return mark == HL_MARK_ESTIMATE   ? "≈"
         : mark == HL_MARK_AT_LEAST ? "≥"
         : mark == HL_MARK_AT_MOST  ? "≤"
                                    : "";
}

char *
hl_format_mark (HlMark mark, char *text)
{
  g_autofree char *plain = text;

  if (mark == HL_MARK_NONE)
    return g_steal_pointer (&plain);
  /* "At least under 0.1 %" says nothing, and "at least over 99.9 %" says it twice. */
  if (mark == HL_MARK_AT_LEAST && plain[0] == '<')
    return hl_format_mark (mark, hl_format_share (0));
  if (mark == HL_MARK_AT_MOST && plain[0] == '>')
    return hl_format_mark (mark, hl_format_share (1));
  return plain[0] == '>' || plain[0] == '<'
             ? g_steal_pointer (&plain)
             : g_strconcat (hl_mark_get_sign (mark), " ", plain, NULL);
}

HlMark
hl_mark_for_self (HlFunctionFlags flags)
{
  return flags & HL_FUNCTION_ESTIMATED ? HL_MARK_ESTIMATE : HL_MARK_NONE;
}

HlMark
hl_mark_for_inclusive (HlFunctionFlags flags)
{
  return flags & HL_FUNCTION_LOWER_BOUND ? HL_MARK_AT_LEAST : HL_MARK_NONE;
}

HlMark
hl_mark_for_arc (HlArcFlags flags)
{
  return flags & HL_ARC_ESTIMATED ? HL_MARK_ESTIMATE : HL_MARK_NONE;
}

char *
hl_format_self (const HlProjection *projection, guint32 function, gboolean percent)
{
  return hl_format_mark (hl_mark_for_self (projection->flags[function]),
                         hl_format_value (projection, projection->self[function], percent));
}

char *
hl_format_inclusive (const HlProjection *projection, guint32 function, gboolean percent)
{
  return hl_format_mark (hl_mark_for_inclusive (projection->flags[function]),
                         hl_format_value (projection, projection->inclusive[function], percent));
}

/* The most that a call from or to FUNCTION, which may be HL_NONE, can cost. */
static HlCost
get_most (const HlProjection *projection, guint32 function)
{
  return function == HL_NONE || (projection->flags[function] & HL_FUNCTION_LOWER_BOUND)
             ? projection->total
             : projection->inclusive[function];
}

char *
hl_format_arc_cost (const HlProjection *projection, const HlArc *arc, gboolean percent)
{
  /* Such calls were counted apart from this event: their cost in it is unknown, not 0. */
  if (arc->cost == 0 && hl_profile_has_caveat (projection->profile, HL_CAVEAT_SHALLOW_CALLS))
    return g_strdup ("–");
  if (percent && (arc->flags & HL_ARC_NESTED))
    return hl_format_mark (
        HL_MARK_AT_MOST, hl_format_value (projection,
                                          MIN (arc->cost, MIN (get_most (projection, arc->caller),
                                                               get_most (projection, arc->callee))),
                                          TRUE));
  return hl_format_mark (hl_mark_for_arc (arc->flags),
                         hl_format_value (projection, arc->cost, percent));
}

char *
hl_format_arc_count (const HlProjection *projection, const HlArc *arc)
{
  g_autofree char *number
      = arc->count < 100000 ? hl_format_count (arc->count) : hl_format_compact ((double)arc->count);

  if (hl_profile_has_caveat (projection->profile, HL_CAVEAT_UNCOUNTED_SAMPLES)
      || (hl_profile_has_caveat (projection->profile, HL_CAVEAT_SAMPLED_CALLS) && arc->count == 0))
    return g_strdup ("–");
  return hl_format_mark (hl_mark_for_arc (arc->flags),
                         hl_profile_has_caveat (projection->profile, HL_CAVEAT_SAMPLED_CALLS)
                             ? format_samples (number, arc->count)
                             : g_strconcat (number, "×", NULL));
}

char *
hl_format_change (const HlProjection *projection, double change, gboolean percent)
{
  HlCost whole = projection->base != NULL
                     ? hl_projection_scale_base (projection, projection->base->total)
                     : projection->total;
  double fraction = whole > 0 ? fabs (change) / (double)whole : 0;
  g_autofree char *size = NULL;

  if (!percent || whole == 0 || hl_profile_has_caveat (projection->profile, HL_CAVEAT_ONLY_CHANGES))
    size = hl_format_cost_compact (projection->event, fabs (change));
  else if (fraction == 0 || fraction == 1)
    size = hl_format_share (fraction);
  else
    /* The sign already tells a tiny change from none, and "+< 0.1 %" is hard to read. */
    size = g_strdup_printf (_ ("%.*f %%"), 1, 100 * fraction);

  return g_strconcat (change > 0 ? "+" : change < 0 ? MINUS : "", size, NULL);
}

char *
hl_format_label_change (const HlProjection *projection,
                        double change,
                        gboolean percent,
                        gboolean is_estimate)
{
  g_autofree char *text = hl_format_change (projection, change, percent);

  /* A plain zero would read as no cost. */
  if (change == 0)
    return g_strconcat ("±", text, NULL);
  return hl_format_mark (is_estimate ? HL_MARK_ESTIMATE : HL_MARK_NONE, g_steal_pointer (&text));
}
