/* Spells the records of one part of a Callgrind file, and keeps what its readers will know by then:
 * the ids of names, the current names and the last position. */

#pragma once

#include "formats/writers/hl-records.h"

typedef struct _HlCallgrindBody HlCallgrindBody;

typedef enum
{
  HL_BODY_ADDRESSES = 1 << 0,   /* positions are "instr line" and not just "line" */
  HL_BODY_COUNT_CALLS = 1 << 1, /* callgrind_annotate takes the cost of "calls=0" for self cost */
} HlCallgrindBodyFlags;

/* Appends to OUT, which the caller may empty at any time. */
HlCallgrindBody *
hl_callgrind_body_new (const HlProfile *profile, HlCallgrindBodyFlags flags, GString *out);
void hl_callgrind_body_free (HlCallgrindBody *self);

void hl_callgrind_body_add (HlCallgrindBody *self, const HlDetail *detail, const HlCost *costs);
/* As a comment, which only Heatline reads back. */
void hl_callgrind_body_state (HlCallgrindBody *self, const HlStatedCosts *stated);
/* Ends the part with its totals. */
void hl_callgrind_body_end (HlCallgrindBody *self);

/* Appends TEXT with nothing in it that would end the line. */
void hl_callgrind_append_text (GString *out, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlCallgrindBody, hl_callgrind_body_free)
