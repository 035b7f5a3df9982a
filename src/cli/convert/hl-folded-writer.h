#pragma once

#include <stdio.h>

#include "analysis/hl-projection.h"

/* Writes a line such as "main;parse;read 42" for each stack with a cost of its own. It is an error
 * if the profile has no samples. */
gboolean hl_write_folded (const HlProjection *projection, FILE *stream, GError **error);
