#include "cli/hl-cli-options.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "analysis/hl-thread-match.h"
#include "base/hl-error.h"
#include "base/hl-strv.h"
#include "cli/hl-nearest.h"
#include "base/hl-text.h"
#include "profile/hl-function-names.h"
#include "profile/hl-programs.h"
#include "report/hl-describe-programs.h"

#define NANOSECONDS_PER_MS 1000000
#define PROGRESS_DELAY (G_USEC_PER_SEC / 2)

/* Text is taken as a file name would be, as bytes, so that it needs no UTF-8 locale. */
#define TEXT G_OPTION_ARG_FILENAME
#define TEXTS G_OPTION_ARG_FILENAME_ARRAY

typedef struct
{
  char *from, *to;
  char **threads, **parts;
} GivenFilter;

static struct
{
  char *program, *event, *limit, *inlined, *growth;
  char **bases;
  GivenFilter filter, baseline;
  gboolean json, tsv, markdown, needs_base;
  HlRecipe recipe;
} given;

static void
add_group (GOptionContext *context, const GOptionEntry *entries)
{
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
}

static gboolean
on_side_file (const char *option, const char *path, gpointer data, GError **error)
{
  hl_side_files_add (&given.recipe.options.side_files, option + strlen ("--"), HL_STRV (path));
  return TRUE;
}

