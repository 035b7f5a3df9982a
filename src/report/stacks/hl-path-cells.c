#include "report/stacks/hl-path-cells.h"

#include <glib/gi18n.h>
#include <math.h>

#include "report/hl-format.h"
#include "report/hl-describe.h"

guint
hl_path_columns_list (const HlProjection *projection, HlTableColumn columns[HL_PATH_N_COLUMNS + 1])
{
  guint n = 0;

  columns[n++] = (HlTableColumn){ HL_PATH_NAME, _ ("Function"), 0 };
  columns[n++] = (HlTableColumn){ HL_PATH_TOTAL, _ ("Total"), HL_COST_DIGITS + 1 };
  columns[n++] = (HlTableColumn){ HL_PATH_SELF, _ ("Self"), HL_COST_DIGITS + 1 };
  if (projection->base != NULL)
    columns[n++] = (HlTableColumn){ HL_PATH_CHANGE, _ ("Change"), HL_COST_DIGITS + 1 };
  columns[n] = (HlTableColumn){ 0 };
  return n;
}

void
hl_cell_set_path (HlCellContent *cell,
                  const HlProjection *projection,
                  const HlPathNode *node,
                  HlPathColumn column,
                  gboolean percent,
                  gboolean short_names)
{
  HlCost cost = hl_cost_scale (1, column == HL_PATH_SELF ? node->self : node->cost);

  if (column == HL_PATH_NAME)
    {
      hl_cell_set_function (cell, projection, node->function, short_names);
      cell->node = node->n_children == 0 ? HL_NODE_LEAF
                   : node->is_open       ? HL_NODE_OPEN
                                         : HL_NODE_CLOSED;
      cell->depth = node->depth;
      return;
    }
  if (column == HL_PATH_CHANGE)
    hl_cell_set_change (
        cell, projection, round (node->cost - node->base_cost),
        !node->has_only_moved
            && hl_projection_is_scaled_news (projection, node->cost, node->base_cost),
        (double)MAX (projection->total, projection->base->total), percent);
  else if (cost == 0)
    {
      hl_cell_set_dash (cell);
      return;
    }
  else
    {
      cell->text = hl_format_value (projection, cost, percent);
      cell->bar = hl_share (cost, projection->total);
    }
  if (column == HL_PATH_SELF ? node->self_is_estimate : node->is_estimate)
    cell->text = hl_format_mark (HL_MARK_ESTIMATE, cell->text);
}

char *
hl_path_tree_get_note (HlPathTree *tree)
{
  return g_strjoin ("\n",
                    hl_path_tree_is_bottom_up (tree)
                        ? _ ("Self cost at the top, callers below it.")
                        : _ ("Callers at the top, callees below them."),
                    hl_path_tree_get_projection (tree)->n_tree_nodes == 0
                        ? _ ("There are no stacks: figures with ≈ are estimates.")
                        : NULL,
                    NULL);
}

char *
hl_path_rows_describe_negligible (const HlPathRows *rows, const HlProjection *projection)
{
  g_autofree char *count = hl_format_count (rows->n_negligible);
  g_autofree char *share = hl_format_mark (
      HL_MARK_ESTIMATE,
      hl_format_value (projection, hl_cost_scale (1, rows->negligible_cost), TRUE));

  if (rows->n_negligible == 0)
    return NULL;
  /* Translators: a number, then a share of the whole, such as “≈ 2 %”. */
  return g_strdup_printf (ngettext ("%s negligible path is left out, with %s.",
                                    "%s negligible paths are left out, with %s together.",
                                    rows->n_negligible),
                          count, share);
}

char *
hl_path_node_describe (const HlProjection *projection, const HlPathNode *node)
{
  HlCost cost = hl_cost_scale (1, node->cost);
  g_autofree char *about = hl_describe_function (projection, node->function);
  g_autofree char *exact = hl_format_mark (node->is_estimate ? HL_MARK_ESTIMATE : HL_MARK_NONE,
                                           hl_format_cost_long (projection->event, cost));
  g_autofree char *share = hl_format_value (projection, cost, TRUE);
  const char *rest = about + strcspn (about, "\n");
  GString *text = g_string_append_c (g_string_new_len (about, rest - about), '\n');

  g_string_append_printf (text, _ ("On this path: %s (%s)"), exact, share);
  return g_string_free (g_string_append (text, rest), FALSE);
}
