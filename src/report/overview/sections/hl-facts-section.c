/* The totals of a few events, the duration, and how many functions and threads there are. */
#include <glib/gi18n.h>

#include "analysis/hl-totals.h"
#include "report/hl-format.h"
#include "report/overview/hl-overview.h"

#define MOST_EVENTS 3
#define MOST_MEMORY_EVENTS 5

/* Takes VALUE and TOOLTIP. */
static void
add_fact (HlOverviewSection *section, char *value, const char *name, char *tooltip)
{
  hl_overview_section_add (section, &(HlOverviewRow){ HL_OVERVIEW_FACT, .name = g_strdup (name),
                                                      .value = value, .tooltip = tooltip });
}

static void
add_event (HlOverviewSection *section, const HlSummary *summary, guint32 index)
{
  const HlEvent *event = &summary->projection->profile->events[index];
  HlCost total = summary->event_totals[index];

  add_fact (section, hl_format_cost_compact (event, (double)total), hl_event_get_label (event),
            hl_format_cost_long (event, total));
}

/* As bytes allocated by class do those by stack. */
static gboolean
repeats_event (const HlSummary *summary, guint32 event)
{
  const HlEvent *events = summary->projection->profile->events;

  return event > 0 && events[event].meaning == HL_MEANING_ALLOCATED_BY_CLASS
         && summary->event_totals[event] == summary->event_totals[event - 1];
}

static void
fill (HlOverviewSection *section, const HlSummary *summary, GCancellable *cancellable)
{
  const HlProfile *profile = summary->projection->profile;
  guint32 chosen = summary->projection->view_options.event;
  gboolean is_memory = hl_event_is_memory (summary->projection->event);
  guint n_events = 1, most = is_memory ? MOST_MEMORY_EVENTS : MOST_EVENTS;

  add_event (section, summary, chosen);
  for (guint32 event = 0; event < profile->n_recorded && n_events < most; event++)
    if (event != chosen && summary->event_totals[event] > 0 && !repeats_event (summary, event))
      {
        add_event (section, summary, event);
        n_events++;
      }
  if (hl_profile_has_true_times (profile))
    add_fact (section,
              hl_format_duration ((double)hl_projection_get_duration (summary->projection)),
              _ ("Duration"), NULL);
  if (summary->n_functions > 1 && !is_memory)
    add_fact (section, hl_format_count (summary->n_functions), _ ("Functions"), NULL);
  if (summary->threads->len > 1)
    add_fact (section, hl_format_count (summary->threads->len), _ ("Threads"), NULL);
}

const HlSectionKind hl_facts_section = { fill };
