#include "charts/timeline/hl-live-paint.h"

#include <glib/gi18n.h>
#include <math.h>

#include "report/hl-format.h"
#include "report/hl-site-name.h"

#define MARK_SIZE 4.0
#define TINT 0.8

/* Grey is for all other sites. */
static HlColor
get_color (const HlLivePainter *self, guint site)
{
  static const guint hues[HL_LIVE_SITES] = { 0, 1, 2, 4, 7 };

  return site < self->layout->timeline->live->n_sites
             ? hl_palette_tint (self->palette, hues[site], TINT)
             : hl_color_mix (self->palette->background, self->palette->text, 0.35);
}

/* Above the highest bin there is a line of text, for the peak. */
static double
get_y (const HlLivePainter *self, HlCost bytes)
{
  const HlTimelineLayout *layout = self->layout;
  double bottom = layout->header_height - 2;
  double room = bottom - layout->axis_height - ceil (hl_draw_get_line_height (layout->bold));

  return round (bottom - room * hl_share (bytes, layout->timeline->live->highest));
}

static void
fill (
    const HlLivePainter *self, double left, double right, double top, double bottom, HlColor color)
{
  if (bottom <= top)
    return;
  hl_draw_set_color (self->cr, color);
  cairo_rectangle (self->cr, left, top, right - left, bottom - top);
  cairo_fill (self->cr);
}

void
hl_live_paint_key (const HlLivePainter *self)
{
  const HlTimelineLayout *layout = self->layout;
  const HlLiveBytes *live = layout->timeline->live;
  double line = ceil (hl_draw_get_line_height (layout->text)), size = layout->padding + 1;
  double left = round (1.5 * layout->padding), x = left + size + floor (0.7 * layout->padding);

  for (guint i = 0; i <= live->n_sites; i++)
    {
      g_autofree char *name = i < live->n_sites
                                  ? hl_site_name (layout->timeline->projection, &live->sites[i])
                                  : g_strdup (_ ("Others"));
      double y = layout->header_height - 2 - (i + 1) * line, top = round (y + (line - size) / 2);

      fill (self, left, left + size, top, top + size, get_color (self, i));
      hl_draw_set_color (self->cr,
                         i < live->n_sites ? self->palette->text : self->palette->dim_text);
      hl_draw_text (self->cr, layout->text, name, x, y,
                    layout->label_width - layout->padding / 2 - x, PANGO_ALIGN_LEFT);
    }
}

void
hl_live_paint_bin (const HlLivePainter *self, const HlLiveBin *bin, double left, double right)
{
  guint n_sites = self->layout->timeline->live->n_sites;
  HlCost below = 0;

  for (guint i = 0; i < n_sites; below += bin->sites[i++])
    fill (self, left, right, get_y (self, below + bin->sites[i]), get_y (self, below),
          get_color (self, i));
  fill (self, left, right, get_y (self, bin->total), get_y (self, below),
        bin->has_stacks ? get_color (self, n_sites)
                        : hl_timeline_get_stackless_color (self->palette, 0));
}

void
hl_live_paint_peak (const HlLivePainter *self, double x, double left, double right)
{
  const HlTimelineLayout *layout = self->layout;
  const HlTimeline *timeline = layout->timeline;
  g_autofree char *bytes = hl_format_cost (timeline->projection->event, timeline->live->peak);
  const HlProfile *profile = timeline->projection->profile;
  g_autofree char *text
      = profile->n_parts > 1
            /* Translators: one of several files, and a size */
            ? g_strdup_printf (_ ("Peak of %s alone: %s"),
                               profile->parts[timeline->live->track->part].source, bytes)
            /* Translators: a size */
            : g_strdup_printf (_ ("Peak: %s"), bytes);
  double width = ceil (hl_draw_measure_text (layout->bold, text));
  double y = get_y (self, timeline->live->peak) - 1, gap = MARK_SIZE + layout->padding / 2;
  double text_x = x + gap + width <= right ? x + gap : fmax (left, x - gap - width);
  double text_y = fmax (layout->axis_height - 1, y - ceil (hl_draw_get_line_height (layout->bold)));

  /* The lines of the axis would run through it. */
  fill (self, text_x - 2, text_x + width + 2, text_y + 1, get_y (self, timeline->live->highest),
        self->palette->background);
  hl_draw_set_color (self->cr, self->palette->text);
  cairo_move_to (self->cr, x, y);
  cairo_rel_line_to (self->cr, -MARK_SIZE, -2 * MARK_SIZE);
  cairo_rel_line_to (self->cr, 2 * MARK_SIZE, 0);
  cairo_fill (self->cr);
  hl_draw_text (self->cr, layout->bold, text, text_x, text_y, width + 1, PANGO_ALIGN_LEFT);
}
