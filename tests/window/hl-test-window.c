#include "window/hl-test-window.h"

#include "model/hl-job.h"
#include "ui/window/hl-application.h"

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

  gtk_window_present (GTK_WINDOW (window));
  hl_test_settle ();
  return window;
}

static gboolean
is_working (void)
{
  GList *windows = gtk_application_get_windows (GTK_APPLICATION (g_application_get_default ()));

  for (GList *each = windows; each != NULL; each = each->next)
    if (!gtk_widget_get_mapped (each->data)
        || hl_session_get_loading (hl_window_get_session (each->data)) != NULL)
      return TRUE;
  return hl_job_count_running () > 0;
}

void
hl_test_settle (void)
{
  /* Rounds without any work, which together outlast a search entry's delay and a few frames. */
  for (int quiet = 0; quiet < 10; quiet++)
    {
      while (g_main_context_iteration (NULL, FALSE))
        if (is_working ())
          quiet = 0;
      if (is_working ())
        quiet = 0;
      g_usleep (10000);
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
