#pragma once

#include "base/hl-index-table.h"

#define HL_JFR_HEADER_SIZE 68

/* The fields that Heatline asks for, by their names in any type. */
typedef enum
{
  HL_JFR_OTHER,
  HL_JFR_START_TIME,
  HL_JFR_DURATION,
  HL_JFR_SAMPLED_THREAD,
  HL_JFR_EVENT_THREAD,
  HL_JFR_STACK_TRACE,
  HL_JFR_SAMPLES,
  HL_JFR_WEIGHT,
  HL_JFR_TLAB_SIZE,
  HL_JFR_ALLOCATION_SIZE,
  HL_JFR_TRUNCATED,
  HL_JFR_FRAMES,
  HL_JFR_METHOD,
  HL_JFR_LINE_NUMBER,
  HL_JFR_TYPE,
  HL_JFR_NAME,
  HL_JFR_DESCRIPTOR,
  HL_JFR_DESCRIPTION,
  HL_JFR_HIDDEN,
  HL_JFR_STRING,
  HL_JFR_JAVA_NAME,
  HL_JFR_OS_NAME,
  HL_JFR_JAVA_THREAD_ID,
  HL_JFR_OS_THREAD_ID,
  HL_JFR_N_FIELDS,
} HlJfrField;

typedef struct _HlJfrType HlJfrType;

/* Any read past the end gives 0, and sets AT to NULL. */
typedef struct
{
  const guint8 *at;
  const guint8 *end;
} HlJfrCursor;

typedef struct
{
  const HlJfrType *type; /* NULL if the field is missing */
  gboolean is_constant;
  guint64 number;   /* an integer, the key of a constant, or the length of an array */
  const guint8 *at; /* where its content starts */
} HlJfrValue;

typedef struct
{
  HlJfrValue fields[HL_JFR_N_FIELDS];
} HlJfrObject;

/* A part of a recording that describes itself. */
typedef struct
{
  HlJfrCursor events;
  gboolean is_cut;
  guint64 start; /* nanoseconds since 1970 */
  guint64 start_ticks;
  guint64 ticks_per_second;

  /*< private >*/
  GPtrArray *types;
  HlIndexTable type_index;
  GPtrArray *constants; /* where each starts */
  HlIndexTable constant_index;
} HlJfrChunk;

/* Reads the header at the start of REST, and takes the chunk from it. FALSE if there is none. */
gboolean hl_jfr_chunk_take (HlJfrChunk *self, HlJfrCursor *rest);
/* Reads its types and lists its constants. FALSE if it has no types. */
gboolean hl_jfr_chunk_index (HlJfrChunk *self);
void hl_jfr_chunk_clear (HlJfrChunk *self);

/* Takes an event from EVENTS. Its TYPE is NULL if unknown. FALSE at the end, or at damage. */
gboolean hl_jfr_chunk_next_event (const HlJfrChunk *self,
                                  HlJfrCursor *events,
                                  const HlJfrType **type,
                                  HlJfrCursor *content);
const char *hl_jfr_type_get_name (const HlJfrType *type);

/* Takes a value of TYPE. FALSE if it is damaged. */
gboolean hl_jfr_read (const HlJfrType *type, HlJfrCursor *cursor, HlJfrObject *object);
/* The object that VALUE holds or refers to. Without one, it gives FALSE and no fields. */
gboolean
hl_jfr_chunk_resolve (const HlJfrChunk *self, const HlJfrValue *value, HlJfrObject *object);
/* The text of a string or a symbol; NULL if it has none. */
char *hl_jfr_chunk_get_text (const HlJfrChunk *self, const HlJfrValue *value);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlJfrChunk, hl_jfr_chunk_clear)
