#include "ui/opening/hl-recordings-list.h"

#include <glib/gi18n.h>

#include "base/hl-plain-text.h"
#include "base/hl-strv.h"
#include "model/hl-job.h"
#include "model/hl-recording-list.h"
#include "record/hl-recordings.h"
#include "ui/opening/hl-opener.h"

#define PROGRAM_KEY "hl-program"

/* A recording that has a row. A program's get theirs when it is first expanded. */
typedef struct
{
  HlRecording *recording;
  GtkCheckButton *tick;
  GtkLabel *total;
} Row;

struct _HlRecordingsList
{
  GtkBox parent_instance;

  GtkListBox *list;
  GtkWidget *compare_button;
  GtkWidget *trash_button;

  GPtrArray *recordings;
  GArray *rows;
  GHashTable *expanded; /* the names of programs, which outlast a refresh */
  guint next_total;     /* the row that is being read */
  HlJob listing, reading, trashing;
};

G_DEFINE_FINAL_TYPE (HlRecordingsList, hl_recordings_list, GTK_TYPE_BOX)

static Row *
get_row (HlRecordingsList *self, guint index)
{
  return &g_array_index (self->rows, Row, index);
}

static GPtrArray *
list_ticked (HlRecordingsList *self)
{
  GPtrArray *ticked = g_ptr_array_new ();

  for (guint i = 0; i < self->rows->len; i++)
    if (gtk_check_button_get_active (get_row (self, i)->tick))
      g_ptr_array_add (ticked, get_row (self, i)->recording);
  return ticked;
}

static void
enable_buttons (HlRecordingsList *self)
{
  g_autoptr (GPtrArray) ticked = list_ticked (self);

  gtk_widget_set_sensitive (self->compare_button, ticked->len == 2);
  gtk_widget_set_sensitive (self->trash_button,
                            ticked->len > 0 && self->trashing.cancellable == NULL);
}

static gpointer
read_total (gpointer path, GCancellable *cancellable, GError **error)
{
  return hl_recording_read_total (path, cancellable);
}

static void read_next_total (HlRecordingsList *self);

static void
on_total_read (gpointer owner, gpointer total, const GError *error)
{
  HlRecordingsList *self = owner;
  Row *row = get_row (self, self->next_total++);

  gtk_label_set_label (row->total, row->recording->total = total);
  read_next_total (self);
}

static void
read_next_total (HlRecordingsList *self)
{
  static const HlJobKind kind = { read_total, on_total_read, g_free, g_free };

  while (self->next_total < self->rows->len
         && get_row (self, self->next_total)->recording->total != NULL)
    self->next_total++;
  if (self->next_total < self->rows->len && self->reading.cancellable == NULL)
    hl_job_start (&self->reading, &kind, self,
                  g_strdup (get_row (self, self->next_total)->recording->path));
}

static char *
format_date (const HlRecording *recording)
{
  g_autoptr (GDateTime) time
      = g_date_time_new_from_unix_local (recording->modified / G_USEC_PER_SEC);

  /* Translators: when a recording was made; see g_date_time_format () */
  return (time != NULL ? g_date_time_format (time, _ ("%-d %b %Y, %H:%M")) : NULL) ?: g_strdup ("");
}

static GtkWidget *
create_row (HlRecordingsList *self, HlRecording *recording)
{
  g_autofree char *name = g_filename_display_basename (recording->path);
  g_autofree char *size = g_format_size (recording->size);
  g_autofree char *about = g_strconcat (name, " · ", size, NULL);
  g_autofree char *subtitle = hl_plain_markup (about);
  g_autofree char *date = format_date (recording);
  AdwActionRow *widget = g_object_new (ADW_TYPE_ACTION_ROW, "title", date, "subtitle", subtitle,
                                       "title-lines", 1, "subtitle-lines", 1, "activatable", TRUE,
                                       "action-target", g_variant_new_bytestring (recording->path),
                                       "action-name", "win.open-path", NULL);
  Row row = { recording, g_object_new (GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, NULL),
              g_object_new (GTK_TYPE_LABEL, "label", recording->total ?: "…", "css-classes",
                            HL_STRV ("numeric"), "ellipsize", PANGO_ELLIPSIZE_START,
                            "max-width-chars", 30, NULL) };

  gtk_accessible_update_property (GTK_ACCESSIBLE (row.tick), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  -1);
  g_signal_connect_object (row.tick, "toggled", G_CALLBACK (enable_buttons), self,
                           G_CONNECT_SWAPPED);
  adw_action_row_add_prefix (widget, GTK_WIDGET (row.tick));
  adw_action_row_add_suffix (widget, GTK_WIDGET (row.total));
  g_array_append_val (self->rows, row);
  return GTK_WIDGET (widget);
}

