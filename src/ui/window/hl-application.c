#include "ui/window/hl-application.h"

#include "hl-config.h"
#include "model/hl-settings.h"
#include "ui/opening/hl-opener.h"
#include "ui/settings/hl-dialogs.h"
#include "ui/window/hl-command-line.h"
#include "ui/window/hl-style.h"
#include "ui/window/hl-view-classes.h"
#include "ui/window/hl-window.h"

struct _HlApplication
{
  AdwApplication parent_instance;

  GSettings *settings;

  /* This process's own launch, whose profile is read while GTK starts and builds the window. */
  HlLaunch *launch;
  HlSession *early_session;
  HlOpenPlan *early_plan;
};

G_DEFINE_FINAL_TYPE (HlApplication, hl_application, ADW_TYPE_APPLICATION)

static const struct
{
  const char *action;
  const char *keys[3];
} shortcuts[] = {
  { "app.new-window", { "<Control>n" } },
  { "app.preferences", { "<Control>comma" } },
  { "app.shortcuts", { "<Control>question" } },
  { "app.quit", { "<Control>q" } },
  { "win.close", { "<Control>w" } },
  { "win.open", { "<Control>o" } },
  { "win.open-folder", { "<Control><Shift>o" } },
  { "win.reload", { "<Control>r", "F5" } },
  { "win.cancel", { "Escape" } },
  { "win.record", { "<Control><Shift>r" } },
  { "win.record-again", { "<Control>F5" } },
  { "win.save-recording", { "<Control><Shift>s" } },
  { "win.compare", { "<Control>d" } },
  { "win.swap", { "<Control><Shift>d" } },
  { "win.export", { "<Control>e" } },
  { "win.copy-image", { "<Control><Shift>c" } },
  { "win.properties", { "<Alt>Return" } },
  { "win.back", { "<Alt>Left", "Back" } },
  { "win.forward", { "<Alt>Right", "Forward" } },
  { "win.find", { "<Control>f" } },
  { "win.find-function", { "<Control>l" } },
  { "win.next-pane", { "F6" } },
  { "win.previous-pane", { "<Shift>F6" } },
  { "win.percent", { "<Control>p" } },
  { "win.show-source", { "<Control>u" } },
  { "win.keep-samples", { "<Control><Shift>f" } },
  { "win.drop-samples", { "<Control><Shift>x" } },
  { "win.hide-function", { "<Control>h" } },
  { "win.hide-object", { "<Control><Shift>h" } },
  { "win.clear-filters", { "<Control><Shift>a" } },
  { "win.show-sidebar", { "F9" } },
  { "win.source-beside", { "<Shift>F9" } },
  { "win.show-timeline", { "<Control>F9" } },
  { "win.show-panel::callers", { "<Alt>7" } },
  { "win.show-panel::callees", { "<Alt>8" } },
  { "win.show-panel::events", { "<Alt>9" } },
};

static HlWindow *
add_window (HlApplication *self)
{
  g_autoptr (HlSession) session = hl_session_new ();

  return hl_window_new (GTK_APPLICATION (self), session);
}

static HlWindow *
find_free_window (HlApplication *self)
{
  for (GList *each = gtk_application_get_windows (GTK_APPLICATION (self)); each != NULL;
       each = each->next)
    if (HL_IS_WINDOW (each->data) && hl_opener_is_free (GTK_WINDOW (each->data)))
      return each->data;
  return add_window (self);
}

static void
launch_in_window (HlApplication *self, const HlLaunch *launch)
{
  g_autoptr (HlSession) early = g_steal_pointer (&self->early_session);
  HlWindow *window
      = early != NULL ? hl_window_new (GTK_APPLICATION (self), early) : find_free_window (self);

  hl_window_set_first_view (window, launch->view);
  gtk_window_present (GTK_WINDOW (window));
  if (early != NULL)
    hl_opener_finish (GTK_WINDOW (window), g_steal_pointer (&self->early_plan),
                      (const char *const *)launch->base);
  else if (launch->recipe->paths != NULL)
    hl_opener_open (GTK_WINDOW (window), launch->recipe, (const char *const *)launch->base);
}

static void
on_new_window (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_window_present (GTK_WINDOW (add_window (self)));
}

