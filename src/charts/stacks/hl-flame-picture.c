#include "charts/stacks/hl-flame-picture.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/compare/hl-comparison.h"
#include "base/hl-plain-text.h"
#include "profile/hl-short-names.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "report/hl-search.h"

#define TEXT_SIZE 0.86
/* Less of a frame's cost is noise, or comes from splitting a caller that changed. */
#define LEAST_TINTED_CHANGE 0.001
#define PADDING 4.0
/* In heights of a row. */
#define MIN_LABEL_WIDTH 1.5
#define MAX_LISTED_FRAMES 20

typedef struct
{
  const HlFlamePicture *picture;
  cairo_t *cr;
  const HlPalette *palette;
  const HlFlameMarks *marks;
  PangoLayout *layout;
} Painter;

void
hl_flame_picture_init (HlFlamePicture *self,
                       HlFlame *flame,
                       const HlLabelStyle *style,
                       HlColorBy color_by,
                       double width)
{
  g_autoptr (PangoLayout) layout = hl_label_style_new_layout (style, TEXT_SIZE, FALSE);

  *self = (HlFlamePicture){ flame, style, width, ceil (hl_draw_get_line_height (layout)) + 3 };
  hl_frame_colors_init (&self->colors, flame->projection, color_by);
}

/* Sums of equal runs can differ in their last bits. */
static double
get_change (const HlFlameFrame *frame)
{
  double change = frame->cost - frame->base_cost;

  return fabs (change) < MAX (0.5, 1e-12 * frame->cost) ? 0 : change;
}

/* The child that has most of CHANGE, or NULL. */
static const HlFlameFrame *
find_changed_child (const HlFlame *flame, const HlFlameFrame *frame, double change)
{
  for (guint32 i = frame->first_child; i - frame->first_child < frame->n_children; i++)
    if (get_change (&flame->frames[i]) / change > 0.5 && !flame->frames[i].has_only_moved)
      return &flame->frames[i];
  return NULL;
}

/* A wide frame has much noise, but most of its change may be that of a narrower one below it. */
static gboolean
is_news (const HlFlame *flame, const HlFlameFrame *frame)
{
  const HlProjection *projection = flame->projection;
  double change = get_change (frame);

  if (frame->kind == HL_FLAME_ROOT && !projection->view_options.normalize)
    return hl_verdict_is_news (projection->comparison->verdict);
  while (frame != NULL && !hl_projection_is_scaled_news (projection, frame->cost, frame->base_cost))
    frame = find_changed_child (flame, frame, change);
  return frame != NULL;
}

static HlColor
get_fill (const Painter *self, const HlFlameFrame *frame)
{
  const HlProjection *projection = self->picture->flame->projection;

  if (projection->base != NULL)
    {
      double level = get_change (frame) / MAX (MAX (frame->cost, frame->base_cost), 1);

      return fabs (level) < LEAST_TINTED_CHANGE || frame->has_only_moved
                     || !is_news (self->picture->flame, frame)
                 ? hl_color_mix (self->palette->background, self->palette->text, 0.1)
                 : hl_palette_change (self->palette,
                                      copysign (0.1 + 0.8 * sqrt (fabs (level)), level));
    }
  if (frame->kind != HL_FLAME_FUNCTION || frame->n_folded > 0)
    return hl_color_mix (self->palette->background, self->palette->text, 0.1);
  return hl_frame_colors_get (&self->picture->colors, self->palette, frame->function);
}

static char *
format_frame_cost (const HlFlame *flame, const HlFlameFrame *frame, gboolean percent)
{
  const HlProjection *projection = flame->projection;

  if (projection->base != NULL)
    return hl_format_label_change (projection, get_change (frame), percent, frame->is_estimate);
  return hl_format_mark (frame->is_estimate ? HL_MARK_ESTIMATE : HL_MARK_NONE,
                         hl_format_value (projection, hl_cost_scale (1, frame->cost), percent));
}

static char *
name_group (const HlFlameFrame *frame)
{
  g_autofree char *count = hl_format_count (frame->function);

  if (frame->kind == HL_FLAME_ROOT)
    return g_strdup (_ ("Whole program"));
  return g_strdup_printf (ngettext ("+%s other", "+%s others", frame->function), count);
}

/* The first of the frames that are drawn as BAR which IS_WANTED, or HL_NONE. */
static guint32
find_in_bar (const Painter *self, guint32 bar, gboolean (*is_wanted) (const Painter *, guint32))
{
  const HlFlameFrame *frames = self->picture->flame->frames;

  for (guint32 i = bar, n = 0;
       frames[i].kind == HL_FLAME_FUNCTION && n < MAX (frames[bar].n_folded, 1);
       i = frames[i].first_child, n++)
    if (is_wanted (self, frames[i].function))
      return i;
  return HL_NONE;
}

