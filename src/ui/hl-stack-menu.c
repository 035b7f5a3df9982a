#include "ui/hl-stack-menu.h"

#include <glib/gi18n.h>

static void
add_item (GMenu *section, const char *label, const char *action)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, action);

  g_menu_item_set_attribute (item, "hidden-when", "s", "action-disabled");
  g_menu_append_item (section, item);
}

static void
add_marks (GMenu *section, const char *label, const char *verdict)
{
  static const char *const scopes[][2] = {
    { N_ ("The F_unction"), "function" }, { N_ ("Its _File"), "file" },
    { N_ ("Its Fol_der"), "folder" },     { N_ ("Its _Package"), "package" },
    { N_ ("Its _Object"), "object" },
  };
  g_autoptr (GMenu) submenu = g_menu_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (scopes); i++)
    {
      g_autofree char *action = g_strdup_printf ("win.mark-%s::%s", scopes[i][1], verdict);

      add_item (submenu, _ (scopes[i][0]), action);
    }
  g_menu_append_submenu (section, label, G_MENU_MODEL (submenu));
}

GMenuModel *
hl_ownership_menu_new (const char *name)
{
  static const char *const verdicts[][2]
      = { { N_ ("This Is _My Code"), "own" }, { N_ ("This Is a _Library"), "library" } };
  GMenu *menu = g_menu_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (verdicts); i++)
    if (name == NULL)
      add_marks (menu, _ (verdicts[i][0]), verdicts[i][1]);
    else
      {
        g_autoptr (GMenuItem) item = g_menu_item_new (_ (verdicts[i][0]), NULL);

        g_menu_item_set_action_and_target (item, "win.mark-code", "(ss)", verdicts[i][1], name);
        g_menu_append_item (menu, item);
      }
  return G_MENU_MODEL (menu);
}

void
hl_stack_menu_insert (GMenu *menu, int position)
{
  g_autoptr (GMenu) section = g_menu_new ();
  g_autoptr (GMenuModel) marks = hl_ownership_menu_new (NULL);

  add_item (section, _ ("Keep Only What Runs _Under It"), "win.keep-samples");
  add_item (section, _ ("_Drop What Runs Under It"), "win.drop-samples");
  add_item (section, _ ("Collapse _Recursion"), "win.collapse-recursion");
  add_item (section, _ ("_Why No Stack Filters?"), "win.explain-stack-filters");
  g_menu_insert_section (menu, position, NULL, G_MENU_MODEL (section));
  g_menu_append_section (menu, NULL, marks);
}
