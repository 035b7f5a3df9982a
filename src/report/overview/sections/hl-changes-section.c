/* When comparing: the change of the total, and the lines and functions that changed most. */
#include <glib/gi18n.h>
#include <math.h>

#include "analysis/compare/hl-line-changes.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "report/overview/hl-overview.h"

static char *
describe_line (const HlProjection *projection, const HlChangedLine *line)
{
  g_autofree char *place
      = g_strdup_printf ("%s:%u", hl_path_get_base (line->place.file), line->place.line);
  g_autofree char *before = hl_format_cost_compact (
      projection->event, (double)hl_projection_scale_base (projection, line->before));
  g_autofree char *after = hl_format_cost_compact (projection->event, (double)line->after);
  g_autofree char *change = hl_format_change (
      projection, hl_projection_get_change (projection, line->after, line->before), TRUE);

  /* Translators: a source line, two costs, and a signed percentage. */
  return g_strdup_printf (_ ("%s went from %s to %s with its calls: %s of the older total."), place,
                          before, after, change);
}

static void
add_lines (HlOverviewSection *section, HlProjection *projection, GCancellable *cancellable)
{
  g_autoptr (GArray) lines = hl_changed_lines_new (projection, cancellable);

  for (guint i = 0; i < lines->len; i++)
    {
      const HlChangedLine *line = &g_array_index (lines, HlChangedLine, i);
      gboolean is_cheaper = hl_projection_get_change (projection, line->after, line->before) < 0;
      HlOverviewRow row = {
        .kind = HL_OVERVIEW_NOTE,
        .name = g_strdup (is_cheaper ? _ ("Cheaper line") : _ ("Costlier line")),
        .text = describe_line (projection, line),
        .icon = "source",
        .link = hl_link_to_code (line->function, &line->place),
      };

      hl_overview_section_add (section, &row);
    }
}

static char *
format_side (const HlProjection *side, guint32 function, HlCost cost)
{
  return hl_format_mark (hl_mark_for_self (side->flags[function]),
                         hl_format_value (side, cost, FALSE));
}

static void
add_functions (HlOverviewSection *section, const HlProjection *projection, const GArray *changes)
{
  double largest = 0;

  for (guint i = 0; i < MIN (changes->len, HL_OVERVIEW_BARS); i++)
    {
      guint32 function = g_array_index (changes, guint32, i);
      double change = hl_projection_get_change (projection, projection->self[function],
                                                projection->base->self[function]);
      g_autofree char *before
          = format_side (projection->base, function,
                         hl_projection_scale_base (projection, projection->base->self[function]));
      g_autofree char *after = format_side (projection, function, projection->self[function]);
      HlOverviewRow row = hl_overview_row_for_function (projection, function);

      largest = MAX (largest, fabs (change));
      row.kind = HL_OVERVIEW_CHANGE;
      row.text = g_strconcat (before, " → ", after, NULL);
      row.value = hl_format_change (projection, change, FALSE);
      row.percent = hl_format_change (projection, change, TRUE);
      row.bar = change / largest;
      hl_overview_section_add (section, &row);
    }
}

static void
fill (HlOverviewSection *section, const HlSummary *summary, GCancellable *cancellable)
{
  HlProjection *projection = summary->projection;

  if (projection->base == NULL)
    return;
  section->title = _ ("Since the Older Run");
  section->table_title = _ ("Largest Changes of Self Cost");
  section->table_functions = summary->changes;
  hl_overview_section_add (
      section, &(HlOverviewRow){ HL_OVERVIEW_TEXT, .text = hl_describe_total_change (projection) });
  add_lines (section, projection, cancellable);
  add_functions (section, projection, summary->changes);
}

const HlSectionKind hl_changes_section = { fill };
