#include "ui/record/hl-record-dialog.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-plain-text.h"
#include "base/hl-strv.h"
#include "model/hl-job.h"
#include "record/hl-plan-check.h"
#include "record/hl-profiler.h"
#include "record/hl-recordings.h"
#include "ui/record/hl-process-chooser.h"
#include "ui/record/hl-profiler-list.h"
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
  GtkEditable *input;
  GtkEditable *printed;
  GtkEditable *build;
  AdwActionRow *process_row;
  HlProfilerList *profilers;
  AdwExpanderRow *more;
  GtkSpinButton *repeats;
  GtkSpinButton *duration;
  GtkSpinButton *frequency;
  GtkSpinButton *stack_size;
  GtkSpinButton *buffer_size;
  GtkWidget *repeats_row;
  GtkWidget *frequency_row;
  GtkWidget *stack_size_row;
  GtkWidget *buffer_size_row;
  GtkWidget *command_box;
  GtkLabel *command;
  GtkLabel *destination;

  HlPlanFunc chosen;        /* NULL while the template is built or taken apart */
  HlRecordPlan *process;    /* the one to attach to; else NULL */
  HlRecordPlan *plan;       /* as last judged; may be NULL */
  const HlProfiler *wished; /* by the user, now or last time; may be NULL */
  char *wished_for;         /* the program at that time */
  HlJob job;
  gboolean is_confirmed; /* while the plan is still being checked */
};

G_DEFINE_FINAL_TYPE (HlRecordDialog, hl_record_dialog, ADW_TYPE_WINDOW)

typedef struct
{
  HlRecordPlan *plan; /* with the wished profiler at first, and then with the one that is used */
  gboolean is_wished_for_it;
  GPtrArray *suitable; /* the profilers to offer */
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

/* NULL for a blank entry. */
static char *
read_line (GtkEditable *entry)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (entry)));

  return *text != '\0' ? g_steal_pointer (&text) : NULL;
}

/* Takes "< FILE" and "> FILE" out of the arguments. A shell's other signs would be passed as text.
 */
static char **
read_arguments (HlRecordDialog *self, HlRecordPlan *plan, GError **error)
{
  g_autoptr (GRegex) words = g_regex_new (
      "\\d*>&\\d*|\\d+[<>]+|[<>|&;]+|(\\\\.|'[^']*'|\"(\\\\.|[^\"\\\\])*\"|[^\\s<>|&;])+", 0, 0,
      NULL);
  g_autoptr (GStrvBuilder) arguments = g_strv_builder_new ();
  g_autoptr (GMatchInfo) match = NULL;
  char **redirected = NULL;

  for (g_regex_match (words, gtk_editable_get_text (self->arguments), 0, &match);
       g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *word = g_match_info_fetch (match, 0);
      g_autofree char *text = NULL;

      if (redirected == NULL && (g_str_equal (word, "<") || g_str_equal (word, ">")))
        redirected = *word == '<' ? &plan->input : &plan->printed;
      else if (g_match_info_get_match_count (match) == 1)
        {
          g_set_error (
              error, HL_ERROR, HL_ERROR_USAGE,
              _ ("No shell runs the program, so “%s” would be passed to it as text. Put it "
                 "in quotes, or record a shell script."),
              word);
          return NULL;
        }
      else if ((text = g_shell_unquote (word, NULL)) == NULL)
        {
          g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("A quote is missing in “%s”."), word);
          return NULL;
        }
      else if (redirected == NULL)
        g_strv_builder_add (arguments, text);
      else
        {
          g_free (*redirected);
          *redirected = g_steal_pointer (&text);
          redirected = NULL;
        }
    }
  if (redirected != NULL)
    g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE, _ ("A file has to follow “<” or “>”."));
  return redirected == NULL ? g_strv_builder_end (arguments) : NULL;
}

static gboolean
read_environment (HlRecordDialog *self, HlRecordPlan *plan, GError **error)
{
  plan->environment = split_words (self->environment, error);
  for (char **setting = plan->environment; setting != NULL && *setting != NULL; setting++)
    if (**setting == '=' || strchr (*setting, '=') == NULL)
      {
        g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("“%s” is not of the form NAME=value."),
                     *setting);
        return FALSE;
      }
  return plan->environment != NULL;
}

