#include "report/hl-describe.h"
#include "ui/window/hl-window.h"

#include <glib/gi18n.h>

#include "ui/functions/hl-sidebar.h"
#include "ui/opening/hl-opener.h"
#include "ui/opening/hl-recent.h"
#include "ui/opening/hl-welcome.h"
#include "ui/widgets/hl-pane-size.h"
#include "base/hl-plain-text.h"
#include "ui/widgets/hl-table.h"
#include "ui/window/hl-export-button.h"
#include "ui/window/hl-filter-bar.h"
#include "ui/window/hl-notices.h"
#include "ui/window/hl-pane-focus.h"
#include "ui/window/hl-properties.h"
#include "ui/window/hl-ownership-actions.h"
#include "ui/window/hl-selection-actions.h"
#include "ui/pack/hl-share-dialog.h"
#include "ui/record/hl-record-actions.h"
#include "ui/widgets/hl-action.h"

#define MOUSE_BACK 8
#define MOUSE_FORWARD 9

struct _HlWindow
{
  AdwApplicationWindow parent_instance;

  GtkMenuButton *open_menu_button;
  GMenu *recent_menu;
  GMenu *add_menu;
  AdwWindowTitle *name;
  AdwViewSwitcher *switcher;
  HlExportButton *export_button;
  AdwToastOverlay *toasts;
  GtkStack *pages;
  GtkLabel *loading_label;
  GtkProgressBar *loading_bar;
  AdwStatusPage *error_page;
  GtkBox *profile_page;
  GtkPaned *paned;
  GtkBox *content;
  GtkWidget *drop_zone;

  HlSession *session;
  HlSidebar *sidebar;
  HlWorkspace *workspace;
  char *first_view;
  gboolean was_in_sidebar; /* rather than in a view, or switching to one */
};

G_DEFINE_FINAL_TYPE (HlWindow, hl_window, ADW_TYPE_APPLICATION_WINDOW)

static HlSelection *
get_selection (HlWindow *self)
{
  return hl_session_get_selection (self->session);
}

static char *
name_files (const HlProfile *profile)
{
  g_autofree char *files = hl_describe_files (profile);

  return hl_plain_line (files);
}

static void
show_titles (HlWindow *self, const HlProjection *projection)
{
  const HlProfile *profile = projection != NULL ? projection->profile : NULL;
  g_autofree char *name = profile != NULL ? name_files (profile) : g_strdup ("Heatline");
  g_autofree char *command
      = hl_plain_command (profile != NULL && profile->command != NULL ? profile->command : "");
  g_autofree char *older = projection != NULL && projection->base != NULL
                                   && !hl_projection_compares_within (projection)
                               ? name_files (projection->base->profile)
                               : NULL;
  g_autofree char *title = older != NULL ? g_strconcat (older, " → ", name, NULL) : g_strdup (name);

  if (g_strcmp0 (gtk_window_get_title (GTK_WINDOW (self)), title) != 0)
    gtk_window_set_title (GTK_WINDOW (self), title);
  adw_window_title_set_title (self->name, name);
  adw_window_title_set_subtitle (self->name, command);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name), profile != NULL ? title : NULL);
}

static void
enable_actions (HlWindow *self, const HlProjection *projection)
{
  static const char *const need_profile[] = {
    "reload", "compare",       "add-source-dir", "properties", "export", "copy-image",
    "find",   "find-function", "focus-function", "copy-name",  "share",
  };
  GActionMap *actions = G_ACTION_MAP (self);
  const char *side_option = projection != NULL ? projection->profile->side_option : NULL;
  gboolean is_comparing = projection != NULL && projection->base != NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (need_profile); i++)
    hl_action_set_enabled (actions, need_profile[i], projection != NULL);
  for (const HlSideKind *const *kind = hl_formats_list_side_kinds (); *kind != NULL; kind++)
    for (const HlSideChooser *chooser = (*kind)->choosers; chooser->action != NULL; chooser++)
      hl_action_set_enabled (actions, chooser->action,
                             g_strcmp0 ((*kind)->option, side_option) == 0);
  hl_action_set_enabled (actions, "swap", is_comparing);
  hl_action_set_enabled (actions, "stop-comparing", is_comparing);
  hl_action_set_enabled (actions, "cancel", hl_session_get_loading (self->session) != NULL);
  hl_action_set_enabled (actions, "dismiss-error", hl_session_get_error (self->session) != NULL);
}

