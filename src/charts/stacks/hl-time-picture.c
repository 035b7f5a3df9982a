#include "charts/stacks/hl-time-picture.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-plain-text.h"
#include "charts/hl-plain-chart.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "report/hl-search.h"
#include "report/timeline/hl-timeline-text.h"
#include "base/hl-locale.h"

#define TEXT_SIZE 0.86
#define PADDING 4.0
#define PAUSE_PALENESS 0.22
/* In heights of a row. */
#define MIN_LABEL_WIDTH 1.8
#define TICK_DISTANCE 6.0

typedef struct
{
  const HlTimePicture *picture;
  cairo_t *cr;
  const HlPalette *palette;
  const HlTimeMarks *marks;
  PangoLayout *layout;
  GHashTable *fills; /* by function: thousands of slivers share a few */
} Painter;

double
hl_time_picture_measure_row (const HlLabelStyle *style)
{
  g_autoptr (PangoLayout) layout = hl_label_style_new_layout (style, TEXT_SIZE, FALSE);

  return ceil (hl_draw_get_line_height (layout)) + 3;
}

void
hl_time_picture_init (HlTimePicture *self,
                      HlTimeOrder *order,
                      const HlLabelStyle *style,
                      HlColorBy color_by,
                      double width)
{
  *self = (HlTimePicture){ hl_time_order_ref (order), .span = order->span, .width = width,
                           .row_height = hl_time_picture_measure_row (style) };
  hl_label_style_copy (&self->style, style);
  hl_frame_colors_init (&self->colors, order->projection, color_by);
}

void
hl_time_picture_clear (HlTimePicture *self)
{
  g_clear_pointer (&self->order, hl_time_order_unref);
  hl_label_style_clear (&self->style);
}

double
hl_time_picture_get_x (const HlTimePicture *self, guint64 time)
{
  return (double)(CLAMP (time, self->span.start, self->span.end) - self->span.start) * self->width
         / (double)(self->span.end - self->span.start);
}

guint64
hl_time_picture_get_time (const HlTimePicture *self, double x)
{
  return self->span.start
         + hl_cost_scale (self->span.end - self->span.start, CLAMP (x / self->width, 0, 1));
}

static HlColor
get_fill (const Painter *self, guint32 function)
{
  const HlTimePicture *picture = self->picture;
  const char *search = self->marks->search;
  HlColor *fill = g_hash_table_lookup (self->fills, GUINT_TO_POINTER (function));

  if (fill != NULL)
    return *fill;
  fill = g_new (HlColor, 1);
  *fill = hl_frame_colors_get (&picture->colors, self->palette, function);
  if (search != NULL && *search != '\0')
    *fill = hl_search_matches_function (search, &picture->order->projection->functions[function],
                                        picture->style.short_names)
                ? self->palette->match
                : hl_color_mix (self->palette->background, *fill, 0.45);
  g_hash_table_insert (self->fills, GUINT_TO_POINTER (function), fill);
  return *fill;
}

/* Pales the parts of a box in which its thread did not run. */
static void
paint_pauses (
    const Painter *self, const GArray *pauses, const HlTimeBox *box, double y, HlColor fill)
{
  const HlTimePicture *picture = self->picture;

  for (guint i = hl_time_row_find (pauses, box->span.start);
       i < pauses->len && g_array_index (pauses, HlTimeBox, i).span.start < box->span.end; i++)
    {
      const HlSpan *pause = &g_array_index (pauses, HlTimeBox, i).span;
      double x = hl_time_picture_get_x (picture, pause->start);

      cairo_rectangle (self->cr, x, y, hl_time_picture_get_x (picture, pause->end) - x,
                       picture->row_height - 1);
    }
  hl_draw_set_color (self->cr, hl_color_mix (fill, self->palette->background, PAUSE_PALENESS));
  cairo_fill (self->cr);
}

