#include "formats/jfr/hl-jfr-chunk.h"

#include <math.h>
#include <string.h>

#define METADATA_EVENT 0
#define CONSTANTS_EVENT 1
/* Of the metadata's elements, and of values within values. */
#define MAX_DEPTH 16
#define HIGH_BITS G_GUINT64_CONSTANT (0x8080808080808080)

typedef enum
{
  KIND_OBJECT,
  KIND_INTEGER,
  KIND_STRING,
  KIND_BYTES,
} Kind;

typedef struct
{
  HlJfrField name;
  guint64 type_id;
  const HlJfrType *type; /* NULL if it is unknown */
  gboolean is_constant;
  gboolean is_array;
} Field;

G_STATIC_ASSERT (HL_JFR_N_FIELDS <= 64);

enum
{
  STRING_NULL,
  STRING_EMPTY,
  STRING_CONSTANT,
  STRING_UTF8,
  STRING_UTF16,
  STRING_LATIN1,
};

static const guint8 *
take (HlJfrCursor *self, guint64 length)
{
  const guint8 *start = self->at;

  self->at = start != NULL && length <= (guint64)(self->end - start) ? start + length : NULL;
  return self->at != NULL ? start : NULL;
}

static guint64
take_fixed (HlJfrCursor *self, guint length)
{
  const guint8 *bytes = take (self, length);
  guint64 number = 0;

  for (guint i = 0; bytes != NULL && i < length; i++)
    number = number << 8 | bytes[i];
  return number;
}

static inline guint64
take_number (HlJfrCursor *self)
{
  const guint8 *at = self->at;
  guint64 number = 0;

  for (guint shift = 0; at != NULL && at < self->end; shift += 7)
    {
      guint64 byte = *at++;

      if (byte < 0x80 || shift == 56)
        {
          self->at = at;
          return number | byte << shift;
        }
      number |= (byte & 0x7f) << shift;
    }
  self->at = NULL;
  return 0;
}

/* Most of a recording is frames, which are skipped like this when their traces are listed. */
static void
skip_numbers (HlJfrCursor *self, guint64 n)
{
  while (n > 0 && self->at != NULL)
    {
      guint64 ends = 0;

      if (n >= sizeof ends && self->end - self->at >= (gssize)sizeof ends)
        {
          memcpy (&ends, self->at, sizeof ends);
          ends = ~GUINT64_FROM_LE (ends) & HIGH_BITS;
        }
      if (ends == 0)
        {
          take_number (self);
          n--;
          continue;
        }
      /* All the numbers that end within this word. */
      n -= (ends >> 7) * (HIGH_BITS >> 7) >> 56;
      self->at += sizeof ends - __builtin_clzll (ends) / 8;
    }
}

/* Appends to TEXT, unless that is NULL. Gives the encoding, and sets the KEY of a constant. */
static guint
take_string (HlJfrCursor *self, GString *text, guint64 *key)
{
  guint encoding = (guint)take_fixed (self, 1);
  guint64 length = *key = encoding >= STRING_CONSTANT ? take_number (self) : 0;
  const guint8 *bytes
      = encoding == STRING_UTF8 || encoding == STRING_LATIN1 ? take (self, length) : NULL;
  gunichar high = 0;

  if (encoding > STRING_LATIN1)
    self->at = NULL;
  if (text != NULL && bytes != NULL && encoding == STRING_UTF8)
    g_string_append_len (text, (const char *)bytes, (gssize)length);
  for (guint64 i = 0; text != NULL && bytes != NULL && encoding == STRING_LATIN1 && i < length; i++)
    g_string_append_unichar (text, bytes[i]);
  for (guint64 i = 0; encoding == STRING_UTF16 && i < length && self->at != NULL; i++)
    {
      gunichar unit = take_number (self) & 0xffff;

      if (text != NULL && (unit & 0xfc00) != 0xd800)
        g_string_append_unichar (text, high != 0 ? 0x10000 + ((high & 0x3ff) << 10) + (unit & 0x3ff)
                                                 : unit);
      high = (unit & 0xfc00) == 0xd800 ? unit : 0;
    }
  return encoding;
}