static gboolean
is_selected (const Painter *self, guint32 function)
{
  return function == self->marks->function;
}

static gboolean
is_match (const Painter *self, guint32 function)
{
  return self->marks->search != NULL && *self->marks->search != '\0'
         && hl_search_matches_function (self->marks->search,
                                        &self->picture->flame->projection->functions[function],
                                        self->picture->style->short_names);
}

static char *
count_folded (const HlFlameFrame *bar)
{
  /* Translators: a chain of calls that a flame graph draws as one bar. */
  return g_strdup_printf (ngettext ("%u frame", "%u frames", bar->n_folded), bar->n_folded);
}

/* The names start with what the user looks for, if the chain has that. */
static char *
name_chain (const Painter *self, const HlFlameFrame *bar, double width)
{
  const HlFlame *flame = self->picture->flame;
  guint32 first
      = MIN (find_in_bar (self, bar->bar, is_match), find_in_bar (self, bar->bar, is_selected));
  g_autofree char *count = count_folded (bar);
  GString *text = g_string_new (count);

  first = first != HL_NONE ? first : bar->bar;
  g_string_append (text, first == bar->bar ? ":" : ": … ›");
  for (guint32 i = first;
       flame->frames[i].bar == bar->bar && hl_draw_measure_text (self->layout, text->str) < width;
       i = flame->frames[i].first_child)
    {
      g_autofree char *name = hl_label_style_get_name (
          self->picture->style, &flame->projection->functions[flame->frames[i].function],
          self->layout, width, HL_NAME_DROP_CLASS);

      g_string_append_printf (text, "%s %s", i == first ? "" : " ›", name);
    }
  return g_string_free (text, FALSE);
}

static char *
name_frame (const Painter *self, const HlFlameFrame *frame, double width)
{
  const HlFlame *flame = self->picture->flame;
  g_autofree char *name = NULL;

  if (frame->kind != HL_FLAME_FUNCTION)
    return name_group (frame);
  if (frame->n_folded > 0)
    return name_chain (self, frame, width);
  name = hl_label_style_get_name (self->picture->style,
                                  &flame->projection->functions[frame->function], self->layout,
                                  width, HL_NAME_DROP_CLASS);

  /* The row below the root may be far from it. */
  if (frame->row == 1 && flame->path->len > flame->zoomed)
    return g_strconcat ("… ", name, NULL);
  return g_steal_pointer (&name);
}

static void
paint_label (const Painter *self, const HlFlameFrame *frame, double x, double y, double width)
{
  g_autofree char *name = name_frame (self, frame, width);
  const HlFlame *flame = self->picture->flame;
  gboolean is_one = frame->kind == HL_FLAME_FUNCTION && frame->n_folded == 0;
  const char *presence = is_one ? hl_describe_presence (flame->projection, frame->function) : NULL;
  gboolean is_inlined = is_one && flame->projection->functions[frame->function].is_inlined;
  g_autofree char *figure = format_frame_cost (flame, frame, self->picture->style->percent);
  g_autofree char *cost = g_strjoin (" · ", figure,
                                     presence
                                         ?: is_inlined ? C_ ("function", "inlined")
                                                       : NULL,
                                     NULL);
  double needed = hl_draw_measure_text (self->layout, name) + 2 * PADDING;

  hl_draw_text (self->cr, self->layout, name, x, y, width, PANGO_ALIGN_LEFT);
  if (needed + hl_draw_measure_text (self->layout, cost) <= width)
    hl_draw_text (self->cr, self->layout, cost, x + needed, y, width - needed, PANGO_ALIGN_LEFT);
}

/* Dots along the lower edge. */
static void
mark_estimate (const Painter *self, double x, double y, double width, HlColor ink)
{
  const double dashes[] = { 2, 2 };

  hl_draw_set_color (self->cr, hl_color_with_alpha (ink, 0.4));
  cairo_set_line_width (self->cr, 1);
  cairo_set_dash (self->cr, dashes, 2, 0);
  cairo_move_to (self->cr, round (x), y - 0.5);
  cairo_rel_line_to (self->cr, width, 0);
  cairo_stroke (self->cr);
  cairo_set_dash (self->cr, NULL, 0, 0);
}