static void
show_session (HlWindow *self)
{
  const HlProjection *projection = hl_selection_get_projection (get_selection (self));
  const GError *error = hl_session_get_error (self->session);
  const char *page = "welcome";

  if (projection != NULL)
    page = "profile";
  else if (hl_session_get_loading (self->session) != NULL)
    {
      page = "loading";
      hl_show_progress (self->session, self->loading_label, self->loading_bar);
    }
  else if (error != NULL)
    {
      g_autofree char *markup = hl_plain_markup (error->message);

      page = "error";
      adw_status_page_set_description (self->error_page, markup);
    }
  gtk_stack_set_visible_child_name (self->pages, page);
  gtk_widget_set_visible (GTK_WIDGET (self->switcher), projection != NULL);
  show_titles (self, projection);
  enable_actions (self, projection);
}

/* A comparison within one run begins and ends without a word from the session. */
static void
on_selection_changed (HlWindow *self, HlChanges changes)
{
  if (changes & HL_CHANGE_PROJECTION)
    enable_actions (self, hl_selection_get_projection (get_selection (self)));
}

static void
on_opened (HlWindow *self)
{
  g_autofree char *view = g_steal_pointer (&self->first_view);

  hl_workspace_choose_page (self->workspace, view);
  /* Whoever asked for a view wants its keys. */
  hl_sidebar_reset (self->sidebar, view == NULL);
  hl_recent_add (hl_session_get_recipe (self->session)->paths[0]);
}

static void
on_mouse_button (HlWindow *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button (gesture);

  if (button == MOUSE_BACK || button == MOUSE_FORWARD)
    gtk_widget_activate_action (GTK_WIDGET (self),
                                button == MOUSE_BACK ? "win.back" : "win.forward", NULL);
  else
    gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_DENIED);
}

static void
on_focus_moved (HlWindow *self)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  self->was_in_sidebar
      = focus != NULL && gtk_widget_is_ancestor (focus, GTK_WIDGET (self->sidebar));
}

static void
on_page_changed (HlWindow *self)
{
  self->was_in_sidebar = FALSE;
}

static void
on_open_menu_shown (GtkMenuButton *button, gpointer self)
{
  hl_recent_fill_menu (HL_WINDOW (self)->recent_menu);
}

static void
on_session_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  HlSession *session = HL_WINDOW (self)->session;
  const char *name = g_action_get_name (G_ACTION (action));

  if (g_str_equal (name, "reload"))
    hl_session_reload (session);
  else if (g_str_equal (name, "cancel"))
    hl_session_cancel (session);
  else if (g_str_equal (name, "swap"))
    {
      hl_selection_swap_baseline (get_selection (self));
      hl_session_swap (session);
    }
  else if (g_str_equal (name, "stop-comparing"))
    {
      hl_selection_set_baseline (get_selection (self), NULL);
      hl_session_stop_comparing (session);
    }
  else
    hl_session_set_error (session, NULL);
}

static void
on_close (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_window_close (self);
}

static void
on_toast (GSimpleAction *action, GVariant *text, gpointer self)
{
  hl_window_show_toast (self, g_variant_get_string (text, NULL));
}

static void
on_properties (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  hl_show_properties (self, hl_selection_get_projection (get_selection (self)));
}

static void
on_share (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  hl_share_dialog_show (self, HL_WINDOW (self)->session);
}

static void
on_find_function (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  HlWindow *self = data;

  gtk_widget_set_visible (GTK_WIDGET (self->sidebar), TRUE);
  hl_sidebar_search (self->sidebar);
}

static void
on_find (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  HlWindow *self = data;
  HlView *view = hl_workspace_get_current_view (self->workspace);

  if (view != NULL && HL_VIEW_GET_CLASS (view)->find != NULL && !self->was_in_sidebar)
    HL_VIEW_GET_CLASS (view)->find (view);
  else
    on_find_function (action, parameter, self);
}

static void
on_focus_function (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  HlWindow *self = data;
  HlSelection *selection = get_selection (self);

  hl_selection_activate (selection, hl_selection_get_function (selection));
  hl_workspace_leave_first_page (self->workspace);
}

static void
on_copy_name (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  guint32 function = hl_selection_get_function (get_selection (self));

  if (function != HL_NONE)
    gdk_clipboard_set_text (
        gtk_widget_get_clipboard (self),
        hl_selection_get_projection (get_selection (self))->functions[function].name);
}

static void
on_step_pane (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  HlWindow *self = data;
  g_autoptr (GPtrArray) panes = g_ptr_array_new ();

  hl_sidebar_list_panes (self->sidebar, panes);
  hl_workspace_list_panes (self->workspace, panes);
  hl_panes_step (panes, g_str_equal (g_action_get_name (G_ACTION (action)), "next-pane") ? 1 : -1);
}