/* NULL without an error if no program is named yet. */
static HlRecordPlan *
read_program (HlRecordDialog *self, GError **error)
{
  g_autoptr (HlRecordPlan) plan = g_new0 (HlRecordPlan, 1);
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();
  g_autofree char *program = read_path (self->program);
  g_auto (GStrv) arguments = NULL;

  plan->input = read_path (self->input);
  plan->printed = read_path (self->printed);
  if (program == NULL || (arguments = read_arguments (self, plan, error)) == NULL
      || !read_environment (self, plan, error))
    return NULL;

  g_strv_builder_add (command, program);
  g_strv_builder_addv (command, (const char **)arguments);
  plan->command = g_strv_builder_end (command);
  plan->folder = read_path (self->folder);
  plan->build = read_line (self->build);
  plan->repeats = (guint)gtk_spin_button_get_value_as_int (self->repeats);
  if (plan->folder == NULL && g_path_is_absolute (program) && !g_str_has_prefix (program, "/usr/")
      && (plan->build != NULL || g_file_test (program, G_FILE_TEST_EXISTS)))
    plan->folder = g_path_get_dirname (program);
  return g_steal_pointer (&plan);
}

static HlRecordPlan *
read_plan (HlRecordDialog *self, GError **error)
{
  HlRecordPlan *plan
      = self->process != NULL ? hl_record_plan_copy (self->process) : read_program (self, error);

  if (plan == NULL)
    return NULL;
  plan->profiler = self->wished;
  plan->switches = hl_profiler_list_get_switches (self->profilers);
  plan->duration = gtk_spin_button_get_value (self->duration);
  plan->frequency = (guint)gtk_spin_button_get_value_as_int (self->frequency);
  plan->stack_size = (guint)gtk_spin_button_get_value_as_int (self->stack_size);
  plan->buffer_size = (guint)gtk_spin_button_get_value_as_int (self->buffer_size);
  return plan;
}

/* A wish for one of the profilers of machine code carries over to other such programs. */
static void
choose_profiler (Verdict *verdict, const HlProgram *program)
{
  HlRecordPlan *plan = verdict->plan;
  const HlProfiler *wished = plan->profiler;

  plan->profiler = hl_profiler_pick (plan, program, 0);
  for (const HlProfiler *const *each = hl_profilers; *each != NULL; each++)
    if (hl_profiler_get_fit (*each, plan, program) != HL_FIT_NONE)
      {
        g_ptr_array_add (verdict->suitable, (gpointer)*each);
        if (*each == wished
            && (verdict->is_wished_for_it || (wished->runtime == NULL && program->runtime == NULL)))
          plan->profiler = wished;
      }
  plan->switches &= plan->profiler->options;
}

static gpointer
judge_plan (gpointer input, GCancellable *cancellable, GError **unused)
{
  Verdict *verdict = g_memdup2 (input, sizeof *verdict);
  g_autoptr (HlProgram) program = hl_program_new (verdict->plan);
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) warnings = NULL;

  verdict->plan = hl_record_plan_copy (verdict->plan);
  verdict->suitable = g_ptr_array_new ();
  choose_profiler (verdict, program);
  verdict->command = hl_command_format (verdict->plan, program);
  verdict->can_start = hl_plan_check (verdict->plan, program, FALSE, &error);
  warnings = verdict->can_start ? hl_plan_list_warnings (verdict->plan, program) : NULL;
  verdict->remark = warnings != NULL ? g_strjoinv (" ", warnings) : g_strdup (error->message);
  return verdict;
}

static void
free_verdict (gpointer data)
{
  Verdict *verdict = data;

  g_clear_pointer (&verdict->plan, hl_record_plan_free);
  g_clear_pointer (&verdict->suitable, g_ptr_array_unref);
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
  g_autoptr (HlRecordPlan) plan = NULL;
  HlPlanFunc chosen = self->chosen;

  self->is_confirmed = self->job.cancellable != NULL;
  if (self->plan == NULL || self->is_confirmed || !gtk_widget_get_sensitive (self->record_button))
    return;
  plan = g_steal_pointer (&self->plan);
  gtk_window_destroy (GTK_WINDOW (self));
  chosen (parent, plan);
}

static void
show_profiler (HlRecordDialog *self, const HlProfiler *profiler, const GPtrArray *suitable)
{
  hl_profiler_list_offer (self->profilers, suitable, profiler);
  gtk_widget_set_visible (self->frequency_row, (profiler->options & HL_RECORD_FREQUENCY) != 0);
  gtk_widget_set_visible (self->stack_size_row, (profiler->options & HL_RECORD_STACK_SIZE) != 0);
  gtk_widget_set_visible (self->buffer_size_row, (profiler->options & HL_RECORD_BUFFER_SIZE) != 0);
}

