/* Picks the few remarks of the compiler that say most about some lines. */

#pragma once

#include "analysis/hl-projection.h"

/* A zeroed one is empty. The remarks live as long as the projection. */
typedef struct
{
  const HlRemark *remarks[HL_MAX_REMARKS]; /* the most telling first */
  guint n_remarks;
  gboolean is_edited; /* some were left out, because their file has changed */
} HlRemarkChoice;

/* All (HlRemark) of FILE by line, or NULL. Sets IS_EDITED if that is why it has none. */
const GArray *
hl_projection_get_remarks (const HlProjection *projection, const char *file, gboolean *is_edited);

void hl_remark_choice_offer (HlRemarkChoice *self, const HlRemark *remark);
void hl_remark_choice_offer_line (HlRemarkChoice *self,
                                  const HlProjection *projection,
                                  const HlPlace *place);
/* The first of KIND, or NULL. */
const HlRemark *hl_remark_choice_find (const HlRemarkChoice *self, HlRemarkKind kind);
void hl_remark_choice_drop (HlRemarkChoice *self, HlRemarkKind kind);
