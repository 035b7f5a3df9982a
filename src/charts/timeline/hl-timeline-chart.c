#include "charts/timeline/hl-timeline-chart.h"

#include <glib/gi18n.h>

#include "report/hl-format.h"
#include "profile/hl-short-names.h"

#define PLOT_WIDTH 960
#define MAX_LANES 128

struct _HlTimelineChart
{
  HlChart parent_instance;

  HlTimeline *timeline;
  GArray *lanes;
  HlSpan span;
  HlFilter filter;
};

G_DEFINE_FINAL_TYPE (HlTimelineChart, hl_timeline_chart, HL_TYPE_CHART)

/* A layout belongs to one thread, so each use makes its own. */
static HlTimelineLayout *
lay_out (HlTimelineChart *self, HlTimelineViewport *viewport)
{
  HlTimelineLayout *layout = hl_timeline_layout_new (self->timeline, self->lanes, NULL);

  if (self->lanes->len <= MAX_LANES / 4)
    layout->row_height += layout->padding;
  if (self->timeline->live != NULL)
    layout->header_height *= 2;
  *viewport = (HlTimelineViewport){
    .width = layout->label_width + PLOT_WIDTH,
    .height = hl_timeline_layout_get_height (layout),
    .start = (double)self->span.start,
    .end = (double)self->span.end,
    .filter = &self->filter,
  };
  return layout;
}

static void
hl_timeline_chart_measure (HlChart *chart, double *width, double *height)
{
  HlTimelineViewport viewport;

  hl_timeline_layout_free (lay_out (HL_TIMELINE_CHART (chart), &viewport));
  *width = viewport.width;
  *height = viewport.height;
}

static void
hl_timeline_chart_paint (HlChart *chart, cairo_t *cr, const HlPalette *palette)
{
  HlTimelineViewport viewport;
  g_autoptr (HlTimelineLayout) layout = lay_out (HL_TIMELINE_CHART (chart), &viewport);

  hl_timeline_layout_paint (layout, &viewport, cr, palette);
}

static void
hl_timeline_chart_finalize (GObject *object)
{
  HlTimelineChart *self = HL_TIMELINE_CHART (object);

  hl_timeline_unref (self->timeline);
  g_array_unref (self->lanes);
  hl_filter_clear (&self->filter);
  G_OBJECT_CLASS (hl_timeline_chart_parent_class)->finalize (object);
}

static void
hl_timeline_chart_class_init (HlTimelineChartClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_timeline_chart_finalize;
  HL_CHART_CLASS (klass)->measure = hl_timeline_chart_measure;
  HL_CHART_CLASS (klass)->paint = hl_timeline_chart_paint;
}

static void
hl_timeline_chart_init (HlTimelineChart *self)
{
}

static void
add_notes (HlTimelineChart *self, guint n_lanes)
{
  const HlTimeline *timeline = self->timeline;

  if (timeline->query.function != HL_NONE)
    {
      g_autofree char *name
          = hl_function_get_short_name (&timeline->projection->functions[timeline->query.function]);
      g_autofree char *note = g_strdup_printf (_ ("Blue marks the self cost of %s."), name);

      hl_chart_add_note (HL_CHART (self), note);
    }
  if (n_lanes > self->lanes->len)
    {
      g_autofree char *count = hl_format_count (n_lanes);
      g_autofree char *note = g_strdup_printf (
          _ ("Cut to the busiest %u of %s threads; the bars on top sum them all."),
          self->lanes->len, count);

      hl_chart_add_note (HL_CHART (self), note);
    }
  if (timeline->projection->base != NULL)
    hl_chart_add_note (HL_CHART (self), _ ("The timeline is of the newer run alone."));
}

HlChart *
hl_timeline_chart_new (HlTimeline *timeline,
                       const GArray *lanes,
                       HlSpan span,
                       HlProjection *projection)
{
  HlTimelineChart *self = g_object_new (HL_TYPE_TIMELINE_CHART, NULL);
  g_autoptr (HlTimelineLayout) layout = NULL;
  HlTimelineViewport viewport;
  HlLegend legend;

  self->timeline = hl_timeline_ref (timeline);
  self->lanes = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint32)), lanes->data,
                                     MIN (lanes->len, MAX_LANES));
  self->span = span;
  hl_filter_copy (&self->filter, &projection->view_options.filter);

  hl_chart_set_caption (HL_CHART (self), _ ("Timeline"), projection);
  layout = lay_out (self, &viewport);
  hl_timeline_layout_get_legend (layout, &legend);
  hl_chart_set_legend (HL_CHART (self), &legend);
  hl_legend_clear (&legend);
  add_notes (self, lanes->len);
  return HL_CHART (self);
}
