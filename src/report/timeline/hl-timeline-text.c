#include "report/timeline/hl-timeline-text.h"

#include <glib/gi18n.h>

#include "base/hl-text.h"
#include "report/hl-format.h"
#include "report/hl-site-name.h"
#include "profile/hl-short-names.h"
#include "base/hl-locale.h"

#define SHARE_WIDTH 6
#define FIGURE_SPACE "\u2007"

const char *
hl_timeline_get_axis_title (const HlTimeline *timeline)
{
  if (timeline->clock != HL_CLOCK_TIME)
    return timeline->clock == HL_CLOCK_BYTES ? _ ("Bytes allocated and freed") : _ ("Instructions");
  if (timeline->axis == HL_AXIS_TIME)
    return _ ("Time");
  if (timeline->axis == HL_AXIS_BLOCKS)
    return _ ("Basic blocks");
  /* Translators: a dump is one of several profiles written during a run. */
  return _ ("Dump");
}

char *
hl_format_axis_position (gboolean is_time, guint64 end, guint64 position, guint64 step)
{
  static const char *const time_units[] = { "ns", "µs", "ms", "s", NULL };
  static const char *const count_units[] = { "", "k", "M", "G", "T", NULL };
  const char *const *unit = is_time ? time_units : count_units;
  guint64 size = 1;
  int decimals = 0;

  if (position == 0 && !is_time)
    return hl_format_count (0);

  /* One unit serves the whole axis, unless that would take more than three decimals. */
  for (; unit[1] != NULL && end / size >= 2000; unit++)
    size *= 1000;
  for (guint64 digit = size; step % digit != 0; digit /= 10)
    decimals++;
  for (; decimals > 3 && position < size; decimals -= 3, unit--)
    size /= 1000;

  return g_strchomp (
      g_strdup_printf ("%'.*f %s", decimals, (double)position / (double)size, *unit));
}

char *
hl_timeline_format_position (const HlTimeline *timeline, guint64 position, guint64 step)
{
  return hl_format_axis_position (timeline->axis == HL_AXIS_TIME
                                      && timeline->clock == HL_CLOCK_TIME,
                                  timeline->extent.end, position, step);
}

char *
hl_timeline_describe_bins (const HlTimeline *timeline, guint32 first, guint32 last)
{
  guint64 start = hl_timeline_get_bin_span (timeline, first).start;
  guint64 end = hl_timeline_get_bin_span (timeline, last).end;
  guint64 step = timeline->query.bin_width;
  gboolean has_time = timeline->axis == HL_AXIS_TIME;
  g_autofree char *from
      = has_time ? hl_timeline_format_position (timeline, start, step) : hl_format_count (start);
  g_autofree char *to
      = has_time ? hl_timeline_format_position (timeline, end, step) : hl_format_count (end);

  if (has_time)
    return g_strdup_printf ("%s – %s", from, to);
  if (timeline->axis == HL_AXIS_DUMPS)
    return first == last ? g_strdup_printf (_ ("Dump %u"), first + 1)
                         : g_strdup_printf (_ ("Dumps %u – %u"), first + 1, last + 1);
  if (first == last)
    return g_strdup_printf (_ ("Dump %u, basic blocks %s – %s"), first + 1, from, to);
  return g_strdup_printf (_ ("Dumps %u – %u, basic blocks %s – %s"), first + 1, last + 1, from, to);
}

char *
hl_timeline_describe_running (const HlTimeline *timeline)
{
  /* Translators: labels a line that shows how many threads run. Keep it short. */
  return g_strdup_printf (_ ("running: 0–%u"), timeline->most_running);
}

const char *
hl_timeline_name_state (HlThreadState state)
{
  /* Translators: what a thread does. */
  return state == HL_STATE_RUNNING   ? _ ("running")
         : state == HL_STATE_BLOCKED ? _ ("blocked")
                                     : _ ("preempted");
}