void
hl_cli_options_add (GOptionContext *context, HlCli *cli, HlCliFlags flags)
{
  HlTransforms *transforms = &cli->view_options.transforms;
  const GOptionEntry output[] = {
    { "output", 'o', 0, TEXT, &cli->output, N_ ("The file to write"), N_ ("OUT") },
    { 0 },
  };
  const GOptionEntry function[] = {
    { "function", 0, 0, TEXT, &cli->function, N_ ("The function; the hottest if several fit"),
      N_ ("NAME") },
    { "file", 0, 0, TEXT, &cli->file, N_ ("Choose among namesakes by source file"), N_ ("PATH") },
    { "object", 0, 0, TEXT, &cli->object, N_ ("Choose among namesakes by program or library"),
      N_ ("PATH") },
    { 0 },
  };
  const GOptionEntry base[] = {
    { "base", 0, 0, TEXTS, &given.bases, N_ ("A file of the older run; repeatable"), N_ ("FILE") },
    { "normalize", 0, 0, G_OPTION_ARG_NONE, &cli->view_options.normalize,
      N_ ("Scale the older run to the same total") },
    { "repeats", 0, 0, G_OPTION_ARG_NONE, &given.recipe.options.are_repeats,
      N_ ("Take each file of a side for a run of its own") },
    { "growth", 0, 0, TEXT, &given.growth, N_ ("The newer run’s input was this many times larger"),
      N_ ("FACTOR") },
    { "base-thread", 0, 0, TEXTS, &given.baseline.threads,
      N_ ("Compare with this thread of the same run; repeatable"), N_ ("NAME") },
    { "base-part", 0, 0, TEXTS, &given.baseline.parts,
      N_ ("Compare with this part of the same run; repeatable"), N_ ("N") },
    { "base-from", 0, 0, TEXT, &given.baseline.from,
      N_ ("Compare with the same run from this millisecond on"), N_ ("MS") },
    { "base-to", 0, 0, TEXT, &given.baseline.to,
      N_ ("Compare with the same run before this millisecond"), N_ ("MS") },
    { 0 },
  };
  const GOptionEntry formats[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &given.json, N_ ("Print JSON") },
    { "tsv", 0, 0, G_OPTION_ARG_NONE, &given.tsv, N_ ("Print tab-separated values") },
    { "markdown", 0, 0, G_OPTION_ARG_NONE, &given.markdown, N_ ("Print a Markdown table") },
    { 0 },
  };
  const GOptionEntry common[] = {
    { "limit", 0, 0, TEXT, &given.limit, N_ ("Only the first N rows"), N_ ("N") },
    { "event", 0, 0, TEXT, &given.event, N_ ("The cost to show; the profile’s main one by default"),
      N_ ("NAME") },
    { "define", 0, 0, TEXTS, &given.recipe.options.formulas,
      N_ ("Define an event, such as “Misses = D1mr + D1mw”; repeatable"), N_ ("FORMULA") },
    { "thread", 0, 0, TEXTS, &given.filter.threads, N_ ("Keep only this thread; repeatable"),
      N_ ("NAME") },
    { "program", 0, 0, TEXT, &given.program,
      N_ ("Keep only this one of the programs that ran, or all"), N_ ("NAME") },
    { "part", 0, 0, TEXTS, &given.filter.parts, N_ ("Keep only the Nth part, from 1; repeatable"),
      N_ ("N") },
    { "from", 0, 0, TEXT, &given.filter.from, N_ ("Keep samples from this millisecond on"),
      N_ ("MS") },
    { "to", 0, 0, TEXT, &given.filter.to, N_ ("Keep samples before this millisecond"), N_ ("MS") },
    { "include-idle", 0, 0, G_OPTION_ARG_NONE, &cli->include_idle,
      N_ ("Count idle threads in heat tables, findings and charts too") },
    { "merge-contexts", 0, 0, G_OPTION_ARG_NONE, &transforms->merge_contexts,
      N_ ("Merge f'2 and f'caller into f") },
    { "hide-system", 0, 0, G_OPTION_ARG_NONE, &transforms->hide_system,
      N_ ("Charge system libraries to their callers") },
    { "hide-function", 0, 0, TEXTS, &transforms->hidden_functions,
      N_ ("Charge a function to its callers; repeatable"), N_ ("NAME") },
    { "hide-object", 0, 0, TEXTS, &transforms->hidden_objects,
      N_ ("Charge a library to its callers; repeatable"), N_ ("NAME") },
    { "own", 0, 0, TEXTS, &transforms->ownership.own,
      N_ ("A function, file, folder, package or object that is your code; repeatable"),
      N_ ("NAME") },
    { "library", 0, 0, TEXTS, &transforms->ownership.libraries,
      N_ ("One that is a library; repeatable"), N_ ("NAME") },
    { "focus", 0, 0, TEXTS, &transforms->focused,
      N_ ("Keep only the samples under a function; repeatable"), N_ ("NAME") },
    { "drop", 0, 0, TEXTS, &transforms->dropped,
      N_ ("Leave out the samples under a function; repeatable"), N_ ("NAME") },
    { "collapse-recursion", 0, 0, G_OPTION_ARG_NONE, &transforms->collapse_recursion,
      N_ ("Continue a recursion from its outer frame") },
    { "show-inlined", 0, 0, TEXT, &given.inlined,
      N_ ("Which inlined code has functions and lines of its own"), "own|all|none" },
    { "absolute", 0, 0, G_OPTION_ARG_NONE, &cli->absolute,
      N_ ("Show costs instead of shares in charts and heat tables") },
    { "full-names", 0, 0, G_OPTION_ARG_NONE, &cli->full_names,
      N_ ("Do not shorten the names of functions") },
    { "remarks", 0, 0, TEXTS, &given.recipe.build_logs,
      N_ ("A build log with the compiler’s remarks; repeatable"), N_ ("FILE") },
    { "source-dir", 0, 0, TEXTS, &given.recipe.source_dirs,
      N_ ("Where to look for sources; repeatable"), N_ ("DIR") },
    { 0 },
  };

  if (flags & HL_CLI_NEEDS_OUTPUT)
    add_group (context, output);
  if (flags & HL_CLI_TAKES_FUNCTION)
    add_group (context, function);
  if (flags & HL_CLI_TAKES_BASE)
    add_group (context, base);
  add_group (context, formats);
  add_group (context, common);
  for (const HlSideKind *const *kind = hl_formats_list_side_kinds (); *kind != NULL; kind++)
    add_group (context, (const GOptionEntry[]){ { (*kind)->option, 0, G_OPTION_FLAG_FILENAME,
                                                  G_OPTION_ARG_CALLBACK, on_side_file,
                                                  (*kind)->help, (*kind)->argument },
                                                { 0 } });
}

static gboolean
parse_number (const char *option,
              const char *text,
              guint64 least,
              guint64 most,
              guint64 *number,
              GError **error)
{
  g_autofree char *range
      = g_strdup_printf ("%" G_GUINT64_FORMAT "–%" G_GUINT64_FORMAT, least, most);

  if (g_ascii_string_to_unsigned (text, 10, least, most, number, NULL))
    return TRUE;
  if (most < G_MAXUINT32)
    g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("%s takes a number in the range %s, not “%s”"),
                 option, range, text);
  else
    g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("%s takes a whole number, not “%s”"), option,
                 text);
  return FALSE;
}

