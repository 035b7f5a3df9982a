#include <glib/gi18n.h>

#include "analysis/hl-totals.h"
#include "cli/hl-cli.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"

/* Each fact is written by one function, for all formats. TSV is one table with a row for each. */
typedef struct
{
  HlCli *cli;
  const HlProjection *projection;
  HlReport *report;
  HlJson *json; /* NULL in the other formats */
} Info;

static void
add_text (const Info *info, const char *key, const char *text)
{
  if (info->json != NULL)
    hl_json_text (info->json, key, text);
  else if (info->cli->format == HL_REPORT_TSV)
    {
      hl_report_text (info->report, key);
      hl_report_text (info->report, NULL);
      hl_report_text (info->report, text);
      hl_report_end_row (info->report);
    }
}

/* NAME tells it from others of its KEY, and may be NULL. */
static void
add_number (const Info *info, const char *key, const char *name, guint64 number)
{
  if (info->json != NULL)
    hl_json_number (info->json, name != NULL ? name : key, number);
  else if (info->cli->format == HL_REPORT_TSV)
    {
      hl_report_text (info->report, key);
      hl_report_text (info->report, name);
      hl_report_number (info->report, number);
      hl_report_end_row (info->report);
    }
}

static void
write_origin (const Info *info)
{
  const HlProfile *profile = info->projection->profile;

  add_text (info, "format", profile->format);
  hl_report_say (info->report, _ ("Format: %s"), profile->title);
  add_text (info, "command", profile->command);
  if (info->json != NULL)
    hl_json_begin_array (info->json, "commands");
  for (char **command = profile->commands; *command != NULL; command++)
    if (info->json != NULL)
      hl_json_text (info->json, NULL, *command);
    else
      hl_report_say (info->report, _ ("Command: %s"), *command);
  if (info->json != NULL)
    hl_json_end_array (info->json);
}

static void
write_duration (const Info *info)
{
  g_autofree char *duration = NULL;

  if (!hl_profile_has (info->projection->profile, HL_HAS_TIME))
    return;
  duration = hl_format_duration ((double)hl_projection_get_duration (info->projection));
  add_number (info, "duration_ns", NULL, info->projection->profile->duration);
  hl_report_say (info->report, _ ("Duration: %s"), duration);
}

static void
write_parts (const Info *info)
{
  g_autofree char *parts = NULL;
  guint32 count = 0;

  for (guint32 i = 0; i < info->projection->profile->n_parts; i++)
    count += info->projection->kept_parts[i];
  parts = hl_format_count (count);
  add_number (info, "parts", NULL, count);
  hl_report_say (info->report, _ ("Parts: %s"), parts);
}

static void
write_event_names (
    HlJson *json, const char *key, const HlProfile *profile, guint32 first, guint32 end)
{
  hl_json_begin_array (json, key);
  for (guint32 event = first; event < end; event++)
    hl_json_text (json, NULL, profile->events[event].name);
  hl_json_end_array (json);
}

static gboolean
is_known (const HlProjection *projection, guint32 event)
{
  return !hl_filter_has_time_range (&projection->view_options.filter)
         || !hl_event_is_memory (&projection->profile->events[event])
         || !hl_profile_is_timeless (projection->profile, &projection->profile->events[event]);
}

