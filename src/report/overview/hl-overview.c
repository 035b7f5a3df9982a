#include "report/overview/hl-overview.h"

#include "hl-config.h"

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