static gboolean
parse_time (const char *option, const char *text, guint64 *time, GError **error)
{
  if (text == NULL)
    return TRUE;
  if (!parse_number (option, text, 0, G_MAXUINT64, time, error))
    return FALSE;
  *time = hl_cost_multiply (*time, NANOSECONDS_PER_MS);
  return TRUE;
}

static gboolean
fail_usage (const char *message, GError **error)
{
  g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE, message);
  return FALSE;
}

static gboolean
check_formulas (GError **error)
{
  for (char **definition = given.recipe.options.formulas; definition != NULL && *definition != NULL;
       definition++)
    {
      g_autoptr (GError) cause = NULL;
      g_autoptr (HlFormula) formula = hl_formula_parse (*definition, &cause);

      if (formula == NULL)
        {
          g_set_error (error, HL_ERROR, HL_ERROR_USAGE, "--define: %s", cause->message);
          return FALSE;
        }
    }
  return TRUE;
}

static void
make_valid (char **names)
{
  for (; names != NULL && *names != NULL; names++)
    {
      g_autofree char *bytes = *names;

      *names = g_utf8_make_valid (bytes, -1);
    }
}

static gboolean
has_times (const GivenFilter *filter)
{
  return filter->from != NULL || filter->to != NULL;
}

static gboolean
check_comparison (HlViewOptions *view_options, GError **error)
{
  HlFilter baseline = view_options->filter;
  char *end = NULL;

  if (given.growth != NULL
      && ((view_options->growth = g_ascii_strtod (given.growth, &end)) <= 1 || *end != '\0'
          || !isfinite (view_options->growth)))
    return fail_usage (_ ("--growth takes a factor above 1, such as 4"), error);
  if (!has_times (&given.baseline) && given.baseline.threads == NULL
      && given.baseline.parts == NULL)
    return TRUE;
  if (given.bases != NULL)
    return fail_usage (
        _ ("--base-thread, --base-part, --base-from and --base-to compare within one "
           "run, so they do not go with --base"),
        error);
  if (has_times (&given.baseline))
    baseline = (HlFilter)HL_FILTER_INIT;
  if (!parse_time ("--base-from", given.baseline.from, &baseline.from, error)
      || !parse_time ("--base-to", given.baseline.to, &baseline.to, error))
    return FALSE;
  hl_view_options_set_baseline (view_options, &baseline);
  return baseline.from < baseline.to
         || fail_usage (_ ("--base-from is not before --base-to"), error);
}

gboolean
hl_cli_options_check (HlCli *cli, HlCliFlags flags, GError **error)
{
  HlFilter *filter = &cli->view_options.filter;
  guint64 limit = 0;

  if (given.json + given.tsv + given.markdown > 1)
    return fail_usage (_ ("choose one of --json, --tsv and --markdown"), error);
  if ((flags & HL_CLI_NEEDS_OUTPUT) && cli->output == NULL)
    return fail_usage (_ ("name the file to write with -o"), error);
  if (given.inlined != NULL
      && !hl_inlined_parse (given.inlined, &cli->view_options.transforms.inlined))
    return fail_usage (_ ("--show-inlined takes own, all or none"), error);
  given.needs_base = (flags & HL_CLI_NEEDS_BASE) != 0;
  if (!parse_time ("--from", given.filter.from, &filter->from, error)
      || !parse_time ("--to", given.filter.to, &filter->to, error)
      || (given.limit != NULL
          && !parse_number ("--limit", given.limit, 0, G_MAXUINT64, &limit, error)))
    return FALSE;
  if (filter->from > filter->to)
    return fail_usage (_ ("--from is later than --to"), error);

  cli->format = given.json       ? HL_REPORT_JSON
                : given.tsv      ? HL_REPORT_TSV
                : given.markdown ? HL_REPORT_MARKDOWN
                                 : HL_REPORT_TABLE;
  cli->has_event = given.event != NULL;
  cli->has_inlined = given.inlined != NULL;
  cli->has_limit = given.limit != NULL;
  cli->limit = (guint32)MIN (limit, G_MAXUINT32);
  make_valid (cli->view_options.transforms.hidden_functions);
  make_valid (cli->view_options.transforms.hidden_objects);
  make_valid (cli->view_options.transforms.ownership.own);
  make_valid (cli->view_options.transforms.ownership.libraries);
  make_valid (cli->view_options.transforms.focused);
  make_valid (cli->view_options.transforms.dropped);
  return check_formulas (error) && check_comparison (&cli->view_options, error);
}