static void
write_event_table (HlReport *report, const HlProjection *projection, const HlCost *totals)
{
  const HlProfile *profile = projection->profile;
  static const HlColumn columns[] = { { NULL, N_ ("Event") },
                                      { NULL, N_ ("Cost"), TRUE },
                                      { NULL, "", TRUE },
                                      { NULL, N_ ("Meaning") },
                                      { NULL, N_ ("Formula") } };

  hl_report_say (report, "%s", "");
  hl_report_begin_rows (report, NULL, columns, G_N_ELEMENTS (columns));
  for (guint32 i = 0; i < profile->n_events; i++)
    {
      const HlEvent *event = &profile->events[i];

      if (!is_known (projection, i))
        continue;
      hl_report_text (report, event->name);
      if (event->kind == HL_EVENT_RATIO)
        hl_report_double (report,
                          (double)totals[event->numerator] / (double)totals[event->denominator]);
      else if (event->shares_time && totals[i] == 0)
        hl_report_text (report, NULL);
      else
        hl_report_number (report, totals[i]);
      hl_report_take_text (report, event->unit != HL_UNIT_COUNT && event->kind != HL_EVENT_RATIO
                                           && !(event->shares_time && totals[i] == 0)
                                       ? hl_format_cost (event, totals[i])
                                       : NULL);
      hl_report_text (report, g_str_equal (hl_event_get_label (event), event->name)
                                  ? NULL
                                  : hl_event_get_label (event));
      hl_report_text (report, event->formula);
      hl_report_end_row (report);
    }
  hl_report_end_rows (report);
}

static void
write_events (const Info *info)
{
  const HlProfile *profile = info->projection->profile;
  g_autofree HlCost *totals = hl_projection_sum_events (info->projection, NULL);

  if (hl_report_is_for_people (info->report))
    write_event_table (info->report, info->projection, totals);
  if (info->json != NULL)
    {
      write_event_names (info->json, "events", profile, 0, profile->n_recorded);
      write_event_names (info->json, "derived_events", profile, profile->n_recorded,
                         profile->n_events);
      hl_json_begin_object (info->json, "totals");
    }
  for (guint32 event = 0; event < profile->n_recorded; event++)
    if (is_known (info->projection, event))
      add_number (info, "total", profile->events[event].name, totals[event]);
    else if (info->json != NULL)
      hl_json_text (info->json, profile->events[event].name, NULL);
  if (info->json != NULL)
    hl_json_end_object (info->json);
}

static void
write_warnings (const Info *info)
{
  static const HlColumn columns[] = { { "message" } };

  if (info->json != NULL)
    hl_report_begin_rows (info->report, "warnings", columns, G_N_ELEMENTS (columns));
  for (char **warning = info->projection->profile->warnings; *warning != NULL; warning++)
    if (info->json != NULL)
      {
        hl_report_text (info->report, *warning);
        hl_report_end_row (info->report);
      }
    else
      add_text (info, "warning", *warning);
  if (info->json != NULL)
    hl_report_end_rows (info->report);
}

static void
write_times (HlReport *report, const HlProjection *projection, guint32 thread)
{
  guint64 times[HL_N_STATES];
  gboolean is_known = hl_projection_sum_states (projection, thread, times);
  guint64 sums[] = { times[HL_STATE_RUNNING], times[HL_STATE_BLOCKED] };

  for (gsize i = 0; i < G_N_ELEMENTS (sums); i++)
    if (!is_known)
      hl_report_text (report, NULL);
    else if (hl_report_is_for_people (report))
      hl_report_take_text (report, hl_format_duration ((double)sums[i]));
    else
      hl_report_number (report, sums[i]);
}

static void
write_thread_table (HlCli *cli,
                    HlReport *report,
                    const HlProjection *projection,
                    GArray *threads,
                    const HlCost *totals)
{
  static const HlColumn columns[] = { { "name", N_ ("Thread") },
                                      { "total", N_ ("Cost"), TRUE },
                                      { NULL, "", TRUE },
                                      { "idle", N_ ("Idle") },
                                      { "running", N_ ("Running"), TRUE },
                                      { "waiting", N_ ("Waiting"), TRUE } };

  hl_report_say (report, "%s", "");
  hl_report_begin_rows (report, "threads", columns, G_N_ELEMENTS (columns));
  for (guint i = 0; i < hl_cli_count_rows (cli, threads->len); i++)
    {
      guint32 thread = g_array_index (threads, guint32, i);

      hl_report_text (report, cli->profile->threads[thread].name);
      hl_report_number (report, totals[thread]);
      hl_report_take_text (report, hl_format_value (projection, totals[thread], TRUE));
      hl_report_boolean (report, cli->profile->threads[thread].is_idle);
      write_times (report, projection, thread);
      hl_report_end_row (report);
    }
  hl_report_end_rows (report);
  hl_cli_mention_rest (cli, report, threads->len);
}