static void
paint_frame (const Painter *self, guint32 index)
{
  const HlFlamePicture *picture = self->picture;
  const HlFlame *flame = picture->flame;
  const HlFlameFrame *frame = &flame->frames[index];
  const HlFlameMarks *marks = self->marks;
  gboolean is_function = frame->kind == HL_FLAME_FUNCTION && frame->n_folded == 0;
  gboolean has_cursor = marks->cursor != HL_NONE && flame->frames[marks->cursor].bar == index;
  double x = frame->x * picture->width;
  double y = frame->row * picture->row_height;
  double width = frame->width * picture->width;
  double height = picture->row_height - 1;
  HlColor fill = get_fill (self, frame);
  cairo_t *cr = self->cr;

  if (marks->search != NULL && *marks->search != '\0')
    fill = find_in_bar (self, index, is_match) != HL_NONE
               ? self->palette->match
               : hl_color_mix (self->palette->background, fill, 0.45);
  if (index < flame->zoomed)
    fill = hl_color_mix (self->palette->background, fill, 0.5);
  if (index == marks->hovered)
    fill = hl_color_mix (fill, self->palette->text, 0.15);

  HL_SVG_TITLE (cr, ((cairo_rectangle_t){ x, y, width, height }),
                hl_flame_describe_frame (flame, index));
  width -= MIN (1, width / 3);
  if (width > 4 * PADDING)
    hl_draw_rounded_rectangle (cr, x, y, width, height, 2.5);
  else
    cairo_rectangle (cr, x, y, width, height);
  hl_draw_set_color (cr, fill);
  cairo_fill_preserve (cr);
  if (self->palette->is_high_contrast && width > PADDING)
    {
      hl_draw_set_color (cr, self->palette->rule);
      cairo_set_line_width (cr, 1);
      cairo_stroke (cr);
    }
  cairo_new_path (cr);

  if (is_function && flame->projection->functions[frame->function].is_inlined
      && width > 2 * PADDING)
    hl_frame_mark_inlined (cr, x + width, y, fill);
  if (frame->is_estimate && width > PADDING)
    mark_estimate (self, x, y + height, width, hl_color_get_text (fill));
  hl_draw_set_color (cr, hl_color_get_text (fill));
  if (width >= MIN_LABEL_WIDTH * picture->row_height)
    paint_label (self, frame, x + PADDING, y + 1, width - 2 * PADDING);
  if (frame->is_cut)
    hl_draw_text (cr, self->layout, "⋮", x, y + 1, width - PADDING, PANGO_ALIGN_RIGHT);

  if (has_cursor || (width > 2 && find_in_bar (self, index, is_selected) != HL_NONE))
    {
      double line = has_cursor ? 2.5 : 1.2;

      hl_draw_rounded_rectangle (cr, x + line / 2, y + line / 2, MAX (width - line, 1),
                                 height - line, 1);
      hl_draw_set_color (cr, self->palette->accent);
      cairo_set_line_width (cr, line);
      cairo_stroke (cr);
    }
}

void
hl_flame_picture_paint (const HlFlamePicture *self,
                        cairo_t *cr,
                        const HlPalette *palette,
                        const HlFlameMarks *marks)
{
  g_autoptr (PangoLayout) layout = hl_label_style_new_layout (self->style, TEXT_SIZE, FALSE);
  Painter painter = { self, cr, palette, marks, layout };
  double left, top, right, bottom;

  cairo_clip_extents (cr, &left, &top, &right, &bottom);
  for (guint32 i = 0; i < self->flame->n_frames; i++)
    {
      const HlFlameFrame *frame = &self->flame->frames[i];
      double y = frame->row * self->row_height;

      if (frame->bar == i && y < bottom && y + self->row_height > top
          && frame->width * self->width >= 0.25)
        paint_frame (&painter, i);
    }
}

guint32
hl_flame_picture_pick (const HlFlamePicture *self, double x, double y)
{
  double row = floor (y / self->row_height);

  x /= self->width;
  for (guint32 i = 0; i < self->flame->n_frames; i++)
    {
      const HlFlameFrame *frame = &self->flame->frames[i];

      if (frame->bar == i && frame->row == row && x >= frame->x && x < frame->x + frame->width)
        return i;
    }
  return HL_NONE;
}

void
hl_flame_picture_get_legend (const HlFlamePicture *self, HlLegend *legend)
{
  if (self->flame->projection->base == NULL)
    hl_frame_colors_get_legend (&self->colors, self->style->percent, legend);
  else
    *legend = (HlLegend){ g_strdup (_ ("Change")), g_strdup (_ ("only before")),
                          g_strdup (_ ("only after")), TRUE };
}