typedef struct
{
  gint64 next_time;
  gboolean is_shown;
} Progress;

static void
show_progress (double fraction, gpointer data)
{
  Progress *progress = data;
  gint64 now = g_get_monotonic_time ();

  if (now < progress->next_time)
    return;
  progress->next_time = now + G_USEC_PER_SEC / 10;
  progress->is_shown = TRUE;
  fputs ("\r\033[K", stderr);
  if (fraction < 0)
    fputs (_ ("Reading…"), stderr);
  else
    fprintf (stderr, _ ("Reading… %.0f %%"), fraction * 100);
}

static HlDocument *
read_document (HlCli *cli, char **paths, GError **error)
{
  Progress progress = { g_get_monotonic_time () + PROGRESS_DELAY };
  gboolean is_plain = given.bases == NULL && cli->view_options.baseline == NULL
                      && hl_transforms_equal (&cli->view_options.transforms, &(HlTransforms){ 0 });
  HlRecipe recipe = given.recipe;
  HlDocument *document;

  recipe.paths = paths;
  recipe.skips_stacks = cli->skips_stacks || (cli->needs_only_self && is_plain);
  recipe.options.wants_only_totals
      = cli->needs_only_totals && is_plain && g_strv_length (paths) == 1 && given.event == NULL;
  document = hl_document_read (&recipe, isatty (STDERR_FILENO) ? show_progress : NULL, &progress,
                               NULL, error);
  if (progress.is_shown)
    fputs ("\r\033[K", stderr);

  for (char **warning = document != NULL ? hl_document_get_profile (document)->warnings : NULL;
       warning != NULL && *warning != NULL; warning++)
    hl_cli_warn ("%s", *warning);
  return document;
}

static gboolean
choose_event (HlCli *cli, GError **error)
{
  const HlProfile *profile = cli->profile;
  g_autoptr (HlNearest) nearest = hl_nearest_new (given.event);

  cli->view_options.event = hl_profile_find_event (profile, given.event);
  if (cli->view_options.event != HL_NONE)
    return profile->events[cli->view_options.event].kind != HL_EVENT_RATIO
           || fail_usage (_ ("a ratio cannot be summed, so it cannot be the --event; “functions” "
                             "adds a column for it"),
                          error);

  for (guint32 i = 0; i < profile->n_events; i++)
    hl_nearest_offer (nearest, profile->events[i].name);
  return hl_nearest_fail (nearest, _ ("there is no event “%s”"), error);
}

static gboolean
choose_threads (HlCli *cli, char **names, HlFilter *filter, GError **error)
{
  const HlProfile *profile = cli->profile;
  const HlProfile *base = cli->base != NULL ? hl_document_get_profile (cli->base) : NULL;
  g_autoptr (HlThreadMatch) match = base != NULL ? hl_thread_match_new (profile, base) : NULL;

  if (names != NULL)
    filter->threads = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (char **name = names; name != NULL && *name != NULL; name++)
    {
      guint32 thread = hl_profile_find_thread (profile, *name);
      g_autoptr (HlNearest) nearest = hl_nearest_new (*name);

      if (thread != HL_NONE)
        {
          g_array_append_val (filter->threads, thread);
          if (base != NULL
              && hl_profile_find_thread (base, hl_thread_match_get_thread (match, *name))
                     == HL_NONE)
            hl_cli_warn (_ ("the older run has no thread that matches “%s”"), *name);
          continue;
        }
      for (guint32 i = 0; i < profile->n_threads; i++)
        hl_nearest_offer (nearest, profile->threads[i].name);
      return hl_nearest_fail (nearest, _ ("there is no thread “%s”"), error);
    }
  return TRUE;
}

static gboolean
choose_parts (HlCli *cli, char **numbers, HlFilter *filter, GError **error)
{
  if (numbers != NULL)
    filter->parts = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (char **text = numbers; text != NULL && *text != NULL; text++)
    {
      guint64 number;
      guint32 part;

      if (!parse_number ("--part", *text, 1, MAX (cli->profile->n_parts, 1), &number, error))
        return FALSE;
      part = (guint32)number - 1;
      g_array_append_val (filter->parts, part);
    }
  return TRUE;
}