static void
on_dialog (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const char *name = g_action_get_name (G_ACTION (action));
  GtkWindow *parent = gtk_application_get_active_window (self);

  if (g_str_equal (name, "preferences"))
    hl_show_preferences (parent);
  else if (g_str_equal (name, "define-event"))
    hl_show_event_preferences (parent);
  else if (g_str_equal (name, "how-to-record"))
    hl_show_how_to_record (parent);
  else if (g_str_equal (name, "shortcuts"))
    hl_show_shortcuts (parent);
  else
    hl_show_about (parent);
}

/* The application ends with its last window, once its exports are written. */
static void
on_quit (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  GList *windows;

  while ((windows = gtk_application_get_windows (self)) != NULL)
    gtk_window_destroy (windows->data);
}

static void
add_shortcuts (GtkApplication *application)
{
  guint number = 1;

  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_application_set_accels_for_action (application, shortcuts[i].action, shortcuts[i].keys);
  for (HlViewClass *const *view = hl_view_classes_list (); *view != NULL; view++)
    if ((*view)->role != HL_VIEW_DOCK)
      {
        g_autofree char *action = g_strconcat ("win.show-view::", (*view)->name, NULL);
        g_autofree char *key = g_strdup_printf ("<Alt>%u", number++);

        gtk_application_set_accels_for_action (application, action,
                                               (const char *const[]){ key, NULL });
      }
}

static int
hl_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  int status = hl_command_line_check (options);

  if (status < 0)
    HL_APPLICATION (application)->launch = hl_launch_new (options);
  return status;
}

static void
hl_application_startup (GApplication *application)
{
  static const GActionEntry entries[] = {
    { "new-window", on_new_window },
    { "preferences", on_dialog },
    { "define-event", on_dialog },
    { "shortcuts", on_dialog },
    { "about", on_dialog },
    { "how-to-record", on_dialog },
    { "quit", on_quit },
  };
  HlApplication *self = HL_APPLICATION (application);

  if (self->launch != NULL && self->launch->recipe->paths != NULL)
    {
      self->early_session = hl_session_new ();
      self->early_plan = hl_opener_begin (self->early_session, self->launch->recipe,
                                          (const char *const *)self->launch->base);
    }

  G_APPLICATION_CLASS (hl_application_parent_class)->startup (application);
  gtk_window_set_default_icon_name (HL_APP_ID);
  self->settings = hl_settings_new ();
  hl_style_load ();
  hl_style_follow_settings (self->settings);
  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  add_shortcuts (GTK_APPLICATION (self));
}

static int
hl_application_command_line (GApplication *application, GApplicationCommandLine *command_line)
{
  g_autoptr (HlLaunch) launch
      = hl_launch_new (g_application_command_line_get_options_dict (command_line));

  launch_in_window (HL_APPLICATION (application), launch);
  return 0;
}

static void
hl_application_activate (GApplication *application)
{
  launch_in_window (HL_APPLICATION (application), &(HlLaunch){ &(HlRecipe){ 0 } });
}

static void
hl_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (int i = 0; i < n_files; i++)
    g_ptr_array_add (paths, g_file_peek_path (files[i]) != NULL ? g_file_get_path (files[i])
                                                                : g_file_get_uri (files[i]));
  launch_in_window (HL_APPLICATION (application),
                    &(HlLaunch){ &(HlRecipe){ .paths = (char **)paths->pdata } });
}

static void
hl_application_dispose (GObject *object)
{
  HlApplication *self = HL_APPLICATION (object);

  g_clear_object (&self->settings);
  g_clear_pointer (&self->launch, hl_launch_free);
  g_clear_object (&self->early_session);
  g_clear_pointer (&self->early_plan, hl_open_plan_free);
  G_OBJECT_CLASS (hl_application_parent_class)->dispose (object);
}

static void
hl_application_class_init (HlApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_application_dispose;
  application_class->handle_local_options = hl_application_handle_local_options;
  application_class->startup = hl_application_startup;
  application_class->command_line = hl_application_command_line;
  application_class->activate = hl_application_activate;
  application_class->open = hl_application_open;
}

static void
hl_application_init (HlApplication *self)
{
  hl_command_line_add_options (G_APPLICATION (self));
}

HlApplication *
hl_application_new (void)
{
  g_set_application_name ("Heatline");
  return g_object_new (HL_TYPE_APPLICATION, "application-id", HL_APP_ID, "flags",
                       G_APPLICATION_HANDLES_COMMAND_LINE | G_APPLICATION_HANDLES_OPEN, NULL);
}
