/* The layout of profile.proto, and what is kept of a file while it is read. */

#pragma once

#include "base/hl-index-table.h"
#include "formats/common/hl-stack-log.h"
#include "formats/pprof/hl-pprof-binaries.h"
#include "formats/pprof/hl-pprof-message.h"

/* The tags of a profile's fields. */
enum
{
  SAMPLE_TYPE = 1,
  SAMPLE,
  MAPPING,
  LOCATION,
  FUNCTION,
  STRING,
  DROP_FRAMES,
  KEEP_FRAMES,
  TIME,
  DURATION,
  PERIOD_TYPE,
  COMMENT = 13,
  DEFAULT_TYPE,
  LAST_TAG,
};

/* And of the other messages. Each has its id first. */
enum
{
  TYPE_NAME = 1,
  TYPE_UNIT,
  SAMPLE_LOCATIONS = 1,
  SAMPLE_VALUES,
  SAMPLE_LABEL,
  LABEL_KEY = 1,
  LABEL_TEXT,
  MAPPING_START = 2,
  MAPPING_LIMIT,
  MAPPING_OFFSET,
  MAPPING_FILE,
  MAPPING_BUILD_ID,
  LOCATION_MAPPING = 2,
  LOCATION_ADDRESS,
  LOCATION_LINE,
  LINE_FUNCTION = 1,
  LINE_NUMBER,
  FUNCTION_NAME = 2,
  FUNCTION_SYMBOL,
  FUNCTION_FILE,
  N_TAGS = 7,
};

/* One of the two runs that a file can hold. */
typedef struct
{
  HlStackLog *log; /* NULL until it has a cost */
  guint32 events[HL_MAX_EVENTS];
  GArray *locations; /* the range of `frames` that each has */
  GArray *frames;
  GArray *functions; /* a frame for each field: as it was last named, or zeroed */
  HlStringTable *label_sets;
  GArray *threads; /* of those */
} Run;

typedef struct
{
  struct _HlPprofReader *reader;
  HlInput *input;
  HlStackLog *log;
  GArray *fields;          /* HlProtoField: mappings, locations and functions */
  HlIndexTable index;      /* of those, by (tag, id) */
  HlIndexTable sparse_ids; /* of locations */
  GPtrArray *strings;
  GArray *types; /* HlProtoField */
  guint64 scales[HL_MAX_EVENTS];
  guint64 numbers[LAST_TAG]; /* the profile's own, by tag */
  HlPprofBinaries *binaries;
  GRegex *drop; /* these two may be NULL */
  GRegex *keep;
  gboolean is_mutex_profile;
  Run runs[2];
  GArray *stack; /* these are of guint64, and of the sample at hand */
  GArray *values;
  GArray *labels; /* the strings of a key and its text, in turn */
  gboolean has_labels;
  gboolean has_base_label;
  gboolean has_stray_id;
} File;

void hl_pprof_run_init (Run *run, HlStackLog *log);
void hl_pprof_run_clear (Run *run);

const char *hl_pprof_get_string (File *self, guint64 index);
/* NULL, with NUMBERS all 0, if there is none. */
const HlProtoField *
hl_pprof_find_field (File *self, guint32 tag, guint64 id, guint64 numbers[N_TAGS]);
/* Gives the innermost frame of LOCATIONS (guint64), or HL_NONE. */
guint32 hl_pprof_add_stack (File *self, Run *run, const GArray *locations);
