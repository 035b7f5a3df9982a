#include "ui/opening/hl-open-dialogs.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "model/hl-document.h"
#include "report/hl-format.h"
#include "base/hl-plain-text.h"

typedef struct
{
  void (*answered) (GtkWindow *parent, HlSecondRun answer);
  GtkWindow *parent;
} Question;

typedef struct
{
  void (*picked) (GtkWindow *parent, const char *const *paths);
  GtkWindow *window;
  GtkWidget *open_button;
  GPtrArray *choices;
  GtkSelectionModel *selection;
} Picker;

static void
on_response (GtkWindow *dialog, const char *response, Question *question)
{
  static const char *const answers[] = { "compare", "merge", "new-window" };

  for (gsize i = 0; i < G_N_ELEMENTS (answers); i++)
    if (g_str_equal (response, answers[i]))
      question->answered (question->parent, i);
}

void
hl_ask_about_second_run (GtkWindow *parent,
                         const char *shown,
                         const char *added,
                         void (*answered) (GtkWindow *parent, HlSecondRun answer))
{
  g_autofree char *shown_line = hl_plain_line (shown);
  g_autofree char *added_line = hl_plain_line (added);
  GtkWidget *dialog = adw_message_dialog_new (parent, _ ("Compare the Two Runs?"), NULL);
  Question *question = g_new (Question, 1);

  *question = (Question){ answered, parent };
  g_object_set_data_full (G_OBJECT (dialog), "hl-question", question, g_free);
  adw_message_dialog_format_body (ADW_MESSAGE_DIALOG (dialog),
                                  _ ("“%s” can be compared with “%s”, merged with it so that their "
                                     "costs add up, or opened by itself."),
                                  added_line, shown_line);
  adw_message_dialog_add_responses (ADW_MESSAGE_DIALOG (dialog), "cancel", _ ("_Cancel"),
                                    "new-window", _ ("New _Window"), "merge", _ ("_Merge"),
                                    "compare", _ ("C_ompare"), NULL);
  adw_message_dialog_set_response_appearance (ADW_MESSAGE_DIALOG (dialog), "compare",
                                              ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (ADW_MESSAGE_DIALOG (dialog), "compare");
  gtk_window_set_title (GTK_WINDOW (dialog), _ ("Compare the Two Runs?"));
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), question);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
picker_free (Picker *self)
{
  g_signal_handlers_disconnect_by_data (self->selection, self);
  g_object_unref (self->selection);
  g_ptr_array_unref (self->choices);
  g_free (self);
}

static void
open_selected (Picker *self)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) paths = NULL;
  Picker copy = *self;
  GtkWindow *parent = gtk_window_get_transient_for (self->window);

  for (guint i = 0; i < self->choices->len; i++)
    if (gtk_selection_model_is_selected (self->selection, i))
      g_strv_builder_addv (
          builder, (const char **)((HlRecipe *)g_ptr_array_index (self->choices, i))->paths);
  paths = g_strv_builder_end (builder);
  if (*paths == NULL)
    return;
  gtk_window_destroy (self->window);
  copy.picked (parent, (const char *const *)paths);
}

static void
on_selection_changed (Picker *self)
{
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);

  gtk_widget_set_sensitive (self->open_button, !gtk_bitset_is_empty (selected));
}

static char *
name_choice (const HlRecipe *choice)
{
  g_autofree char *name = g_filename_display_basename (choice->paths[0]);
  g_autofree char *line = hl_plain_line (name);
  guint n_more = g_strv_length (choice->paths) - 1;
  g_autofree char *more = hl_format_count (n_more);

  if (n_more == 0)
    return g_steal_pointer (&line);
  return g_strdup_printf (ngettext ("%s and %s more file", "%s and %s more files", n_more), line,
                          more);
}

void
hl_ask_which_profiles (GtkWindow *parent,
                       const HlOpenPlan *plan,
                       void (*picked) (GtkWindow *parent, const char *const *paths))
{
  g_autoptr (GtkBuilder) builder
      = gtk_builder_new_from_resource ("/io/github/heatline/Heatline/opening/profile-picker.ui");
  GtkStringList *names = gtk_string_list_new (NULL);
  GObject *list = gtk_builder_get_object (builder, "list");
  GPtrArray *choices = plan->choices;
  Picker *self = g_new (Picker, 1);

  for (guint i = 0; i < choices->len; i++)
    {
      g_autofree char *files = name_choice (choices->pdata[i]);
      g_autofree char *command = hl_plain_command (plan->commands->pdata[i] ?: "");

      gtk_string_list_take (names, g_strjoin (*command != '\0' ? "\n" : "", command, files, NULL));
    }
  *self = (Picker){
    .picked = picked,
    .window = GTK_WINDOW (gtk_builder_get_object (builder, "window")),
    .open_button = GTK_WIDGET (gtk_builder_get_object (builder, "open_button")),
    .choices = g_ptr_array_ref (choices),
    .selection = GTK_SELECTION_MODEL (gtk_multi_selection_new (G_LIST_MODEL (names))),
  };
  g_object_set_data_full (G_OBJECT (self->window), "hl-picker", self, (GDestroyNotify)picker_free);
  gtk_list_view_set_model (GTK_LIST_VIEW (list), self->selection);
  gtk_selection_model_select_item (self->selection, 0, TRUE);
  g_signal_connect_swapped (self->selection, "selection-changed", G_CALLBACK (on_selection_changed),
                            self);
  g_signal_connect_swapped (list, "activate", G_CALLBACK (open_selected), self);
  g_signal_connect_swapped (self->open_button, "clicked", G_CALLBACK (open_selected), self);

  gtk_window_set_transient_for (self->window, parent);
  gtk_window_present (self->window);
  gtk_widget_child_focus (GTK_WIDGET (list), GTK_DIR_TAB_FORWARD);
}