static void
take_action (HlWindow *self, gpointer action)
{
  g_action_map_add_action (G_ACTION_MAP (self), action);
  g_object_unref (action);
}

static GtkWindow *
create_window (GtkApplication *application, HlSession *session)
{
  return GTK_WINDOW (hl_window_new (application, session));
}

static void
add_actions (HlWindow *self)
{
  static const char *const switches[]
      = { "percent", "short-names", "source-beside", "show-timeline" };
  static const GActionEntry entries[] = {
    { "reload", on_session_action },
    { "cancel", on_session_action },
    { "swap", on_session_action },
    { "stop-comparing", on_session_action },
    { "dismiss-error", on_session_action },
    { "close", on_close },
    { "toast", on_toast, "s" },
    { "properties", on_properties },
    { "share", on_share },
    { "find", on_find },
    { "find-function", on_find_function },
    { "focus-function", on_focus_function },
    { "copy-name", on_copy_name },
    { "next-pane", on_step_pane },
    { "previous-pane", on_step_pane },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  for (gsize i = 0; i < G_N_ELEMENTS (switches); i++)
    take_action (self,
                 g_settings_create_action (hl_session_get_settings (self->session), switches[i]));
  take_action (self, g_property_action_new ("show-view", self->workspace, "page"));
  take_action (self, g_property_action_new ("show-sidebar", self->sidebar, "visible"));
  hl_selection_actions_install (get_selection (self), G_ACTION_MAP (self));
  hl_ownership_actions_install (self->session, G_ACTION_MAP (self));
  hl_export_button_install (self->export_button, self->session, self->workspace,
                            G_ACTION_MAP (self));
  hl_record_actions_install (GTK_WINDOW (self), self->session,
                             hl_workspace_get_toasts (self->workspace));
  hl_opener_install (GTK_WINDOW (self), self->session, create_window, self->drop_zone,
                     self->add_menu);
}

static void
add_profile_widgets (HlWindow *self)
{
  HlSelection *selection = get_selection (self);
  GSettings *settings = hl_session_get_settings (self->session);

  self->sidebar = hl_sidebar_new (selection, settings, G_ACTION_MAP (self));
  self->workspace = hl_workspace_new (selection, settings);
  gtk_box_prepend (self->profile_page, hl_notices_new (self->session));
  gtk_paned_set_start_child (self->paned, GTK_WIDGET (self->sidebar));
  gtk_box_append (self->content, GTK_WIDGET (hl_view_new (HL_TYPE_FILTER_BAR, selection)));
  gtk_box_append (self->content, GTK_WIDGET (self->workspace));
  adw_view_switcher_set_stack (self->switcher, hl_workspace_get_stack (self->workspace));
  g_signal_connect_swapped (self->workspace, "notify::page", G_CALLBACK (on_page_changed), self);
  g_signal_connect (self, "notify::focus-widget", G_CALLBACK (on_focus_moved), NULL);
}

/* Windows share the settings, so each takes its size once and writes it back as it changes. */
static void
restore_size (HlWindow *self)
{
  GSettings *settings = hl_session_get_settings (self->session);
  GSettingsBindFlags flags = G_SETTINGS_BIND_SET | G_SETTINGS_BIND_GET_NO_CHANGES
                             | G_SETTINGS_BIND_GET | G_SETTINGS_BIND_NO_SENSITIVITY;

  g_settings_bind (settings, "window-width", self, "default-width", flags);
  g_settings_bind (settings, "window-height", self, "default-height", flags);
  g_settings_bind (settings, "window-maximized", self, "maximized", flags);
  hl_pane_size_bind (self->paned, settings, "sidebar-width", 0.4);
}

/* GTK takes Ctrl+Shift+D for its inspector. Ctrl+Shift+I still opens that. */
static gboolean
hl_window_enable_debugging (GtkWindow *window, gboolean toggle)
{
  if (!toggle)
    return GTK_WINDOW_CLASS (hl_window_parent_class)->enable_debugging (window, toggle);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.swap", NULL);
  return TRUE;
}

static void
close_session (HlWindow *self)
{
  g_signal_handlers_disconnect_by_data (self->session, self);
  g_signal_handlers_disconnect_by_func (self, on_focus_moved, NULL);
  hl_session_close (self->session);
}

static gboolean
take_down (gpointer window)
{
  if (hl_table_take_down_next (window))
    return G_SOURCE_CONTINUE;
  gtk_window_destroy (window);
  return G_SOURCE_REMOVE;
}

/* Freeing all tables at once would hold up the windows that stay. */
static gboolean
hl_window_close_request (GtkWindow *window)
{
  GtkApplication *application = gtk_window_get_application (window);

  if (application == NULL || gtk_application_get_windows (application)->next == NULL)
    return GTK_WINDOW_CLASS (hl_window_parent_class)->close_request (window);
  gtk_widget_set_visible (GTK_WIDGET (window), FALSE);
  close_session (HL_WINDOW (window));
  gtk_window_set_application (window, NULL);
  g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, take_down, g_object_ref (window), g_object_unref);
  return TRUE;
}

