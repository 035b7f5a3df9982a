/* Xdebug writes a record when a call returns: its self costs, and a line for each call that it
 * made. Those are the records before it, so read backwards the file is the tree of all calls. */

#pragma once

#include "formats/common/hl-call-paths.h"
#include "formats/common/hl-number-stack.h"

/* The records of one part. A zeroed one is empty. */
typedef struct
{
  guint32 n_costs;        /* of each record; set it before the first */
  gboolean is_for_totals; /* likewise; then there is one cost */
  HlNumberStack records;
  HlNumberStack calls; /* of the last function */
  GArray *ranges;      /* the logs that were appended; may be NULL */
  guint64 n_records;
  guint64 n_calls;
  guint32 function; /* plus 1 */
  guint32 line;
  HlCost own;         /* of its first event */
  HlCost total;       /* likewise, with its calls */
  gboolean is_summed; /* it has lines that Xdebug does not write */
  guint32 kind;
  gboolean has_fibers;
} HlXdebugLog;

/* Calls within a folded one that have the same stack. */
typedef struct
{
  guint32 caller; /* the number of its path */
  guint32 function;
  guint32 call_line;
  guint32 line;
  guint32 count;
  HlCost costs[2];
} HlXdebugPath;

#define HL_XDEBUG_MOST_PATHS 4096

/* How far the time of a call may lie from the total of its record, which has N_CALLS calls. Each
 * time was rounded by itself. */
static inline HlCost
hl_xdebug_get_tolerance (guint64 n_calls)
{
  return n_calls + 2;
}

/* Whether a function switches between fibers. Its costs are those of the others, which ran
 * meanwhile and have their own records. */
gboolean hl_xdebug_is_switch (const char *name);

void hl_xdebug_log_clear (HlXdebugLog *self);
void hl_xdebug_log_add_function (
    HlXdebugLog *self, guint32 function, guint32 line, const HlCost *costs, gboolean is_switch);
/* The callee goes by its NAME, because Xdebug 2.0 leaves out its file. TIME is the first cost. */
void hl_xdebug_log_add_call (
    HlXdebugLog *self, guint32 caller, guint32 line, guint32 name, guint64 count, HlCost time);
/* A call of FUNCTION with all that it called. Its N_CALLS calls add up to STATED_TIME with its own.
 * For totals, COSTS include its callees', and the functions within it come next, each with its
 * COUNT of calls and the TOTAL of its outermost ones. Else its paths come next, each before that of
 * its caller. The NUMBER of each is less than ROOT, which is its own. */
void hl_xdebug_log_add_folded (HlXdebugLog *self,
                               guint32 function,
                               guint32 line,
                               const HlCost *costs,
                               HlCost stated_time,
                               guint32 n_calls);
void hl_xdebug_log_add_total (HlXdebugLog *self, guint32 function, guint32 count, HlCost total);
void
hl_xdebug_log_add_path (HlXdebugLog *self, guint32 root, guint32 number, const HlXdebugPath *path);
/* Goes on with the records of LATER, which has a builder of its own. FUNCTIONS and STRINGS, which
 * are taken, have the indexes here of those there. */
void
hl_xdebug_log_append (HlXdebugLog *self, HlXdebugLog *later, guint32 *functions, guint32 *strings);

/* Empties the log. NULL if its calls do not fit its records, as after damage. With IS_CUT, the last
 * record may lack calls. */
HlCallPaths *hl_xdebug_log_find_paths (
    HlXdebugLog *self, HlInput *input, HlBuilder *builder, const guint32 *events, gboolean is_cut);
/* Instead of that, for a log of totals, and much sooner: states each function's calls and total.
 * FALSE likewise. */
gboolean hl_xdebug_log_state_totals (HlXdebugLog *self, HlInput *input, HlBuilder *builder);
