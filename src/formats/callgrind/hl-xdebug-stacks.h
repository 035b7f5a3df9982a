/* Xdebug writes a record when a call returns: its self costs, and a line for each call that it
 * made. Those are the records before it, so read backwards the file is the tree of all calls. */

#pragma once

#include "formats/common/hl-call-paths.h"
#include "formats/common/hl-number-stack.h"

/* The records of one part. A zeroed one is empty. */
typedef struct
{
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

/* Whether a function switches between fibers. Its costs are those of the others, which ran
 * meanwhile and have their own records. */
gboolean hl_xdebug_is_switch (const char *name);

void hl_xdebug_log_clear (HlXdebugLog *self);
void hl_xdebug_log_add_function (HlXdebugLog *self,
                                 guint32 function,
                                 guint32 line,
                                 const HlCost *costs,
                                 guint32 n_costs,
                                 gboolean is_switch);
/* The callee goes by its NAME, because Xdebug 2.0 leaves out its file. TIME is the first cost. */
void hl_xdebug_log_add_call (
    HlXdebugLog *self, guint32 caller, guint32 line, guint32 name, guint64 count, HlCost time);
/* For totals alone, with one cost: a call of FUNCTION that took TIME, with all that it called. Its
 * N_CALLS calls add up to STATED_TIME with its own. Then come the functions within it, each with
 * its COUNT of calls and the TOTAL of its outermost ones. */
void hl_xdebug_log_add_folded (
    HlXdebugLog *self, guint32 function, HlCost time, HlCost stated_time, guint32 n_calls);
void hl_xdebug_log_add_inner (HlXdebugLog *self, guint32 function, guint32 count, HlCost total);
/* Goes on with the records of LATER, which has a builder of its own. FUNCTIONS and STRINGS, which
 * are taken, have the indexes here of those there. */
void
hl_xdebug_log_append (HlXdebugLog *self, HlXdebugLog *later, guint32 *functions, guint32 *strings);

/* Empties the log. NULL if its calls do not fit its records, as after damage. With IS_CUT, the last
 * record may lack calls. */
HlCallPaths *hl_xdebug_log_find_paths (HlXdebugLog *self,
                                       HlInput *input,
                                       HlBuilder *builder,
                                       const guint32 *events,
                                       guint32 n_events,
                                       gboolean is_cut);
/* Instead of that, for a log of one cost, and much sooner: states each function's calls and total.
 * FALSE likewise. */
gboolean hl_xdebug_log_state_totals (HlXdebugLog *self, HlInput *input, HlBuilder *builder);