static void
paint_box (const Painter *self, const HlTimeLane *lane, const HlTimeBox *box, double y)
{
  const HlTimePicture *picture = self->picture;
  const HlFunction *function = &picture->order->projection->functions[box->function];
  double x = floor (hl_time_picture_get_x (picture, box->span.start));
  double width = floor (hl_time_picture_get_x (picture, box->span.end)) - x,
         height = picture->row_height - 1;
  HlColor fill = get_fill (self, box->function);
  cairo_t *cr = self->cr;

  width = width > PADDING ? width - 1 : MAX (width, 1);
  HL_SVG_TITLE (cr, ((cairo_rectangle_t){ x, y, width, height }),
                hl_time_picture_describe (picture, box));
  hl_draw_set_color (cr, fill);
  cairo_rectangle (cr, x, y, width, height);
  cairo_fill (cr);
  if (width > PADDING)
    paint_pauses (self, lane->pauses, box, y, fill);
  if (box->n_merged == 1 && function->is_inlined && width > 2 * PADDING)
    hl_frame_mark_inlined (cr, x + width, y, fill);
  if (box->n_merged == 1 && width >= MIN_LABEL_WIDTH * picture->row_height)
    {
      g_autofree char *name = hl_label_style_get_name (&picture->style, function, self->layout,
                                                       width - 2 * PADDING, HL_NAME_DROP_CLASS);

      hl_draw_set_color (cr, hl_color_get_text (fill));
      hl_draw_text (cr, self->layout, name, x + PADDING, y + 1, width - 2 * PADDING,
                    PANGO_ALIGN_LEFT);
    }

  hl_draw_set_color (cr, self->palette->accent);
  if (box == self->marks->cursor)
    {
      cairo_rectangle (cr, x + 1, y + 1, MAX (width - 2, 1), height - 2);
      cairo_set_line_width (cr, 2);
      cairo_stroke (cr);
    }
  else if (box->function == self->marks->function)
    {
      cairo_rectangle (cr, x, y + height - 2, width, 2);
      cairo_fill (cr);
    }
}

/* Without a row of its own, it is a tag at the end of the lane's first. */
static void
paint_heading (const Painter *self, const HlTimeLane *lane, double y, gboolean has_row)
{
  const HlProfile *profile = self->picture->order->projection->profile;
  guint32 thread = profile->tracks[lane->track].thread;
  g_autofree char *shown = hl_locale_translate_name (
      thread != HL_NONE ? profile->threads[thread].name : _ ("Whole program"));
  g_autofree char *line = hl_plain_line (shown);
  g_autofree char *cost = hl_format_value (self->picture->order->projection, lane->cost,
                                           self->picture->style.percent);
  g_autofree char *folded = g_strdup_printf (
      ngettext ("%u level folded", "%u levels folded", lane->n_folded), lane->n_folded);
  g_autofree char *name = g_strjoin (" · ", line, cost, lane->n_folded > 0 ? folded : NULL, NULL);
  const char *text = has_row ? name : line;
  double whole = self->picture->width;
  double width = MIN (hl_draw_measure_text (self->layout, text) + 2 * PADDING + 1,
                      has_row ? whole : whole / 4);
  double x = has_row ? 0 : whole - width;

  hl_draw_set_color (self->cr, self->palette->surface);
  cairo_rectangle (self->cr, x, y, width, self->picture->row_height - 1);
  cairo_fill (self->cr);
  hl_draw_set_color (self->cr, self->palette->text);
  hl_draw_text (self->cr, self->layout, text, x + PADDING, y + 1, width - 2 * PADDING,
                PANGO_ALIGN_LEFT);
  hl_draw_set_color (self->cr, self->palette->line);
  cairo_rectangle (self->cr, 0, y - 1, has_row ? 0 : whole, 1);
  cairo_fill (self->cr);
}

