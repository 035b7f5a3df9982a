#include "analysis/code/hl-loop-nest.h"

#include "analysis/code/hl-static-flow.h"

/* A backward jump need not close a loop, since compilers move rare code anywhere, and a loop may
 * have several ways in. So a loop is a strongly connected set of blocks. Without the edges back to
 * its header, what is still connected in it are its inner loops. */

#define MAX_ROUNDS 32
#define MAX_TESTS 16
/* Fewer instructions after a loop's test only put values in place for the next iteration. */
#define LEAST_BODY_STEPS 3

typedef struct
{
  guint32 first_edge;
  guint32 next_edge; /* the search's */
  guint32 order;     /* in which the search came here, from 1 */
  guint32 low;
  guint32 group; /* the first block of its connected set; HL_NONE while that is open */
  gboolean is_settled;
  gboolean is_cut; /* edges to it are no longer followed */
  gboolean is_entry;
  guint64 inflow; /* from outside its set */

  /* Of the set whose first block it is. */
  gboolean is_cycle;
  guint32 header;
  guint32 n_entries;
  guint32 loop;
} Node;

typedef struct
{
  const HlBlocks *blocks;
  HlLoopNest *nest;
  const HlBlockEdge *edges; /* by `from` */
  guint n_edges;
  Node *nodes;
  guint32 n_nodes;
  GArray *has_many_entries; /* gboolean, by loop */
} Finder;

/* Tarjan's search, without recursion. */
static void
connect_from (Finder *self, guint32 start, guint32 *path, guint32 *open, guint32 *order)
{
  guint32 depth = 0, n_open = 0;

  for (path[depth++] = start; depth > 0;)
    {
      guint32 index = path[depth - 1];
      Node *node = &self->nodes[index];

      if (node->order == 0)
        {
          node->order = node->low = ++*order;
          open[n_open++] = index;
        }
      if (node->next_edge < node[1].first_edge)
        {
          guint32 to = self->edges[node->next_edge++].to;
          const Node *next = &self->nodes[to];

          if (next->is_settled || next->is_cut)
            continue;
          if (next->order == 0)
            path[depth++] = to;
          else if (next->group == HL_NONE)
            node->low = MIN (node->low, next->order);
          continue;
        }
      while (node->low == node->order && node->group == HL_NONE)
        self->nodes[open[--n_open]].group = index;
      if (--depth > 0)
        self->nodes[path[depth - 1]].low = MIN (self->nodes[path[depth - 1]].low, node->low);
    }
}

static void
find_groups (Finder *self)
{
  g_autofree guint32 *path = g_new (guint32, self->n_nodes);
  g_autofree guint32 *open = g_new (guint32, self->n_nodes);
  guint32 order = 0;

  for (Node *node = self->nodes; node < self->nodes + self->n_nodes; node++)
    *node = (Node){ node->first_edge,       node->first_edge,
                    .group = HL_NONE,       .is_settled = node->is_settled,
                    .is_cut = node->is_cut, .header = HL_NONE };
  for (guint32 i = 0; i < self->n_nodes; i++)
    if (!self->nodes[i].is_settled && self->nodes[i].order == 0)
      connect_from (self, i, path, open, &order);

  self->nodes[self->blocks->entry].is_entry = TRUE;
  self->nodes[self->blocks->entry].inflow = G_MAXUINT64;
  for (guint i = 0; i < self->n_edges; i++)
    {
      const HlBlockEdge *edge = &self->edges[i];
      Node *to = &self->nodes[edge->to];

      if (to->is_settled)
        continue;
      if (self->nodes[edge->from].group != to->group)
        {
          to->is_entry = TRUE;
          to->inflow = hl_cost_add (to->inflow, MAX (edge->count, 1));
        }
      /* A string instruction repeats by itself. */
      else if (!to->is_cut
               && (edge->from != edge->to || hl_blocks_get (self->blocks, edge->to)->n_steps > 1))
        self->nodes[to->group].is_cycle = TRUE;
    }
}

