#include "ui/functions/hl-calls-panel.h"

#include <glib/gi18n.h>

#include "model/hl-job.h"
#include "analysis/functions/hl-call-rows.h"
#include "report/hl-format.h"
#include "report/hl-cells.h"
#include "ui/widgets/hl-table.h"

struct _HlCallsPanel
{
  HlView parent_instance;

  HlTable *table;
  HlCallQuery query; /* a column's id is the order by which it sorts */
  HlJob job;
  HlCallRows *rows;
};

G_DEFINE_FINAL_TYPE (HlCallsPanel, hl_calls_panel, HL_TYPE_VIEW)

typedef struct
{
  HlProjection *projection;
  HlCallQuery query;
} Request;

static const HlCallRow *
get_row (HlCallsPanel *self, guint position)
{
  return &g_array_index (self->rows->rows, HlCallRow, position);
}

static void
fill_cell (gpointer owner, guint position, guint column, HlCellContent *cell)
{
  HlCallsPanel *self = owner;
  HlSelection *selection = hl_view_get_selection (owner);
  const HlProjection *projection = self->rows->projection;
  const HlCallRow *row = get_row (self, position);
  gboolean percent = hl_selection_get_percent (selection);
  double per_call = hl_call_row_get_cost_per_call (row);

  if (column == HL_CALL_ORDER_NAME)
    hl_cell_set_function (cell, projection, row->function,
                          hl_selection_get_short_names (selection));
  else if (column == HL_CALL_ORDER_CHANGE
               ? percent && ((row->arc ?: row->base_arc)->flags & HL_ARC_NESTED)
               : row->arc == NULL || (column == HL_CALL_ORDER_PER_CALL && per_call < 0))
    hl_cell_set_dash (cell);
  else if (column == HL_CALL_ORDER_CHANGE)
    hl_cell_set_change (cell, projection, hl_call_rows_get_change (self->rows, row),
                        hl_call_rows_get_news (self->rows, row) != 0, self->rows->largest_change,
                        percent);
  else if (column == HL_CALL_ORDER_COST)
    {
      cell->text = hl_format_arc_cost (projection, row->arc, percent);
      if ((row->arc->flags & HL_ARC_NESTED) == 0)
        cell->bar = hl_share (row->arc->cost, projection->total);
    }
  else
    {
      if (row->arc->count == 0 && hl_profile_has (projection->profile, HL_HAS_SAMPLES))
        hl_cell_set_dash (cell);
      else if (column == HL_CALL_ORDER_COUNT)
        hl_cell_set_count (cell, row->arc->count);
      else
        cell->text = hl_format_cost_compact (projection->event, per_call);
      if ((row->arc->flags & HL_ARC_ESTIMATED) != 0)
        cell->text = hl_format_mark (HL_MARK_ESTIMATE, cell->text);
    }
}

static char *
describe_row (gpointer owner, guint position, guint column)
{
  HlCallsPanel *self = owner;
  const HlProjection *projection = self->rows->projection;
  const HlCallRow *row = get_row (self, position);
  GString *text = g_string_new (projection->functions[row->function].name);
  g_autofree char *count = NULL;
  g_autofree char *cost = NULL;

  g_string_append_c (text, '\n');
  if (row->arc == NULL)
    return g_string_free (g_string_append (text, _ ("Only the older run has this call.")), FALSE);

  count = hl_format_count (row->arc->count);
  cost = hl_format_cost_long (projection->event, row->arc->cost);
  if (hl_profile_counts_calls (projection->profile))
    /* Translators: a number of calls, then what they cost together. */
    g_string_append_printf (text, ngettext ("%s call: %s", "%s calls: %s", row->arc->count), count,
                            cost);
  else
    /* Translators: a number of samples, then what they cost together. */
    g_string_append_printf (text, ngettext ("%s sample: %s", "%s samples: %s", row->arc->count),
                            count, cost);
  if ((row->arc->flags & HL_ARC_NESTED) != 0)
    g_string_append_printf (text, "\n%s",
                            _ ("The call is recursive: its cost is counted once for each level."));
  if ((row->arc->flags & HL_ARC_INDIRECT) != 0)
    g_string_append_printf (text, "\n%s", _ ("The call leads through hidden functions."));
  return g_string_free (text, FALSE);
}

static void
activate_row (gpointer owner, guint position)
{
  HlCallsPanel *self = owner;

  if (self->rows->projection->functions == hl_view_get_projection (owner)->functions)
    hl_selection_select (hl_view_get_selection (owner), get_row (self, position)->function);
}

static void
sort_by (gpointer owner, guint column, gboolean reversed)
{
  HlCallsPanel *self = owner;

  self->query.order = column;
  self->query.reversed = reversed;
  hl_view_queue_update (owner, HL_CHANGE_FUNCTION);
}

static gboolean
is_counted (const HlProjection *projection)
{
  for (guint32 i = 0; i < projection->n_arcs; i++)
    if (projection->arcs[i].count > 0)
      return TRUE;
  return FALSE;
}

