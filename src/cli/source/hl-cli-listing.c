#include "cli/source/hl-cli-listing.h"

char *hl_cli_binary;

HlListing *
hl_cli_make_listing (HlCli *cli,
                     HlProjection *projection,
                     HlListingOptions *options,
                     GError **error)
{
  g_autoptr (HlBinary) binary = NULL;
  const char *object;

  options->function = hl_cli_find_function (cli, projection, error);
  if (options->function == HL_NONE
      || (hl_cli_binary != NULL && (binary = hl_binary_open (hl_cli_binary, error)) == NULL))
    return NULL;

  object = projection->functions[options->function].object;
  if (binary != NULL && object != NULL)
    hl_resolver_add_mapping (cli->resolver, object, hl_cli_binary);
  return hl_listing_new (projection, options, cli->spec.files, NULL);
}

void
hl_cli_warn_of_notices (const HlListing *listing)
{
  for (guint i = 0; i < listing->notices->len; i++)
    if (!g_array_index (listing->notices, HlNotice, i).is_minor)
      hl_cli_warn ("%s", g_array_index (listing->notices, HlNotice, i).text);
}