/* Each value takes a byte at least, so no count can make this spin. OBJECT may be NULL. Unless it
 * NEEDS_END, an array in the last field is not gone through. */
static guint64
take_value (
    const HlJfrType *type, HlJfrCursor *self, HlJfrObject *object, gboolean needs_end, guint depth)
{
  guint64 key;

  if (type == NULL || depth == MAX_DEPTH || (type->kind == KIND_OBJECT && type->fields->len == 0))
    {
      self->at = NULL;
      return 0;
    }
  if (type->kind != KIND_OBJECT)
    return type->kind == KIND_INTEGER ? take_number (self)
           : type->kind == KIND_BYTES ? take_fixed (self, type->size)
                                      : take_string (self, NULL, &key);

  for (guint i = 0; i < type->fields->len && self->at != NULL; i++)
    {
      const Field *field = &g_array_index (type->fields, Field, i);
      guint64 n_items = field->is_array ? take_number (self) : 1;
      const guint8 *start = self->at;
      guint64 number = 0;

      if (!needs_end && field->is_array && i + 1 == type->fields->len)
        number = n_items;
      else if (!field->is_constant && field->type != NULL && field->type->is_flat)
        skip_numbers (self, hl_cost_multiply (n_items, field->type->fields->len));
      else
        for (guint64 item = 0; item < n_items && self->at != NULL; item++)
          number = field->is_constant ? take_number (self)
                                      : take_value (field->type, self, NULL, TRUE, depth + 1);
      if (object != NULL)
        {
          object->numbers[field->name] = field->is_array ? n_items : number;
          object->starts[field->name] = start;
        }
    }
  return 0;
}

static inline gboolean
read_object (const HlJfrType *type, HlJfrCursor *cursor, HlJfrObject *object, gboolean needs_end)
{
  if (type != NULL && type->is_flat)
    {
      const Field *field = (const Field *)(gpointer)type->fields->data;
      HlJfrCursor rest = *cursor;

      for (const Field *end = field + type->fields->len; field < end; field++)
        {
          object->starts[field->name] = rest.at;
          object->numbers[field->name] = take_number (&rest);
        }
      cursor->at = rest.at;
    }
  else
    take_value (type, cursor, object, needs_end, 0);
  object->type = cursor->at != NULL && type != NULL && type->kind == KIND_OBJECT ? type : NULL;
  return cursor->at != NULL;
}

gboolean
hl_jfr_read (const HlJfrType *type, HlJfrCursor *cursor, HlJfrObject *object)
{
  return read_object (type, cursor, object, TRUE);
}

const HlJfrType *
hl_jfr_type_get_field_type (const HlJfrType *type, HlJfrField field)
{
  return hl_jfr_type_has (type, field)
             ? g_array_index (type->fields, Field, type->places[field]).type
             : NULL;
}

HlJfrValue
hl_jfr_get (const HlJfrObject *object, HlJfrField name)
{
  const Field *field;

  if (!hl_jfr_type_has (object->type, name))
    return (HlJfrValue){ 0 };
  field = &g_array_index (object->type->fields, Field, object->type->places[name]);
  return (HlJfrValue){ field->type, field->is_constant, object->numbers[name],
                       object->starts[name] };
}

