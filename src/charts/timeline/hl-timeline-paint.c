#include "charts/timeline/hl-timeline-layout.h"

#include <glib/gi18n.h>
#include <math.h>

#include "charts/timeline/hl-live-paint.h"
#include "report/heat/hl-heat-text.h"
#include "report/timeline/hl-timeline-text.h"

#define LEAST_LEVEL 0.06
#define FADE 0.7
/* Shares of a strip. The rest always shows its heat. */
#define MARKED_HEIGHT 0.35
#define STATES_HEIGHT 0.33

typedef struct
{
  const HlTimelineLayout *layout;
  const HlTimeline *timeline;
  const HlTimelineViewport *viewport;
  const HlPalette *palette;
  cairo_t *cr;
  double left; /* of the plot */
  double right;
  double bottom;
  guint32 first_bin;
  guint32 last_bin;
} Painter;

typedef struct
{
  double left;
  double right;
} Extent;

static void
fill (const Painter *self, Extent extent, double y, double height, HlColor color)
{
  hl_draw_set_color (self->cr, color);
  cairo_rectangle (self->cr, extent.left, y, extent.right - extent.left, height);
  cairo_fill (self->cr);
}

/* On whole pixels, so that neighbours leave no seam, and never outside the plot. */
static double
get_x (const Painter *self, guint64 position)
{
  double x = hl_timeline_layout_get_x (self->layout, self->viewport, (double)position);

  return CLAMP (round (x), self->left, self->right);
}

static Extent
get_extent (const Painter *self, guint32 first, guint32 last)
{
  return (Extent){ get_x (self, hl_timeline_get_bin_span (self->timeline, first).start),
                   get_x (self, hl_timeline_get_bin_span (self->timeline, last).end) };
}

/* Wide dumps are parted by a gap, and the narrowest still gets a pixel. */
static Extent
get_bin_extent (const Painter *self, guint32 bin)
{
  Extent extent = get_extent (self, bin, bin);

  if (self->timeline->axis != HL_AXIS_TIME && extent.right - extent.left > 6)
    extent.right--;
  extent.right = fmax (extent.right, extent.left + 1);
  return extent;
}

static double
get_row_y (const Painter *self, int row)
{
  return self->layout->header_height + row * self->layout->row_height - self->viewport->scroll_y;
}

static void
write_at (const Painter *self,
          PangoLayout *layout,
          const char *text,
          double x,
          double middle,
          HlColor color)
{
  double room = self->left - self->layout->padding - x;

  hl_draw_set_color (self->cr, color);
  hl_draw_text (self->cr, layout, text, x, round (middle - hl_draw_get_line_height (layout) / 2),
                room, PANGO_ALIGN_LEFT);
}

static void
paint_label (const Painter *self, const HlThread *thread, double middle)
{
  const HlTimelineLayout *layout = self->layout;
  g_auto (HlHeatLabel) label = hl_heat_label_thread (thread->name, thread->process);
  double x = 1.5 * layout->padding;

  write_at (self, layout->text, label.title, x, middle, self->palette->text);
  x += hl_draw_measure_text (layout->text, label.title) + layout->padding;
  if (label.detail != NULL && self->left - x > 6 * layout->padding)
    write_at (self, layout->small, label.detail, x, middle, self->palette->dim_text);
}

static void
add_title (const Painter *self, int row, guint32 bin, double y, double height)
{
  Extent extent = get_bin_extent (self, bin);

  HL_SVG_TITLE (self->cr,
                ((cairo_rectangle_t){ extent.left, y, extent.right - extent.left, height }),
                hl_timeline_describe_bin (
                    self->timeline, hl_timeline_layout_get_lane (self->layout, row), bin, NULL));
}

/* A bin has the mean of its states' colours. */
static void
paint_states (const Painter *self, const HlTimelineLane *lane, double y, double height)
{
  for (guint32 i = self->first_bin; i <= self->last_bin; i++)
    {
      HlColor color = self->palette->background;
      guint64 sum = 0;

      for (HlThreadState state = HL_STATE_RUNNING; state < HL_N_STATES; state++)
        {
          sum += lane->states[i][state];
          color = hl_color_mix (
              color, hl_timeline_get_state_color (self->palette, state - HL_STATE_RUNNING),
              hl_share (lane->states[i][state], sum));
        }
      if (sum > 0)
        fill (self, get_bin_extent (self, i), y, height, color);
    }
}

