#include "formats/perf/hl-perf-recording.h"

#include "base/hl-memory.h"
#include "formats/perf/hl-perf-labels.h"

#define MISC_SWITCH_OUT (1 << 13)
#define MISC_PREEMPTED (1 << 14)
#define MISC_FILTERED (1 << 15)
#define BRANCH_ANY (1 << 3)

typedef struct
{
  guint64 cookie;
  guint32 hit;
} Deferred;

HlPerfRecording *
hl_perf_recording_new (const HlPerfFileHeader *header,
                       const char *path,
                       char *const *places,
                       GCancellable *cancellable)
{
  HlPerfRecording *self = g_new0 (HlPerfRecording, 1);

  self->header = header;
  self->objects = hl_perf_objects_new (header, path, places, cancellable);
  self->tasks = hl_perf_tasks_new (self->objects);
  self->chains = hl_perf_chains_new (header, self->objects, self->tasks);
  self->branches = hl_perf_branches_new (self->chains);
  self->hits = g_array_new (FALSE, FALSE, sizeof (HlPerfHit));
  self->spans = g_array_new (FALSE, FALSE, sizeof (HlPerfSpan));
  self->tally.flawed = g_array_new (FALSE, FALSE, sizeof (HlPerfFlawedSample));
  self->tally.n_by_stack = g_array_new (FALSE, TRUE, sizeof (guint64));
  self->counter_values = g_array_new (FALSE, TRUE, sizeof (guint64));
  self->deferred = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  return self;
}

void
hl_perf_recording_free (HlPerfRecording *self)
{
  hl_perf_branches_free (self->branches);
  hl_perf_chains_free (self->chains);
  hl_perf_tasks_free (self->tasks);
  hl_perf_objects_free (self->objects);
  g_array_unref (self->hits);
  g_array_unref (self->spans);
  g_array_unref (self->tally.flawed);
  g_array_unref (self->tally.n_by_stack);
  hl_index_table_clear (&self->counters);
  g_array_unref (self->counter_values);
  g_hash_table_unref (self->deferred);
  g_free (self);
}

static void
add_hit (HlPerfRecording *self, HlPerfTask *task, HlPerfHit hit, guint64 cookie)
{
  Deferred deferred = { cookie, self->hits->len };

  if (hl_perf_file_header_get_event (self->header, hit.event)->is_switch)
    task->switch_sample = self->hits->len;
  *hl_array_push (self->hits, HlPerfHit) = hit;
  if (cookie == 0)
    return;
  if (!g_hash_table_contains (self->deferred, task))
    g_hash_table_insert (self->deferred, task, g_array_new (FALSE, FALSE, sizeof (Deferred)));
  g_array_append_val (g_hash_table_lookup (self->deferred, task), deferred);
}

/* Each counter that the sample has read costs what it has grown by. */
static void
add_counters (
    HlPerfRecording *self, HlPerfTask *task, HlPerfSample *sample, HlPerfHit hit, guint64 cookie)
{
  const HlPerfEvent *leader = hl_perf_file_header_get_event (self->header, sample->event);
  guint64 id, value;

  while (hl_perf_sample_next_counter (sample, leader, &id, &value))
    {
      guint32 index
          = hl_index_table_intern (&self->counters, id, leader->is_inherited ? sample->tid : 0);
      guint64 *last;

      g_array_set_size (self->counter_values, self->counters.size);
      last = &g_array_index (self->counter_values, guint64, index);
      hit.event = hl_perf_file_header_find_event (self->header, id);
      hit.period = value > *last ? value - *last : 0;
      *last = value;
      if (hit.event != HL_NONE && hit.period > 0)
        add_hit (self, task, hit, cookie);
    }
}

