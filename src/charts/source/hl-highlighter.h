/* The syntax colours of a listing's source. It works a block at a time, as rows are asked for, so a
 * long file costs no more than a short one. */

#pragma once

#include <pango/pango.h>

#include "analysis/source/hl-listing.h"
#include "charts/source/hl-syntax.h"

typedef struct _HlHighlighter HlHighlighter;

/* LISTING must outlive it. */
HlHighlighter *hl_highlighter_new (const HlListing *listing);
void hl_highlighter_free (HlHighlighter *self);

/* Only on the main thread. Any thread may then read the rows from FIRST to LAST. */
void hl_highlighter_prepare (HlHighlighter *self, guint32 first, guint32 last);
/* Adds a prepared row's colours. Gives the byte at which its closing comment starts, or -1. */
int hl_highlighter_style_row (const HlHighlighter *self,
                              guint32 row,
                              gboolean is_dark,
                              PangoAttrList *attributes);
