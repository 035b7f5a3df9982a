/* The lines with most of the shown event, if that is one of memory. */
#include <glib/gi18n.h>

#include "analysis/overview/hl-memory-table.h"
#include "report/hl-site-name.h"
#include "report/overview/hl-overview.h"

static const char *
get_title (HlMeaning meaning)
{
  switch (meaning)
    {
    case HL_MEANING_PEAK:
      return _ ("Lines That Hold the Peak");
    case HL_MEANING_LIVE:
      return _ ("Lines That Hold Most");
    case HL_MEANING_LEAKED:
      return _ ("Lines That Leak Most");
    default:
      return _ ("Top Allocating Lines");
    }
}

static void
fill (HlOverviewSection *section, const HlSummary *summary, GCancellable *cancellable)
{
  const HlProjection *projection = summary->projection;
  HlMeaning meaning = projection->event->meaning;
  g_autoptr (GArray) rows = NULL;

  if (!hl_event_is_memory (projection->event) || !hl_profile_has (projection->profile, HL_HAS_LINES)
      || hl_profile_has_caveat (projection->profile, HL_CAVEAT_FIRST_LINES))
    return;
  rows = hl_memory_table_new (projection, meaning, cancellable);
  section->title = get_title (meaning);
  section->is_column = TRUE;
  for (guint i = 0; i < MIN (rows->len, HL_OVERVIEW_BARS); i++)
    {
      const HlMemoryRow *each = &g_array_index (rows, HlMemoryRow, i);
      g_autofree char *line = hl_site_name_line (projection, &each->site);
      g_autofree char *function = hl_site_name_function (projection, &each->site);
      g_autofree char *whole = hl_site_name (projection, &each->site);
      HlOverviewRow row = hl_overview_row_for_cost (projection, line ?: function, whole,
                                                    hl_memory_row_get (each, meaning));

      row.remark = line != NULL ? g_steal_pointer (&function) : NULL;
      row.link = hl_link_to_code (each->site.function, &each->site.place);
      hl_overview_section_add (section, &row);
    }
}

const HlSectionKind hl_memory_section = { fill };
