/* Decodes what Python's marshal module writes. */

#pragma once

#include "base/hl-types.h"

typedef enum
{
  HL_MARSHAL_NONE,
  HL_MARSHAL_NUMBER,
  HL_MARSHAL_TEXT,
  HL_MARSHAL_CODE, /* whose content is skipped */
  HL_MARSHAL_TUPLE,
  HL_MARSHAL_DICTIONARY, /* its items are keys and values in turn */
} HlMarshalKind;

typedef struct
{
  HlMarshalKind kind;
  guint32 length; /* bytes or items */
  double number;
  const char *text;
  guint32 first_item;
} HlMarshalValue;

/* The plain data that Python's marshal module writes. Nothing of it is ever run. */
typedef struct
{
  const HlMarshalValue *root;
  gsize damage; /* the offset at which it is cut or damaged; 0 if it is whole */

  /*< private >*/
  const guint8 *start;
  const guint8 *at;
  const guint8 *end;
  GArray *values;
  GArray *items;
  GArray *references;
  GArray *interned;
  guint code_numbers; /* how many begin a code object; 0 until one is met */
} HlMarshal;

/* BYTES must outlive SELF. A damaged dictionary keeps its whole entries. */
void hl_marshal_init (HlMarshal *self, GBytes *bytes);
void hl_marshal_clear (HlMarshal *self);
/* Of kind HL_MARSHAL_NONE if VALUE has no such item. */
const HlMarshalValue *
hl_marshal_get_item (const HlMarshal *self, const HlMarshalValue *value, guint32 index);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlMarshal, hl_marshal_clear)
