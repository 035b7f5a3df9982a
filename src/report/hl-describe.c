#include "report/hl-describe.h"

#include <glib/gi18n.h>

#include "analysis/compare/hl-comparison.h"
#include "report/hl-describe-programs.h"
#include "report/hl-format.h"
#include "base/hl-text.h"
#include "base/hl-locale.h"

#define MOST_NAMES 3
#define LONGEST_TOOLTIP_NAME 600

/* Takes PIECE, which may be NULL. */
static void
append_piece (GString *text, const char *separator, char *piece)
{
  if (piece == NULL)
    return;
  if (text->len > 0)
    g_string_append (text, separator);
  g_string_append (text, piece);
  g_free (piece);
}

char *
hl_describe_event (const HlEvent *event)
{
  const char *label = hl_event_get_label (event);

  return hl_event_has_familiar_name (event) && !g_str_has_prefix (label, event->name)
             ? g_strdup_printf ("%s (%s)", label, event->name)
             : g_strdup (label);
}

static char *
describe_whole (const HlProjection *projection)
{
  g_autofree char *whole = hl_format_share (1);
  g_autofree char *total = projection->event->unit == HL_UNIT_COUNT
                               ? hl_format_cost_long (projection->event, projection->total)
                               : hl_format_cost (projection->event, projection->total);

  return g_strdup_printf ("%s %s %s", whole,
                          projection->total == HL_COST_MAX && projection->is_capped ? "≥" : "=",
                          total);
}

char *
hl_describe_total (const HlProjection *projection)
{
  g_autofree char *whole = describe_whole (projection);
  g_autofree char *older = NULL;

  if (hl_filter_has_time_range (&projection->view_options.filter)
      && hl_profile_is_timeless (projection->profile, projection->event))
    return g_strdup (_ ("Known only for the whole run, not for a range of time"));
  if (hl_profile_has_caveat (projection->profile, HL_CAVEAT_ONLY_CHANGES))
    /* Translators: "100 % = 9,000 instructions", of a file that holds only differences. */
    return g_strdup_printf (_ ("%s, the sum of all increases"), whole);
  if (projection->n_runs > 1)
    /* Translators: "100 % = 5.20 s", then the number of runs that it is the sum of. */
    return g_strdup_printf (ngettext ("%s in %u run", "%s in %u runs", projection->n_runs), whole,
                            projection->n_runs);
  if (projection->base == NULL || projection->view_options.normalize || projection->base->total == 0
      || projection->comparison->total_before == projection->total)
    return g_steal_pointer (&whole);
  older = hl_format_cost_compact (projection->event, (double)projection->comparison->total_before);
  /* Translators: "100 % = 1,942 samples", then the older run's total, which changes are shares of.
   */
  return g_strdup_printf (_ ("%s (for changes, %s)"), whole, older);
}

char *
hl_describe_part (const HlProfile *profile, guint32 index)
{
  const HlPart *part = &profile->parts[index];
  /* Parts are in the order read, so a look at the neighbours and the ends finds what varies. */
  guint32 others[] = { 0, index > 0 ? index - 1 : 0, MIN (index + 1, profile->n_parts - 1),
                       profile->n_parts - 1 };
  gboolean files_differ = profile->n_parts == 1, shares_file = FALSE, dumps_differ = FALSE,
           threads_differ = FALSE;
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    {
      const HlPart *other = &profile->parts[others[i]];

      files_differ |= !g_str_equal (other->source, part->source);
      dumps_differ |= other->dump != part->dump;
      threads_differ |= other->thread != part->thread;
      shares_file |= other != part && g_str_equal (other->source, part->source)
                     && other->dump == part->dump && other->thread == part->thread;
    }

  if (files_differ)
    g_string_append (text, part->source);
  if (dumps_differ)
    {
      g_autofree char *dump = hl_format_count (part->dump);

      append_piece (text, ", ", g_strdup_printf (_ ("dump %s"), dump));
    }
  if (threads_differ && part->thread != HL_NONE)
    append_piece (text, ", ", hl_locale_translate_name (profile->threads[part->thread].name));
  if (shares_file || text->len == 0)
    append_piece (text, ", ", g_strdup_printf (_ ("part %u"), index + 1));
  return g_string_free (text, FALSE);
}

char *
hl_describe_threads (const HlProfile *profile, const HlFilter *filter)
{
  GArray *threads = filter->threads;
  GString *text;

  if (threads == NULL)
    return NULL;
  if (threads->len == 0 || threads->len > MOST_NAMES)
    return g_strdup_printf (ngettext ("%u thread", "%u threads", threads->len), threads->len);

  text = g_string_new (NULL);
  for (guint i = 0; i < threads->len; i++)
    append_piece (
        text, ", ",
        hl_locale_translate_name (profile->threads[g_array_index (threads, guint32, i)].name));
  return g_string_free (text, FALSE);
}

