#include "ui/opening/hl-welcome.h"

#include "ui/opening/hl-recent.h"
#include "base/hl-plain-text.h"

struct _HlWelcome
{
  AdwBin parent_instance;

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
hl_welcome_map (GtkWidget *widget)
{
  HlWelcome *self = HL_WELCOME (widget);
  g_auto (GStrv) paths = hl_recent_list ();
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (self->recent_list, 0)) != NULL)
    gtk_list_box_remove (self->recent_list, GTK_WIDGET (row));
  for (char **path = paths; *path != NULL; path++)
    gtk_list_box_append (self->recent_list, create_row (*path));
  gtk_widget_set_visible (self->recent_group, *paths != NULL);
  GTK_WIDGET_CLASS (hl_welcome_parent_class)->map (widget);
}

static void
hl_welcome_class_init (HlWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->map = hl_welcome_map;
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/opening/hl-welcome.ui");
  gtk_widget_class_bind_template_child (widget_class, HlWelcome, recent_group);
  gtk_widget_class_bind_template_child (widget_class, HlWelcome, recent_list);
}

static void
hl_welcome_init (HlWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
