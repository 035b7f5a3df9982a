/* What sections fill themselves with. */

#include "report/overview/hl-overview.h"

#include "profile/hl-name-steps.h"
#include "profile/hl-short-names.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"

#define NAME_LENGTH 32

void
hl_overview_section_add (HlOverviewSection *self, const HlOverviewRow *row)
{
  g_array_append_vals (self->rows, row, 1);
}

HlOverviewRow
hl_overview_row_for_cost (const HlProjection *projection,
                          const char *name,
                          const char *description,
                          HlCost cost)
{
  g_autofree char *exact = hl_format_cost_long (projection->event, cost);

  return (HlOverviewRow){
    .kind = HL_OVERVIEW_BAR,
    .name = g_strdup (name),
    .value = hl_format_value (projection, cost, FALSE),
    .percent = hl_format_value (projection, cost, TRUE),
    .bar = hl_share (cost, projection->total),
    .tooltip = g_strjoin ("\n", description, exact, NULL),
  };
}

HlOverviewRow
hl_overview_row_for_function (const HlProjection *projection, guint32 function)
{
  g_autofree char *name = hl_function_get_short_name (&projection->functions[function]);

  return (HlOverviewRow){
    .kind = HL_OVERVIEW_BAR,
    .name = g_strdup (projection->functions[function].name),
    .short_name = hl_name_step_down_to (name, NAME_LENGTH),
    .tooltip = hl_describe_function (projection, function),
    .link = hl_link_to_code (function, NULL),
  };
}
