#include "formats/callgrind/hl-xdebug-block.h"

#include "base/hl-index-table.h"
#include "base/hl-scan.h"

#define N_SLOTS ((gsize)4 * HL_XDEBUG_BLOCK_LENGTH)

/* A folded call that no record has claimed yet, and the sums of those before it. */
typedef struct
{
  guint64 checksum;
  guint32 first; /* of its records */
} Pending;

/* A function's calls within one folded call. */
typedef struct
{
  guint32 count;
  guint32 earliest; /* record that they hold, counted from the block's end */
  HlCost total;
} Sum;

/* A record with calls that are still to be met, going backwards. */
typedef struct
{
  guint32 path;
  guint32 first_call;
  guint32 end_call;
} Caller;

typedef struct _HlXdebugFolding
{
  Pending pending[HL_XDEBUG_BLOCK_LENGTH + 1];
  HlCost starts[HL_XDEBUG_BLOCK_LENGTH + 1];  /* the time of the records before each */
  guint32 summed[HL_XDEBUG_BLOCK_LENGTH + 1]; /* the functions that have a sum */
  GArray *sums;                               /* by function; zeroed between uses */
  Caller callers[HL_XDEBUG_BLOCK_LENGTH + 2];
  HlXdebugPath paths[HL_XDEBUG_BLOCK_LENGTH]; /* by the latest record that has it */
  guint16 found[HL_XDEBUG_BLOCK_LENGTH];      /* those of one folded call */
  guint16 slots[N_SLOTS];                     /* a path plus 1, or 0 */
} Folding;

HlXdebugBlock *
hl_xdebug_block_new (void)
{
  HlXdebugBlock *self = g_new (HlXdebugBlock, 1);

  self->fill = (HlXdebugFill){ 0 };
  self->folding = g_new (Folding, 1);
  self->folding->sums = g_array_new (FALSE, TRUE, sizeof (Sum));
  return self;
}

void
hl_xdebug_block_free (HlXdebugBlock *self)
{
  g_array_unref (self->folding->sums);
  g_free (self->folding);
  g_free (self);
}

static inline HlCost
get_stated_total (const HlXdebugRecord *record)
{
  return record->own.time
         + ((record[1].checksum - record->checksum) & hl_low_bits (HL_XDEBUG_TIME_BITS));
}

static void
log_root (const HlXdebugRecord *root, HlXdebugLog *log, HlCost time)
{
  hl_xdebug_log_add_folded (log, root->function, root->own.line, (HlCost[]){ time, root->memory },
                            get_stated_total (root), root[1].first_call - root->first_call);
}

/* Backwards, a call comes before those within it. So one counts unless a call of its function that
 * was met reaches back to it. */
static void
log_totals (HlXdebugBlock *self, HlXdebugLog *log, guint32 root)
{
  Folding *folding = self->folding;
  const HlXdebugRecord *records = self->records;
  const HlCost *starts = folding->starts;
  Sum *sums = (Sum *)(gpointer)folding->sums->data;
  guint32 first = records[root].first, n_summed = 0;

  for (guint32 i = root; i-- > first;)
    {
      Sum *sum = &sums[records[i].function];
      gboolean is_outermost = HL_XDEBUG_BLOCK_LENGTH - i > sum->earliest;

      folding->summed[n_summed] = records[i].function;
      n_summed += sum->count++ == 0;
      sum->total += (starts[i + 1] - starts[records[i].first]) & -(HlCost)is_outermost;
      sum->earliest = MAX (sum->earliest, HL_XDEBUG_BLOCK_LENGTH - records[i].first);
    }
  log_root (&records[root], log, starts[root + 1] - starts[first]);
  for (guint32 i = 0; i < n_summed; i++)
    {
      Sum *sum = &sums[folding->summed[i]];

      hl_xdebug_log_add_total (log, folding->summed[i], sum->count, sum->total);
      *sum = (Sum){ 0 };
    }
}

/* The slot of the path that has KEY's, or the free one where it belongs. */
static inline guint16 *
find_slot (Folding *folding, const HlXdebugPath *key)
{
  guint64 who = hl_pair (key->caller, key->function), where = hl_pair (key->call_line, key->line);

  for (guint64 at = hl_hash_mix (hl_hash_mix ((guintptr)folding, who), where) >> 32;; at++)
    {
      guint16 *slot = &folding->slots[at % N_SLOTS];
      const HlXdebugPath *path;

      if (*slot == 0)
        return slot;
      path = &folding->paths[*slot - 1];
      if (((hl_pair (path->caller, path->function) ^ who)
           | (hl_pair (path->call_line, path->line) ^ where))
          == 0)
        return slot;
    }
}

