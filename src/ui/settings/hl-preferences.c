#include "ui/settings/hl-preferences.h"

#include <glib/gi18n.h>

#include "model/hl-settings.h"
#include "profile/hl-formula.h"
#include "ui/settings/hl-setting-list.h"
#include "ui/widgets/hl-file-chooser.h"

struct _HlPreferences
{
  AdwPreferencesWindow parent_instance;

  GSettings *settings;

  AdwComboRow *color_scheme;
  AdwPreferencesGroup *switches;
  HlSettingList *source_dirs;
  HlSettingList *path_mappings;
  GtkEditable *new_prefix;
  GtkEditable *editor_command;
  GtkLabel *editor_problem;
  HlSettingList *own_code;
  HlSettingList *library_code;
  HlSettingList *derived_events;
  GtkEditable *new_event;
  GtkLabel *event_problem;
};

G_DEFINE_FINAL_TYPE (HlPreferences, hl_preferences, ADW_TYPE_PREFERENCES_WINDOW)

/* In the order of the template's list. */
static const char *const color_schemes[] = { "system", "light", "dark" };

static const struct
{
  const char *key;
  const char *title;
  const char *subtitle;
} switches[] = {
  { "percent", N_ ("_Percentages"), N_ ("Show costs as shares of the total") },
  { "short-names", N_ ("Short _Names"), N_ ("Leave out template arguments and parameters") },
  { "source-beside", N_ ("Source _Beside Views"), N_ ("Keep the source next to any other view") },
  { "source-show-jumps", N_ ("Unconditional _Jumps"),
    N_ ("Draw them beside the source, like branches") },
  { "show-timeline", N_ ("_Timeline"), N_ ("For profiles with time or several dumps") },
};

static gboolean
color_scheme_to_position (GValue *position, GVariant *name, gpointer unused)
{
  for (guint i = 0; i < G_N_ELEMENTS (color_schemes); i++)
    if (g_str_equal (color_schemes[i], g_variant_get_string (name, NULL)))
      g_value_set_uint (position, i);
  return TRUE;
}

static GVariant *
position_to_color_scheme (const GValue *position, const GVariantType *type, gpointer unused)
{
  return g_variant_new_string (color_schemes[g_value_get_uint (position)]);
}

static void
add_switch (HlPreferences *self, const char *key, const char *title, const char *subtitle)
{
  GtkWidget *toggle = g_object_new (GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                    "use-underline", TRUE, NULL);

  adw_action_row_add_suffix (row, toggle);
  adw_action_row_set_activatable_widget (row, toggle);
  adw_preferences_group_add (self->switches, GTK_WIDGET (row));
  g_settings_bind (self->settings, key, toggle, "active", G_SETTINGS_BIND_DEFAULT);
}

/* A NULL PROBLEM hides the last one. */
static void
show_problem (GtkEditable *entry, GtkLabel *label, const char *problem)
{
  gtk_label_set_text (label, problem != NULL ? problem : "");
  gtk_widget_set_visible (GTK_WIDGET (label), problem != NULL);
  gtk_accessible_update_state (
      GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_STATE_INVALID,
      problem != NULL ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
  if (problem != NULL)
    gtk_widget_add_css_class (GTK_WIDGET (entry), "error");
  else
    gtk_widget_remove_css_class (GTK_WIDGET (entry), "error");
}

static HlSettingLabel
label_text (GVariant *item)
{
  return (HlSettingLabel){ .name = g_variant_dup_string (item, NULL) };
}

static void
add_source_dir (GtkWidget *widget, const char *const *paths)
{
  g_autofree char *folder = g_filename_display_name (paths[0]);

  hl_setting_list_add (HL_PREFERENCES (widget)->source_dirs, g_variant_new_string (folder));
}

static void
choose_source_dir (HlPreferences *self)
{
  hl_choose_files (GTK_WIDGET (self), HL_CHOOSE_FOLDER, _ ("Add Source Folder"), NULL,
                   add_source_dir);
}

static HlSettingLabel
label_path_mapping (GVariant *item)
{
  const char *prefix;
  const char *folder;

  g_variant_get (item, "(&s&s)", &prefix, &folder);
  return (HlSettingLabel){ g_strdup (prefix), g_strconcat ("→ ", folder, NULL) };
}

static void
add_path_mapping (GtkWidget *widget, const char *const *paths)
{
  HlPreferences *self = HL_PREFERENCES (widget);
  g_autofree char *prefix = g_strstrip (g_strdup (gtk_editable_get_text (self->new_prefix)));
  g_autofree char *folder = g_filename_display_name (paths[0]);

  hl_setting_list_add (self->path_mappings, g_variant_new ("(ss)", prefix, folder));
  gtk_editable_set_text (self->new_prefix, "");
}

static gboolean
is_blank (const char *text)
{
  return text[strspn (text, " \t")] == '\0';
}

static void
add_code (HlSettingList *list, GtkEditable *entry)
{
  g_autofree char *name = g_strstrip (g_strdup (gtk_editable_get_text (entry)));

  if (*name != '\0')
    hl_setting_list_add (list, g_variant_new_string (name));
  gtk_editable_set_text (entry, "");
}

static void
choose_mapped_dir (HlPreferences *self)
{
  if (!is_blank (gtk_editable_get_text (self->new_prefix)))
    hl_choose_files (GTK_WIDGET (self), HL_CHOOSE_FOLDER, _ ("Map to Folder"), NULL,
                     add_path_mapping);
}

static void
store_editor_command (HlPreferences *self)
{
  const char *command = gtk_editable_get_text (self->editor_command);
  g_autoptr (GError) error = NULL;

  if (is_blank (command))
    g_settings_reset (self->settings, "editor-command");
  else if (g_shell_parse_argv (command, NULL, NULL, &error))
    g_settings_set_string (self->settings, "editor-command", command);
  show_problem (self->editor_command, self->editor_problem, error != NULL ? error->message : NULL);
}

static HlSettingLabel
label_event (GVariant *item)
{
  const char *definition = g_variant_get_string (item, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (HlFormula) formula = hl_formula_parse (definition, &error);

  /* Other tools can store anything in the setting. */
  if (formula == NULL)
    return (HlSettingLabel){ g_strdup (definition), g_strdup (error->message) };
  return (HlSettingLabel){ g_strdup (formula->name),
                           g_strjoin (" : ", formula->text, formula->long_name, NULL) };
}

static void
add_event (HlPreferences *self)
{
  const char *definition = gtk_editable_get_text (self->new_event);
  g_autoptr (GError) error = NULL;
  g_autoptr (HlFormula) formula = hl_formula_parse (definition, &error);

  if (formula != NULL)
    {
      hl_setting_list_add (self->derived_events, g_variant_new_string (definition));
      gtk_editable_set_text (self->new_event, "");
    }
  else if (!is_blank (definition))
    show_problem (self->new_event, self->event_problem, error->message);
  /* Applying takes the focus out of the text. */
  gtk_widget_grab_focus (GTK_WIDGET (self->new_event));
}

static void
clear_event_problem (HlPreferences *self)
{
  show_problem (self->new_event, self->event_problem, NULL);
}

static void
hl_preferences_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), HL_TYPE_PREFERENCES);
  g_clear_object (&HL_PREFERENCES (object)->settings);
  G_OBJECT_CLASS (hl_preferences_parent_class)->dispose (object);
}