static void
paint_strip (const Painter *self, int row)
{
  const HlTimelineLayout *layout = self->layout;
  const HlTimelineLane *lane = &self->timeline->lanes[hl_timeline_layout_get_lane (layout, row)];
  const HlProfile *profile = self->timeline->projection->profile;
  const HlTimelineSpot *hover = self->viewport->hover;
  double y = get_row_y (self, row) + 1, height = layout->row_height - 1;
  double band = lane->states != NULL ? round (STATES_HEIGHT * height) : 0;

  if (hover != NULL && hover->row == row)
    fill (self, (Extent){ 0, self->left }, y, height,
          hl_color_with_alpha (self->palette->text, 0.06));
  paint_label (self, &profile->threads[lane->thread], y + height / 2);
  fill (self, (Extent){ self->left, self->right }, y, height,
        hl_color_mix (self->palette->background, self->palette->surface, 0.6));

  for (guint32 i = self->first_bin; lane->bins != NULL && i <= self->last_bin; i++)
    {
      HlTimelineBin bin = lane->bins[i];
      double level = fmin (1, hl_timeline_layout_get_density (layout, i, bin.cost) / layout->peak);
      double marked
          = ceil (hl_share (bin.marked, bin.cost) * floor (MARKED_HEIGHT * (height - band)));

      if (bin.cost == 0)
        continue;
      add_title (self, row, i, y, height);
      fill (self, get_bin_extent (self, i), y + band, height - band,
            hl_palette_heat (self->palette, LEAST_LEVEL + (1 - LEAST_LEVEL) * level));
      if (bin.marked > 0)
        fill (self, get_bin_extent (self, i), y + height - marked, marked, self->palette->accent);
    }

  if (lane->states != NULL)
    paint_states (self, lane, y + 1, band - 2);
  if (self->viewport->filter != NULL
      && !hl_filter_keeps_thread (self->viewport->filter, profile, lane->thread))
    fill (self, (Extent){ 0, self->right }, y, height,
          hl_color_with_alpha (self->palette->background, FADE));
}

static void
paint_strips (const Painter *self)
{
  const HlTimelineLayout *layout = self->layout;

  cairo_save (self->cr);
  cairo_rectangle (self->cr, 0, layout->header_height, self->viewport->width,
                   self->viewport->height - layout->header_height);
  cairo_clip (self->cr);
  for (int row = (int)(self->viewport->scroll_y / layout->row_height);
       row < (int)layout->lanes->len && get_row_y (self, row) < self->viewport->height; row++)
    paint_strip (self, row);
  cairo_restore (self->cr);
}

/* A line over the sum's bars, and its key under their label. */
static void
paint_running (const Painter *self, double bottom, double room)
{
  const HlTimelineLayout *layout = self->layout;
  HlColor color = hl_timeline_get_state_color (self->palette, 0);
  g_autofree char *key = hl_timeline_describe_running (self->timeline);
  double x = 1.5 * layout->padding, middle = round (bottom - room / 4) + 1;

  fill (self, (Extent){ x, x + layout->padding }, middle - 1, 2, color);
  write_at (self, layout->small, key, x + 1.5 * layout->padding, middle, self->palette->dim_text);
  cairo_new_path (self->cr);
  for (guint32 i = self->first_bin; i <= self->last_bin; i++)
    {
      Extent extent = get_extent (self, i, i);
      double y = round (bottom - room * self->timeline->running[i] / self->timeline->most_running);

      cairo_line_to (self->cr, extent.left, y);
      cairo_line_to (self->cr, extent.right, y);
    }
  /* A halo sets it off from the bars. */
  hl_draw_set_color (self->cr, self->palette->background);
  cairo_set_line_width (self->cr, 4);
  cairo_stroke_preserve (self->cr);
  hl_draw_set_color (self->cr, color);
  cairo_set_line_width (self->cr, 2);
  cairo_stroke (self->cr);
}

