#include "formats/callgrind/hl-xdebug-stacks.h"

#include "base/hl-strv.h"

#define RECORDS_PER_CHECK 65536
/* After each switch, all fibers that are under way are tried. */
#define MOST_TRIES ((guint64)1 << 30)

/* The kinds of records. */
enum
{
  PLAIN,
  SWITCH,
  FOLDED, /* plus the number of its inner functions or paths */
};

typedef struct
{
  guint32 name;
  guint32 line;
  HlCost time;
} Call;

/* Records that a range logged, with its own indexes. */
typedef struct
{
  guint64 start;
  guint64 end;
  guint32 *functions;
  guint32 *strings;
} Range;

typedef struct
{
  guint32 name;
  guint32 n_open; /* of its calls, in the fiber that runs */
  guint64 called;
  HlCost total;
} Function;

/* A record whose callees' records are still to come. */
typedef struct
{
  guint32 path;    /* for totals alone, the depth */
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
  GArray *stack;         /* for totals alone: its functions, as far as `depth` */
  guint32 depth;
} Fiber;

typedef struct
{
  HlXdebugLog *log;
  Function *functions;
  HlCallPaths *paths;                  /* NULL for totals alone */
  HlCost sum;                          /* of the first event, so far */
  Range range;                         /* that is next or under way, if its end is not 0 */
  guint n_ranges;                      /* before that */
  guint32 inner[HL_XDEBUG_MOST_PATHS]; /* the paths in a folded call, from its own on */
  GArray *fibers; /* the one that runs is last, and only it may have no caller */
  gboolean follows_switch;
  guint64 n_tries;
  int error;
} Replay;

G_ALWAYS_INLINE static inline void
push_call (HlNumberStack *stack, Call call)
{
  hl_number_stack_push_triple (stack, (HlStackedTriple){ call.name, call.line, call.time });
}

G_ALWAYS_INLINE static inline Call
pop_call (HlNumberStack *stack)
{
  HlStackedTriple triple = hl_number_stack_pop_triple (stack);

  return (Call){ triple.first, triple.second, triple.third };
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
  g_clear_pointer (&self->ranges, g_array_unref);
  *self = (HlXdebugLog){ 0 };
}

/* The calls are turned round here and again when they are awaited, which puts the last on top. */
static void
end_record (HlXdebugLog *self)
{
  if (self->function == 0)
    return;
  for (guint64 i = 0; i < self->n_calls && self->kind < FOLDED; i++)
    push_call (&self->records, pop_call (&self->calls));
  self->is_summed |= self->n_calls > G_MAXUINT32;
  hl_number_stack_push_triple (&self->records,
                               (HlStackedTriple){ (guint32)self->n_calls, self->kind, self->own });
  push_call (&self->records, (Call){ self->function - 1, self->line, self->total });
  self->n_records++;
  self->function = 0;
}

