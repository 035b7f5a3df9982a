#include "binary/hl-debug-info.h"

#include "base/hl-parallel.h"
#include "base/hl-text.h"
#include "binary/hl-elf-search.h"
#include "binary/hl-go-table.h"
#include "binary/hl-unit-reader.h"

/* Each thread holds the tables of its own units. */
#define MOST_THREADS 4
#define LEAST_UNITS_PER_THREAD 4
/* A reader is replaced once it holds so many rows of line tables. The new one passes the header of
 * every unit, which takes as long as reading some rows. */
#define MOST_ROWS 100000
#define MOST_ROWS_PER_UNIT 200

struct _HlDebugInfo
{
  const HlElf *elf;
  HlRanges ranges; /* of the units */
  GArray *units;   /* Dwarf_Off */
  HlSourceNames *names;
  HlUnitReader *reader; /* may be NULL */
  gboolean lacks_supplement;
  HlGoTable *go_table; /* in place of units; may be NULL */
};

/* The queries (HlFrameQuery) that one unit answers. */
typedef struct
{
  Dwarf_Off unit;
  GPtrArray *queries;
} Task;

/* The work of hl_debug_info_find_all (). */
typedef struct
{
  HlDebugInfo *info;
  GCancellable *cancellable;
  GArray *tasks;
  int next_task;
  GMutex lock;
  GArray *frames;
} Batch;

static HlUnitReader *
make_reader (const HlDebugInfo *self)
{
  return hl_unit_reader_new (self->elf, self->names, !self->lacks_supplement);
}

static HlUnitReader *
get_reader (HlDebugInfo *self)
{
  if (self->reader == NULL)
    self->reader = make_reader (self);
  return self->reader;
}

static HlDebugInfo *
new_for_go (HlElf *elf)
{
  HlDebugInfo info = { elf, .go_table = hl_go_table_new (elf) };

  if (info.go_table == NULL)
    return NULL;
  info.names = hl_source_names_new ();
  info.units = g_array_new (FALSE, FALSE, sizeof (Dwarf_Off));
  return g_memdup2 (&info, sizeof info);
}

HlDebugInfo *
hl_debug_info_new (HlElf *elf)
{
  g_autoptr (HlElfSearch) search = hl_elf_search_new (NULL);
  g_autoptr (HlDebugInfo) self = NULL;

  if (!hl_elf_has_debug_info (elf))
    return new_for_go (elf);
  hl_elf_search_add_supplement (search, elf);
  self = g_new0 (HlDebugInfo, 1);
  self->elf = elf;
  self->names = hl_source_names_new ();
  self->lacks_supplement = (elf->supplement == NULL || hl_elf_get_dwarf (elf->supplement) == NULL)
                           && hl_elf_get_supplement_link (elf, NULL) != NULL;
  self->units = hl_unit_reader_list_units (get_reader (self), &self->ranges);
  return self->units->len > 0 ? g_steal_pointer (&self) : NULL;
}

void
hl_debug_info_free (HlDebugInfo *self)
{
  g_clear_pointer (&self->reader, hl_unit_reader_free);
  g_clear_pointer (&self->go_table, hl_go_table_free);
  hl_source_names_free (self->names);
  hl_ranges_clear (&self->ranges);
  g_array_unref (self->units);
  g_free (self);
}

gboolean
hl_debug_info_lacks_files (const HlDebugInfo *self)
{
  return self->lacks_supplement || hl_source_names_lack_split_unit (self->names);
}

static guint32
find_unit (HlDebugInfo *self, guint64 address)
{
  const HlRange *range = hl_ranges_find (&self->ranges, address);

  return range != NULL ? range->value : HL_NONE;
}

static Dwarf_Off
get_offset (const HlDebugInfo *self, guint32 unit)
{
  return g_array_index (self->units, Dwarf_Off, unit);
}

guint
hl_debug_info_find (HlDebugInfo *self, guint64 address, GArray *frames)
{
  guint32 unit = find_unit (self, address);

  if (self->go_table != NULL)
    return hl_go_table_find (self->go_table, address, frames);
  return unit != HL_NONE
             ? hl_unit_reader_find (get_reader (self), get_offset (self, unit), address, frames)
             : 0;
}

