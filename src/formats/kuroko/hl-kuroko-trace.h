/* The calls of a Kuroko trace, summed as they are read. */

#pragma once

#include "formats/common/hl-call-paths.h"

#define HL_KUROKO_EVENT "nanoseconds"

/* All calls from one line of a function to another function. */
typedef struct
{
  guint32 caller;
  guint32 callee;
  guint32 line;
  guint64 count;
  HlCost time;    /* stops at HL_COST_MAX */
  HlCost longest; /* of any one call */
} HlKurokoSite;

/* One file, summed. Its functions are the builder's. */
typedef struct
{
  char *name;
  char *base_name;
  GArray *sites;      /* HlKurokoSite */
  HlCallPaths *paths; /* NULL if they are unwanted, or the trace does not determine them */
} HlKurokoTrace;

typedef struct
{
  guint32 start_line; /* 0 if it is never called */
  gboolean is_root;   /* stands for whatever started a thread */
  gboolean is_placed; /* see hl_kuroko_place_lost_frames () */
} HlKurokoFunction;

/* Adds the functions that are new to BUILDER, and to FUNCTIONS (HlKurokoFunction) at the same
 * indexes. */
HlKurokoTrace *hl_kuroko_trace_read (
    HlInput *input, HlBuilder *builder, GArray *functions, gboolean wants_stacks, GError **error);
void hl_kuroko_trace_free (HlKurokoTrace *self);
