#include "formats/perf/hl-perf-sample.h"

enum
{
  FIELD_IP = 1 << 0,
  FIELD_TID = 1 << 1,
  FIELD_TIME = 1 << 2,
  FIELD_ADDR = 1 << 3,
  FIELD_READ = 1 << 4,
  FIELD_CALLCHAIN = 1 << 5,
  FIELD_ID = 1 << 6,
  FIELD_CPU = 1 << 7,
  FIELD_PERIOD = 1 << 8,
  FIELD_STREAM_ID = 1 << 9,
  FIELD_RAW = 1 << 10,
  FIELD_BRANCH_STACK = 1 << 11,
  FIELD_REGS_USER = 1 << 12,
  FIELD_STACK_USER = 1 << 13,
  FIELD_IDENTIFIER = 1 << 16,

  READ_TIMES = 1 << 0 | 1 << 1,
  READ_ID = 1 << 2,
  READ_GROUP = 1 << 3,
  READ_LOST = 1 << 4,

  BRANCH_CALL_STACK = 1 << 11,
  BRANCH_HW_INDEX = 1 << 17,
  BRANCH_COUNTERS = 1 << 19,
};

enum
{
  MODE_UNKNOWN,
  MODE_KERNEL,
  MODE_USER,
  MODE_MASK = 7,
};

/* Skips a word for each bit of FIELDS. */
static inline HlPerfCursor
skip (HlPerfCursor *body, guint64 fields)
{
  return hl_perf_take (body, __builtin_popcountll (fields), 8);
}

/* The last N words. */
static HlPerfCursor
get_tail (HlPerfCursor body, gsize n)
{
  hl_perf_take (&body, body.left - n * 8, 1);
  return body;
}

/* All events have their id in the same place. */
static guint64
find_id (const HlPerfEvent *first, const HlPerfRecord *record)
{
  HlPerfCursor body = record->body;
  guint64 fields = first->fields;

  if (!(fields & (FIELD_IDENTIFIER | FIELD_ID))
      || (record->type != HL_PERF_SAMPLE && !first->has_trailers))
    return 0;
  if (record->type != HL_PERF_SAMPLE)
    body = get_tail (body, fields & FIELD_IDENTIFIER
                               ? 1
                               : 1 + __builtin_popcountll (fields & (FIELD_STREAM_ID | FIELD_CPU)));
  else if (!(fields & FIELD_IDENTIFIER))
    skip (&body, fields & (FIELD_IP | FIELD_TID | FIELD_TIME | FIELD_ADDR));
  return hl_perf_u64 (&body);
}

static const HlPerfEvent *
read_start (const HlPerfFileHeader *header,
            const HlPerfRecord *record,
            HlPerfSample *sample,
            HlPerfCursor *body)
{
  const HlPerfEvent *event;
  guint64 fields;

  *body = record->body;
  sample->event = sample->pid = sample->tid = HL_NONE;
  sample->time = 0;
  sample->address = HL_NO_ADDRESS;
  if (header->events->len > 0)
    sample->event = hl_perf_file_header_find_event (
        header, find_id (hl_perf_file_header_get_event (header, 0), record));
  if (sample->event == HL_NONE)
    return NULL;

  event = hl_perf_file_header_get_event (header, sample->event);
  fields = event->fields;
  if (record->type == HL_PERF_SAMPLE)
    {
      skip (body, fields & FIELD_IDENTIFIER);
      if (fields & FIELD_IP)
        sample->address = hl_perf_u64 (body);
    }
  else if (event->has_trailers)
    *body = get_tail (*body,
                      __builtin_popcountll (fields
                                            & (FIELD_TID | FIELD_TIME | FIELD_ID | FIELD_STREAM_ID
                                               | FIELD_CPU | FIELD_IDENTIFIER)));
  else
    return event;

  if (fields & FIELD_TID)
    {
      sample->pid = hl_perf_u32 (body);
      sample->tid = hl_perf_u32 (body);
    }
  if (fields & FIELD_TIME)
    sample->time = hl_perf_u64 (body);
  return event;
}

gboolean
hl_perf_sample_identify (const HlPerfFileHeader *header,
                         const HlPerfRecord *record,
                         HlPerfSample *sample)
{
  HlPerfCursor body;

  return read_start (header, record, sample, &body) != NULL;
}

