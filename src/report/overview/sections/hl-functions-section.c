/* The functions with most self cost. */
#include <glib/gi18n.h>

#include "report/hl-format.h"
#include "report/overview/hl-overview.h"

/* The object that tells FUNCTION from a namesake among the top rows; NULL without one. */
static const char *
tell_from_namesake (const HlSummary *summary, const HlFunction *function)
{
  for (guint i = 0; i < MIN (summary->functions->len, HL_OVERVIEW_BARS); i++)
    {
      const HlFunction *other
          = &summary->projection->functions[g_array_index (summary->functions, guint32, i)];

      if (other->object != function->object && g_str_equal (other->name, function->name))
        return hl_path_get_base (function->object);
    }
  return NULL;
}

static void
fill (HlOverviewSection *section, const HlSummary *summary, GCancellable *cancellable)
{
  const HlProjection *projection = summary->projection;

  section->title = projection->event->meaning == HL_MEANING_ALLOCATED_BY_CLASS
                       ? _ ("Top Allocated Classes")
                   : hl_event_is_memory (projection->event) ? _ ("Top Allocating Functions")
                                                            : _ ("Top Functions by Self Cost");
  section->table_functions = summary->functions;
  section->is_column = TRUE;
  for (guint i = 0; i < MIN (summary->functions->len, HL_OVERVIEW_BARS); i++)
    {
      guint32 function = g_array_index (summary->functions, guint32, i);
      HlOverviewRow row = hl_overview_row_for_function (projection, function);

      row.text = g_strdup (tell_from_namesake (summary, &projection->functions[function]));
      row.value = hl_format_self (projection, function, FALSE);
      row.percent = hl_format_self (projection, function, TRUE);
      row.bar = hl_share (projection->self[function], projection->total);
      hl_overview_section_add (section, &row);
    }
}

const HlSectionKind hl_functions_section = { fill };
