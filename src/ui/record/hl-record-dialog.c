#include "ui/record/hl-record-dialog.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-plain-text.h"
#include "base/hl-strv.h"
#include "model/hl-job.h"
#include "model/record/hl-recordings.h"
#include "ui/widgets/hl-file-chooser.h"

/* So much of a word fits on a line of the command. */
#define LONGEST_WHOLE_WORD 48

struct _HlRecordDialog
{
  AdwWindow parent_instance;

  GtkWidget *record_button;
  GtkLabel *problem;
  GtkEditable *program;
  GtkEditable *arguments;
  GtkEditable *folder;
  GtkEditable *environment;
  GtkCheckButton *sampled;
  GtkCheckButton *cache;
  GtkCheckButton *branches;
  GtkCheckButton *waits;
  GtkWidget *command_box;
  GtkLabel *command;
  GtkLabel *destination;

  HlPlanFunc chosen; /* NULL while the template is built or taken apart */
  HlJob job;
  gboolean is_confirmed; /* while the plan is still being checked */
};

G_DEFINE_FINAL_TYPE (HlRecordDialog, hl_record_dialog, ADW_TYPE_WINDOW)

typedef struct
{
  char *command;
  char *remark; /* may be NULL */
  gboolean can_start;
} Verdict;

/* Quotes group words. Nothing is expanded. */
static char **
split_words (GtkEditable *entry, GError **error)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (entry)));
  char **words = NULL;

  if (*text == '\0')
    return g_new0 (char *, 1);
  if (!g_shell_parse_argv (text, NULL, &words, NULL))
    g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("A quote is missing in “%s”."), text);
  return words;
}

/* NULL for an empty entry. */
static char *
read_path (GtkEditable *entry)
{
  const char *text = gtk_editable_get_text (entry);

  if (g_str_has_prefix (text, "~/"))
    return g_build_filename (g_get_home_dir (), text + 1, NULL);
  return *text != '\0' ? g_strdup (text) : NULL;
}

/* NULL without an error if no program is named yet. */
static HlRecordPlan *
read_plan (HlRecordDialog *self, GError **error)
{
  g_autoptr (HlRecordPlan) plan = g_new0 (HlRecordPlan, 1);
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();
  g_autofree char *program = read_path (self->program);
  g_auto (GStrv) arguments = program != NULL ? split_words (self->arguments, error) : NULL;

  if (arguments == NULL || (plan->environment = split_words (self->environment, error)) == NULL)
    return NULL;
  for (char **setting = plan->environment; *setting != NULL; setting++)
    if (**setting == '=' || strchr (*setting, '=') == NULL)
      {
        g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("“%s” is not of the form NAME=value."),
                     *setting);
        return NULL;
      }

  g_strv_builder_add (command, program);
  g_strv_builder_addv (command, (const char **)arguments);
  plan->command = g_strv_builder_end (command);
  plan->folder = read_path (self->folder);
  if (plan->folder == NULL && g_path_is_absolute (program) && !g_str_has_prefix (program, "/usr/")
      && g_file_test (program, G_FILE_TEST_EXISTS))
    plan->folder = g_path_get_dirname (program);
  plan->is_sampled = gtk_check_button_get_active (self->sampled);
  plan->simulates_cache = gtk_check_button_get_active (self->cache);
  plan->simulates_branches = gtk_check_button_get_active (self->branches);
  plan->has_waits = gtk_check_button_get_active (self->waits);
  return g_steal_pointer (&plan);
}

static gpointer
judge_plan (gpointer plan, GCancellable *cancellable, GError **unused)
{
  Verdict *verdict = g_new (Verdict, 1);
  g_autoptr (GError) error = NULL;

  verdict->command = hl_record_plan_format (plan);
  verdict->can_start = hl_record_plan_check (plan, &error);
  verdict->remark = error != NULL ? g_strdup (error->message) : hl_record_plan_get_warning (plan);
  return verdict;
}

static void
free_verdict (gpointer data)
{
  Verdict *verdict = data;

  g_free (verdict->command);
  g_free (verdict->remark);
  g_free (verdict);
}

/* A break inside an option or a path, or a hyphen added there, would read as another command. */
static void
label_command (HlRecordDialog *self, const char *command)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  for (const char *at = command; *at != '\0'; at += strspn (at, " "))
    {
      PangoAttribute *whole = pango_attr_allow_breaks_new (FALSE);

      whole->start_index = (guint)(at - command);
      at += strcspn (at, " ");
      whole->end_index = MIN ((guint)(at - command), whole->start_index + LONGEST_WHOLE_WORD);
      pango_attr_list_insert (attributes, whole);
    }
  gtk_label_set_text (self->command, command);
  gtk_label_set_attributes (self->command, attributes);
}

static void
show_verdict (HlRecordDialog *self, const Verdict *verdict)
{
  g_autofree char *remark = hl_plain_line (verdict->remark ?: "");

  gtk_label_set_text (self->problem, remark);
  gtk_widget_set_visible (GTK_WIDGET (self->problem), *remark != '\0');
  label_command (self, verdict->command);
  gtk_widget_set_visible (self->command_box, *verdict->command != '\0');
  gtk_widget_set_sensitive (self->record_button, verdict->can_start);
}

static void
confirm (HlRecordDialog *self)
{
  GtkWindow *parent = gtk_window_get_transient_for (GTK_WINDOW (self));
  g_autoptr (HlRecordPlan) plan = read_plan (self, NULL);
  HlPlanFunc chosen = self->chosen;

  self->is_confirmed = self->job.cancellable != NULL;
  if (plan == NULL || self->is_confirmed || !gtk_widget_get_sensitive (self->record_button))
    return;
  gtk_window_destroy (GTK_WINDOW (self));
  chosen (parent, plan);
}

