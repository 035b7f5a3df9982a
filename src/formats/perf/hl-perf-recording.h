/* Follows the records of perf.data, and collects its samples and waits. */

#pragma once

#include "formats/perf/hl-perf-branches.h"
#include "formats/perf/hl-perf-warnings.h"

/* A sample, without the bytes that its stack was unwound from. */
typedef struct
{
  guint64 time;
  guint64 period;
  guint32 stack; /* its ticket, until the recording ends */
  guint32 task;
  guint32 event; /* of the header */
} HlPerfHit;

/* A time in which a thread ran or waited. */
typedef struct
{
  guint64 start;
  guint64 end;
  guint32 task;
  guint32 hit; /* the switch that began a wait, or HL_NONE */
  HlThreadState state;
} HlPerfSpan;

/* What the records of one recording add up to. */
typedef struct
{
  const HlPerfFileHeader *header;
  HlPerfObjects *objects;
  HlPerfTasks *tasks;
  HlPerfChains *chains;
  HlPerfBranches *branches;
  GArray *hits;
  GArray *spans;
  HlPerfTally tally;

  /*< private >*/
  HlIndexTable counters; /* an id and a thread */
  GArray *counter_values;
  GHashTable *deferred; /* by task: the hits that wait for the user part of their chain */
  gboolean has_switches;
  guint64 first_time;
  guint64 last_time;
} HlPerfRecording;

/* See hl_perf_objects_new (). */
HlPerfRecording *hl_perf_recording_new (const HlPerfFileHeader *header,
                                        const char *path,
                                        char *const *places,
                                        GCancellable *cancellable);
void hl_perf_recording_free (HlPerfRecording *self);

/* An HlPerfRecordFunc. */
void hl_perf_recording_add (const HlPerfRecord *record, gpointer self);
void hl_perf_recording_end (HlPerfRecording *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlPerfRecording, hl_perf_recording_free)
