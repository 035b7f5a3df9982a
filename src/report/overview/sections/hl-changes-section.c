/* When comparing: the lines and functions whose change is news, and why they changed. */
#include <glib/gi18n.h>
#include <math.h>

#include "report/compare/hl-change-reasons.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "report/overview/hl-overview.h"

static void
add_reasons (HlOverviewSection *section, const HlProjection *projection, GCancellable *cancellable)
{
  g_autoptr (GArray) lines = hl_changed_lines_new (projection, cancellable);
  g_autoptr (GArray) reasons = hl_change_reasons_new (projection, lines, cancellable);

  for (guint i = 0; i < reasons->len; i++)
    {
      HlChangeReason *reason = &g_array_index (reasons, HlChangeReason, i);
      HlOverviewRow row = {
        .kind = HL_OVERVIEW_NOTE,
        .name = g_strdup (reason->title),
        .text = g_steal_pointer (&reason->text),
        .icon = "source",
        .link = hl_link_to_code (reason->function, reason->place.line > 0 ? &reason->place : NULL),
      };

      hl_overview_section_add (section, &row);
    }
}

static char *
format_side (const HlProjection *projection, HlFunctionFlags flags, HlCost cost)
{
  return hl_format_mark (
      hl_mark_for_self (flags),
      hl_format_value (projection, hl_projection_get_mean (projection, cost), FALSE));
}

static char *
remark_on (const HlProjection *projection, guint32 function)
{
  const HlComparison *comparison = projection->comparison;
  g_autofree char *exponent = hl_format_exponent (hl_projection_get_exponent (
      projection, comparison->before[function], comparison->after[function]));

  /* Translators: how a cost grows with the input: 1 is linear and 2 quadratic. */
  return exponent != NULL ? g_strdup_printf (_ ("exponent %s"), exponent)
                          : g_strdup (hl_describe_presence (projection, function));
}

static void
add_functions (HlOverviewSection *section, const HlProjection *projection, const GArray *changes)
{
  const HlComparison *comparison = projection->comparison;
  double largest = 0;

  for (guint i = 0; i < MIN (changes->len, HL_OVERVIEW_BARS); i++)
    {
      guint32 f = g_array_index (changes, guint32, i);
      double change = hl_comparison_get_change (comparison, f);
      g_autofree char *before
          = format_side (projection, projection->base->flags[f], comparison->before[f]);
      g_autofree char *after = format_side (projection, projection->flags[f], comparison->after[f]);
      HlOverviewRow row;

      if (g_str_equal (before, after))
        continue;
      largest = MAX (largest, fabs (change));
      row = hl_overview_row_for_function (projection, f);
      row.kind = HL_OVERVIEW_CHANGE;
      row.remark = remark_on (projection, f);
      row.text = g_strconcat (before, " → ", after, NULL);
      row.value = hl_format_change (projection, change / projection->n_runs, FALSE);
      row.percent = hl_format_change (projection, change, TRUE);
      row.bar = hl_projection_get_change_level (projection, change, largest);
      hl_overview_section_add (section, &row);
    }
}

static void
fill (HlOverviewSection *section, const HlSummary *summary, GCancellable *cancellable)
{
  HlProjection *projection = summary->projection;

  if (projection->base == NULL)
    return;
  section->title = _ ("What Changed");
  section->placeholder = projection->comparison->margin > 0
                             ? _ ("No function’s own cost changed by more than noise can explain.")
                             /* xgettext:no-c-format */
                             : _ ("No function changed by as much as 0.1 % of the total.");
  if (summary->changes->len > 0)
    section->table_functions = summary->changes;
  add_reasons (section, projection, cancellable);
  add_functions (section, projection, summary->changes);
}

const HlSectionKind hl_changes_section = { fill };
