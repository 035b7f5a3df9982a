#include "profile/hl-event.h"

#include <glib/gi18n.h>

#define MICROSECOND G_GUINT64_CONSTANT (1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)

typedef struct
{
  const char *name;
  const char *long_name;
  HlMeaning meaning;
  HlUnit unit;
  guint64 unit_scale;
} KnownEvent;

static const KnownEvent known_events[] = {
  { "Ir", N_ ("Instructions"), HL_MEANING_INSTRUCTIONS },
  { "Dr", N_ ("Data reads"), HL_MEANING_DATA_READS },
  { "Dw", N_ ("Data writes"), HL_MEANING_DATA_WRITES },
  { "I1mr", N_ ("L1 instruction misses"), HL_MEANING_CACHE_MISSES },
  { "D1mr", N_ ("L1 read misses"), HL_MEANING_READ_MISSES },
  { "D1mw", N_ ("L1 write misses"), HL_MEANING_WRITE_MISSES },
  { "I2mr", N_ ("L2 instruction misses"), HL_MEANING_CACHE_MISSES },
  { "D2mr", N_ ("L2 read misses"), HL_MEANING_LAST_READ_MISSES },
  { "D2mw", N_ ("L2 write misses"), HL_MEANING_LAST_WRITE_MISSES },
  { "ILmr", N_ ("Last-level instruction misses"), HL_MEANING_CACHE_MISSES },
  { "DLmr", N_ ("Last-level read misses"), HL_MEANING_LAST_READ_MISSES },
  { "DLmw", N_ ("Last-level write misses"), HL_MEANING_LAST_WRITE_MISSES },
  { "Bc", N_ ("Conditional branches"), HL_MEANING_CONDITIONAL_BRANCHES },
  { "Bcm", N_ ("Mispredicted conditional branches"), HL_MEANING_CONDITIONAL_MISSES },
  { "Bi", N_ ("Indirect branches"), HL_MEANING_INDIRECT_BRANCHES },
  { "Bim", N_ ("Mispredicted indirect branches"), HL_MEANING_INDIRECT_MISSES },
  { "Ge", N_ ("Global bus events"), HL_MEANING_OTHER },
  { "L1m", N_ ("L1 misses"), HL_MEANING_CACHE_MISSES },
  { "L2m", N_ ("L2 misses"), HL_MEANING_CACHE_MISSES },
  { "LLm", N_ ("Last-level misses"), HL_MEANING_CACHE_MISSES },
  { "Bm", N_ ("Mispredicted branches"), HL_MEANING_BRANCH_MISSES },
  { "CEst", N_ ("Estimated cycles"), HL_MEANING_WORK },
  { "sysCount", N_ ("System calls"), HL_MEANING_OTHER },
  { "curB", NULL, HL_MEANING_LEAKED, HL_UNIT_BYTES, 1 },
  { "curBk", NULL, HL_MEANING_HEAP_OTHER },
  { "totB", NULL, HL_MEANING_ALLOCATED, HL_UNIT_BYTES, 1 },
  { "totBk", NULL, HL_MEANING_ALLOCATIONS },
  { "totFdB", NULL, HL_MEANING_HEAP_OTHER, HL_UNIT_BYTES, 1 },
  { "totFdBk", NULL, HL_MEANING_HEAP_OTHER },
  { "RB", NULL, HL_MEANING_LIVE, HL_UNIT_BYTES, 1 },
  { "PB", NULL, HL_MEANING_LIVE, HL_UNIT_BYTES, 1 },
  { "IB", NULL, HL_MEANING_LIVE, HL_UNIT_BYTES, 1 },
  { "DB", NULL, HL_MEANING_LEAKED, HL_UNIT_BYTES, 1 },
  { "peak", N_ ("Bytes at the peak"), HL_MEANING_PEAK, HL_UNIT_BYTES, 1 },
  { "leaked", N_ ("Bytes leaked"), HL_MEANING_LEAKED, HL_UNIT_BYTES, 1 },
  { "allocations", N_ ("Allocations"), HL_MEANING_ALLOCATIONS },
  { "temporary", N_ ("Temporary allocations"), HL_MEANING_TEMPORARY },
  { "Time_(10ns)", N_ ("Time"), HL_MEANING_WORK, HL_UNIT_TIME, 10 },
  { "Memory_(bytes)", N_ ("Memory growth, summed"), HL_MEANING_ALLOCATED, HL_UNIT_BYTES, 1 },
  { "nanoseconds", N_ ("Time"), HL_MEANING_WORK, HL_UNIT_TIME, 1 },
  { "microseconds", N_ ("Time"), HL_MEANING_WORK, HL_UNIT_TIME, MICROSECOND },
  { "milliseconds", N_ ("Time"), HL_MEANING_WORK, HL_UNIT_TIME, MILLISECOND },
  { "ns", N_ ("Time"), HL_MEANING_WORK, HL_UNIT_TIME, 1 },
  { "us", N_ ("Time"), HL_MEANING_WORK, HL_UNIT_TIME, MICROSECOND },
  { "ms", N_ ("Time"), HL_MEANING_WORK, HL_UNIT_TIME, MILLISECOND },
  { "Branches", N_ ("Branches executed"), HL_MEANING_WORK },
  { "CallSamples", N_ ("Sampled calls"), HL_MEANING_WORK },
  { "time", N_ ("Time"), HL_MEANING_WORK },
  { "sampled_time", N_ ("Sampled time"), HL_MEANING_WORK },
  { "executions", N_ ("Lines executed"), HL_MEANING_WORK },
  { "samples", N_ ("Samples"), HL_MEANING_WORK },
  { "microsamples", N_ ("Millionths of a sample"), HL_MEANING_WORK },
  { "nanosamples", N_ ("Billionths of a sample"), HL_MEANING_WORK },
  { "picosamples", N_ ("Trillionths of a sample"), HL_MEANING_WORK },
  { "cpu", N_ ("CPU time"), HL_MEANING_WORK },
  { "wall", N_ ("Wall clock"), HL_MEANING_ELAPSED },
  { "allocated", N_ ("Bytes allocated"), HL_MEANING_ALLOCATED },
  { "allocated_by_class", N_ ("Bytes allocated, by class"), HL_MEANING_ALLOCATED_BY_CLASS },
  { "native_allocated", N_ ("Native bytes allocated"), HL_MEANING_ALLOCATED },
  { "live", N_ ("Bytes in use"), HL_MEANING_LIVE },
  { "alloc_space", N_ ("Bytes allocated"), HL_MEANING_ALLOCATED },
  { "alloc_objects", N_ ("Objects allocated"), HL_MEANING_ALLOCATIONS },
  { "inuse_space", N_ ("Bytes in use"), HL_MEANING_LIVE },
  { "inuse_objects", N_ ("Objects in use"), HL_MEANING_HEAP_OTHER },
  { "delay", N_ ("Time spent waiting"), HL_MEANING_WAITING },
  { "contentions", N_ ("Waits"), HL_MEANING_OTHER },
  { "mutex_delay", N_ ("Time that others waited for a lock"), HL_MEANING_WAITING },
  { "mutex_contentions", N_ ("Waits of others for a lock"), HL_MEANING_OTHER },
  { "goroutine", N_ ("Goroutines"), HL_MEANING_OTHER },
  { "threadcreate", N_ ("Threads created"), HL_MEANING_OTHER },
  { HL_WAITING_EVENT, N_ ("Time spent waiting"), HL_MEANING_WAITING, HL_UNIT_TIME, 1 },
  { "offcpu-time", N_ ("Time off the CPU"), HL_MEANING_WAITING, HL_UNIT_TIME, 1 },
};

