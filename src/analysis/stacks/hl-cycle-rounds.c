/* Stacks are made one at a time. Each follows the costliest calls to functions whose totals are not
 * used up, and is as wide as the least that any of them has left. */

#include "analysis/stacks/hl-cycle-rounds.h"

#include "base/hl-tree-table.h"

/* Of a cycle's cost: less is left out, if it is also far below that of its mean function. The
 * narrowest stacks take most of the time, and cannot be seen. */
#define LEAST_SHARE 1e-5
#define LEAST_SHARE_OF_MEAN 0.1
/* Also of a cycle's cost: the narrowest stack that is corrected. */
#define LEAST_CORRECTED_SHARE 0.0005
/* No round starts after so many steps, besides those for passing over the graph. Later ones gain
 * little in a large cycle. */
#define STEPS_FOR_ROUNDS 4000000
/* A cycle of very many functions stays incomplete, rather than take minutes. */
#define MAX_STEPS 100000000
#define MAX_NODES 2000000
/* What a step adds to the length of a way back, if it is more than a function or a call has left.
 */
#define OVERDRAFT 1000
#define MAX_DETOUR_STEPS 8
#define N_STEP_KINDS 4

/* What is left to give to stacks. */
typedef struct
{
  double entry;  /* to those that start at the function */
  double end;    /* to those that end at it */
  double pass;   /* to those that hold it, and end elsewhere */
  double wanted; /* to those that make a detour to it */
  double least;
  double cycle_cost;
  guint32 first_call;
  guint32 first_open;   /* of its calls that may still have cost left, or HL_NONE */
  guint32 first_wanted; /* and of those whose callees may still want a detour */
  guint32 stack;        /* the last that held it */
  guint32 *next_open;   /* the link before which no call is of use to that stack */

  guint32 search; /* the last that reached it, by this call */
  guint32 reached_by;
  guint32 distance;
} Member;

typedef struct
{
  guint32 caller;
  guint32 callee;
  double cost; /* that is left */
  guint32 stack;
  guint32 next_open;
  guint32 next_wanted;
} Call;

/* The functions that a search has reached by one kind of step, which are the nearest first. */
typedef struct
{
  struct
  {
    guint32 function;
    guint32 distance;
  } * items;
  guint32 first;
  guint32 end;
} Queue;

typedef struct _HlCycleRounds
{
  const HlProjection *projection;
  const HlCallCosts *call_costs;
  HlCycleStacks *stacks;
  Member *members; /* by function */
  const double *corrections;
  Call *calls; /* within cycles, by caller, the costliest first */
  GArray *nodes;
  HlTreeTable paths;
  Queue queues[N_STEP_KINDS];
  guint32 n_wanted; /* functions that want a detour */
  guint64 n_steps;
  guint32 n_searches;
  gboolean is_eager;

  /* The stack being made. */
  guint32 stack;
  GArray *way;     /* guint32: calls */
  GArray *detours; /* guint32: functions */
  guint32 last;    /* the function at which it has to end, or HL_NONE */
} Builder;

static int
compare_calls (gconstpointer a, gconstpointer b)
{
  const Call *first = a, *second = b;

  return HL_COMPARE (first->caller, second->caller) ?: HL_COMPARE (second->cost, first->cost);
}

static void
list_calls (Builder *self, const HlCallCosts *call_costs)
{
  const HlProjection *projection = self->projection;
  GArray *calls = g_array_new (FALSE, FALSE, sizeof (Call));

  for (guint32 f = 0; f < projection->n_functions; f++)
    {
      self->members[f].first_call = calls->len;
      self->members[f].end = (double)projection->self[f];
      for (guint32 i = projection->first_callee[f]; i < projection->first_callee[f + 1]; i++)
        {
          const HlArc *arc = &projection->arcs[i];
          Call call = { f, arc->callee, (double)MIN (arc->cost, call_costs->ceiling[arc->callee]) };

          if (projection->component[f] != projection->component[arc->callee])
            {
              self->members[f].end += (double)arc->cost;
              self->members[arc->callee].entry += (double)arc->cost;
            }
          else if (arc->callee != f && arc->cost > 0)
            g_array_append_val (calls, call);
        }
    }
  self->members[projection->n_functions].first_call = calls->len;
  g_array_sort (calls, compare_calls);
  self->calls = (Call *)(gpointer)g_array_free (calls, FALSE);
}

