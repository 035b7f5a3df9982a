/* Finds the function whose code a command shows, and its binary. */

#pragma once

#include "cli/hl-cli.h"

extern char *hl_cli_binary;

#define HL_CLI_BINARY_OPTION                                                                       \
  {                                                                                                \
    "binary", 0, 0, G_OPTION_ARG_FILENAME, &hl_cli_binary,                                         \
        N_ ("The program or library that holds the function"), N_ ("FILE")                         \
  }

/* As hl_cli_find_function (), and makes --binary the file of that function's object. */
guint32 hl_cli_find_code (HlCli *cli, const HlProjection *projection, GError **error);
