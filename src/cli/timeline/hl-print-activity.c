#include "cli/heat/hl-print.h"

#include <glib/gi18n.h>

#include "analysis/timeline/hl-timeline.h"

/* Rows are summed this many at a time, so a trace of any length prints in bounded memory. */
#define ROWS_AT_ONCE 4096
#define NS_PER_MS 1000000

typedef struct
{
  HlProjection *everything; /* with idle and unchosen threads, which are part of a row's whole */
  HlSpan span;
  guint64 period; /* of the samples, or a millisecond if they have none */
  GArray *lanes;  /* the columns */
  GPtrArray *names;
  HlJson *json;
  HlSheet sheet;
  int label_width;
  guint64 rows_left;
} Activity;

/* 0 if it has none. That of spans is only the unit of their lengths. */
static guint64
get_period (const HlProfile *profile)
{
  guint64 period = hl_timeline_get_period (profile);

  return period > 1 ? period : 0;
}

static HlTimeline *
sum_rows (Activity *self, guint64 start, guint64 width, guint32 n_rows)
{
  HlTimelineQuery query = { start, width, n_rows, HL_NONE };

  return hl_timeline_new (self->everything, &query, NULL);
}

/* Least busy first, as `analyse` has them. */
static void
choose_lanes (Activity *self, const HlTimeline *whole, const HlFilter *filter, double cutoff)
{
  const HlProfile *profile = self->everything->profile;
  g_autoptr (GArray) order = hl_timeline_order_lanes (whole);

  for (guint i = order->len; i-- > 0;)
    {
      guint32 index = g_array_index (order, guint32, i);
      const HlTimelineLane *lane = &whole->lanes[index];

      if (!hl_filter_keeps_thread (filter, profile, lane->thread)
          || lane->total < hl_heat_get_threshold (cutoff, whole->all.total))
        continue;
      g_array_append_val (self->lanes, index);
      g_ptr_array_add (self->names, (gpointer)hl_print_get_thread_name (profile, lane->thread));
    }
}

static const char *
get_label_key (const Activity *self, const HlTimeline *timeline)
{
  if (timeline->axis != HL_AXIS_TIME)
    return "dump";
  return get_period (self->everything->profile) > 0 ? "sample" : "ms";
}

static void
print_header (Activity *self, const HlTimeline *whole)
{
  HlSheet *sheet = &self->sheet;

  if (!sheet->tsv)
    hl_sheet_print_key (sheet, _ ("Thread name"), self->names, 3);
  if (sheet->tsv)
    hl_sheet_add_name (sheet, get_label_key (self, whole));
  else
    g_string_append_printf (sheet->line, "%-*s", self->label_width, get_label_key (self, whole));
  for (guint i = 0; i < self->names->len; i++)
    {
      hl_sheet_add_gap (sheet, " ");
      if (sheet->tsv)
        hl_sheet_add_name (sheet, self->names->pdata[i]);
      else
        hl_sheet_add_letters (sheet, i);
    }
  hl_sheet_add_gap (sheet, "\n");
  hl_sheet_end_line (sheet);
}

static void
print_json_header (Activity *self, const HlTimeline *whole)
{
  hl_json_text (self->json, "event", self->everything->event->name);
  hl_json_number (self->json, "samples", whole->all.total);
  hl_json_begin_array (self->json, "threads");
  for (guint i = 0; i < self->lanes->len; i++)
    {
      hl_json_begin_object (self->json, NULL);
      hl_json_text (self->json, "name", self->names->pdata[i]);
      hl_json_number (self->json, "total",
                      whole->lanes[g_array_index (self->lanes, guint32, i)].total);
      hl_json_end_object (self->json);
    }
  hl_json_end_array (self->json);
  hl_json_begin_array (self->json, "rows");
}

