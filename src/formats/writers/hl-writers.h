/* Writes a profile in the formats that `convert` offers. */

#pragma once

#include <stdio.h>

#include "profile/hl-profile.h"

/* What to write of a profile. Errors of the stream are left for the caller to find. */
typedef struct
{
  const guint8 *parts;  /* a flag for each part; NULL keeps all */
  const guint8 *tracks; /* likewise */
  guint64 from;         /* samples with from <= time < to, in nanoseconds */
  guint64 to;
} HlWriteFilter;

#define HL_WRITE_FILTER_INIT                                                                       \
  {                                                                                                \
    NULL, NULL, 0, G_MAXUINT64                                                                     \
  }

typedef struct
{
  gboolean flat;       /* sum everything into one part, as callgrind_annotate needs it */
  const char *command; /* replaces that of every part; may be NULL */
  /* A new number for each part's dump; may be NULL. Neighbours that then agree in process, thread
   * and dump are written as one. */
  const guint32 *dumps;
} HlCallgrindOptions;

void hl_write_callgrind (const HlProfile *profile,
                         const HlWriteFilter *filter,
                         const HlCallgrindOptions *options,
                         FILE *stream);

/* Writes a Jikes RVM edge counter file, if the profile has the branches of bytecode. N_SCALED is
 * set to the number of methods whose counts had to be scaled down to fit Jikes' counters. */
gboolean hl_write_edge_counts (const HlProfile *profile,
                               const HlWriteFilter *filter,
                               FILE *stream,
                               guint *n_scaled,
                               GError **error);

/* Writes folded stacks of a profile of samples. NAMES has the name of each frame, or NULL for one
 * to leave out. */
void hl_write_folded (const HlProfile *profile,
                      const HlWriteFilter *filter,
                      const HlEvent *event,
                      const char *const *names,
                      FILE *stream);
