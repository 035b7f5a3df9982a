#include "ui/widgets/hl-file-chooser.h"

G_GNUC_BEGIN_IGNORE_DEPRECATIONS

#define CHOOSER_KEY "hl-file-chooser"

/* It belongs to the widget that asked, so that it goes away with it. */
typedef struct
{
  GtkFileChooserNative *dialog;
  GtkWidget *widget;
  HlChosenFunc chosen;
} Chooser;

static void
chooser_free (Chooser *self)
{
  g_signal_handlers_disconnect_by_data (self->dialog, self);
  gtk_native_dialog_destroy (GTK_NATIVE_DIALOG (self->dialog));
  g_object_unref (self->dialog);
  g_free (self);
}

static GPtrArray *
list_local_paths (GtkFileChooser *chooser)
{
  g_autoptr (GListModel) files = gtk_file_chooser_get_files (chooser);
  GPtrArray *paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      if (g_file_peek_path (file) != NULL)
        g_ptr_array_add (paths, g_file_get_path (file));
    }
  return paths;
}

static void
on_response (Chooser *self, int response)
{
  g_autoptr (GtkWidget) widget = g_object_ref (self->widget);
  g_autoptr (GPtrArray) paths = NULL;
  HlChosenFunc chosen = self->chosen;

  if (response == GTK_RESPONSE_ACCEPT)
    paths = list_local_paths (GTK_FILE_CHOOSER (self->dialog));
  g_object_set_data (G_OBJECT (widget), CHOOSER_KEY, NULL);
  if (paths != NULL && paths->len > 0 && gtk_widget_get_root (widget) != NULL)
    chosen (widget, (const char *const *)paths->pdata);
}

void
hl_choose_files (
    GtkWidget *widget, HlChooseMode mode, const char *title, const char *name, HlChosenFunc chosen)
{
  Chooser *self = g_new (Chooser, 1);
  GtkFileChooserAction action = mode == HL_CHOOSE_SAVE     ? GTK_FILE_CHOOSER_ACTION_SAVE
                                : mode == HL_CHOOSE_FOLDER ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                                           : GTK_FILE_CHOOSER_ACTION_OPEN;

  self->widget = widget;
  self->chosen = chosen;
  self->dialog = gtk_file_chooser_native_new (title, GTK_WINDOW (gtk_widget_get_root (widget)),
                                              action, NULL, NULL);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (self->dialog), TRUE);
  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (self->dialog), mode == HL_CHOOSE_FILES);
  if (mode == HL_CHOOSE_SAVE && name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (self->dialog), name);

  g_object_set_data_full (G_OBJECT (widget), CHOOSER_KEY, self, (GDestroyNotify)chooser_free);
  g_signal_connect_swapped (self->dialog, "response", G_CALLBACK (on_response), self);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->dialog));
}

G_GNUC_END_IGNORE_DEPRECATIONS
