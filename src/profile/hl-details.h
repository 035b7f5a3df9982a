/* A function's costs by line, instruction, call and branch. */

#pragma once

#include "profile/hl-profile.h"

typedef enum
{
  HL_DETAIL_SELF = 1 << 0,
  HL_DETAIL_CALL = 1 << 1,
  HL_DETAIL_JUMP = 1 << 2,
  HL_DETAIL_CONDITIONAL = 1 << 3,
  HL_DETAIL_ARM = 1 << 4, /* one arm of a switch; the highest numbered is the default */

  HL_DETAIL_BRANCHES = HL_DETAIL_JUMP | HL_DETAIL_CONDITIONAL | HL_DETAIL_ARM,
  HL_DETAIL_ALL = HL_DETAIL_SELF | HL_DETAIL_CALL | HL_DETAIL_BRANCHES,
} HlDetailKind;

typedef enum
{
  HL_DIRECTION_BY_TARGET, /* not recorded: compare the target with the branch's own place */
  HL_DIRECTION_FORWARD,
  HL_DIRECTION_BACKWARD,
} HlDirection;

typedef struct
{
  const char *file; /* NULL if unknown; not always the function's file */
  guint32 line;     /* 0 if unknown */
  guint64 address;  /* HL_NO_ADDRESS if unknown */
} HlPlace;

/* Something that happened at one place in a function. Records may repeat a place, and add up. */
typedef struct
{
  HlDetailKind kind;
  guint32 function;
  guint32 part;
  guint32 thread;
  HlPlace place;
  guint32 stack;             /* for samples: the frame that has the cost or makes the call */
  guint32 recorded_function; /* for records of a projection: the profile's own index */

  /* Self cost, or a call's inclusive cost. A profile gives the row of the part's columns in
   * `costs`. A projection also gives its event's `cost`, and for samples only that. */
  const HlCost *costs;
  HlCost cost;

  guint64 count;           /* calls made; times that a branch or an arm was taken */
  guint64 executed;        /* times that a conditional ran */
  guint64 mispredicted;    /* of a sampled branch */
  guint32 target_function; /* the callee, or the function that a branch leads to */
  HlPlace target;          /* of a branch */
  gboolean is_deeper;      /* it was recorded for a deeper level of a recursion */
  gboolean calls_itself;   /* the callee is the very context that it was recorded for */
  guint32 arm;
  HlDirection direction;
} HlDetail;

typedef void (*HlDetailFunc) (const HlDetail *detail, gpointer data);

/* Unpacks the records of FUNCTION that are of one of KINDS. PARTS has a flag for each part, or is
 * NULL for all. A profile of samples has only branches. */
void hl_profile_foreach_detail (const HlProfile *self,
                                guint32 function,
                                HlDetailKind kinds,
                                const guint8 *parts,
                                HlDetailFunc func,
                                gpointer data);
/* Whether any of those records has a source line. */
gboolean hl_profile_has_lines_in (const HlProfile *self, guint32 function);
