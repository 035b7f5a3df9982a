/* The listing that `instructions` and `export source` show. */

#pragma once

#include "analysis/source/hl-listing.h"
#include "cli/hl-cli-code.h"

/* Of the function that the command line names, which is set in OPTIONS. */
HlListing *hl_cli_make_listing (HlCli *cli,
                                HlProjection *projection,
                                HlListingOptions *options,
                                GError **error);
void hl_cli_warn_of_notices (const HlListing *listing);
