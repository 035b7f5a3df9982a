#include "cli/source/hl-cli-listing.h"

char *hl_cli_binary;

guint32
hl_cli_find_code (HlCli *cli, const HlProjection *projection, GError **error)
{
  guint32 function = hl_cli_find_function (cli, projection, error);
  g_autoptr (HlBinary) binary = NULL;

  if (function == HL_NONE
      || (hl_cli_binary != NULL && (binary = hl_binary_open (hl_cli_binary, error)) == NULL))
    return HL_NONE;
  if (binary != NULL && projection->functions[function].object != NULL)
    hl_resolver_add_mapping (cli->resolver, projection->functions[function].object, hl_cli_binary);
  return function;
}

HlListing *
hl_cli_make_listing (HlCli *cli,
                     HlProjection *projection,
                     HlListingOptions *options,
                     GError **error)
{
  options->function = hl_cli_find_code (cli, projection, error);
  return options->function != HL_NONE ? hl_listing_new (projection, options, cli->spec.files, NULL)
                                      : NULL;
}

void
hl_cli_warn_of_notices (const HlListing *listing)
{
  for (guint i = 0; i < listing->notices->len; i++)
    if (!g_array_index (listing->notices, HlNotice, i).is_minor)
      hl_cli_warn ("%s", g_array_index (listing->notices, HlNotice, i).text);
}