static void
print_row (Activity *self, const HlTimeline *timeline, guint32 bin)
{
  HlSheet *sheet = &self->sheet;
  HlCost whole = timeline->all.bins[bin].cost;
  guint64 label = timeline->axis == HL_AXIS_TIME
                      ? hl_timeline_get_bin_span (timeline, bin).start / self->period
                      : bin + 1;

  if (self->json != NULL)
    {
      hl_json_begin_object (self->json, NULL);
      hl_json_number (self->json, get_label_key (self, timeline), label);
      hl_json_number (self->json, "total", whole);
      hl_json_begin_object (self->json, "cells");
    }
  else if (sheet->tsv)
    hl_report_number (sheet->tsv, label);
  else
    g_string_append_printf (sheet->line, "%*" G_GUINT64_FORMAT, self->label_width, label);

  for (guint i = 0; i < self->lanes->len; i++)
    {
      const HlTimelineBin *bins = timeline->lanes[g_array_index (self->lanes, guint32, i)].bins;
      HlCost cost = bins != NULL ? bins[bin].cost : 0;

      if (self->json == NULL)
        {
          hl_sheet_add_gap (sheet, " ");
          hl_sheet_add_value (sheet, cost, whole);
        }
      else if (cost > 0)
        hl_json_number (self->json, self->names->pdata[i], cost);
    }

  if (self->json != NULL)
    {
      hl_json_end_object (self->json);
      hl_json_end_object (self->json);
    }
  else
    hl_sheet_end_line (sheet);
  self->rows_left--;
}

static void
print_time_rows (Activity *self, guint64 width)
{
  for (guint64 start = self->span.start;
       start < self->span.end && self->rows_left > 0 && !ferror (stdout);)
    {
      guint64 left = self->span.end - start;
      /* The last row may be short, and must not reach past --to. */
      guint64 row_width = MIN (width, left);
      guint32 n_rows = (guint32)MIN (MIN (left / row_width, ROWS_AT_ONCE), self->rows_left);
      g_autoptr (HlTimeline) timeline = sum_rows (self, start, row_width, n_rows);

      for (guint32 i = 0; i < n_rows; i++)
        print_row (self, timeline, i);
      start += n_rows * row_width;
    }
}

static void
print_dump_rows (Activity *self, const HlTimeline *timeline)
{
  g_autofree guint8 *is_kept = g_new0 (guint8, timeline->n_bins + 1);

  for (guint32 i = 0; i < self->everything->profile->n_parts; i++)
    is_kept[timeline->dumps.of_part[i]] |= self->everything->kept_parts[i];
  for (guint32 i = 0; i < timeline->n_bins && self->rows_left > 0; i++)
    if (is_kept[i])
      print_row (self, timeline, i);
}

void
hl_print_activity (
    HlCli *cli, HlProjection *projection, guint64 row_samples, double cutoff, gboolean shows_zeros)
{
  const HlFilter *filter = &projection->view_options.filter;
  HlFilter all_threads = { .parts = filter->parts, .from = filter->from, .to = filter->to };
  g_autoptr (HlProjection) everything
      = hl_projection_derive (projection, projection->view_options.event, &all_threads, NULL);
  g_autoptr (HlReport) report = hl_report_new (cli->format);
  g_autoptr (GArray) lanes = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (HlTimeline) whole = NULL;
  guint64 period = get_period (cli->profile);
  Activity self = {
    .everything = everything,
    .span = { filter->from, MAX (filter->from, MIN (filter->to, cli->profile->duration)) },
    .period = period > 0 ? period : NS_PER_MS,
    .lanes = lanes,
    .names = names,
    .json = hl_report_get_json (report),
    .rows_left = cli->has_limit ? cli->limit : G_MAXUINT64,
  };

  whole = sum_rows (&self, self.span.start, self.span.end - self.span.start, 1);
  choose_lanes (&self, whole, filter, cutoff);
  hl_sheet_init (&self.sheet, cli, shows_zeros, whole->all.total);
  self.label_width = MAX (7, snprintf (NULL, 0, "%" G_GUINT64_FORMAT, self.span.end / self.period));

  if (self.json != NULL)
    print_json_header (&self, whole);
  else
    print_header (&self, whole);

  if (whole->axis == HL_AXIS_TIME)
    print_time_rows (&self, hl_cost_multiply (row_samples, self.period));
  else
    print_dump_rows (&self, whole);

  if (self.json != NULL)
    hl_json_end_array (self.json);
  hl_sheet_clear (&self.sheet);
}