static HlPerfCursor
take_counters (HlPerfCursor *body, guint64 format)
{
  guint64 n_counters;

  if (!(format & READ_GROUP))
    return hl_perf_take (body,
                         1 + __builtin_popcountll (format & (READ_TIMES | READ_ID | READ_LOST)), 8);
  n_counters = hl_perf_u64 (body);
  skip (body, format & READ_TIMES);
  return hl_perf_take (body, n_counters,
                       (gsize)8 * (1 + __builtin_popcountll (format & (READ_ID | READ_LOST))));
}

gboolean
hl_perf_sample_next_counter (HlPerfSample *self,
                             const HlPerfEvent *event,
                             guint64 *id,
                             guint64 *value)
{
  if (self->counters.left == 0)
    return FALSE;
  *value = hl_perf_u64 (&self->counters);
  if (!(event->read_format & READ_GROUP))
    skip (&self->counters, event->read_format & READ_TIMES);
  *id = hl_perf_u64 (&self->counters);
  skip (&self->counters, event->read_format & READ_LOST);
  return TRUE;
}

/* A newer perf's --off-cpu keeps the real sample in the raw data. */
static void
read_off_cpu (HlPerfSample *sample, HlPerfCursor raw)
{
  HlPerfSample inner = *sample;

  inner.pid = hl_perf_u32 (&raw);
  inner.tid = hl_perf_u32 (&raw);
  inner.period = hl_perf_u64 (&raw);
  inner.chain = hl_perf_take (&raw, hl_perf_u64 (&raw), 8);
  inner.address = HL_NO_ADDRESS;
  inner.is_kernel = FALSE;
  if (!raw.is_overrun)
    *sample = inner;
}

static void
read_stacks (HlPerfSample *sample, const HlPerfEvent *event, HlPerfCursor *body)
{
  if (event->fields & FIELD_BRANCH_STACK)
    {
      guint64 n_branches = hl_perf_u64 (body);

      skip (body, event->branch_type & BRANCH_HW_INDEX);
      sample->branches = hl_perf_take (body, n_branches, HL_PERF_BRANCH_SIZE);
      sample->has_branch_calls = (event->branch_type & BRANCH_CALL_STACK) != 0;
      if (event->branch_type & BRANCH_COUNTERS)
        hl_perf_take (body, n_branches, 8);
    }
  if (event->fields & FIELD_REGS_USER)
    sample->register_abi = hl_perf_u64 (body);
  if (sample->register_abi != 0)
    sample->registers = skip (body, event->registers);
  if (event->fields & FIELD_STACK_USER)
    {
      sample->stack = hl_perf_take (body, hl_perf_u64 (body), 1);
      if (sample->stack.left > 0)
        {
          guint64 valid = hl_perf_u64 (body);

          sample->stack.left = MIN (sample->stack.left, valid);
        }
    }
  else
    sample->register_abi = 0;
}

gboolean
hl_perf_sample_parse (const HlPerfFileHeader *header,
                      const HlPerfRecord *record,
                      HlPerfSample *sample)
{
  HlPerfCursor body;
  const HlPerfEvent *event = read_start (header, record, sample, &body);
  guint mode = record->misc & MODE_MASK;

  if (event == NULL)
    return FALSE;
  /* One by one, which takes a tenth of the time of clearing it whole. */
  sample->counters = sample->chain = sample->branches = (HlPerfCursor){ 0 };
  sample->registers = sample->stack = (HlPerfCursor){ 0 };
  sample->has_branch_calls = FALSE;
  sample->register_abi = 0;
  sample->is_guest = mode > MODE_USER;
  sample->is_kernel = mode == MODE_KERNEL || (mode == MODE_UNKNOWN && sample->address > G_MAXINT64);

  skip (&body, event->fields & (FIELD_ADDR | FIELD_ID | FIELD_STREAM_ID | FIELD_CPU));
  sample->period = event->fields & FIELD_PERIOD ? hl_perf_u64 (&body) : event->period;
  if (event->fields & FIELD_READ)
    sample->counters = take_counters (&body, event->read_format);
  if (!(event->read_format & READ_ID))
    sample->counters.left = 0;
  if (event->fields & FIELD_CALLCHAIN)
    sample->chain = hl_perf_take (&body, hl_perf_u64 (&body), 8);
  if (event->fields & FIELD_RAW)
    {
      HlPerfCursor raw = hl_perf_take (&body, hl_perf_u32 (&body), 1);

      if (g_str_has_prefix (event->name, "offcpu-time"))
        read_off_cpu (sample, raw);
    }
  read_stacks (sample, event, &body);
  return !body.is_overrun;
}