static void
show_rows (HlCallsPanel *self)
{
  const HlProjection *projection = self->rows->projection;
  gboolean has_calls = hl_profile_has (projection->profile, HL_HAS_CALLS);
  gboolean counts_calls = hl_profile_counts_calls (projection->profile);
  HlTableColumn columns[5] = {
    { HL_CALL_ORDER_NAME, self->query.callers ? _ ("Caller") : _ ("Callee"), 0 },
    { HL_CALL_ORDER_COUNT, counts_calls ? _ ("Calls") : _ ("Samples"), HL_COUNT_DIGITS },
    { HL_CALL_ORDER_COST, _ ("Cost"), HL_COST_DIGITS },
  };

  if (projection->base != NULL)
    columns[3] = (HlTableColumn){ HL_CALL_ORDER_CHANGE, _ ("Change"), HL_COST_DIGITS };
  else if (counts_calls)
    /* Translators: a narrow column: the average cost of one call. */
    columns[3] = (HlTableColumn){ HL_CALL_ORDER_PER_CALL, _ ("Per Call"), HL_COUNT_DIGITS };
  /* Where samples have only a duration, a count would be a column of dashes. */
  if (!counts_calls && !is_counted (projection))
    memmove (columns + 1, columns + 2, 3 * sizeof *columns);

  hl_table_set_placeholder (self->table,
                            !has_calls ? hl_profile_get_advice (projection->profile, HL_HAS_CALLS)
                            : self->query.callers ? _ ("No recorded call leads here")
                                                  : _ ("It calls no other function"));
  hl_table_show (self->table, self->rows->rows->len, columns);
  hl_table_set_sort (self->table, self->query.order, self->query.reversed);
}

static gpointer
make_rows (gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;

  return hl_call_rows_new (request->projection, &request->query);
}

static void
take_rows (gpointer owner, gpointer rows, const GError *error)
{
  HlCallsPanel *self = owner;

  g_clear_pointer (&self->rows, hl_call_rows_free);
  self->rows = rows;
  show_rows (self);
  hl_table_select (self->table, HL_NONE);
  hl_table_scroll_to (self->table, 0);
}

static void
free_request (gpointer request)
{
  hl_projection_unref (((Request *)request)->projection);
  g_free (request);
}

static void
hl_calls_panel_update (HlView *view, HlChanges changes)
{
  static const HlJobKind kind
      = { make_rows, take_rows, free_request, (GDestroyNotify)hl_call_rows_free };
  HlCallsPanel *self = HL_CALLS_PANEL (view);
  HlProjection *projection = hl_view_get_projection (view);

  if ((changes & (HL_CHANGE_PROJECTION | HL_CHANGE_FUNCTION)) != 0)
    {
      Request *request = g_new (Request, 1);

      if (self->query.order
          == (projection->base == NULL ? HL_CALL_ORDER_CHANGE : HL_CALL_ORDER_PER_CALL))
        self->query.order = HL_CALL_ORDER_COST;
      self->query.function = hl_selection_get_function (hl_view_get_selection (view));
      *request = (Request){ hl_projection_ref (projection), self->query };
      hl_job_start (&self->job, &kind, self, request);
    }
  else if (self->rows != NULL && (changes & (HL_CHANGE_DISPLAY | HL_CHANGE_STYLE)) != 0)
    show_rows (self);
}

static void
drop_rows (HlCallsPanel *self)
{
  hl_job_cancel (&self->job);
  g_clear_pointer (&self->rows, hl_call_rows_free);
}

static void
hl_calls_panel_clear (HlView *view)
{
  HlCallsPanel *self = HL_CALLS_PANEL (view);

  hl_table_set_placeholder (self->table, "");
  hl_table_show (self->table, 0, NULL);
  drop_rows (self);
}

static void
hl_calls_panel_dispose (GObject *object)
{
  G_OBJECT_CLASS (hl_calls_panel_parent_class)->dispose (object);
  drop_rows (HL_CALLS_PANEL (object));
}

static void
hl_calls_panel_class_init (HlCallsPanelClass *klass)
{
  HlViewClass *view_class = HL_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_calls_panel_dispose;
  view_class->name = "calls";
  view_class->role = HL_VIEW_PANEL;
  view_class->update = hl_calls_panel_update;
  view_class->clear = hl_calls_panel_clear;
}

static void
hl_calls_panel_init (HlCallsPanel *self)
{
  self->table = g_object_new (HL_TYPE_TABLE, NULL);
  self->query.order = HL_CALL_ORDER_COST;
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->table));
}

GtkWidget *
hl_calls_panel_new (HlSelection *selection, gboolean callers)
{
  static const HlTableSource source = { fill_cell, describe_row, activate_row, .sort = sort_by };
  HlCallsPanel *self = HL_CALLS_PANEL (hl_view_new (HL_TYPE_CALLS_PANEL, selection));

  self->query.callers = callers;
  hl_table_set_source (self->table, &source, self, callers ? _ ("Callers") : _ ("Callees"));
  return GTK_WIDGET (self);
}
