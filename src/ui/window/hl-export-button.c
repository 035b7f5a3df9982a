#include "ui/window/hl-export-button.h"

#include <glib/gi18n.h>
#include <string.h>

#include "ui/widgets/hl-file-chooser.h"
#include "ui/window/hl-export.h"
#include "base/hl-text.h"

struct _HlExportButton
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkWidget *views_title;
  GtkBox *views;
  GtkWidget *scales;

  HlSession *session;
  HlWorkspace *workspace;
  GActionGroup *actions;
  HlChart *chart; /* as it was when the file chooser opened */
};

G_DEFINE_FINAL_TYPE (HlExportButton, hl_export_button, ADW_TYPE_BIN)

static void
tell (HlExportButton *self, const char *text)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.toast", "s", text);
}

static GPtrArray *
list_charted_views (HlExportButton *self)
{
  GPtrArray *views = hl_workspace_list_shown_views (self->workspace);

  for (guint i = views->len; i-- > 0;)
    if (HL_VIEW_GET_CLASS (g_ptr_array_index (views, i))->create_chart == NULL)
      g_ptr_array_remove_index (views, i);
  return views;
}

/* Takes the chart of the current view, or says why there is none. */
static HlView *
take_chart (HlExportButton *self)
{
  g_autoptr (GPtrArray) views = list_charted_views (self);
  g_autoptr (GError) error = NULL;
  HlView *view = views->len > 0 ? g_ptr_array_index (views, 0) : NULL;

  gtk_menu_button_popdown (self->button);
  g_clear_object (&self->chart);
  if (view != NULL)
    self->chart = HL_VIEW_GET_CLASS (view)->create_chart (view, &error);
  if (self->chart != NULL)
    return view;
  tell (self, error != NULL ? error->message : _ ("This view has no chart to export"));
  return NULL;
}

static int
get_scale (HlExportButton *self)
{
  g_autoptr (GVariant) scale = g_action_group_get_action_state (self->actions, "export-scale");

  return CLAMP (g_variant_get_int32 (scale), 1, 8);
}

/* NULL for a text form that the chart lacks. */
static const char *
get_extension (HlExportButton *self)
{
  g_autoptr (GVariant) state = g_action_group_get_action_state (self->actions, "export-format");
  const char *format = g_variant_get_string (state, NULL);

  return g_str_equal (format, "text")  ? HL_CHART_GET_CLASS (self->chart)->text_extension
         : g_str_equal (format, "svg") ? "svg"
         : g_str_equal (format, "pdf") ? "pdf"
                                       : "png";
}

static void
on_file_chosen (GtkWidget *widget, const char *const *paths)
{
  HlExportButton *self = HL_EXPORT_BUTTON (widget);
  g_autofree char *path = NULL;

  if (self->chart == NULL)
    return;
  /* The chooser asked about replacing the name as typed, and not about a longer one. */
  if (strchr (hl_path_get_base (paths[0]), '.') == NULL)
    path = g_strjoin (".", paths[0], get_extension (self), NULL);
  if (path != NULL && g_file_test (path, G_FILE_TEST_EXISTS))
    tell (self, _ ("That name is taken. Type it with its extension to replace the file."));
  else
    hl_export_to_file (widget, self->session, self->chart, path != NULL ? path : paths[0],
                       get_scale (self));
  g_clear_object (&self->chart);
}

static void
on_export (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  HlExportButton *self = data;
  HlView *view = take_chart (self);
  g_autofree char *title = NULL;
  g_autofree char *name = NULL;

  if (view == NULL)
    return;
  if (get_extension (self) == NULL)
    {
      tell (self, _ ("This chart has no text form"));
      return;
    }
  /* Translators: %s is the title of a view, such as "Graph". */
  title = g_strdup_printf (_ ("Export %s"), _ (HL_VIEW_GET_CLASS (view)->title));
  name = g_strdup_printf ("%s-%s.%s", hl_view_get_projection (view)->profile->name,
                          HL_VIEW_GET_CLASS (view)->name, get_extension (self));
  hl_choose_files (data, HL_CHOOSE_SAVE, title, name, on_file_chosen);
}

static void
on_copy_image (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  HlExportButton *self = data;

  if (take_chart (self) != NULL)
    hl_export_to_clipboard (data, self->session, self->chart, get_scale (self));
  g_clear_object (&self->chart);
}

static void
on_format_changed (GSimpleAction *action, GVariant *format, gpointer data)
{
  g_simple_action_set_state (action, format);
  gtk_widget_set_sensitive (HL_EXPORT_BUTTON (data)->scales,
                            g_str_equal (g_variant_get_string (format, NULL), "png"));
}

static void
on_view_changed (GSimpleAction *action, GVariant *name, gpointer data)
{
  g_simple_action_set_state (action, name);
  hl_workspace_make_current (HL_EXPORT_BUTTON (data)->workspace, g_variant_get_string (name, NULL));
}

static void
offer_views (GtkMenuButton *button, gpointer data)
{
  HlExportButton *self = data;
  g_autoptr (GPtrArray) views = list_charted_views (self);
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self->views))) != NULL)
    gtk_box_remove (self->views, child);
  for (guint i = 0; i < views->len; i++)
    {
      const HlViewClass *view = HL_VIEW_GET_CLASS (g_ptr_array_index (views, i));

      if (i == 0)
        g_action_group_change_action_state (self->actions, "export-view",
                                            g_variant_new_string (view->name));
      gtk_box_append (self->views, g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ (view->title),
                                                 "action-target", g_variant_new_string (view->name),
                                                 "action-name", "win.export-view", NULL));
    }
  gtk_widget_set_visible (GTK_WIDGET (self->views), views->len > 1);
  gtk_widget_set_visible (self->views_title, views->len > 1);
}

static void
hl_export_button_dispose (GObject *object)
{
  g_clear_object (&HL_EXPORT_BUTTON (object)->chart);
  G_OBJECT_CLASS (hl_export_button_parent_class)->dispose (object);
}

static void
hl_export_button_class_init (HlExportButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_export_button_dispose;
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/window/hl-export-button.ui");
  gtk_widget_class_bind_template_child (widget_class, HlExportButton, button);
  gtk_widget_class_bind_template_child (widget_class, HlExportButton, views_title);
  gtk_widget_class_bind_template_child (widget_class, HlExportButton, views);
  gtk_widget_class_bind_template_child (widget_class, HlExportButton, scales);
}

static void
hl_export_button_init (HlExportButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->button, offer_views, self, NULL);
}

void
hl_export_button_install (HlExportButton *self,
                          HlSession *session,
                          HlWorkspace *workspace,
                          GActionMap *actions)
{
  static const GActionEntry entries[] = {
    { "export", on_export },
    { "copy-image", on_copy_image },
    { "export-view", NULL, "s", "''", on_view_changed },
    { "export-format", NULL, "s", "'png'", on_format_changed },
    { "export-scale", NULL, "i", "2" },
  };

  self->session = session;
  self->workspace = workspace;
  self->actions = G_ACTION_GROUP (actions);
  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), self);
}
