#include "report/overview/hl-overview.h"

#include "hl-config.h"
#include "profile/hl-name-steps.h"
#include "profile/hl-short-names.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"

#define NAME_LENGTH 32

#define DECLARE_SECTION(name) extern const HlSectionKind hl_##name##_section;
#define LIST_SECTION(name) &hl_##name##_section,

HL_FOR_EACH_OF_SECTIONS (DECLARE_SECTION)

static const HlSectionKind *const kinds[] = { HL_FOR_EACH_OF_SECTIONS (LIST_SECTION) };

static void
clear_row (gpointer data)
{
  HlOverviewRow *row = data;

  g_free (row->name);
  g_free (row->short_name);
  g_free (row->remark);
  g_free (row->text);
  g_free (row->trail);
  g_free (row->advice);
  g_free (row->value);
  g_free (row->percent);
  g_free (row->tooltip);
}

HlOverview *
hl_overview_new (HlProjection *projection, guint32 n_table_rows, GCancellable *cancellable)
{
  const HlProfile *profile = projection->profile;
  HlOverview *self = g_malloc0 (sizeof *self + G_N_ELEMENTS (kinds) * sizeof (HlOverviewSection));

  self->summary = hl_summary_new (projection, n_table_rows, cancellable);
  self->title = profile->command != NULL ? profile->command : profile->name;
  self->subtitle = profile->title;
  self->n_sections = G_N_ELEMENTS (kinds);
  for (guint i = 0; i < self->n_sections; i++)
    {
      self->sections[i].rows = g_array_new (FALSE, FALSE, sizeof (HlOverviewRow));
      g_array_set_clear_func (self->sections[i].rows, clear_row);
      kinds[i]->fill (&self->sections[i], self->summary, cancellable);
    }
  return self;
}

void
hl_overview_free (HlOverview *self)
{
  for (guint i = 0; i < self->n_sections; i++)
    g_array_unref (self->sections[i].rows);
  hl_summary_free (self->summary);
  g_free (self);
}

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
