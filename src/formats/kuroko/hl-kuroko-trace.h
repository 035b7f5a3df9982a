/* The calls of a Kuroko trace, summed as they are read. */

#pragma once

#include "formats/input/hl-input.h"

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
  GArray *sites; /* HlKurokoSite */
} HlKurokoTrace;

typedef struct
{
  guint32 start_line; /* 0 if it is never called */
  gboolean is_root;   /* stands for whatever started a thread */
} HlKurokoFunction;

/* Adds the functions that are new to BUILDER, and to FUNCTIONS (HlKurokoFunction) at the same
 * indexes. */
HlKurokoTrace *
hl_kuroko_trace_read (HlInput *input, HlBuilder *builder, GArray *functions, GError **error);
void hl_kuroko_trace_free (HlKurokoTrace *self);
