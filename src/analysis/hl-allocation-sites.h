/* Leads from each stack of a memory profile to the line of the program's own that allocated. */

#pragma once

#include "analysis/hl-projection.h"

/* The innermost own line of a stack. Failing that, its innermost own function, or its last. */
typedef struct
{
  guint32 function;
  HlPlace place; /* the line is 0 unless it is the program's */
  gboolean is_own;
  gboolean is_shared; /* the line is also in other functions */
} HlAllocationSite;

typedef struct
{
  GArray *sites;
  guint32 *of_frame; /* by frame of the profile */
} HlAllocationSites;

/* For samples. */
void hl_allocation_sites_init (HlAllocationSites *self, const HlProjection *projection);
void hl_allocation_sites_clear (HlAllocationSites *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlAllocationSites, hl_allocation_sites_clear)
