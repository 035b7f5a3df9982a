/* What the other users of a lock did while threads waited for it. */
#pragma once

#include "analysis/overview/hl-waits.h"

typedef struct
{
  guint32 function;    /* the one that they mostly ran, or HL_NONE */
  double share;        /* of what they did in that time */
  guint64 loss;        /* the most nanoseconds that the run would gain without the waits */
  gboolean lacks_cpus; /* they worked outside the lock, and mostly waited for a CPU themselves */
} HlLockHolders;

/* For a profile with elapsed time. */
HlLockHolders hl_lock_holders_find (const HlWaits *waits, const HlWaitSite *site);
