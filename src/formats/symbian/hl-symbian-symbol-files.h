/* Reads the .symbol, .map and .oby files of a ROM. */

#pragma once

#include "formats/input/hl-input.h"
#include "formats/symbian/hl-symbian-symbols.h"

/* Whether HEAD, which is followed by a NUL, is the start of a .symbol, .map or .oby file. */
gboolean hl_symbian_symbol_file_recognize (const char *head);

/* Adds any of those files to SYMBOLS. BUILDER gets its path and warnings. */
gboolean hl_symbian_symbol_file_read (const char *path,
                                      HlSymbianSymbols *symbols,
                                      HlBuilder *builder,
                                      GCancellable *cancellable,
                                      GError **error);
