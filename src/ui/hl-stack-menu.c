#include "ui/hl-stack-menu.h"

#include <glib/gi18n.h>

static void
add_item (GMenu *section, const char *label, const char *action)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, action);

  g_menu_item_set_attribute (item, "hidden-when", "s", "action-disabled");
  g_menu_append_item (section, item);
}

void
hl_stack_menu_insert (GMenu *menu, int position)
{
  g_autoptr (GMenu) section = g_menu_new ();

  add_item (section, _ ("Keep Only What Runs _Under It"), "win.keep-samples");
  add_item (section, _ ("_Drop What Runs Under It"), "win.drop-samples");
  add_item (section, _ ("Collapse _Recursion"), "win.collapse-recursion");
  add_item (section, _ ("_Why No Stack Filters?"), "win.explain-stack-filters");
  g_menu_insert_section (menu, position, NULL, G_MENU_MODEL (section));
}
