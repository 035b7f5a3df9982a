/* Reads Jikes RVM's edge counts, call graphs and compiler advice. */

#pragma once

#include "formats/input/hl-input.h"
#include "formats/jikes/hl-jikes-counts.h"

/* What INPUT holds, before anything is read from it. */
HlJikesFileKind hl_jikes_peek (HlInput *input);
/* Adds a file of any of the three kinds to COUNTS. */
gboolean
hl_jikes_read_file (HlJikesCounts *counts, HlInput *input, HlBuilder *builder, GError **error);
