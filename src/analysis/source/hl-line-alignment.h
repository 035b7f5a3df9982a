#pragma once

#include "analysis/source/hl-function-code.h"

/* Which line of a function in an older run is which line now. The old source is usually gone, so
 * this goes by what both profiles hold: the spacing of lines, and each one's cost, number of
 * instructions, branches and callees. */
typedef struct _HlLineAlignment HlLineAlignment;

typedef enum
{
  HL_LINE_KEPT,
  HL_LINE_REMOVED,   /* the place given is the line after which it stood */
  HL_LINE_ELSEWHERE, /* the function has no code from that file any more */
  HL_LINE_UNALIGNED, /* too little of the file's code is recognisable */
} HlLineFate;

HlLineAlignment *hl_line_alignment_new (const HlFunctionCode *before, const HlFunctionCode *now);
void hl_line_alignment_free (HlLineAlignment *self);

/* Sets the file and line of NOW from those of BEFORE. An unknown line stays unknown. */
HlLineFate hl_line_alignment_map (const HlLineAlignment *self, const HlPlace *before, HlPlace *now);

/* Of a FILE of the newer run: whether its lines could be aligned, and whether any of them moved. */
gboolean hl_line_alignment_covers (const HlLineAlignment *self, const char *file);
gboolean hl_line_alignment_moves (const HlLineAlignment *self, const char *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlLineAlignment, hl_line_alignment_free)
