/* Finds the loop that a branch ends, and how often that loop goes round. */

#pragma once

#include "analysis/code/hl-function-code.h"
#include "analysis/code/hl-source-text.h"

/* The counts of a loop. It makes trips / entries trips on average. */
typedef struct
{
  guint64 trips;
  guint64 entries; /* 0 if there is no loop */
  gboolean is_estimate;
} HlLoop;

/* For each of CODE's branches, the loop that it mostly ends. Instruction counts give exact figures.
 * Without them, a profile that records all its branches gives estimates, and more of them with the
 * function's source TEXT, which may be NULL. */
HlLoop *
hl_loops_find (const HlFunctionCode *code, const HlProfile *profile, const HlSourceText *text);