void
hl_xdebug_log_add_function (
    HlXdebugLog *self, guint32 function, guint32 line, const HlCost *costs, gboolean is_switch)
{
  end_record (self);
  self->function = function + 1;
  self->line = line;
  self->total = costs[0];
  self->own = is_switch ? 0 : costs[0];
  self->n_calls = 0;
  self->kind = is_switch ? SWITCH : PLAIN;
  self->has_fibers |= is_switch;
  for (guint32 i = self->n_costs; i-- > 0;)
    {
      /* The builder may have refused it. */
      self->is_summed |= costs[i] > G_MAXINT64;
      if (i > 0)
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

void
hl_xdebug_log_add_folded (HlXdebugLog *self,
                          guint32 function,
                          guint32 line,
                          const HlCost *costs,
                          HlCost stated_time,
                          guint32 n_calls)
{
  hl_xdebug_log_add_function (self, function, line, costs, FALSE);
  self->total = stated_time;
  self->n_calls = n_calls;
  self->kind = FOLDED;
}

void
hl_xdebug_log_add_total (HlXdebugLog *self, guint32 function, guint32 count, HlCost total)
{
  push_call (&self->records, (Call){ function, count, total });
  self->kind++;
}

void
hl_xdebug_log_add_path (HlXdebugLog *self, guint32 root, guint32 number, const HlXdebugPath *path)
{
  guint64 numbers = (guint64)(root - number) * HL_XDEBUG_MOST_PATHS + (root - path->caller);

  hl_number_stack_push_triple (&self->records,
                               (HlStackedTriple){ path->line, path->count, path->costs[1] });
  hl_number_stack_push_triple (
      &self->records, (HlStackedTriple){ path->call_line, (guint32)numbers, path->costs[0] });
  hl_number_stack_push (&self->records, path->function);
  self->kind++;
}

static void
clear_range (gpointer data)
{
  g_free (((Range *)data)->functions);
  g_free (((Range *)data)->strings);
}

void
hl_xdebug_log_append (HlXdebugLog *self, HlXdebugLog *later, guint32 *functions, guint32 *strings)
{
  end_record (self);
  end_record (later);
  if (self->ranges == NULL)
    {
      self->ranges = g_array_new (FALSE, FALSE, sizeof (Range));
      g_array_set_clear_func (self->ranges, clear_range);
    }
  g_array_append_vals (
      self->ranges,
      &(Range){ self->n_records, self->n_records + later->n_records, functions, strings }, 1);
  hl_number_stack_append (&self->records, &later->records);
  self->records.error = self->records.error ?: later->calls.error;
  self->n_records += later->n_records;
  self->n_calls = 0;
  self->is_summed |= later->is_summed;
}

/* A function's total is what the sum grows by while any call of it is open. */
static inline void
open_call (Replay *self, Function *function)
{
  function->total -= self->sum & -(HlCost)(function->n_open++ == 0);
}

static inline void
close_calls (Replay *self, const Fiber *fiber, guint32 depth)
{
  for (guint32 i = depth; i < fiber->depth; i++)
    {
      Function *function = &self->functions[g_array_index (fiber->stack, guint32, i)];

      function->total += self->sum & -(HlCost)(--function->n_open == 0);
    }
}

/* Like hl_call_paths_enter (). */
static inline guint32
enter_path (Replay *self, Fiber *fiber, guint32 caller, guint32 call_line, const Call *record)
{
  guint32 depth = caller + 1;

  if (self->paths != NULL)
    return hl_call_paths_enter (self->paths, caller, call_line, record->name, record->line, 1);
  close_calls (self, fiber, depth);
  if (G_UNLIKELY (depth == fiber->stack->len))
    g_array_set_size (fiber->stack, depth + 1);
  g_array_index (fiber->stack, guint32, depth) = record->name;
  fiber->depth = depth + 1;
  open_call (self, &self->functions[record->name]);
  self->functions[record->name].called += caller != HL_NONE;
  return depth;
}

/* How far the time of the call that is due lies from TOTAL; HL_COST_MAX if it has another NAME. */
static inline HlCost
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
                       &(Fiber){ .outer = g_array_new (FALSE, FALSE, sizeof (Caller)),
                                 .stack = g_array_new (FALSE, FALSE, sizeof (guint32)) },
                       1);
  return get_running (self);
}

static void
remove_running (Replay *self)
{
  Fiber *fiber = get_running (self);

  self->error = self->error ?: fiber->awaited.error;
  hl_number_stack_clear (&fiber->awaited);
  g_array_unref (fiber->outer);
  g_array_unref (fiber->stack);
  g_array_set_size (self->fibers, self->fibers->len - 1);
}

/* Runs the fiber that awaits this record, or else a new one, which it ends. */
static Fiber *
switch_fiber (Replay *self, guint32 name, HlCost total, HlCost tolerance)
{
  HlCost least = tolerance + 1;
  guint best = G_MAXUINT;
  Fiber found;

  close_calls (self, get_running (self), 0);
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
  for (guint32 i = 0; i < found.depth; i++, self->n_tries++)
    open_call (self, &self->functions[g_array_index (found.stack, guint32, i)]);
  return get_running (self);
}

