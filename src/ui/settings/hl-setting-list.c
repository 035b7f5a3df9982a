#include "ui/settings/hl-setting-list.h"

#include <glib/gi18n.h>

struct _HlSettingList
{
  AdwBin parent_instance;

  GtkListBox *rows;
  GtkWidget *last_row;
  GSettings *settings;
  const char *key;
  HlSettingLabelFunc label;
};

G_DEFINE_FINAL_TYPE (HlSettingList, hl_setting_list, ADW_TYPE_BIN)

enum
{
  PROP_LAST_ROW = 1,
};

static void
clear_label (HlSettingLabel *label)
{
  g_free (label->name);
  g_free (label->detail);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlSettingLabel, clear_label)

/* Puts REPLACEMENT in place of the item called NAME, or else last. NULL removes the item. */
static void
replace_item (HlSettingList *self, const char *name, GVariant *replacement)
{
  g_autoptr (GVariant) items = g_settings_get_value (self->settings, self->key);
  GVariantBuilder builder;

  g_variant_builder_init (&builder, g_variant_get_type (items));
  for (gsize i = 0; i < g_variant_n_children (items); i++)
    {
      g_autoptr (GVariant) item = g_variant_get_child_value (items, i);
      g_auto (HlSettingLabel) label = self->label (item);

      if (!g_str_equal (label.name, name))
        g_variant_builder_add_value (&builder, item);
      else if (replacement != NULL)
        g_variant_builder_add_value (&builder, g_steal_pointer (&replacement));
    }
  if (replacement != NULL)
    g_variant_builder_add_value (&builder, replacement);
  g_settings_set_value (self->settings, self->key, g_variant_builder_end (&builder));
}

static void
remove_item (GtkWidget *widget, const char *action, GVariant *name)
{
  HlSettingList *self = HL_SETTING_LIST (widget);
  /* The button that holds NAME and the focus is about to go. */
  g_autofree char *copy = g_variant_dup_string (name, NULL);

  gtk_widget_grab_focus (self->last_row);
  replace_item (self, copy, NULL);
}

static GtkWidget *
create_row (const HlSettingLabel *label)
{
  GtkWidget *row = adw_action_row_new ();
  GtkWidget *button = gtk_button_new_from_icon_name ("user-trash-symbolic");
  /* Translators: %s is a folder, the start of a path, or the name of an event. */
  g_autofree char *purpose = g_strdup_printf (_ ("Remove %s"), label->name);

  adw_preferences_row_set_use_markup (ADW_PREFERENCES_ROW (row), FALSE);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), label->name);
  if (label->detail != NULL)
    adw_action_row_set_subtitle (ADW_ACTION_ROW (row), label->detail);

  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_widget_add_css_class (button, "flat");
  gtk_widget_set_tooltip_text (button, purpose);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, purpose,
                                  -1);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", label->name);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "setting-list.remove");
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);
  return row;
}

static void
show_items (HlSettingList *self)
{
  g_autoptr (GVariant) items = g_settings_get_value (self->settings, self->key);
  GtkWidget *row;

  while ((row = GTK_WIDGET (gtk_list_box_get_row_at_index (self->rows, 0))) != self->last_row)
    gtk_list_box_remove (self->rows, row);

  for (gsize i = 0; i < g_variant_n_children (items); i++)
    {
      g_autoptr (GVariant) item = g_variant_get_child_value (items, i);
      g_auto (HlSettingLabel) label = self->label (item);

      gtk_list_box_insert (self->rows, create_row (&label), (int)i);
    }
}

static void
hl_setting_list_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  HlSettingList *self = HL_SETTING_LIST (object);

  g_return_if_fail (id == PROP_LAST_ROW && self->last_row == NULL);

  self->last_row = g_value_get_object (value);
  gtk_list_box_append (self->rows, self->last_row);
}

static void
hl_setting_list_dispose (GObject *object)
{
  g_clear_object (&HL_SETTING_LIST (object)->settings);
  G_OBJECT_CLASS (hl_setting_list_parent_class)->dispose (object);
}

static void
hl_setting_list_class_init (HlSettingListClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = hl_setting_list_set_property;
  object_class->dispose = hl_setting_list_dispose;
  g_object_class_install_property (object_class, PROP_LAST_ROW,
                                   g_param_spec_object ("last-row", NULL, NULL,
                                                        GTK_TYPE_LIST_BOX_ROW,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "setting-list.remove", "s",
                                   remove_item);
}

static void
hl_setting_list_init (HlSettingList *self)
{
  self->rows = GTK_LIST_BOX (gtk_list_box_new ());
  gtk_list_box_set_selection_mode (self->rows, GTK_SELECTION_NONE);
  gtk_widget_add_css_class (GTK_WIDGET (self->rows), "boxed-list");
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->rows));
}

void
hl_setting_list_bind (HlSettingList *self,
                      GSettings *settings,
                      const char *key,
                      HlSettingLabelFunc label)
{
  g_autofree char *signal = g_strconcat ("changed::", key, NULL);

  g_return_if_fail (HL_IS_SETTING_LIST (self) && self->settings == NULL);

  self->settings = g_object_ref (settings);
  self->key = key;
  self->label = label;
  g_signal_connect_object (settings, signal, G_CALLBACK (show_items), self, G_CONNECT_SWAPPED);
  show_items (self);
}

void
hl_setting_list_add (HlSettingList *self, GVariant *item)
{
  g_auto (HlSettingLabel) label = self->label (item);

  replace_item (self, label.name, item);
}
