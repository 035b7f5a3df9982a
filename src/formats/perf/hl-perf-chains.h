/* Turns the call chain or copied stack of a sample into a stack of places. */

#pragma once

#include "formats/common/hl-stack-queue.h"
#include "formats/perf/hl-perf-sample.h"
#include "formats/perf/hl-perf-tasks.h"

typedef enum
{
  HL_PERF_WHOLE,
  HL_PERF_CUT_BY_LIMIT,   /* the kernel's, on the frames of a chain */
  HL_PERF_CUT_BY_COPY,    /* the callers are beyond the copied stack */
  HL_PERF_CUT_BY_MACHINE, /* its stacks cannot be unwound */
  HL_PERF_CUT_BY_CODE,    /* a binary is missing, or does not tell where its callers are */
  HL_PERF_SKIPS_CALLER,   /* the innermost function had no frame pointer */
  HL_PERF_ON_GO_STACK,    /* that of the thread, which does not lead to the goroutine's */
  HL_PERF_N_FLAWS,
} HlPerfFlaw;

/* The distinct stacks of a recording, before anything has a name. */
typedef struct
{
  /* Places: an object's index, and an address in its file. For a missing file that is an offset,
   * and for the kernel and JIT code the address as recorded. */
  HlIndexTable places;
  /* Stacks, whose items are places. A caller's place is within its call. */
  HlStackTable stacks;
  HlStackQueue *queue; /* has the stack of each ticket */
  gboolean has_callers;
  gboolean is_unwound; /* from copied stacks */

  /*< private >*/
  const HlPerfFileHeader *header;
  HlPerfObjects *objects;
  HlPerfTasks *tasks;
  GArray *rules; /* by place */
  guint32 *path; /* the places of one sample, innermost first */
  guint depth;
  struct _HlPerfRecent *recent;
} HlPerfChains;

HlPerfChains *
hl_perf_chains_new (const HlPerfFileHeader *header, HlPerfObjects *objects, HlPerfTasks *tasks);
void hl_perf_chains_free (HlPerfChains *self);

guint32 hl_perf_chains_add_place (HlPerfChains *self, HlPerfObject *object, guint64 address);
/* The place of ADDRESS in TASK, or in the kernel if that is NULL. */
guint32 hl_perf_chains_locate (HlPerfChains *self, const HlPerfTask *task, guint64 address);
/* The ticket of the stack of SAMPLE. COOKIE is not 0 if its user part comes later. */
guint32 hl_perf_chains_add (HlPerfChains *self,
                            const HlPerfTask *task,
                            const HlPerfSample *sample,
                            HlPerfFlaw *flaw,
                            guint64 *cookie);
/* The same for the stack of TICKET below its user part, CHAIN. */
guint32 hl_perf_chains_complete (HlPerfChains *self,
                                 const HlPerfTask *task,
                                 guint32 ticket,
                                 HlPerfCursor chain);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlPerfChains, hl_perf_chains_free)