char *
hl_describe_parts (const HlProfile *profile, const HlFilter *filter)
{
  if (filter->parts == NULL)
    return NULL;
  if (filter->parts->len == 1)
    return hl_describe_part (profile, g_array_index (filter->parts, guint32, 0));
  return g_strdup_printf (ngettext ("%u of %u part", "%u of %u parts", profile->n_parts),
                          filter->parts->len, profile->n_parts);
}

char *
hl_describe_time_range (const HlProfile *profile, const HlFilter *filter)
{
  guint64 to = MAX (MIN (filter->to, profile->duration), filter->from);
  int digits = 1;

  if (!hl_filter_has_time_range (filter))
    return NULL;

  /* Enough decimals to show the range's length to two figures. */
  for (guint64 step = 1000000000; step > 10 && to - filter->from < step; step /= 10)
    digits++;
  /* Translators: a range of time in seconds */
  return g_strdup_printf (_ ("%.*f–%.*f s"), digits, (double)filter->from / 1e9, digits,
                          (double)to / 1e9);
}

char *
hl_describe_idle (const HlProfile *profile, const HlFilter *filter)
{
  for (guint32 i = 0; i < profile->n_threads && filter->skip_idle; i++)
    if (profile->threads[i].is_idle)
      return g_strdup (_ ("without idle threads"));
  return NULL;
}

char *
hl_describe_transforms (const HlTransforms *transforms)
{
  GString *text = g_string_new (NULL);

  if (transforms->merge_contexts)
    append_piece (text, ", ", g_strdup (_ ("contexts merged")));
  if (transforms->inlined != HL_INLINED_OWN)
    append_piece (text, ", ",
                  g_strdup (transforms->inlined == HL_INLINED_ALL ? _ ("all inlined functions")
                                                                  : _ ("no inlined functions")));
  if (transforms->hide_system)
    append_piece (text, ", ", g_strdup (_ ("system libraries hidden")));
  for (char **name = transforms->hidden_objects; name != NULL && *name != NULL; name++)
    /* Translators: a function or a library */
    append_piece (text, ", ", g_strdup_printf (_ ("%s hidden"), hl_path_get_base (*name)));
  for (char **name = transforms->hidden_functions; name != NULL && *name != NULL; name++)
    append_piece (text, ", ", g_strdup_printf (_ ("%s hidden"), *name));
  for (char **name = transforms->focused; name != NULL && *name != NULL; name++)
    /* Translators: only the samples whose stack holds this function count. */
    append_piece (text, ", ", g_strdup_printf (_ ("only under %s"), *name));
  for (char **name = transforms->dropped; name != NULL && *name != NULL; name++)
    append_piece (text, ", ", g_strdup_printf (_ ("nothing under %s"), *name));
  if (transforms->collapse_recursion)
    append_piece (text, ", ", g_strdup (_ ("recursion collapsed")));
  return g_string_free (text, text->len == 0);
}

char *
hl_describe_files (const HlProfile *profile)
{
  const char *other = NULL;
  guint n_others = 0;

  for (guint32 i = 1; i < profile->n_parts; i++)
    if (!g_str_equal (profile->parts[i].source, profile->parts[i - 1].source))
      {
        other = profile->parts[i].source;
        n_others++;
      }
  if (n_others == 0)
    return g_strdup (profile->name);
  if (n_others == 1 && g_str_equal (profile->name, profile->parts[0].source))
    return g_strconcat (profile->name, " + ", other, NULL);
  return g_strdup_printf (ngettext ("%s and %u more file", "%s and %u more files", n_others),
                          profile->name, n_others);
}

char *
hl_describe_base (const HlProjection *projection)
{
  const HlProfile *profile = projection->base->profile;
  const HlFilter *filter = &projection->base->view_options.filter;
  GString *text;

  if (!hl_projection_compares_within (projection))
    return hl_describe_files (profile);
  text = g_string_new (NULL);
  append_piece (text, ", ", hl_describe_threads (profile, filter));
  append_piece (text, ", ", hl_describe_parts (profile, filter));
  append_piece (text, ", ", hl_describe_time_range (profile, filter));
  if (text->len == 0)
    g_string_append (text, _ ("the whole run"));
  return g_string_free (text, FALSE);
}

char *
hl_describe_projection (const HlProjection *projection)
{
  const HlProfile *profile = projection->profile;
  const HlFilter *filter = &projection->view_options.filter;
  g_autofree char *base = projection->base != NULL ? hl_describe_base (projection) : NULL;
  GString *text = g_string_new (NULL);

  append_piece (text, " · ", hl_describe_files (profile));
  if (projection->base != NULL)
    append_piece (text, " · ",
                  g_strdup_printf (projection->view_options.normalize
                                       ? _ ("compared with %s, scaled to the same total")
                                       : _ ("compared with %s"),
                                   base));
  append_piece (text, " · ", hl_describe_event (projection->event));
  append_piece (text, " · ", hl_describe_threads (profile, filter));
  append_piece (text, " · ", hl_describe_parts (profile, filter));
  append_piece (text, " · ", hl_describe_time_range (profile, filter));
  append_piece (text, " · ", hl_describe_programs (profile, filter));
  append_piece (text, " · ", hl_describe_idle (profile, filter));
  append_piece (text, " · ", hl_describe_transforms (&projection->view_options.transforms));
  append_piece (text, " · ", hl_describe_total (projection));
  return g_string_free (text, FALSE);
}