static void
take_verdict (gpointer data, gpointer result, const GError *error)
{
  HlRecordDialog *self = data;
  Verdict *verdict = result;

  show_verdict (self, verdict);
  show_profiler (self, verdict->plan->profiler, verdict->suitable);
  self->plan = g_steal_pointer (&verdict->plan);
  free_verdict (verdict);
  if (self->is_confirmed)
    confirm (self);
}

static const char *
get_program_text (HlRecordDialog *self)
{
  return self->process != NULL ? self->process->command[0] : gtk_editable_get_text (self->program);
}

static void
update (HlRecordDialog *self)
{
  static const HlJobKind kind = { judge_plan, take_verdict, free_verdict, free_verdict };
  g_autoptr (GError) error = NULL;
  Verdict request = { 0 };

  if (self->chosen == NULL)
    return;
  self->is_confirmed = FALSE;
  hl_job_cancel (&self->job);
  g_clear_pointer (&self->plan, hl_record_plan_free);
  request.is_wished_for_it = g_strcmp0 (self->wished_for, get_program_text (self)) == 0;
  if ((request.plan = read_plan (self, &error)) != NULL)
    hl_job_start (&self->job, &kind, self, g_memdup2 (&request, sizeof request));
  else
    show_verdict (
        self, &(Verdict){ .command = (char *)"", .remark = error != NULL ? error->message : NULL });
}

static void
on_profiler_changed (HlRecordDialog *self)
{
  self->wished = hl_profiler_list_get_chosen (self->profilers);
  g_free (self->wished_for);
  self->wished_for = g_strdup (get_program_text (self));
  update (self);
}

/* Takes PROCESS, which is NULL for a program that is to be started. */
static void
set_process (HlRecordDialog *self, HlRecordPlan *process)
{
  GtkWidget *for_starting[] = { GTK_WIDGET (self->program), GTK_WIDGET (self->arguments),
                                GTK_WIDGET (self->folder),  GTK_WIDGET (self->environment),
                                GTK_WIDGET (self->input),   GTK_WIDGET (self->printed),
                                GTK_WIDGET (self->build),   self->repeats_row };

  g_clear_pointer (&self->process, hl_record_plan_free);
  self->process = process;
  for (gsize i = 0; i < G_N_ELEMENTS (for_starting); i++)
    gtk_widget_set_visible (for_starting[i], process == NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->process_row), process != NULL);
  adw_expander_row_set_subtitle (
      self->more, process != NULL
                      ? _ ("Time and sampling")
                      : _ ("Folder, environment, input and output, build, repeats and time"));
  if (process != NULL)
    {
      g_autofree char *title
          = g_strdup_printf (_ ("Process %d, which goes on running"), process->pid);
      g_autofree char *command = hl_process_chooser_format_command (process->command);

      adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->process_row), title);
      adw_action_row_set_subtitle (self->process_row, command);
    }
  update (self);
}

static void
on_process_chosen (GtkWindow *dialog, GPid pid)
{
  HlRecordDialog *self = HL_RECORD_DIALOG (dialog);
  g_autoptr (HlRecordPlan) process = g_new0 (HlRecordPlan, 1);
  g_autoptr (GError) error = NULL;

  if (hl_record_plan_set_process (process, pid, &error))
    set_process (self, g_steal_pointer (&process));
  else
    show_verdict (self, &(Verdict){ .command = (char *)"", .remark = error->message });
}

static void
choose_process (HlRecordDialog *self)
{
  hl_process_chooser_show (GTK_WINDOW (self), on_process_chosen);
}

