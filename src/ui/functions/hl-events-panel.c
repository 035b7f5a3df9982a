#include "ui/functions/hl-events-panel.h"

#include <glib/gi18n.h>

#include "model/hl-job.h"
#include "analysis/functions/hl-event-costs.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "report/hl-cells.h"
#include "ui/widgets/hl-table.h"

struct _HlEventsPanel
{
  HlView parent_instance;

  HlTable *table; /* a row's position is its event */
  HlJob job;
  HlEventCosts *costs;
  guint32 function; /* one that the costs cover, while there are rows */
};

G_DEFINE_FINAL_TYPE (HlEventsPanel, hl_events_panel, HL_TYPE_VIEW)

enum
{
  COLUMN_EVENT,
  COLUMN_SELF,
  COLUMN_TOTAL,
};

typedef struct
{
  HlProjection *projection;
  guint32 function;
} Request;

static const HlEvent *
get_event (HlEventsPanel *self, guint32 event)
{
  return &hl_event_costs_get_profile (self->costs)->events[event];
}

static HlCost
get_cost (HlEventsPanel *self, guint32 event, guint column)
{
  const HlEventCost *cost = hl_event_costs_get (self->costs, self->function, event);

  return column == COLUMN_SELF ? cost->self : cost->inclusive;
}

static HlFunctionFlags
get_inexact_flags (HlEventsPanel *self, guint32 event, guint column)
{
  return hl_event_costs_get (self->costs, self->function, event)->flags
         & (column == COLUMN_TOTAL ? HL_FUNCTION_LOWER_BOUND : HL_FUNCTION_ESTIMATED);
}

static void
fill_cost (HlEventsPanel *self, guint32 event, guint column, HlCellContent *cell)
{
  HlCost cost = get_cost (self, event, column);
  HlFunctionFlags flags = get_inexact_flags (self, event, column);

  cell->bar = hl_share (cost, hl_event_costs_get_total (self->costs, event));
  cell->text = hl_selection_get_percent (hl_view_get_selection (HL_VIEW (self)))
                   ? hl_format_share (cell->bar)
                   : hl_format_cost_compact (get_event (self, event), (double)cost);
  cell->is_dim = cost == 0;
  cell->text
      = hl_format_mark (hl_mark_for_self (flags) ?: hl_mark_for_inclusive (flags), cell->text);
}

static void
fill_cell (gpointer owner, guint row, guint column, HlCellContent *cell)
{
  HlEventsPanel *self = owner;
  const HlEvent *event = get_event (self, row);

  if (column == COLUMN_EVENT)
    {
      cell->text = g_strdup (hl_event_get_brief_label (event));
      if (hl_event_has_familiar_name (event))
        cell->detail = g_strdup (hl_event_get_label (event));
      else if (g_str_equal (cell->text, event->name))
        cell->detail = g_strdup (event->formula);
      cell->is_bold = row == hl_selection_get_view_options (hl_view_get_selection (owner))->event;
    }
  else if (event->kind != HL_EVENT_RATIO)
    fill_cost (self, row, column, cell);
  else
    {
      hl_cell_set_ratio (cell, hl_event_costs_get_profile (self->costs), event,
                         get_cost (self, event->numerator, column),
                         get_cost (self, event->denominator, column));
      if (!cell->is_dim
          && (get_inexact_flags (self, event->numerator, column)
              | get_inexact_flags (self, event->denominator, column))
                 != 0)
        cell->text = hl_format_mark (HL_MARK_ESTIMATE, cell->text);
    }
}

