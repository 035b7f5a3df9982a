#include "ui/record/hl-process-chooser.h"

#include <glib/gi18n.h>

#include "base/hl-plain-text.h"
#include "base/hl-text.h"
#include "model/hl-job.h"
#include "record/hl-command.h"
#include "record/hl-processes.h"

/* The search reaches the others. */
#define MAX_ROWS 60
#define MAX_COMMAND_LENGTH 1000

struct _HlProcessChooser
{
  AdwWindow parent_instance;

  GtkEditable *search;
  GtkListBox *rows;

  HlProcessFunc chosen;
  HlJob job;
  GArray *entries; /* NULL until they are read */
};

G_DEFINE_FINAL_TYPE (HlProcessChooser, hl_process_chooser, ADW_TYPE_WINDOW)

typedef struct
{
  GPid pid;
  char *name;
  char *command;
  char *key; /* all of these in lower case */
} Entry;

char *
hl_process_chooser_format_command (char **words)
{
  g_autofree char *quoted = hl_command_quote ((const char *const *)words);
  g_autofree char *valid
      = hl_text_make_valid (quoted, (gssize)strnlen (quoted, MAX_COMMAND_LENGTH));

  return hl_plain_line (valid);
}

static void
clear_entry (gpointer data)
{
  Entry *entry = data;

  g_free (entry->name);
  g_free (entry->command);
  g_free (entry->key);
}

static gpointer
read_entries (gpointer input, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) processes = hl_processes_list_own ();
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));

  g_array_set_clear_func (entries, clear_entry);
  for (guint i = 0; i < processes->len; i++)
    {
      const HlProcess *process = processes->pdata[i];
      g_auto (GStrv) words = hl_process_list_words (process);
      Entry entry = { process->pid, hl_plain_line (process->name),
                      hl_process_chooser_format_command (words) };
      g_autofree char *all = g_strdup_printf ("%d %s %s", entry.pid, entry.name, entry.command);

      entry.key = g_utf8_casefold (all, -1);
      g_array_append_val (entries, entry);
    }
  return entries;
}

static GtkWidget *
make_row (const Entry *entry)
{
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE,
                                    "subtitle-lines", 1, "tooltip-text", entry->command, NULL);
  g_autofree char *number = g_strdup_printf ("%d", entry->pid);
  GtkWidget *id = gtk_label_new (number);

  g_object_set (row, "title", entry->name, "subtitle", entry->command, NULL);
  gtk_widget_add_css_class (id, "dim-label");
  gtk_widget_add_css_class (id, "numeric");
  adw_action_row_add_suffix (row, id);
  g_object_set_data (G_OBJECT (row), "pid", GINT_TO_POINTER (entry->pid));
  return GTK_WIDGET (row);
}

static void
show_matches (HlProcessChooser *self)
{
  g_autofree char *wanted = g_utf8_casefold (gtk_editable_get_text (self->search), -1);
  guint n_rows = 0;
  GtkListBoxRow *old;

  while ((old = gtk_list_box_get_row_at_index (self->rows, 0)) != NULL)
    gtk_list_box_remove (self->rows, GTK_WIDGET (old));
  for (guint i = 0; self->entries != NULL && i < self->entries->len && n_rows < MAX_ROWS; i++)
    if (strstr (g_array_index (self->entries, Entry, i).key, wanted) != NULL)
      gtk_list_box_insert (self->rows, make_row (&g_array_index (self->entries, Entry, i)),
                           (int)n_rows++);
}

static void
take_entries (gpointer self, gpointer entries, const GError *error)
{
  HL_PROCESS_CHOOSER (self)->entries = entries;
  show_matches (self);
}

static void
choose (HlProcessChooser *self, GtkListBoxRow *row)
{
  GtkWindow *parent = gtk_window_get_transient_for (GTK_WINDOW (self));
  GPid pid = GPOINTER_TO_INT (g_object_get_data (G_OBJECT (row), "pid"));
  HlProcessFunc chosen = self->chosen;

  gtk_window_destroy (GTK_WINDOW (self));
  chosen (parent, pid);
}

/* The search may not have caught up with the typing. */
static void
choose_first (HlProcessChooser *self)
{
  show_matches (self);
  if (gtk_list_box_get_row_at_index (self->rows, 0) != NULL)
    choose (self, gtk_list_box_get_row_at_index (self->rows, 0));
}

static void
hl_process_chooser_unrealize (GtkWidget *widget)
{
  HlProcessChooser *self = HL_PROCESS_CHOOSER (widget);

  hl_job_cancel (&self->job);
  g_clear_pointer (&self->entries, g_array_unref);
  g_signal_handlers_disconnect_by_data (self->search, self);
  GTK_WIDGET_CLASS (hl_process_chooser_parent_class)->unrealize (widget);
}

static void
hl_process_chooser_class_init (HlProcessChooserClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->unrealize = hl_process_chooser_unrealize;
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/record/process-chooser.ui");
  gtk_widget_class_bind_template_child (widget_class, HlProcessChooser, search);
  gtk_widget_class_bind_template_child (widget_class, HlProcessChooser, rows);
  gtk_widget_class_bind_template_callback (widget_class, show_matches);
  gtk_widget_class_bind_template_callback (widget_class, choose);
  gtk_widget_class_bind_template_callback (widget_class, choose_first);
  gtk_widget_class_bind_template_callback (widget_class, gtk_window_close);
}

static void
hl_process_chooser_init (HlProcessChooser *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
hl_process_chooser_show (GtkWindow *parent, HlProcessFunc chosen)
{
  static const HlJobKind kind = { read_entries, take_entries, NULL, (GDestroyNotify)g_array_unref };
  HlProcessChooser *self = g_object_new (HL_TYPE_PROCESS_CHOOSER, "transient-for", parent, NULL);

  self->chosen = chosen;
  hl_job_start (&self->job, &kind, self, NULL);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}