static void
forget_process (HlRecordDialog *self)
{
  set_process (self, NULL);
  gtk_widget_grab_focus (GTK_WIDGET (self->program));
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
set_input (GtkWidget *dialog, const char *const *paths)
{
  set_text (HL_RECORD_DIALOG (dialog)->input, paths[0]);
}

static void
choose_input (HlRecordDialog *self)
{
  hl_choose_files (GTK_WIDGET (self), HL_CHOOSE_FILE, _ ("Choose the Input"), NULL, set_input);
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

  if (path != NULL && self->process != NULL)
    forget_process (self);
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
  g_clear_pointer (&self->process, hl_record_plan_free);
  g_clear_pointer (&self->plan, hl_record_plan_free);
  g_clear_pointer (&self->wished_for, g_free);
  GTK_WIDGET_CLASS (hl_record_dialog_parent_class)->unrealize (widget);
}

static void
hl_record_dialog_class_init (HlRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (HL_TYPE_PROFILER_LIST);
  widget_class->unrealize = hl_record_dialog_unrealize;
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/record/record-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, record_button);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, program);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, arguments);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, folder);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, environment);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, input);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, printed);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, build);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, process_row);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, profilers);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, more);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, repeats);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, duration);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, frequency);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, stack_size);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, buffer_size);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, repeats_row);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, frequency_row);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, stack_size_row);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, buffer_size_row);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, command_box);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, command);
  gtk_widget_class_bind_template_child (widget_class, HlRecordDialog, destination);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, confirm);
  gtk_widget_class_bind_template_callback (widget_class, choose_program);
  gtk_widget_class_bind_template_callback (widget_class, choose_folder);
  gtk_widget_class_bind_template_callback (widget_class, choose_input);
  gtk_widget_class_bind_template_callback (widget_class, choose_process);
  gtk_widget_class_bind_template_callback (widget_class, forget_process);
  gtk_widget_class_bind_template_callback (widget_class, on_profiler_changed);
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
show_plan (HlRecordDialog *self, const HlRecordPlan *plan)
{
  g_autofree char *arguments = hl_command_quote ((const char *const *)plan->command + 1);
  g_autofree char *environment = hl_command_quote ((const char *const *)plan->environment);
  g_autofree char *home = g_path_get_dirname (plan->command[0]);
  g_autofree char *current = g_get_current_dir ();
  /* The usual folder needs no entry, and should not stay when another program is chosen. */
  gboolean has_folder
      = plan->folder != NULL
        && !g_str_equal (plan->folder,
                         g_path_is_absolute (home) && !g_str_has_prefix (home, "/usr/") ? home
                                                                                        : current);

  set_text (self->arguments, arguments);
  set_text (self->environment, environment);
  set_text (self->folder, has_folder ? plan->folder : NULL);
  set_text (self->input, plan->input);
  set_text (self->printed, plan->printed);
  set_text (self->build, plan->build);
  gtk_spin_button_set_value (self->repeats, plan->repeats);
  gtk_spin_button_set_value (self->duration, plan->duration);
  gtk_spin_button_set_value (self->frequency, plan->frequency);
  gtk_spin_button_set_value (self->stack_size, plan->stack_size);
  gtk_spin_button_set_value (self->buffer_size, plan->buffer_size);
  adw_expander_row_set_expanded (
      self->more, has_folder || *environment != '\0' || plan->input != NULL || plan->printed != NULL
                      || plan->build != NULL || plan->repeats > 1 || plan->duration > 0);
}

/* Until a program is named, those of machine code. */
static void
show_first_profilers (HlRecordDialog *self)
{
  g_autoptr (GPtrArray) offered = g_ptr_array_new ();

  for (const HlProfiler *const *each = hl_profilers; *each != NULL; each++)
    if ((*each)->runtime == NULL)
      g_ptr_array_add (offered, (gpointer)*each);
  show_profiler (self,
                 g_ptr_array_find (offered, self->wished, NULL) ? self->wished : offered->pdata[0],
                 offered);
}

void
hl_record_dialog_show (GtkWindow *parent,
                       const HlRecordPlan *last,
                       const char *program,
                       HlPlanFunc chosen)
{
  HlRecordDialog *self = g_object_new (HL_TYPE_RECORD_DIALOG, "transient-for", parent, NULL);

  /* The command of a process that was attached to is not for running. */
  if (last != NULL && last->pid != 0)
    last = NULL;
  set_text (self->program, program == NULL && last != NULL ? last->command[0] : program);
  if (last != NULL && (program == NULL || g_str_equal (program, last->command[0])))
    show_plan (self, last);
  if (last != NULL)
    {
      self->wished = last->profiler;
      self->wished_for = g_strdup (last->command[0]);
      hl_profiler_list_set_switches (self->profilers, last->switches);
    }
  show_first_profilers (self);
  self->chosen = chosen;
  gtk_widget_set_sensitive (self->record_button, FALSE);
  set_process (self, NULL);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (program != NULL ? self->arguments : self->program));
}
