/* Puts the compiler's remarks on the hot lines of a listing. */

#include "analysis/source/hl-listing-private.h"

static gsize
get_indent (const HlListing *listing, guint32 index)
{
  const char *text = hl_source_text_get_line (listing->text, index);
  gsize indent = strspn (text, " \t");

  return text[indent] == '\0' || text[indent] == '{' || text[indent] == '#' ? G_MAXSIZE : indent;
}

/* Few samples fall on the line that opens a loop, so the lines that are indented below it count. */
static HlCost
weigh_line (const HlListing *listing, guint32 index, gboolean opens_loop)
{
  const HlRow *row = hl_listing_get_row (listing, index);
  HlCost cost = row != NULL ? row->now.inclusive : 0;

  for (guint32 i = index + 1; opens_loop && i < listing->n_source_rows
                              && get_indent (listing, i) > get_indent (listing, index);
       i++)
    if ((row = hl_listing_get_row (listing, i)) != NULL)
      cost = hl_cost_add (cost, row->now.self);
  return cost;
}

/* Of a line of the source text, which is added if it has no cost. */
static HlRow *
get_row (HlListing *listing, guint32 line)
{
  HlRow *row = (HlRow *)hl_listing_get_row (listing, line - 1);
  guint at = 0;

  if (row != NULL)
    return row;
  while (at < listing->rows->len && ((HlRow *)listing->rows->pdata[at])->index < line - 1)
    at++;
  row = g_new (HlRow, 1);
  *row = (HlRow){ line - 1, HL_NONE, { listing->file, line, HL_NO_ADDRESS } };
  g_ptr_array_insert (listing->rows, (int)at, row);
  return row;
}

gboolean
hl_listing_add_remarks (HlListing *self)
{
  gboolean is_edited = FALSE;
  const GArray *all = hl_projection_get_remarks (self->projection, self->file, &is_edited);

  for (guint i = 0; all != NULL && i < all->len;)
    {
      guint32 line = g_array_index (all, HlRemark, i).line;
      guint32 index = hl_listing_find_place (self, &(HlPlace){ self->file, line, HL_NO_ADDRESS });
      HlRemarkChoice choice = { 0 };
      HlRow *row;

      for (; i < all->len && g_array_index (all, HlRemark, i).line == line; i++)
        hl_remark_choice_offer (&choice, &g_array_index (all, HlRemark, i));
      if (index == HL_NONE
          || hl_share (weigh_line (self, index, choice.remarks[0]->kind <= HL_REMARK_SCALAR),
                       self->projection->total)
                 < HL_LEAST_REMARKED_SHARE)
        continue;
      row = index < self->n_source_rows ? get_row (self, line)
                                        : (HlRow *)hl_listing_get_row (self, index);
      hl_row_add_note (row, HL_NOTE_REMARKS)->remarks = choice;
    }
  return !is_edited;
}
