/* What the readers of native heap profiles share: their events, and which frames are no answer. */

#pragma once

#include "formats/common/hl-stack-log.h"

/* Like hl_stack_log_begin (). TIME_ADVICE, translated and static, says why a file has no times.
 * The reader's class has hl_heap_log_finish_reader (). */
HlStackLog *hl_heap_log_begin (HlReader *reader, HlInput *input, const char *time_advice);
/* Says so if the peaks of several files are added. */
gboolean hl_heap_log_finish_reader (HlReader *reader, GError **error);
/* Whether what was live at the end has leaked. A program that was killed, as its recording tells or
 * the file SEEMS_KILLED, never came to free what it used, and this then says so. */
gboolean hl_heap_log_check_exit (HlReader *reader, HlInput *input, gboolean seems_killed);

/* BYTES that are known only for the run as a whole. */
void hl_heap_log_add_timeless (HlStackLog *log, guint32 event, guint32 frame, HlCost bytes);

/* Whether the function NAME, which may be mangled, does nothing but allocate for its caller. A
 * stack ends before it. OBJECT may be NULL. */
gboolean hl_heap_log_is_allocator (const char *name, const char *object);
