/* The notes beside a listing's code, each in as many words as there is room for. */

#include <math.h>

#include "charts/source/hl-listing-painter-private.h"
#include "charts/hl-label-paint.h"
#include "report/branches/hl-branch-words.h"

#define MAX_NOTES 6
/* In lines of words: the space between notes, and the room that one with most words needs. */
#define NOTE_GAP 0.8
#define NOTE_ROOM 24
#define LEAST_NOTE_ROOM 8
/* In characters: what a miss rate leaves of its line. */
#define MIN_CODE 28
/* In characters: where the notes line up if there is room. */
#define NOTES_COLUMN 56
#define NOTES_STOP 6
#define MIN_COMMENT 20
/* A branch that ran this much less than its row's first, like the guard of a loop, says little. */
#define MINOR_SHARE 0.01
/* Of the cost that has the full tint. */
#define HOT_SHARE 0.25

typedef enum
{
  ROLE_MAIN,
  ROLE_OTHER,
  ROLE_MINOR,
} Role;

/* The notes of a row that have room, and the words of each. */
typedef struct
{
  const HlRow *row;
  HlWords words[MAX_NOTES];
  guint n_notes;
  double width; /* with the count of those left out */
} Strip;

static const HlNote *
get_note (const HlRow *row, guint index)
{
  return row->notes->pdata[index];
}

/* The note whose picture a narrow view has in its gutter. May be NULL. */
static const HlNote *
get_gutter_note (const HlListingPainter *self, const HlRow *row)
{
  for (guint i = 0; self->is_narrow && i < row->notes->len; i++)
    {
      const HlNote *note = get_note (row, i);

      if (note->kind != HL_NOTE_REMOVED
          && (note->kind != HL_NOTE_BRANCH || note->branch.site.kind != HL_BRANCH_JUMP))
        return note;
    }
  return NULL;
}

static void
make_label (HlListingPainter *self, const HlRow *row, guint index, HlWords words, HlLabel *label)
{
  const HlNote *note = get_note (row, index);

  /* A switch's arms are read together, so all of them make do with what most have room for. */
  if (self->is_narrow && note->kind == HL_NOTE_ARM)
    words = MAX (words, HL_WORDS_FEW);
  hl_note_make_label (note, self->listing, &self->style, words, label);
  if (note == get_gutter_note (self, row) && words == HL_WORDS_NONE)
    hl_label_clear (label);
  else if (note == get_gutter_note (self, row))
    label->glyph = HL_GLYPH_NONE;
}

static double
measure_note (HlListingPainter *self, const HlRow *row, guint index, HlWords words)
{
  double *widths = g_hash_table_lookup (self->note_widths, get_note (row, index));
  g_auto (HlLabel) label = { 0 };

  if (widths == NULL)
    {
      widths = g_new0 (double, HL_WORDS_NONE + 1);
      g_hash_table_insert (self->note_widths, row->notes->pdata[index], widths);
    }
  if (widths[words] == 0)
    {
      make_label (self, row, index, words, &label);
      widths[words] = hl_label_measure (&label, self->words);
    }
  return widths[words];
}

static void
make_count_label (const Strip *strip, HlLabel *label)
{
  hl_label_add_tag (label, g_strdup_printf ("+%u", strip->row->notes->len - strip->n_notes), FALSE);
}

static Strip
make_strip (HlListingPainter *self, const HlRow *row, guint n_notes, HlWords first, HlWords others)
{
  Strip strip = { row, .n_notes = n_notes, .width = -NOTE_GAP * self->unit };
  g_auto (HlLabel) count = { 0 };

  for (guint i = 0; i < n_notes; i++)
    {
      strip.words[i] = i == 0 ? first : others;
      strip.width += measure_note (self, row, i, strip.words[i]) + NOTE_GAP * self->unit;
    }
  if (n_notes < row->notes->len)
    {
      make_count_label (&strip, &count);
      strip.width += hl_label_measure (&count, self->words) + NOTE_GAP * self->unit;
    }
  return strip;
}

double
hl_listing_painter_measure_notes (HlListingPainter *self, const HlRow *row)
{
  return make_strip (self, row, MIN (row->notes->len, MAX_NOTES), HL_WORDS_ALL, HL_WORDS_ALL).width;
}

static Role
get_role (const HlListing *listing, const HlRow *row, guint index)
{
  const HlNote *first = get_note (row, 0), *note = get_note (row, index);

  if (index == 0)
    return ROLE_MAIN;
  if (hl_note_is_negligible (note, listing))
    return ROLE_MINOR;
  return first->kind == HL_NOTE_BRANCH && note->kind == HL_NOTE_BRANCH
                 && hl_share (note->branch.site.executed, first->branch.site.executed) < MINOR_SHARE
             ? ROLE_MINOR
             : ROLE_OTHER;
}

