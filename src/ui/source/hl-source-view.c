/* Keeps the listing in step with the selection. See also the files of its actions and controls. */

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "charts/source/hl-listing-chart.h"
#include "model/hl-settings.h"
#include "ui/source/hl-source-view-private.h"
#include "ui/source/hl-listing-input.h"
#include "ui/flow/hl-flow-view.h"

enum
{
  PROP_SECOND_EVENT = HL_SOURCE_N_SWITCHES,
  N_PROPS,
};

static GParamSpec *properties[N_PROPS];

G_DEFINE_FINAL_TYPE (HlSourceView, hl_source_view, HL_TYPE_VIEW)

typedef struct
{
  HlProjection *projection;
  HlListingOptions options;
  char *file;
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  hl_projection_unref (request->projection);
  g_free (request->file);
  g_free (request);
}

static gpointer
make_listing (gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;

  request->options.file = request->file;
  return hl_listing_new (request->projection, &request->options,
                         request->projection->view_options.files, cancellable);
}

static HlListingStyle
get_style (HlSourceView *self)
{
  HlSelection *selection = hl_view_get_selection (HL_VIEW (self));

  return (HlListingStyle){ hl_selection_get_percent (selection),
                           hl_selection_get_short_names (selection),
                           self->switches[HL_SOURCE_TINT_WITH_CALLS] };
}

/* The row of LISTING that the cursor should go to; HL_NONE if it should stay. */
static guint32
choose_row (HlSourceView *self, const HlListing *listing)
{
  const HlListing *old = self->listing;
  const HlPlace *place = hl_selection_get_place (hl_view_get_selection (HL_VIEW (self)));
  guint32 cursor = hl_listing_canvas_get_cursor (self->canvas), row = HL_NONE;

  if (!self->must_jump && old != NULL)
    {
      const HlRow *old_row = hl_listing_get_row (old, cursor);

      if (!old->by_address && listing->path != NULL && g_strcmp0 (old->path, listing->path) == 0)
        return HL_NONE;
      place = old_row != NULL ? &old_row->place : NULL;
    }
  if (place != NULL)
    row = hl_listing_find_place (listing, place);
  return row != HL_NONE ? row : listing->hottest_row;
}

static void
show_listing (gpointer owner, gpointer result, const GError *error)
{
  HlSourceView *self = owner;
  guint32 row = result != NULL ? choose_row (self, result) : HL_NONE;

  g_clear_pointer (&self->listing, hl_listing_unref);
  self->listing = result;
  self->must_jump = FALSE;
  hl_listing_canvas_set_listing (self->canvas, self->listing);
  if (row != HL_NONE)
    hl_listing_canvas_go_to (self->canvas, row);
  hl_source_view_update_controls (self);
}

static void
start_listing (HlSourceView *self)
{
  static const HlJobKind kind
      = { make_listing, show_listing, request_free, (GDestroyNotify)hl_listing_unref };
  HlSelection *selection = hl_view_get_selection (HL_VIEW (self));
  HlProjection *projection = hl_selection_get_projection (selection);
  Request *request;

  self->is_stale = FALSE;
  if (hl_selection_get_function (selection) == HL_NONE)
    {
      hl_job_cancel (&self->job);
      show_listing (self, NULL, NULL);
      return;
    }
  request = g_new (Request, 1);
  *request = (Request){
    .projection = hl_projection_ref (projection),
    .options = {
      .function = hl_selection_get_function (selection),
      .machine_code = self->switches[HL_SOURCE_MACHINE_CODE],
      .whole_file = self->switches[HL_SOURCE_WHOLE_FILE],
      .show_jumps = self->switches[HL_SOURCE_SHOW_JUMPS],
      .of_function = self->switches[HL_SOURCE_OF_FUNCTION],
      .extra_event = hl_profile_find_event (projection->profile, self->second_event),
    },
    .file = g_strdup (self->file),
  };
  hl_job_start (&self->job, &kind, self, request);
}

static void
show_flow (HlSourceView *self)
{
  GtkWidget *flow = gtk_paned_get_end_child (self->paned);
  gboolean appears
      = self->switches[HL_SOURCE_FLOW] && (flow == NULL || !gtk_widget_get_visible (flow));

  if (flow == NULL && self->switches[HL_SOURCE_FLOW])
    {
      flow = GTK_WIDGET (hl_view_new (HL_TYPE_FLOW_VIEW, hl_view_get_selection (HL_VIEW (self))));
      gtk_paned_set_end_child (self->paned, flow);
      gtk_paned_set_position (self->paned, gtk_widget_get_width (GTK_WIDGET (self)) * 9 / 20);
    }
  if (flow == NULL)
    return;
  gtk_widget_set_visible (flow, self->switches[HL_SOURCE_FLOW]);
  hl_flow_view_set_machine_code (HL_FLOW_VIEW (flow), self->switches[HL_SOURCE_MACHINE_CODE]);
  if (appears)
    self->is_in_flow
        = gtk_widget_grab_focus (flow) || gtk_widget_child_focus (flow, GTK_DIR_TAB_FORWARD);
}

