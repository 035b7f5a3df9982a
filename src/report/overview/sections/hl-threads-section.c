/* The threads with most cost, if there are several. */
#include <glib/gi18n.h>

#include "base/hl-locale.h"
#include "report/overview/hl-overview.h"

static void
fill (HlOverviewSection *section, const HlSummary *summary, GCancellable *cancellable)
{
  const HlProjection *projection = summary->projection;

  if (summary->threads->len < 2)
    return;
  section->title = _ ("Busiest Threads");
  section->is_column = TRUE;
  for (guint i = 0; i < MIN (summary->threads->len, HL_OVERVIEW_BARS); i++)
    {
      guint32 thread = g_array_index (summary->threads, guint32, i);
      g_autofree char *name = hl_locale_translate_name (projection->profile->threads[thread].name);
      HlOverviewRow row
          = hl_overview_row_for_cost (projection, name, name, summary->thread_totals[thread]);

      row.link = hl_link_to_thread (thread);
      hl_overview_section_add (section, &row);
    }
}

const HlSectionKind hl_threads_section = { fill };