static void
add_states (GString *text, const guint64 *times)
{
  guint64 sum = times[HL_STATE_RUNNING] + times[HL_STATE_BLOCKED] + times[HL_STATE_PREEMPTED];
  const char *separator = "\n";

  for (HlThreadState state = HL_STATE_RUNNING; state < HL_N_STATES; state++)
    if (times[state] > 0)
      {
        g_autofree char *share = hl_format_share (hl_share (times[state], sum));

        g_string_append_printf (text, "%s%s %s", separator, share, hl_timeline_name_state (state));
        separator = " · ";
      }
}

static void
add_function (GString *text, const HlFunction *function, HlCost cost, HlCost whole)
{
  g_autofree char *share = hl_format_share (hl_share (cost, whole));
  g_autofree char *name = hl_function_get_short_name (function);

  g_string_append_c (text, '\n');
  for (glong i = g_utf8_strlen (share, -1); i < SHARE_WIDTH; i++)
    g_string_append (text, FIGURE_SPACE);
  g_string_append_printf (text, "%s   ", share);
  hl_text_append_printable (text, name);
}

static char *
describe_live_bytes (const HlTimeline *timeline, guint32 index, const char *when)
{
  const HlProjection *projection = timeline->projection;
  const HlLiveBin *bin = &timeline->live->bins[index];
  g_autofree char *total = hl_format_cost_long (projection->event, bin->total);
  GString *text = g_string_append_c (g_string_new (when), '\n');

  /* Translators: a size */
  g_string_append_printf (text, _ ("At most %s in use"), total);
  if (!bin->has_stacks && bin->total > 0)
    g_string_append_printf (text, "\n%s", _ ("This snapshot has no stacks"));
  for (guint i = 0; i < timeline->live->n_sites; i++)
    if (bin->sites[i] > 0)
      {
        g_autofree char *bytes = hl_format_cost (projection->event, bin->sites[i]);
        g_autofree char *name = hl_site_name (projection, &timeline->live->sites[i]);

        g_string_append_printf (text, "\n%s   ", bytes);
        hl_text_append_printable (text, name);
      }
  return g_string_free (text, FALSE);
}

char *
hl_timeline_describe_bin (const HlTimeline *timeline,
                          guint32 index,
                          guint32 bin,
                          const GArray *hottest)
{
  const HlProjection *projection = timeline->projection;
  const HlTimelineLane *lane = index != HL_NONE ? &timeline->lanes[index] : &timeline->all;
  HlTimelineBin sums = lane->bins != NULL ? lane->bins[bin] : (HlTimelineBin){ 0 };
  g_autofree char *when = hl_timeline_describe_bins (timeline, bin, bin);
  g_autofree char *cost = hl_format_cost_long (projection->event, sums.cost);
  gboolean lists_marked = FALSE;
  GString *text;

  if (timeline->live != NULL)
    return describe_live_bytes (timeline, bin, when);
  text = g_string_new (NULL);
  if (lane->thread != HL_NONE)
    {
      g_autofree char *thread
          = hl_locale_translate_name (projection->profile->threads[lane->thread].name);

      hl_text_append_printable (text, thread);
      g_string_append_c (text, '\n');
    }
  g_string_append_printf (text, "%s\n%s", when, cost);
  if (index == HL_NONE && timeline->running != NULL)
    {
      g_string_append_c (text, '\n');
      g_string_append_printf (text, _ ("Threads running: %.1f"), timeline->running[bin]);
    }
  if (lane->states != NULL)
    add_states (text, lane->states[bin]);

  if (hottest != NULL && hottest->len > 0)
    g_string_append_c (text, '\n');
  for (guint i = 0; hottest != NULL && i < hottest->len; i++)
    {
      const HlTimelineEntry *entry = &g_array_index (hottest, HlTimelineEntry, i);

      add_function (text, &projection->functions[entry->function], entry->cost, sums.cost);
      lists_marked |= entry->function == timeline->query.function;
    }
  if (hottest != NULL && sums.marked > 0 && !lists_marked)
    add_function (text, &projection->functions[timeline->query.function], sums.marked, sums.cost);
  return g_string_free (text, FALSE);
}
