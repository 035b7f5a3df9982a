/* Finds the addresses that x86-64 and AArch64 code forms relative to itself. It matches bytes
 * without decoding, so a few are no addresses, but those hardly hit anything. */

#pragma once

#include "base/hl-index-table.h"
#include "binary/hl-binary.h"

/* Adds to ADDRESSES, each with a second word of 0, those of up to SIZE bytes of code at START. */
void hl_references_find (HlBinary *binary, guint64 start, guint64 size, HlIndexTable *addresses);
