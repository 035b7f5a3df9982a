/* Sums the stacks of one run. They reach the log at the end, when their unit is known. */

#pragma once

#include "formats/common/hl-stack-log.h"
#include "formats/folded/hl-folded-line.h"

typedef struct _HlFoldedProfile HlFoldedProfile;

HlFoldedProfile *hl_folded_profile_new (HlStackLog *log);
void hl_folded_profile_free (HlFoldedProfile *self);

/* The stack of LINE in the builder's last part, for hl_folded_profile_add (). */
guint64 hl_folded_profile_add_stack (HlFoldedProfile *self, const HlFoldedLine *line);
/* EVENT is HL_NONE for samples. FALSE if a sum passes 64 bits. */
gboolean hl_folded_profile_add (HlFoldedProfile *self,
                                guint64 stack,
                                guint32 event,
                                const HlFoldedValue *value);

/* The least count that has a fraction, and the sum of all counts. */
void hl_folded_profile_measure (const HlFoldedProfile *self, double *least, double *sum);
/* Counts go to EVENT, times SCALE. */
void hl_folded_profile_finish (HlFoldedProfile *self, const char *event, guint64 scale);
