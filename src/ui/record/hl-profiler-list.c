#include "ui/record/hl-profiler-list.h"

#include <glib/gi18n.h>

#include "record/hl-profiler.h"

static const struct
{
  HlRecordOptions option;
  const char *label;
} switches[] = {
  { HL_RECORD_CACHE, N_ ("Simulate cac_hes") },
  { HL_RECORD_BRANCHES, N_ ("Simulate _branches") },
  { HL_RECORD_WAITS, N_ ("Record _waits") },
};

typedef struct
{
  const HlProfiler *profiler;
  GtkWidget *row;
  GtkCheckButton *radio;
  GtkCheckButton *switches[G_N_ELEMENTS (switches)]; /* NULL for those that it lacks */
} Choice;

struct _HlProfilerList
{
  AdwBin parent_instance;

  Choice *choices; /* ends with one without a profiler */
  GtkSizeGroup *switch_boxes;
  gboolean is_setting;
};

G_DEFINE_FINAL_TYPE (HlProfilerList, hl_profiler_list, ADW_TYPE_BIN)

static guint changed_signal;

static void
on_toggled (HlProfilerList *self)
{
  if (!self->is_setting)
    g_signal_emit (self, changed_signal, 0);
}

static void
add_switches (HlProfilerList *self, Choice *choice)
{
  GtkWidget *box = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (switches); i++)
    {
      if ((choice->profiler->options & switches[i].option) == 0)
        continue;
      if (box == NULL)
        {
          box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                              GTK_ALIGN_CENTER, NULL);
          gtk_size_group_add_widget (self->switch_boxes, box);
          g_object_bind_property (choice->radio, "active", box, "sensitive", G_BINDING_SYNC_CREATE);
          adw_action_row_add_suffix (ADW_ACTION_ROW (choice->row), box);
        }
      choice->switches[i]
          = GTK_CHECK_BUTTON (gtk_check_button_new_with_mnemonic (_ (switches[i].label)));
      g_signal_connect_swapped (choice->switches[i], "toggled", G_CALLBACK (on_toggled), self);
      gtk_box_append (GTK_BOX (box), GTK_WIDGET (choice->switches[i]));
    }
}

static void
make_row (HlProfilerList *self, Choice *choice)
{
  g_autoptr (GString) label = g_string_new (_ (choice->profiler->title));

  choice->radio = g_object_new (GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, "group",
                                self->choices[0].radio, NULL);
  choice->row = g_object_new (ADW_TYPE_ACTION_ROW, "title", label->str, "subtitle",
                              _ (choice->profiler->summary), "use-underline", TRUE,
                              "activatable-widget", choice->radio, NULL);
  g_string_replace (label, "_", "", 1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (choice->radio), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  label->str, -1);
  g_signal_connect_swapped (choice->radio, "toggled", G_CALLBACK (on_toggled), self);
  adw_action_row_add_prefix (ADW_ACTION_ROW (choice->row), GTK_WIDGET (choice->radio));
  add_switches (self, choice);
}

static void
hl_profiler_list_finalize (GObject *object)
{
  g_free (HL_PROFILER_LIST (object)->choices);
  g_object_unref (HL_PROFILER_LIST (object)->switch_boxes);
  G_OBJECT_CLASS (hl_profiler_list_parent_class)->finalize (object);
}

static void
hl_profiler_list_class_init (HlProfilerListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_profiler_list_finalize;
  changed_signal = g_signal_new ("changed", HL_TYPE_PROFILER_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
hl_profiler_list_init (HlProfilerList *self)
{
  GtkListBox *rows = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  guint n_profilers = 0;

  while (hl_profilers[n_profilers] != NULL)
    n_profilers++;
  self->switch_boxes = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);
  self->choices = g_new0 (Choice, n_profilers + 1);
  for (guint i = 0; i < n_profilers; i++)
    {
      self->choices[i].profiler = hl_profilers[i];
      make_row (self, &self->choices[i]);
      gtk_list_box_append (rows, self->choices[i].row);
    }
  gtk_widget_add_css_class (GTK_WIDGET (rows), "boxed-list");
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (rows));
}

void
hl_profiler_list_offer (HlProfilerList *self, const GPtrArray *offered, const HlProfiler *chosen)
{
  self->is_setting = TRUE;
  for (const Choice *choice = self->choices; choice->profiler != NULL; choice++)
    {
      gtk_widget_set_visible (choice->row,
                              g_ptr_array_find ((GPtrArray *)offered, choice->profiler, NULL));
      if (choice->profiler == chosen)
        gtk_check_button_set_active (choice->radio, TRUE);
    }
  self->is_setting = FALSE;
}

const HlProfiler *
hl_profiler_list_get_chosen (HlProfilerList *self)
{
  const Choice *choice = self->choices;

  while (choice->profiler != NULL && !gtk_check_button_get_active (choice->radio))
    choice++;
  return choice->profiler;
}

HlRecordOptions
hl_profiler_list_get_switches (HlProfilerList *self)
{
  HlRecordOptions on = 0;

  for (const Choice *choice = self->choices; choice->profiler != NULL; choice++)
    for (gsize i = 0; i < G_N_ELEMENTS (switches); i++)
      if (choice->switches[i] != NULL && gtk_check_button_get_active (choice->switches[i]))
        on |= switches[i].option;
  return on;
}

void
hl_profiler_list_set_switches (HlProfilerList *self, HlRecordOptions on)
{
  self->is_setting = TRUE;
  for (const Choice *choice = self->choices; choice->profiler != NULL; choice++)
    for (gsize i = 0; i < G_N_ELEMENTS (switches); i++)
      if (choice->switches[i] != NULL)
        gtk_check_button_set_active (choice->switches[i], (on & switches[i].option) != 0);
  self->is_setting = FALSE;
}
