/* What must be known of a JFR recording before its events can be weighed: which kinds it has, how
 * often they were sampled, and which allocation is a thread's first. */

#pragma once

#include "formats/jfr/hl-jfr-stacks.h"

/* That of the JDK's default settings, for both kinds of sample. */
#define HL_JFR_DEFAULT_PERIOD 20000000

typedef enum
{
  HL_JFR_KIND_NONE, /* carries no cost */
  HL_JFR_KIND_SETTING,
  HL_JFR_KIND_PROCESSORS,
  HL_JFR_KIND_THREAD_START,
  HL_JFR_KIND_THREAD_END,
  HL_JFR_KIND_LOAD,
  HL_JFR_KIND_TICK, /* any event that comes in each period, if that is the loads' */
  HL_JFR_KIND_UNREAD,
  HL_JFR_KIND_SAMPLE,
  HL_JFR_KIND_NATIVE_SAMPLE,
  HL_JFR_KIND_CPU_TIME,
  HL_JFR_KIND_CPU_TIME_LOST,
  HL_JFR_KIND_WALL,
  HL_JFR_KIND_ALLOCATION,
  HL_JFR_KIND_BUFFER, /* an allocation that counts only without the other kind */
  HL_JFR_KIND_MALLOC,
  HL_JFR_KIND_LIVE,
  HL_JFR_KIND_WAIT,
  HL_JFR_N_KINDS,
} HlJfrKind;

/* Of the chunks so far. A zeroed one has seen none. */
typedef struct
{
  gboolean has[HL_JFR_N_KINDS];
  guint64 periods[HL_JFR_N_KINDS]; /* in nanoseconds; 0 if unknown */
  guint64 n_processors;            /* that the JVM may use; 0 if unknown */

  /*< private >*/
  gboolean has_wall_mode;
  gboolean has_chosen_processors;
  guint64 n_collectors;    /* threads of the garbage collector */
  HlIndexTable allocators; /* threads whose first allocation is past, or which have a start */

  /* Of the latest chunk. */
  guint8 *kinds; /* by type */
  HlIndexTable state_index;
  GByteArray *states;
  HlIndexTable first_index; /* by thread */
  GArray *firsts;
  guint64 usual_weight;
} HlJfrSurvey;

void hl_jfr_survey_add_chunk (HlJfrSurvey *self, HlJfrStacks *stacks);
void hl_jfr_survey_clear (HlJfrSurvey *self);

/* FALSE if n_processors may be a host's, of which the JVM could use only some. */
gboolean hl_jfr_survey_is_sure_of_processors (const HlJfrSurvey *self);

/* These are about the latest chunk. TYPE may be NULL. */

static inline HlJfrKind
hl_jfr_survey_get_kind (const HlJfrSurvey *self, const HlJfrType *type)
{
  return type != NULL ? self->kinds[type->index] : HL_JFR_KIND_NONE;
}

/* Whether a jdk.ExecutionSample was taken by the wall clock. */
gboolean hl_jfr_survey_is_wall (const HlJfrSurvey *self, const HlJfrObject *sample);
/* The bytes that a jdk.ObjectAllocationSample of THREAD stands for within the recording. */
guint64
hl_jfr_survey_get_weight (const HlJfrSurvey *self, const HlJfrObject *sample, guint32 thread);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlJfrSurvey, hl_jfr_survey_clear)