static void
read_sample (HlPerfRecording *self, const HlPerfRecord *record)
{
  const HlPerfEvent *event;
  HlPerfSample sample;
  HlPerfTask *task;
  HlPerfFlaw flaw;
  HlPerfHit hit;
  guint64 cookie;

  if (!hl_perf_sample_parse (self->header, record, &sample))
    {
      self->tally.n_unreadable++;
      return;
    }
  event = hl_perf_file_header_get_event (self->header, sample.event);
  if (event->is_dummy)
    return;

  task = hl_perf_tasks_find (self->tasks, sample.pid, sample.tid);
  hit = (HlPerfHit){ sample.time, sample.period,
                     hl_perf_chains_add (self->chains, task, &sample, &flaw, &cookie), task->index,
                     sample.event };
  self->tally.n_samples++;
  if (flaw != HL_PERF_WHOLE)
    *hl_array_push (self->tally.flawed, HlPerfFlawedSample)
        = (HlPerfFlawedSample){ hit.stack, flaw };
  if (sample.counters.left > 0)
    add_counters (self, task, &sample, hit, cookie);
  else
    add_hit (self, task, hit, cookie);
  /* Only an unfiltered list tells which branches were not taken. */
  if ((event->branch_type & BRANCH_ANY) && !sample.has_branch_calls)
    hl_perf_branches_add (self->branches, task, sample.branches);
}

static void
read_deferred_chain (HlPerfRecording *self, HlPerfTask *task, HlPerfCursor body)
{
  const GArray *waiting = g_hash_table_lookup (self->deferred, task);
  guint64 cookie = hl_perf_u64 (&body);
  HlPerfCursor chain = hl_perf_take (&body, hl_perf_u64 (&body), 8);

  for (guint i = 0; waiting != NULL && i < waiting->len; i++)
    {
      Deferred deferred = g_array_index (waiting, Deferred, i);
      HlPerfHit *hit = &g_array_index (self->hits, HlPerfHit, deferred.hit);

      if (deferred.cookie == cookie)
        hit->stack = hl_perf_chains_complete (self->chains, task, hit->stack, chain);
    }
  g_hash_table_remove (self->deferred, task);
}

/* Two switches in one direction mean that one was lost, and then the span between is unknown. */
static void
change_state (HlPerfRecording *self, HlPerfTask *task, HlThreadState state, guint64 time)
{
  HlPerfSpan span = { task->since, time, task->index, task->switch_sample, task->state };

  if (task->state != HL_STATE_UNKNOWN && time > task->since
      && (state == HL_STATE_UNKNOWN
          || (state == HL_STATE_RUNNING) != (task->state == HL_STATE_RUNNING)))
    g_array_append_val (self->spans, span);
  task->state = state;
  task->since = time;
  if (state == HL_STATE_RUNNING)
    task->switch_sample = HL_NONE;
}

static void
read_task_record (HlPerfRecording *self, const HlPerfRecord *record)
{
  HlPerfSample trailer;
  HlPerfTask *task;

  if (!hl_perf_sample_identify (self->header, record, &trailer) || trailer.tid == HL_NONE
      || trailer.tid == 0)
    return;
  task = hl_perf_tasks_find (self->tasks, trailer.pid, trailer.tid);
  if (record->type == HL_PERF_DEFERRED_CHAIN)
    read_deferred_chain (self, task, record->body);
  else if (record->type == HL_PERF_EXIT)
    {
      change_state (self, task, HL_STATE_UNKNOWN, record->time);
      task->has_ended = TRUE;
    }
  else if (!task->has_ended)
    {
      self->has_switches = TRUE;
      change_state (self, task,
                    !(record->misc & MISC_SWITCH_OUT) ? HL_STATE_RUNNING
                    : record->misc & MISC_PREEMPTED   ? HL_STATE_PREEMPTED
                                                      : HL_STATE_BLOCKED,
                    record->time);
    }
}

