#include <glib/gi18n.h>
#include <math.h>

#include "analysis/overview/hl-summary.h"
#include "base/hl-error.h"
#include "report/overview/hl-describe-finding.h"
#include "model/hl-job.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "ui/hl-view.h"
#include "charts/overview/hl-overview-chart.h"
#include "ui/overview/hl-overview-rows.h"
#include "ui/widgets/hl-column-box.h"
#include "base/hl-plain-text.h"
#include "ui/widgets/hl-wrap-box.h"
#include "base/hl-text.h"
#include "profile/hl-short-names.h"
#include "base/hl-locale.h"
#include "profile/hl-name-steps.h"

#define NAME_LENGTH 32

#define N_TOP_ROWS 6
#define MOST_EVENT_TILES 3
#define MOST_WARNINGS 4

/* The first page of a profile: what was run, what it cost, and what stands out. */
G_DECLARE_FINAL_TYPE (HlOverviewView, hl_overview_view, HL, OVERVIEW_VIEW, HlView)

struct _HlOverviewView
{
  HlView parent_instance;

  GtkWidget *page;
  GtkLabel *title;
  GtkLabel *subtitle;
  GtkWidget *tiles;
  GtkLabel *origins;
  GtkLabel *change;
  GtkLabel *nothing;
  GtkListBox *changed_lines;
  GtkListBox *changes;
  GtkListBox *findings;
  GtkListBox *functions;
  GtkListBox *objects;
  GtkListBox *threads;
  GtkListBox *warnings;

  HlJob job;
  HlSummary *summary;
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

/* Each list stands in a box with its heading, which shows once the list has a row. */
static void
add_row (GtkListBox *list, GtkWidget *row)
{
  gtk_list_box_append (list, row);
  gtk_widget_set_visible (GTK_WIDGET (list), TRUE);
}

static void
empty_page (HlOverviewView *self)
{
  GtkListBox *lists[] = { self->changed_lines, self->changes, self->findings, self->functions,
                          self->objects,       self->threads, self->warnings };
  GtkWidget *child;

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      while ((child = gtk_widget_get_first_child (GTK_WIDGET (lists[i]))) != NULL)
        gtk_list_box_remove (lists[i], child);
      gtk_widget_set_visible (GTK_WIDGET (lists[i]), FALSE);
    }
  while ((child = gtk_widget_get_first_child (self->tiles)) != NULL)
    gtk_widget_unparent (child);
}

/* Takes FIGURE and TOOLTIP. */
static void
add_tile (HlOverviewView *self, char *figure, const char *caption, char *tooltip)
{
  gtk_widget_set_parent (hl_overview_tile_new (figure, caption, tooltip), self->tiles);
  g_free (figure);
  g_free (tooltip);
}

static void
add_event_tile (HlOverviewView *self, guint32 index)
{
  const HlEvent *event = &self->summary->projection->profile->events[index];
  HlCost total = self->summary->event_totals[index];

  add_tile (self, hl_format_cost_compact (event, (double)total),
            event->long_name != NULL ? event->long_name : event->name,
            hl_format_cost_long (event, total));
}

static void
fill_heading (HlOverviewView *self)
{
  const HlSummary *summary = self->summary;
  const HlProfile *profile = summary->projection->profile;
  guint32 chosen = summary->projection->view_options.event;
  const char *command = profile->command != NULL ? profile->command : profile->name;
  g_autofree char *title = hl_plain_command (command);

  g_autofree char *origins = hl_describe_origins (summary);
  guint n_tiles = 1;

  gtk_label_set_text (self->title, title);
  hl_overview_set_tooltip (GTK_WIDGET (self->title), command);
  gtk_label_set_text (self->subtitle, profile->title);
  gtk_label_set_text (self->origins, origins);
  gtk_widget_set_visible (GTK_WIDGET (self->origins), origins != NULL);

  add_event_tile (self, chosen);
  for (guint32 event = 0; event < profile->n_recorded && n_tiles < MOST_EVENT_TILES; event++)
    if (event != chosen && summary->event_totals[event] > 0)
      {
        add_event_tile (self, event);
        n_tiles++;
      }
  if (hl_profile_has (profile, HL_HAS_TIME))
    add_tile (self, hl_format_duration ((double)hl_projection_get_duration (summary->projection)),
              _ ("Duration"), NULL);
  if (summary->n_functions > 1)
    add_tile (self, hl_format_count (summary->n_functions), _ ("Functions"), NULL);
  if (summary->threads->len > 1)
    add_tile (self, hl_format_count (summary->threads->len), _ ("Threads"), NULL);
}

