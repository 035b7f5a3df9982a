#include "ui/window/hl-window.h"

#include "model/hl-loader.h"
#include "ui/settings/hl-settings.h"
#include "ui/window/hl-workspace.h"

struct _HlWindow
{
  AdwApplicationWindow parent_instance;

  HlSelection *selection;
  GSettings *settings;
  HlWorkspace *workspace;
  AdwToastOverlay *toasts;
  HlDocument *base;
  HlRecipe *next;
  char *view;
};

G_DEFINE_FINAL_TYPE (HlWindow, hl_window, ADW_TYPE_APPLICATION_WINDOW)

static void
show_toast (HlWindow *self, const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  adw_toast_overlay_add_toast (self->toasts, adw_toast_new (markup));
}

static void
on_toast (GSimpleAction *action, GVariant *text, gpointer self)
{
  show_toast (self, g_variant_get_string (text, NULL));
}

static void
on_selection_changed (HlWindow *self, HlChanges changes)
{
  HlProjection *projection = hl_selection_get_projection (self->selection);

  if ((changes & HL_CHANGE_DOCUMENT) != 0 && projection != NULL)
    {
      gtk_window_set_title (GTK_WINDOW (self), projection->profile->name);
      hl_workspace_choose_page (self->workspace, self->view);
    }
}

static void load (HlWindow *self, const HlRecipe *recipe);

static void
on_loaded (GObject *loader, GAsyncResult *result, gpointer data)
{
  g_autoptr (HlWindow) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (HlRecipe) next = g_steal_pointer (&self->next);
  g_autoptr (HlDocument) document = hl_loader_load_finish (HL_LOADER (loader), result, &error);

  if (self->selection == NULL)
    return;
  if (document == NULL)
    show_toast (self, error->message);
  else if (next != NULL)
    {
      g_set_object (&self->base, document);
      load (self, next);
    }
  else
    hl_selection_set_documents (self->selection, document, self->base);
}

static void
load (HlWindow *self, const HlRecipe *recipe)
{
  g_autoptr (HlLoader) loader = hl_loader_new (recipe);

  hl_loader_load_async (loader, NULL, on_loaded, g_object_ref (self));
}

static void
hl_window_dispose (GObject *object)
{
  HlWindow *self = HL_WINDOW (object);

  g_clear_object (&self->selection);
  g_clear_object (&self->settings);
  g_clear_object (&self->base);
  g_clear_pointer (&self->view, g_free);
  G_OBJECT_CLASS (hl_window_parent_class)->dispose (object);
}

static void
hl_window_class_init (HlWindowClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = hl_window_dispose;
}

static void
hl_window_init (HlWindow *self)
{
  static const GActionEntry entries[] = { { "toast", on_toast, "s" } };
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *header = adw_header_bar_new ();
  GtkWidget *switcher = adw_view_switcher_new ();
  GAction *actions[2];

  self->selection = hl_selection_new ();
  self->settings = hl_settings_new ();
  self->workspace = hl_workspace_new (self->selection, self->settings);
  self->toasts = ADW_TOAST_OVERLAY (adw_toast_overlay_new ());
  g_signal_connect_object (self->selection, "changed", G_CALLBACK (on_selection_changed), self,
                           G_CONNECT_SWAPPED);

  adw_view_switcher_set_stack (ADW_VIEW_SWITCHER (switcher),
                               hl_workspace_get_stack (self->workspace));
  adw_header_bar_set_title_widget (ADW_HEADER_BAR (header), switcher);
  adw_toast_overlay_set_child (self->toasts, GTK_WIDGET (self->workspace));
  gtk_box_append (GTK_BOX (box), header);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->toasts));
  adw_application_window_set_content (ADW_APPLICATION_WINDOW (self), box);
  gtk_window_set_title (GTK_WINDOW (self), "Heatline");
  gtk_window_set_default_size (GTK_WINDOW (self), 1300, 800);

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  actions[0] = G_ACTION (g_property_action_new ("show-view", self->workspace, "page"));
  actions[1] = g_settings_create_action (self->settings, "source-beside");
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      g_action_map_add_action (G_ACTION_MAP (self), actions[i]);
      g_object_unref (actions[i]);
    }
}

HlWindow *
hl_window_new (GtkApplication *application)
{
  return g_object_new (HL_TYPE_WINDOW, "application", application, NULL);
}

void
hl_window_load (HlWindow *self, const HlRecipe *recipe, const HlRecipe *base, const char *view)
{
  self->view = g_strdup (view);
  self->next = base != NULL ? hl_recipe_copy (recipe) : NULL;
  load (self, base != NULL ? base : recipe);
}
