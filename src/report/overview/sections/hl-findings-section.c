/* The findings of all kinds. */
#include <glib/gi18n.h>

#include "report/overview/hl-finding-words.h"
#include "report/overview/hl-overview.h"

static void
fill (HlOverviewSection *section, const HlSummary *summary, GCancellable *cancellable)
{
  g_autoptr (GArray) findings = hl_findings_new (summary->projection, cancellable);

  section->title = _ ("Findings");
  section->placeholder = summary->projection->total > 0
                             ? _ ("Nothing stands out.")
                             : _ ("Nothing has any cost in this event and with these filters.");
  for (guint i = 0; i < findings->len && g_array_index (findings, HlFinding, i).absorbed_by == NULL;
       i++)
    {
      const HlFinding *finding = &g_array_index (findings, HlFinding, i);
      HlOverviewRow row = {
        .kind = HL_OVERVIEW_NOTE,
        .name = g_strdup (finding->title),
        .text = g_strdup (finding->message),
        .remark = hl_finding_describe_gain (finding, summary->projection),
        .trail = hl_finding_describe_chain (finding, summary->projection),
        .advice = g_strdup (finding->advice),
        .icon = finding->kind->icon,
        .link = finding->link,
      };

      hl_overview_section_add (section, &row);
    }
}

const HlSectionKind hl_findings_section = { fill };