static char *
describe_chain (const HlFlame *flame, const HlFlameFrame *bar)
{
  g_autofree char *count = count_folded (bar);
  GString *text = g_string_new (count);
  const HlFlameFrame *frame = bar;

  g_string_append_printf (text, "\n%s", _ ("They only pass the cost on. Zoom in to unfold them."));
  for (guint32 i = 0; i < MIN (bar->n_folded, MAX_LISTED_FRAMES);
       i++, frame = &flame->frames[frame->first_child])
    {
      g_autofree char *name
          = hl_function_get_short_name (&flame->projection->functions[frame->function]);
      g_autofree char *line = hl_plain_line (name);

      g_string_append_printf (text, "%s%s", i == 0 ? "\n" : " › ", line);
    }
  return g_string_free (g_string_append (text, bar->n_folded > MAX_LISTED_FRAMES ? " › …" : ""),
                        FALSE);
}

char *
hl_flame_describe_frame (const HlFlame *flame, guint32 index)
{
  const HlProjection *projection = flame->projection;
  const HlFlameFrame *frame = &flame->frames[index];
  HlCost cost = hl_cost_scale (1, frame->cost);
  g_autofree char *about = frame->n_folded > 0 ? describe_chain (flame, frame)
                           : frame->kind == HL_FLAME_FUNCTION
                               ? hl_describe_function (projection, frame->function)
                               : name_group (frame);
  g_autofree char *exact = hl_format_mark (frame->is_estimate ? HL_MARK_ESTIMATE : HL_MARK_NONE,
                                           hl_format_cost_long (projection->event, cost));
  g_autofree char *share = hl_format_value (projection, cost, TRUE);
  const char *rest = about + strcspn (about, "\n");
  GString *text = g_string_new_len (about, rest - about);

  g_string_append_printf (g_string_append_c (text, '\n'), _ ("On this path: %s (%s)"), exact,
                          share);
  if (projection->base != NULL)
    {
      g_autofree char *change = format_frame_cost (flame, frame, FALSE);

      g_string_append_printf (g_string_append_c (text, '\n'), _ ("Change on this path: %s"),
                              change);
    }
  if (frame->is_cut)
    g_string_append (g_string_append_c (text, '\n'),
                     _ ("The stack goes on: zoom in to follow it."));
  return g_string_free (g_string_append (text, rest), FALSE);
}

char *
hl_flame_search (const HlFlame *flame, const char *text, const HlLabelStyle *style, GArray *matches)
{
  g_autofree guint8 *is_counted = g_new0 (guint8, flame->n_frames);
  HlFlameFrame sum = { 0 };

  for (guint32 i = MAX (flame->zoomed, 1); i < flame->n_frames; i++)
    {
      const HlFlameFrame *frame = &flame->frames[i];

      is_counted[i] = is_counted[frame->parent];
      if (frame->kind != HL_FLAME_FUNCTION || *text == '\0'
          || !hl_search_matches_function (text, &flame->projection->functions[frame->function],
                                          style->short_names))
        continue;
      g_array_append_val (matches, i);
      if (is_counted[i])
        continue;
      is_counted[i] = TRUE;
      sum.cost += frame->cost;
      sum.base_cost += frame->base_cost;
      sum.is_estimate |= frame->is_estimate;
    }
  return format_frame_cost (flame, &sum, style->percent);
}

static gboolean
has_call_costs (const HlProjection *projection)
{
  for (const HlProjection *run = projection; run != NULL; run = run->base)
    for (guint32 i = 0; i < run->n_arcs; i++)
      if (run->arcs[i].cost > 0)
        return TRUE;
  return FALSE;
}

char *
hl_flame_get_note (const HlFlame *flame)
{
  const HlProjection *projection = flame->projection;
  const char *notes[7] = { NULL };
  guint n_notes = 0;

  notes[n_notes++] = flame->is_bottom_up ? _ ("Self cost at the top, callers below it.")
                                         : _ ("Callers at the top, callees below them.");
  if (projection->base != NULL)
    notes[n_notes++] = _ ("Widths are the mean of both runs.");
  if (!has_call_costs (projection))
    notes[n_notes++] = _ ("In this event calls have no cost, so there is only one level.");
  else if (hl_profile_has_caveat (projection->profile, HL_CAVEAT_SHALLOW_CALLS))
    notes[n_notes++] = _ ("Only single calls were sampled, so there are two levels at most.");
  else if (flame->has_estimates)
    notes[n_notes++] = _ ("There are no stacks: dotted widths (≈) are estimates.");
  if (hl_profile_has (projection->profile, HL_HAS_INLINED_FRAMES)
      && projection->view_options.transforms.inlined != HL_INLINED_NONE)
    notes[n_notes++] = _ ("A folded corner marks an inlined function.");
  if (flame->has_folded_chains)
    notes[n_notes++] = _ ("Frames that only pass the cost on share one bar.");
  if (flame->has_folded_start)
    notes[n_notes++] = _ ("The frames that start the program and its threads are left out.");
  return g_strjoinv ("\n", (char **)notes);
}