/* Dashes where levels are missing between two rows. */
static void
paint_fold (const Painter *self, double y)
{
  const double dashes[] = { 3, 3 };

  hl_draw_set_color (self->cr, hl_color_with_alpha (self->palette->dim_text, 0.5));
  cairo_set_line_width (self->cr, 1);
  cairo_set_dash (self->cr, dashes, 2, 0);
  cairo_move_to (self->cr, 0, y - 0.5);
  cairo_rel_line_to (self->cr, self->picture->width, 0);
  cairo_stroke (self->cr);
  cairo_set_dash (self->cr, NULL, 0, 0);
}

/* In the unit that suits the latest time, with the decimals that STEP needs. */
static char *
format_time (const HlTimePicture *self, guint64 time, guint64 step)
{
  return hl_format_axis_position (TRUE, self->span.end, time, step);
}

static void
paint_axis (const Painter *self)
{
  const HlTimePicture *picture = self->picture;
  HlSpan span = picture->span;
  guint64 step = hl_timeline_round_step (MAX (
      hl_cost_scale (span.end - span.start, TICK_DISTANCE * picture->row_height / picture->width),
      1));

  hl_draw_set_color (self->cr, self->palette->background);
  cairo_rectangle (self->cr, 0, 0, picture->width, picture->row_height);
  cairo_fill (self->cr);
  for (guint64 at = hl_cost_add (span.start, (step - span.start % step) % step); at < span.end;
       at = hl_cost_add (at, step))
    {
      g_autofree char *text = format_time (picture, at, step);
      double x = round (hl_time_picture_get_x (picture, at));

      hl_draw_set_color (self->cr, self->palette->dim_text);
      cairo_rectangle (self->cr, x, 3, 1, picture->row_height - 4);
      cairo_fill (self->cr);
      if (x + PADDING + hl_draw_measure_text (self->layout, text) < picture->width)
        hl_draw_text (self->cr, self->layout, text, x + PADDING, 1, picture->width - x,
                      PANGO_ALIGN_LEFT);
    }
}

void
hl_time_picture_paint (const HlTimePicture *self,
                       cairo_t *cr,
                       const HlPalette *palette,
                       const HlTimeMarks *marks)
{
  g_autoptr (PangoLayout) layout = hl_label_style_new_layout (&self->style, TEXT_SIZE, FALSE);
  g_autoptr (GHashTable) fills = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  Painter painter = { self, cr, palette, marks, layout, fills };
  double left, top, right, bottom;

  cairo_clip_extents (cr, &left, &top, &right, &bottom);
  for (guint i = 0; i < self->order->lanes->len; i++)
    {
      const HlTimeLane *lane = &g_array_index (self->order->lanes, HlTimeLane, i);
      const guint32 *depths = &g_array_index (self->order->depths, guint32, lane->first_row);

      for (guint32 depth = 0; depth < lane->n_rows; depth++)
        {
          const GArray *row = self->order->rows->pdata[lane->first_row + depth];
          double y = (lane->first_row + depth + 1) * self->row_height - marks->offset;

          if (y >= bottom || y + self->row_height <= top)
            continue;
          if (depths[depth] == 0)
            {
              hl_draw_set_color (cr, palette->surface);
              cairo_rectangle (cr, 0, y, self->width, self->row_height - 1);
              cairo_fill (cr);
            }
          for (guint box = hl_time_row_find (row, self->span.start);
               box < row->len && g_array_index (row, HlTimeBox, box).span.start < self->span.end;
               box++)
            paint_box (&painter, lane, &g_array_index (row, HlTimeBox, box), y);
          if (depth == 0)
            paint_heading (&painter, lane, y, depths[0] == 0);
          else if (depths[depth] > depths[depth - 1] + 1)
            paint_fold (&painter, y);
        }
    }
  paint_axis (&painter);
}

