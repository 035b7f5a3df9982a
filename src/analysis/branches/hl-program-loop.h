/* One loop of a program, and what finds those of a function. */

#pragma once

#include "analysis/code/hl-disassembly.h"
#include "analysis/code/hl-remarks.h"

#define HL_UNKNOWN_COUNT G_MAXUINT64

typedef struct
{
  HlCost self;      /* without inner loops and calls */
  HlCost inclusive; /* with both */
  guint64 entered;  /* either may be HL_UNKNOWN_COUNT */
  guint64 iterations;
} HlLoopCosts;

typedef struct
{
  guint32 function; /* in whose source it stands */
  HlPlace place;    /* the line that opens it, and the address of its head */
  guint32 parent;   /* an index below its own, or HL_NONE */
  guint32 depth;    /* from 1 */
  HlLoopCosts now;
  HlLoopCosts base;
  guint32 vector_bits; /* 0 for scalar code; HL_NONE if unknown */
  gboolean has_base;
  gboolean is_gone;        /* only the older run has it */
  gboolean is_lower_bound; /* the cost of some calls is missing from `inclusive` */
  gboolean is_simple;      /* short, without calls or inner loops, and no walk along pointers */
  HlRemarkChoice remarks;
} HlProgramLoop;

/* What finding the loops of one run takes. */
typedef struct
{
  const HlProjection *projection; /* all inlined code is folded */
  HlBinaries *binaries;
  HlBinaries *lines; /* of all threads, so that debug information is read once */
  HlSources *sources;
  GHashTable *by_name; /* the functions that may be inlined; NULL if none is */
  guint32 *bytecode;   /* see hl_bytecode_find_starts (); NULL if there is none */
  gboolean with_remarks;
} HlLoopSearch;

/* These append those of CODE to LOOPS (HlProgramLoop), with `inclusive` still short of the inner
 * loops. They fail if a file is missing that would tell. */
gboolean
hl_machine_loops_find (const HlLoopSearch *search, const HlFunctionCode *code, GArray *loops);
/* For coverage counts, which have only lines. */
gboolean
hl_source_loops_find (const HlLoopSearch *search, const HlFunctionCode *code, GArray *loops);

static inline HlProgramLoop *
hl_program_loop_at (const GArray *loops, guint32 index)
{
  return &g_array_index (loops, HlProgramLoop, index);
}

static inline gboolean
hl_loop_search_remarks_on (const HlLoopSearch *self, const HlProgramLoop *loop)
{
  return self->with_remarks
         && hl_share (loop->now.self, self->projection->total) >= HL_LEAST_REMARKED_SHARE;
}