/* As many notes as have room get their pictures. What room is left then goes to words. */
static Strip
fit_strip (HlListingPainter *self, const HlRow *row, double room)
{
  static const struct
  {
    Role role;
    HlWords words;
  } steps[] = {
    { ROLE_MAIN, HL_WORDS_VERDICT }, { ROLE_OTHER, HL_WORDS_LEAST }, { ROLE_MAIN, HL_WORDS_FEW },
    { ROLE_OTHER, HL_WORDS_FEW },    { ROLE_MAIN, HL_WORDS_SOME },   { ROLE_MINOR, HL_WORDS_LEAST },
    { ROLE_OTHER, HL_WORDS_SOME },   { ROLE_MAIN, HL_WORDS_MOST },   { ROLE_MAIN, HL_WORDS_ALL },
    { ROLE_MINOR, HL_WORDS_SOME },   { ROLE_OTHER, HL_WORDS_MOST },  { ROLE_OTHER, HL_WORDS_ALL },
    { ROLE_MINOR, HL_WORDS_ALL },
  };
  guint n_notes = MIN (row->notes->len, MAX_NOTES);
  Strip strip;

  do
    strip = make_strip (self, row, n_notes, HL_WORDS_LEAST, HL_WORDS_NONE);
  while (strip.width > room && --n_notes > 0);
  if (n_notes == 0)
    strip = make_strip (self, row, MIN (row->notes->len, 2), HL_WORDS_NONE, HL_WORDS_NONE);
  if (strip.width > room)
    strip = make_strip (self, row, 1, HL_WORDS_NONE, HL_WORDS_NONE);

  for (guint step = 0; step < G_N_ELEMENTS (steps); step++)
    for (guint i = 0; i < strip.n_notes; i++)
      if (get_role (self->listing, row, i) == steps[step].role)
        {
          double width = strip.width - measure_note (self, row, i, strip.words[i])
                         + measure_note (self, row, i, steps[step].words);

          if (width <= room)
            {
              strip.words[i] = steps[step].words;
              strip.width = width;
            }
        }
  return strip;
}

static void
cover_text (HlListingPainter *self, double x, double fading, double y, HlColor fill)
{
  double start = x - fading - 1;
  cairo_pattern_t *fade = cairo_pattern_create_linear (start, 0, x, 0);

  hl_svg_cut_text (self->cr, start);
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
  cairo_rectangle (self->cr, self->code_x, y, self->right - self->code_x, 1);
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
  double widest = self->listing->n_source_rows > 0 ? NOTES_COLUMN
                  : self->listing->by_address      ? NOTES_COLUMN * 0.4
                                                   : 0;
  double stop = NOTES_STOP * self->character_width, x;

  if (self->notes_offset > 0)
    return self->code_x + self->notes_offset;
  x = CLAMP (self->right - NOTE_ROOM * self->unit, self->code_x,
             self->code_x + widest * self->character_width);
  return x + MAX (0, ceil ((least - x) / stop)) * stop;
}

/* NOTE is NULL for the count of those left out. */
static void
paint_label (HlListingPainter *self,
             const HlRow *row,
             const HlNote *note,
             const HlLabel *label,
             double x,
             double width)
{
  double margin = NOTE_GAP * self->unit / 3, y = hl_listing_painter_get_row_y (self, row->index);
  HlListingHit hit
      = { { x - margin, y, width + 2 * margin, self->row_height }, note, row->index, HL_NONE };

  if (is_hovered (self, note))
    {
      hl_draw_set_color (self->cr, hl_color_with_alpha (self->palette->accent, 0.18));
      hl_draw_rounded_rectangle (self->cr, hit.area.x, y, hit.area.width, self->row_height, 4);
      cairo_fill (self->cr);
    }
  hl_label_paint (label, self->cr, self->words, self->palette, x, y + self->row_height / 2);
  g_array_append_val (self->hits, hit);
}

static void
paint_strip (HlListingPainter *self, const Strip *strip, double x, double y)
{
  double gap = NOTE_GAP * self->unit, start = x;
  g_auto (HlLabel) count = { 0 };
  gboolean follows_note = FALSE;

  for (guint i = 0; i < strip->n_notes; i++)
    {
      double width = measure_note (self, strip->row, i, strip->words[i]);
      g_auto (HlLabel) label = { 0 };

      if (follows_note)
        {
          hl_draw_set_color (self->cr, hl_palette_fall (self->palette));
          cairo_rectangle (self->cr, round (x - gap / 2), y + 3, 1, self->row_height - 6);
          cairo_fill (self->cr);
        }
      make_label (self, strip->row, i, strip->words[i], &label);
      if (width > 0)
        paint_label (self, strip->row, get_note (strip->row, i), &label, x, width);
      follows_note = width > 0;
      x += width + gap;
    }
  if (strip->n_notes < strip->row->notes->len)
    {
      make_count_label (strip, &count);
      paint_label (self, strip->row, NULL, &count, x, start + strip->width - x);
    }
}

