/* The header of a Symbian sample stream. */

#pragma once

#include "formats/symbian/hl-symbian-cursor.h"

/* What precedes the records of a sample stream. */
typedef struct
{
  gsize length; /* in bytes */
  gboolean is_gpp;
  gboolean has_control_records;
  guint32 period_ms;
  char version[16];
  int cpu; /* -1 if the stream does not say */
} HlSymbianHeader;

/* Whether BYTES start like a profile trace or a GPP stream, of any version. */
gboolean hl_symbian_header_recognize (const guint8 *bytes, gsize length);
gboolean
hl_symbian_header_parse (HlSymbianHeader *self, const guint8 *bytes, gsize length, GError **error);
