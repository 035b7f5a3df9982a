/* Collects the samples and loads of each run in a JFR recording, and has them weighed as it ends.
 */

#pragma once

#include "formats/jfr/hl-jfr-loads.h"
#include "formats/jfr/hl-jfr-survey.h"

/* Times are nanoseconds on the reader's clock. */
typedef struct
{
  /*< private >*/
  const HlJfrSurvey *survey;
  HlJfrTimeFunc func;
  gpointer data;
  GArray *marks;
  HlJfrRun run;
  guint64 chunk_end;   /* of the latest chunk */
  guint64 chunk_ticks; /* at its start */
} HlJfrMarks;

/* FUNC gets each sample that is added. */
void
hl_jfr_marks_init (HlJfrMarks *self, const HlJfrSurvey *survey, HlJfrTimeFunc func, gpointer data);
/* Ends the last run, and frees all. */
void hl_jfr_marks_finish (HlJfrMarks *self);

/* Call it before the survey sees CHUNK. */
void hl_jfr_marks_enter_chunk (HlJfrMarks *self, const HlJfrChunk *chunk, guint64 start);
/* Whether the recording has loads that can be used. Without, add nothing. */
gboolean hl_jfr_marks_are_wanted (const HlJfrMarks *self);
void hl_jfr_marks_add (HlJfrMarks *self, HlJfrMark mark);
/* A load, a tick, or a thread's start or end. */
void hl_jfr_marks_add_record (
    HlJfrMarks *self, HlJfrStacks *stacks, HlJfrKind kind, const HlJfrObject *record, guint64 time);
