/* Finds the row to go to next. */

#include "analysis/source/hl-listing.h"

#define OWN_ROW_WEIGHT 4
/* What a page must gain to be worth leaving the centre for. */
#define MIN_GAIN 1.005

/* Negative if A is hotter. Equal rows go in the order of the listing. */
static int
compare_heat (const HlListing *self, const HlRow *a, const HlRow *b, gboolean with_calls)
{
  double first = hl_listing_weigh_row (self, a, with_calls);
  double second = hl_listing_weigh_row (self, b, with_calls);

  return first != second ? HL_COMPARE (second, first) : HL_COMPARE (a->index, b->index);
}

guint32
hl_listing_find_by_heat (const HlListing *self, guint32 from, gboolean with_calls, gboolean hotter)
{
  const HlRow *start = hl_listing_get_row (self, from), *best = NULL;
  int direction = hotter ? -1 : 1;

  with_calls |= self->compares;
  if (start == NULL || hl_listing_weigh_row (self, start, with_calls) == 0)
    {
      start = NULL;
      direction = 1;
    }
  for (guint i = 0; i < self->rows->len; i++)
    {
      const HlRow *row = self->rows->pdata[i];

      if (hl_listing_weigh_row (self, row, with_calls) > 0
          && (start == NULL || direction * compare_heat (self, row, start, with_calls) > 0)
          && (best == NULL || direction * compare_heat (self, row, best, with_calls) < 0))
        best = row;
    }
  return best != NULL ? best->index : HL_NONE;
}

static double
weigh_page (const HlListing *self, guint32 first, guint32 n_rows)
{
  double weight = 0;

  /* Rows at the very edge are hardly seen. */
  for (guint32 index = first + 1; index + 1 < first + n_rows; index++)
    {
      const HlRow *row = hl_listing_get_row (self, index);

      if (row != NULL)
        weight += hl_listing_weigh_row (self, row, self->compares || (row->flags & HL_ROW_SELECTED))
                  * (row->flags & HL_ROW_SELECTED ? OWN_ROW_WEIGHT : 1);
    }
  return weight;
}

guint32
hl_listing_find_page (const HlListing *self, guint32 row, guint32 n_rows, guint32 margin)
{
  gint64 centred = MAX (0, (gint64)row - n_rows / 2), best = centred;
  double most = weigh_page (self, centred, n_rows);

  for (gint64 distance = 1; distance + margin < n_rows / 2; distance++)
    for (gint64 first = centred - distance; first <= centred + distance; first += 2 * distance)
      {
        double weight = first >= 0 && first + margin <= row ? weigh_page (self, first, n_rows) : 0;

        if (weight > most * MIN_GAIN)
          {
            most = weight;
            best = first;
          }
      }
  return best;
}
