#include "ui/heat/hl-heat-toolbar.h"

#include <glib/gi18n.h>

#include "profile/hl-thread-states.h"
#include "report/hl-format.h"

struct _HlHeatToolbar
{
  GtkWidget parent_instance;

  GtkWidget *controls;
  GtkWidget *counts;

  GtkDropDown *rows;
  GtkDropDown *columns;
  GtkDropDown *scale;
  GtkAdjustment *cutoff;
  GtkCheckButton *idle;
  GtkCheckButton *other;
  GtkCheckButton *total_only;
  GtkCheckButton *percent;
  GtkCheckButton *imbalance;
  GtkMenuButton *options;
  GtkSpinner *spinner;
  GtkLabel *samples_title;
  GtkLabel *samples;
  GtkLabel *active;
  GtkLabel *counted;

  gboolean is_setting;
};

G_DEFINE_FINAL_TYPE (HlHeatToolbar, hl_heat_toolbar, GTK_TYPE_WIDGET)

static guint changed_signal;

static void
on_changed (HlHeatToolbar *self)
{
  if (!self->is_setting)
    g_signal_emit (self, changed_signal, 0);
}

static int
get_natural_size (GtkWidget *child, GtkOrientation orientation)
{
  int natural;

  gtk_widget_measure (child, orientation, -1, NULL, &natural, NULL, NULL);
  return natural;
}

/* The counts go on a line of their own where they do not fit beside the controls. */
static gboolean
fits_one_line (HlHeatToolbar *self, int width)
{
  return width < 0
         || width >= get_natural_size (self->controls, GTK_ORIENTATION_HORIZONTAL)
                         + get_natural_size (self->counts, GTK_ORIENTATION_HORIZONTAL);
}

static GtkSizeRequestMode
hl_heat_toolbar_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
hl_heat_toolbar_measure (GtkWidget *widget,
                         GtkOrientation orientation,
                         int for_size,
                         int *minimum,
                         int *natural,
                         int *minimum_baseline,
                         int *natural_baseline)
{
  HlHeatToolbar *self = HL_HEAT_TOOLBAR (widget);
  int controls = get_natural_size (self->controls, orientation);
  int counts = get_natural_size (self->counts, orientation);

  *natural = controls + counts;
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      gtk_widget_measure (self->counts, orientation, -1, &counts, NULL, NULL, NULL);
      *minimum = MAX (controls, counts);
    }
  else
    *minimum = *natural = fits_one_line (self, for_size) ? MAX (controls, counts) : *natural;
}

static void
hl_heat_toolbar_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  HlHeatToolbar *self = HL_HEAT_TOOLBAR (widget);
  GtkAllocation controls = { 0, 0, width, height }, counts = controls;

  if (fits_one_line (self, width))
    {
      counts.width = get_natural_size (self->counts, GTK_ORIENTATION_HORIZONTAL);
      counts.x = controls.width = width - counts.width;
    }
  else
    {
      counts.y = controls.height = get_natural_size (self->controls, GTK_ORIENTATION_VERTICAL);
      counts.height = get_natural_size (self->counts, GTK_ORIENTATION_VERTICAL);
    }
  gtk_widget_size_allocate (self->controls, &controls, -1);
  gtk_widget_size_allocate (self->counts, &counts, -1);
}

static void
hl_heat_toolbar_dispose (GObject *object)
{
  HL_HEAT_TOOLBAR (object)->is_setting = TRUE;
  gtk_widget_dispose_template (GTK_WIDGET (object), HL_TYPE_HEAT_TOOLBAR);
  G_OBJECT_CLASS (hl_heat_toolbar_parent_class)->dispose (object);
}

static void
hl_heat_toolbar_class_init (HlHeatToolbarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_heat_toolbar_dispose;
  widget_class->get_request_mode = hl_heat_toolbar_get_request_mode;
  widget_class->measure = hl_heat_toolbar_measure;
  widget_class->size_allocate = hl_heat_toolbar_size_allocate;
  changed_signal = g_signal_new ("changed", HL_TYPE_HEAT_TOOLBAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/heat/hl-heat-toolbar.ui");
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, controls);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, counts);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, rows);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, columns);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, scale);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, cutoff);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, idle);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, other);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, total_only);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, percent);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, imbalance);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, options);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, spinner);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, samples_title);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, samples);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, active);
  gtk_widget_class_bind_template_child (widget_class, HlHeatToolbar, counted);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
}

static void
hl_heat_toolbar_init (HlHeatToolbar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

HlHeatChoices
hl_heat_toolbar_get_choices (HlHeatToolbar *self)
{
  return (HlHeatChoices){
    .by = gtk_drop_down_get_selected (self->rows),
    .per = gtk_drop_down_get_selected (self->columns),
    .scale = gtk_drop_down_get_selected (self->scale),
    .cutoff = gtk_adjustment_get_value (self->cutoff),
    .shows_idle = gtk_check_button_get_active (self->idle),
    .shows_other = gtk_check_button_get_active (self->other),
    .total_only = gtk_check_button_get_active (self->total_only),
    .percent = gtk_check_button_get_active (self->percent),
    .by_imbalance = gtk_check_button_get_active (self->imbalance),
  };
}

void
hl_heat_toolbar_set_choices (HlHeatToolbar *self, const HlHeatChoices *choices)
{
  self->is_setting = TRUE;
  gtk_drop_down_set_selected (self->rows, choices->by);
  gtk_drop_down_set_selected (self->columns, choices->per);
  gtk_drop_down_set_selected (self->scale, choices->scale);
  gtk_adjustment_set_value (self->cutoff, choices->cutoff);
  gtk_check_button_set_active (self->idle, choices->shows_idle);
  gtk_check_button_set_active (self->other, choices->shows_other);
  gtk_check_button_set_active (self->total_only, choices->total_only);
  gtk_check_button_set_active (self->percent, choices->percent);
  gtk_check_button_set_active (self->imbalance, choices->by_imbalance);
  self->is_setting = FALSE;
}

static void
show_count (GtkLabel *label, const HlHeatTable *table, HlCost cost)
{
  const HlEvent *event = table->projection->event;
  g_autofree char *count = cost < 1000000000 ? hl_format_cost (event, cost)
                                             : hl_format_cost_compact (event, (double)cost);
  g_autofree char *share = hl_format_share (hl_share (cost, table->samples));
  g_autofree char *text
      = cost < table->samples ? g_strdup_printf ("%s (%s)", count, share) : g_strdup (count);

  gtk_label_set_text (label, text);
}

void
hl_heat_toolbar_show_counts (HlHeatToolbar *self, const HlHeatTable *table)
{
  const HlProfile *profile = table->projection->profile;

  gtk_label_set_text (self->samples_title,
                      hl_heat_table_counts_samples (table) ? _ ("Samples") : _ ("Recorded"));
  show_count (self->samples, table, table->samples);
  show_count (self->active, table, table->active);
  show_count (self->counted, table, table->counted);
  gtk_widget_set_sensitive (GTK_WIDGET (self->idle), hl_profile_has_idle_thread (profile));
}

void
hl_heat_toolbar_set_busy (HlHeatToolbar *self, gboolean is_busy)
{
  gtk_spinner_set_spinning (self->spinner, is_busy);
}

void
hl_heat_toolbar_show_options (HlHeatToolbar *self)
{
  gtk_menu_button_popup (self->options);
}
