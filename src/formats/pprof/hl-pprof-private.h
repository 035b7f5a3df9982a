/* The layout of profile.proto, and what is kept of a file while it is read. */

#pragma once

#include "base/hl-index-table.h"
#include "formats/common/hl-stack-log.h"
#include "formats/common/hl-stack-table.h"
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
  HlStackFrames stack_frames;
  GArray *droppings; /* by node, if frames are dropped */
  GArray *threads;   /* by set of labels: the log's plus 1, or 0 */
} Run;

typedef struct
{
  guint32 label_set;
  guint32 n_values;
} Sample;

typedef struct
{
  struct _HlPprofReader *reader;
  HlInput *input;
  HlStackLog *log;

  GStringChunk *bytes; /* of the fields that are kept */
  GArray *fields;      /* HlProtoField: mappings, locations and functions */
  HlIndexTable index;  /* of those, by (tag, id) */
  GArray *types;       /* HlProtoField */
  GPtrArray *strings;
  guint64 numbers[LAST_TAG]; /* the profile's own, by tag */
  GArray *samples;
  GArray *leaves;            /* the node in `stacks` of each */
  GArray *values;            /* guint64, of one after another */
  HlStringTable *label_sets; /* each is the strings (guint64) of a key and its text, in turn */
  HlStackTable stacks;       /* an item stands for a location */
  HlIndexTable sparse_ids;

  guint64 scales[HL_MAX_EVENTS];
  HlPprofBinaries *binaries;
  GRegex *drop; /* these two may be NULL */
  GRegex *keep;
  gboolean is_mutex_profile;
  Run runs[2];
  GPtrArray *threads; /* the name of each set of labels; empty if no sample has any */
  gboolean has_base_label;
  gboolean has_stray_id;
} File;

/* These are for the members from `bytes` to `sparse_ids`. */
void hl_pprof_file_init (File *self);
void hl_pprof_file_clear (File *self);
/* FALSE if the field after N_READ bytes is cut or damaged, or longer than a line may be. */
gboolean hl_pprof_read_fields (File *self, guint64 *n_read);
guint64 hl_pprof_get_location_id (const File *self, guint32 item);

void hl_pprof_run_init (Run *run, HlStackLog *log);
void hl_pprof_run_clear (Run *run);

const char *hl_pprof_get_string (File *self, guint64 index);
/* NULL, with NUMBERS all 0, if there is none. */
const HlProtoField *
hl_pprof_find_field (File *self, guint32 tag, guint64 id, guint64 numbers[N_TAGS]);
/* Gives the innermost frame of a node of `stacks`, or HL_NONE. */
guint32 hl_pprof_add_stack (File *self, Run *run, guint32 node);
