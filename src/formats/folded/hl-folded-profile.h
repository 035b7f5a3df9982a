/* Sums the stacks of one run. They reach the log at the end, when their unit is known. */

#pragma once

#include "formats/common/hl-stack-log.h"
#include "formats/common/hl-stack-table.h"
#include "formats/folded/hl-folded-batch.h"

typedef struct _HlFoldedProfile HlFoldedProfile;

/* The items of STACKS are indexes of NAMES. Both grow, and must outlive it. */
HlFoldedProfile *
hl_folded_profile_new (HlStackLog *log, const HlStackTable *stacks, const GPtrArray *names);
void hl_folded_profile_free (HlFoldedProfile *self);

/* To the builder's last part. STACK is the node of ROW, and EVENT is HL_NONE for samples. FALSE if
 * a sum passes 64 bits. */
gboolean hl_folded_profile_add (HlFoldedProfile *self,
                                const HlFoldedRow *row,
                                guint32 stack,
                                guint32 event,
                                const HlFoldedValue *value);

/* The least count that has a fraction, and the sum of all counts. */
void hl_folded_profile_measure (const HlFoldedProfile *self, double *least, double *sum);
/* Counts go to EVENT, times SCALE. */
void hl_folded_profile_finish (HlFoldedProfile *self, const char *event, guint64 scale);
