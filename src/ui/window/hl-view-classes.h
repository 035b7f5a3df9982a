/* The table of views. */

#pragma once

#include "ui/hl-view.h"

/* The classes of the views that were built in, by position, ending in NULL. */
HlViewClass *const *hl_view_classes_list (void);
/* The view that has a page of this name, or NULL. */
HlViewClass *hl_view_classes_find_page (const char *name);
