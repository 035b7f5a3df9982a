#include "analysis/branches/hl-loops.h"

/* A backward jump need not close a loop: compilers move rare code anywhere. So loops are found in
 * the flow graph of the instructions that ran. A loop is a header, and all that leads back to the
 * header and can only be reached through it. */

/* Edges that may be followed for one function; any loops beyond that go unlabelled. */
#define STEP_BUDGET 4000000

typedef struct
{
  guint32 from;
  guint32 to;
  guint32 next_in; /* edges are chained by both of their ends */
  guint32 next_out;
  guint64 count;
  gboolean closes_cycle;
} Edge;

typedef struct
{
  guint32 first_in;
  guint32 first_out;
  guint32 unfollowed; /* the search's next edge */
  guint32 loop;       /* the header of the last loop that was found to hold it */
  guint64 runs;
  guint64 inflow;
  guint64 outflow;
  enum
  {
    UNSEEN,
    OPEN,
    DONE
  } state;
  gboolean is_entry;
} Node;

typedef struct
{
  const HlFunctionCode *code;
  Node *nodes; /* one for each spot */
  guint32 n_nodes;
  GArray *edges;
  GArray *body; /* guint32 */
  gssize budget;
} Graph;

static inline Edge *
get_edge (const Graph *self, guint32 index)
{
  return &g_array_index (self->edges, Edge, index);
}

static guint32
find_node (const Graph *self, guint64 address)
{
  const HlSpot *spot = hl_places_lookup (self->code->spots, address);

  return spot != NULL ? spot - (const HlSpot *)self->code->spots->data : HL_NONE;
}

static guint64
get_address (const Graph *self, guint32 node)
{
  return g_array_index (self->code->spots, HlSpot, node).place.address;
}

static void
add_edge (Graph *self, guint32 from, guint32 to, guint64 count)
{
  Edge edge = { from, to, self->nodes[to].first_in, self->nodes[from].first_out, count };

  self->nodes[to].first_in = self->nodes[from].first_out = self->edges->len;
  self->nodes[to].inflow = hl_cost_add (self->nodes[to].inflow, count);
  self->nodes[from].outflow = hl_cost_add (self->nodes[from].outflow, count);
  g_array_append_val (self->edges, edge);
}

static void
add_nodes (Graph *self)
{
  for (guint32 i = 0; i < self->n_nodes; i++)
    self->nodes[i] = (Node){
      .first_in = HL_NONE,
      .first_out = HL_NONE,
      .loop = HL_NONE,
      .runs = g_array_index (self->code->spots, HlSpot, i).runs,
    };

  /* A call through a linker stub is charged the stub's instructions too. */
  for (guint i = 0; i < self->code->calls->len;)
    {
      const HlCallSite *calls = (const HlCallSite *)self->code->calls->data;
      guint64 address = calls[i].place.address, count = 0;
      guint32 node = find_node (self, address);

      for (; i < self->code->calls->len && calls[i].place.address == address; i++)
        count = hl_cost_add (count, calls[i].count);
      if (node != HL_NONE && count > 0 && hl_places_lookup (self->code->branches, address) == NULL)
        self->nodes[node].runs = MIN (self->nodes[node].runs, count);
    }
}

static void
add_edges (Graph *self)
{
  for (guint i = 0; i < self->code->branches->len; i++)
    {
      const HlBranch *branch = &g_array_index (self->code->branches, HlBranch, i);
      guint32 from = find_node (self, branch->place.address);

      for (guint a = 0; from != HL_NONE && a < branch->n_arms; a++)
        {
          const HlBranchArm *arm = hl_branch_get_arm (branch, a);
          guint32 to = find_node (self, arm->target.address);

          if (to != HL_NONE && arm->count > 0)
            add_edge (self, from, to, arm->count);
        }
    }

  /* What no jump explains came from the instruction before. */
  for (guint32 i = 0; i < self->n_nodes; i++)
    {
      Node *node = &self->nodes[i];

      if (node->runs <= node->inflow)
        continue;
      if (i > 0 && node[-1].runs > node[-1].outflow)
        add_edge (self, i - 1, i, node->runs - node->inflow);
      else
        node->is_entry = TRUE;
    }
}

