/* The menu items that all views share: stack filters, and whose code something is. */

#pragma once

#include <gio/gio.h>

/* Adds them to the context MENU of a function: the filters at POSITION, the others at its end. */
void hl_stack_menu_insert (GMenu *menu, int position);
/* The items that mark NAME (see HlOwnership), or for NULL the selected function or what holds it.
 */
GMenuModel *hl_ownership_menu_new (const char *name);
