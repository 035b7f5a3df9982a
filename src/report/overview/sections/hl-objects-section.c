/* The programs and libraries with most self cost. */
#include <glib/gi18n.h>

#include "base/hl-text.h"
#include "report/overview/hl-overview.h"

static void
fill (HlOverviewSection *section, const HlSummary *summary, GCancellable *cancellable)
{
  section->title = _ ("Top Objects");
  section->is_column = TRUE;
  for (guint i = 0; i < MIN (summary->objects->len, HL_OVERVIEW_BARS); i++)
    {
      const HlObjectCost *object = &g_array_index (summary->objects, HlObjectCost, i);
      const char *path = object->object != NULL ? object->object : _ ("Unknown object");
      HlOverviewRow row;

      if (object->object == NULL && summary->objects->len == 1)
        return;
      row = hl_overview_row_for_cost (summary->projection, hl_path_get_base (path), path,
                                      object->self);
      row.link = hl_link_to_code (object->hottest, NULL);
      hl_overview_section_add (section, &row);
    }
}

const HlSectionKind hl_objects_section = { fill };
