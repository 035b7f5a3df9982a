#include "formats/heaptrack/hl-heaptrack-heap.h"

#include "formats/common/hl-heap-log.h"

enum
{
  EVENT_PEAK,
  EVENT_ALLOCATED,
  EVENT_ALLOCATIONS,
  EVENT_TEMPORARY,
};

void
hl_heaptrack_heap_init (HlHeaptrackHeap *self, HlStackLog *log)
{
  *self = (HlHeaptrackHeap){
    .level = { .n_maxima = 1, .newest = G_MAXUINT64 },
    .kinds = g_array_new (FALSE, FALSE, sizeof (HlBlockKind)),
    .sites = g_array_new (FALSE, FALSE, sizeof (HlHeapSite)),
    .touched = g_array_new (FALSE, FALSE, sizeof (guint32)),
    .first_maxima = 1,
    .log = log,
    .site_of_frame = g_array_new (FALSE, TRUE, sizeof (guint32)),
    .history = hl_heap_history_new (HL_CLOCK_TIME),
  };
  self->events[EVENT_PEAK] = hl_stack_log_add_event (log, "peak", HL_UNIT_BYTES);
  self->events[EVENT_ALLOCATED] = hl_stack_log_add_event (log, "allocated", HL_UNIT_BYTES);
  self->events[EVENT_ALLOCATIONS] = hl_stack_log_add_event (log, "allocations", HL_UNIT_COUNT);
  self->events[EVENT_TEMPORARY] = hl_stack_log_add_event (log, "temporary", HL_UNIT_COUNT);
}

void
hl_heaptrack_heap_clear (HlHeaptrackHeap *self)
{
  g_array_unref (self->kinds);
  g_array_unref (self->sites);
  g_array_unref (self->touched);
  g_array_unref (self->site_of_frame);
  g_clear_pointer (&self->history, hl_heap_history_free);
}

void
hl_heaptrack_heap_add_kind (HlHeaptrackHeap *self, guint64 size, guint32 frame)
{
  guint32 *site;

  if (frame >= self->site_of_frame->len)
    g_array_set_size (self->site_of_frame, frame + 1);
  site = &g_array_index (self->site_of_frame, guint32, frame);
  if (*site == 0)
    {
      *site = g_array_append_vals (self->sites, &(HlHeapSite){ .frame = frame }, 1)->len;
      g_array_set_size (self->touched, *site);
    }
  g_array_append_vals (self->kinds, &(HlBlockKind){ size, *site - 1, 0 }, 1);
}

static HlHeapSite *
get_touched (const HlHeaptrackHeap *self, guint index)
{
  return &g_array_index (self->sites, HlHeapSite, g_array_index (self->touched, guint32, index));
}

static void
log_sum (const HlHeaptrackHeap *self, guint event, const HlHeapSite *site, HlCost cost)
{
  hl_stack_log_weigh (self->log, self->events[event], HL_NONE, site->frame, self->time, cost);
}

/* One event after the other, so that the log need not look for its track each time. */
static void
end_step (HlHeaptrackHeap *self, guint64 time)
{
  guint n_touched = self->n_touched;

  for (guint i = 0; i < n_touched; i++)
    {
      HlHeapSite *site = get_touched (self, i);

      if (site->n_maxima != self->level.n_maxima)
        site->rise = site->change;
      hl_heap_history_add_change (self->history, site->frame, site->rise);
      log_sum (self, EVENT_ALLOCATED, site, site->allocated);
    }
  hl_heap_history_mark_peak (self->history);
  for (guint i = 0; i < n_touched; i++)
    {
      const HlHeapSite *site = get_touched (self, i);

      hl_heap_history_add_change (self->history, site->frame, site->change - site->rise);
      log_sum (self, EVENT_ALLOCATIONS, site, site->allocations);
    }
  for (guint i = 0; i < n_touched; i++)
    {
      HlHeapSite *site = get_touched (self, i);

      log_sum (self, EVENT_TEMPORARY, site, site->temporary);
      *site = (HlHeapSite){ .live = site->live + site->change, .frame = site->frame };
    }
  hl_heap_history_end_step (
      self->history, (HlHeapStep){ self->time, time, self->level.peak, self->level.live, TRUE });

  self->n_touched = 0;
  self->level.peak = self->level.live;
  self->first_maxima = ++self->level.n_maxima;
}

void
hl_heaptrack_heap_tick (HlHeaptrackHeap *self, guint64 time)
{
  if (time <= self->time)
    return;
  if (self->n_touched > 0)
    end_step (self, time);
  self->history->length = self->time = time;
}

static void
log_peak (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  const HlHeaptrackHeap *self = data;

  for (gsize i = 0; i < n_groups; i++)
    hl_stack_log_add_group (self->log, HL_LOG_WEIGHTS, self->events[EVENT_PEAK], HL_NONE,
                            groups[i]);
}

void
hl_heaptrack_heap_finish (HlHeaptrackHeap *self, gboolean has_ended)
{
  guint32 leaked
      = has_ended ? hl_stack_log_add_event (self->log, "leaked", HL_UNIT_BYTES) : HL_NONE;

  if (self->n_touched > 0)
    end_step (self, self->time);
  hl_heap_history_foreach_at_peak (self->history, NULL, 0, G_MAXUINT64, log_peak, self);
  if (self->time > 0)
    hl_builder_take_history (hl_stack_log_get_builder (self->log), self->events[EVENT_PEAK],
                             g_steal_pointer (&self->history));
  for (guint i = 0; i < self->sites->len && has_ended; i++)
    {
      const HlHeapSite *site = &g_array_index (self->sites, HlHeapSite, i);

      hl_heap_log_add_timeless (self->log, leaked, site->frame, site->live);
    }
}