/* The program starts in each component with the cost that no call into it explains, at the member
 * that is most likely its entry. */
static void
find_starts (Builder *self, const HlCallCosts *call_costs)
{
  const HlProjection *projection = self->projection;
  g_autofree struct
  {
    double cost, called;
    guint32 entry; /* plus 1 */
    guint32 n_members;
  } *components = g_malloc0_n ((gsize)projection->n_functions + 1, sizeof *components);

  for (guint32 f = 0; f < projection->n_functions; f++)
    {
      guint32 component = projection->component[f], entry = components[component].entry - 1;

      components[component].n_members++;
      components[component].cost += self->members[f].end;
      components[component].called += self->members[f].entry;
      if (entry == HL_NONE
          || (HL_COMPARE (projection->inclusive[f], projection->inclusive[entry])
                  ?: HL_COMPARE (call_costs->uncalled[f], call_costs->uncalled[entry]))
                 > 0)
        components[component].entry = f + 1;
    }
  for (guint32 f = 0; f < projection->n_functions; f++)
    {
      guint32 component = projection->component[f];
      Member *member = &self->members[f];

      if (components[component].entry == f + 1)
        self->stacks->start[f] = MAX (components[component].cost - components[component].called, 0);
      member->entry += self->stacks->start[f];
      member->pass = (double)projection->inclusive[f] - member->end;
      member->cycle_cost = components[component].cost;
      member->least = member->cycle_cost
                      * MIN (LEAST_SHARE, LEAST_SHARE_OF_MEAN / components[component].n_members);
      member->wanted = MAX (self->corrections[f], 0);
      member->pass += MIN (self->corrections[f], 0);
    }
}

static gboolean
is_wanted (const Member *member)
{
  return member->wanted > member->least;
}

static void
link_calls (Builder *self)
{
  self->n_wanted = 0;
  for (guint32 f = 0; f < self->projection->n_functions; f++)
    {
      Member *member = &self->members[f];

      self->n_wanted += is_wanted (member);
      member->first_open = member->first_wanted = HL_NONE;
      for (guint32 i = member[1].first_call; i-- > member->first_call;)
        {
          self->calls[i].next_open = member->first_open;
          self->calls[i].next_wanted = member->first_wanted;
          member->first_open = i;
          if (is_wanted (&self->members[self->calls[i].callee]))
            member->first_wanted = i;
        }
    }
}

/* What of a function's total is left for calls from within its cycle. */
static double
get_room (const Member *member)
{
  return member->pass + member->end - member->entry;
}

static gboolean
can_pass (const Member *member)
{
  return MIN (member->pass, get_room (member)) > member->least;
}

/* The costliest call of FUNCTION to one that the stack lacks and that has cost left, or HL_NONE. */
static guint32
find_new_call (Builder *self, guint32 function)
{
  guint32 *link = self->members[function].next_open;

  for (; *link != HL_NONE; self->n_steps++)
    {
      Call *call = &self->calls[*link];
      const Member *callee = &self->members[call->callee];

      if (call->cost <= callee->least || get_room (callee) <= callee->least)
        *link = call->next_open;
      else if (callee->stack != self->stack
               && (can_pass (callee) || (self->last == HL_NONE && callee->end > callee->least)))
        break;
      else
        link = &call->next_open;
    }
  self->members[function].next_open = link;
  return *link;
}

static void
enter (Builder *self, guint32 function)
{
  Member *member = &self->members[function];

  if (member->stack == self->stack)
    return;
  member->next_open = &member->first_open;
  if (self->last == HL_NONE && member->pass <= member->least && member->end > member->least)
    self->last = function;
  member->stack = self->stack;
}

static gboolean
can_end (const Builder *self, guint32 function)
{
  return self->last != HL_NONE ? function == self->last
                               : self->members[function].end > self->members[function].least;
}

static const guint32 step_lengths[N_STEP_KINDS]
    = { 1, 1 + OVERDRAFT / 10, 1 + OVERDRAFT, 1 + OVERDRAFT + OVERDRAFT / 10 };