/* A caller is closed as its first call is met, so a step never closes more than one. */
static void
log_paths (HlXdebugBlock *self, HlXdebugLog *log, guint32 root)
{
  Folding *folding = self->folding;
  const HlXdebugRecord *records = self->records;
  Caller *caller = &folding->callers[1];
  guint32 n_found = 0, misfit = 0;

  *caller = (Caller){ root, records[root].first_call, records[root + 1].first_call };
  for (guint32 i = root; i-- > records[root].first;)
    {
      const HlXdebugCall *call = &self->calls[--caller->end_call];
      HlCost tolerance
          = hl_xdebug_get_tolerance (records[i + 1].first_call - records[i].first_call);
      HlXdebugPath *path = &folding->paths[i];
      guint16 *slot;

      *path = (HlXdebugPath){ caller->path, records[i].function, call->line, records[i].own.line };
      misfit |= call->name ^ records[i].own.name;
      misfit |= call->time - get_stated_total (&records[i]) + tolerance > 2 * tolerance;
      slot = find_slot (folding, path);
      folding->found[n_found] = (guint16)i;
      n_found += *slot == 0;
      *slot = *slot ?: (guint16)(i + 1);
      path = &folding->paths[*slot - 1];
      path->count++;
      path->costs[0] += records[i].own.time;
      path->costs[1] += records[i].memory;

      caller -= caller->end_call == caller->first_call;
      caller[1] = (Caller){ *slot - 1u, records[i].first_call, records[i + 1].first_call };
      caller += records[i].first_call < records[i + 1].first_call;
    }
  /* A checksum does not tell which call is which. */
  log->is_summed |= misfit != 0;
  log_root (&records[root], log, records[root].own.time);
  while (n_found-- > 0)
    hl_xdebug_log_add_path (log, root, folding->found[n_found],
                            &folding->paths[folding->found[n_found]]);
}

static void
log_calls (HlXdebugBlock *self, HlXdebugLog *log, guint32 start, guint32 end)
{
  for (guint32 i = start; i < end; i++)
    hl_xdebug_log_add_call (log, log->function - 1, self->calls[i].line, self->calls[i].name, 1,
                            self->calls[i].time);
}

/* Folds the records from START on. Gives the first that cannot be, or the last, whose calls may not
 * have ended. Those before it are logged. */
static guint32
fold (HlXdebugBlock *self, HlXdebugLog *log, guint32 start)
{
  Pending *pending = self->folding->pending;
  HlCost *starts = self->folding->starts, time = 0;
  guint32 n_pending = 0, end = self->fill.n_records - 1, i;
  guint64 checksum = 0;

  for (i = start; i < end; i++)
    {
      HlXdebugRecord *record = &self->records[i];
      guint32 n_calls = record[1].first_call - record->first_call;
      guint64 misfit, tolerance;
      Pending first;

      pending[n_pending] = (Pending){ checksum, i };
      if (G_UNLIKELY (n_calls > n_pending || time >> (HL_XDEBUG_TIME_BITS - 1) != 0))
        break;
      first = pending[n_pending - n_calls];
      /* Each time was rounded by itself. */
      tolerance = 2 * (guint64)(i - first.first);
      misfit = (checksum - first.checksum) - (record[1].checksum - record->checksum);
      if (G_UNLIKELY (misfit + tolerance > 2 * tolerance))
        break;
      n_pending += 1 - n_calls;
      checksum
          = first.checksum + hl_xdebug_get_checksum (record->own.name, get_stated_total (record));
      record->first = first.first;
      starts[i] = time;
      time += record->own.time;
    }
  starts[i] = time;
  pending[n_pending].first = i;
  for (guint32 next = 1; next <= n_pending; next++)
    (log->is_for_totals ? log_totals : log_paths) (self, log, pending[next].first - 1);
  return i;
}

void
hl_xdebug_block_flush (HlXdebugBlock *self, HlXdebugLog *log, HlBuilder *builder)
{
  HlXdebugRecord *records = self->records;

  if (log->is_for_totals)
    g_array_set_size (self->folding->sums, hl_builder_get_n_functions (builder));
  else if (self->fill.n_records > 1)
    memset (self->folding->slots, 0, sizeof self->folding->slots);
  records[self->fill.n_records].first_call = self->fill.n_calls;
  log_calls (self, log, 0, records->first_call);
  for (guint32 i = 0; i < self->fill.n_records; i++)
    {
      i = fold (self, log, i);
      hl_xdebug_log_add_function (log, records[i].function, records[i].own.line,
                                  (HlCost[]){ records[i].own.time, records[i].memory }, FALSE);
      log_calls (self, log, records[i].first_call, records[i + 1].first_call);
    }
  self->fill = (HlXdebugFill){ 0 };
}
