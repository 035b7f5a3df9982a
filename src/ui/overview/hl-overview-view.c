#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-plain-text.h"
#include "charts/overview/hl-overview-chart.h"
#include "model/hl-job.h"
#include "ui/hl-view.h"
#include "ui/overview/hl-overview-rows.h"
#include "ui/widgets/hl-column-box.h"

/* The first page of a profile: what was run, what it cost, and what stands out. */
G_DECLARE_FINAL_TYPE (HlOverviewView, hl_overview_view, HL, OVERVIEW_VIEW, HlView)

struct _HlOverviewView
{
  HlView parent_instance;

  GtkWidget *page;
  GtkLabel *title;
  GtkLabel *subtitle;

  HlJob job;
  HlOverview *overview;
  gboolean has_pointer;
  graphene_point_t pointer; /* where it was first seen on this profile */
  gboolean has_pointer_moved;
};

G_DEFINE_FINAL_TYPE (HlOverviewView, hl_overview_view, HL_TYPE_VIEW)

static HlSelection *
get_selection (HlOverviewView *self)
{
  return hl_view_get_selection (HL_VIEW (self));
}

static gboolean
is_current (HlOverviewView *self)
{
  return self->overview != NULL
         && self->overview->summary->projection == hl_view_get_projection (HL_VIEW (self));
}

/* Going to the evidence */

static void
show_view (HlOverviewView *self, const char *name)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.show-view", "s", name);
}

/* In its source where there are lines to show, and otherwise among its callers. */
static void
show_function (HlOverviewView *self, guint32 function, const HlPlace *place)
{
  const HlProjection *projection = self->overview->summary->projection;

  if (place != NULL
      || (projection->functions[function].file != NULL
          && hl_profile_has (projection->profile, HL_HAS_LINES)))
    hl_selection_reveal (get_selection (self), function, place);
  else if (hl_profile_has (projection->profile, HL_HAS_CALLS))
    {
      hl_selection_activate (get_selection (self), function);
      show_view (self, "graph");
    }
  else
    {
      hl_selection_select (get_selection (self), function);
      show_view (self, "heat");
    }
}

static void
filter_to_thread (HlOverviewView *self, guint32 thread)
{
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (guint32));
  HlFilter filter = hl_selection_get_view_options (get_selection (self))->filter;

  filter.threads = g_array_append_val (threads, thread);
  hl_selection_set_filter (get_selection (self), &filter);
}

static void
activate_row (HlOverviewView *self, GtkListBoxRow *row)
{
  HlLink link = *hl_overview_get_link (row);
  gboolean has_place = link.place.line > 0 || link.place.address != HL_NO_ADDRESS;

  /* The rows may still be those of the projection before. */
  if (!is_current (self) || link.kind == HL_LINK_NONE)
    return;

  if (link.event != HL_NONE)
    hl_selection_set_event (get_selection (self), link.event);
  if (link.kind == HL_LINK_CODE)
    show_function (self, link.function, has_place ? &link.place : NULL);
  else if (link.kind == HL_LINK_THREAD)
    filter_to_thread (self, link.thread);
  else if (link.kind == HL_LINK_VIEW)
    {
      if (link.function != HL_NONE)
        hl_selection_select (get_selection (self), link.function);
      show_view (self, link.view);
    }
}

/* The page */

static void
add_sections (HlOverviewView *self)
{
  HlOverviewDisplay display
      = { hl_selection_get_percent (get_selection (self)),
          hl_selection_get_short_names (get_selection (self)), G_CALLBACK (activate_row), self };
  GtkWidget *columns = NULL;

  for (guint i = 0; i < self->overview->n_sections; i++)
    {
      const HlOverviewSection *section = &self->overview->sections[i];
      GtkWidget *widget;

      if (section->rows->len == 0 && section->placeholder == NULL)
        continue;
      widget = hl_overview_section_widget_new (section, &display);
      if (!section->is_column)
        {
          columns = NULL;
          gtk_box_append (GTK_BOX (self->page), widget);
          continue;
        }
      if (columns == NULL)
        {
          columns = g_object_new (HL_TYPE_COLUMN_BOX, NULL);
          gtk_box_append (GTK_BOX (self->page), columns);
        }
      gtk_widget_set_parent (widget, columns);
    }
}