/* Where the ways in are many on two levels, as in an interpreter's dispatch, it is one loop. */
static void
add_loop (Finder *self, Node *group)
{
  guint32 parent = self->nest->loop_of[group->header];
  gboolean has_many_entries = group->n_entries > 1;
  HlNestedLoop loop
      = { parent, parent != HL_NONE ? hl_loop_nest_get (self->nest, parent)->depth + 1 : 1,
          group->header, HL_NONE };

  group->loop = parent;
  if (has_many_entries && parent != HL_NONE
      && g_array_index (self->has_many_entries, gboolean, parent))
    return;
  group->loop = self->nest->loops->len;
  g_array_append_val (self->nest->loops, loop);
  g_array_append_val (self->has_many_entries, has_many_entries);
}

/* FALSE if there are none. */
static gboolean
find_next_level (Finder *self)
{
  gboolean has_found = FALSE;

  find_groups (self);
  for (guint32 i = 0; i < self->n_nodes; i++)
    {
      Node *node = &self->nodes[i], *group;

      node->is_settled = node->is_settled || !self->nodes[node->group].is_cycle;
      if (node->is_settled)
        continue;
      has_found = TRUE;
      group = &self->nodes[node->group];
      group->n_entries += node->is_entry;
      if (group->header == HL_NONE || node->inflow > self->nodes[group->header].inflow)
        group->header = i;
    }
  for (guint32 i = 0; i < self->n_nodes; i++)
    if (self->nodes[i].is_cycle)
      add_loop (self, &self->nodes[i]);
  for (guint32 i = 0; i < self->n_nodes; i++)
    if (!self->nodes[i].is_settled)
      {
        const Node *group = &self->nodes[self->nodes[i].group];

        self->nodes[i].is_cut
            = i == group->header
              || (self->nodes[i].is_entry && group->loop == self->nest->loop_of[i]);
        self->nest->loop_of[i] = group->loop;
      }
  return has_found;
}

gboolean
hl_loop_nest_holds (const HlLoopNest *nest, guint32 loop, guint32 block)
{
  guint32 inner = nest->loop_of[block];

  while (inner != HL_NONE && inner > loop)
    inner = hl_loop_nest_get (nest, inner)->parent;
  return inner == loop;
}

/* What the edges and the blocks tell of a loop. */
typedef struct
{
  guint64 returns; /* to the header */
  guint64 repeats; /* of a header that is a string instruction */
  guint64 most_exits;
  guint64 side_runs; /* of the busiest other block by which it is entered */
  gboolean is_tested_last;
  guint32 n_body_steps; /* these three leave out the header */
  gboolean has_later_line;
  gboolean has_earlier_line;
} Tally;

static void
tally_edge (Finder *self, const HlBlockEdge *edge, Tally *tallies)
{
  HlLoopNest *nest = self->nest;
  const HlBlock *from = hl_blocks_get (self->blocks, edge->from);

  for (guint32 i = nest->loop_of[edge->to]; i != HL_NONE; i = hl_loop_nest_get (nest, i)->parent)
    {
      HlNestedLoop *loop = hl_loop_nest_get (nest, i);
      gboolean is_inside = hl_loop_nest_holds (nest, i, edge->from);

      if (is_inside && edge->to == loop->header && edge->from == edge->to && from->n_steps == 1)
        tallies[i].repeats = edge->count;
      else if (is_inside && edge->to == loop->header)
        {
          tallies[i].returns = hl_cost_add (tallies[i].returns, edge->count);
          nest->roles[edge->from] |= nest->loop_of[edge->from] == i ? HL_LOOP_ROLE_LATCH : 0;
        }
      else if (!is_inside && edge->to != loop->header)
        {
          loop->entered = hl_cost_add (loop->entered, edge->count);
          if (nest->loop_of[edge->to] == i)
            tallies[i].side_runs
                = MAX (tallies[i].side_runs, hl_blocks_get (self->blocks, edge->to)->executed);
        }
    }
  for (guint32 i = nest->loop_of[edge->from];
       i != HL_NONE && !hl_loop_nest_holds (nest, i, edge->to);
       i = hl_loop_nest_get (nest, i)->parent)
    {
      nest->roles[edge->from] |= HL_LOOP_ROLE_EXIT;
      if (from->branch != NULL && from->branch->kind == HL_BRANCH_CONDITIONAL
          && edge->count > tallies[i].most_exits)
        {
          tallies[i].most_exits = edge->count;
          hl_loop_nest_get (nest, i)->test = edge->from;
        }
    }
}

