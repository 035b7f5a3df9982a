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
  guint64 n_calls;
  guint32 function; /* plus 1 */
  guint32 line;
  HlCost total;       /* of its first event, with its calls */
  gboolean is_summed; /* it has lines that Xdebug does not write */
  gboolean is_switch;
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

/* Empties the log. NULL if its calls do not fit its records, as after damage. With IS_CUT, the last
 * record may lack calls. */
HlCallPaths *hl_xdebug_log_find_paths (HlXdebugLog *self,
                                       HlInput *input,
                                       HlBuilder *builder,
                                       const guint32 *events,
                                       guint32 n_events,
                                       gboolean is_cut);
