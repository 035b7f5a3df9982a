/* Translated words for what a projection shows. */

#pragma once

#include "analysis/hl-projection.h"

/* "Instructions (Ir)" */
char *hl_describe_event (const HlEvent *event);
/* "100 % = 537,962 instructions" */
char *hl_describe_total (const HlProjection *projection);
/* "threads.out-02, dump 3, thread 2", as far as that tells it from the other parts. */
char *hl_describe_part (const HlProfile *profile, guint32 part);

/* Each of these is NULL if the filter does not restrict that. */
char *hl_describe_threads (const HlProfile *profile, const HlFilter *filter);
char *hl_describe_parts (const HlProfile *profile, const HlFilter *filter);
char *hl_describe_time_range (const HlProfile *profile, const HlFilter *filter);
char *hl_describe_idle (const HlProfile *profile, const HlFilter *filter);
char *hl_describe_transforms (const HlTransforms *transforms);

/* When comparing: "new", "gone", "now inlined", "no longer inlined" or NULL. */
const char *hl_describe_presence (const HlProjection *projection, guint32 function);

/* What a projection is compared with: a file, or threads, parts and times of its own. */
char *hl_describe_base (const HlProjection *projection);
/* The file, event, filters and total on one line. */
char *hl_describe_projection (const HlProjection *projection);
/* Lines of plain text for a tooltip: the full name, the file and object, and exact figures. */
char *hl_describe_function (const HlProjection *projection, guint32 function);
/* WARNING without the folder of the profile's first file. */
const char *hl_describe_warning (const HlProfile *profile, const char *warning);
/* "a.out + b.out", or "a.out and 3 more files". */
char *hl_describe_files (const HlProfile *profile);