static void
tally_block (Finder *self, guint32 index, Tally *tallies)
{
  const HlLoopNest *nest = self->nest;
  const HlBlock *block = hl_blocks_get (self->blocks, index);

  for (guint32 i = nest->loop_of[index]; i != HL_NONE; i = hl_loop_nest_get (nest, i)->parent)
    {
      guint32 header = hl_loop_nest_get (nest, i)->header;
      const HlPlace *test = &hl_blocks_get_last_step (self->blocks, header)->place;

      tallies[i].is_tested_last
          |= i == nest->loop_of[index]
             && nest->roles[index] == (HL_LOOP_ROLE_EXIT | HL_LOOP_ROLE_LATCH);
      for (guint32 s = 0; s < block->n_steps && index != header; s++)
        {
          const HlStep *step = hl_blocks_get_step (self->blocks, block->first_step + s);
          gboolean compares = step->place.line != 0 && step->place.file == test->file;

          tallies[i].n_body_steps += step->is_call ? LEAST_BODY_STEPS : 1;
          tallies[i].has_later_line |= compares && step->place.line > test->line;
          tallies[i].has_earlier_line |= compares && step->place.line < test->line;
        }
    }
}

static gboolean
is_on_line (const Finder *self, guint32 index, guint32 line)
{
  const HlBlock *block = hl_blocks_get (self->blocks, index);

  for (guint32 i = 0; i < block->n_steps; i++)
    {
      guint32 own = hl_blocks_get_step (self->blocks, block->first_step + i)->place.line;

      if (own != line && own != 0)
        return FALSE;
    }
  return TRUE;
}

/* The edge by which BLOCK leaves LOOP, or NULL. */
static const HlBlockEdge *
find_exit (const Finder *self, guint32 loop, guint32 block)
{
  for (guint32 e = self->nodes[block].first_edge; e < self->nodes[block + 1].first_edge; e++)
    if (!hl_loop_nest_holds (self->nest, loop, self->edges[e].to))
      return &self->edges[e];
  return NULL;
}

/* Whether BLOCK goes on with a condition such as "a && b" from the header's LINE. On another line
 * it ends where the header's test does, as a "break" in unoptimised code does not. */
static gboolean
continues_test (const Finder *self, guint32 loop, guint32 block, guint32 line)
{
  const HlBlockEdge *first = find_exit (self, loop, hl_loop_nest_get (self->nest, loop)->header);
  const HlBlockEdge *own = find_exit (self, loop, block);
  guint32 start = hl_blocks_get_step (self->blocks, hl_blocks_get (self->blocks, block)->first_step)
                      ->place.line;

  return self->nest->loop_of[block] == loop && !(self->nest->roles[block] & HL_LOOP_ROLE_LATCH)
         && (is_on_line (self, block, line)
             || (own != NULL && first != NULL && own->to == first->to
                 && (start == line || is_on_line (self, block, start))));
}

/* A loop that tests first runs its header once more than its body. This gives how often it left
 * before the body. */