static void
warn_of_unknown_terms (const HlProfile *profile)
{
  for (char **definition = given.recipe.options.formulas; definition != NULL && *definition != NULL;
       definition++)
    {
      g_autoptr (HlFormula) formula = hl_formula_parse (*definition, NULL);

      for (guint i = 0; i < formula->terms->len; i++)
        {
          const char *term = g_array_index (formula->terms, HlFormulaTerm, i).name;

          if (hl_profile_find_event (profile, term) == HL_NONE)
            hl_cli_warn (_ ("“%s” is not defined, because there is no event “%s”"), formula->name,
                         term);
        }
    }
}

static gboolean
has_code (HlDocument *document, const char *name, gboolean is_object)
{
  const HlProfile *profile = document != NULL ? hl_document_get_profile (document) : NULL;

  for (guint32 i = 0; profile != NULL && i < profile->n_functions; i++)
    {
      const HlFunction *function = &profile->functions[i];

      if (is_object ? hl_path_ends_with (function->object, name)
                    : hl_function_answers_to (function, name))
        return TRUE;
    }
  return FALSE;
}

/* No error, so that one list can serve a script for many programs. */
static void
drop_unknown_code (HlCli *cli, char **names, gboolean are_objects)
{
  char **kept = names;

  for (; names != NULL && *names != NULL; names++)
    {
      g_autofree char *name = g_steal_pointer (names);

      if (has_code (cli->document, name, are_objects) || has_code (cli->base, name, are_objects))
        *kept++ = g_steal_pointer (&name);
      else
        hl_cli_warn (_ ("there is no “%s” to hide"), name);
    }
}

static gboolean
has_fitting_code (HlDocument *document, const char *name)
{
  const HlProfile *profile = document != NULL ? hl_document_get_profile (document) : NULL;

  for (guint32 i = 0; profile != NULL && i < profile->n_functions; i++)
    if (hl_ownership_name_fits (name, &profile->functions[i]))
      return TRUE;
  /* A header may be known only by its inlined lines. */
  for (guint32 i = 0; profile != NULL && i < hl_string_table_get_size (profile->strings); i++)
    if (hl_ownership_name_fits (name, &(HlFunction){ .home = hl_profile_get_string (profile, i) }))
      return TRUE;
  return FALSE;
}

static void
check_ownership (HlCli *cli, const char *option, char **names)
{
  for (; names != NULL && *names != NULL; names++)
    {
      if (g_str_equal (*names, ".") || hl_strv_has_prefix_of (HL_STRV ("./", "../"), *names))
        {
          g_autofree char *relative = *names;

          *names = g_canonicalize_filename (relative, NULL);
        }
      if (!has_fitting_code (cli->document, *names) && !has_fitting_code (cli->base, *names))
        hl_cli_warn (_ ("%s: there is no function, file, package or object “%s”"), option, *names);
    }
}

static gboolean
check_range (const HlCli *cli, GError **error)
{
  return !hl_filter_has_time_range (&cli->view_options.filter) || cli->profile->n_events == 0
         || !hl_event_is_memory (&cli->profile->events[cli->view_options.event])
         || !hl_profile_is_timeless (cli->profile, &cli->profile->events[cli->view_options.event])
         || fail_usage (
             _ ("this event is known only for the whole run, so --from and --to do not apply"),
             error);
}

/* To focus on a misspelled name would leave nothing, and pass any gate. */
static gboolean
check_stack_filters (HlCli *cli, GError **error)
{
  const HlTransforms *transforms = &cli->view_options.transforms;

  if (hl_transforms_needs_stacks (transforms) && !hl_profile_check_stacks (cli->profile, error))
    return FALSE;
  for (char **name = transforms->dropped; name != NULL && *name != NULL; name++)
    if (!has_code (cli->document, *name, FALSE) && !has_code (cli->base, *name, FALSE))
      hl_cli_warn (_ ("there is no “%s” to drop"), *name);
  for (char **name = transforms->focused; name != NULL && *name != NULL; name++)
    if (!has_code (cli->document, *name, FALSE) && !has_code (cli->base, *name, FALSE))
      {
        g_autoptr (HlNearest) nearest = hl_nearest_new (*name);

        for (guint32 i = 0; i < cli->profile->n_functions; i++)
          hl_nearest_offer (nearest, cli->profile->functions[i].name);
        return hl_nearest_fail (nearest, _ ("there is no function “%s”"), error);
      }
  return TRUE;
}

