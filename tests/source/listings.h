#pragma once

#include "analysis/source/hl-listing.h"
#include "support/hl-test.h"

/* Finds every file at the one path that is given as the finder. */
static inline char *
find_always (gpointer path, const char *wanted)
{
  return g_strdup (path);
}

/* The whole file of FUNCTION, with the source at PATH, which may be NULL. */
static inline HlListing *
list_function (HlProjection *projection, const char *function, const char *path)
{
  HlListingOptions options = {
    .function = hl_test_find_function (projection, function),
    .whole_file = TRUE,
    .extra_event = HL_NONE,
  };

  return hl_listing_new (projection, &options, find_always, (gpointer)path, NULL);
}

static inline const HlRow *
get_line (const HlListing *listing, guint32 line)
{
  const HlRow *row = hl_listing_get_row (
      listing, hl_listing_find_place (listing, &(HlPlace){ listing->file, line, HL_NO_ADDRESS }));

  g_assert_nonnull (row);
  return row;
}

static inline const HlNote *
get_note (const HlListing *listing, guint32 line, HlNoteKind kind)
{
  const GPtrArray *notes = get_line (listing, line)->notes;

  for (guint i = 0; notes != NULL && i < notes->len; i++)
    if (((const HlNote *)notes->pdata[i])->kind == kind)
      return notes->pdata[i];
  g_assert_not_reached ();
}

static inline gboolean
has_notice (const HlListing *listing, const char *words)
{
  for (guint i = 0; i < listing->notices->len; i++)
    if (strstr (g_array_index (listing->notices, HlNotice, i).text, words) != NULL)
      return TRUE;
  return FALSE;
}
