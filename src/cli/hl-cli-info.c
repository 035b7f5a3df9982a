#include <glib/gi18n.h>

#include "analysis/hl-totals.h"
#include "cli/hl-cli.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"

static guint32
count_kept_parts (const HlProjection *projection)
{
  guint32 count = 0;

  for (guint32 i = 0; i < projection->profile->n_parts; i++)
    count += projection->kept_parts[i];
  return count;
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

static void
write_json (HlJson *json, const HlProjection *projection, const HlCost *totals)
{
  const HlProfile *profile = projection->profile;

  hl_json_text (json, "format", profile->format);
  hl_json_text (json, "command", profile->command);
  hl_json_begin_array (json, "commands");
  for (char **command = profile->commands; *command != NULL; command++)
    hl_json_text (json, NULL, *command);
  hl_json_end_array (json);
  write_event_names (json, "events", profile, 0, profile->n_recorded);
  write_event_names (json, "derived_events", profile, profile->n_recorded, profile->n_events);
  hl_json_begin_object (json, "totals");
  for (guint32 event = 0; event < profile->n_recorded; event++)
    hl_json_number (json, profile->events[event].name, totals[event]);
  hl_json_end_object (json);
  hl_json_number (json, "parts", count_kept_parts (projection));
  if (hl_profile_has (profile, HL_HAS_TIME))
    hl_json_number (json, "duration_ns", profile->duration);

  hl_json_begin_array (json, "warnings");
  for (char **warning = profile->warnings; *warning != NULL; warning++)
    {
      hl_json_begin_object (json, NULL);
      hl_json_text (json, "message", *warning);
      hl_json_end_object (json);
    }
  hl_json_end_array (json);
}

static void
add_fact (HlReport *report, const char *key, const char *name, const char *value)
{
  hl_report_text (report, key);
  hl_report_text (report, name);
  hl_report_text (report, value);
  hl_report_end_row (report);
}

static void
add_number (HlReport *report, const char *key, const char *name, guint64 number)
{
  hl_report_text (report, key);
  hl_report_text (report, name);
  hl_report_number (report, number);
  hl_report_end_row (report);
}

/* TSV is one table, so each fact is a row. */
static void
write_tsv (HlReport *report,
           const HlProjection *projection,
           const HlCost *totals,
           GArray *threads,
           const HlCost *thread_totals)
{
  static const HlColumn columns[] = { { "key" }, { "name" }, { "value" } };
  const HlProfile *profile = projection->profile;

  hl_report_begin_rows (report, NULL, columns, G_N_ELEMENTS (columns));
  add_fact (report, "format", NULL, profile->format);
  add_fact (report, "command", NULL, profile->command);
  add_number (report, "parts", NULL, count_kept_parts (projection));
  for (guint32 event = 0; event < profile->n_recorded; event++)
    add_number (report, "total", profile->events[event].name, totals[event]);
  for (guint i = 0; i < threads->len; i++)
    add_number (report, "thread", profile->threads[g_array_index (threads, guint32, i)].name,
                thread_totals[g_array_index (threads, guint32, i)]);
  for (char **warning = profile->warnings; *warning != NULL; warning++)
    add_fact (report, "warning", NULL, *warning);
  hl_report_end_rows (report);
}

static void
write_for_people (HlReport *report, const HlProjection *projection, const HlCost *totals)
{
  static const HlColumn columns[] = { { NULL, N_ ("Event") },
                                      { NULL, N_ ("Cost"), TRUE },
                                      { NULL, "", TRUE },
                                      { NULL, N_ ("Meaning") },
                                      { NULL, N_ ("Formula") } };
  const HlProfile *profile = projection->profile;
  g_autofree char *duration = hl_format_duration ((double)hl_projection_get_duration (projection));
  g_autofree char *parts = hl_format_count (count_kept_parts (projection));

  hl_report_say (report, _ ("Format: %s"), profile->title);
  for (char **command = profile->commands; *command != NULL; command++)
    hl_report_say (report, _ ("Command: %s"), *command);
  if (hl_profile_has (profile, HL_HAS_TIME))
    hl_report_say (report, _ ("Duration: %s"), duration);
  hl_report_say (report, _ ("Parts: %s"), parts);
  hl_report_say (report, "%s", "");

  hl_report_begin_rows (report, NULL, columns, G_N_ELEMENTS (columns));
  for (guint32 i = 0; i < profile->n_events; i++)
    {
      const HlEvent *event = &profile->events[i];

      hl_report_text (report, event->name);
      if (event->kind == HL_EVENT_RATIO)
        hl_report_double (report,
                          (double)totals[event->numerator] / (double)totals[event->denominator]);
      else
        hl_report_number (report, totals[i]);
      hl_report_take_text (report, event->unit != HL_UNIT_COUNT && event->kind != HL_EVENT_RATIO
                                       ? hl_format_cost (event, totals[i])
                                       : NULL);
      hl_report_text (report, event->long_name);
      hl_report_text (report, event->formula);
      hl_report_end_row (report);
    }
  hl_report_end_rows (report);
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
write_threads (HlCli *cli,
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

static gboolean
run (HlCli *cli, GError **error)
{
  g_autoptr (HlProjection) projection = hl_cli_project (cli, error);
  g_autoptr (HlReport) report = NULL;
  g_autofree HlCost *totals = NULL;
  g_autofree HlCost *thread_totals = NULL;
  g_autofree guint8 *is_present = NULL;
  g_autoptr (GArray) threads = NULL;

  if (projection == NULL)
    return FALSE;
  totals = hl_projection_sum_events (projection, NULL);
  thread_totals = hl_projection_sum_threads (projection, &is_present, NULL);
  threads = hl_sort_threads (cli->profile, thread_totals, is_present);

  report = hl_report_new (cli->format);
  if (cli->format == HL_REPORT_TSV)
    write_tsv (report, projection, totals, threads, thread_totals);
  else if (cli->format == HL_REPORT_JSON)
    write_json (hl_report_get_json (report), projection, totals);
  else
    write_for_people (report, projection, totals);

  if (cli->format == HL_REPORT_JSON || (hl_report_is_for_people (report) && threads->len > 0))
    write_threads (cli, report, projection, threads, thread_totals);
  return TRUE;
}

const HlCliCommand hl_cli_info_command
    = { "info", N_ ("The format, events, totals and threads"), .run = run };
