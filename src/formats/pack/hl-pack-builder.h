/* Takes the rows of one profile in a pack, checks them, and hands them to a builder. */

#pragma once

#include "formats/pack/hl-pack-tables.h"

typedef struct _HlPackBuilder HlPackBuilder;

HlPackBuilder *hl_pack_builder_new (HlBuilder *builder);
void hl_pack_builder_free (HlPackBuilder *self);

/* Whether the profile of ROW, in another pack, can be added to what was read. */
gboolean hl_pack_builder_fits (const HlPackBuilder *self, const HlProfileRow *row);

/* Call it after the last row of a profile. Half a history of the heap would show a wrong peak. */
void hl_pack_builder_end_track (HlPackBuilder *self, gboolean is_whole);

/* Each gives FALSE for a row that makes no sense. The row of the profile comes first, and starts
 * the numbers of all others afresh. */
#define HL_DECLARE_BUILD(name, Row)                                                                \
  gboolean hl_pack_build_##name (HlPackBuilder *self, const Row *row);
HL_FOR_EACH_PROFILE_TABLE (HL_DECLARE_BUILD)
