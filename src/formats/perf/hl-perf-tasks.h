/* The threads, processes and mappings of perf.data. */

#pragma once

#include "formats/perf/hl-perf-objects.h"
#include "profile/hl-thread-states.h"

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 offset; /* in the file */
  HlPerfObject *object;
} HlPerfMapping;

/* A thread, from its start or an exec to its end or the next exec. */
typedef struct
{
  guint32 index;
  guint32 pid;
  guint32 tid;
  char *name; /* its last; NULL if unknown */
  struct _HlPerfProcess *process;

  /* For those who follow its switches */
  gboolean has_ended;
  HlThreadState state;
  guint64 since;
  guint32 switch_sample; /* its last since it was switched in, or HL_NONE */
} HlPerfTask;

/* The threads of a recording and what they have mapped, as of the last record given. */
typedef struct _HlPerfTasks HlPerfTasks;

HlPerfTasks *hl_perf_tasks_new (HlPerfObjects *objects);
void hl_perf_tasks_free (HlPerfTasks *self);

/* Each takes a record of its kind. An exec gives the new task; otherwise the result is NULL. */
void hl_perf_tasks_map (HlPerfTasks *self, const HlPerfRecord *record);
void hl_perf_tasks_map_bpf (HlPerfTasks *self, const HlPerfRecord *record);
void hl_perf_tasks_fork (HlPerfTasks *self, const HlPerfRecord *record);
HlPerfTask *hl_perf_tasks_name (HlPerfTasks *self, const HlPerfRecord *record);

/* Added if it is new. */
HlPerfTask *hl_perf_tasks_find (HlPerfTasks *self, guint32 pid, guint32 tid);
const GPtrArray *hl_perf_tasks_list (const HlPerfTasks *self);
/* The name of the first program that was started; NULL if none was. */
const char *hl_perf_tasks_get_first_program (const HlPerfTasks *self);
/* The file of its program; NULL if unknown. */
const char *hl_perf_task_get_executable (const HlPerfTask *self);
/* NULL if none holds ADDRESS. TASK is NULL for the kernel. */
const HlPerfMapping *
hl_perf_tasks_find_mapping (const HlPerfTasks *self, const HlPerfTask *task, guint64 address);
/* Never 0. While it is the same, so is what that gives. */
guint32 hl_perf_tasks_get_version (const HlPerfTasks *self, const HlPerfTask *task);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlPerfTasks, hl_perf_tasks_free)
