/* Replays heaptrack's allocations and frees. Between two ticks of its clock, they are summed by
 * stack, and the peak is found without copying anything. */

#pragma once

#include "formats/common/hl-stack-log.h"
#include "profile/hl-heap-history.h"

/* Blocks of one size from one stack. */
typedef struct
{
  guint64 size;
  guint32 site;
  guint32 n_live;
} HlBlockKind;

/* What one stack did since the last tick. Changes of its live bytes are modulo 2^64. */
typedef struct
{
  guint64 n_maxima; /* the heap's, when it last changed */
  HlCost change;
  HlCost rise; /* `change` as of that maximum */
  HlCost allocated;
  guint64 allocations;
  guint64 temporary;
  HlCost live; /* at the last tick */
  guint32 frame;
} HlHeapSite;

/* What changes with each operation. A loop can keep a copy in registers. */
typedef struct
{
  HlCost live;
  HlCost peak; /* since the last tick */
  guint64 n_maxima;
  guint64 newest; /* the kind that the last operation allocated; G_MAXUINT64 if it freed */
} HlHeapLevel;

typedef struct
{
  HlHeapLevel level;
  GArray *kinds;
  GArray *sites;
  GArray *touched; /* guint32: the sites that changed since the last tick, with room for all */
  guint n_touched;
  guint64 first_maxima; /* n_maxima at the last tick */

  /*< private >*/
  HlStackLog *log;
  GArray *site_of_frame; /* plus 1, or 0 */
  HlHeapHistory *history;
  guint64 time;
  guint32 events[4];
} HlHeaptrackHeap;

void hl_heaptrack_heap_init (HlHeaptrackHeap *self, HlStackLog *log);
void hl_heaptrack_heap_clear (HlHeaptrackHeap *self);

void hl_heaptrack_heap_add_kind (HlHeaptrackHeap *self, guint64 size, guint32 frame);
/* TIME is in nanoseconds. */
void hl_heaptrack_heap_tick (HlHeaptrackHeap *self, guint64 time);
/* Logs the peak, and if the run HAS_ENDED what it leaked. */
void hl_heaptrack_heap_finish (HlHeaptrackHeap *self, gboolean has_ended);

/* Allocates a block of a kind, or else frees one. FALSE if there is no such kind or block. Which of
 * the two comes next is a toss-up, so nothing branches on it. */
static inline gboolean
hl_heaptrack_heap_apply (HlHeaptrackHeap *self,
                         HlHeapLevel *level,
                         guint64 index,
                         guint64 allocates)
{
  guint64 frees = allocates - 1; /* all bits */
  HlBlockKind *kind;
  HlHeapSite *site;
  HlCost change;

  if (G_UNLIKELY (index >= self->kinds->len))
    return FALSE;
  kind = &g_array_index (self->kinds, HlBlockKind, index);
  if (G_UNLIKELY ((kind->n_live | allocates) == 0))
    return FALSE;
  site = &g_array_index (self->sites, HlHeapSite, kind->site);
  if (G_UNLIKELY (site->n_maxima < self->first_maxima))
    g_array_index (self->touched, guint32, self->n_touched++) = kind->site;

  change = (kind->size ^ frees) - frees;
  kind->n_live += (guint32)(frees | 1);
  site->rise ^= (site->rise ^ site->change) & -(guint64)(site->n_maxima != level->n_maxima);
  site->n_maxima = level->n_maxima;
  site->change += change;
  site->allocated = hl_cost_add (site->allocated, kind->size & ~frees);
  site->allocations += allocates;
  site->temporary += (level->newest == index) & frees;

  level->newest = index | frees;
  level->live += change;
  level->n_maxima += level->live > level->peak;
  level->peak = MAX (level->peak, level->live);
  return TRUE;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlHeaptrackHeap, hl_heaptrack_heap_clear)
