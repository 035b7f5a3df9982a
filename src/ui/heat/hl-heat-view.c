#include "ui/heat/hl-heat-view-private.h"

#include <glib/gi18n.h>

#include "analysis/heat/hl-heat-columns.h"
#include "base/hl-error.h"
#include "charts/heat/hl-heat-chart.h"
#include "model/hl-settings.h"

G_DEFINE_FINAL_TYPE (HlHeatView, hl_heat_view, HL_TYPE_VIEW)

typedef struct
{
  HlProjection *projection;
  HlHeatQuery query;
  HlHeatArrangement arrangement;
  HlHeatTable *shown; /* may be NULL */
} Request;

static void
free_request (gpointer data)
{
  Request *request = data;

  hl_projection_unref (request->projection);
  hl_heat_query_clear (&request->query);
  g_clear_pointer (&request->shown, hl_heat_table_unref);
  g_free (request);
}

static gpointer
make_grid (gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;
  HlHeatTable *shown = request->shown;
  HlHeatArrangement *arrangement = &request->arrangement;
  g_autoptr (HlHeatTable) table
      = shown != NULL && shown->projection == request->projection
                && hl_heat_query_equal (&shown->query, &request->query)
            ? hl_heat_table_ref (shown)
            : hl_heat_table_new (request->projection, &request->query, cancellable);

  if (table == NULL)
    return NULL;
  if (shown != NULL && arrangement->sort == HL_HEAT_SORT_COLUMN)
    arrangement->sort_column
        = hl_heat_table_find_column (table, &shown->columns[arrangement->sort_column]);
  arrangement->total_only |= hl_heat_table_has_no_threads (table);
  return hl_heat_grid_new (table, arrangement, cancellable);
}

static HlHeatStyle
get_style (HlHeatView *self)
{
  HlSelection *selection = hl_view_get_selection (HL_VIEW (self));

  return (HlHeatStyle){ hl_heat_toolbar_get_choices (self->toolbar).scale,
                        hl_selection_get_percent (selection),
                        hl_selection_get_short_names (selection) };
}

static void
show_status (HlHeatView *self, const char *title, const char *description)
{
  g_autofree char *markup = g_markup_escape_text (description, -1);

  adw_status_page_set_title (self->status, title);
  adw_status_page_set_description (self->status, markup);
  gtk_stack_set_visible_child_name (self->stack, "status");
}

static void
choose_page (HlHeatView *self, const HlHeatTable *table)
{
  const HlProfile *profile = table->projection->profile;

  if (table->counted > 0 && table->query.by == HL_HEAT_BY_ADDRESS
      && !hl_profile_has (profile, HL_HAS_ADDRESSES))
    show_status (self, _ ("No Addresses"), hl_profile_get_advice (profile, HL_HAS_ADDRESSES));
  else if (table->counted > 0 && table->query.by == HL_HEAT_BY_LINE
           && !hl_profile_has (profile, HL_HAS_LINES))
    show_status (self, _ ("No Lines"), hl_profile_get_advice (profile, HL_HAS_LINES));
  else if (table->query.per == HL_HEAT_PER_TIME && !hl_profile_has (profile, HL_HAS_TIME))
    show_status (self, _ ("No Times"), hl_profile_get_advice (profile, HL_HAS_TIME));
  else if (table->n_columns == 0)
    show_status (self, _ ("Nothing Counted"),
                 _ ("There is no cost here for this event and these filters."));
  else
    gtk_stack_set_visible_child_name (self->stack, "table");
}

static const char *
get_hint (const HlHeatGrid *grid)
{
  const HlHeatTable *table = grid->table;

  if (table->projection->base != NULL && table->query.by == HL_HEAT_BY_LINE)
    return _ ("Lines are matched by number; the source view follows lines that moved");
  if (!hl_heat_can_split (table->projection, table->query.per))
    return table->projection->base != NULL ? _ ("Two runs are compared by thread, process or part")
           : table->projection->event->meaning == HL_MEANING_PEAK
               ? _ ("A peak is no sum over time")
               : _ ("This event is known only for the whole run");
  if (hl_heat_grid_get_event_column (grid, 0) != NULL)
    return _ ("Double-click a name to look inside, a cell to choose its event");
  if (grid->n_columns == 0)
    return _ ("Double-click a name to look inside");
  return _ ("Double-click a name to look inside, a cell to filter");
}

