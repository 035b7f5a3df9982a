/* Makes JSON of what real producers write instead: raw control characters and the backslashes of
 * Windows paths in strings, and NaN or Infinity, which become 0. */

#pragma once

#include <glib.h>

/* Starts zeroed. */
typedef struct
{
  GByteArray *repaired;
  const char *word; /* what is left of the NaN or Infinity being skipped; may be NULL */
  gboolean is_in_string;
  gboolean is_escaped;
} HlJsonRepair;

void hl_json_repair_clear (HlJsonRepair *self);
/* Gives the next BYTES of a text, or else a repaired copy that is good until the next call. */
const guint8 *hl_json_repair (HlJsonRepair *self, const guint8 *bytes, gsize *length);