char *
hl_time_picture_describe (const HlTimePicture *self, const HlTimeBox *box)
{
  const HlProjection *projection = self->order->projection;
  guint64 length = box->span.end - box->span.start;
  g_autofree char *about = hl_describe_function (projection, box->function);
  g_autofree char *start = format_time (
      self, box->span.start,
      hl_timeline_round_step (MAX (MIN (length, box->span.start ?: length) / 10, 1)));
  g_autofree char *measured = hl_format_duration ((double)length);
  g_autofree char *duration = hl_format_mark (
      hl_profile_is_sampled (projection->profile) ? HL_MARK_ESTIMATE : HL_MARK_NONE,
      g_steal_pointer (&measured));
  g_autofree char *cost = hl_format_cost_long (projection->event, box->cost);
  g_autofree char *samples = hl_format_count (box->samples);
  const char *rest = about + strcspn (about, "\n");
  GString *text = g_string_append_c (g_string_new_len (about, rest - about), '\n');

  if (box->n_merged > 1)
    g_string_append_printf (
        text, "%s\n",
        _ ("It is the costliest of several short calls. Zoom in to tell them apart."));
  /* Translators: a point in time, then a duration. */
  g_string_append_printf (text, _ ("From %s, for %s"), start, duration);
  g_string_append_c (text, '\n');
  if (projection->counts_samples)
    g_string_append_printf (text, ngettext ("%s sample: %s", "%s samples: %s", box->samples),
                            samples, cost);
  else
    g_string_append (text, cost);
  return g_string_free (g_string_append (text, rest), FALSE);
}

static guint
count_folded_levels (const HlTimeOrder *order)
{
  guint n = 0;

  for (guint i = 0; i < order->lanes->len; i++)
    n += g_array_index (order->lanes, HlTimeLane, i).n_folded;
  return n;
}

char *
hl_time_picture_get_note (const HlTimePicture *self)
{
  const HlTimeOrder *order = self->order;
  GString *text
      = g_string_new (_ ("Time runs from left to right, and the busiest thread is first."));

  if (hl_profile_is_sampled (order->projection->profile))
    g_string_append_printf (text, "\n%s",
                            _ ("Calls that follow one another between two samples look like one."));
  if (count_folded_levels (order) > 0)
    g_string_append_printf (text, "\n%s", _ ("Levels are folded to keep the threads in view."));
  if (order->has_pauses)
    g_string_append_printf (text, "\n%s",
                            _ ("Frames are paler where their thread was paused or interrupted."));
  if (order->projection->base != NULL)
    g_string_append_printf (text, "\n%s", _ ("Only the newer run is shown."));
  if (order->lacks_overlaps)
    g_string_append_printf (text, "\n%s", _ ("Where very many spans overlap, some are left out."));
  if (order->is_cut)
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("Stacks are cut at %d frames."),
                            HL_FLAME_MAX_ROWS);
  if (order->n_lanes_left_out > 0)
    g_string_append_printf (g_string_append_c (text, '\n'),
                            _ ("Only the %d busiest threads are shown."), HL_TIME_ORDER_MAX_LANES);
  return g_string_free (text, FALSE);
}

static void
paint_page (gconstpointer picture, cairo_t *cr, const HlPalette *palette)
{
  hl_time_picture_paint (picture, cr, palette, &(HlTimeMarks){ HL_NONE });
}

static void
free_page (gpointer picture)
{
  hl_time_picture_clear (picture);
  g_free (picture);
}

HlChart *
hl_time_chart_new (const HlTimePicture *picture)
{
  HlTimePicture *copy = g_memdup2 (picture, sizeof *picture);
  HlChart *chart = hl_plain_chart_new (copy, free_page, paint_page, picture->width,
                                       (picture->order->rows->len + 1) * picture->row_height);
  g_autofree char *note = g_strdelimit (hl_time_picture_get_note (picture), "\n", ' ');
  HlLegend legend;

  hl_time_order_ref (copy->order);
  hl_label_style_copy (&copy->style, &picture->style);
  hl_chart_set_caption (chart, _ ("Stacks in the order of time"), picture->order->projection);
  hl_frame_colors_get_legend (&picture->colors, picture->style.percent, &legend);
  hl_chart_set_legend (chart, &legend);
  hl_legend_clear (&legend);
  hl_chart_add_note (chart, note);
  return chart;
}