static char *
describe_row (gpointer owner, guint row, guint column)
{
  HlEventsPanel *self = owner;
  const HlEvent *event = get_event (self, row);
  g_autofree char *title = hl_describe_event (event);
  GString *text = g_string_new (title);

  if (event->formula != NULL)
    g_string_append_printf (text, " = %s", event->formula);
  else if (!g_str_equal (hl_event_get_brief_label (event), event->name))
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("In formulas and scripts: %s"),
                            event->name);
  g_string_append_c (text, '\n');
  if (event->kind == HL_EVENT_RATIO)
    g_string_append (text, _ ("Click to show or hide this ratio in the function list."));
  else
    {
      g_autofree char *own = hl_format_cost_long (event, get_cost (self, row, COLUMN_SELF));
      g_autofree char *all = hl_format_cost_long (event, get_cost (self, row, COLUMN_TOTAL));

      g_string_append_printf (text, _ ("Self: %s\nTotal: %s"), own, all);
    }
  return g_string_free (text, FALSE);
}

static void
activate_row (gpointer owner, guint row)
{
  const HlEvent *event = get_event (owner, row);

  gtk_widget_activate_action (
      owner, event->kind == HL_EVENT_RATIO ? "win.ratio-column" : "win.event", "s", event->name);
}

static gpointer
compute_costs (gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;
  HlEventCosts *costs = hl_event_costs_new (request->projection, request->function, cancellable);

  if (costs == NULL)
    g_cancellable_set_error_if_cancelled (cancellable, error);
  return costs;
}

static void
take_costs (gpointer owner, gpointer costs, const GError *error)
{
  HL_EVENTS_PANEL (owner)->costs = costs;
  hl_view_queue_update (owner, HL_CHANGE_FUNCTION);
}

static void
free_request (gpointer request)
{
  hl_projection_unref (((Request *)request)->projection);
  g_free (request);
}

static void
drop_costs (HlEventsPanel *self)
{
  hl_job_cancel (&self->job);
  g_clear_pointer (&self->costs, hl_event_costs_free);
}

static void
hl_events_panel_clear (HlView *view)
{
  hl_table_show (HL_EVENTS_PANEL (view)->table, 0, NULL);
  drop_costs (HL_EVENTS_PANEL (view));
}

static void
hl_events_panel_update (HlView *view, HlChanges changes)
{
  static const HlJobKind kind
      = { compute_costs, take_costs, free_request, (GDestroyNotify)hl_event_costs_free };
  HlEventsPanel *self = HL_EVENTS_PANEL (view);
  HlProjection *projection = hl_view_get_projection (view);
  const HlTableColumn columns[] = {
    { COLUMN_EVENT, _ ("Event"), 0 },
    { COLUMN_SELF, _ ("Self"), HL_COST_DIGITS },
    { COLUMN_TOTAL, hl_profile_has (projection->profile, HL_HAS_CALLS) ? _ ("Total") : NULL,
      HL_COST_DIGITS },
    { 0 },
  };
  Request *request;

  self->function = hl_selection_get_function (hl_view_get_selection (view));
  if (self->costs != NULL && hl_event_costs_cover (self->costs, projection, self->function))
    {
      hl_table_show (self->table, projection->profile->n_events, columns);
      return;
    }

  hl_table_show (self->table, 0, columns);
  drop_costs (self);
  if (self->function == HL_NONE)
    return;
  request = g_new (Request, 1);
  *request = (Request){ hl_projection_ref (projection), self->function };
  hl_job_start (&self->job, &kind, self, request);
}

static void
hl_events_panel_dispose (GObject *object)
{
  G_OBJECT_CLASS (hl_events_panel_parent_class)->dispose (object);
  drop_costs (HL_EVENTS_PANEL (object));
}

static void
hl_events_panel_class_init (HlEventsPanelClass *klass)
{
  HlViewClass *view_class = HL_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_events_panel_dispose;
  view_class->name = "events";
  view_class->role = HL_VIEW_PANEL;
  view_class->update = hl_events_panel_update;
  view_class->clear = hl_events_panel_clear;
}

static void
hl_events_panel_init (HlEventsPanel *self)
{
  static const HlTableSource source = { fill_cell, describe_row, activate_row };

  self->table = g_object_new (HL_TYPE_TABLE, NULL);
  hl_table_set_source (self->table, &source, self, _ ("Events"));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->table));
}
