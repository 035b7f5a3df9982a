/* The menu items that focus on a function, drop it or collapse recursion. */

#pragma once

#include <gio/gio.h>

/* Adds the stack filters to the context MENU of a function, as its section at POSITION. */
void hl_stack_menu_insert (GMenu *menu, int position);