static void
paint_sum (const Painter *self)
{
  const HlTimelineLayout *layout = self->layout;
  double bottom = layout->header_height - 2, room = bottom - layout->axis_height - 2;
  HlColor color = hl_color_mix (self->palette->background, self->palette->text, 0.3);

  write_at (self, layout->bold, layout->lanes->len > 0 ? _ ("All threads") : _ ("All"),
            1.5 * layout->padding, bottom - room * (self->timeline->running != NULL ? 0.78 : 0.5),
            self->palette->text);
  for (guint32 i = self->first_bin; i <= self->last_bin; i++)
    {
      HlTimelineBin bin = self->timeline->all.bins[i];
      double height
          = room
            * fmin (1, hl_timeline_layout_get_density (layout, i, bin.cost) / layout->sum_peak);
      double marked = ceil (height * hl_share (bin.marked, bin.cost));

      if (bin.cost == 0)
        continue;
      add_title (self, HL_TIMELINE_SUM, i, bottom - room, room);
      fill (self, get_bin_extent (self, i), bottom - ceil (height), ceil (height), color);
      if (bin.marked > 0)
        fill (self, get_bin_extent (self, i), bottom - marked, marked, self->palette->accent);
    }
  if (self->timeline->running != NULL)
    paint_running (self, bottom, room);
}

static void
paint_live_bytes (const Painter *self)
{
  const HlTimelineLayout *layout = self->layout;
  const HlLiveBytes *live = self->timeline->live;
  HlLivePainter painter = { layout, self->cr, self->palette };
  double peak = hl_timeline_layout_get_x (layout, self->viewport, (double)live->peak_position);

  hl_live_paint_key (&painter);
  for (guint32 i = self->first_bin; i <= self->last_bin; i++)
    {
      Extent extent = get_extent (self, i, i);

      if (live->bins[i].total == 0)
        continue;
      add_title (self, HL_TIMELINE_SUM, i, layout->axis_height,
                 layout->header_height - layout->axis_height);
      hl_live_paint_bin (&painter, &live->bins[i], extent.left, extent.right);
    }
  if (peak >= self->left && peak <= self->right + 1)
    hl_live_paint_peak (&painter, round (peak), self->left, self->right);
}

static void
paint_tick (const Painter *self, guint64 position, guint64 step)
{
  const HlTimelineLayout *layout = self->layout;
  g_autofree char *text = self->timeline->axis == HL_AXIS_DUMPS
                              ? g_strdup_printf ("%" G_GUINT64_FORMAT, position + 1)
                              : hl_timeline_format_position (self->timeline, position, step);
  double x = get_x (self, position), width = hl_draw_measure_text (layout->small, text);

  if (x + width + 4 > self->viewport->width)
    return;
  fill (self, (Extent){ x, x + 1 }, 4, layout->header_height - 6, self->palette->rule);
  hl_draw_set_color (self->cr, self->palette->dim_text);
  hl_draw_text (self->cr, layout->small, text, x + 4, 3, width + 1, PANGO_ALIGN_LEFT);
}

static void
paint_axis (const Painter *self)
{
  const HlTimelineViewport *viewport = self->viewport;
  double n_ticks = fmax (1, (self->right - self->left) / (3.2 * self->layout->axis_height));
  guint64 start = hl_timeline_to_position (ceil (viewport->start));
  guint64 end = hl_timeline_to_position (viewport->end);
  guint64 step
      = hl_timeline_round_step (hl_timeline_to_position (ceil ((double)(end - start) / n_ticks)));
  g_autofree char *longest = hl_timeline_format_position (self->timeline, end, step);

  if (hl_draw_measure_text (self->layout->small, longest) > 2.8 * self->layout->axis_height)
    step = hl_timeline_round_step (hl_cost_multiply (step, 2));
  write_at (self, self->layout->small, hl_timeline_get_axis_title (self->timeline),
            1.5 * self->layout->padding, self->layout->axis_height / 2 + 1,
            self->palette->dim_text);
  for (guint64 at = hl_cost_add (start, (step - start % step) % step); at < end;
       at = hl_cost_add (at, step))
    paint_tick (self, at, step);
}

static void
fade (const Painter *self, double left, double right)
{
  fill (self, (Extent){ left, right }, self->layout->axis_height,
        self->bottom - self->layout->axis_height,
        hl_color_with_alpha (self->palette->background, FADE));
}

static void
frame_range (const Painter *self, Extent extent)
{
  if (extent.right <= extent.left)
    return;
  fill (self, extent, 0, self->layout->axis_height,
        hl_color_with_alpha (self->palette->accent, 0.2));
  fill (self, (Extent){ extent.left - 1, extent.left + 1 }, 0, self->bottom, self->palette->accent);
  fill (self, (Extent){ extent.right - 1, extent.right + 1 }, 0, self->bottom,
        self->palette->accent);
}

