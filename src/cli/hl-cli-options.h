/* The options that all commands share. They live in static storage, as there is one command line.
 */

#pragma once

#include "cli/hl-cli.h"

void hl_cli_options_add (GOptionContext *context, HlCli *cli, HlCliFlags flags);
/* Checks what can be checked without the files. */
gboolean hl_cli_options_check (HlCli *cli, HlCliFlags flags, GError **error);
/* Reads PATHS and the base, and looks up the event, threads and parts that were named. */
gboolean hl_cli_options_read (HlCli *cli, char **paths, GError **error);
void hl_cli_options_clear (HlCli *cli);
