/* All profilers, and the choice among them. */

#include "hl-config.h"
#include "record/hl-profiler.h"

#define DECLARE_PROFILER(name) extern const HlProfiler hl_##name##_profiler;
#define LIST_PROFILER(name) &hl_##name##_profiler,

HL_FOR_EACH_OF_PROFILERS (DECLARE_PROFILER)

const HlProfiler *const hl_profilers[] = { HL_FOR_EACH_OF_PROFILERS (LIST_PROFILER) NULL };

const HlProfiler *
hl_profiler_find (const char *name)
{
  const HlProfiler *const *each = hl_profilers;

  while (*each != NULL && !g_str_equal ((*each)->name, name))
    each++;
  return *each;
}

HlFit
hl_profiler_get_fit (const HlProfiler *self, const HlRecordPlan *plan, const HlProgram *program)
{
  return plan->pid == 0 || (self->options & HL_RECORD_ATTACH) != 0 ? self->fit (self, program)
                                                                   : HL_FIT_NONE;
}

const HlProfiler *
hl_profiler_pick (const HlRecordPlan *plan, const HlProgram *program, HlRecordOptions wanted)
{
  const HlProfiler *best = NULL;
  int best_rank = -1;

  for (const HlProfiler *const *each = hl_profilers; *each != NULL; each++)
    {
      HlFit fit = hl_profiler_get_fit (*each, plan, program);
      /* Where none is the best, a runtime's is the least likely. */
      int rank = fit == HL_FIT_NONE
                     ? 0
                     : 4 * (((*each)->options & wanted) == wanted)
                           + (fit == HL_FIT_BEST ? 3 : 1 + ((*each)->runtime == NULL));

      if (rank > best_rank)
        {
          best = *each;
          best_rank = rank;
        }
    }
  return best;
}