gboolean
hl_jfr_chunk_take (HlJfrChunk *self, HlJfrCursor *rest)
{
  HlJfrCursor header = *rest;
  const guint8 *magic = take (&header, 8);
  guint64 size = take_fixed (&header, 8);

  *self = (HlJfrChunk){ 0 };
  take (&header, 16);
  self->start = take_fixed (&header, 8);
  self->duration = take_fixed (&header, 8);
  self->start_ticks = take_fixed (&header, 8);
  self->ticks_per_second = take_fixed (&header, 8);
  if (take (&header, 4) == NULL || memcmp (magic, "FLR", 4) != 0 || self->ticks_per_second == 0)
    return FALSE;
  /* A recording that is still being written has not said how long it is. */
  self->is_cut = size <= HL_JFR_HEADER_SIZE || size > (guint64)(rest->end - rest->at);
  rest->at = self->is_cut ? rest->end : rest->at + size;
  self->events = (HlJfrCursor){ header.at, rest->at };
  return TRUE;
}

void
hl_jfr_chunk_clear (HlJfrChunk *self)
{
  g_clear_pointer (&self->types, g_ptr_array_unref);
  g_clear_pointer (&self->methods, g_array_unref);
  hl_index_table_clear (&self->type_index);
}

gint64
hl_jfr_chunk_to_nanoseconds (const HlJfrChunk *self, guint64 ticks)
{
  long double time;

  if (self->ticks_per_second == 1000000000)
    return CLAMP ((gint64)ticks, -G_MAXINT64 / 4, G_MAXINT64 / 4);
  time = (long double)(gint64)ticks * 1e9L / (long double)self->ticks_per_second;
  return llroundl (CLAMP (time, -0x1p61L, 0x1p61L));
}

static gboolean
take_event (HlJfrCursor *events, guint64 *type, HlJfrCursor *content)
{
  guint64 size;

  *content = *events;
  size = take_number (content);
  *type = take_number (content);
  if (content->at == NULL || size < (guint64)(content->at - events->at)
      || size > (guint64)(events->end - events->at))
    return FALSE;
  content->end = events->at += size;
  return TRUE;
}

const HlJfrType *
hl_jfr_chunk_find_type (const HlJfrChunk *self, guint64 id)
{
  guint32 index = hl_index_table_find (&self->type_index, id, 0);

  return index != HL_NONE ? self->types->pdata[index] : NULL;
}

gboolean
hl_jfr_chunk_next_event (const HlJfrChunk *self,
                         HlJfrCursor *events,
                         const HlJfrType **type,
                         HlJfrCursor *content)
{
  guint64 id;

  if (!take_event (events, &id, content))
    return FALSE;
  *type = id > CONSTANTS_EVENT ? hl_jfr_chunk_find_type (self, id) : NULL;
  return TRUE;
}

static void
type_free (gpointer data)
{
  HlJfrType *type = data;

  g_free (type->name);
  g_array_unref (type->fields);
  g_ptr_array_unref (type->constants);
  hl_index_table_clear (&type->constant_index);
  g_free (type);
}

static HlJfrType *
add_type (HlJfrChunk *self, guint64 id, const char *name)
{
  static const char *const integers[] = { "char", "short", "int", "long", NULL };
  HlJfrType *type;

  if (hl_index_table_intern (&self->type_index, id, 0) < self->types->len)
    return NULL;
  type = g_new (HlJfrType, 1);
  *type = (HlJfrType){ g_strdup (name), id, self->types->len,
                       .fields = g_array_new (FALSE, FALSE, sizeof (Field)) };
  type->constants = g_ptr_array_new ();
  type->size = g_str_equal (name, "boolean") || g_str_equal (name, "byte") ? 1
               : g_str_equal (name, "float")                               ? 4
               : g_str_equal (name, "double")                              ? 8
                                                                           : 0;
  type->kind = type->size > 0                           ? KIND_BYTES
               : g_strv_contains (integers, name)       ? KIND_INTEGER
               : g_str_equal (name, "java.lang.String") ? KIND_STRING
                                                        : KIND_OBJECT;
  g_ptr_array_add (self->types, type);
  return type;
}