static void
write_threads (const Info *info)
{
  const HlProfile *profile = info->projection->profile;
  g_autofree guint8 *is_present = NULL;
  g_autofree HlCost *totals = hl_projection_sum_threads (info->projection, &is_present, NULL);
  g_autoptr (GArray) threads = hl_sort_threads (profile, totals, is_present);

  if (info->cli->format == HL_REPORT_TSV)
    for (guint i = 0; i < threads->len; i++)
      {
        guint32 thread = g_array_index (threads, guint32, i);

        add_number (info, "thread", profile->threads[thread].name, totals[thread]);
      }
  else if (info->json != NULL || threads->len > 0)
    write_thread_table (info->cli, info->report, info->projection, threads, totals);
}

/* Each with the cost that --program would give it. */
static void
write_programs (const Info *info)
{
  static const HlColumn columns[]
      = { { "name", N_ ("Program") }, { "total", N_ ("Cost"), TRUE }, { "own", N_ ("Yours") } };
  HlCli *cli = info->cli;
  HlFilter *filter = &cli->view_options.filter;
  const char *chosen = filter->program;

  if (cli->profile->n_programs < 2)
    return;
  hl_report_say (info->report, "%s", "");
  hl_report_begin_rows (info->report, "programs", columns, G_N_ELEMENTS (columns));
  for (guint32 i = 0; i < hl_cli_count_rows (cli, cli->profile->n_programs); i++)
    {
      g_autoptr (HlProjection) alone = NULL;

      filter->program = cli->profile->programs[i].name;
      alone = hl_cli_project (cli, NULL);
      hl_report_text (info->report, filter->program);
      hl_report_number (info->report, alone != NULL ? alone->total : 0);
      hl_report_boolean (info->report, cli->profile->programs[i].is_own);
      hl_report_end_row (info->report);
    }
  filter->program = chosen;
  hl_report_end_rows (info->report);
  hl_cli_mention_rest (cli, info->report, cli->profile->n_programs);
}

typedef void (*WriteFact) (const Info *info);

/* The facts that FORMAT has, in its order. */
static const WriteFact *
list_facts (HlReportFormat format)
{
  static const WriteFact json[] = { write_origin,   write_events,  write_parts,    write_duration,
                                    write_warnings, write_threads, write_programs, NULL };
  static const WriteFact tsv[]
      = { write_origin, write_parts, write_events, write_threads, write_warnings, NULL };
  static const WriteFact people[] = { write_origin,   write_duration, write_parts, write_events,
                                      write_programs, write_threads,  NULL };

  if (format == HL_REPORT_JSON)
    return json;
  return format == HL_REPORT_TSV ? tsv : people;
}

static gboolean
run (HlCli *cli, GError **error)
{
  static const HlColumn tsv_columns[] = { { "key" }, { "name" }, { "value" } };
  g_autoptr (HlProjection) projection = hl_cli_project (cli, error);
  g_autoptr (HlReport) report = NULL;
  Info info;

  if (projection == NULL)
    return FALSE;
  report = hl_report_new (cli->format);
  info = (Info){ cli, projection, report, hl_report_get_json (report) };

  if (cli->format == HL_REPORT_TSV)
    hl_report_begin_rows (report, NULL, tsv_columns, G_N_ELEMENTS (tsv_columns));
  for (const WriteFact *write_fact = list_facts (cli->format); *write_fact != NULL; write_fact++)
    (*write_fact) (&info);
  if (cli->format == HL_REPORT_TSV)
    hl_report_end_rows (report);
  return TRUE;
}

static gboolean
check (HlCli *cli, GError **error)
{
  cli->skips_stacks = !hl_transforms_needs_stacks (&cli->view_options.transforms);
  return TRUE;
}

const HlCliCommand hl_cli_info_command
    = { "info", N_ ("The format, events, totals and threads"), .check = check, .run = run };
