/* The notes beside a listing's code, and the arcs in its gutter. */

#include <glib/gi18n.h>
#include <math.h>

#include "charts/source/hl-listing-painter-private.h"

#define MAX_NOTES 6
/* In lines of words: the space between notes, and the room that one with most words needs. */
#define NOTE_GAP 1.0
#define NOTE_ROOM 21
/* And how much code notes may cover, if they must. */
#define MAX_COVER 4.5
/* In characters: where the notes line up if there is room. */
#define NOTES_COLUMN 56
#define NOTES_STOP 10
#define MIN_COMMENT 20

/* A row's notes in words that may fit. */
typedef struct
{
  HlLabel labels[MAX_NOTES + 1]; /* the last may count those left out */
  double widths[MAX_NOTES + 1];
  guint n_notes;
  guint n_labels;
  double width;
} Strip;

static void
strip_clear (Strip *self)
{
  for (guint i = 0; i < self->n_labels; i++)
    hl_label_clear (&self->labels[i]);
  self->n_labels = 0;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Strip, strip_clear)

static void
fill_strip (HlListingPainter *self, const HlRow *row, guint n_notes, HlWords words, Strip *strip)
{
  strip_clear (strip);
  strip->n_notes = strip->n_labels = n_notes;
  for (guint i = 0; i < n_notes; i++)
    hl_note_make_label (row->notes->pdata[i], self->listing, &self->style, words,
                        &strip->labels[i]);
  if (n_notes < row->notes->len)
    {
      HlLabel *more = &strip->labels[strip->n_labels++];

      *more = (HlLabel){ 0 };
      hl_label_add_tag (more, g_strdup_printf ("+%u", row->notes->len - n_notes), FALSE);
    }

  strip->width = -NOTE_GAP * self->unit;
  for (guint i = 0; i < strip->n_labels; i++)
    {
      strip->widths[i] = hl_label_measure (&strip->labels[i], self->words);
      strip->width += strip->widths[i] + NOTE_GAP * self->unit;
    }
}

double
hl_listing_painter_measure_notes (HlListingPainter *self, const HlRow *row)
{
  g_auto (Strip) strip = { 0 };

  fill_strip (self, row, MIN (row->notes->len, MAX_NOTES), HL_WORDS_ALL, &strip);
  return strip.width;
}

/* Words go first, then whole notes. Only then is any code covered. */
static void
fit_strip (HlListingPainter *self, const HlRow *row, double room, Strip *strip)
{
  guint n_notes = MIN (row->notes->len, MAX_NOTES);

  for (HlWords words = HL_WORDS_ALL; words <= HL_WORDS_VERDICT; words++)
    {
      fill_strip (self, row, n_notes, words, strip);
      if (strip->width <= room)
        return;
    }

  /* Of a branch and a call on one line, the branch's verdict is worth more than the callee's name,
   * which the code shows anyway. */
  for (guint n = n_notes - 1; n > 0; n--)
    {
      if (((const HlNote *)row->notes->pdata[n])->kind != HL_NOTE_CALL)
        break;
      fill_strip (self, row, n, HL_WORDS_VERDICT, strip);
      if (strip->width <= room)
        return;
    }
  fill_strip (self, row, n_notes, HL_WORDS_LEAST, strip);
  if (strip->width <= room)
    return;
  do
    fill_strip (self, row, n_notes, HL_WORDS_NONE, strip);
  while (strip->width > MAX (room, MAX_COVER * self->unit) && --n_notes > 0);
}

static void
cover_text (HlListingPainter *self, double x, double fading, double y, HlColor fill)
{
  double start = x - fading - 1;
  cairo_pattern_t *fade = cairo_pattern_create_linear (start, 0, x, 0);

  cairo_pattern_add_color_stop_rgba (fade, 0, fill.red, fill.green, fill.blue, 0);
  cairo_pattern_add_color_stop_rgba (fade, 1, fill.red, fill.green, fill.blue, 1);
  cairo_set_source (self->cr, fade);
  cairo_rectangle (self->cr, start, y, self->viewport->width - start, self->row_height);
  cairo_fill (self->cr);
  cairo_pattern_destroy (fade);
}

static void
paint_removal (HlListingPainter *self, double y)
{
  hl_draw_set_color (self->cr, hl_palette_change (self->palette, -0.8));
  cairo_rectangle (self->cr, self->code_x, y - 1, self->right - self->code_x, 2);
  cairo_move_to (self->cr, self->code_x, y - 6);
  cairo_rel_line_to (self->cr, 8, 6);
  cairo_rel_line_to (self->cr, -8, 0);
  cairo_fill (self->cr);
}

static gboolean
is_hovered (const HlListingPainter *self, const HlNote *note)
{
  const HlListingHit *hover = self->viewport->hover;

  return hover != NULL && note != NULL && hover->note == note;
}

