#include "charts/timeline/hl-timeline-layout.h"

#include <glib/gi18n.h>
#include <math.h>

#include "charts/heat/hl-heat-layout.h"
#include "report/timeline/hl-timeline-text.h"
#include "report/hl-format.h"
#include "report/hl-site-name.h"

#define MEASURED_LANES 40
#define LIVE_LINES (HL_LIVE_SITES + 1)

double
hl_timeline_layout_get_density (const HlTimelineLayout *self, guint32 bin, HlCost cost)
{
  HlSpan span;

  if (self->timeline->axis != HL_AXIS_BLOCKS)
    return (double)cost;
  span = hl_timeline_get_bin_span (self->timeline, bin);
  return (double)cost / (double)MAX (span.end - span.start, 1);
}

static double
find_peak (const HlTimelineLayout *self, const HlTimelineLane *lane)
{
  double peak = 0;

  for (guint32 i = 0; lane->bins != NULL && i < self->timeline->n_bins; i++)
    {
      HlSpan span = self->timeline->axis == HL_AXIS_BLOCKS
                        ? hl_timeline_get_bin_span (self->timeline, i)
                        : (HlSpan){ 0, 1 };

      /* A dump of no length has no rate, and must not drown the others. */
      if (span.end > span.start)
        peak = fmax (peak, hl_timeline_layout_get_density (self, i, lane->bins[i].cost));
    }
  return peak;
}

static void
measure_labels (HlTimelineLayout *self)
{
  const HlTimeline *timeline = self->timeline;
  double width = fmax (hl_draw_measure_text (self->bold, _ ("All threads")),
                       hl_draw_measure_text (self->small, hl_timeline_get_axis_title (timeline)));

  if (timeline->running != NULL)
    {
      g_autofree char *key = hl_timeline_describe_running (timeline);

      width = fmax (width, 1.5 * self->padding + hl_draw_measure_text (self->small, key));
    }
  for (guint i = 0; i < MIN (self->lanes->len, MEASURED_LANES); i++)
    {
      const HlThread *thread
          = &timeline->projection->profile->threads[g_array_index (self->lanes, guint32, i)];
      g_auto (HlHeatLabel) label = hl_heat_label_thread (thread->name, thread->process);
      double detail = label.detail != NULL
                          ? self->padding + hl_draw_measure_text (self->small, label.detail)
                          : 0;

      width = fmax (width, hl_draw_measure_text (self->text, label.title) + detail);
    }
  for (guint i = 0; timeline->live != NULL && i < timeline->live->n_sites; i++)
    {
      g_autofree char *name = hl_site_name (timeline->projection, &timeline->live->sites[i]);

      width = fmax (width, hl_draw_measure_text (self->text, name) + 2 * self->padding);
    }
  self->natural_label_width = ceil (fmin (width, 30 * self->row_height) + 3 * self->padding);
}

HlTimelineLayout *
hl_timeline_layout_new (HlTimeline *timeline, GArray *lanes, const PangoFontDescription *font)
{
  HlTimelineLayout *self = g_new0 (HlTimelineLayout, 1);
  double line;

  self->timeline = hl_timeline_ref (timeline);
  self->lanes = timeline->projection->profile->n_threads > 0
                    ? g_array_ref (lanes)
                    : g_array_new (FALSE, FALSE, sizeof (guint32));
  self->text = hl_heat_new_text (font, 0.8, PANGO_WEIGHT_NORMAL);
  self->bold = hl_heat_new_text (font, 0.8, PANGO_WEIGHT_BOLD);
  self->small = hl_heat_new_text (font, 0.72, PANGO_WEIGHT_NORMAL);

  line = ceil (hl_draw_get_line_height (self->text));
  self->padding = round (line / 2);
  self->least_row_height
      = line - 1 + (timeline->projection->profile->n_state_tracks > 0 ? self->padding : 0);
  self->row_height = self->least_row_height + 2;
  self->axis_height = line + 4;
  self->header_height
      = self->axis_height + (timeline->live != NULL ? LIVE_LINES * line + 4 : 2 * line);
  measure_labels (self);
  self->label_width = self->natural_label_width;

  self->sum_peak = find_peak (self, &timeline->all);
  for (guint32 i = 0; i < timeline->n_lanes; i++)
    self->peak = fmax (self->peak, find_peak (self, &timeline->lanes[i]));
  return self;
}

void
hl_timeline_layout_free (HlTimelineLayout *self)
{
  g_object_unref (self->text);
  g_object_unref (self->bold);
  g_object_unref (self->small);
  g_array_unref (self->lanes);
  hl_timeline_unref (self->timeline);
  g_free (self);
}