static const char *
get_evidence_icon (const HlFinding *finding)
{
  if (finding->thread != HL_NONE)
    return "heatline-heat-symbolic";
  if (finding->kind == HL_FINDING_UNPREDICTABLE_BRANCH)
    return "heatline-branches-symbolic";
  return finding->kind == HL_FINDING_HOT_CALL   ? "heatline-graph-symbolic"
         : finding->kind == HL_FINDING_HOT_LINE ? "heatline-source-symbolic"
                                                : "heatline-flame-symbolic";
}

static void
fill_notes (HlOverviewView *self)
{
  const HlSummary *summary = self->summary;
  const HlProfile *profile = summary->projection->profile;
  char **warnings = profile->warnings;

  for (guint i = 0; i < summary->findings->len; i++)
    {
      const HlFinding *finding = &g_array_index (summary->findings, HlFinding, i);
      g_autofree char *text = hl_describe_finding (summary->projection, finding);

      add_row (self->findings, hl_overview_note_new (hl_finding_get_title (finding), text,
                                                     get_evidence_icon (finding)));
    }
  gtk_label_set_text (self->nothing,
                      summary->projection->total > 0
                          ? _ ("Nothing stands out.")
                          : _ ("Nothing has any cost in this event and with these filters."));
  gtk_widget_set_visible (GTK_WIDGET (self->nothing), summary->findings->len == 0);

  for (guint i = 0; i < MOST_WARNINGS && warnings[i] != NULL; i++)
    add_row (self->warnings,
             hl_overview_note_new (NULL, hl_describe_warning (profile, warnings[i]), NULL));
}

static char *
name_function (HlOverviewView *self, guint32 index)
{
  const HlFunction *function = &self->summary->projection->functions[index];
  g_autofree char *name = hl_function_get_short_name (function);

  return hl_selection_get_short_names (get_selection (self))
             ? hl_name_step_down_to (name, NAME_LENGTH)
             : g_strdup (function->name);
}

static void
add_cost_row (
    HlOverviewView *self, GtkListBox *list, const char *name, HlCost cost, const char *tooltip)
{
  const HlProjection *projection = self->summary->projection;
  g_autofree char *value
      = hl_format_value (projection, cost, hl_selection_get_percent (get_selection (self)));
  g_autofree char *exact = hl_format_cost_long (projection->event, cost);
  g_autofree char *text = g_strjoin ("\n", tooltip, exact, NULL);

  add_row (list, hl_overview_bar_new (name, NULL, value, hl_share (cost, projection->total), FALSE,
                                      text));
}

/* The object that tells FUNCTION from a namesake among the top rows; NULL without one. */
static const char *
tell_from_namesake (const HlSummary *summary, const HlFunction *function)
{
  for (guint i = 0; i < MIN (summary->functions->len, N_TOP_ROWS); i++)
    {
      const HlFunction *other
          = &summary->projection->functions[g_array_index (summary->functions, guint32, i)];

      if (other->object != function->object && g_str_equal (other->name, function->name))
        return hl_path_get_base (function->object);
    }
  return NULL;
}