/* Notes line up in a column, or after longer code at the next of a few stops. */
static double
get_notes_x (const HlListingPainter *self, double least)
{
  double widest = self->listing->n_source_rows > 0 ? NOTES_COLUMN : NOTES_COLUMN * 0.4;
  double stop = NOTES_STOP * self->character_width, x;

  if (self->notes_offset > 0)
    return self->code_x + self->notes_offset;
  if (self->is_narrow)
    return self->right;
  x = CLAMP (self->right - NOTE_ROOM * self->unit, self->code_x,
             self->code_x + widest * self->character_width);
  return x + MAX (0, ceil ((least - x) / stop)) * stop;
}

void
hl_listing_painter_paint_notes (
    HlListingPainter *self, const HlRow *row, double code_end, double text_end, HlColor fill)
{
  double gap = NOTE_GAP * self->unit, y = hl_listing_painter_get_row_y (self, row->index), x;
  g_auto (Strip) strip = { 0 };

  if (row->flags & HL_ROW_REMARK)
    code_end = MIN (code_end, self->code_x + 16 * self->character_width);
  fit_strip (self, row, self->right - MAX (self->code_x, code_end + gap), &strip);
  x = floor (MIN (get_notes_x (self, text_end + gap), self->right - strip.width));

  /* The stump of a comment is only noise. */
  if (x < text_end + gap / 2 && x > code_end + gap
      && x < code_end + MIN_COMMENT * self->character_width)
    cover_text (self, code_end + 0.4 * self->unit, 0, y, fill);
  else if (x < text_end + gap / 2)
    cover_text (self, x - 0.4 * self->unit, self->unit, y, fill);
  if (((const HlNote *)row->notes->pdata[row->notes->len - 1])->kind == HL_NOTE_REMOVED)
    paint_removal (self, y + self->row_height - 1);

  for (guint i = 0; i < strip.n_labels; i++)
    {
      HlListingHit hit = {
        .area = { x - gap / 3, y, strip.widths[i] + gap * 2 / 3, self->row_height },
        .note = i < strip.n_notes ? row->notes->pdata[i] : NULL,
        .row = row->index,
        .target = HL_NONE,
      };

      if (is_hovered (self, hit.note))
        {
          hl_draw_set_color (self->cr, hl_color_with_alpha (self->palette->accent, 0.18));
          hl_draw_rounded_rectangle (self->cr, hit.area.x, y, hit.area.width, self->row_height, 4);
          cairo_fill (self->cr);
        }
      hl_label_paint (&strip.labels[i], self->cr, self->words, self->palette, x,
                      y + self->row_height / 2);
      g_array_append_val (self->hits, hit);
      x += strip.widths[i] + gap;
      if (i + 1 < strip.n_notes)
        {
          hl_draw_set_color (self->cr, hl_palette_fall (self->palette));
          cairo_rectangle (self->cr, round (x - gap / 2), y + 3, 1, self->row_height - 6);
          cairo_fill (self->cr);
        }
    }
}

static void
set_stroke (cairo_t *cr, HlColor color, double width, gboolean is_backward, double dash_offset)
{
  hl_draw_set_color (cr, color);
  cairo_set_line_width (cr, width);
  cairo_set_dash (cr, (const double[]){ 6, 2.5 }, is_backward ? 2 : 0, dash_offset);
}

static void
paint_arrowhead (cairo_t *cr, double tip, double y, double size)
{
  cairo_move_to (cr, tip, y);
  cairo_line_to (cr, tip - size * 1.4, y - size);
  cairo_line_to (cr, tip - size * 1.4, y + size);
  cairo_fill (cr);
}

