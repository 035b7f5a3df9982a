/* Tells apart, and merges, the functions in the text of `perf script`. */

#pragma once

#include "profile/hl-builder.h"

/* The functions that frames name. Their files and extents are known only after the last sample. */
typedef struct _HlPerfFunctions HlPerfFunctions;

HlPerfFunctions *hl_perf_functions_new (HlBuilder *builder);
void hl_perf_functions_free (HlPerfFunctions *self);

/* The builder's function for a frame at OFFSET from START, which may be HL_NO_ADDRESS. NAME and
 * OBJECT may be HL_NONE. */
guint32 hl_perf_functions_add (
    HlPerfFunctions *self, guint32 name, guint32 object, guint64 start, guint64 offset);
/* FUNCTION has code from FILE at OFFSET. */
void
hl_perf_functions_note_file (HlPerfFunctions *self, guint32 function, guint32 file, guint64 offset);
/* Each process loads an object at another address. Moves ADDRESS, at OFFSET in FUNCTION, to where
 * that was first seen, so that the samples of one instruction add up. */
guint64
hl_perf_functions_place (HlPerfFunctions *self, guint32 function, guint64 address, guint64 offset);

void hl_perf_functions_finish (HlPerfFunctions *self);
