/* How self cost divides among own code, libraries and the kernel, unless all is the program's. */
#include <glib/gi18n.h>

#include "report/hl-format.h"
#include "report/overview/hl-overview.h"

static void
fill (HlOverviewSection *section, const HlSummary *summary, GCancellable *cancellable)
{
  const char *formats[HL_N_ORIGINS] = {
    /* Translators: these are parts of a list, and %s is a percentage. */
    _ ("Own code: %s"),
    _ ("Libraries: %s"),
    _ ("Kernel: %s"),
    _ ("Unknown code: %s"),
  };
  GString *text;

  if (summary->origins[HL_ORIGIN_LIBRARY] == 0 && summary->origins[HL_ORIGIN_KERNEL] == 0)
    return;
  text = g_string_new (NULL);
  for (guint i = 0; i < HL_N_ORIGINS; i++)
    if (i == HL_ORIGIN_OWN || summary->origins[i] > 0)
      {
        g_autofree char *share = hl_format_value (summary->projection, summary->origins[i], TRUE);

        g_string_append_printf (g_string_append (text, i > 0 ? "  ·  " : ""), formats[i], share);
      }
  hl_overview_section_add (
      section, &(HlOverviewRow){ HL_OVERVIEW_TEXT, .text = g_string_free (text, FALSE) });
}

const HlSectionKind hl_origins_section = { fill };