/* The graph is what is exported and searched while it has the keyboard. NULL otherwise. */
static HlView *
get_active_flow (HlSourceView *self)
{
  return self->switches[HL_SOURCE_FLOW] && self->is_in_flow
             ? HL_VIEW (gtk_paned_get_end_child (self->paned))
             : NULL;
}

static void
on_focus_moved (HlSourceView *self, GParamSpec *view_options, GtkWindow *window)
{
  GtkWidget *child = gtk_widget_get_focus_child (GTK_WIDGET (self->paned));

  if (child != NULL)
    self->is_in_flow = child == gtk_paned_get_end_child (self->paned);
}

static void
hl_source_view_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (hl_source_view_parent_class)->root (widget);
  g_signal_connect_object (gtk_widget_get_root (widget), "notify::focus-widget",
                           G_CALLBACK (on_focus_moved), widget, G_CONNECT_SWAPPED);
}

static void
hl_source_view_update (HlView *view, HlChanges changes)
{
  HlSourceView *self = HL_SOURCE_VIEW (view);
  const HlPlace *place = hl_selection_get_place (hl_view_get_selection (view));
  HlListingStyle style = get_style (self);

  if (hl_selection_take_flow_wish (hl_view_get_selection (view)))
    g_object_set (self, "flow", TRUE, NULL);
  show_flow (self);
  if (changes & (HL_CHANGE_DISPLAY | HL_CHANGE_STYLE))
    {
      hl_listing_canvas_set_style (self->canvas, &style);
      if (self->listing != NULL)
        hl_source_view_update_controls (self);
    }
  if (changes & (HL_CHANGE_DOCUMENT | HL_CHANGE_FUNCTION | HL_CHANGE_PLACE))
    {
      g_free (self->file);
      self->file = place != NULL ? g_strdup (place->file) : NULL;
      self->must_jump = self->is_stale = TRUE;
    }
  if (self->is_stale || (changes & HL_CHANGE_PROJECTION))
    start_listing (self);
}

static void
hl_source_view_clear (HlView *view)
{
  HlSourceView *self = HL_SOURCE_VIEW (view);

  hl_job_cancel (&self->job);
  g_clear_pointer (&self->listing, hl_listing_unref);
  hl_listing_canvas_set_listing (self->canvas, NULL);
}

static gboolean
hl_source_view_suits (const HlProfile *profile)
{
  return hl_profile_has (profile, HL_HAS_LINES) || hl_profile_has (profile, HL_HAS_ADDRESSES);
}

static HlChart *
hl_source_view_create_chart (HlView *view, GError **error)
{
  HlSourceView *self = HL_SOURCE_VIEW (view);
  g_autoptr (PangoFontDescription) font = hl_theme_copy_font (GTK_WIDGET (self));
  HlListingStyle style = get_style (self);

  if (get_active_flow (self) != NULL)
    return HL_VIEW_GET_CLASS (get_active_flow (self))->create_chart (get_active_flow (self), error);
  if (self->listing != NULL)
    return hl_listing_chart_new (self->listing, &style, font, FALSE, error);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("No function is shown"));
  return NULL;
}

static void
hl_source_view_find (HlView *view)
{
  HlSourceView *self = HL_SOURCE_VIEW (view);

  if (get_active_flow (self) != NULL)
    {
      HL_VIEW_GET_CLASS (get_active_flow (self))->find (get_active_flow (self));
      return;
    }
  gtk_search_bar_set_search_mode (self->search_bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->search_entry));
  gtk_editable_select_region (self->search_entry, 0, -1);
}

static gboolean
hl_source_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (HL_SOURCE_VIEW (widget)->canvas));
}

static void
on_follow (HlSourceView *self, guint function, const HlPlace *place)
{
  HlSelection *selection = hl_view_get_selection (HL_VIEW (self));

  /* While a new projection is being listed, the old one's indexes may mean other functions. */
  if (self->listing == NULL || self->listing->owner != hl_selection_get_projection (selection))
    return;
  if (place != NULL)
    hl_selection_reveal (selection, function, place);
  else if (function != hl_selection_get_function (selection))
    hl_selection_activate (selection, function);
  else
    hl_listing_canvas_go_to (self->canvas, self->listing->first_row);
}

