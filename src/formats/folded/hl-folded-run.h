#pragma once

#include "formats/folded/hl-folded-line.h"
#include "profile/hl-builder.h"

/* The stacks of one run. They reach the builder at the end, when their unit is known. */
typedef struct _HlFoldedRun HlFoldedRun;

HlFoldedRun *hl_folded_run_new (HlBuilder *builder);
void hl_folded_run_free (HlFoldedRun *self);

/* The stack of LINE in the builder's last part, for hl_folded_run_add (). */
guint64 hl_folded_run_add_stack (HlFoldedRun *self, const HlFoldedLine *line);
/* EVENT is HL_NONE for samples. FALSE if a sum passes 64 bits. */
gboolean
hl_folded_run_add (HlFoldedRun *self, guint64 stack, guint32 event, const HlFoldedValue *value);

/* The least count that has a fraction, and the sum of all counts. */
void hl_folded_run_measure (const HlFoldedRun *self, double *least, double *sum);
/* Counts go to EVENT, times SCALE. FALSE if a total passes 64 bits. */
gboolean hl_folded_run_finish (HlFoldedRun *self, const char *event, guint64 scale);