/* The path of the record that is next; HL_NONE if another was due. */
static inline guint32
enter (Replay *self, const Call *record, guint64 n_calls)
{
  HlCost tolerance = hl_xdebug_get_tolerance (n_calls);
  guint32 name = self->functions[record->name].name, path;
  Fiber *fiber = get_running (self);
  Caller *caller;

  if (self->log->has_fibers
      && (self->follows_switch || measure_misfit (fiber, name, record->time) > tolerance))
    fiber = switch_fiber (self, name, record->time, tolerance);

  caller = &fiber->innermost;
  if (caller->n_calls == 0)
    return enter_path (self, fiber, HL_NONE, 0, record);
  if (measure_misfit (fiber, name, record->time) > tolerance)
    return caller->lacks_calls ? enter_path (self, fiber, caller->path, 0, record) : HL_NONE;

  path = enter_path (self, fiber, caller->path, caller->next.line, record);
  if (--caller->n_calls > 0)
    caller->next = pop_call (&fiber->awaited);
  else if (fiber->outer->len > 0)
    *caller = g_array_index (fiber->outer, Caller, --fiber->outer->len);
  return path;
}

/* Whether the record that is next is one of `range`. */
static inline gboolean
enter_range (Replay *self)
{
  HlXdebugLog *log = self->log;

  log->n_records--;
  while (G_UNLIKELY (log->n_records < self->range.start))
    self->range
        = self->n_ranges > 0 ? g_array_index (log->ranges, Range, --self->n_ranges) : (Range){ 0 };
  return log->n_records < self->range.end;
}

/* INDEXES may be NULL. Numbers that were lost are never used as indexes. */
G_ALWAYS_INLINE static inline Call
pop_translated (HlNumberStack *stack, const guint32 *indexes)
{
  Call call = pop_call (stack);

  if (indexes != NULL && stack->error == 0)
    call.name = hl_builder_translate (indexes, call.name);
  return call;
}

static inline void
take_totals (Replay *self, const guint32 *functions, guint32 n_inner)
{
  HlNumberStack *records = &self->log->records;

  for (guint32 i = 0; i < n_inner; i++)
    {
      Call inner = pop_translated (records, functions);
      Function *function = &self->functions[records->error == 0 ? inner.name : 0];

      function->called += inner.line;
      function->total += inner.time & -(HlCost)(function->n_open == 0);
    }
}

static inline void
take_paths (Replay *self, const guint32 *functions, guint32 n_inner)
{
  HlNumberStack *records = &self->log->records;

  for (guint32 i = 0; i < n_inner; i++)
    {
      guint32 function = (guint32)hl_number_stack_pop (records);
      HlStackedTriple first = hl_number_stack_pop_triple (records);
      HlStackedTriple second = hl_number_stack_pop_triple (records);
      guint32 path;
      HlCost *costs;

      if (records->error != 0)
        return;
      self->inner[first.second / HL_XDEBUG_MOST_PATHS] = path = hl_call_paths_enter (
          self->paths, self->inner[first.second % HL_XDEBUG_MOST_PATHS], first.first,
          functions != NULL ? hl_builder_translate (functions, function) : function, second.first,
          second.second);
      costs = hl_call_paths_get_costs (self->paths, path);
      costs[0] += first.third;
      if (self->log->n_costs > 1)
        costs[1] += second.third;
    }
}

