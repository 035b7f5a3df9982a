/* A source map (ECMA-426), which leads from places in a generated script to its original files. */

#pragma once

#include "base/hl-types.h"

/* Lines and columns count from 0. It holds until the next segment or the end of its line. */
typedef struct
{
  guint32 line;
  guint32 column;
  guint32 source; /* HL_NONE for code that has no original */
  guint32 source_line;
  guint32 source_column;
  guint32 name; /* or HL_NONE */
} HlMapSegment;

typedef struct
{
  GArray *segments;    /* in order */
  GPtrArray *sources;  /* paths */
  GPtrArray *contents; /* of each source, or NULL */
  GPtrArray *names;
} HlSourceMap;

/* Relative sources lie in FOLDER. */
HlSourceMap *hl_source_map_new (const char *json, gsize length, const char *folder, GError **error);
void hl_source_map_free (HlSourceMap *self);

/* How many segments start before this place. */
guint hl_source_map_count_before (const HlSourceMap *self, guint32 line, guint32 column);
/* The segment that holds this place; NULL if it has no original. */
const HlMapSegment *hl_source_map_find (const HlSourceMap *self, guint32 line, guint32 column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlSourceMap, hl_source_map_free)
