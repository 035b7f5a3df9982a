#include "report/overview/hl-memory-findings.h"

#include "analysis/overview/hl-call-chain.h"
#include "report/hl-format.h"
#include "report/hl-site-name.h"

#define LEAST_SHARE 0.10
#define MOST_FINDINGS 3
/* How much a finding counts if another event of memory is shown, or one of time. */
#define OTHER_EVENT_WEIGHT 0.5
#define OTHER_SUBJECT_WEIGHT 0.05

char *
hl_memory_case_format (const HlMemoryCase *self, HlMeaning meaning)
{
  const HlProfile *profile = self->projection->profile;
  const HlEvent *event = &profile->events[hl_projection_find_meaning (self->projection, meaning)];

  return hl_format_mark (hl_profile_is_sampled (profile) ? HL_MARK_ESTIMATE : HL_MARK_NONE,
                         hl_format_cost (event, hl_memory_row_get (self->row, meaning)));
}

static gboolean
add_finding (const HlProjection *shown,
             const HlProjection *projection,
             const HlMemoryRow *row,
             HlMemoryJudge judge,
             GArray *findings)
{
  HlMeaning meaning = projection->event->meaning;
  HlFinding finding
      = hl_finding_make (projection, row->site.function, hl_memory_row_get (row, meaning));
  g_autofree char *site = hl_site_name (projection, &row->site);
  g_autofree char *cost = hl_memory_case_format (&(HlMemoryCase){ projection, row }, meaning);
  g_autofree char *share = hl_format_value (projection, finding.cost, TRUE);

  if (!row->site.is_own || !judge (&(HlMemoryCase){ projection, row, site, cost, share }, &finding))
    return FALSE;
  finding.place = row->site.place;
  finding.chain = hl_call_chain_new (projection, finding.function);
  finding.link = hl_link_to_code (finding.function, &finding.place);
  if (shown->event->meaning != meaning)
    {
      finding.link.event = finding.event;
      finding.importance
          *= hl_event_is_memory (shown->event) ? OTHER_EVENT_WEIGHT : OTHER_SUBJECT_WEIGHT;
    }
  g_array_append_val (findings, finding);
  return TRUE;
}

void
hl_memory_findings_add (const HlProjection *projection,
                        HlMeaning meaning,
                        HlMemoryJudge judge,
                        GArray *findings,
                        GCancellable *cancellable)
{
  guint32 event = hl_projection_find_meaning (projection, meaning);
  guint most = hl_event_is_memory (projection->event) ? MOST_FINDINGS : 1;
  g_autoptr (HlProjection) derived = NULL;
  g_autoptr (GArray) rows = NULL;

  if (event == HL_NONE)
    return;
  derived = event == projection->view_options.event
                ? hl_projection_ref ((HlProjection *)projection)
                : hl_projection_derive (projection, event, NULL, cancellable);
  if (derived == NULL)
    return;
  rows = hl_memory_table_new (derived, meaning, cancellable);
  for (guint i = 0, n_found = 0; i < rows->len && n_found < most; i++)
    {
      const HlMemoryRow *row = &g_array_index (rows, HlMemoryRow, i);

      if (hl_share (hl_memory_row_get (row, meaning), derived->total) < LEAST_SHARE)
        break;
      n_found += add_finding (projection, derived, row, judge, findings) ? 1 : 0;
    }
}