static void
lay_out (HlHeatView *self)
{
  g_autoptr (PangoFontDescription) font = hl_theme_copy_font (GTK_WIDGET (self));
  HlHeatStyle style = get_style (self);
  HlHeatLayout *layout = hl_heat_layout_new (self->grid, &style, font);
  HlLegend legend;

  hl_heat_layout_get_legend (layout, &legend);
  hl_legend_bar_take (self->legend, &legend);
  hl_heat_canvas_set_layout (self->canvas, layout);
}

/* Until the table has caught up with a new folding, its function indexes mean something else. */
static void
show_function (HlHeatView *self, gboolean reveals)
{
  guint32 function = hl_selection_get_function (hl_view_get_selection (HL_VIEW (self)));
  gboolean applies
      = self->grid != NULL && self->projection != NULL
        && hl_projections_share_functions (self->grid->table->projection, self->projection);

  hl_heat_canvas_set_function (self->canvas, applies ? function : HL_NONE, reveals);
}

static void
show_grid (gpointer owner, gpointer result, const GError *error)
{
  HlHeatView *self = owner;
  g_autoptr (HlHeatGrid) old = g_steal_pointer (&self->grid);
  HlHeatGrid *grid = self->grid = result;

  self->sort_column = grid->arrangement.sort_column;
  if (self->sort == HL_HEAT_SORT_COLUMN && grid->arrangement.sort != HL_HEAT_SORT_COLUMN)
    self->sort = HL_HEAT_SORT_NATURAL;

  hl_heat_toolbar_set_busy (self->toolbar, FALSE);
  hl_heat_toolbar_show_counts (self->toolbar, grid->table);
  hl_note_bar_set_text (self->hint, get_hint (grid));
  choose_page (self, grid->table);
  lay_out (self);
  show_function (self, FALSE);

  if (self->row_to_show != HL_NONE)
    hl_heat_canvas_move_cursor (self->canvas, (HlHeatSpot){ self->row_to_show, HL_HEAT_NAME });
  else if (old == NULL || old->table != grid->table
           || old->arrangement.sort != grid->arrangement.sort
           || old->arrangement.sort_column != grid->arrangement.sort_column
           || old->arrangement.reversed != grid->arrangement.reversed)
    hl_heat_canvas_scroll_to_top (self->canvas);
  self->row_to_show = HL_NONE;
}

static void
request_grid (HlHeatView *self, const HlHeatChoices *choices)
{
  static const HlJobKind kind
      = { make_grid, show_grid, free_request, (GDestroyNotify)hl_heat_grid_unref };
  Request *request = g_new0 (Request, 1);

  request->projection = hl_projection_ref (self->projection);
  hl_heat_query_copy (&request->query, hl_heat_path_bar_get_query (self->path_bar));
  request->query.per = choices->per;
  request->arrangement = (HlHeatArrangement){
    .cutoff = choices->cutoff,
    .hides_other = !choices->shows_other,
    .total_only = choices->total_only,
    .sort = self->sort,
    .sort_column = self->sort_column,
    .reversed = self->is_reversed,
  };
  request->shown = self->grid != NULL ? hl_heat_table_ref (self->grid->table) : NULL;
  hl_heat_toolbar_set_busy (self->toolbar, TRUE);
  hl_job_start (&self->job, &kind, self, request);
}