static void
paint_arc (HlListingPainter *self, const HlFlowArc *arc, HlColor color, double width)
{
  cairo_t *cr = self->cr;
  gboolean is_backward = arc->to < arc->from;
  guint32 lane = arc->lane != HL_NONE ? arc->lane : self->listing->n_lanes - 1;
  double tip = self->code_x - 3, head = self->unit * 0.17 + width * 0.45;
  double x = round (tip - self->unit * 0.8 - lane * self->lane_width) + fmod (width, 2) / 2;
  double radius = is_backward ? -4 : 4;

  /* Arrivals are above a row's middle and departures below, so that one row can have both. */
  double from = hl_listing_painter_get_row_y (self, arc->from) + round (self->row_height * 0.68);
  double to = hl_listing_painter_get_row_y (self, arc->to) + round (self->row_height * 0.36);
  double start = CLAMP (from, -20, self->viewport->height + 20) + fmod (width, 2) / 2;
  double end = CLAMP (to, -20, self->viewport->height + 20) + fmod (width, 2) / 2;
  HlListingHit hit = {
    .area
    = { x - self->lane_width / 2, MIN (start, end) - 3, self->lane_width, fabs (end - start) + 6 },
    .note = arc->owner,
    .row = arc->from,
    .target = arc->to,
  };

  set_stroke (cr, color, width, FALSE, 0);
  cairo_move_to (cr, tip - 3, start);
  cairo_line_to (cr, x + 4, start);
  cairo_curve_to (cr, x + 2, start, x, start + radius / 2, x, start + radius);
  cairo_move_to (cr, x, end - radius);
  cairo_curve_to (cr, x, end - radius / 2, x + 2, end, x + 4, end);
  cairo_line_to (cr, tip - head, end);
  cairo_stroke (cr);

  /* Dashes count from the target, so that those of merged arcs coincide and do not crawl. */
  set_stroke (cr, color, width, is_backward, fmod (fabs (end - to), 8.5));
  cairo_move_to (cr, x, end - radius);
  cairo_line_to (cr, x, start + radius);
  cairo_stroke (cr);
  cairo_arc (cr, tip - 3, start, width / 2 + 1, 0, 2 * G_PI);
  cairo_fill (cr);
  paint_arrowhead (cr, tip, end, head);

  if (arc->lane == HL_NONE)
    return;
  g_array_append_val (self->hits, hit);
  hit.area = (cairo_rectangle_t){ x, (arc->fans_out ? end : start) - 4, tip - x, 8 };
  g_array_append_val (self->hits, hit);
}

static gboolean
is_arc_hovered (const HlListingPainter *self, const HlFlowArc *arc)
{
  const HlListingHit *hover = self->viewport->hover;

  if (hover == NULL || hover->note == NULL)
    return FALSE;
  if (hover->note->kind == HL_NOTE_ARM)
    return arc->owner == hover->note->arm.origin && arc->to == hover->row;
  return arc->owner == hover->note && (hover->target == HL_NONE || hover->target == arc->to);
}

void
hl_listing_painter_paint_arcs (HlListingPainter *self, guint32 first, guint32 last)
{
  const GArray *arcs = self->listing->arcs;
  const HlListingViewport *viewport = self->viewport;
  double widest = MAX (2, round (self->lane_width * 0.5));
  gboolean has_hover = FALSE;

  for (guint i = 0; viewport->hover != NULL && i < arcs->len; i++)
    has_hover |= is_arc_hovered (self, &g_array_index (arcs, HlFlowArc, i));

  cairo_save (self->cr);
  for (int is_on_top = FALSE; is_on_top <= has_hover; is_on_top++)
    for (guint i = arcs->len; i-- > 0;)
      {
        const HlFlowArc *arc = &g_array_index (arcs, HlFlowArc, i);
        double weight = sqrt (hl_share (arc->count, g_array_index (arcs, HlFlowArc, 0).count));
        HlColor color = hl_palette_flow (self->palette, arc->to < arc->from);
        double fade = self->palette->is_high_contrast ? 0 : 0.35 * (1 - sqrt (weight));

        if (MAX (arc->from, arc->to) < first || MIN (arc->from, arc->to) > last
            || is_arc_hovered (self, arc) != is_on_top || (arc->lane == HL_NONE && !is_on_top))
          continue;
        if (has_hover)
          fade = is_on_top ? 0 : 0.75;
        paint_arc (self, arc, hl_color_mix (color, self->palette->background, fade),
                   round (1 + (widest - 1) * weight) + is_on_top);
      }
  cairo_restore (self->cr);
}

void
hl_listing_painter_paint_key (HlListingPainter *self, double left, double right)
{
  const char *texts[] = { _ ("jumps down"), _ ("jumps up"), _ ("falls through") };
  double y = round (hl_listing_painter_get_header_height (self) / 2), x = left, sample = 15;
  double width = 0;

  if (!hl_profile_has (self->listing->projection->profile, HL_HAS_BRANCHES))
    return;
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    width += sample + 5 + hl_draw_measure_text (self->words, texts[i]) + self->unit;
  if (left + width - self->unit > right)
    return;

  cairo_save (self->cr);
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      double text_width = hl_draw_measure_text (self->words, texts[i]);

      set_stroke (self->cr,
                  i < 2 ? hl_palette_flow (self->palette, i == 1) : hl_palette_fall (self->palette),
                  i < 2 ? 4 : 8, i == 1, 0);
      cairo_move_to (self->cr, round (x), y);
      cairo_rel_line_to (self->cr, sample, 0);
      cairo_stroke (self->cr);
      hl_draw_set_color (self->cr, self->palette->dim_text);
      hl_draw_text (self->cr, self->words, texts[i], x + sample + 5, round (y - self->unit / 2),
                    text_width + 1, PANGO_ALIGN_LEFT);
      x += sample + 5 + text_width + self->unit;
    }
  cairo_restore (self->cr);
}
