#include "cli/heat/hl-heat-options.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"

HlHeatOptions hl_heat_options;

gboolean
hl_cli_parse_choice (
    const char *option, const char *text, const char *const *choices, int *index, GError **error)
{
  g_autofree char *list = NULL;

  if (text == NULL)
    return TRUE;
  for (int i = 0; choices[i] != NULL; i++)
    if (g_str_equal (text, choices[i]))
      {
        *index = i;
        return TRUE;
      }

  list = g_strjoinv (", ", (char **)choices);
  /* Translators: an option, a list of words, and what the user typed. */
  g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("%s takes one of %s, not “%s”"), option, list,
               text);
  return FALSE;
}

gboolean
hl_cli_parse_positive (const char *option, const char *text, guint64 *number, GError **error)
{
  if (text == NULL || g_ascii_string_to_unsigned (text, 10, 1, G_MAXUINT64, number, NULL))
    return TRUE;
  g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("%s takes a whole number above 0, not “%s”"),
               option, text);
  return FALSE;
}

static gboolean
parse_cutoff (const char *text, double *cutoff, GError **error)
{
  char *end;

  if (text == NULL)
    return TRUE;
  *cutoff = g_ascii_strtod (text, &end);
  if (end != text && *end == '\0' && *cutoff >= 0 && *cutoff <= 100)
    return TRUE;
  g_set_error (error, HL_ERROR, HL_ERROR_USAGE,
               _ ("--cutoff takes a percentage from 0 to 100, not “%s”"), text);
  return FALSE;
}

static gboolean
parse_range (const char *text, HlHeatQuery *query, GError **error)
{
  if (text == NULL || hl_heat_query_parse_range (query, text))
    return TRUE;
  g_set_error (error, HL_ERROR, HL_ERROR_USAGE,
               _ ("--range takes rising hex addresses, as in 80000000-80040000 or "
                  "80000000+40000, not “%s”"),
               text);
  return FALSE;
}

static gboolean
check_combination (const HlHeatQuery *query, GError **error)
{
  const HlHeatOptions *options = &hl_heat_options;
  const char *problem = NULL;

  if (options->buckets != NULL && !query->has_range)
    problem = _ ("--buckets needs --range");
  else if (options->buckets != NULL && options->bucket_size != NULL)
    problem = _ ("Give either --buckets or --bucket-size");
  else if (options->slices != NULL && query->by != HL_HEAT_BY_ADDRESS)
    problem = _ ("--slices makes address buckets, so it takes no other --by");

  if (problem != NULL)
    g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE, problem);
  return problem == NULL;
}

gboolean
hl_heat_options_parse (HlHeatQuery *query, HlHeatArrangement *arrangement, GError **error)
{
  /* In the order of their enums. */
  static const char *const rows[] = { "function", "object", "file", "address", "line", NULL };
  static const char *const columns[] = { "thread", "process", "part", NULL };
  static const char *const orders[] = { "total", "name", "imbalance", NULL };
  const HlHeatOptions *options = &hl_heat_options;
  int by = options->slices != NULL ? HL_HEAT_BY_ADDRESS : HL_HEAT_BY_FUNCTION;
  int per = HL_HEAT_PER_THREAD, order = -1;

  *query = (HlHeatQuery)HL_HEAT_QUERY_INIT;
  *arrangement
      = (HlHeatArrangement){ .hides_other = options->no_other, .total_only = options->total_only };
  if (!hl_cli_parse_choice ("--by", options->by, rows, &by, error)
      || !hl_cli_parse_choice ("--columns", options->columns, columns, &per, error)
      || !hl_cli_parse_choice ("--sort", options->sort, orders, &order, error)
      || !hl_cli_parse_positive ("--bucket-size", options->bucket_size, &query->bucket_size, error)
      || !hl_cli_parse_positive ("--buckets", options->buckets, &query->n_buckets, error)
      || !parse_range (options->range, query, error)
      || !parse_cutoff (options->cutoff, &arrangement->cutoff, error))
    return FALSE;

  query->by = by;
  query->per = per;
  query->object_pattern = g_strdup (options->object_pattern);
  query->function_pattern = g_strdup (options->function_pattern);
  arrangement->sort = HL_HEAT_SORT_TOTAL + order;
  return check_combination (query, error);
}

gboolean
hl_heat_options_check (HlCli *cli, GError **error)
{
  g_auto (HlHeatQuery) query = HL_HEAT_QUERY_INIT;
  HlHeatArrangement arrangement;

  cli->needs_only_self = TRUE;
  return hl_heat_options_parse (&query, &arrangement, error);
}

gboolean
hl_heat_options_filter (const HlProfile *profile, HlFilter *filter, GError **error)
{
  for (char **text = hl_heat_options.thread_patterns; text != NULL && *text != NULL; text++)
    {
      g_autoptr (GPatternSpec) pattern = hl_heat_pattern_new (*text);
      gboolean has_match = FALSE;

      if (filter->threads == NULL)
        filter->threads = g_array_new (FALSE, FALSE, sizeof (guint32));
      for (guint32 i = 0; i < profile->n_threads; i++)
        if (hl_heat_pattern_matches (pattern, profile->threads[i].name))
          {
            has_match = TRUE;
            if (!hl_filter_keeps_thread (&(HlFilter){ .threads = filter->threads }, profile, i))
              g_array_append_val (filter->threads, i);
          }

      if (!has_match)
        {
          g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("No thread matches “%s”"), *text);
          return FALSE;
        }
    }
  return TRUE;
}

/* The one at the lowest address, or the hottest where functions have no known start. */
static guint32
find_sliced_function (const HlProjection *projection, GError **error)
{
  g_autoptr (GPatternSpec) pattern = hl_heat_pattern_new (hl_heat_options.slices);
  const HlFunction *functions = projection->functions;
  guint32 found = HL_NONE;

  for (guint32 i = 0; i < projection->n_functions; i++)
    if (hl_heat_pattern_matches (pattern, functions[i].name)
        && (found == HL_NONE || functions[i].start < functions[found].start
            || (functions[i].start == functions[found].start
                && projection->self[i] > projection->self[found])))
      found = i;

  if (found == HL_NONE)
    g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("No function in the profile matches “%s”"),
                 hl_heat_options.slices);
  return found;
}

/* Everything then lands in <other>, which calls for a reason. */
static void
warn_of_missing_places (const HlProfile *profile, const HlHeatQuery *query)
{
  if ((query->by == HL_HEAT_BY_ADDRESS || query->has_range)
      && !hl_profile_has (profile, HL_HAS_ADDRESSES))
    hl_cli_warn ("%s", hl_profile_get_advice (profile, HL_HAS_ADDRESSES));
  else if (query->by == HL_HEAT_BY_LINE && !hl_profile_has (profile, HL_HAS_LINES))
    hl_cli_warn ("%s", hl_profile_get_advice (profile, HL_HAS_LINES));
}

HlHeatTable *
hl_heat_options_make_table (HlProjection *projection,
                            HlHeatArrangement *arrangement,
                            GError **error)
{
  g_auto (HlHeatQuery) query = HL_HEAT_QUERY_INIT;

  if (!hl_heat_options_parse (&query, arrangement, error))
    return NULL;
  if (hl_heat_options.slices != NULL)
    {
      query.function = find_sliced_function (projection, error);
      if (query.function == HL_NONE)
        return NULL;
    }
  if (projection->total > 0)
    warn_of_missing_places (projection->profile, &query);
  return hl_heat_table_new (projection, &query, NULL);
}