static void
fill_rankings (HlOverviewView *self)
{
  const HlSummary *summary = self->summary;
  const HlProjection *projection = summary->projection;

  for (guint i = 0; i < MIN (summary->functions->len, N_TOP_ROWS); i++)
    {
      guint32 function = g_array_index (summary->functions, guint32, i);
      g_autofree char *name = name_function (self, function);
      g_autofree char *value
          = hl_format_self (projection, function, hl_selection_get_percent (get_selection (self)));
      g_autofree char *tooltip = hl_describe_function (projection, function);
      const char *place = tell_from_namesake (summary, &projection->functions[function]);

      add_row (self->functions,
               hl_overview_bar_new (name, place, value,
                                    hl_share (projection->self[function], projection->total), FALSE,
                                    tooltip));
    }

  for (guint i = 0; i < MIN (summary->objects->len, N_TOP_ROWS); i++)
    {
      const HlObjectCost *object = &g_array_index (summary->objects, HlObjectCost, i);
      const char *path = object->object != NULL ? object->object : _ ("Unknown object");

      if (object->object != NULL || summary->objects->len > 1)
        add_cost_row (self, self->objects, hl_path_get_base (path), object->self, path);
    }

  for (guint i = 0; i < MIN (summary->threads->len, N_TOP_ROWS) && summary->threads->len > 1; i++)
    {
      guint32 thread = g_array_index (summary->threads, guint32, i);
      g_autofree char *name = hl_locale_translate_name (projection->profile->threads[thread].name);

      add_cost_row (self, self->threads, name, summary->thread_totals[thread], name);
    }
}

static char *
format_side (const HlProjection *side, guint32 function, HlCost cost)
{
  return hl_format_mark (hl_mark_for_self (side->flags[function]),
                         hl_format_value (side, cost, FALSE));
}

static void
fill_changes (HlOverviewView *self)
{
  const HlProjection *projection = self->summary->projection;
  GArray *changes = self->summary->changes;
  g_autofree char *sentence = changes != NULL ? hl_describe_total_change (projection) : NULL;
  double largest = 0;

  gtk_widget_set_visible (GTK_WIDGET (self->change), changes != NULL);
  if (changes == NULL)
    return;

  gtk_label_set_text (self->change, sentence);
  for (guint i = 0; i < self->summary->changed_lines->len; i++)
    {
      const HlChangedLine *line = &g_array_index (self->summary->changed_lines, HlChangedLine, i);
      g_autofree char *text = hl_describe_changed_line (projection, line);
      gboolean is_cheaper = hl_projection_get_change (projection, line->after, line->before) < 0;

      add_row (self->changed_lines,
               hl_overview_note_new (is_cheaper ? _ ("Cheaper line") : _ ("Costlier line"), text,
                                     "heatline-source-symbolic"));
    }
  for (guint i = 0; i < MIN (changes->len, N_TOP_ROWS); i++)
    {
      guint32 function = g_array_index (changes, guint32, i);
      double change = hl_projection_get_change (projection, projection->self[function],
                                                projection->base->self[function]);
      g_autofree char *name = name_function (self, function);
      g_autofree char *value
          = hl_format_change (projection, change, hl_selection_get_percent (get_selection (self)));
      g_autofree char *tooltip = hl_describe_function (projection, function);
      g_autofree char *before
          = format_side (projection->base, function,
                         hl_projection_scale_base (projection, projection->base->self[function]));
      g_autofree char *after = format_side (projection, function, projection->self[function]);
      g_autofree char *sides = g_strconcat (before, " → ", after, NULL);

      largest = MAX (largest, fabs (change));
      add_row (self->changes,
               hl_overview_bar_new (name, sides, value, change / largest, TRUE, tooltip));
    }
}

