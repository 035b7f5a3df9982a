/* How the bytes that are live in a heap changed over a run. They are a level and no sum, so a range
 * of time has a peak of its own. */

#pragma once

#include "profile/hl-builder.h"
#include "profile/hl-packing.h"

typedef enum
{
  HL_CLOCK_TIME, /* nanoseconds */
  HL_CLOCK_INSTRUCTIONS,
  HL_CLOCK_BYTES, /* allocated and freed */
} HlHeapClock;

/* A stretch of the run within which the file does not tell when things happened. From its end to
 * the start of the next, the heap stays as it is. */
typedef struct
{
  guint64 start;
  guint64 end;
  HlCost peak;
  HlCost last;         /* live at its end */
  gboolean has_stacks; /* FALSE if only these two are known */

  /*< private >*/
  gsize bounds[3]; /* of its changes: the first, the first after its peak, and their end */
} HlHeapStep;

typedef struct _HlHeapHistory
{
  HlHeapClock clock;
  guint64 length;
  GArray *steps;

  /*< private >*/
  HlPackBuffer changes;
  gsize peak_bound;
  guint32 n_frames;
} HlHeapHistory;

typedef enum
{
  HL_UP_TO_PEAK,
  HL_AFTER_PEAK,
} HlStepHalf;

/* CHANGE is modulo 2^64, so that it can be added to a level. */
typedef void (*HlHeapChangeFunc) (guint32 frame, HlCost change, gpointer data);

void hl_heap_history_foreach_change (const HlHeapHistory *self,
                                     const HlHeapStep *step,
                                     HlStepHalf half,
                                     HlHeapChangeFunc func,
                                     gpointer data);
/* Gives what was live at the first moment of the largest sum in FROM <= time < TO, as groups of
 * TRACK. A step counts if any of it is in that range. All steps must have stacks. */
void hl_heap_history_foreach_at_peak (const HlHeapHistory *self,
                                      const HlTrack *track,
                                      guint64 from,
                                      guint64 to,
                                      HlSampleGroupsFunc func,
                                      gpointer data);

/* For each step, in the order of time, a reader adds the changes up to its peak, marks that, adds
 * the others and ends it. */

HlHeapHistory *hl_heap_history_new (HlHeapClock clock);
void hl_heap_history_free (HlHeapHistory *self);
void hl_heap_history_add_change (HlHeapHistory *self, guint32 frame, HlCost change);
void hl_heap_history_mark_peak (HlHeapHistory *self);
void hl_heap_history_end_step (HlHeapHistory *self, HlHeapStep step);
/* Gives HISTORY to the current part's track of EVENT, which holds its peak, or else frees it.
 * Unless that track is timeless, a range of time then has its own peak. */
void hl_builder_take_history (HlBuilder *self, guint32 event, HlHeapHistory *history);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlHeapHistory, hl_heap_history_free)
