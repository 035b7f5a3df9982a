/* Matches the lines of two versions of a source file. */

#pragma once

#include "analysis/code/hl-function-code.h"
#include "analysis/code/hl-sources.h"

/* Which line of a function in an older run is which line now. The old source is often gone, so
 * this goes by what both profiles hold: the spacing of lines, and each one's cost, number of
 * instructions, branches and callees. Where both sources are here, their text decides. */
typedef struct _HlLineAlignment HlLineAlignment;

typedef enum
{
  HL_LINE_KEPT,      /* though it may cost nothing now */
  HL_LINE_UNMATCHED, /* no line is like it; the place given is that after which it stood */
  HL_LINE_DELETED,   /* the same, and the newer source shows that its text is gone */
  HL_LINE_ELSEWHERE, /* the function has no code from that file any more */
  HL_LINE_UNALIGNED, /* too little of the file's code is recognisable */
} HlLineChange;

typedef enum
{
  HL_MOVES_NONE,
  HL_MOVES_BY_TEXT,
  HL_MOVES_BY_COSTS,
} HlLineMoves;

HlLineAlignment *
hl_line_alignment_new (const HlFunctionCode *before, const HlFunctionCode *now, HlSources *sources);
void hl_line_alignment_free (HlLineAlignment *self);

/* Sets the file and line of NOW from those of BEFORE. An unknown line stays unknown. */
HlLineChange
hl_line_alignment_map (const HlLineAlignment *self, const HlPlace *before, HlPlace *now);

/* Of a FILE of the newer run: whether its lines could be aligned, and by what any moves were found.
 */
gboolean hl_line_alignment_covers (const HlLineAlignment *self, const char *file);
HlLineMoves hl_line_alignment_get_moves (const HlLineAlignment *self, const char *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlLineAlignment, hl_line_alignment_free)