/* Units that a name may end in, as in "cpu(ms)". */
static const KnownEvent known_suffixes[] = {
  { "(ns)", NULL, HL_MEANING_WORK, HL_UNIT_TIME, 1 },
  { "(10ns)", NULL, HL_MEANING_WORK, HL_UNIT_TIME, 10 },
  { "(us)", NULL, HL_MEANING_WORK, HL_UNIT_TIME, MICROSECOND },
  { "(µs)", NULL, HL_MEANING_WORK, HL_UNIT_TIME, MICROSECOND },
  { "(ms)", NULL, HL_MEANING_WORK, HL_UNIT_TIME, MILLISECOND },
  { "(s)", NULL, HL_MEANING_WORK, HL_UNIT_TIME, SECOND },
  { "(bytes)", NULL, HL_MEANING_WORK, HL_UNIT_BYTES, 1 },
  { "(B)", NULL, HL_MEANING_WORK, HL_UNIT_BYTES, 1 },
  { "(kB)", NULL, HL_MEANING_WORK, HL_UNIT_BYTES, 1 << 10 },
  { "(MB)", NULL, HL_MEANING_WORK, HL_UNIT_BYTES, 1 << 20 },
};

static const KnownEvent *
look_up (const char *name)
{
  static const KnownEvent unknown = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (known_events); i++)
    if (g_str_equal (name, known_events[i].name))
      return &known_events[i];
  for (gsize i = 0; i < G_N_ELEMENTS (known_suffixes); i++)
    if (g_str_has_suffix (name, known_suffixes[i].name))
      return &known_suffixes[i];
  return &unknown;
}

void
hl_event_init (HlEvent *self, const char *name, HlEventKind kind)
{
  const KnownEvent *known = look_up (name);

  *self = (HlEvent){
    .name = g_strdup (name),
    .long_name = known->long_name != NULL ? g_strdup (_ (known->long_name)) : NULL,
    .kind = kind,
    .meaning = known->meaning,
    .unit = known->unit,
    .unit_scale = MAX (known->unit_scale, 1),
    .numerator = HL_NONE,
    .denominator = HL_NONE,
    .all_cores = HL_NONE,
  };
}

void
hl_event_clear (HlEvent *self)
{
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->long_name, g_free);
  g_clear_pointer (&self->label, g_free);
  g_clear_pointer (&self->formula, g_free);
  g_clear_pointer (&self->weights, g_free);
}
