/* Reads one text file on several cores. Other threads read byte ranges without knowing what came
 * before, and the calling thread joins them in order. A range that meets any trouble, or does not
 * fit what came before, is read again in turn, so the result never depends on the split. */

#pragma once

#include "formats/input/hl-input.h"

typedef struct
{
  /* The first of the whole lines from START to END at which a range can begin, or NULL. */
  const char *(*find_start) (const char *start, const char *end);
  /* Reads INPUT until it ends. It is called for each stretch of the file that no range supplies.
   * FALSE ends the reading. */
  gboolean (*read_in_turn) (gpointer data, HlInput *input);
  /* What ranges may assume, now that the start of the file is read; it is freed with g_free ().
   * NULL if they cannot be read apart. A kind that assumes nothing has no such function. */
  gpointer (*make_plan) (gpointer data);
  /* On any thread; NULL if it gives up. If it leaves some of INPUT, it lowers LENGTH to the bytes
   * taken. */
  gpointer (*read_apart) (gconstpointer plan, HlInput *input, guint64 *length);
  /* FALSE, with nothing changed, if RANGE does not fit. */
  gboolean (*join) (gpointer data, gpointer range);
  GDestroyNotify free_range;
  /* For ranges whose memory grows with their length; 0 for no limit. */
  guint64 most_bytes;
  /* For ranges that are costly to begin; 0 for the usual number. */
  guint ranges_per_thread;
} HlRangeKind;

/* Compressed files, pipes and small files are read in turn. */
void hl_file_ranges_read (HlInput *input, const HlRangeKind *kind, gpointer data);
