#include "ui/opening/hl-welcome.h"

#include "ui/opening/hl-recent.h"
#include "base/hl-plain-text.h"
#include "record/hl-recordings.h"
#include "ui/opening/hl-recordings-list.h"

struct _HlWelcome
{
  AdwBin parent_instance;

  GtkWidget *lists;
  HlRecordingsList *recordings;
  GtkWidget *recent_group;
  GtkListBox *recent_list;
};

G_DEFINE_FINAL_TYPE (HlWelcome, hl_welcome, ADW_TYPE_BIN)

static GtkWidget *
create_row (const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *title = hl_plain_markup (name);
  g_autofree char *subtitle = hl_plain_markup (folder);

  return g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "title-lines", 1,
                       "subtitle-lines", 1, "activatable", TRUE, "action-target",
                       g_variant_new_bytestring (path), "action-name", "win.open-path", NULL);
}

static void
show_lists (HlWelcome *self)
{
  gtk_widget_set_visible (self->lists, gtk_widget_get_visible (GTK_WIDGET (self->recordings))
                                           || gtk_widget_get_visible (self->recent_group));
}

static void
hl_welcome_map (GtkWidget *widget)
{
  HlWelcome *self = HL_WELCOME (widget);
  g_auto (GStrv) paths = hl_recent_list ();
  g_autofree char *recordings = hl_recordings_get_folder ();
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (self->recent_list, 0)) != NULL)
    gtk_list_box_remove (self->recent_list, GTK_WIDGET (row));
  for (char **path = paths; *path != NULL; path++)
    if (!g_str_has_prefix (*path, recordings))
      gtk_list_box_append (self->recent_list, create_row (*path));
  gtk_widget_set_visible (self->recent_group,
                          gtk_list_box_get_row_at_index (self->recent_list, 0) != NULL);
  show_lists (self);
  hl_recordings_list_refresh (self->recordings);
  GTK_WIDGET_CLASS (hl_welcome_parent_class)->map (widget);
}

static void
hl_welcome_unmap (GtkWidget *widget)
{
  hl_recordings_list_rest (HL_WELCOME (widget)->recordings);
  GTK_WIDGET_CLASS (hl_welcome_parent_class)->unmap (widget);
}

static void
hl_welcome_class_init (HlWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->map = hl_welcome_map;
  widget_class->unmap = hl_welcome_unmap;
  g_type_ensure (HL_TYPE_RECORDINGS_LIST);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/opening/hl-welcome.ui");
  gtk_widget_class_bind_template_child (widget_class, HlWelcome, recent_group);
  gtk_widget_class_bind_template_child (widget_class, HlWelcome, recent_list);
  gtk_widget_class_bind_template_child (widget_class, HlWelcome, lists);
  gtk_widget_class_bind_template_child (widget_class, HlWelcome, recordings);
  gtk_widget_class_bind_template_callback (widget_class, show_lists);
}

static void
hl_welcome_init (HlWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
