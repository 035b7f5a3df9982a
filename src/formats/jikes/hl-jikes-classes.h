/* Gives Jikes RVM's counts their lines and targets, from the classes. */

#pragma once

#include "formats/hl-reader.h"
#include "formats/jikes/hl-jikes-counts.h"

/* Fills in the files, lines and branch targets of COUNTS from the reader's classpath. Tells whether
 * any of the classes was found. */
gboolean hl_jikes_apply_classes (HlJikesCounts *counts, HlReader *reader);