static gboolean
choose_program (HlCli *cli, HlFilter *filter, GError **error)
{
  const HlProfile *profile = cli->profile;
  g_autoptr (HlNearest) nearest = hl_nearest_new (given.program ?: "");
  g_autofree char *own = hl_describe_program_names (profile, TRUE);
  g_autofree char *others = hl_describe_program_names (profile, FALSE);

  filter->program = g_intern_string (given.program);
  if (given.program == NULL && hl_programs_has_tools (profile))
    hl_cli_warn (
        _ ("only your own programs are counted: %s. With --program all, these are too: %s"), own,
        others);
  if (given.program == NULL || g_str_equal (given.program, HL_ALL_PROGRAMS))
    return TRUE;
  for (guint32 i = 0; i < profile->n_programs; i++)
    if (profile->programs[i].name == filter->program)
      return TRUE;
    else
      hl_nearest_offer (nearest, profile->programs[i].name);
  return hl_nearest_fail (nearest, _ ("there is no program “%s”"), error);
}

/* What the baseline leaves open is as in the filter. */
static gboolean
choose_filters (HlCli *cli, GError **error)
{
  HlFilter *filter = &cli->view_options.filter, *baseline = cli->view_options.baseline;

  if (!choose_threads (cli, given.filter.threads, filter, error)
      || !choose_parts (cli, given.filter.parts, filter, error)
      || !choose_program (cli, filter, error))
    return FALSE;
  if (baseline != NULL)
    baseline->program = filter->program;
  if (baseline != NULL && given.baseline.from != NULL && baseline->from >= cli->profile->duration)
    return fail_usage (_ ("--base-from is after the end of the run"), error);
  return baseline == NULL
         || (choose_threads (cli, given.baseline.threads ?: given.filter.threads, baseline, error)
             && choose_parts (cli, given.baseline.parts ?: given.filter.parts, baseline, error));
}

static gboolean
check_build_logs (HlCli *cli, GError **error)
{
  g_autofree char *warning = NULL;

  if (!hl_build_logs_check (hl_resolver_get_build_logs (cli->resolver), cli->profile, &warning,
                            error))
    return FALSE;
  if (warning != NULL)
    hl_cli_warn ("%s", warning);
  return TRUE;
}

gboolean
hl_cli_options_read (HlCli *cli, char **paths, GError **error)
{
  if (given.bases != NULL && (cli->base = read_document (cli, given.bases, error)) == NULL)
    return FALSE;
  cli->document = read_document (cli, paths, error);
  if (cli->document == NULL)
    return FALSE;
  cli->profile = hl_document_get_profile (cli->document);
  cli->resolver = hl_resolver_new (hl_document_get_recipe (cli->document));
  hl_view_options_set_files (&cli->view_options, hl_resolver_get_files (cli->resolver));
  if (cli->base == NULL && cli->view_options.baseline == NULL
      && (given.needs_base || given.growth != NULL)
      && (cli->base = hl_document_new_for_base (cli->document)) == NULL)
    return fail_usage (_ ("name the older run with --base"), error);
  cli->view_options.event = hl_profile_get_main_event (
      cli->profile, cli->base != NULL ? hl_document_get_profile (cli->base) : NULL);
  warn_of_unknown_terms (cli->profile);
  drop_unknown_code (cli, cli->view_options.transforms.hidden_functions, FALSE);
  drop_unknown_code (cli, cli->view_options.transforms.hidden_objects, TRUE);
  check_ownership (cli, "--own", cli->view_options.transforms.ownership.own);
  check_ownership (cli, "--library", cli->view_options.transforms.ownership.libraries);

  if ((has_times (&given.filter) || has_times (&given.baseline))
      && !hl_profile_has (cli->profile, HL_HAS_TIME) && cli->profile->n_functions > 0)
    return fail_usage (
        hl_profile_has (cli->profile, HL_HAS_ALLOCATIONS)
            ? hl_profile_get_advice (cli->profile, HL_HAS_TIME)
            : _ ("this profile has no clock, so --from and --to do not apply; choose dumps with "
                 "--part"),
        error);
  return check_build_logs (cli, error) && check_stack_filters (cli, error)
         && (given.event == NULL || choose_event (cli, error)) && check_range (cli, error)
         && choose_filters (cli, error);
}

void
hl_cli_options_clear (HlCli *cli)
{
  g_clear_object (&cli->document);
  g_clear_object (&cli->base);
  hl_view_options_clear (&cli->view_options);
  g_clear_pointer (&cli->resolver, hl_resolver_unref);
  g_free (cli->output);
  g_free (cli->function);
  g_free (cli->file);
  g_free (cli->object);
}
