/* Interns many strings at once, so that their cache misses overlap. */

#pragma once

#include "base/hl-string-table.h"

typedef struct
{
  const char *bytes;
  gsize length;
  guint32 index; /* the result */

  /*< private >*/
  guint32 hash;
  gboolean is_ascii;
} HlBatchedString;

void hl_string_table_intern_all (HlStringTable *self, HlBatchedString *strings, gsize n_strings);