static void
run_task (Batch *batch, const Task *task, HlUnitReader *reader)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (HlSourceFrame));
  HlFrameQuery **queries = (HlFrameQuery **)task->queries->pdata;
  guint first;

  for (guint i = 0; i < task->queries->len && !g_cancellable_is_cancelled (batch->cancellable); i++)
    queries[i]->n_frames = hl_unit_reader_find (reader, task->unit, queries[i]->address, frames);

  g_mutex_lock (&batch->lock);
  first = batch->frames->len;
  g_array_append_vals (batch->frames, frames->data, frames->len);
  g_mutex_unlock (&batch->lock);
  for (guint i = 0; i < task->queries->len; first += queries[i++]->n_frames)
    queries[i]->first_frame = first;
}

/* The first thread inherits the reader that has listed the units. */
static void
work (guint index, guint worker, gpointer data)
{
  Batch *batch = data;
  g_autoptr (HlUnitReader) reader = index == 0 ? g_steal_pointer (&batch->info->reader) : NULL;
  gsize most_rows = MAX (MOST_ROWS, (gsize)batch->info->units->len * MOST_ROWS_PER_UNIT);
  guint next;

  while ((next = g_atomic_int_add (&batch->next_task, 1)) < batch->tasks->len
         && !g_cancellable_is_cancelled (batch->cancellable))
    {
      reader = reader ?: make_reader (batch->info);
      run_task (batch, &g_array_index (batch->tasks, Task, next), reader);
      if (hl_unit_reader_count_rows (reader) > most_rows)
        g_clear_pointer (&reader, hl_unit_reader_free);
    }
}

static void
task_clear (gpointer task)
{
  g_ptr_array_unref (((Task *)task)->queries);
}

static GArray *
list_tasks (HlDebugInfo *self, HlFrameQuery *queries, guint n_queries)
{
  GArray *tasks = g_array_new (FALSE, FALSE, sizeof (Task));
  g_autofree GPtrArray **by_unit = g_new0 (GPtrArray *, self->units->len);

  g_array_set_clear_func (tasks, task_clear);
  for (guint i = 0; i < n_queries; i++)
    {
      guint32 unit = find_unit (self, queries[i].address);

      queries[i].first_frame = queries[i].n_frames = 0;
      if (unit == HL_NONE)
        continue;
      if (by_unit[unit] == NULL)
        g_array_append_vals (
            tasks, &(Task){ get_offset (self, unit), by_unit[unit] = g_ptr_array_new () }, 1);
      g_ptr_array_add (by_unit[unit], &queries[i]);
    }
  return tasks;
}

void
hl_debug_info_find_all (HlDebugInfo *self,
                        HlFrameQuery *queries,
                        guint n_queries,
                        GArray *frames,
                        GCancellable *cancellable)
{
  g_autoptr (GArray) tasks = list_tasks (self, queries, n_queries);
  Batch batch = { self, cancellable, tasks, .frames = frames };

  for (guint i = 0; i < n_queries && self->go_table != NULL; i++)
    {
      queries[i].first_frame = frames->len;
      queries[i].n_frames = hl_go_table_find (self->go_table, queries[i].address, frames);
    }
  g_mutex_init (&batch.lock);
  hl_parallel_for (CLAMP (tasks->len / LEAST_UNITS_PER_THREAD, 1, MOST_THREADS), G_MAXUINT32, work,
                   &batch);
  g_mutex_clear (&batch.lock);
}

static HlBuild
get_build (HlDebugInfo *self, guint32 unit)
{
  return unit != HL_NONE ? hl_unit_reader_get_build (get_reader (self), get_offset (self, unit))
                         : (HlBuild){ 0 };
}

HlBuild
hl_debug_info_get_build (HlDebugInfo *self, guint64 address, const char *file)
{
  g_autofree char *plain = g_canonicalize_filename (file ?: "/", "/");
  HlBuild build = { 0 };

  if (address != HL_NO_ADDRESS)
    return get_build (self, find_unit (self, address));
  for (guint i = 0; i < self->units->len && file != NULL; i++)
    {
      const char *path = hl_unit_reader_get_path (get_reader (self), get_offset (self, i));

      if (path != NULL && hl_path_ends_with (plain, path))
        return get_build (self, i);
    }
  for (guint i = 0; i < self->units->len && (i == 0 || build.is_unoptimized); i++)
    build = get_build (self, i);
  return build;
}
