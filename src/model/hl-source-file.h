/* Reads a source file. */

#pragma once

#include "analysis/code/hl-source-text.h"

#define HL_SOURCE_SIZE_LIMIT (64 << 20)

HlSourceText *hl_source_file_read (const char *path, GError **error);