static void
take_verdict (gpointer data, gpointer verdict, const GError *error)
{
  HlRecordDialog *self = data;

  show_verdict (self, verdict);
  free_verdict (verdict);
  if (self->is_confirmed)
    confirm (self);
}

static void
update (HlRecordDialog *self)
{
  static const HlJobKind kind
      = { judge_plan, take_verdict, (GDestroyNotify)hl_record_plan_free, free_verdict };
  g_autoptr (GError) error = NULL;
  HlRecordPlan *plan;

  if (self->chosen == NULL)
    return;
  self->is_confirmed = FALSE;
  hl_job_cancel (&self->job);
  if ((plan = read_plan (self, &error)) != NULL)
    hl_job_start (&self->job, &kind, self, plan);
  else
    show_verdict (self, &(Verdict){ (char *)"", error != NULL ? error->message : NULL });
}

static void
set_text (GtkEditable *entry, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text ?: "", -1);

  gtk_editable_set_text (entry, valid);
}

static void
set_program (GtkWidget *dialog, const char *const *paths)
{
  set_text (HL_RECORD_DIALOG (dialog)->program, paths[0]);
}

static void
set_folder (GtkWidget *dialog, const char *const *paths)
{
  set_text (HL_RECORD_DIALOG (dialog)->folder, paths[0]);
}

static void
choose_program (HlRecordDialog *self)
{
  hl_choose_files (GTK_WIDGET (self), HL_CHOOSE_FILE, _ ("Choose the Program"), NULL, set_program);
}

static void
choose_folder (HlRecordDialog *self)
{
  hl_choose_files (GTK_WIDGET (self), HL_CHOOSE_FOLDER, _ ("Choose the Folder"), NULL, set_folder);
}

static void
copy_command (HlRecordDialog *self)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)),
                          gtk_label_get_text (self->command));
}

static gboolean
on_drop (HlRecordDialog *self, const GValue *value)
{
  g_autoptr (GSList) files = gdk_file_list_get_files (g_value_get_boxed (value));
  const char *path = files != NULL ? g_file_peek_path (files->data) : NULL;

  if (path != NULL)
    set_text (g_file_test (path, G_FILE_TEST_IS_DIR) ? self->folder : self->program, path);
  return path != NULL;
}

static void
hl_record_dialog_unrealize (GtkWidget *widget)
{
  HlRecordDialog *self = HL_RECORD_DIALOG (widget);

  self->chosen = NULL;
  hl_job_cancel (&self->job);
  GTK_WIDGET_CLASS (hl_record_dialog_parent_class)->unrealize (widget);
}

static void
hl_record_dialog_class_init (HlRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->unrealize = hl_record_dialog_unrealize;
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/record/record-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, record_button);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, program);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, arguments);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, folder);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, environment);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, sampled);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, cache);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, branches);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, waits);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, command_box);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, command);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, destination);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, confirm);
  gtk_widget_class_bind_template_callback (widget_class, choose_program);
  gtk_widget_class_bind_template_callback (widget_class, choose_folder);
  gtk_widget_class_bind_template_callback (widget_class, copy_command);
}

static void
hl_record_dialog_init (HlRecordDialog *self)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
  g_autofree char *folder = hl_recordings_get_folder ();
  g_autofree char *home = g_strconcat (g_get_home_dir (), "/", NULL);
  g_autofree char *short_path
      = g_str_has_prefix (folder, home) ? g_strconcat ("~/", folder + strlen (home), NULL) : NULL;
  g_autofree char *name = g_filename_display_name (short_path ?: folder);
  g_autofree char *destination = g_strdup_printf (_ ("Recordings are kept in %s"), name);

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_label_set_text (self->destination, destination);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (target), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));
}

static void
show_command (HlRecordDialog *self, const HlRecordPlan *plan)
{
  g_autofree char *arguments = hl_record_quote_words ((const char *const *)plan->command + 1);
  g_autofree char *environment = hl_record_quote_words ((const char *const *)plan->environment);
  g_autofree char *home = g_path_get_dirname (plan->command[0]);

  set_text (self->arguments, arguments);
  set_text (self->environment, environment);
  /* The program's own folder needs no entry, and should not stay when another is chosen. */
  if (g_strcmp0 (plan->folder, home) != 0 || !g_path_is_absolute (home))
    set_text (self->folder, plan->folder);
}

void
hl_record_dialog_show (GtkWindow *parent,
                       const HlRecordPlan *last,
                       const char *program,
                       HlPlanFunc chosen)
{
  HlRecordDialog *self = g_object_new (HL_TYPE_RECORD_DIALOG, "transient-for", parent, NULL);

  set_text (self->program, program == NULL && last != NULL ? last->command[0] : program);
  if (last != NULL && (program == NULL || g_str_equal (program, last->command[0])))
    show_command (self, last);
  if (last != NULL)
    {
      gtk_check_button_set_active (self->sampled, last->is_sampled);
      gtk_check_button_set_active (self->cache, last->simulates_cache);
      gtk_check_button_set_active (self->branches, last->simulates_branches);
      gtk_check_button_set_active (self->waits, last->has_waits);
    }
  self->chosen = chosen;
  gtk_widget_set_sensitive (self->record_button, FALSE);
  update (self);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (program != NULL ? self->arguments : self->program));
}
