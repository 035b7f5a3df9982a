/* Linker maps. Each describes one binary, which is named by the file. */

#pragma once

#include "formats/input/hl-input.h"
#include "formats/symbian/hl-symbian-symbols.h"

gboolean hl_symbian_line_starts_rvct_map (const char *line);
gboolean hl_symbian_line_shows_gnu_map (const char *line);

void hl_symbian_read_rvct_map (HlSymbianSymbols *symbols, HlInput *input);
void hl_symbian_read_gnu_map (HlSymbianSymbols *symbols, HlInput *input);