static void
on_expanded (HlRecordingsList *self, GParamSpec *pspec, AdwExpanderRow *expander)
{
  const char *program = g_object_get_data (G_OBJECT (expander), PROGRAM_KEY);
  gboolean is_expanded = adw_expander_row_get_expanded (expander), has_rows = FALSE;

  if (is_expanded)
    g_hash_table_add (self->expanded, g_strdup (program));
  else
    g_hash_table_remove (self->expanded, program);
  /* Nothing that is out of sight goes to the trash. */
  for (guint i = 0; i < self->rows->len; i++)
    if (g_str_equal (get_row (self, i)->recording->program, program))
      {
        has_rows = TRUE;
        gtk_check_button_set_active (get_row (self, i)->tick, FALSE);
      }
  for (guint i = 0; is_expanded && !has_rows && i < self->recordings->len; i++)
    if (g_str_equal (((HlRecording *)self->recordings->pdata[i])->program, program))
      adw_expander_row_add_row (expander, create_row (self, self->recordings->pdata[i]));
  read_next_total (self);
}

static char *
describe_program (HlRecordingsList *self, const char *program)
{
  g_autofree char *size = NULL;
  guint64 bytes = 0;
  guint count = 0;

  for (guint i = 0; i < self->recordings->len; i++)
    if (g_str_equal (((HlRecording *)self->recordings->pdata[i])->program, program))
      {
        bytes += ((HlRecording *)self->recordings->pdata[i])->size;
        count++;
      }
  size = g_format_size (bytes);
  /* Translators: a number, then their size */
  return g_strdup_printf (ngettext ("%u recording, %s", "%u recordings, %s", count), count, size);
}

static void
add_program (HlRecordingsList *self, const char *program)
{
  g_autofree char *title = hl_plain_markup (program);
  g_autofree char *subtitle = describe_program (self, program);
  AdwExpanderRow *expander
      = g_object_new (ADW_TYPE_EXPANDER_ROW, "title", title, "subtitle", subtitle, NULL);

  g_object_set_data_full (G_OBJECT (expander), PROGRAM_KEY, g_strdup (program), g_free);
  g_signal_connect_object (expander, "notify::expanded", G_CALLBACK (on_expanded), self,
                           G_CONNECT_SWAPPED);
  adw_expander_row_set_expanded (expander, g_hash_table_contains (self->expanded, program));
  gtk_list_box_append (self->list, GTK_WIDGET (expander));
}

static gpointer
list_recordings (gpointer input, GCancellable *cancellable, GError **error)
{
  return hl_recording_list_new ();
}