static void
start_profile (HlHeatView *self, const HlProjection *projection, HlHeatChoices *choices)
{
  const HlProfile *profile = projection->profile;
  gboolean lacks_symbols = hl_profile_has_caveat (profile, HL_CAVEAT_UNNAMED_CODE);

  /* A reload keeps the user's choice, but gaining or losing symbols does not. */
  if (!self->has_chosen || lacks_symbols != gtk_widget_get_visible (self->add_symbols))
    {
      choices->by = lacks_symbols ? HL_HEAT_BY_ADDRESS : HL_HEAT_BY_FUNCTION;
      choices->per = hl_heat_choose_columns (projection);
    }
  gtk_widget_set_visible (self->add_symbols, lacks_symbols);
  gtk_widget_set_visible (GTK_WIDGET (self->hint), !lacks_symbols);
  hl_heat_path_bar_reset (self->path_bar, choices->by);
}

static HlHeatScale
get_saved_scale (HlHeatView *self)
{
  g_autofree char *name = g_settings_get_string (self->settings, "heat-scale");
  HlHeatScale scale = HL_HEAT_SCALE_LOG;

  while (scale > 0 && !g_str_equal (name, hl_heat_scale_names[scale]))
    scale--;
  return scale;
}

static void
hl_heat_view_update (HlView *view, HlChanges changes)
{
  HlHeatView *self = HL_HEAT_VIEW (view);
  HlSelection *selection = hl_view_get_selection (view);
  HlProjection *projection = hl_view_get_projection (view);
  HlHeatChoices choices = hl_heat_toolbar_get_choices (self->toolbar);

  if (self->projection == NULL || (changes & HL_CHANGE_DOCUMENT))
    start_profile (self, projection, &choices);
  else if (!hl_projections_share_functions (self->projection, projection))
    hl_heat_path_bar_leave_functions (self->path_bar);
  g_clear_pointer (&self->projection, hl_projection_unref);
  self->projection = hl_projection_ref (projection);

  choices.by = hl_heat_path_bar_get_query (self->path_bar)->by;
  choices.scale = get_saved_scale (self);
  choices.shows_idle = !hl_selection_get_view_options (selection)->filter.skip_idle;
  choices.percent = hl_selection_get_percent (selection);
  choices.by_imbalance = self->sort == HL_HEAT_SORT_IMBALANCE;
  hl_heat_toolbar_set_choices (self->toolbar, &choices);

  if (changes & HL_CHANGE_PROJECTION)
    request_grid (self, &choices);
  if (self->grid != NULL && (changes & (HL_CHANGE_DISPLAY | HL_CHANGE_STYLE)))
    lay_out (self);
  show_function (self, (changes & HL_CHANGE_FUNCTION) != 0);
}

static void
queue_grid (HlHeatView *self)
{
  hl_view_queue_update (HL_VIEW (self), HL_CHANGE_PROJECTION);
}

static void
queue_layout (HlHeatView *self)
{
  hl_view_queue_update (HL_VIEW (self), HL_CHANGE_DISPLAY);
}

static void
on_choices_changed (HlHeatView *self)
{
  HlSelection *selection = hl_view_get_selection (HL_VIEW (self));
  HlHeatChoices choices = hl_heat_toolbar_get_choices (self->toolbar);
  g_auto (HlFilter) filter = HL_FILTER_INIT;

  self->has_chosen |= choices.by != hl_heat_path_bar_get_query (self->path_bar)->by
                      || (self->grid != NULL && choices.per != self->grid->table->query.per);
  if (choices.by_imbalance != (self->sort == HL_HEAT_SORT_IMBALANCE))
    hl_heat_view_set_sort (
        self, choices.by_imbalance ? HL_HEAT_SORT_IMBALANCE : HL_HEAT_SORT_NATURAL, 0, FALSE);
  hl_heat_path_bar_set_rows (self->path_bar, choices.by);
  if (choices.scale != get_saved_scale (self))
    g_settings_set_string (self->settings, "heat-scale", hl_heat_scale_names[choices.scale]);
  if (choices.percent != hl_selection_get_percent (selection))
    g_object_set (selection, "percent", choices.percent, NULL);

  hl_filter_copy (&filter, &hl_selection_get_view_options (selection)->filter);
  filter.skip_idle = !choices.shows_idle;
  hl_selection_set_filter (selection, &filter);
  queue_grid (self);
}

