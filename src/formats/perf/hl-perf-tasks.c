#include "formats/perf/hl-perf-tasks.h"

#include "profile/hl-programs.h"

#define MISC_MODE 7
#define MODE_KERNEL 1
#define MODE_USER 2
#define MISC_IS_DATA (1 << 13)
#define MISC_IS_EXEC (1 << 13)
#define MISC_HAS_BUILD_ID (1 << 14)
#define BUILD_ID_SIZE 20
#define SYMBOL_OF_BPF 1
#define SYMBOL_IS_GONE 1

typedef struct _HlPerfProcess
{
  GArray *mappings;   /* by address */
  gboolean is_shared; /* with a parent or child, until one of them changes its own */
  guint32 version;
} Process;

struct _HlPerfTasks
{
  HlPerfObjects *objects;
  GPtrArray *tasks;
  GPtrArray *processes;
  GHashTable *by_tid;
  GHashTable *by_pid;
  Process *kernel;
  char *first_program;
  guint32 n_versions;
};

static void
task_free (gpointer task)
{
  g_free (((HlPerfTask *)task)->name);
  g_free (task);
}

static void
process_free (gpointer process)
{
  g_array_unref (((Process *)process)->mappings);
  g_free (process);
}

static Process *
add_process (HlPerfTasks *self, guint32 pid, Process *parent)
{
  Process *process = g_new0 (Process, 1);

  process->mappings = parent != NULL ? g_array_ref (parent->mappings)
                                     : g_array_new (FALSE, FALSE, sizeof (HlPerfMapping));
  process->version = parent != NULL ? parent->version : ++self->n_versions;
  if (parent != NULL)
    parent->is_shared = process->is_shared = TRUE;
  g_ptr_array_add (self->processes, process);
  g_hash_table_insert (self->by_pid, GUINT_TO_POINTER (pid), process);
  return process;
}

static Process *
find_process (HlPerfTasks *self, guint32 pid)
{
  return g_hash_table_lookup (self->by_pid, GUINT_TO_POINTER (pid))
             ?: add_process (self, pid, NULL);
}

HlPerfTasks *
hl_perf_tasks_new (HlPerfObjects *objects)
{
  HlPerfTasks *self = g_new0 (HlPerfTasks, 1);

  self->objects = objects;
  self->tasks = g_ptr_array_new_with_free_func (task_free);
  self->processes = g_ptr_array_new_with_free_func (process_free);
  self->by_tid = g_hash_table_new (NULL, NULL);
  self->by_pid = g_hash_table_new (NULL, NULL);
  self->kernel = add_process (self, HL_NONE, NULL);
  return self;
}

void
hl_perf_tasks_free (HlPerfTasks *self)
{
  g_ptr_array_unref (self->tasks);
  g_ptr_array_unref (self->processes);
  g_hash_table_unref (self->by_tid);
  g_hash_table_unref (self->by_pid);
  g_free (self->first_program);
  g_free (self);
}

static HlPerfTask *
add_task (HlPerfTasks *self, guint32 pid, guint32 tid, const char *name)
{
  HlPerfTask *task = g_new (HlPerfTask, 1);

  *task
      = (HlPerfTask){ self->tasks->len,        pid, tid, g_strdup (name), find_process (self, pid),
                      .switch_sample = HL_NONE };
  g_ptr_array_add (self->tasks, task);
  g_hash_table_insert (self->by_tid, GUINT_TO_POINTER (tid), task);
  return task;
}

HlPerfTask *
hl_perf_tasks_find (HlPerfTasks *self, guint32 pid, guint32 tid)
{
  return g_hash_table_lookup (self->by_tid, GUINT_TO_POINTER (tid))
             ?: add_task (self, pid, tid, tid == 0 ? "swapper" : NULL);
}

const GPtrArray *
hl_perf_tasks_list (const HlPerfTasks *self)
{
  return self->tasks;
}

const char *
hl_perf_tasks_get_first_program (const HlPerfTasks *self)
{
  return self->first_program;
}

void
hl_perf_tasks_fork (HlPerfTasks *self, const HlPerfRecord *record)
{
  HlPerfCursor body = record->body;
  guint32 pid = hl_perf_u32 (&body), parent_pid = hl_perf_u32 (&body);
  guint32 tid = hl_perf_u32 (&body), parent_tid = hl_perf_u32 (&body);
  const HlPerfTask *parent = g_hash_table_lookup (self->by_tid, GUINT_TO_POINTER (parent_tid));

  /* perf makes up a fork, with this flag, for each thread that was there before it. */
  if (pid != parent_pid && !(record->misc & MISC_IS_EXEC))
    add_process (self, pid, g_hash_table_lookup (self->by_pid, GUINT_TO_POINTER (parent_pid)));
  add_task (self, pid, tid, parent != NULL ? parent->name : NULL);
}

HlPerfTask *
hl_perf_tasks_name (HlPerfTasks *self, const HlPerfRecord *record)
{
  HlPerfCursor body = record->body;
  guint32 pid = hl_perf_u32 (&body), tid = hl_perf_u32 (&body);
  g_autofree char *name = hl_perf_get_text (body);
  HlPerfTask *task = hl_perf_tasks_find (self, pid, tid), *next;

  if (!(record->misc & MISC_IS_EXEC))
    {
      g_free (task->name);
      task->name = g_steal_pointer (&name);
      return NULL;
    }
  if (self->first_program == NULL)
    self->first_program = g_strdup (name);
  add_process (self, pid, NULL);
  next = add_task (self, pid, tid, name);
  next->state = task->state;
  next->since = task->since;
  task->state = HL_STATE_UNKNOWN;
  return next;
}

