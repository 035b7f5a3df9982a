#include <glib/gi18n.h>

#include "ui/source/hl-source-files.h"
#include "ui/source/hl-source-view-private.h"
#include "ui/widgets/hl-file-chooser.h"
#include "report/hl-search.h"
#include "base/hl-text.h"

static void
go_to_hot_line (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlSourceView *self = (HlSourceView *)widget;
  guint32 row = HL_NONE;

  if (self->listing != NULL)
    row = hl_listing_find_by_heat (self->listing, hl_listing_canvas_get_cursor (self->canvas),
                                   self->switches[HL_SOURCE_TINT_WITH_CALLS],
                                   g_str_equal (action, "source.previous-hot"));
  if (row != HL_NONE)
    hl_listing_canvas_go_to (self->canvas, row);
  else
    gtk_widget_error_bell (widget);
}

/* SKIP passes over a match on the cursor's own row. */
static void
search (HlSourceView *self, gboolean skip, gboolean backward)
{
  const char *text = gtk_editable_get_text (self->search_entry);
  guint32 row = HL_NONE;

  hl_listing_canvas_set_search (self->canvas, text);
  if (self->listing != NULL && *text != '\0')
    row = hl_search_find_row (text, self->listing, hl_listing_canvas_get_cursor (self->canvas),
                              skip, backward);
  if (row != HL_NONE)
    hl_listing_canvas_go_to (self->canvas, row);

  if (row == HL_NONE && *text != '\0')
    gtk_widget_add_css_class (GTK_WIDGET (self->search_entry), "error");
  else
    gtk_widget_remove_css_class (GTK_WIDGET (self->search_entry), "error");
}

static void
on_search_changed (HlSourceView *self)
{
  search (self, FALSE, FALSE);
}

static void
on_search_activated (HlSourceView *self)
{
  search (self, TRUE, FALSE);
}

static void
on_search_stopped (HlSourceView *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
}

static void
go_to_match (GtkWidget *widget, const char *action, GVariant *parameter)
{
  search ((HlSourceView *)widget, TRUE, g_str_equal (action, "source.previous-match"));
}

static void
find (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HL_VIEW_GET_CLASS (widget)->find (HL_VIEW (widget));
}

static void
choose_file (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlSourceView *self = (HlSourceView *)widget;

  g_free (self->file);
  self->file = g_variant_dup_string (parameter, NULL);
  if (self->switches[HL_SOURCE_MACHINE_CODE])
    g_object_set (self, "machine-code", FALSE, NULL);
  hl_source_view_refresh (self);
}

static void
show_hottest_file (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const HlListing *listing = ((HlSourceView *)widget)->listing;

  if (listing != NULL && listing->files->len > 0)
    gtk_widget_activate_action (widget, "source.choose-file", "s",
                                g_array_index (listing->files, HlFileCost, 0).file ?: "");
}

static void
list_files (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_menu_button_popup (((HlSourceView *)widget)->file_button);
}

static void
open_editor (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlSourceView *self = (HlSourceView *)widget;

  if (self->listing != NULL && self->listing->path != NULL)
    hl_source_files_open_editor (
        self->settings, widget, self->listing->path,
        hl_listing_get_line (self->listing, hl_listing_canvas_get_cursor (self->canvas)));
}

static void
on_located (GtkWidget *widget, const char *const *paths)
{
  HlSourceView *self = (HlSourceView *)widget;

  self->must_jump = TRUE;
  hl_source_files_remember (self->settings, self->locating, paths[0]);
  hl_source_view_refresh (self);
}

static void
locate (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlSourceView *self = (HlSourceView *)widget;
  const HlListing *listing = self->listing;
  g_autofree char *title = NULL;
  const char *path;

  if (listing == NULL)
    return;
  path = listing->by_address || g_str_equal (action, "source.locate-binary")
             ? listing->projection->functions[listing->options.function].object
             : listing->file;
  if (path == NULL)
    return;

  g_free (self->locating);
  self->locating = g_strdup (path);
  /* Translators: the title of a file chooser; %s is the name of a file. */
  title = g_strdup_printf (_ ("Locate %s"), hl_path_get_base (path));
  hl_choose_files (widget, HL_CHOOSE_FILE, title, NULL, on_located);
}

void
hl_source_view_class_install_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "source.next-hot", NULL, go_to_hot_line);
  gtk_widget_class_install_action (widget_class, "source.previous-hot", NULL, go_to_hot_line);
  gtk_widget_class_install_action (widget_class, "source.find", NULL, find);
  gtk_widget_class_install_action (widget_class, "source.next-match", NULL, go_to_match);
  gtk_widget_class_install_action (widget_class, "source.previous-match", NULL, go_to_match);
  gtk_widget_class_install_action (widget_class, "source.choose-file", "s", choose_file);
  gtk_widget_class_install_action (widget_class, "source.show-hottest-file", NULL,
                                   show_hottest_file);
  gtk_widget_class_install_action (widget_class, "source.list-files", NULL, list_files);
  gtk_widget_class_install_action (widget_class, "source.open-editor", NULL, open_editor);
  gtk_widget_class_install_action (widget_class, "source.locate", NULL, locate);
  gtk_widget_class_install_action (widget_class, "source.locate-binary", NULL, locate);

  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_search_stopped);
}

void
hl_source_view_refresh (HlSourceView *self)
{
  self->is_stale = TRUE;
  hl_view_queue_update (HL_VIEW (self), 0);
}
