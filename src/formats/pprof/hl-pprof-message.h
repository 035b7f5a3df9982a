/* Walks the fields of a protocol buffer. */

#pragma once

#include <glib.h>

/* One field of a protocol buffer: a number, or bytes. */
typedef struct
{
  guint32 tag;
  gboolean has_bytes;
  guint64 number;
  const guint8 *bytes;
  gsize length;
} HlProtoField;

/* The fields that are left of a message. */
typedef struct
{
  const guint8 *at;
  gsize bytes_left;
} HlProtoMessage;

HlProtoMessage hl_proto_open (const HlProtoField *field);
/* FALSE at the end. Bytes are left only if the next field is cut or damaged. */
gboolean hl_proto_next (HlProtoMessage *self, HlProtoField *field);
/* Sets NUMBERS[TAG] for each number of the message in FIELD, up to N_NUMBERS. The others are 0. */
void hl_proto_get_numbers (const HlProtoField *field, guint64 *numbers, guint n_numbers);
/* Appends the numbers (guint64) of a repeated field, packed or not. */
void hl_proto_append_numbers (const HlProtoField *field, GArray *numbers);
