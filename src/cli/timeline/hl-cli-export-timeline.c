#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "charts/timeline/hl-timeline-chart.h"
#include "cli/hl-cli.h"

static HlChart *
create_timeline (HlCli *cli, HlProjection *projection, GError **error)
{
  const HlProfile *profile = projection->profile;
  const HlFilter *filter = &projection->view_options.filter;
  HlSpan span = { filter->from, MIN (filter->to, hl_timeline_get_length (profile)) };
  HlTimelineQuery query = hl_timeline_plan (projection, span, HL_TIMELINE_CHART_BINS);
  g_autoptr (HlTimeline) timeline = NULL;
  g_autoptr (GArray) lanes = NULL;

  if (!hl_timeline_suits (profile) || projection->total == 0)
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                           projection->total == 0
                               ? _ ("Nothing was counted, so there is no timeline")
                               : hl_profile_get_advice (profile, HL_HAS_TIME));
      return NULL;
    }
  query.function = hl_cli_find_function (cli, projection, error);
  if (query.function == HL_NONE)
    return NULL;

  timeline = hl_timeline_new (projection, &query, NULL);
  lanes = hl_timeline_order_lanes (timeline);
  return hl_timeline_chart_new (
      timeline, lanes, timeline->axis == HL_AXIS_TIME ? span : timeline->extent, projection);
}

const HlCliExport hl_cli_timeline_export = {
  .name = "timeline",
  .summary = N_ ("A heat strip for each thread, or the bytes in use, over time or dumps"),
  .create = create_timeline,
};