static void
paint_kept_spans (const Painter *self, const HlSpan *spans, guint n_spans)
{
  double x = self->left;

  for (guint i = 0; i < n_spans; i++)
    {
      fade (self, x, get_x (self, spans[i].start));
      x = get_x (self, spans[i].end);
    }
  fade (self, x, self->right);
  for (guint i = 0; i < n_spans; i++)
    frame_range (self, (Extent){ get_x (self, spans[i].start), get_x (self, spans[i].end) });
}

static void
paint_drag (const Painter *self, guint32 first, guint32 last)
{
  const HlTimelineLayout *layout = self->layout;
  HlSpan span = { hl_timeline_get_bin_span (self->timeline, first).start,
                  hl_timeline_get_bin_span (self->timeline, last).end };
  Extent extent = get_extent (self, first, last);
  g_autofree char *text = hl_timeline_can_filter (self->timeline)
                              ? hl_timeline_describe_bins (self->timeline, first, last)
                              : g_strdup (_ ("Snapshots cannot tell the peak of a range"));
  double width = ceil (hl_draw_measure_text (layout->bold, text)) + 2 * layout->padding;
  double x = fmax (0, fmin (round ((extent.left + extent.right - width) / 2), self->right - width));

  paint_kept_spans (self, &span, 1);
  hl_draw_set_color (self->cr, self->palette->accent);
  hl_draw_rounded_rectangle (self->cr, x, 0, width, layout->axis_height, 4);
  cairo_fill (self->cr);
  hl_draw_set_color (self->cr, hl_color_get_text (self->palette->accent));
  hl_draw_text (self->cr, layout->bold, text, x, 2, width, PANGO_ALIGN_CENTER);
}

static void
outline_spot (const Painter *self, const HlTimelineSpot *spot, HlColor color, double line_width)
{
  const HlTimelineLayout *layout = self->layout;
  gboolean is_sum = spot->row == HL_TIMELINE_SUM;
  double y = is_sum ? layout->axis_height : get_row_y (self, spot->row);
  double height = is_sum ? layout->header_height - y - 2 : layout->row_height;
  Extent extent;

  if (spot->bin < self->first_bin || spot->bin > self->last_bin
      || (!is_sum && y < layout->header_height - 1))
    return;
  extent = get_bin_extent (self, spot->bin);
  hl_draw_set_color (self->cr, color);
  cairo_set_line_width (self->cr, line_width);
  cairo_rectangle (self->cr, extent.left - line_width / 2, y + 1 - line_width / 2,
                   extent.right - extent.left + line_width, height - 1 + line_width);
  cairo_stroke (self->cr);
}

static void
paint_marks (const Painter *self)
{
  const HlTimelineViewport *viewport = self->viewport;
  g_autoptr (GArray) kept = viewport->filter != NULL
                                ? hl_timeline_get_kept_spans (self->timeline, viewport->filter)
                                : NULL;

  if (viewport->dragged != NULL)
    paint_drag (self, viewport->dragged[0], viewport->dragged[1]);
  else if (kept != NULL)
    paint_kept_spans (self, (const HlSpan *)kept->data, kept->len);

  if (viewport->hover != NULL && viewport->dragged == NULL)
    outline_spot (self, viewport->hover, self->palette->text, 1);
  if (viewport->cursor != NULL)
    outline_spot (self, viewport->cursor, self->palette->accent, 2);
}

void
hl_timeline_layout_paint (const HlTimelineLayout *self,
                          const HlTimelineViewport *viewport,
                          cairo_t *cr,
                          const HlPalette *palette)
{
  guint64 end = hl_timeline_to_position (ceil (viewport->end));
  Painter painter = {
    .layout = self,
    .timeline = self->timeline,
    .viewport = viewport,
    .palette = palette,
    .cr = cr,
    .left = self->label_width,
    .right = self->label_width + floor (hl_timeline_layout_get_plot_width (self, viewport->width)),
    .bottom = fmin (viewport->height, hl_timeline_layout_get_height (self)),
    .first_bin = hl_timeline_find_bin (self->timeline, hl_timeline_to_position (viewport->start)),
    .last_bin = hl_timeline_find_bin (self->timeline, MAX (end, 1) - 1),
  };

  fill (&painter, (Extent){ 0, viewport->width }, 0, viewport->height, palette->background);
  paint_axis (&painter);
  if (self->timeline->live != NULL)
    paint_live_bytes (&painter);
  else
    paint_sum (&painter);
  paint_strips (&painter);
  paint_marks (&painter);
}