static void
hl_heat_view_clear (HlView *view)
{
  HlHeatView *self = HL_HEAT_VIEW (view);

  hl_job_cancel (&self->job);
  hl_job_cancel (&self->copy_job);
  if (self->canvas != NULL)
    hl_heat_canvas_set_layout (self->canvas, NULL);
  hl_job_discard (g_steal_pointer (&self->grid), (GDestroyNotify)hl_heat_grid_unref);
  g_clear_pointer (&self->projection, hl_projection_unref);
  self->sort = HL_HEAT_SORT_NATURAL;
  self->is_reversed = FALSE;
  self->row_to_show = HL_NONE;
}

static HlChart *
hl_heat_view_create_chart (HlView *view, GError **error)
{
  HlHeatView *self = HL_HEAT_VIEW (view);
  HlHeatStyle style = get_style (self);

  if (self->grid != NULL)
    return hl_heat_chart_new (self->grid, &style, HL_HEAT_CHART_ROWS, HL_NONE, error);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("The heat table is not ready yet"));
  return NULL;
}

static void
hl_heat_view_dispose (GObject *object)
{
  HlHeatView *self = HL_HEAT_VIEW (object);

  hl_heat_view_clear (HL_VIEW (self));
  g_clear_object (&self->settings);
  gtk_widget_dispose_template (GTK_WIDGET (self), HL_TYPE_HEAT_VIEW);
  G_OBJECT_CLASS (hl_heat_view_parent_class)->dispose (object);
}

static void
hl_heat_view_class_init (HlHeatViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlViewClass *view_class = HL_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_heat_view_dispose;
  view_class->name = "heat";
  view_class->title = N_ ("Heat");
  view_class->icon_name = "heatline-heat-symbolic";
  view_class->role = HL_VIEW_PAGE;
  view_class->position = 2;
  view_class->update = hl_heat_view_update;
  view_class->clear = hl_heat_view_clear;
  view_class->create_chart = hl_heat_view_create_chart;

  g_type_ensure (HL_TYPE_HEAT_CANVAS);
  g_type_ensure (HL_TYPE_HEAT_PATH_BAR);
  g_type_ensure (HL_TYPE_HEAT_TOOLBAR);
  g_type_ensure (HL_TYPE_LEGEND_BAR);
  g_type_ensure (HL_TYPE_NOTE_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/heatline/Heatline/heat/hl-heat-view.ui");
  gtk_widget_class_bind_template_child (widget_class, HlHeatView, toolbar);
  gtk_widget_class_bind_template_child (widget_class, HlHeatView, path_bar);
  gtk_widget_class_bind_template_child (widget_class, HlHeatView, add_symbols);
  gtk_widget_class_bind_template_child (widget_class, HlHeatView, stack);
  gtk_widget_class_bind_template_child (widget_class, HlHeatView, status);
  gtk_widget_class_bind_template_child (widget_class, HlHeatView, canvas);
  gtk_widget_class_bind_template_child (widget_class, HlHeatView, legend);
  gtk_widget_class_bind_template_child (widget_class, HlHeatView, hint);
  gtk_widget_class_bind_template_child (widget_class, HlHeatView, menu);
  gtk_widget_class_bind_template_callback (widget_class, on_choices_changed);
  gtk_widget_class_bind_template_callback (widget_class, queue_grid);
  gtk_widget_class_bind_template_callback (widget_class, hl_heat_view_update_actions);
  hl_heat_view_install_actions (widget_class);
}

static void
hl_heat_view_init (HlHeatView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  hl_heat_canvas_set_menu (self->canvas, self->menu);
  self->row_to_show = HL_NONE;
  self->settings = hl_settings_new ();
  g_signal_connect_object (self->settings, "changed::heat-scale", G_CALLBACK (queue_layout), self,
                           G_CONNECT_SWAPPED);
}