void
hl_timeline_layout_fit (HlTimelineLayout *self, double width, double height)
{
  double room = (height - self->header_height - self->padding / 2) / MAX (self->lanes->len, 1);

  self->label_width = floor (fmin (self->natural_label_width, 0.28 * width));
  self->row_height = floor (CLAMP (room, self->least_row_height, 2 * self->least_row_height));
}

double
hl_timeline_layout_get_height (const HlTimelineLayout *self)
{
  return self->header_height + self->lanes->len * self->row_height + floor (self->padding / 2);
}

double
hl_timeline_layout_get_plot_width (const HlTimelineLayout *self, double width)
{
  return fmax (1, width - self->label_width - 1.5 * self->padding);
}

double
hl_timeline_layout_get_x (const HlTimelineLayout *self,
                          const HlTimelineViewport *viewport,
                          double position)
{
  double fraction = (position - viewport->start) / (viewport->end - viewport->start);

  /* Far outside the picture, cairo's coordinates would overflow. */
  return self->label_width
         + CLAMP (fraction, -1, 2) * hl_timeline_layout_get_plot_width (self, viewport->width);
}

double
hl_timeline_layout_get_position (const HlTimelineLayout *self,
                                 const HlTimelineViewport *viewport,
                                 double x)
{
  double fraction
      = (x - self->label_width) / hl_timeline_layout_get_plot_width (self, viewport->width);

  return viewport->start + CLAMP (fraction, 0, 1) * (viewport->end - viewport->start);
}

gboolean
hl_timeline_layout_find_spot (const HlTimelineLayout *self,
                              const HlTimelineViewport *viewport,
                              double x,
                              double y,
                              HlTimelineSpot *spot)
{
  spot->bin = hl_timeline_find_bin (
      self->timeline,
      hl_timeline_to_position (hl_timeline_layout_get_position (self, viewport, x)));
  spot->row = y < self->header_height
                  ? HL_TIMELINE_SUM
                  : (int)((y - self->header_height + viewport->scroll_y) / self->row_height);
  return y >= 0 && spot->row < (int)self->lanes->len;
}

guint32
hl_timeline_layout_get_lane (const HlTimelineLayout *self, int row)
{
  return row == HL_TIMELINE_SUM ? HL_NONE : g_array_index (self->lanes, guint32, row);
}

HlColor
hl_timeline_get_state_color (const HlPalette *palette, guint key)
{
  if (key == 1)
    return hl_color_mix (palette->background, palette->text, 0.2);
  return key == 0 ? (HlColor){ 0.0, 0.62, 0.45, 1 } : (HlColor){ 0.8, 0.47, 0.75, 1 };
}

HlColor
hl_timeline_get_stackless_color (const HlPalette *palette, guint key)
{
  return hl_color_mix (palette->background, palette->text, 0.12);
}

static HlLegend
make_live_legend (const HlTimeline *timeline)
{
  HlLegend legend = { .get_key_color = hl_timeline_get_stackless_color };

  for (guint32 i = 0; i < timeline->n_bins; i++)
    if (!timeline->live->bins[i].has_stacks && timeline->live->bins[i].total > 0)
      legend.keys[0] = _ ("snapshot without stacks");
  return legend;
}

void
hl_timeline_layout_get_legend (const HlTimelineLayout *self, HlLegend *legend)
{
  const HlTimeline *timeline = self->timeline;
  const HlEvent *event = timeline->projection->event;
  const char *name = hl_event_get_label (event);
  gboolean has_blocks = timeline->axis == HL_AXIS_BLOCKS;
  g_autofree char *width = hl_format_duration ((double)timeline->query.bin_width);

  if (timeline->live != NULL)
    {
      *legend = make_live_legend (timeline);
      return;
    }
  *legend = (HlLegend){
    .low = hl_format_count (0),
    .high = hl_format_cost_compact (event, round (self->peak * (has_blocks ? 1000 : 1))),
  };
  if (hl_profile_has (timeline->projection->profile, HL_HAS_THREAD_STATES))
    {
      for (guint key = 0; key < HL_N_STATES - HL_STATE_RUNNING; key++)
        legend->keys[key] = hl_timeline_name_state (HL_STATE_RUNNING + key);
      legend->get_key_color = hl_timeline_get_state_color;
    }
  if (timeline->axis == HL_AXIS_TIME)
    /* Translators: an event and a duration, as in "samples per 500 ms". */
    legend->title = g_strdup_printf (_ ("%s per %s"), name, width);
  else if (has_blocks)
    legend->title = g_strdup_printf (_ ("%s per 1,000 basic blocks"), name);
  else
    legend->title = g_strdup_printf (_ ("%s per dump"), name);
}
