#pragma once

#include "analysis/findings/hl-findings.h"

/* "hot-function" and so on, for scripts. */
const char *hl_finding_get_kind_name (const HlFinding *finding);
/* Translated: a heading of a word or two, and plain sentences. */
const char *hl_finding_get_title (const HlFinding *finding);
char *hl_describe_finding (const HlProjection *projection, const HlFinding *finding);