static void
hl_window_unrealize (GtkWidget *widget)
{
  close_session (HL_WINDOW (widget));
  GTK_WIDGET_CLASS (hl_window_parent_class)->unrealize (widget);
}

static void
hl_window_finalize (GObject *object)
{
  g_clear_object (&HL_WINDOW (object)->session);
  g_free (HL_WINDOW (object)->first_view);
  G_OBJECT_CLASS (hl_window_parent_class)->finalize (object);
}

static void
hl_window_class_init (HlWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_window_finalize;
  GTK_WINDOW_CLASS (klass)->enable_debugging = hl_window_enable_debugging;
  GTK_WINDOW_CLASS (klass)->close_request = hl_window_close_request;
  widget_class->unrealize = hl_window_unrealize;

  g_type_ensure (HL_TYPE_EXPORT_BUTTON);
  g_type_ensure (HL_TYPE_WELCOME);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/heatline/Heatline/window/hl-window.ui");
  gtk_widget_class_bind_template_child (widget_class, HlWindow, open_menu_button);
  gtk_widget_class_bind_template_child (widget_class, HlWindow, recent_menu);
  gtk_widget_class_bind_template_child (widget_class, HlWindow, add_menu);
  gtk_widget_class_bind_template_child (widget_class, HlWindow, name);
  gtk_widget_class_bind_template_child (widget_class, HlWindow, switcher);
  gtk_widget_class_bind_template_child (widget_class, HlWindow, export_button);
  gtk_widget_class_bind_template_child (widget_class, HlWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, HlWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, HlWindow, loading_label);
  gtk_widget_class_bind_template_child (widget_class, HlWindow, loading_bar);
  gtk_widget_class_bind_template_child (widget_class, HlWindow, error_page);
  gtk_widget_class_bind_template_child (widget_class, HlWindow, profile_page);
  gtk_widget_class_bind_template_child (widget_class, HlWindow, paned);
  gtk_widget_class_bind_template_child (widget_class, HlWindow, content);
  gtk_widget_class_bind_template_child (widget_class, HlWindow, drop_zone);
  gtk_widget_class_bind_template_callback (widget_class, on_mouse_button);
}

static void
hl_window_init (HlWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->open_menu_button, on_open_menu_shown, self, NULL);
}

HlWindow *
hl_window_new (GtkApplication *application, HlSession *session)
{
  HlWindow *self = g_object_new (HL_TYPE_WINDOW, "application", application, NULL);
  g_autoptr (GtkWindowGroup) group = gtk_window_group_new ();

  /* So that a dialog is modal to this window alone. */
  gtk_window_group_add_window (group, GTK_WINDOW (self));
  self->session = g_object_ref (session);
  add_profile_widgets (self);
  add_actions (self);
  restore_size (self);
  g_signal_connect_object (session, "changed", G_CALLBACK (show_session), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (hl_session_get_selection (session), "changed",
                           G_CALLBACK (on_selection_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "opened", G_CALLBACK (on_opened), self, G_CONNECT_SWAPPED);
  show_session (self);
  return self;
}

void
hl_window_set_first_view (HlWindow *self, const char *name)
{
  g_free (self->first_view);
  self->first_view = g_strdup (name);
}

void
hl_window_show_toast (HlWindow *self, const char *text)
{
  g_autofree char *line = hl_plain_line (text);
  g_autofree char *markup = g_markup_escape_text (line, -1);
  AdwToast *toast = adw_toast_new (markup);

  adw_toast_set_priority (toast, ADW_TOAST_PRIORITY_HIGH);
  adw_toast_overlay_add_toast (gtk_widget_get_mapped (GTK_WIDGET (self->workspace))
                                   ? hl_workspace_get_toasts (self->workspace)
                                   : self->toasts,
                               toast);
}
