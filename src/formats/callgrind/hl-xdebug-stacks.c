#include "formats/callgrind/hl-xdebug-stacks.h"

#include "base/hl-strv.h"

#define RECORDS_PER_CHECK 65536
/* After each switch, all fibers that are under way are tried. */
#define MOST_TRIES ((guint64)1 << 30)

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
  gboolean lacks_calls; /* its last ones were cut off, and may look like earlier ones */
} Caller;

/* The open callers of the program, or of one of its fibers. */
typedef struct
{
  Caller innermost;
  GArray *outer;
  HlNumberStack awaited; /* the other calls of all of them, the innermost's on top */
} Fiber;

typedef struct
{
  HlXdebugLog *log;
  HlBuilder *builder;
  HlCallPaths *paths;
  guint32 n_events;
  GArray *fibers; /* the one that runs is last, and only it may have no caller */
  gboolean follows_switch;
  guint64 n_tries;
  int error;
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

gboolean
hl_xdebug_is_switch (const char *name)
{
  return name != NULL && g_str_has_prefix (name, "php::Fiber")
         && g_strv_contains (HL_STRV ("->start", "->resume", "->throw", "::suspend"),
                             name + strlen ("php::Fiber"));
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
  hl_number_stack_push (&self->records, self->n_calls << 1 | self->is_switch);
  push_call (&self->records, (Call){ self->function - 1, self->line, self->total });
}

void
hl_xdebug_log_add_function (HlXdebugLog *self,
                            guint32 function,
                            guint32 line,
                            const HlCost *costs,
                            guint32 n_costs,
                            gboolean is_switch)
{
  end_record (self);
  self->function = function + 1;
  self->line = line;
  self->total = costs[0];
  self->n_calls = 0;
  self->is_switch = is_switch;
  self->has_fibers |= is_switch;
  for (guint32 i = n_costs; i-- > 0;)
    {
      /* The builder may have refused it. */
      self->is_summed |= costs[i] > G_MAXINT64;
      hl_number_stack_push (&self->records, is_switch ? 0 : costs[i]);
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

/* How far the time of the call that is due lies from TOTAL; HL_COST_MAX if it has another NAME. */
static HlCost
measure_misfit (const Fiber *fiber, guint32 name, HlCost total)
{
  const Call *call = &fiber->innermost.next;

  return fiber->innermost.n_calls > 0 && call->name == name
             ? MAX (call->time, total) - MIN (call->time, total)
             : HL_COST_MAX;
}

static Fiber *
get_running (Replay *self)
{
  return &g_array_index (self->fibers, Fiber, self->fibers->len - 1);
}

static Fiber *
add_fiber (Replay *self)
{
  g_array_append_vals (self->fibers,
                       &(Fiber){ .outer = g_array_new (FALSE, FALSE, sizeof (Caller)) }, 1);
  return get_running (self);
}

static void
remove_running (Replay *self)
{
  Fiber *fiber = get_running (self);

  self->error = self->error ?: fiber->awaited.error;
  hl_number_stack_clear (&fiber->awaited);
  g_array_unref (fiber->outer);
  g_array_set_size (self->fibers, self->fibers->len - 1);
}

/* Runs the fiber that awaits this record, or else a new one, which it ends. */
static Fiber *
switch_fiber (Replay *self, guint32 name, HlCost total, HlCost tolerance)
{
  HlCost least = tolerance + 1;
  guint best = G_MAXUINT;
  Fiber found;

  if (get_running (self)->innermost.n_calls == 0)
    remove_running (self);
  for (guint i = self->fibers->len; i-- > 0; self->n_tries++)
    {
      HlCost misfit = measure_misfit (&g_array_index (self->fibers, Fiber, i), name, total);

      if (misfit < least)
        {
          least = misfit;
          best = i;
        }
    }
  if (best == G_MAXUINT)
    return add_fiber (self);
  found = g_array_index (self->fibers, Fiber, best);
  g_array_index (self->fibers, Fiber, best) = *get_running (self);
  *get_running (self) = found;
  return get_running (self);
}

/* The path of the record that is next; HL_NONE if another was due. */
static guint32
enter (Replay *self, const Call *record, guint64 n_calls)
{
  /* Each of a record's times was rounded by itself. */
  HlCost tolerance = n_calls + 2;
  guint32 function = record->name, name, file, object, path;
  Fiber *fiber = get_running (self);
  Caller *caller;

  hl_builder_get_function (self->builder, function, &name, &file, &object);
  if (self->log->has_fibers
      && (self->follows_switch || measure_misfit (fiber, name, record->time) > tolerance))
    fiber = switch_fiber (self, name, record->time, tolerance);

  caller = &fiber->innermost;
  if (caller->n_calls == 0)
    return hl_call_paths_enter (self->paths, HL_NONE, 0, function, record->line);
  if (measure_misfit (fiber, name, record->time) > tolerance)
    return caller->lacks_calls
               ? hl_call_paths_enter (self->paths, caller->path, 0, function, record->line)
               : HL_NONE;

  path = hl_call_paths_enter (self->paths, caller->path, caller->next.line, function, record->line);
  if (--caller->n_calls > 0)
    caller->next = pop_call (&fiber->awaited);
  else if (fiber->outer->len > 0)
    {
      *caller = g_array_index (fiber->outer, Caller, fiber->outer->len - 1);
      g_array_set_size (fiber->outer, fiber->outer->len - 1);
    }
  return path;
}

static gboolean
take_record (Replay *self, gboolean lacks_calls)
{
  HlNumberStack *records = &self->log->records;
  Call record = pop_call (records);
  guint64 count = hl_number_stack_pop (records), n_calls = count >> 1;
  guint32 path = records->error == 0 ? enter (self, &record, n_calls) : HL_NONE;
  Fiber *fiber = get_running (self);
  HlCost *costs;

  if (path == HL_NONE || self->n_tries > MOST_TRIES)
    return FALSE;
  self->follows_switch = count & 1;
  if (n_calls > 0)
    {
      for (guint64 i = 1; i < n_calls; i++)
        push_call (&fiber->awaited, pop_call (records));
      if (fiber->innermost.n_calls > 0)
        g_array_append_val (fiber->outer, fiber->innermost);
      fiber->innermost = (Caller){ path, n_calls, pop_call (records), lacks_calls };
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
  g_autoptr (GArray) fibers = g_array_new (FALSE, FALSE, sizeof (Fiber));
  Replay replay = { self, builder, paths, n_events, fibers };
  gboolean fits;
  int error;

  /* Its time may have lost digits. */
  if (is_cut && self->n_calls > 0 && hl_input_ended_mid_line (input))
    {
      pop_call (&self->calls);
      self->n_calls--;
    }
  end_record (self);
  add_fiber (&replay);
  fits = !self->is_summed && self->calls.error == 0;
  for (guint64 i = 0; fits && !hl_number_stack_is_empty (&self->records); i++)
    fits = take_record (&replay, is_cut && i == 0)
           && (i % RECORDS_PER_CHECK != 0
               || !g_cancellable_is_cancelled (hl_input_get_cancellable (input)));

  for (; fibers->len > 0; remove_running (&replay))
    fits &= get_running (&replay)->innermost.n_calls == 0;
  error = self->records.error ?: self->calls.error ?: replay.error;
  if (error != 0)
    hl_call_paths_warn_of_storage (input, builder, error);
  hl_xdebug_log_clear (self);
  return fits && error == 0 ? g_steal_pointer (&paths) : NULL;
}
