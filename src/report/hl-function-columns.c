#include "report/hl-function-columns.h"

#include <glib/gi18n.h>

#include "analysis/compare/hl-comparison.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "report/hl-cells.h"
#include "base/hl-text.h"
#include "profile/hl-short-names.h"

void
hl_function_columns_list (const HlFunctionRows *rows, gboolean total_change, HlTableColumn *columns)
{
  const HlProfile *profile = rows->projection->profile;
  gboolean has_calls = hl_profile_has (profile, HL_HAS_CALLS);

  *columns++ = (HlTableColumn){ HL_ORDER_NAME, _ ("Function"), 0 };
  if (rows->projection->base != NULL)
    {
      *columns++ = (HlTableColumn){ HL_ORDER_BASE_SELF, _ ("Before"), HL_COUNT_DIGITS };
      *columns++ = (HlTableColumn){ HL_ORDER_SELF, _ ("After"), HL_COUNT_DIGITS };
      *columns++ = (HlTableColumn){ HL_ORDER_SELF_CHANGE, _ ("Change"), HL_COST_DIGITS };
      if (has_calls && total_change)
        /* Translators: a narrow column: the change of a function's cost with all that it calls. */
        *columns++ = (HlTableColumn){ HL_ORDER_INCLUSIVE_CHANGE, _ ("Δ Total"), HL_COST_DIGITS };
    }
  else
    {
      /* Translators: a narrow column: a function's cost without what it calls. */
      *columns++ = (HlTableColumn){ HL_ORDER_SELF, _ ("Self"), HL_COST_DIGITS };
      if (has_calls)
        /* Translators: a narrow column: a function's cost with all that it calls. */
        *columns++ = (HlTableColumn){ HL_ORDER_INCLUSIVE, _ ("Total"), HL_COST_DIGITS };
      if (hl_profile_counts_calls (profile) && rows->query.ratio == HL_NONE)
        *columns++ = (HlTableColumn){ HL_ORDER_CALLED, _ ("Calls"), HL_COUNT_DIGITS };
    }
  if (rows->query.ratio != HL_NONE)
    *columns++ = (HlTableColumn){ HL_RATIO_COLUMN, profile->events[rows->query.ratio].name,
                                  HL_COST_DIGITS };
  *columns = (HlTableColumn){ 0 };
}

static const char *
get_group_title (const HlFunctionRows *rows, const HlFunctionGroup *group)
{
  if (group->name != NULL)
    return group->name;
  return rows->query.grouping == HL_GROUP_CLASS  ? _ ("No class")
         : rows->query.grouping == HL_GROUP_FILE ? _ ("Unknown file")
                                                 : _ ("Unknown object");
}

static void
set_ratio (HlCellContent *cell, const HlFunctionRows *rows, HlCost numerator, HlCost denominator)
{
  const HlProfile *profile = rows->projection->profile;

  hl_cell_set_ratio (cell, profile, &profile->events[rows->query.ratio], numerator, denominator);
}

/* Runs are compared by their means. */
static char *
format_mean (const HlProjection *projection, HlCost sum)
{
  return hl_format_value (projection, hl_projection_get_mean (projection, sum), FALSE);
}

static void
set_change (HlCellContent *cell,
            const HlFunctionRows *rows,
            double change,
            gboolean is_news,
            gboolean percent)
{
  hl_cell_set_change (cell, rows->projection, change, is_news, rows->largest_change, percent);
  if (!percent && rows->projection->n_runs > 1)
    {
      g_free (cell->text);
      cell->text = hl_format_change (rows->projection, change / rows->projection->n_runs, FALSE);
    }
}

static void
fill_group (const HlFunctionRows *rows,
            const HlFunctionGroup *group,
            guint column,
            gboolean percent,
            HlCellContent *cell)
{
  const HlProjection *projection = rows->projection;
  const char *title = get_group_title (rows, group);

  switch (column)
    {
    case HL_ORDER_NAME:
      cell->text = g_strdup (rows->query.grouping == HL_GROUP_CLASS
                                 ? title
                                 : hl_profile_get_short_path (rows->projection->profile, title));
      cell->detail = hl_format_count (group->count);
      cell->is_bold = TRUE;
      cell->keeps_end = rows->query.grouping == HL_GROUP_CLASS;
      break;
    case HL_ORDER_SELF:
      cell->text = projection->base == NULL ? hl_format_value (projection, group->self, percent)
                                            : format_mean (projection, group->self);
      cell->bar = projection->base == NULL ? hl_share (group->self, projection->total) : 0;
      break;
    case HL_ORDER_BASE_SELF:
      cell->text = format_mean (projection, group->base_self);
      break;
    case HL_ORDER_SELF_CHANGE:
      set_change (
          cell, rows, hl_cost_subtract (group->self, group->base_self),
          hl_projection_is_scaled_news (projection, (double)group->self, (double)group->base_self),
          percent);
      break;
    case HL_RATIO_COLUMN:
      set_ratio (cell, rows, group->numerator, group->denominator);
      break;
    default:
      break;
    }
}

