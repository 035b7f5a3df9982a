#pragma once

#include "analysis/source/hl-listing.h"
#include "model/hl-source-file.h"
#include "support/hl-test.h"

/* Finds every file at one path, or else where it is named. */
typedef struct
{
  HlFiles files;
  const char *path;
} TestFiles;

static inline HlSourceText *
read_test_source (HlFiles *files, const HlProfile *profile, const char *file, GError **error)
{
  return hl_source_file_read (((TestFiles *)files)->path ?: file, error);
}

static inline HlBinary *
open_test_binary (HlFiles *files, const HlProfile *profile, const char *object, GError **error)
{
  return hl_binary_open (((TestFiles *)files)->path ?: object, error);
}

#define FILES_AT(path) (&(TestFiles){ { read_test_source, open_test_binary }, path }.files)

/* The whole file of FUNCTION, with the source at PATH, which may be NULL. */
static inline HlListing *
list_function (HlProjection *projection, const char *function, const char *path)
{
  HlListingOptions options = {
    .function = hl_test_find_function (projection, function),
    .whole_file = TRUE,
    .extra_event = HL_NONE,
  };

  return hl_listing_new (projection, &options, FILES_AT (path ?: "/nowhere"), NULL);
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
