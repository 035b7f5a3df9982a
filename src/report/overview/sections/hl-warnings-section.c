/* The first few warnings from reading the profile. */
#include <glib/gi18n.h>

#include "report/hl-describe.h"
#include "report/overview/hl-overview.h"

#define MOST_WARNINGS 4

static void
fill (HlOverviewSection *section, const HlSummary *summary, GCancellable *cancellable)
{
  const HlProfile *profile = summary->projection->profile;

  section->title = _ ("Warnings");
  section->is_window_only = TRUE;
  for (guint i = 0; i < MOST_WARNINGS && profile->warnings[i] != NULL; i++)
    {
      const char *text = hl_describe_warning (profile, profile->warnings[i]);

      hl_overview_section_add (section,
                               &(HlOverviewRow){ HL_OVERVIEW_NOTE, .text = g_strdup (text) });
    }
}

const HlSectionKind hl_warnings_section = { fill };
