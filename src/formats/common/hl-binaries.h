/* The side files of --binaries, for the formats that record addresses without names. */

#pragma once

#include "formats/common/hl-side-files.h"

extern const HlSideKind hl_binaries_side_kind;