static void
on_listed (gpointer owner, gpointer result, const GError *error)
{
  HlRecordingsList *self = owner;
  g_autoptr (GHashTable) programs = g_hash_table_new (g_str_hash, g_str_equal);
  gboolean is_first = self->recordings == NULL;
  GtkListBoxRow *row;

  hl_job_cancel (&self->reading);
  self->next_total = 0;
  g_array_set_size (self->rows, 0);
  while ((row = gtk_list_box_get_row_at_index (self->list, 0)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  g_clear_pointer (&self->recordings, g_ptr_array_unref);
  self->recordings = result;

  for (guint i = 0; i < self->recordings->len; i++)
    {
      char *program = ((HlRecording *)self->recordings->pdata[i])->program;

      if (is_first && i == 0)
        g_hash_table_add (self->expanded, g_strdup (program));
      if (g_hash_table_add (programs, program))
        add_program (self, program);
    }
  enable_buttons (self);
  gtk_widget_set_visible (GTK_WIDGET (self), self->recordings->len > 0);
}

void
hl_recordings_list_refresh (HlRecordingsList *self)
{
  static const HlJobKind kind
      = { list_recordings, on_listed, g_free, (GDestroyNotify)g_ptr_array_unref };

  hl_job_start (&self->listing, &kind, self, NULL);
}

void
hl_recordings_list_rest (HlRecordingsList *self)
{
  hl_job_cancel (&self->listing);
  hl_job_cancel (&self->reading);
}

static void
on_compare_clicked (HlRecordingsList *self)
{
  g_autoptr (GPtrArray) ticked = list_ticked (self);
  const HlRecording *one = ticked->pdata[0], *other = ticked->pdata[1];
  gboolean is_newer = one->modified >= other->modified;

  hl_opener_open (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))),
                  &(HlRecipe){ (char **)HL_STRV ((is_newer ? one : other)->path) },
                  HL_STRV ((is_newer ? other : one)->path));
}

static gpointer
trash (gpointer input, GCancellable *cancellable, GError **error)
{
  char **paths = input;
  guint count = g_strv_length (paths);

  for (guint i = 0; i < count; i++)
    if (!hl_recordings_trash (paths[i], error))
      return NULL;
  return g_strdup_printf (
      ngettext ("%u recording moved to the trash", "%u recordings moved to the trash", count),
      count);
}

static void
on_trashed (gpointer self, gpointer result, const GError *error)
{
  g_autofree char *text = result;

  gtk_widget_activate_action (self, "win.toast", "s", error != NULL ? error->message : text);
  hl_recordings_list_refresh (self);
}

static void
on_trash_clicked (HlRecordingsList *self)
{
  static const HlJobKind kind = { trash, on_trashed, (GDestroyNotify)g_strfreev, g_free };
  g_autoptr (GPtrArray) ticked = list_ticked (self);
  char **paths = g_new0 (char *, ticked->len + 1);

  for (guint i = 0; i < ticked->len; i++)
    paths[i] = g_strdup (((HlRecording *)ticked->pdata[i])->path);
  hl_job_start (&self->trashing, &kind, self, paths);
  enable_buttons (self);
}

static gboolean
on_mnemonic (GtkWidget *list)
{
  gtk_root_set_focus (gtk_widget_get_root (list), NULL);
  return gtk_widget_child_focus (list, GTK_DIR_TAB_FORWARD);
}

static void
hl_recordings_list_dispose (GObject *object)
{
  hl_recordings_list_rest (HL_RECORDINGS_LIST (object));
  hl_job_cancel (&HL_RECORDINGS_LIST (object)->trashing);

  G_OBJECT_CLASS (hl_recordings_list_parent_class)->dispose (object);
}

static void
hl_recordings_list_finalize (GObject *object)
{
  HlRecordingsList *self = HL_RECORDINGS_LIST (object);

  g_clear_pointer (&self->recordings, g_ptr_array_unref);
  g_array_unref (self->rows);
  g_hash_table_unref (self->expanded);

  G_OBJECT_CLASS (hl_recordings_list_parent_class)->finalize (object);
}

static void
hl_recordings_list_class_init (HlRecordingsListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_recordings_list_dispose;
  G_OBJECT_CLASS (klass)->finalize = hl_recordings_list_finalize;
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/opening/hl-recordings-list.ui");
  gtk_widget_class_bind_template_child (widget_class, HlRecordingsList, list);
  gtk_widget_class_bind_template_child (widget_class, HlRecordingsList, compare_button);
  gtk_widget_class_bind_template_child (widget_class, HlRecordingsList, trash_button);
  gtk_widget_class_bind_template_callback (widget_class, on_compare_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_trash_clicked);
}

static void
hl_recordings_list_init (HlRecordingsList *self)
{
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  self->expanded = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  g_signal_connect (self->list, "mnemonic-activate", G_CALLBACK (on_mnemonic), NULL);
}