static guint
get_step_kind (const Builder *self, const Call *call)
{
  const Member *callee = &self->members[call->callee];
  gboolean is_free = callee->stack == self->stack || can_pass (callee)
                     || (self->projection->flags[call->callee] & HL_FUNCTION_LOWER_BOUND);

  return (is_free ? 0 : 2) + (call->cost > callee->least ? 0 : 1);
}

static gboolean
ends_way_back (Builder *self, guint32 function)
{
  return can_end (self, function)
         || (self->members[function].stack == self->stack
             && find_new_call (self, function) != HL_NONE);
}

static gboolean
ends_detour (Builder *self, guint32 function)
{
  const Member *member = &self->members[function];

  return member->stack != self->stack && is_wanted (member) && can_pass (member);
}

/* The nearest function that the search has yet to leave, or HL_NONE. */
static guint32
take_nearest (Builder *self)
{
  for (;;)
    {
      Queue *best = NULL;
      guint32 function;

      for (Queue *queue = self->queues; queue < self->queues + N_STEP_KINDS; queue++)
        if (queue->first < queue->end
            && (best == NULL
                || queue->items[queue->first].distance < best->items[best->first].distance))
          best = queue;
      if (best == NULL)
        return HL_NONE;
      function = best->items[best->first].function;
      if (best->items[best->first++].distance == self->members[function].distance)
        return function;
    }
}

static void
reach (Builder *self, guint32 function, guint32 call, guint32 distance, guint kind)
{
  Member *member = &self->members[function];
  Queue *queue = &self->queues[kind];

  member->search = self->n_searches;
  member->reached_by = call;
  member->distance = queue->items[queue->end].distance = distance;
  queue->items[queue->end++].function = function;
}

/* The nearest function that IS_GOAL, or HL_NONE. */
G_ALWAYS_INLINE static inline guint32
search (Builder *self, guint32 from, gboolean (*is_goal) (Builder *, guint32), guint32 max_length)
{
  self->n_searches++;
  for (guint i = 0; i < N_STEP_KINDS; i++)
    self->queues[i].first = self->queues[i].end = 0;
  reach (self, from, HL_NONE, 0, 0);

  for (guint32 function; (function = take_nearest (self)) != HL_NONE;)
    {
      const Member *member = &self->members[function];

      if (is_goal (self, function))
        return function;
      for (guint32 i = member->first_call; i < member[1].first_call; i++, self->n_steps++)
        {
          guint32 callee = self->calls[i].callee;
          const Member *next = &self->members[callee];
          guint kind;

          if (next->search == self->n_searches && next->distance <= member->distance + 1)
            continue;
          kind = get_step_kind (self, &self->calls[i]);
          if (member->distance + step_lengths[kind] > max_length
              || (next->search == self->n_searches
                  && next->distance <= member->distance + step_lengths[kind]))
            continue;
          reach (self, callee, i, member->distance + step_lengths[kind], kind);
          /* No other can be nearer by more than a step. */
          if (kind == 0 && is_goal (self, callee))
            return callee;
        }
    }
  return HL_NONE;
}

/* Adds the way from FROM that the search has found, and gives its GOAL, which may be HL_NONE. */
static guint32
add_way (Builder *self, guint32 from, guint32 goal)
{
  guint at = self->way->len;

  for (guint32 f = goal; f != from && f != HL_NONE;
       f = self->calls[self->members[f].reached_by].caller)
    {
      g_array_insert_val (self->way, at, self->members[f].reached_by);
      enter (self, f);
    }
  return goal;
}

/* The same search for a detour of one step. */
static guint32
find_wanted_callee (Builder *self, guint32 function)
{
  for (guint32 *link = &self->members[function].first_wanted; *link != HL_NONE; self->n_steps++)
    {
      Call *call = &self->calls[*link];
      Member *callee = &self->members[call->callee];

      if (call->cost <= callee->least || !is_wanted (callee) || !can_pass (callee))
        *link = call->next_wanted;
      else if (callee->stack == self->stack)
        link = &call->next_wanted;
      else
        {
          callee->reached_by = *link;
          return call->callee;
        }
    }
  return HL_NONE;
}

