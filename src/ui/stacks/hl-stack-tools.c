#include "ui/stacks/hl-stack-tools.h"

#include <glib/gi18n.h>

#include "ui/hl-view.h"

void
hl_stack_tools_add_modes (GtkBox *tools)
{
  const char *const modes[][2] = {
    { "flame", _ ("Flame") },
    /* Translators: the call tree, on a small button. */
    { "tree", _ ("Tree") },
    { "time", _ ("Time Order") },
  };
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "margin-end", 12, NULL);

  gtk_widget_add_css_class (box, "linked");
  for (gsize i = 0; i < G_N_ELEMENTS (modes); i++)
    gtk_box_append (GTK_BOX (box),
                    g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", modes[i][1], "action-target",
                                  g_variant_new_string (modes[i][0]), "action-name", "stacks.mode",
                                  NULL));
  gtk_box_prepend (tools, box);
}

static void
on_option_changed (HlView *view)
{
  hl_view_queue_update (view, HL_CHANGE_DISPLAY);
}

void
hl_stack_tools_add_options (GtkBox *tools, GSettings *settings, GtkWidget *view)
{
  static const char *const keys[] = { "flame-color", "flame-fold-start" };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) colors = g_menu_new ();
  g_autoptr (GMenu) frames = g_menu_new ();
  GtkWidget *button;

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autoptr (GAction) action = g_settings_create_action (settings, keys[i]);
      g_autofree char *signal = g_strconcat ("changed::", keys[i], NULL);

      g_action_map_add_action (G_ACTION_MAP (actions), action);
      g_signal_connect_object (settings, signal, G_CALLBACK (on_option_changed), view,
                               G_CONNECT_SWAPPED);
    }
  g_menu_append (colors, _ ("Own Code, _Libraries and Kernel"), "frames.flame-color::origin");
  g_menu_append (colors, _ ("_Object"), "frames.flame-color::object");
  g_menu_append (colors, _ ("Self _Cost"), "frames.flame-color::cost");
  g_menu_append (frames, _ ("_Fold Start-Up Frames and Chains"), "frames.flame-fold-start");
  g_menu_append_section (menu, _ ("Color By"), G_MENU_MODEL (colors));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (frames));

  button = g_object_new (GTK_TYPE_MENU_BUTTON, "label", _ ("Frames"), "has-frame", FALSE,
                         "menu-model", menu, NULL);
  gtk_widget_insert_action_group (button, "frames", G_ACTION_GROUP (actions));
  gtk_box_append (tools, button);
}

HlColorBy
hl_stack_tools_get_color_by (GSettings *settings)
{
  g_autofree char *name = g_settings_get_string (settings, "flame-color");
  HlColorBy by = HL_COLOR_BY_ORIGIN;

  hl_color_by_parse (name, &by);
  return by;
}

gboolean
hl_stack_tools_get_fold_start (GSettings *settings)
{
  return g_settings_get_boolean (settings, "flame-fold-start");
}