static void
fill_page (HlOverviewView *self)
{
  GtkWidget *heading = gtk_widget_get_first_child (self->page);
  g_autofree char *title = NULL;
  GtkWidget *section;

  while ((section = gtk_widget_get_next_sibling (heading)) != NULL)
    gtk_box_remove (GTK_BOX (self->page), section);
  gtk_widget_set_visible (self->page, self->overview != NULL);
  if (self->overview == NULL)
    return;

  title = hl_plain_command (self->overview->title);
  gtk_label_set_text (self->title, title);
  hl_overview_set_tooltip (GTK_WIDGET (self->title), self->overview->title);
  gtk_label_set_text (self->subtitle, self->overview->subtitle);
  add_sections (self);
}

/* A page that appears under a resting pointer is not being pointed at. */
static gboolean
hl_overview_view_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean by_key, GtkTooltip *tooltip)
{
  return HL_OVERVIEW_VIEW (widget)->has_pointer_moved
         && hl_overview_fill_tooltip (widget, x, y, tooltip);
}

static void
follow_pointer (HlOverviewView *self, double x, double y)
{
  if (!self->has_pointer)
    graphene_point_init (&self->pointer, x, y);
  self->has_pointer = TRUE;
  self->has_pointer_moved |= !graphene_point_near (&self->pointer, &GRAPHENE_POINT_INIT (x, y), 1);
}

/* HlView */

static gpointer
assemble (gpointer projection, GCancellable *cancellable, GError **error)
{
  return hl_overview_new (projection, HL_OVERVIEW_CHART_ROWS, cancellable);
}

static void
show_overview (gpointer owner, gpointer overview, const GError *error)
{
  HlOverviewView *self = owner;

  g_clear_pointer (&self->overview, hl_overview_free);
  self->overview = overview;
  fill_page (self);
}

static void
hl_overview_view_update (HlView *view, HlChanges changes)
{
  static const HlJobKind kind = { assemble, show_overview, (GDestroyNotify)hl_projection_unref,
                                  (GDestroyNotify)hl_overview_free };
  HlOverviewView *self = HL_OVERVIEW_VIEW (view);

  if (changes & HL_CHANGE_PROJECTION)
    hl_job_start (&self->job, &kind, self, hl_projection_ref (hl_view_get_projection (view)));
  else if (changes & (HL_CHANGE_DISPLAY | HL_CHANGE_STYLE))
    fill_page (self);
}

static void
hl_overview_view_clear (HlView *view)
{
  HlOverviewView *self = HL_OVERVIEW_VIEW (view);

  self->has_pointer = self->has_pointer_moved = FALSE;
  hl_job_cancel (&self->job);
  show_overview (view, NULL, NULL);
}

static HlChart *
hl_overview_view_create_chart (HlView *view, GError **error)
{
  HlOverviewView *self = HL_OVERVIEW_VIEW (view);
  g_autoptr (PangoFontDescription) font = hl_theme_copy_font (GTK_WIDGET (view));

  if (is_current (self))
    return hl_overview_chart_new (
        self->overview, hl_selection_get_percent (hl_view_get_selection (view)),
        hl_selection_get_short_names (hl_view_get_selection (view)), font);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("The overview is not ready yet"));
  return NULL;
}

static void
hl_overview_view_dispose (GObject *object)
{
  HlOverviewView *self = HL_OVERVIEW_VIEW (object);

  hl_job_cancel (&self->job);
  g_clear_pointer (&self->overview, hl_overview_free);

  G_OBJECT_CLASS (hl_overview_view_parent_class)->dispose (object);
}

static void
hl_overview_view_class_init (HlOverviewViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlViewClass *view_class = HL_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_overview_view_dispose;
  widget_class->query_tooltip = hl_overview_view_query_tooltip;
  view_class->name = "overview";
  view_class->title = N_ ("Overview");
  view_class->icon_name = "heatline-overview-symbolic";
  view_class->update = hl_overview_view_update;
  view_class->clear = hl_overview_view_clear;
  view_class->create_chart = hl_overview_view_create_chart;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/overview/hl-overview-view.ui");
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, page);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, title);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, subtitle);
  gtk_widget_class_bind_template_callback (widget_class, follow_pointer);
}

static void
hl_overview_view_init (HlOverviewView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