static double
measure_stack (const Builder *self, guint32 first, guint32 last)
{
  double least = self->members[first].least;
  double cost = MIN (self->members[first].entry, self->members[last].end);

  if (first != last && self->members[first].pass > least)
    cost = MIN (cost, self->members[first].pass);
  for (guint i = 0; i < self->detours->len; i++)
    cost = MIN (cost, self->members[g_array_index (self->detours, guint32, i)].wanted);
  for (guint i = 0; i < self->way->len; i++)
    {
      const Call *call = &self->calls[g_array_index (self->way, guint32, i)];
      const Member *callee = &self->members[call->callee];

      if (call->cost > least)
        cost = MIN (cost, call->cost);
      if (call->callee != last && callee->pass > least)
        cost = MIN (cost, callee->pass);
      if (call->callee != first && get_room (callee) > least)
        cost = MIN (cost, get_room (callee));
    }
  return cost;
}

static gboolean
is_wide (const Builder *self, guint32 first, guint32 last)
{
  return measure_stack (self, first, last)
         >= LEAST_CORRECTED_SHARE * self->members[first].cycle_cost;
}

/* Leads the stack to a function whose frames were too narrow, if it can. */
static guint32
add_detour (Builder *self, guint32 from, guint max_steps)
{
  guint32 goal = add_way (self, from,
                          self->n_wanted == 0 ? HL_NONE
                          : max_steps == 1    ? find_wanted_callee (self, from)
                                              : search (self, from, ends_detour, max_steps));

  if (goal != HL_NONE)
    g_array_append_val (self->detours, goal);
  return goal;
}

/* Whether every stack of the cycle has to hold the callee of CALL. */
static gboolean
is_due (const Builder *self, guint32 call)
{
  guint32 callee = self->calls[call].callee;

  return (double)self->projection->inclusive[callee]
         >= (1 - HL_CYCLE_TOLERANCE) * self->members[callee].cycle_cost;
}

/* Gives the function at which the new stack ends, or HL_NONE if nothing is left within reach. */
static guint32
find_stack (Builder *self, guint32 first)
{
  guint32 function = first;

  self->stack++;
  self->last = HL_NONE;
  g_array_set_size (self->way, 0);
  g_array_set_size (self->detours, 0);
  enter (self, function);
  while (function != HL_NONE && self->n_steps++ < MAX_STEPS)
    {
      guint32 call = find_new_call (self, function);
      guint32 goal = self->is_eager && (call == HL_NONE || !is_due (self, call))
                         ? add_detour (self, function, 1)
                         : HL_NONE;

      if (goal == HL_NONE && call == HL_NONE && can_end (self, function)
          && is_wide (self, first, function))
        goal = add_detour (self, function, MAX_DETOUR_STEPS);
      if (goal != HL_NONE)
        function = goal;
      else if (call != HL_NONE)
        {
          g_array_append_val (self->way, call);
          enter (self, function = self->calls[call].callee);
        }
      else if (!can_end (self, function))
        function = add_way (self, function, search (self, function, ends_way_back, G_MAXINT32));
      else
        return function;
    }
  return HL_NONE;
}

static HlCycleNode *
get_node (const Builder *self, guint32 node)
{
  return &g_array_index (self->nodes, HlCycleNode, node);
}

static guint32
add_to_node (Builder *self, guint32 parent, guint32 function, double cost)
{
  guint32 index = hl_tree_table_intern (&self->paths, parent, function, 0);

  if (index == self->nodes->len)
    {
      guint32 *first = parent != HL_NONE ? &get_node (self, parent)->first_child
                                         : &self->stacks->entry_node[function];
      HlCycleNode node = { function, parent, HL_NONE, *first, self->stacks->first_node[function] };

      *first = self->stacks->first_node[function] = index;
      g_array_append_val (self->nodes, node);
    }
  get_node (self, index)->total += cost;
  return index;
}

/* A function or a call that is on the stack twice is charged once. */
static void
charge (Builder *self, guint32 function, guint32 last, double cost)
{
  Member *member = &self->members[function];

  if (member->stack == self->stack)
    *(function == last ? &member->end : &member->pass) -= cost;
  member->stack = 0;
}

