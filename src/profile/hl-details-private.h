/* A packed record is a tag byte, the address as a difference from the previous record's, the file
 * (plus 1) and the line's difference if the tag says that they changed, and then
 *
 *   self    the costs
 *   call    callee, count, the costs
 *   branch  taken, executed or the arm, and the target's function (plus 1), file (plus 1), line and
 *           address, the last two as differences from the branch's own
 *
 * A self record may be followed by HL_TAG_STEPS plus a count, and that many bytes. Each repeats the
 * record so many bytes further on.
 */

#pragma once

#include "profile/hl-details.h"
#include "profile/hl-packing.h"

enum
{
  HL_TAG_KIND_MASK = 0x07, /* the bit number of an HlDetailKind */
  HL_TAG_NEW_FILE = 0x08,
  HL_TAG_NEW_LINE = 0x10,
  HL_TAG_DIRECTION_SHIFT = 5,
  HL_TAG_STEPS = 0x80,
};

/* Consecutive records of one function in one part. Differences start afresh in each. */
typedef struct
{
  guint32 function;
  guint32 part;
  gsize start;
  gsize end;
  HlDetailKind kinds : 8;
  guint has_lines : 1;
  guint32 block;
} HlSegment;

/* The records that one builder packed. They hold that builder's indexes. */
typedef struct
{
  guint8 *bytes;
  guint32 *strings;   /* the profile's index for each; NULL if they are the same */
  guint32 *functions; /* likewise, but never NULL */
  guint32 n_functions;
  guint32 n_strings;
} HlDetailBlock;

typedef struct _HlDetailStore
{
  GArray *blocks;         /* the profile's own builder's, then those that it absorbed */
  HlSegment *segments;    /* sorted by function */
  guint32 *first_segment; /* by function, and one more */

} HlDetailStore;
