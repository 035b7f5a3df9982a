/* The one way in for samples: takes the costs of stacks from a reader, and keeps their threads and
 * tracks. */

#pragma once

#include "formats/hl-reader.h"
#include "profile/hl-thread-states.h"

typedef struct _HlStackLog HlStackLog;

/* Begins a part for INPUT. READER owns the log, and its class has hl_stack_log_finish_reader (). */
HlStackLog *hl_stack_log_begin (HlReader *reader, HlInput *input);
/* Unlike that, begins no part and does not say that stacks are whole. */
HlStackLog *hl_stack_log_get (HlReader *reader);
guint32 hl_stack_log_begin_part (HlStackLog *self, HlInput *input);
/* Later costs go to this earlier PART. */
void hl_stack_log_resume_part (HlStackLog *self, guint32 part);
/* The log of the older run of a comparison, in the same file. */
HlStackLog *hl_stack_log_get_base (HlStackLog *self);
HlBuilder *hl_stack_log_get_builder (HlStackLog *self);
/* These two give FALSE if the costs or events were too many. */
gboolean hl_stack_log_end (HlStackLog *self, GError **error);
gboolean hl_stack_log_finish_reader (HlReader *reader, GError **error);
/* Fails with MESSAGE, after the name of the last file, if nothing was logged. */
gboolean hl_stack_log_require_costs (HlStackLog *self, const char *message, GError **error);

/* HL_NONE if there are too many. */
guint32 hl_stack_log_add_event (HlStackLog *self, const char *name, HlUnit unit);
/* The same NAME and ID give the same thread, also in another file. The ID is shown only to tell
 * namesakes apart. A thread without a cost is not in the profile. */
guint32 hl_stack_log_add_thread (HlStackLog *self, const char *name, const char *id);
/* PROCESS may be NULL. */
void hl_stack_log_describe_thread (HlStackLog *self,
                                   guint32 thread,
                                   const char *process,
                                   gboolean is_idle);
void hl_stack_log_set_executable (HlStackLog *self, guint32 thread, const char *path);
/* The frame of a function without a name, in OBJECT or HL_NONE. */
guint32 hl_stack_log_add_unknown (HlStackLog *self, guint32 caller, guint32 object);

/* In these, THREAD may be HL_NONE, and so may FRAME, for an empty stack. Times are nanoseconds. */

/* Of the event "samples". */
void
hl_stack_log_count (HlStackLog *self, guint32 thread, guint32 frame, guint64 time, guint64 count);
/* A cost at one moment. */
void hl_stack_log_weigh (
    HlStackLog *self, guint32 event, guint32 thread, guint32 frame, guint64 time, HlCost cost);
/* A stretch of time, which a filter can cut. Stretches may overlap, and come in any order. */
void hl_stack_log_time (
    HlStackLog *self, guint32 event, guint32 thread, guint32 frame, guint64 start, guint64 length);
/* A call that EVENT times. */
void
hl_stack_log_enter (HlStackLog *self, guint32 event, guint32 thread, guint32 frame, guint64 time);

typedef enum
{
  HL_LOG_SAMPLES,  /* each adds 1 to the builder's count event, and its weight to EVENT, if any */
  HL_LOG_TIMELESS, /* the same, in a profile whose other samples have times */
  HL_LOG_WEIGHTS,
  HL_LOG_SPANS, /* a sample of weight 1 for each nanosecond */
  HL_LOG_ENTRIES,
  HL_N_LOG_KINDS,
} HlLogKind;

/* What those above come down to. It also takes an address. FALSE once the log has failed. */
gboolean hl_stack_log_add_group (
    HlStackLog *self, HlLogKind kind, guint32 event, guint32 thread, HlSampleGroup group);
/* What THREAD did from START to END. */
void hl_stack_log_add_state (
    HlStackLog *self, guint32 thread, HlThreadState state, guint64 start, guint64 end);