static void
hl_preferences_class_init (HlPreferencesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_preferences_dispose;

  g_type_ensure (HL_TYPE_SETTING_LIST);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/settings/hl-preferences.ui");
  gtk_widget_class_bind_template_child (widget_class, HlPreferences, color_scheme);
  gtk_widget_class_bind_template_child (widget_class, HlPreferences, switches);
  gtk_widget_class_bind_template_child (widget_class, HlPreferences, source_dirs);
  gtk_widget_class_bind_template_child (widget_class, HlPreferences, path_mappings);
  gtk_widget_class_bind_template_child (widget_class, HlPreferences, new_prefix);
  gtk_widget_class_bind_template_child (widget_class, HlPreferences, editor_command);
  gtk_widget_class_bind_template_child (widget_class, HlPreferences, editor_problem);
  gtk_widget_class_bind_template_child (widget_class, HlPreferences, own_code);
  gtk_widget_class_bind_template_child (widget_class, HlPreferences, library_code);
  gtk_widget_class_bind_template_child (widget_class, HlPreferences, derived_events);
  gtk_widget_class_bind_template_child (widget_class, HlPreferences, new_event);
  gtk_widget_class_bind_template_child (widget_class, HlPreferences, event_problem);
  gtk_widget_class_bind_template_callback (widget_class, choose_source_dir);
  gtk_widget_class_bind_template_callback (widget_class, choose_mapped_dir);
  gtk_widget_class_bind_template_callback (widget_class, store_editor_command);
  gtk_widget_class_bind_template_callback (widget_class, add_code);
  gtk_widget_class_bind_template_callback (widget_class, add_event);
  gtk_widget_class_bind_template_callback (widget_class, clear_event_problem);
}

static void
hl_preferences_init (HlPreferences *self)
{
  g_autofree char *editor_command = NULL;

  self->settings = hl_settings_new ();
  gtk_widget_init_template (GTK_WIDGET (self));

  g_settings_bind_with_mapping (self->settings, "color-scheme", self->color_scheme, "selected",
                                G_SETTINGS_BIND_DEFAULT, color_scheme_to_position,
                                position_to_color_scheme, NULL, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (switches); i++)
    add_switch (self, switches[i].key, _ (switches[i].title), _ (switches[i].subtitle));

  hl_setting_list_bind (self->source_dirs, self->settings, "source-dirs", label_text);
  hl_setting_list_bind (self->path_mappings, self->settings, "path-mappings", label_path_mapping);
  hl_setting_list_bind (self->own_code, self->settings, "own-code", label_text);
  hl_setting_list_bind (self->library_code, self->settings, "library-code", label_text);
  hl_setting_list_bind (self->derived_events, self->settings, "derived-events", label_event);

  editor_command = g_settings_get_string (self->settings, "editor-command");
  gtk_editable_set_text (self->editor_command, editor_command);
}

void
hl_preferences_start_event (HlPreferences *self)
{
  GtkWidget *entry = GTK_WIDGET (self->new_event);

  adw_preferences_window_set_visible_page (
      ADW_PREFERENCES_WINDOW (self),
      ADW_PREFERENCES_PAGE (gtk_widget_get_ancestor (entry, ADW_TYPE_PREFERENCES_PAGE)));
  gtk_widget_grab_focus (entry);
}