static inline gboolean
take_record (Replay *self, gboolean lacks_calls)
{
  HlNumberStack *records = &self->log->records;
  gboolean is_in_range = enter_range (self);
  const guint32 *strings = is_in_range ? self->range.strings : NULL;
  const guint32 *functions = is_in_range ? self->range.functions : NULL;
  Call record = pop_translated (records, functions);
  HlStackedTriple own = hl_number_stack_pop_triple (records);
  guint32 n_calls = own.first,
          path = records->error == 0 ? enter (self, &record, n_calls) : HL_NONE;
  Fiber *fiber = get_running (self);
  HlCost *costs;

  if (path == HL_NONE || self->n_tries > MOST_TRIES)
    return FALSE;
  self->follows_switch = own.second == SWITCH;
  self->inner[0] = path;
  if (own.second >= FOLDED && self->paths != NULL)
    take_paths (self, functions, own.second - FOLDED);
  else if (own.second >= FOLDED)
    take_totals (self, functions, own.second - FOLDED);
  else if (n_calls > 0)
    {
      for (guint32 i = 1; i < n_calls; i++)
        push_call (&fiber->awaited, pop_translated (records, strings));
      if (fiber->innermost.n_calls > 0)
        g_array_append_val (fiber->outer, fiber->innermost);
      fiber->innermost = (Caller){ path, n_calls, pop_translated (records, strings), lacks_calls };
    }
  self->sum += own.third;
  costs = self->paths != NULL ? hl_call_paths_get_costs (self->paths, path) : NULL;
  for (guint32 i = 0; i < self->log->n_costs; i++)
    {
      HlCost cost = i == 0 ? own.third : hl_number_stack_pop (records);

      if (costs != NULL)
        costs[i] += cost;
    }
  return TRUE;
}

/* Fills PATHS, or without it the totals of what it gives. NULL if the calls do not fit. */
static Function *
replay_log (
    HlXdebugLog *self, HlInput *input, HlBuilder *builder, HlCallPaths *paths, gboolean is_cut)
{
  g_autofree Function *functions
      = g_new0 (Function, (gsize)hl_builder_get_n_functions (builder) + 1);
  g_autoptr (GArray) fibers = g_array_new (FALSE, FALSE, sizeof (Fiber));
  Replay replay = { self,
                    functions,
                    paths,
                    .range.start = G_MAXUINT64,
                    .n_ranges = self->ranges != NULL ? self->ranges->len : 0,
                    .fibers = fibers };
  guint32 file, object;
  gboolean fits;
  int error;

  for (guint32 i = 0; i < hl_builder_get_n_functions (builder); i++)
    hl_builder_get_function (builder, i, &functions[i].name, &file, &object);
  /* Its time may have lost digits. */
  if (is_cut && self->n_calls > 0 && hl_input_ended_mid_line (input))
    {
      pop_call (&self->calls);
      self->n_calls--;
    }
  end_record (self);
  add_fiber (&replay);
  fits = !self->is_summed && self->calls.error == 0;
  for (guint64 i = 0; fits && self->n_records > 0; i++)
    fits = take_record (&replay, is_cut && i == 0)
           && (i % RECORDS_PER_CHECK != 0
               || !g_cancellable_is_cancelled (hl_input_get_cancellable (input)));

  close_calls (&replay, get_running (&replay), 0);
  for (; fibers->len > 0; remove_running (&replay))
    fits &= get_running (&replay)->innermost.n_calls == 0;
  error = self->records.error ?: self->calls.error ?: replay.error;
  if (error != 0)
    hl_call_paths_warn_of_storage (input, builder, error);
  hl_xdebug_log_clear (self);
  return fits && error == 0 ? g_steal_pointer (&functions) : NULL;
}

HlCallPaths *
hl_xdebug_log_find_paths (
    HlXdebugLog *self, HlInput *input, HlBuilder *builder, const guint32 *events, gboolean is_cut)
{
  g_autoptr (HlCallPaths) paths = hl_call_paths_new (builder, events, self->n_costs);
  g_autofree Function *functions = replay_log (self, input, builder, paths, is_cut);

  return functions != NULL ? g_steal_pointer (&paths) : NULL;
}

gboolean
hl_xdebug_log_state_totals (HlXdebugLog *self, HlInput *input, HlBuilder *builder)
{
  g_autofree Function *functions = replay_log (self, input, builder, NULL, FALSE);

  for (guint32 i = 0; functions != NULL && i < hl_builder_get_n_functions (builder); i++)
    if (functions[i].called > 0 || functions[i].total > 0)
      hl_builder_state_costs (builder, i, functions[i].called, functions[i].total);
  return functions != NULL;
}
