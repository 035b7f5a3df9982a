#include "window/hl-test-window.h"

#include "model/hl-job.h"
#include "ui/window/hl-application.h"

#define SESSION_KEY "hl-test-session"
/* Frames, searches and views wait for less than this; toasts and tooltips for longer. */
#define LONGEST_DELAY_MS 300

GApplication *
hl_test_start_application (void)
{
  GApplication *application = G_APPLICATION (hl_application_new ());

  g_assert_true (g_application_register (application, NULL, NULL));
  return application;
}

HlWindow *
hl_test_add_window (void)
{
  g_autoptr (HlSession) session = hl_session_new ();
  HlWindow *window = hl_window_new (GTK_APPLICATION (g_application_get_default ()), session);

  g_object_set_data_full (G_OBJECT (window), SESSION_KEY, g_object_ref (session), g_object_unref);
  gtk_window_present (GTK_WINDOW (window));
  hl_test_settle ();
  return window;
}

HlSession *
hl_test_get_session (HlWindow *window)
{
  return g_object_get_data (G_OBJECT (window), SESSION_KEY);
}

static gboolean
is_working (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *each = windows; each != NULL; each = each->next)
    {
      HlSession *session = g_object_get_data (each->data, SESSION_KEY);

      if (gtk_widget_get_visible (each->data)
          && (!gtk_widget_get_mapped (each->data) || gtk_widget_get_width (each->data) == 0
              || (session != NULL && hl_session_get_loading (session) != NULL)))
        return TRUE;
    }
  return hl_job_count_running () > 0;
}

static gboolean
has_timer_due_soon (void)
{
  int priority, timeout;

  g_assert_true (g_main_context_acquire (NULL));
  g_main_context_prepare (NULL, &priority);
  g_main_context_query (g_main_context_default (), priority, &timeout, NULL, 0);
  g_main_context_release (NULL);
  return timeout >= 0 && timeout <= LONGEST_DELAY_MS;
}

void
hl_test_settle (void)
{
  for (;;)
    {
      gdk_display_sync (gdk_display_get_default ());
      if (!g_main_context_pending (NULL) && !is_working () && !has_timer_due_soon ())
        return;
      g_main_context_iteration (NULL, TRUE);
    }
}

void
hl_test_activate (HlWindow *window, const char *action, const char *value)
{
  g_assert_true (g_action_group_get_action_enabled (G_ACTION_GROUP (window), action));
  g_action_group_activate_action (G_ACTION_GROUP (window), action,
                                  value != NULL ? g_variant_new_parsed (value) : NULL);
  hl_test_settle ();
}

void
hl_test_open (HlWindow *window, const char *path)
{
  g_action_group_activate_action (G_ACTION_GROUP (window), "open-path",
                                  g_variant_new_bytestring (path));
  hl_test_settle ();
}

static GtkWidget *
find_widget (GtkWidget *widget, GType type, guint *index)
{
  GtkWidget *found = NULL;

  if (!gtk_widget_get_mapped (widget))
    return NULL;
  if (G_TYPE_CHECK_INSTANCE_TYPE (widget, type) && (*index)-- == 0)
    return widget;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_widget (child, type, index);
  return found;
}

gpointer
hl_test_find_widget (gpointer root, GType type, guint index)
{
  GtkWidget *found = find_widget (root, type, &index);

  g_assert_nonnull (found);
  return found;
}