static void
fill_page (HlOverviewView *self)
{
  empty_page (self);
  gtk_widget_set_visible (self->page, self->summary != NULL);
  if (self->summary == NULL)
    return;
  fill_heading (self);
  fill_changes (self);
  fill_notes (self);
  fill_rankings (self);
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
  const HlProjection *projection = self->summary->projection;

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
show_finding (HlOverviewView *self, const HlFinding *finding)
{
  gboolean has_place = finding->place.line > 0 || finding->place.address != HL_NO_ADDRESS;

  if (finding->thread == HL_NONE)
    show_function (self, finding->function, has_place ? &finding->place : NULL);
  else if (finding->kind == HL_FINDING_THREAD_WAITING)
    {
      gtk_widget_activate_action (GTK_WIDGET (self), "win.event", "s", HL_WAITING_EVENT);
      show_view (self, "heat");
    }
  else
    {
      hl_selection_select (get_selection (self), finding->function);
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
activate_row (HlOverviewView *self, GtkListBoxRow *row, GtkListBox *list)
{
  const HlSummary *summary = self->summary;
  int index = gtk_list_box_row_get_index (row);

  /* The rows may still be those of the projection before. */
  if (summary == NULL || summary->projection != hl_view_get_projection (HL_VIEW (self)))
    return;

  if (list == self->findings)
    show_finding (self, &g_array_index (summary->findings, HlFinding, index));
  else if (list == self->changed_lines)
    {
      const HlChangedLine *line = &g_array_index (summary->changed_lines, HlChangedLine, index);

      show_function (self, line->function, &line->place);
    }
  else if (list == self->threads)
    filter_to_thread (self, g_array_index (summary->threads, guint32, index));
  else if (list == self->objects)
    show_function (self, g_array_index (summary->objects, HlObjectCost, index).hottest, NULL);
  else
    show_function (self,
                   g_array_index (list == self->changes ? summary->changes : summary->functions,
                                  guint32, index),
                   NULL);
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
summarize (gpointer projection, GCancellable *cancellable, GError **error)
{
  return hl_summary_new (projection, HL_OVERVIEW_CHART_ROWS, cancellable);
}

static void
show_summary (gpointer owner, gpointer summary, const GError *error)
{
  HlOverviewView *self = owner;

  g_clear_pointer (&self->summary, hl_summary_free);
  self->summary = summary;
  fill_page (self);
}

static void
hl_overview_view_update (HlView *view, HlChanges changes)
{
  static const HlJobKind kind = { summarize, show_summary, (GDestroyNotify)hl_projection_unref,
                                  (GDestroyNotify)hl_summary_free };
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
  show_summary (view, NULL, NULL);
}

static HlChart *
hl_overview_view_create_chart (HlView *view, GError **error)
{
  const HlSummary *summary = HL_OVERVIEW_VIEW (view)->summary;
  g_autoptr (PangoFontDescription) font = hl_theme_copy_font (GTK_WIDGET (view));

  if (summary != NULL && summary->projection == hl_view_get_projection (view))
    return hl_overview_chart_new (summary, hl_selection_get_percent (hl_view_get_selection (view)),
                                  hl_selection_get_short_names (hl_view_get_selection (view)),
                                  font);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("The overview is not ready yet"));
  return NULL;
}

static void
hl_overview_view_dispose (GObject *object)
{
  HlOverviewView *self = HL_OVERVIEW_VIEW (object);

  hl_job_cancel (&self->job);
  g_clear_pointer (&self->summary, hl_summary_free);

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

  g_type_ensure (HL_TYPE_COLUMN_BOX);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/overview/hl-overview-view.ui");
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, page);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, title);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, subtitle);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, tiles);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, origins);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, change);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, nothing);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, changed_lines);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, changes);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, findings);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, functions);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, objects);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, threads);
  gtk_widget_class_bind_template_child (widget_class, HlOverviewView, warnings);
  gtk_widget_class_bind_template_callback (widget_class, activate_row);
  gtk_widget_class_bind_template_callback (widget_class, follow_pointer);
}

static void
hl_overview_view_init (HlOverviewView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
