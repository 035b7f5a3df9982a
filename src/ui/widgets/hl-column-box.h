/* Puts its children in as many equal columns as fit, each under the shortest column so far. */

#pragma once

#include "ui/widgets/hl-wrap-box.h"

#define HL_TYPE_COLUMN_BOX (hl_column_box_get_type ())
G_DECLARE_FINAL_TYPE (HlColumnBox, hl_column_box, HL, COLUMN_BOX, HlWrapBox)
