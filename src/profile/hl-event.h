/* What a cost counts: its name, its unit and what it means. */

#pragma once

#include "base/hl-types.h"

#define HL_MAX_EVENTS 256

typedef enum
{
  HL_EVENT_RECORDED,
  HL_EVENT_DERIVED, /* a weighted sum of recorded events */
  HL_EVENT_RATIO,   /* one event divided by another: computed for display, never summed */
} HlEventKind;

typedef enum
{
  HL_UNIT_COUNT,
  HL_UNIT_TIME,
  HL_UNIT_BYTES,
} HlUnit;

/* The main event, findings and filters go by this, and never by an event's name. */
typedef enum
{
  HL_MEANING_WORK, /* CPU time, cycles, samples or lines executed */
  HL_MEANING_INSTRUCTIONS,
  HL_MEANING_ELAPSED,
  HL_MEANING_WAITING,
  HL_MEANING_DATA_READS,
  HL_MEANING_DATA_WRITES,
  HL_MEANING_READ_MISSES, /* of data, in the first cache */
  HL_MEANING_WRITE_MISSES,
  HL_MEANING_LAST_READ_MISSES, /* and in the last */
  HL_MEANING_LAST_WRITE_MISSES,
  HL_MEANING_CACHE_MISSES, /* any others */
  HL_MEANING_CONDITIONAL_BRANCHES,
  HL_MEANING_CONDITIONAL_MISSES,
  HL_MEANING_INDIRECT_BRANCHES,
  HL_MEANING_INDIRECT_MISSES,
  HL_MEANING_BRANCH_MISSES,      /* of both kinds */
  HL_MEANING_PEAK,               /* bytes that were live when the heap was largest */
  HL_MEANING_LIVE,               /* bytes that were live when the profile was taken */
  HL_MEANING_LEAKED,             /* bytes that were live at exit */
  HL_MEANING_ALLOCATED,          /* bytes */
  HL_MEANING_ALLOCATED_BY_CLASS, /* the same, with the class as the last frame */
  HL_MEANING_ALLOCATIONS,
  HL_MEANING_TEMPORARY,  /* allocations that were freed at once */
  HL_MEANING_HEAP_OTHER, /* something else of the blocks that a line allocated */
  HL_MEANING_OTHER,      /* such as page faults or system calls */
} HlMeaning;

/* Whether it tells how long the code took to run. */
static inline gboolean
hl_meaning_is_time_taken (HlMeaning meaning)
{
  return meaning == HL_MEANING_WORK || meaning == HL_MEANING_INSTRUCTIONS
         || meaning == HL_MEANING_ELAPSED;
}

typedef struct
{
  char *name;
  char *long_name; /* translated where Heatline knows the event; NULL if there is none */
  char *label;     /* see hl_event_get_label () */
  char *formula;   /* NULL for a recorded event */
  HlEventKind kind;
  HlMeaning meaning;
  HlUnit unit;
  guint64 unit_scale; /* nanoseconds or bytes in a cost of 1 */
  guint64 *weights;   /* of each recorded event in this one; NULL for a ratio */
  guint32 numerator;  /* the events of a ratio */
  guint32 denominator;
  guint32 all_cores;    /* for an event of one kind of core, its sum over all kinds; else HL_NONE */
  gboolean shares_time; /* it is no sum of others: see profile/hl-elapsed.h */
} HlEvent;

/* Names the event, and takes its long name, meaning and unit from what is known about that name.
 * A reader that knows better sets them afterwards. */
void hl_event_init (HlEvent *self, const char *name, HlEventKind kind);
void hl_event_clear (HlEvent *self);

/* Whether its costs stand where memory was allocated, and say nothing of time. */
static inline gboolean
hl_event_is_memory (const HlEvent *self)
{
  return self->meaning >= HL_MEANING_PEAK && self->meaning <= HL_MEANING_HEAP_OTHER;
}

/* What people see: "CPU time" for "cpu-clock:pppH". No two events of a profile have the same. */
const char *hl_event_get_label (const HlEvent *self);
/* Whether people know the event by its name too: Valgrind's "Ir" and "Bcm", and their own. */
gboolean hl_event_has_familiar_name (const HlEvent *self);
/* That name, or else the label. */
const char *hl_event_get_brief_label (const HlEvent *self);
/* Works out the labels of a profile's events, once their long names and units are final. */
void hl_events_label (HlEvent *events, guint32 n_events);

/* The nanoseconds for which threads were blocked. */
#define HL_WAITING_EVENT "waiting"
