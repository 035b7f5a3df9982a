#include "formats/callgrind/hl-xdebug-stacks.h"

#define RECORDS_PER_CHECK 65536

typedef struct
{
  guint32 name;
  guint32 line;
  HlCost time;
} Call;

/* A record whose callees' records are still to come. */
typedef struct
{
  guint32 path;
  guint64 n_calls; /* left, with the next */
  Call next;
  gboolean lacks_calls; /* its last ones were cut off */
} Caller;

typedef struct
{
  HlXdebugLog *log;
  HlBuilder *builder;
  HlCallPaths *paths;
  guint32 n_events;
  HlNumberStack awaited; /* the other calls of all callers, the innermost on top */
  GArray *callers;
  guint depth;
} Replay;

static void
push_call (HlNumberStack *stack, Call call)
{
  hl_number_stack_push (stack, call.name);
  hl_number_stack_push (stack, call.line);
  hl_number_stack_push (stack, call.time);
}

static Call
pop_call (HlNumberStack *stack)
{
  Call call;

  call.time = hl_number_stack_pop (stack);
  call.line = (guint32)hl_number_stack_pop (stack);
  call.name = (guint32)hl_number_stack_pop (stack);
  return call;
}

void
hl_xdebug_log_clear (HlXdebugLog *self)
{
  hl_number_stack_clear (&self->records);
  hl_number_stack_clear (&self->calls);
  *self = (HlXdebugLog){ 0 };
}

/* The calls are turned round here and again when they are awaited, which puts the last on top. */
static void
end_record (HlXdebugLog *self)
{
  if (self->function == 0)
    return;
  for (guint64 i = 0; i < self->n_calls; i++)
    push_call (&self->records, pop_call (&self->calls));
  hl_number_stack_push (&self->records, self->n_calls);
  push_call (&self->records, (Call){ self->function - 1, self->line, self->total });
}

void
hl_xdebug_log_add_function (
    HlXdebugLog *self, guint32 function, guint32 line, const HlCost *costs, guint32 n_costs)
{
  end_record (self);
  self->function = function + 1;
  self->line = line;
  self->total = costs[0];
  self->n_calls = 0;
  for (guint32 i = n_costs; i-- > 0;)
    {
      /* The builder may have refused it. */
      self->is_summed |= costs[i] > G_MAXINT64;
      hl_number_stack_push (&self->records, costs[i]);
    }
}

void
hl_xdebug_log_add_call (
    HlXdebugLog *self, guint32 caller, guint32 line, guint32 name, guint64 count, HlCost time)
{
  self->is_summed |= count != 1 || caller + 1 != self->function;
  self->total = hl_cost_add (self->total, time);
  self->n_calls++;
  push_call (&self->calls, (Call){ name, line, time });
}

/* Each of a record's times was rounded by itself. */
static gboolean
is_record_of (const Call *call, guint32 name, HlCost total, guint64 n_calls)
{
  return call->name == name && MAX (call->time, total) - MIN (call->time, total) <= n_calls + 2;
}

/* The path of the record that is next; HL_NONE if another was due. */
static guint32
enter (Replay *self, const Call *record, guint64 n_calls)
{
  guint32 function = record->name, name, file, object, path;
  Caller *caller;

  if (self->depth == 0)
    return hl_call_paths_enter (self->paths, HL_NONE, 0, function, record->line);

  caller = &g_array_index (self->callers, Caller, self->depth - 1);
  hl_builder_get_function (self->builder, function, &name, &file, &object);
  if (!is_record_of (&caller->next, name, record->time, n_calls))
    return caller->lacks_calls
               ? hl_call_paths_enter (self->paths, caller->path, 0, function, record->line)
               : HL_NONE;

  path = hl_call_paths_enter (self->paths, caller->path, caller->next.line, function, record->line);
  caller->lacks_calls = FALSE;
  if (--caller->n_calls > 0)
    caller->next = pop_call (&self->awaited);
  else
    self->depth--;
  return path;
}

static gboolean
take_record (Replay *self, gboolean lacks_calls)
{
  HlNumberStack *records = &self->log->records;
  Call record = pop_call (records);
  guint64 n_calls = hl_number_stack_pop (records);
  guint32 path = records->error == 0 ? enter (self, &record, n_calls) : HL_NONE;
  HlCost *costs;

  if (path == HL_NONE)
    return FALSE;
  if (n_calls > 0)
    {
      for (guint64 i = 1; i < n_calls; i++)
        push_call (&self->awaited, pop_call (records));
      if (self->depth == self->callers->len)
        g_array_set_size (self->callers, self->depth + 1);
      g_array_index (self->callers, Caller, self->depth++)
          = (Caller){ path, n_calls, pop_call (records), lacks_calls };
    }
  costs = hl_call_paths_get_costs (self->paths, path);
  for (guint32 i = 0; i < self->n_events; i++)
    costs[i] += hl_number_stack_pop (records);
  return TRUE;
}

HlCallPaths *
hl_xdebug_log_find_paths (HlXdebugLog *self,
                          HlInput *input,
                          HlBuilder *builder,
                          const guint32 *events,
                          guint32 n_events,
                          gboolean is_cut)
{
  g_autoptr (HlCallPaths) paths = hl_call_paths_new (builder, events, n_events);
  g_autoptr (GArray) callers = g_array_new (FALSE, FALSE, sizeof (Caller));
  Replay replay = { self, builder, paths, n_events, .callers = callers };
  gboolean fits;
  int error;

  end_record (self);
  fits = !self->is_summed && self->calls.error == 0;
  for (guint64 i = 0; fits && !hl_number_stack_is_empty (&self->records); i++)
    fits = take_record (&replay, is_cut && i == 0)
           && (i % RECORDS_PER_CHECK != 0
               || !g_cancellable_is_cancelled (hl_input_get_cancellable (input)));

  error = self->records.error ?: self->calls.error ?: replay.awaited.error;
  if (error != 0)
    hl_call_paths_warn_of_storage (input, builder, error);
  hl_number_stack_clear (&replay.awaited);
  hl_xdebug_log_clear (self);
  return fits && error == 0 && replay.depth == 0 ? g_steal_pointer (&paths) : NULL;
}