/* What a row's notes may take even if the end of its code must fade, to be read by scrolling. */
static double
claim_room (const HlListingPainter *self, const HlRow *row)
{
  double weight = hl_listing_weigh_row (self->listing, row, TRUE);

  if (self->is_narrow || self->notes_offset > 0)
    return 0;
  /* The branches of inlined library code matter less than the line that the user wrote. */
  for (guint i = 0; i < row->notes->len; i++)
    if (((const HlNote *)row->notes->pdata[i])->kind == HL_NOTE_INLINED)
      return 0;
  if (weight > 0 && weight >= HOT_SHARE * self->tint_scale)
    return HL_HOT_NOTE_ROOM * self->unit;
  return hl_note_is_negligible (get_note (row, 0), self->listing) ? 0
                                                                  : LEAST_NOTE_ROOM * self->unit;
}

/* A finding leads to the miss rate of a branch, so that is shown even if code must fade for it. */
static gboolean
show_misses (HlListingPainter *self, Strip *strip)
{
  const HlRow *row = strip->row;

  for (guint i = 0; i < MIN (row->notes->len, MAX_NOTES); i++)
    {
      const HlNote *note = get_note (row, i);
      HlWords words;

      if (note->kind != HL_NOTE_BRANCH || !hl_branch_is_often_missed (&note->branch.site)
          || hl_note_is_negligible (note, self->listing))
        continue;
      words = note->branch.arms != NULL ? HL_WORDS_FEW : HL_WORDS_VERDICT;
      if (i >= strip->n_notes || strip->words[i] > words)
        {
          *strip
              = make_strip (self, row, MAX (i + 1, strip->n_notes), HL_WORDS_NONE, HL_WORDS_NONE);
          strip->width
              += measure_note (self, row, i, words) - measure_note (self, row, i, HL_WORDS_NONE);
          strip->words[i] = words;
        }
      return TRUE;
    }
  return FALSE;
}

static void
paint_after_code (
    HlListingPainter *self, const HlRow *row, double code_end, double text_end, HlColor fill)
{
  double gap = NOTE_GAP * self->unit, y = hl_listing_painter_get_row_y (self, row->index), room, x;
  Strip strip, with_misses;

  if (row->flags & HL_ROW_REMARK)
    code_end = MIN (code_end, self->code_x + 28 * self->character_width);
  room = MAX (self->right - MAX (self->code_x, code_end + gap), claim_room (self, row));
  strip = fit_strip (self, row, room);
  with_misses = strip;
  if (show_misses (self, &with_misses)
      && self->right - with_misses.width >= self->code_x + MIN_CODE * self->character_width)
    {
      strip = with_misses;
      room = MAX (room, strip.width);
    }

  /* In a narrow view the code comes first, and the gutter has the picture. */
  if (strip.width <= 0 || (strip.width > room && get_gutter_note (self, row) != NULL))
    return;
  x = floor (MIN (get_notes_x (self, text_end + gap), self->right - strip.width));

  /* The stump of a comment is only noise. */
  if (x < text_end + gap / 2 && x > code_end + gap / 2
      && x < code_end + MIN_COMMENT * self->character_width)
    {
      x = floor (MIN (get_notes_x (self, code_end + gap), x));
      cover_text (self, code_end + 0.4 * self->unit, 0, y, fill);
    }
  else if (x < text_end + gap / 2)
    cover_text (self, x - 0.4 * self->unit, self->unit, y, fill);
  paint_strip (self, &strip, x, y);
}

void
hl_listing_painter_paint_notes (
    HlListingPainter *self, const HlRow *row, double code_end, double text_end, HlColor fill)
{
  paint_after_code (self, row, code_end, text_end, fill);
  if (get_note (row, 0)->kind == HL_NOTE_REMOVED
      && !hl_listing_was_negligible (self->listing, get_note (row, 0)->removed.cost))
    paint_removal (self, hl_listing_painter_get_row_y (self, row->index + 1) - 1);
}

void
hl_listing_painter_paint_gutter_note (HlListingPainter *self, const HlRow *row)
{
  const HlNote *note = get_gutter_note (self, row);
  g_auto (HlLabel) label = { 0 };

  if (note == NULL)
    return;
  hl_note_make_label (note, self->listing, &self->style, HL_WORDS_NONE, &label);
  paint_label (self, row, note, &label, self->pictures_x, self->pictures_width);
}