void
hl_perf_recording_add (const HlPerfRecord *record, gpointer data)
{
  HlPerfRecording *self = data;
  HlPerfCursor body = record->body;
  HlPerfTask *task;

  if (record->time < HL_PERF_FIRST_MADE_UP_TIME)
    self->last_time = MAX (self->last_time, record->time);
  self->first_time = self->first_time ?: self->last_time;
  switch (record->type)
    {
    case HL_PERF_SAMPLE:
      read_sample (self, record);
      break;
    case HL_PERF_MMAP:
    case HL_PERF_MMAP2:
      hl_perf_tasks_map (self->tasks, record);
      break;
    case HL_PERF_KERNEL_SYMBOL:
      hl_perf_tasks_map_bpf (self->tasks, record);
      break;
    case HL_PERF_FORK:
      hl_perf_tasks_fork (self->tasks, record);
      break;
    case HL_PERF_COMM:
      task = hl_perf_tasks_name (self->tasks, record);
      if (task != NULL && task->state == HL_STATE_UNKNOWN && record->time > 0)
        change_state (self, task, HL_STATE_RUNNING, record->time);
      break;
    case HL_PERF_EXIT:
    case HL_PERF_SWITCH:
    case HL_PERF_SWITCH_CPU_WIDE:
    case HL_PERF_DEFERRED_CHAIN:
      read_task_record (self, record);
      break;
    case HL_PERF_LOST:
      hl_perf_u64 (&body);
      self->tally.n_lost_records = hl_cost_add (self->tally.n_lost_records, hl_perf_u64 (&body));
      break;
    case HL_PERF_LOST_SAMPLES:
      if (!(record->misc & MISC_FILTERED))
        self->tally.n_lost_samples = hl_cost_add (self->tally.n_lost_samples, hl_perf_u64 (&body));
      break;
    default:
      break;
    }
}

/* The nanoseconds that HIT stands for; 0 unless its event tells. */
static guint64
get_sampled_time (const HlPerfEvent *event, const HlPerfHit *hit)
{
  if (event->is_clock)
    return hit->period;
  return event->is_cycles && event->has_frequency && event->period > 0 ? 1000000000 / event->period
                                                                       : 0;
}

/* An ordinary user may not sample the kernel. What that leaves out shows beside the clock. */
static void
measure_user_time (HlPerfRecording *self)
{
  HlPerfTally *tally = &self->tally;
  const HlPerfEvent *first = NULL;

  for (guint i = 0; i < self->header->events->len; i++)
    {
      const HlPerfEvent *event = hl_perf_file_header_get_event (self->header, i);

      if (get_sampled_time (event, &(HlPerfHit){ .period = 1 }) == 0)
        continue;
      if (!event->lacks_kernel)
        return;
      first = first ?: event;
    }
  if (first == NULL)
    return;

  for (guint i = 0; i < self->hits->len; i++)
    {
      const HlPerfHit *hit = &g_array_index (self->hits, HlPerfHit, i);
      const HlPerfEvent *event = hl_perf_file_header_get_event (self->header, hit->event);

      /* Each kind of core has its own cycles. */
      if (event == first || (event->is_cycles && first->is_cycles))
        tally->user_time = hl_cost_add (tally->user_time, get_sampled_time (event, hit));
    }
  tally->includes_waits = !self->has_switches;
  tally->whole_time = self->has_switches ? 0 : self->last_time - self->first_time;
  for (guint i = 0; i < self->spans->len; i++)
    {
      const HlPerfSpan *span = &g_array_index (self->spans, HlPerfSpan, i);

      if (span->state == HL_STATE_RUNNING)
        tally->whole_time = hl_cost_add (tally->whole_time, span->end - span->start);
    }
}

void
hl_perf_recording_end (HlPerfRecording *self)
{
  const GPtrArray *tasks = hl_perf_tasks_list (self->tasks);
  const guint32 *stacks = hl_stack_queue_settle (self->chains->queue);

  for (guint i = 0; i < tasks->len; i++)
    change_state (self, g_ptr_array_index (tasks, i), HL_STATE_UNKNOWN, self->last_time);
  if (!self->has_switches)
    g_array_set_size (self->spans, 0);
  measure_user_time (self);
  hl_perf_objects_end (self->objects, self->last_time);

  for (guint i = 0; i < self->tally.flawed->len; i++)
    {
      HlPerfFlawedSample *sample = &g_array_index (self->tally.flawed, HlPerfFlawedSample, i);

      sample->stack = stacks[sample->stack];
    }
  g_array_set_size (self->tally.n_by_stack, self->chains->stacks.size);
  for (guint i = 0; i < self->hits->len; i++)
    {
      HlPerfHit *hit = &g_array_index (self->hits, HlPerfHit, i);

      hit->stack = stacks[hit->stack];
      /* The counters of one sample count once. */
      if (i == 0 || hit->time != hit[-1].time || hit->event == hit[-1].event)
        g_array_index (self->tally.n_by_stack, guint64, hit->stack)++;
    }
}