static void
add_stack (Builder *self, guint32 first, guint32 last)
{
  double cost = measure_stack (self, first, last);
  guint32 node = add_to_node (self, HL_NONE, first, cost);

  self->members[first].entry -= cost;
  charge (self, first, last, cost);
  for (guint i = 0; i < self->detours->len; i++)
    {
      Member *member = &self->members[g_array_index (self->detours, guint32, i)];

      member->wanted -= cost;
      self->n_wanted -= !is_wanted (member);
    }
  for (guint i = 0; i < self->way->len; i++)
    {
      Call *call = &self->calls[g_array_index (self->way, guint32, i)];

      call->cost -= call->stack != self->stack ? cost : 0;
      call->stack = self->stack;
      charge (self, call->callee, last, cost);
      node = add_to_node (self, node, call->callee, cost);
    }
  get_node (self, node)->end += cost;
}

static int
compare_entries (gconstpointer a, gconstpointer b, gpointer data)
{
  const Member *members = data;

  return HL_COMPARE (members[*(const guint32 *)a].entry, members[*(const guint32 *)b].entry);
}

/* Small entries go first: the large ones can reach whatever those leave. */
static void
add_stacks (Builder *self)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 f = 0; f < self->projection->n_functions; f++)
    if ((self->projection->flags[f] & HL_FUNCTION_IN_CYCLE) && self->members[f].entry > 0)
      g_array_append_val (entries, f);
  g_array_sort_with_data (entries, compare_entries, self->members);

  for (guint i = 0; i < entries->len; i++)
    {
      guint32 first = g_array_index (entries, guint32, i), last;
      Member *member = &self->members[first];

      while (member->entry > member->least && self->nodes->len < MAX_NODES
             && (last = find_stack (self, first)) != HL_NONE)
        add_stack (self, first, last);
      add_to_node (self, HL_NONE, first, member->entry);
    }
}

static double
get_lack (const Builder *self, guint32 f)
{
  const Member *member = &self->members[f];
  double lack = member->pass - MIN (self->corrections[f], 0) + member->end;
  guint8 flags = self->projection->flags[f];

  return !(flags & HL_FUNCTION_IN_CYCLE)   ? 0
         : flags & HL_FUNCTION_LOWER_BOUND ? MAX (lack, 0)
                                           : lack;
}

HlCycleRounds *
hl_cycle_rounds_new (const HlProjection *projection,
                     const HlCallCosts *call_costs,
                     HlCycleStacks *stacks,
                     GArray *nodes)
{
  gsize n = (gsize)projection->n_functions + 1;
  Builder *self = g_new (Builder, 1);

  *self = (Builder){ projection,
                     call_costs,
                     stacks,
                     g_new (Member, n),
                     .nodes = nodes,
                     .way = g_array_new (FALSE, FALSE, sizeof (guint32)),
                     .detours = g_array_new (FALSE, FALSE, sizeof (guint32)) };
  /* A second step of the same kind to a function is never the shorter. */
  for (guint i = 0; i < N_STEP_KINDS; i++)
    self->queues[i].items = g_malloc_n (n, sizeof *self->queues[i].items);
  return self;
}

void
hl_cycle_rounds_free (HlCycleRounds *self)
{
  for (guint i = 0; i < N_STEP_KINDS; i++)
    g_free (self->queues[i].items);
  hl_tree_table_clear (&self->paths);
  g_array_unref (self->way);
  g_array_unref (self->detours);
  g_free (self->members);
  g_free (self);
}

gboolean
hl_cycle_rounds_run (HlCycleRounds *self,
                     const double *corrections,
                     gboolean is_eager,
                     HlCycleError *errors)
{
  gsize n = (gsize)self->projection->n_functions + 1;
  guint64 pass = 8 * (n + self->projection->n_arcs);

  self->corrections = corrections;
  self->is_eager = is_eager;
  memset (self->members, 0, n * sizeof (Member));
  list_calls (self, self->call_costs);
  find_starts (self, self->call_costs);
  link_calls (self);
  add_stacks (self);
  g_clear_pointer (&self->calls, g_free);
  for (guint32 f = 0; f < self->projection->n_functions; f++)
    errors[f]
        = (HlCycleError){ get_lack (self, f), HL_CYCLE_TOLERANCE * self->members[f].cycle_cost };
  self->n_steps += pass;
  return self->n_steps < STEPS_FOR_ROUNDS + 2 * pass;
}