/* Shares of two totals cannot be compared, so both sides are given as costs. */
static void
fill_side (const HlProjection *now, guint8 flags, HlCost cost, HlCellContent *cell)
{
  if ((flags & HL_FUNCTION_PRESENT) == 0 && cost == 0)
    hl_cell_set_dash (cell);
  else
    cell->text = format_mean (now, cost);
  if ((flags & HL_FUNCTION_ESTIMATED) != 0)
    cell->text = hl_format_mark (HL_MARK_ESTIMATE, cell->text);
}

static void
fill_comparison (
    const HlFunctionRows *rows, guint32 f, guint column, gboolean percent, HlCellContent *cell)
{
  const HlProjection *now = rows->projection;
  const HlProjection *base = now->base;
  const HlComparison *comparison = now->comparison;
  guint8 flags = now->flags[f] | base->flags[f];

  if (column == HL_ORDER_SELF)
    fill_side (now, now->flags[f], comparison->after[f], cell);
  else if (column == HL_ORDER_BASE_SELF)
    fill_side (now, base->flags[f], comparison->before[f], cell);
  else if (column == HL_ORDER_SELF_CHANGE)
    set_change (cell, rows, hl_comparison_get_change (comparison, f), comparison->is_news[f],
                percent);
  else
    set_change (cell, rows, hl_projection_get_change (now, now->inclusive[f], base->inclusive[f]),
                hl_projection_is_news (now, now->inclusive[f], base->inclusive[f]), percent);

  if (cell->is_change && !cell->is_dim
      && (flags
          & (HL_FUNCTION_ESTIMATED
             | (column == HL_ORDER_INCLUSIVE_CHANGE ? HL_FUNCTION_LOWER_BOUND : 0)))
             != 0)
    cell->text = hl_format_mark (HL_MARK_ESTIMATE, cell->text);
}

void
hl_function_columns_fill (const HlFunctionRows *rows,
                          gboolean percent,
                          gboolean short_names,
                          guint32 row,
                          guint column,
                          HlCellContent *cell)
{
  const HlProjection *projection = rows->projection;
  const HlFunctionGroup *group = hl_function_rows_get_group (rows, row);

  if (group != NULL)
    fill_group (rows, group, column, percent, cell);
  else if (column == HL_ORDER_NAME)
    {
      hl_cell_set_function (cell, projection, row, short_names);
      if (rows->query.grouping != HL_GROUP_NONE)
        {
          cell->depth = 1;
          g_clear_pointer (&cell->detail, g_free);
        }
    }
  else if (column == HL_RATIO_COLUMN)
    set_ratio (cell, rows, rows->numerator->self[row], rows->denominator->self[row]);
  else if (projection->base != NULL)
    fill_comparison (rows, row, column, percent, cell);
  else if (column == HL_ORDER_CALLED)
    hl_cell_set_count (cell, projection->called[row]);
  else
    {
      gboolean is_self = column == HL_ORDER_SELF;

      cell->text = (is_self ? hl_format_self : hl_format_inclusive) (projection, row, percent);
      cell->bar
          = hl_share ((is_self ? projection->self : projection->inclusive)[row], projection->total);
    }
}

char *
hl_function_columns_describe (const HlFunctionRows *rows, guint32 row)
{
  const HlFunctionGroup *group = hl_function_rows_get_group (rows, row);
  g_autofree char *count = NULL;
  g_autofree char *cost = NULL;
  g_autofree char *figures = NULL;

  if (group == NULL)
    return hl_describe_function (rows->projection, row);
  count = hl_format_count (group->count);
  cost = hl_format_cost_long (rows->projection->event, group->self);
  /* Translators: a number of functions, then what they cost together. */
  figures = g_strdup_printf (ngettext ("%s function: %s", "%s functions: %s", group->count), count,
                             cost);
  return g_strjoin ("\n", get_group_title (rows, group), figures, NULL);
}
