#include "cli/hl-cli-code.h"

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
