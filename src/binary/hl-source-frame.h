/* A place in the source, as DWARF tells it. */

#pragma once

#include <glib.h>

/* A function as its author wrote it. Its inlined copies and its own code share one of these. */
typedef struct
{
  const char *name; /* demangled; NULL if unknown */
  const char *file; /* where it is defined; NULL if unknown */
} HlSourceFunction;

typedef struct
{
  const HlSourceFunction *function; /* NULL for code that has only lines, as assembly does */
  const char *file;                 /* NULL if unknown */
  guint32 line;                     /* 0 if unknown */
} HlSourceFrame;
