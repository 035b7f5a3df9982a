/* The command `export`, which hands over to one kind of chart. */

#pragma once

#include "cli/hl-cli.h"

extern const HlCliCommand hl_cli_export_command;

/* Takes the kind of chart out of ARGUMENTS, adds its options to CONTEXT and its name to USAGE. */
gboolean
hl_cli_export_choose (GOptionContext *context, char **arguments, char **usage, GError **error);
