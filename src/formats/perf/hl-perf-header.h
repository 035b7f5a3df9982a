/* The header of perf.data, and the framing of its records. */

#pragma once

#include "base/hl-index-table.h"
#include "formats/perf/hl-perf-cursor.h"

typedef enum
{
  HL_PERF_MMAP = 1,
  HL_PERF_LOST = 2,
  HL_PERF_COMM = 3,
  HL_PERF_EXIT = 4,
  HL_PERF_FORK = 7,
  HL_PERF_SAMPLE = 9,
  HL_PERF_MMAP2 = 10,
  HL_PERF_LOST_SAMPLES = 13,
  HL_PERF_SWITCH = 14,
  HL_PERF_SWITCH_CPU_WIDE = 15,
  HL_PERF_KERNEL_SYMBOL = 17,
  HL_PERF_DEFERRED_CHAIN = 22,

  /* perf writes those below itself. They have no time. */
  HL_PERF_ATTRIBUTE = 64,
  HL_PERF_TRACING_DATA = 66,
  HL_PERF_BUILD_ID = 67,
  HL_PERF_FINISHED_ROUND = 68,
  HL_PERF_AUXTRACE = 71,
  HL_PERF_STAT = 76,
  HL_PERF_EVENT_UPDATE = 78,
  HL_PERF_FEATURE = 80,
  HL_PERF_COMPRESSED = 81,
  HL_PERF_COMPRESSED2 = 83,
} HlPerfRecordType;

typedef struct
{
  guint32 type;
  guint16 misc;
  guint64 time; /* 0 if it has none */
  HlPerfCursor body;
} HlPerfRecord;

/* What `perf_event_attr` says of an event. */
typedef struct
{
  char *name;
  guint64 period; /* or samples a second */
  guint64 fields; /* of its samples */
  guint64 read_format;
  guint64 branch_type;
  guint64 registers;
  guint max_stack;
  gboolean has_frequency;
  gboolean is_clock; /* its periods are nanoseconds */
  gboolean is_cycles;
  gboolean lacks_kernel;
  gboolean is_dummy;
  gboolean is_switch; /* its samples are taken as a thread leaves the CPU */
  gboolean is_inherited;
  gboolean has_trailers; /* its other records end in a thread and a time */
} HlPerfEvent;

/* What a recording says of itself: in its header and features, or in a pipe's first records. */
typedef struct
{
  HlPerfCursor data; /* the records */
  gboolean is_unfinished;
  gboolean is_cut;
  gboolean is_directory; /* its records are in the files beside it too */

  GArray *events;        /* HlPerfEvent */
  GHashTable *build_ids; /* by path */
  GPtrArray *arguments;  /* perf's own */
  char *host;            /* each of these may be NULL */
  char *release;
  char *version;
  char *architecture;
  char *processor;

  /*< private >*/
  HlIndexTable ids;
  GArray *id_events;
} HlPerfFileHeader;

gboolean hl_perf_data_recognize (const char *head, gsize length);

/* NULL, with a translated PROBLEM, if nothing can be read. BYTES must outlive it. */
HlPerfFileHeader *hl_perf_file_header_read (GBytes *bytes, const char **problem);
void hl_perf_file_header_free (HlPerfFileHeader *self);
/* Takes in one of perf's own records. */
void hl_perf_file_header_update (HlPerfFileHeader *self, const HlPerfRecord *record);
/* The index of the event with this ID, or HL_NONE. */
guint32 hl_perf_file_header_find_event (const HlPerfFileHeader *self, guint64 id);

static inline HlPerfEvent *
hl_perf_file_header_get_event (const HlPerfFileHeader *self, guint32 index)
{
  return &g_array_index (self->events, HlPerfEvent, index);
}

/* Takes the next record from STREAM. FALSE, leaving STREAM as it is, unless a whole one is there.
 */
gboolean hl_perf_record_take (HlPerfCursor *stream, HlPerfRecord *record);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlPerfFileHeader, hl_perf_file_header_free)