static void
mark_cycles_from (Graph *self, guint32 entry)
{
  GArray *path = self->body;

  g_array_set_size (path, 0);
  g_array_append_val (path, entry);
  while (path->len > 0)
    {
      Node *node = &self->nodes[g_array_index (path, guint32, path->len - 1)];
      Edge *edge;

      if (node->state == UNSEEN)
        {
          node->state = OPEN;
          node->unfollowed = node->first_out;
        }
      if (node->unfollowed == HL_NONE)
        {
          node->state = DONE;
          g_array_set_size (path, path->len - 1);
          continue;
        }
      edge = get_edge (self, node->unfollowed);
      node->unfollowed = edge->next_out;
      edge->closes_cycle = self->nodes[edge->to].state == OPEN;
      if (self->nodes[edge->to].state == UNSEEN)
        g_array_append_val (path, edge->to);
    }
}

/* Fills `body`, and gives how often it led back to HEADER; 0 if that heads no loop. */
static guint64
find_body (Graph *self, guint32 header)
{
  guint64 returns = 0;

  g_array_set_size (self->body, 0);
  g_array_append_val (self->body, header);
  self->nodes[header].loop = header;
  for (guint i = 0; i < self->body->len; i++)
    {
      const Node *node = &self->nodes[g_array_index (self->body, guint32, i)];

      if (i > 0 && node->is_entry)
        return 0;
      for (guint32 e = node->first_in; e != HL_NONE; e = get_edge (self, e)->next_in)
        {
          const Edge *edge = get_edge (self, e);

          self->budget--;
          if (i == 0 && !edge->closes_cycle)
            continue;
          if (i == 0)
            returns = hl_cost_add (returns, edge->count);
          if (self->nodes[edge->from].loop != header)
            {
              self->nodes[edge->from].loop = header;
              g_array_append_val (self->body, edge->from);
            }
        }
    }
  return returns;
}

/* The busiest edge by which a conditional leaves the body. */
static const Edge *
find_exit (const Graph *self, guint32 header)
{
  const Edge *best = NULL;

  for (guint i = 0; i < self->body->len; i++)
    {
      guint32 node = g_array_index (self->body, guint32, i);

      for (guint32 e = self->nodes[node].first_out; e != HL_NONE; e = get_edge (self, e)->next_out)
        {
          const Edge *edge = get_edge (self, e);
          const HlBranch *branch;

          if (self->nodes[edge->to].loop == header || (best != NULL && edge->count <= best->count))
            continue;
          branch = hl_places_lookup (self->code->branches, get_address (self, node));
          if (branch != NULL && branch->kind == HL_BRANCH_CONDITIONAL)
            best = edge;
        }
    }
  return best;
}

/* Whether TEST ends the header's own run of instructions, and the body proper comes after it. */
static gboolean
is_tested_first (const Graph *self, guint32 header, guint32 test)
{
  if (test < header
      || hl_places_find (self->code->branches, get_address (self, header))
             != hl_places_find (self->code->branches, get_address (self, test)))
    return FALSE;
  for (guint32 e = self->nodes[test].first_out; e != HL_NONE; e = get_edge (self, e)->next_out)
    if (get_edge (self, e)->to == header)
      return FALSE;
  return TRUE;
}