static guint64
count_failed_tests (const Finder *self, guint32 loop, const Tally *tally)
{
  guint32 tests[MAX_TESTS] = { hl_loop_nest_get (self->nest, loop)->header }, n_tests = 1;
  guint32 line = hl_blocks_get_last_step (self->blocks, tests[0])->place.line;
  gboolean opens_source = tally->has_later_line && !tally->has_earlier_line;
  guint64 failed = 0;

  if ((self->nest->roles[tests[0]] & HL_LOOP_ROLE_LATCH) || !is_on_line (self, tests[0], line)
      || (!opens_source && (tally->is_tested_last || tally->n_body_steps < LEAST_BODY_STEPS)))
    return 0;
  for (guint32 i = 0; i < n_tests; i++)
    for (guint32 e = self->nodes[tests[i]].first_edge; e < self->nodes[tests[i] + 1].first_edge;
         e++)
      {
        guint32 to = self->edges[e].to, at = 0;

        while (at < n_tests && tests[at] != to)
          at++;
        if (!hl_loop_nest_holds (self->nest, loop, to))
          failed = hl_cost_add (failed, self->edges[e].count);
        else if (opens_source && !tally->is_tested_last && at == n_tests && at < MAX_TESTS
                 && continues_test (self, loop, to, line))
          tests[n_tests++] = to;
      }
  return failed;
}

static void
count_loops (Finder *self)
{
  g_autofree Tally *tallies = g_new0 (Tally, self->nest->loops->len);

  for (guint i = 0; i < self->n_edges; i++)
    tally_edge (self, &self->edges[i], tallies);
  if (!self->blocks->has_counts)
    return;
  for (guint32 i = 0; i < self->n_nodes; i++)
    tally_block (self, i, tallies);
  for (guint32 i = 0; i < self->nest->loops->len; i++)
    {
      HlNestedLoop *loop = hl_loop_nest_get (self->nest, i);
      guint64 runs = hl_blocks_get (self->blocks, loop->header)->executed;

      runs -= MIN (runs, tallies[i].repeats);
      loop->entered = hl_cost_add (loop->entered, runs - MIN (runs, tallies[i].returns));
      loop->iterations = runs - MIN (runs, count_failed_tests (self, i, &tallies[i]));
      loop->iterations = MAX (loop->iterations, tallies[i].side_runs);
    }
}

static int
compare_origins (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlBlockEdge *)a)->from, ((const HlBlockEdge *)b)->from);
}

HlLoopNest *
hl_loop_nest_new (const HlBlocks *blocks)
{
  guint32 n = blocks->blocks->len;
  g_autoptr (GArray) edges
      = blocks->has_counts ? g_array_ref (blocks->edges) : hl_static_flow_list_edges (blocks);
  g_autoptr (GArray) has_many_entries = g_array_new (FALSE, FALSE, sizeof (gboolean));
  g_autofree Node *nodes = g_new0 (Node, (gsize)n + 1);
  HlLoopNest *self = g_new (HlLoopNest, 1);
  Finder finder
      = { blocks, self, (HlBlockEdge *)edges->data, edges->len, nodes, n, has_many_entries };

  *self = (HlLoopNest){ g_array_new (FALSE, FALSE, sizeof (HlNestedLoop)), g_new (guint32, n),
                        g_new0 (guint8, n) };
  memset (self->loop_of, 0xff, n * sizeof (guint32));
  if (!blocks->has_counts)
    g_array_sort (edges, compare_origins);
  for (guint i = 0; i < edges->len; i++)
    nodes[finder.edges[i].from + 1].first_edge++;
  for (guint32 i = 0; i < n; i++)
    nodes[i + 1].first_edge += nodes[i].first_edge;

  for (guint round = 0; round < MAX_ROUNDS && find_next_level (&finder);)
    round++;
  if (self->loops->len > 0)
    count_loops (&finder);
  return self;
}

void
hl_loop_nest_free (HlLoopNest *self)
{
  g_array_unref (self->loops);
  g_free (self->loop_of);
  g_free (self->roles);
  g_free (self);
}
