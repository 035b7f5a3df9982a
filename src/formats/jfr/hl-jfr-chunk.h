/* Decodes a chunk of a JFR recording by the types that the chunk itself describes. */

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
  HL_JFR_VIRTUAL,
  HL_JFR_STATE,
  HL_JFR_SAMPLING_PERIOD,
  HL_JFR_LOST_SAMPLES,
  HL_JFR_OBJECT_CLASS,
  HL_JFR_SIZE,
  HL_JFR_THREAD,
  HL_JFR_PARENT_THREAD,
  HL_JFR_ID,
  HL_JFR_VALUE,
  HL_JFR_USER,
  HL_JFR_SYSTEM,
  HL_JFR_HW_THREADS,
  HL_JFR_EFFECTIVE_CPU_COUNT,
  HL_JFR_PARALLEL_GC_THREADS,
  HL_JFR_GROUP,
  HL_JFR_N_FIELDS,
} HlJfrField;

typedef struct _HlJfrType
{
  char *name;
  guint64 id;
  guint index;   /* among its chunk's types */
  guint64 named; /* a bit for each HlJfrField that it has */

  /*< private >*/
  guint kind;
  guint size;
  GArray *fields;
  gboolean is_flat; /* each field is one number */
  guint32 places[HL_JFR_N_FIELDS];
  GPtrArray *constants; /* where each starts */
  HlIndexTable constant_index;
} HlJfrType;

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
  const HlJfrType *type; /* NULL if it is missing or damaged */

  /*< private >*/
  guint64 numbers[HL_JFR_N_FIELDS];
  const guint8 *starts[HL_JFR_N_FIELDS];
} HlJfrObject;

/* See hl-jfr-methods.h. */
typedef struct
{
  guint32 index; /* among those of all chunks */
  const char *text;
} HlJfrMethod;

/* A part of a recording that describes itself. */
typedef struct
{
  HlJfrCursor events;
  gboolean is_cut;
  guint64 start; /* nanoseconds since 1970 */
  guint64 duration;
  guint64 start_ticks; /* since the JVM's start */
  guint64 ticks_per_second;
  GPtrArray *types;             /* HlJfrType */
  const HlJfrType *method_type; /* may be NULL */
  GArray *methods;              /* by constant of that type */

  /*< private >*/
  HlIndexTable type_index;
} HlJfrChunk;

/* Reads the header at the start of REST, and takes the chunk from it. FALSE if there is none. */
gboolean hl_jfr_chunk_take (HlJfrChunk *self, HlJfrCursor *rest);
/* Reads its types and lists its constants. Any thread may call it. */
void hl_jfr_chunk_index (HlJfrChunk *self);
void hl_jfr_chunk_clear (HlJfrChunk *self);

/* Cut to a quarter of the range, so that a few can be added. */
gint64 hl_jfr_chunk_to_nanoseconds (const HlJfrChunk *self, guint64 ticks);

/* Takes an event from EVENTS. Its TYPE is NULL if unknown. FALSE at the end, or at damage. */
gboolean hl_jfr_chunk_next_event (const HlJfrChunk *self,
                                  HlJfrCursor *events,
                                  const HlJfrType **type,
                                  HlJfrCursor *content);
/* NULL if it is unknown. */
const HlJfrType *hl_jfr_chunk_find_type (const HlJfrChunk *self, guint64 id);

static inline gboolean
hl_jfr_type_has (const HlJfrType *type, HlJfrField field)
{
  return type != NULL && (type->named >> field & 1) != 0;
}

/* NULL if it has no such field. */
const HlJfrType *hl_jfr_type_get_field_type (const HlJfrType *type, HlJfrField field);

/* The index of the constant with KEY, or HL_NONE. TYPE may be NULL. */
static inline guint32
hl_jfr_type_find_constant (const HlJfrType *type, guint64 key)
{
  return type != NULL ? hl_index_table_find (&type->constant_index, key, 0) : HL_NONE;
}

/* As in HlJfrValue; 0 if the field is missing. */
static inline guint64
hl_jfr_get_number (const HlJfrObject *object, HlJfrField field)
{
  return hl_jfr_type_has (object->type, field) ? object->numbers[field] : 0;
}

HlJfrValue hl_jfr_get (const HlJfrObject *object, HlJfrField field);

/* Takes a value of TYPE. FALSE if it is damaged. */
gboolean hl_jfr_read (const HlJfrType *type, HlJfrCursor *cursor, HlJfrObject *object);
/* The object that a field of OWNER holds or refers to. Without one, OBJECT has no fields. */
void hl_jfr_chunk_resolve (const HlJfrChunk *self,
                           const HlJfrObject *owner,
                           HlJfrField field,
                           HlJfrObject *object);
/* FALSE if TYPE, which may be NULL, has no constant at INDEX. */
gboolean hl_jfr_chunk_read_constant (const HlJfrChunk *self,
                                     const HlJfrType *type,
                                     guint32 index,
                                     HlJfrObject *object);
/* Of a string or a symbol. */
void hl_jfr_chunk_append_text (const HlJfrChunk *self,
                               const HlJfrObject *owner,
                               HlJfrField field,
                               GString *text);
/* The same; NULL if it has none. */
char *hl_jfr_chunk_get_text (const HlJfrChunk *self, const HlJfrObject *owner, HlJfrField field);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlJfrChunk, hl_jfr_chunk_clear)