static void
hl_source_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *view_options)
{
  HlSourceView *self = HL_SOURCE_VIEW (object);

  if (id == PROP_SECOND_EVENT)
    g_value_set_string (value, self->second_event);
  else
    g_value_set_boolean (value, self->switches[id]);
}

static void
hl_source_view_set_property (GObject *object,
                             guint id,
                             const GValue *value,
                             GParamSpec *view_options)
{
  HlSourceView *self = HL_SOURCE_VIEW (object);

  if (id == PROP_SECOND_EVENT)
    {
      g_free (self->second_event);
      self->second_event = g_strdup (g_value_get_string (value) ?: "");
    }
  else
    self->switches[id] = g_value_get_boolean (value);

  if (id == HL_SOURCE_TINT_WITH_CALLS)
    hl_view_queue_update (HL_VIEW (self), HL_CHANGE_DISPLAY);
  else
    hl_source_view_refresh (self);
}

static void
hl_source_view_dispose (GObject *object)
{
  HlSourceView *self = HL_SOURCE_VIEW (object);

  hl_job_cancel (&self->job);
  if (self->settings != NULL)
    g_settings_unbind (self, "show-jumps");
  g_clear_object (&self->settings);
  G_OBJECT_CLASS (hl_source_view_parent_class)->dispose (object);
}

static void
hl_source_view_finalize (GObject *object)
{
  HlSourceView *self = HL_SOURCE_VIEW (object);

  g_clear_pointer (&self->listing, hl_listing_unref);
  g_free (self->second_event);
  g_free (self->file);
  g_free (self->locating);
  G_OBJECT_CLASS (hl_source_view_parent_class)->finalize (object);
}

static void
install_properties (GObjectClass *object_class)
{
  static const char *const names[] = {
    NULL,          "machine-code", "whole-file",   "show-jumps", "tint-with-calls",
    "of-function", "flow",         "second-event",
  };
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  for (guint id = 1; id < N_PROPS; id++)
    {
      g_autofree char *action = g_strconcat ("source.", names[id], NULL);

      properties[id] = id == PROP_SECOND_EVENT
                           ? g_param_spec_string (names[id], NULL, NULL, "", flags)
                           : g_param_spec_boolean (names[id], NULL, NULL,
                                                   id == HL_SOURCE_WHOLE_FILE
                                                       || id == HL_SOURCE_TINT_WITH_CALLS,
                                                   flags);
      g_object_class_install_property (object_class, id, properties[id]);
      gtk_widget_class_install_property_action (GTK_WIDGET_CLASS (object_class), action, names[id]);
    }
}

static void
hl_source_view_class_init (HlSourceViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlViewClass *view_class = HL_VIEW_CLASS (klass);

  object_class->get_property = hl_source_view_get_property;
  object_class->set_property = hl_source_view_set_property;
  object_class->dispose = hl_source_view_dispose;
  object_class->finalize = hl_source_view_finalize;
  widget_class->root = hl_source_view_root;
  widget_class->grab_focus = hl_source_view_grab_focus;

  view_class->name = "source";
  view_class->title = N_ ("Source");
  view_class->icon_name = "heatline-source-symbolic";
  view_class->role = HL_VIEW_COMPANION;
  view_class->position = 3;
  view_class->update = hl_source_view_update;
  view_class->clear = hl_source_view_clear;
  view_class->suits = hl_source_view_suits;
  view_class->create_chart = hl_source_view_create_chart;
  view_class->find = hl_source_view_find;

  install_properties (object_class);
  g_type_ensure (HL_TYPE_LISTING_CANVAS);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/source/hl-source-view.ui");
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, paned);
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, stack);
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, status);
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, canvas);
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, file_button);
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, file_label);
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, share_label);
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, function_label);
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, machine_button);
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, machine_label);
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, event_menu);
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, notices);
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, footnotes);
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, search_bar);
  gtk_widget_class_bind_template_child (widget_class, HlSourceView, search_entry);
  gtk_widget_class_bind_template_callback (widget_class, on_follow);
  gtk_widget_class_bind_template_callback (widget_class, hl_source_view_fit_toolbar);
  hl_source_view_class_install_actions (widget_class);
}

static void
hl_source_view_init (HlSourceView *self)
{
  self->switches[HL_SOURCE_WHOLE_FILE] = self->switches[HL_SOURCE_TINT_WITH_CALLS] = TRUE;
  self->second_event = g_strdup ("");
  self->settings = hl_settings_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  hl_listing_input_attach (self->canvas);
  gtk_search_bar_connect_entry (self->search_bar, self->search_entry);

  g_settings_bind (self->settings, "source-show-jumps", self, "show-jumps",
                   G_SETTINGS_BIND_DEFAULT);
}