/* Takes SHARE. */
static char *
describe_cost (const char *format, const HlProjection *projection, HlCost cost, char *share)
{
  g_autofree char *exact = hl_format_cost_long (projection->event, cost);
  g_autofree char *both = g_strdup_printf ("%s · %s", share, exact);

  g_free (share);
  return g_strdup_printf (format, both);
}

const char *
hl_describe_presence (const HlProjection *projection, guint32 function)
{
  switch (hl_projection_get_presence (projection, function))
    {
    case HL_PRESENCE_NEW:
      /* Translators: a very short mark on a function that only the newer of two runs has. */
      return C_ ("function", "new");
    case HL_PRESENCE_GONE:
      /* Translators: a very short mark on a function that only the older of two runs has. */
      return C_ ("function", "gone");
    case HL_PRESENCE_INLINED:
      /* Translators: a short mark on a function that the compiler now puts into its callers. */
      return C_ ("function", "now inlined");
    case HL_PRESENCE_NO_LONGER_INLINED:
      /* Translators: a short mark on a function that the compiler used to put into its callers. */
      return C_ ("function", "no longer inlined");
    default:
      return NULL;
    }
}

static char *
describe_change (const HlProjection *projection, guint32 function)
{
  const HlProjection *base = projection->base;
  g_autofree char *own = NULL;
  g_autofree char *total = NULL;

  if (hl_projection_get_presence (projection, function) == HL_PRESENCE_NEW)
    return g_strdup (_ ("New in this run"));

  own = hl_format_change (projection, hl_comparison_get_change (projection->comparison, function),
                          FALSE);
  total = hl_format_change (projection,
                            hl_projection_get_change (projection, projection->inclusive[function],
                                                      base->inclusive[function]),
                            FALSE);
  if (hl_projection_get_presence (projection, function) == HL_PRESENCE_GONE)
    return g_strdup_printf (_ ("Gone from this run: self %s, total %s"), own, total);
  return g_strdup_printf (projection->comparison->is_news[function]
                                  || hl_comparison_get_change (projection->comparison, function)
                                         == 0
                              ? _ ("Change: self %s, total %s")
                              : _ ("Change: self %s (within noise), total %s"),
                          own, total);
}

char *
hl_describe_function (const HlProjection *projection, guint32 index)
{
  const HlFunction *function = &projection->functions[index];
  g_autofree char *called = hl_format_count (projection->called[index]);
  g_autofree char *name = g_utf8_substring (
      function->name, 0, MIN (g_utf8_strlen (function->name, -1), LONGEST_TOOLTIP_NAME));
  GString *text = g_string_new (name);

  if (function->name[text->len] != '\0')
    g_string_append (text, "…");
  append_piece (text, "\n", g_strdup (function->file));
  append_piece (text, "\n", g_strdup (function->object));
  if (function->is_inlined)
    append_piece (text, "\n", g_strdup (_ ("Inlined into its callers")));
  if (function->compiler != NULL)
    append_piece (text, "\n", g_strdup_printf (_ ("Compiler: %s"), function->compiler));

  append_piece (text, "\n",
                describe_cost (_ ("Self: %s"), projection, projection->self[index],
                               hl_format_self (projection, index, TRUE)));
  append_piece (text, "\n",
                describe_cost (_ ("Total: %s"), projection, projection->inclusive[index],
                               hl_format_inclusive (projection, index, TRUE)));
  if (projection->called[index] > 0
      && !hl_profile_has_caveat (projection->profile, HL_CAVEAT_SAMPLED_CALLS))
    append_piece (text, "\n", g_strdup_printf (_ ("Calls: %s"), called));
  if (projection->base != NULL)
    append_piece (text, "\n", describe_change (projection, index));

  if ((projection->flags[index] & HL_FUNCTION_LOWER_BOUND)
      && hl_profile_has_caveat (projection->profile, HL_CAVEAT_SHALLOW_CALLS))
    append_piece (text, "\n",
                  g_strdup (_ ("Only single calls were sampled, so its total is a lower bound")));
  else if (projection->flags[index] & HL_FUNCTION_LOWER_BOUND)
    append_piece (text, "\n", g_strdup (_ ("In a cycle of calls, so its total is a lower bound")));
  else if (projection->flags[index] & HL_FUNCTION_IN_CYCLE)
    append_piece (text, "\n", g_strdup (_ ("In a cycle of calls")));
  if (projection->flags[index] & HL_FUNCTION_ESTIMATED)
    append_piece (text, "\n",
                  g_strdup (_ ("Its share of the hidden functions’ cost is an estimate")));
  return g_string_free (text, FALSE);
}

const char *
hl_describe_warning (const HlProfile *profile, const char *warning)
{
  gsize length = hl_path_get_base (profile->paths[0]) - profile->paths[0];

  return strncmp (warning, profile->paths[0], length) == 0 ? warning + length : warning;
}