/* The index of the first mapping that ends after ADDRESS. */
static inline guint
search (const GArray *mappings, guint64 address)
{
  guint low = 0;

  for (guint high = mappings->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (mappings, HlPerfMapping, middle).end <= address)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const HlPerfMapping *
hl_perf_tasks_find_mapping (const HlPerfTasks *self, const HlPerfTask *task, guint64 address)
{
  const GArray *mappings = (task != NULL ? task->process : self->kernel)->mappings;
  guint i = search (mappings, address);

  if (i == mappings->len || g_array_index (mappings, HlPerfMapping, i).start > address)
    return NULL;
  return &g_array_index (mappings, HlPerfMapping, i);
}

guint32
hl_perf_tasks_get_version (const HlPerfTasks *self, const HlPerfTask *task)
{
  /* A task without an id has the kernel's mappings, but not its default object. */
  return (task != NULL ? task->process : self->kernel)->version << 1 | (task == NULL);
}

/* It replaces what it overlaps. */
static void
insert (HlPerfTasks *self, Process *process, HlPerfMapping mapping)
{
  HlPerfMapping pieces[3];
  const HlPerfMapping *old;
  guint first, end, n_pieces = 0;

  process->version = ++self->n_versions;
  if (process->is_shared)
    {
      g_autoptr (GArray) shared = process->mappings;

      process->mappings = g_array_copy (shared);
      process->is_shared = FALSE;
    }
  old = (HlPerfMapping *)process->mappings->data;
  first = end = search (process->mappings, mapping.start);
  while (end < process->mappings->len && old[end].start < mapping.end)
    end++;

  if (first < end && old[first].start < mapping.start)
    {
      pieces[n_pieces] = old[first];
      pieces[n_pieces++].end = mapping.start;
    }
  pieces[n_pieces++] = mapping;
  if (first < end && old[end - 1].end > mapping.end)
    {
      pieces[n_pieces] = old[end - 1];
      pieces[n_pieces].offset += mapping.end - old[end - 1].start;
      pieces[n_pieces++].start = mapping.end;
    }
  if (first < end)
    g_array_remove_range (process->mappings, first, end - first);
  g_array_insert_vals (process->mappings, first, pieces, n_pieces);
}

void
hl_perf_tasks_map (HlPerfTasks *self, const HlPerfRecord *record)
{
  HlPerfCursor body = record->body;
  guint32 pid = hl_perf_u32 (&body);
  guint mode = record->misc & MISC_MODE;
  g_autofree char *build_id = NULL;
  g_autofree char *name = NULL;
  HlPerfMapping mapping;
  HlMappedFile file = { 0 };
  guint8 id[4 + BUILD_ID_SIZE] = { 0 };

  hl_perf_u32 (&body);
  mapping.start = hl_perf_u64 (&body);
  mapping.end = hl_cost_add (mapping.start, hl_perf_u64 (&body));
  mapping.offset = hl_perf_u64 (&body);
  if (record->type == HL_PERF_MMAP2)
    {
      HlPerfCursor inode = body;

      hl_perf_copy (&body, id, sizeof id);
      hl_perf_u64 (&body);
      if ((record->misc & MISC_HAS_BUILD_ID) && id[0] > 1)
        build_id = hl_build_id_format (id + 4, MIN (id[0], BUILD_ID_SIZE));
      if (!(record->misc & MISC_HAS_BUILD_ID))
        {
          hl_perf_u64 (&inode);
          file.inode = hl_perf_u64 (&inode);
          file.generation = hl_perf_u64 (&inode);
        }
      /* What was mapped before perf began may have been split since. */
      file.length = record->time > 0 && file.inode != 0 ? mapping.end - mapping.start : 0;
    }
  if (body.is_overrun || mode > MODE_USER || (record->misc & MISC_IS_DATA))
    return;

  name = hl_perf_get_text (body);
  mapping.object = mode == MODE_KERNEL ? hl_perf_objects_add_kernel (self->objects, name, build_id,
                                                                     mapping.start, mapping.offset)
                                       : hl_perf_objects_add (self->objects, name, build_id, pid,
                                                              &file, record->time);
  if (mapping.start < mapping.end)
    insert (self, mode == MODE_KERNEL ? self->kernel : find_process (self, pid), mapping);
}

void
hl_perf_tasks_map_bpf (HlPerfTasks *self, const HlPerfRecord *record)
{
  HlPerfCursor body = record->body;
  guint64 start = hl_perf_u64 (&body), end = hl_cost_add (start, hl_perf_u32 (&body));
  guint16 type = hl_perf_u16 (&body), flags = hl_perf_u16 (&body);
  g_autofree char *name = hl_perf_get_text (body);

  if (type == SYMBOL_OF_BPF && !(flags & SYMBOL_IS_GONE) && start < end && *name != '\0')
    insert (self, self->kernel,
            (HlPerfMapping){ start, end, 0,
                             hl_perf_objects_add_bpf (self->objects, name, start, end) });
}

const char *
hl_perf_task_get_executable (const HlPerfTask *self)
{
  for (guint i = 0; i < self->process->mappings->len; i++)
    {
      const HlPerfObject *object = g_array_index (self->process->mappings, HlPerfMapping, i).object;

      if (object->kind == HL_PERF_BINARY && hl_programs_is_executable (object->name))
        return object->name;
    }
  return NULL;
}