static void
measure_loop (Graph *self, guint32 header, HlLoop *loops)
{
  guint64 runs = self->nodes[header].runs;
  guint64 returns = find_body (self, header);
  const Edge *way_out = returns > 0 && returns < runs ? find_exit (self, header) : NULL;
  HlLoop *loop;

  if (way_out == NULL)
    return;
  loop = &loops[hl_places_find (self->code->branches, get_address (self, way_out->from))];

  /* A branch that ends several loops at once stands for the innermost. */
  if (runs <= loop->trips)
    return;
  loop->entries = runs - returns;
  loop->trips = runs;
  if (is_tested_first (self, header, way_out->from))
    loop->trips -= MIN (way_out->count, runs);
}

static void
find_in_flow_graph (const HlFunctionCode *code, HlLoop *loops)
{
  g_autofree Node *nodes = g_new0 (Node, code->spots->len + 1);
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (Edge));
  g_autoptr (GArray) body = g_array_new (FALSE, FALSE, sizeof (guint32));
  Graph graph
      = { code, nodes, hl_places_find (code->spots, HL_NO_ADDRESS), edges, body, STEP_BUDGET };

  add_nodes (&graph);
  add_edges (&graph);
  for (guint32 i = 0; i < graph.n_nodes; i++)
    if (nodes[i].is_entry && nodes[i].state == UNSEEN)
      mark_cycles_from (&graph, i);
  for (guint32 i = 0; i < graph.n_nodes && graph.budget > 0; i++)
    measure_loop (&graph, i, loops);
}

static gboolean
line_matches (const HlSourceText *text, guint32 line, const char *pattern)
{
  return text != NULL && line > 0 && line <= hl_source_text_count_lines (text)
         && g_regex_match_simple (pattern, hl_source_text_get_line (text, line - 1), 0, 0);
}

/* The jump back of a loop that tests first is not counted, so only the source shows that it is one.
 * Nor are the jumps of break and return, so a loop that has one is left alone. */
static gboolean
starts_plain_loop (const HlBranch *branch, const HlSourceText *text)
{
  if (branch->taken.target.line <= branch->place.line
      || !line_matches (text, branch->place.line, "^\\s*(for|while)\\s*\\("))
    return FALSE;
  for (guint32 line = branch->place.line;
       line < branch->taken.target.line && line <= hl_source_text_count_lines (text); line++)
    if (line_matches (text, line, "\\b(break|return|throw)\\b"))
      return FALSE;
  return TRUE;
}

static void
estimate_from_branches (const HlFunctionCode *code, const HlSourceText *text, HlLoop *loops)
{
  const HlBranch *branches = (const HlBranch *)code->branches->data;

  for (guint i = 0; i < code->branches->len; i++)
    {
      const HlBranch *branch = &branches[i];
      guint64 end = branch->taken.target.address, exits = 0;

      if (branch->kind != HL_BRANCH_CONDITIONAL)
        continue;
      if (branch->taken.is_backward && branch->taken.count > 0)
        loops[i] = (HlLoop){ branch->executed, branch->executed - branch->taken.count, TRUE };
      if (branch->taken.is_backward || end == HL_NO_ADDRESS
          || (i > 0 && branch[-1].place.line == branch->place.line)
          || !starts_plain_loop (branch, text))
        continue;

      for (guint j = i; j < code->branches->len && branches[j].place.address < end; j++)
        if (branches[j].kind == HL_BRANCH_CONDITIONAL && branches[j].taken.target.address >= end)
          exits = hl_cost_add (exits, branches[j].taken.count);
      if (exits <= branch->executed)
        loops[i] = (HlLoop){ branch->executed - exits, exits, TRUE };
    }
}

HlLoop *
hl_loops_find (const HlFunctionCode *code, const HlProfile *profile, const HlSourceText *text)
{
  HlLoop *loops = g_new0 (HlLoop, code->branches->len + 1);

  if (code->branches->len == 0)
    return loops;
  if (hl_profile_find_execution_event (profile) != HL_NONE)
    find_in_flow_graph (code, loops);
  else if (hl_profile_has (profile, HL_HAS_UNTAKEN_BRANCHES))
    estimate_from_branches (code, text, loops);
  return loops;
}
