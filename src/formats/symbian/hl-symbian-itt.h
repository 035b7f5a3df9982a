/* The record of where binaries were loaded. */

#pragma once

#include "formats/input/hl-input.h"

/* An entry of a container's ITT stream: a binary was at this address at that time. */
typedef struct
{
  char *path;
  guint32 address;
  guint32 size;
  guint32 time_ms;
} HlSymbianIttRecord;

/* The records that could be read, by time. An empty STREAM has none. INPUT is for warnings. */
GArray *hl_symbian_itt_parse (const GByteArray *stream, HlInput *input, HlBuilder *builder);
