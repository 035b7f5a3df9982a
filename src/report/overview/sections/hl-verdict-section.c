/* When comparing: the verdict on the total, and on each event that matters. */
#include <glib/gi18n.h>

#include "report/compare/hl-verdict-words.h"
#include "report/overview/hl-overview.h"

static void
fill (HlOverviewSection *section, const HlSummary *summary, GCancellable *cancellable)
{
  const HlProjection *projection = summary->projection;
  g_autoptr (GArray) totals = NULL;
  HlVerdictWords words;

  if (projection->base == NULL)
    return;
  totals = hl_projection_compare_totals (projection, cancellable);
  hl_verdict_words_init (&words, projection, totals);
  hl_overview_section_add (
      section, &(HlOverviewRow){ HL_OVERVIEW_HEADLINE, .text = g_steal_pointer (&words.headline) });
  for (guint i = 0; i < words.rows->len; i++)
    {
      const HlVerdictRow *total = &g_array_index (words.rows, HlVerdictRow, i);
      HlOverviewRow row = {
        .kind = HL_OVERVIEW_CHANGE,
        .name = g_strdup (total->name),
        .remark = g_strdup (total->verdict),
        .text = g_strconcat (total->before, " → ", total->after, NULL),
        .value = g_strdup (total->change),
        .bar = total->level,
      };

      if (total->event != HL_NONE && total->event != projection->view_options.event)
        row.link = hl_link_to_event (total->event);
      hl_overview_section_add (section, &row);
    }
  if (words.method != NULL)
    hl_overview_section_add (
        section, &(HlOverviewRow){ HL_OVERVIEW_HINT, .text = g_steal_pointer (&words.method),
                                   .name = g_strdup (_ ("Record Five Runs")),
                                   .action = words.wants_repeats ? "win.record-repeats" : NULL });
  hl_verdict_words_clear (&words);
}

const HlSectionKind hl_verdict_section = { fill };
