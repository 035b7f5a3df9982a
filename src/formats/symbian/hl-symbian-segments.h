/* Tells which binary was at an address at a time. */

#pragma once

#include "formats/symbian/hl-symbian-symbols.h"

/* A binary that the phone loaded. */
typedef struct
{
  guint32 address;
  guint32 size;
  guint32 object;                /* a string of the builder */
  const HlSymbianRanges *ranges; /* NULL if it has no symbols */
} HlSymbianSegment;

/* What is loaded where, at one moment of a trace. */
typedef struct _HlSymbianSegments HlSymbianSegments;

HlSymbianSegments *hl_symbian_segments_new (void);
void hl_symbian_segments_free (HlSymbianSegments *self);

/* SEGMENT is copied, and covers whatever was at its addresses. */
void hl_symbian_segments_load (HlSymbianSegments *self, const HlSymbianSegment *segment);
/* Removes the segment that starts at ADDRESS, if there is one. */
void hl_symbian_segments_unload (HlSymbianSegments *self, guint32 address);
/* NULL if nothing is there. Good until the next change. */
const HlSymbianSegment *hl_symbian_segments_find (HlSymbianSegments *self, guint32 address);
