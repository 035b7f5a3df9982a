/* Words for the programs that a filter keeps. */

#pragma once

#include "analysis/hl-view-options.h"

/* Such as "only parser, lexer"; NULL if it keeps all. */
char *hl_describe_programs (const HlProfile *profile, const HlFilter *filter);
/* The names of the programs that are the user's own, or of the others. */
char *hl_describe_program_names (const HlProfile *profile, gboolean own);