static HlJfrField
find_field (const char *name)
{
  static const char *const names[HL_JFR_N_FIELDS] = {
    "",
    "startTime",
    "duration",
    "sampledThread",
    "eventThread",
    "stackTrace",
    "samples",
    "weight",
    "tlabSize",
    "allocationSize",
    "truncated",
    "frames",
    "method",
    "lineNumber",
    "type",
    "name",
    "descriptor",
    "description",
    "hidden",
    "string",
    "javaName",
    "osName",
    "javaThreadId",
    "osThreadId",
    "virtual",
    "state",
    "samplingPeriod",
    "lostSamples",
    "objectClass",
    "size",
    "thread",
    "parentThread",
    "id",
    "value",
    "user",
    "system",
    "hwThreads",
    "effectiveCpuCount",
    "parallelGCThreads",
    "group",
  };

  for (HlJfrField field = 0; field < HL_JFR_N_FIELDS; field++)
    if (g_str_equal (name, names[field]))
      return field;
  return HL_JFR_OTHER;
}

static const char *
take_word (HlJfrCursor *cursor, const GPtrArray *words)
{
  guint64 index = take_number (cursor);

  if (index < words->len)
    return words->pdata[index];
  cursor->at = NULL;
  return "";
}

/* OWNER is the type that the element lies in, or NULL. */
static void
read_element (
    HlJfrChunk *self, HlJfrCursor *cursor, const GPtrArray *words, HlJfrType *owner, guint depth)
{
  const char *element = take_word (cursor, words), *name = "";
  Field field = { 0 };
  guint64 id = 0;

  for (guint64 n = take_number (cursor); n > 0 && cursor->at != NULL; n--)
    {
      const char *key = take_word (cursor, words), *value = take_word (cursor, words);

      if (g_str_equal (key, "name"))
        name = value;
      else if (g_str_equal (key, "id") || g_str_equal (key, "class"))
        *(*key == 'i' ? &id : &field.type_id) = g_ascii_strtoull (value, NULL, 10);
      field.is_constant |= g_str_equal (key, "constantPool") && g_str_equal (value, "true");
      field.is_array |= g_str_equal (key, "dimension") && !g_str_equal (value, "0");
    }
  if (owner != NULL && g_str_equal (element, "field"))
    {
      field.name = find_field (name);
      owner->named |= G_GUINT64_CONSTANT (1) << field.name;
      owner->places[field.name] = owner->fields->len;
      g_array_append_val (owner->fields, field);
    }
  owner = g_str_equal (element, "class") ? add_type (self, id, name) : NULL;
  if (depth == MAX_DEPTH)
    cursor->at = NULL;
  for (guint64 n = take_number (cursor); n > 0 && cursor->at != NULL; n--)
    read_element (self, cursor, words, owner, depth + 1);
}

static void
read_metadata (HlJfrChunk *self, HlJfrCursor cursor)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new_with_free_func (g_free);
  guint64 key;

  /* Its time, duration and id. */
  for (guint i = 0; i < 3; i++)
    take_number (&cursor);
  for (guint64 n = take_number (&cursor); n > 0 && cursor.at != NULL; n--)
    {
      GString *word = g_string_new (NULL);

      take_string (&cursor, word, &key);
      g_ptr_array_add (words, g_string_free (word, FALSE));
    }
  read_element (self, &cursor, words, NULL, 0);
  for (guint i = 0; i < self->types->len; i++)
    {
      HlJfrType *type = self->types->pdata[i];

      type->is_flat = type->kind == KIND_OBJECT && type->fields->len > 0;
      for (guint j = 0; j < type->fields->len; j++)
        {
          Field *field = &g_array_index (type->fields, Field, j);

          field->type = hl_jfr_chunk_find_type (self, field->type_id);
          type->is_flat &= !field->is_array
                           && (field->is_constant
                               || (field->type != NULL && field->type->kind == KIND_INTEGER));
        }
    }
}

