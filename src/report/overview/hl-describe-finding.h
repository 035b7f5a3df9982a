#pragma once

#include "analysis/overview/hl-findings.h"
#include "analysis/overview/hl-summary.h"

/* "hot-function" and so on, for scripts. */
const char *hl_finding_get_kind_name (const HlFinding *finding);
/* Translated: a heading of a word or two, and plain sentences. */
const char *hl_finding_get_title (const HlFinding *finding);
char *hl_describe_finding (const HlProjection *projection, const HlFinding *finding);
char *hl_describe_changed_line (const HlProjection *projection, const HlChangedLine *line);
/* How self cost divides among own code, libraries and the kernel; NULL if all is the program's. */
char *hl_describe_origins (const HlSummary *summary);
