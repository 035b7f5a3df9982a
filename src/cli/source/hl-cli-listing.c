#include "cli/source/hl-cli-listing.h"

HlListing *
hl_cli_make_listing (HlCli *cli,
                     HlProjection *projection,
                     HlListingOptions *options,
                     GError **error)
{
  options->function = hl_cli_find_code (cli, projection, error);
  return options->function != HL_NONE
             ? hl_listing_new (projection, options, cli->view_options.files, NULL)
             : NULL;
}

void
hl_cli_warn_of_notices (const HlListing *listing)
{
  for (guint i = 0; i < listing->notices->len; i++)
    if (!g_array_index (listing->notices, HlNotice, i).is_minor)
      hl_cli_warn ("%s", g_array_index (listing->notices, HlNotice, i).text);
}
