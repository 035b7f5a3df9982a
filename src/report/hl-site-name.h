/* How a site of allocation is called. */

#pragma once

#include "analysis/hl-allocation-sites.h"

/* "till.c:20"; NULL if it has no line, or if the profile's lines only stand for functions. */
char *hl_site_name_line (const HlProjection *projection, const HlAllocationSite *site);
/* Its function's short name. Code without a name goes by its object. */
char *hl_site_name_function (const HlProjection *projection, const HlAllocationSite *site);
/* "till.c:20 in load", or only the function. */
char *hl_site_name (const HlProjection *projection, const HlAllocationSite *site);