static void
list_constants (HlJfrChunk *self, HlJfrCursor cursor)
{
  /* Its time, duration, and the way to the one before; then its kind. */
  for (guint i = 0; i < 3; i++)
    take_number (&cursor);
  take (&cursor, 1);
  for (guint64 n_pools = take_number (&cursor); n_pools > 0 && cursor.at != NULL; n_pools--)
    {
      guint64 id = take_number (&cursor);
      HlJfrType *type = (HlJfrType *)hl_jfr_chunk_find_type (self, id);

      for (guint64 n = take_number (&cursor); n > 0 && cursor.at != NULL; n--)
        {
          guint64 key = take_number (&cursor);
          const guint8 *start = cursor.at;

          take_value (type, &cursor, NULL, TRUE, 0);
          if (cursor.at != NULL
              && hl_index_table_intern (&type->constant_index, key, 0) == type->constants->len)
            g_ptr_array_add (type->constants, (gpointer)start);
        }
    }
}

void
hl_jfr_chunk_index (HlJfrChunk *self)
{
  g_autoptr (GArray) pools = g_array_new (FALSE, FALSE, sizeof (HlJfrCursor));
  HlJfrCursor events = self->events, content, metadata = { 0 };
  guint64 type;

  self->types = g_ptr_array_new_with_free_func (type_free);
  while (take_event (&events, &type, &content))
    if (type == METADATA_EVENT)
      metadata = content;
    else if (type == CONSTANTS_EVENT)
      g_array_append_val (pools, content);
  read_metadata (self, metadata);
  for (guint i = 0; i < pools->len; i++)
    list_constants (self, g_array_index (pools, HlJfrCursor, i));
}

static HlJfrCursor
find_content (const HlJfrChunk *self, const HlJfrValue *value)
{
  guint32 index
      = value->is_constant ? hl_jfr_type_find_constant (value->type, value->number) : HL_NONE;

  return (HlJfrCursor){ index != HL_NONE     ? value->type->constants->pdata[index]
                        : value->is_constant ? NULL
                                             : value->at,
                        self->events.end };
}

void
hl_jfr_chunk_resolve (const HlJfrChunk *self,
                      const HlJfrObject *owner,
                      HlJfrField field,
                      HlJfrObject *object)
{
  HlJfrValue value = hl_jfr_get (owner, field);
  HlJfrCursor content = find_content (self, &value);

  read_object (value.type, &content, object, FALSE);
}

gboolean
hl_jfr_chunk_read_constant (const HlJfrChunk *self,
                            const HlJfrType *type,
                            guint32 index,
                            HlJfrObject *object)
{
  if (type == NULL || index >= type->constants->len)
    return FALSE;
  read_object (type, &(HlJfrCursor){ type->constants->pdata[index], self->events.end }, object,
               FALSE);
  return TRUE;
}

void
hl_jfr_chunk_append_text (const HlJfrChunk *self,
                          const HlJfrObject *owner,
                          HlJfrField field,
                          GString *text)
{
  HlJfrValue string = hl_jfr_get (owner, field);
  HlJfrObject symbol;
  HlJfrCursor content;

  if (string.type != NULL && string.type->kind == KIND_OBJECT)
    {
      hl_jfr_chunk_resolve (self, owner, field, &symbol);
      string = hl_jfr_get (&symbol, HL_JFR_STRING);
    }
  if (string.type == NULL || string.type->kind != KIND_STRING)
    return;
  content = find_content (self, &string);
  if (take_string (&content, text, &string.number) == STRING_CONSTANT)
    {
      string.is_constant = TRUE;
      content = find_content (self, &string);
      take_string (&content, text, &string.number);
    }
}

char *
hl_jfr_chunk_get_text (const HlJfrChunk *self, const HlJfrObject *owner, HlJfrField field)
{
  GString *text = g_string_new (NULL);

  hl_jfr_chunk_append_text (self, owner, field, text);
  return g_string_free (text, text->len == 0);
}
