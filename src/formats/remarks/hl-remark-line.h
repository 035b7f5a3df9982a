/* One line of a build log: a remark of GCC, Clang, rustc or Go, or anything else. */

#pragma once

#include "profile/hl-remark.h"

typedef struct
{
  const char *file; /* as the compiler wrote it */
  HlRemark remark;  /* its text may be any bytes */
  gboolean is_idle; /* it says nothing, unless it follows a loop that was not vectorised */
} HlRemarkLine;

/* RESULT points into LINE, which is cut into pieces. */
gboolean hl_remark_line_parse (char *line, HlRemarkLine *result);
