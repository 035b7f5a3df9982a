#include "analysis/stacks/hl-path-tree.h"

#include "analysis/hl-function-order.h"
#include "base/hl-heap.h"

/* Without stacks, the paths through a call graph are beyond counting. */
#define MAX_SEARCHED_NODES 500000
#define MAX_HOTTEST_STEPS 500

struct _HlPathTree
{
  HlProjection *projection;
  HlFlameSplitter splitters[2]; /* by is_base */
  GArray *nodes;
  GArray *pieces;     /* of the node being divided */
  guint32 *child_of;  /* by function: its child of that node, or 0 */
  guint32 *is_on_way; /* by function: how often it is on the way to `way_end` */
  guint32 way_end;
};

static HlPathNode *
peek (const HlPathTree *self, guint32 node)
{
  return &g_array_index (self->nodes, HlPathNode, node);
}

/* A node's index is above its parent's, so the greater of two is never the other's ancestor. */
static void
move_way (HlPathTree *self, guint32 to)
{
  guint32 from = self->way_end;

  self->way_end = to;
  while (from != to)
    if (from > to)
      {
        self->is_on_way[peek (self, from)->function]--;
        from = peek (self, from)->parent;
      }
    else
      {
        self->is_on_way[peek (self, to)->function]++;
        to = peek (self, to)->parent;
      }
}

static double
get_extent (const HlPathNode *node)
{
  return node->cost + node->base_cost;
}

static int
compare_nodes (gconstpointer a, gconstpointer b, gpointer data)
{
  const HlPathNode *first = a, *second = b;
  const HlFunction *functions = data;
  int order = HL_COMPARE (get_extent (second), get_extent (first));

  return order != 0
             ? order
             : hl_function_compare (&functions[first->function], &functions[second->function]);
}

/* Makes the children of PARENT from the pieces, one for each function. */
static void
add_children (HlPathTree *self, guint32 parent)
{
  const HlFlamePiece *pieces = (HlFlamePiece *)(gpointer)self->pieces->data;
  guint32 first = self->nodes->len, depth = parent == 0 ? 0 : peek (self, parent)->depth + 1;

  for (guint i = 0; i < self->pieces->len; i++)
    {
      guint32 *child = &self->child_of[pieces[i].function];

      if (*child == 0)
        {
          *child = self->nodes->len;
          g_array_append_vals (self->nodes, &(HlPathNode){ pieces[i].function, parent, depth }, 1);
        }
      peek (self, *child)->n_children++;
    }
  for (guint32 i = first; i < self->nodes->len; i++)
    {
      HlPathNode *child = peek (self, i);

      child->pieces = g_new (HlFlamePiece, child->n_children);
      child->n_children = 0;
    }
  for (guint i = 0; i < self->pieces->len; i++)
    {
      HlPathNode *child = peek (self, self->child_of[pieces[i].function]);

      child->pieces[child->n_pieces++] = pieces[i];
      child->cost += pieces[i].is_base ? 0 : pieces[i].cost;
      child->base_cost += pieces[i].is_base ? pieces[i].cost * self->projection->base_scale : 0;
      child->is_estimate |= pieces[i].is_estimate != FALSE;
    }
  for (guint32 i = first; i < self->nodes->len; i++)
    self->child_of[peek (self, i)->function] = 0;

  g_qsort_with_data (peek (self, first), (int)(self->nodes->len - first), sizeof (HlPathNode),
                     compare_nodes, (gpointer)self->projection->functions);
  peek (self, parent)->first_child = first;
  peek (self, parent)->n_children = self->nodes->len - first;
}

static void
find_self_cost (const HlPathTree *self, HlPathNode *node)
{
  const HlProjection *projection = self->projection;
  double most = (double)projection->self[node->function];

  node->self = node->cost;
  node->self_is_estimate = (projection->flags[node->function] & HL_FUNCTION_ESTIMATED) != 0;
  if (self->splitters[0].is_bottom_up)
    node->self = node->depth == 0 ? most : 0;
  else if (projection->n_tree_nodes == 0 && !node->is_estimate
           && node->cost >= (double)projection->inclusive[node->function])
    node->self = MIN (node->cost, most);
  else
    {
      node->self_is_estimate |= node->is_estimate;
      for (guint32 i = node->first_child; i < node->first_child + node->n_children; i++)
        {
          node->self -= peek (self, i)->cost;
          node->self_is_estimate |= peek (self, i)->is_estimate;
        }
      node->self = CLAMP (node->self, 0, most);
    }
}

HlPathNode *
hl_path_tree_get (HlPathTree *self, guint32 index)
{
  HlPathNode *node = peek (self, index);
  g_autofree HlFlamePiece *pieces = g_steal_pointer (&node->pieces);

  if (pieces == NULL)
    return node;

  move_way (self, index);
  g_array_set_size (self->pieces, 0);
  for (guint32 i = 0; i < node->n_pieces; i++)
    hl_flame_splitter_split (&self->splitters[pieces[i].is_base], &pieces[i], node->depth + 1,
                             self->is_on_way, self->pieces);
  add_children (self, index);
  find_self_cost (self, peek (self, index));
  return peek (self, index);
}

/* The whole of FUNCTION in one run: with stacks, its frames that have no other of it above them. */
static void
add_function (HlPathTree *self, const HlFlameSplitter *splitter, guint32 function)
{
  const HlProjection *run = splitter->projection;
  HlFlamePiece piece
      = { function, HL_NONE, (double)run->inclusive[function],
          (run->flags[function] & (HL_FUNCTION_LOWER_BOUND | HL_FUNCTION_ESTIMATED)) != 0,
          splitter->is_base };
  HlTreeWalk walk = HL_TREE_WALK_INIT (&splitter->index);
  guint n_open = 0;

  if (run->n_tree_nodes == 0)
    g_array_append_val (self->pieces, piece);
  while (run->n_tree_nodes > 0 && hl_tree_walk_next (&walk))
    {
      if (run->tree[walk.node].function != function)
        continue;
      if (walk.is_leaving)
        n_open--;
      else if (n_open++ == 0)
        {
          piece.node = walk.node;
          piece.cost = (double)run->tree[walk.node].total;
          g_array_append_val (self->pieces, piece);
        }
    }
}

HlPathTree *
hl_path_tree_new (HlProjection *projection, gboolean is_bottom_up, guint32 function)
{
  HlPathTree *self = g_new0 (HlPathTree, 1);

  self->projection = hl_projection_ref (projection);
  self->nodes = g_array_new (FALSE, FALSE, sizeof (HlPathNode));
  self->pieces = g_array_new (FALSE, FALSE, sizeof (HlFlamePiece));
  self->child_of = g_new0 (guint32, (gsize)projection->n_functions + 1);
  self->is_on_way = g_new0 (guint32, (gsize)projection->n_functions + 1);
  g_array_append_vals (
      self->nodes,
      &(HlPathNode){ HL_NONE, HL_NONE, .cost = (double)projection->total, .is_open = TRUE }, 1);

  for (const HlProjection *run = projection; run != NULL; run = run->base)
    {
      HlFlameSplitter *splitter = &self->splitters[run != projection];

      hl_flame_splitter_init (splitter, run, is_bottom_up, run != projection);
      if (function != HL_NONE)
        add_function (self, splitter, function);
      else
        hl_flame_splitter_split (splitter, &(HlFlamePiece){ HL_NONE, HL_NONE, (double)run->total },
                                 0, self->is_on_way, self->pieces);
    }
  add_children (self, 0);
  return self;
}

void
hl_path_tree_free (HlPathTree *self)
{
  for (guint32 i = 0; i < self->nodes->len; i++)
    g_free (peek (self, i)->pieces);
  hl_flame_splitter_clear (&self->splitters[0]);
  hl_flame_splitter_clear (&self->splitters[1]);
  g_array_unref (self->nodes);
  g_array_unref (self->pieces);
  g_free (self->child_of);
  g_free (self->is_on_way);
  hl_projection_unref (self->projection);
  g_free (self);
}

HlProjection *
hl_path_tree_get_projection (HlPathTree *self)
{
  return self->projection;
}

gboolean
hl_path_tree_is_bottom_up (HlPathTree *self)
{
  return self->splitters[0].is_bottom_up;
}

GArray *
hl_path_tree_list_rows (HlPathTree *self)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) pending = g_array_new (FALSE, TRUE, sizeof (guint32));

  for (g_array_set_size (pending, 1); pending->len > 0;)
    {
      guint32 index = g_array_index (pending, guint32, pending->len - 1);
      const HlPathNode *node = peek (self, index);

      g_array_set_size (pending, pending->len - 1);
      if (index > 0)
        g_array_append_val (rows, index);
      for (guint32 i = node->first_child + node->n_children;
           node->is_open && i-- > node->first_child;)
        g_array_append_val (pending, i);
    }
  return rows;
}

guint32
hl_path_tree_open_hottest (HlPathTree *self, guint32 index)
{
  for (guint step = 0; step < MAX_HOTTEST_STEPS; step++)
    {
      HlPathNode *node = hl_path_tree_get (self, index);

      node->is_open = TRUE;
      if (node->n_children == 0
          || (step > 0 && !hl_path_tree_is_bottom_up (self)
              && peek (self, node->first_child)->cost < node->self))
        break;
      index = node->first_child;
    }
  return index;
}

/* Adds the first child of PARENT, from FROM on, whose function IS_USEFUL, which may be NULL for
 * all. Children are in order, so the others can wait until that one is taken. */
static void
add_next_child (
    HlPathTree *self, GArray *pending, guint32 parent, guint32 from, const guint8 *is_useful)
{
  const HlPathNode *node = hl_path_tree_get (self, parent);

  for (guint32 i = MAX (from, node->first_child); i < node->first_child + node->n_children; i++)
    if (is_useful == NULL || is_useful[peek (self, i)->function])
      {
        hl_heap_push (pending, (HlHeapEntry){ get_extent (peek (self, i)), i, parent });
        return;
      }
}

static guint32
take_costliest (HlPathTree *self, GArray *pending, const guint8 *is_useful)
{
  HlHeapEntry entry = hl_heap_pop (pending);

  add_next_child (self, pending, entry.parent, entry.index + 1, is_useful);
  return entry.index;
}

/* Flags the functions that have a wanted one below them in the tree, or are wanted. */
static guint8 *
flag_leading_functions (HlPathTree *self, const guint8 *is_wanted)
{
  const HlProjection *projection = self->projection;
  HlToward toward = hl_path_tree_is_bottom_up (self) ? HL_TOWARD_CALLEES : HL_TOWARD_CALLERS;
  guint8 *leads = g_memdup2 (is_wanted, projection->n_functions);
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 function = 0; function < projection->n_functions; function++)
    if (leads[function])
      g_array_append_val (found, function);
  for (guint i = 0; i < found->len; i++)
    for (int side = 0; side <= (projection->base != NULL); side++)
      {
        const HlCallCosts *call_costs = &self->splitters[side].call_costs;
        guint32 function = g_array_index (found, guint32, i);

        for (guint32 arc = 0; arc < hl_call_costs_count_arcs (call_costs, function, toward); arc++)
          {
            guint32 above = hl_arc_get_end (
                hl_call_costs_get_arc (call_costs, function, toward, arc), toward);

            if (!leads[above])
              g_array_append_val (found, above);
            leads[above] = TRUE;
          }
      }
  return leads;
}

GArray *
hl_path_tree_open_matches (HlPathTree *self,
                           const guint8 *is_wanted,
                           guint limit,
                           GCancellable *cancellable)
{
  GArray *matches = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint8 *leads = flag_leading_functions (self, is_wanted);
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (HlHeapEntry));

  add_next_child (self, pending, 0, 0, leads);
  for (guint n = 0; n < MAX_SEARCHED_NODES && matches->len < limit && pending->len > 0
                    && !g_cancellable_is_cancelled (cancellable);
       n++)
    {
      guint32 node = take_costliest (self, pending, leads);

      if (!is_wanted[peek (self, node)->function])
        {
          add_next_child (self, pending, node, 0, leads);
          continue;
        }
      g_array_append_val (matches, node);
      while ((node = peek (self, node)->parent) != 0)
        peek (self, node)->is_open = TRUE;
    }
  return matches;
}

void
hl_path_tree_open_costliest (HlPathTree *self, double share, guint n_rows)
{
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (HlHeapEntry));

  add_next_child (self, pending, 0, 0, NULL);
  for (guint n = 0; n < n_rows && pending->len > 0; n++)
    {
      guint32 node = take_costliest (self, pending, NULL);

      if (get_extent (peek (self, node)) < share * (double)self->projection->total)
        break;
      add_next_child (self, pending, node, 0, NULL);
      peek (self, node)->is_open = TRUE;
    }
}

typedef struct
{
  guint32 parent; /* a step, or HL_NONE for the root */
  guint32 function;
  guint32 node; /* in the tree that was saved */
  gboolean is_open;
} Step;

struct _HlOpenPaths
{
  GArray *steps;
  guint32 marked;
};

HlOpenPaths *
hl_path_tree_save (HlPathTree *self, guint32 marked)
{
  HlOpenPaths *paths = g_new (HlOpenPaths, 1);

  *paths = (HlOpenPaths){ g_array_new (FALSE, FALSE, sizeof (Step)), marked };
  g_array_append_vals (paths->steps, &(Step){ HL_NONE, HL_NONE, 0, TRUE }, 1);
  for (guint32 step = 0; step < paths->steps->len; step++)
    {
      const HlPathNode *node = peek (self, g_array_index (paths->steps, Step, step).node);

      for (guint32 i = node->first_child; node->is_open && i < node->first_child + node->n_children;
           i++)
        if (peek (self, i)->is_open || i == marked)
          g_array_append_vals (
              paths->steps, &(Step){ step, peek (self, i)->function, i, peek (self, i)->is_open },
              1);
    }
  return paths;
}

void
hl_open_paths_free (HlOpenPaths *self)
{
  g_array_unref (self->steps);
  g_free (self);
}

static guint32
find_child (HlPathTree *self, guint32 parent, guint32 function)
{
  const HlPathNode *node = hl_path_tree_get (self, parent);

  for (guint32 i = node->first_child; i < node->first_child + node->n_children; i++)
    if (peek (self, i)->function == function)
      return i;
  return HL_NONE;
}

guint32
hl_path_tree_restore (HlPathTree *self, const HlOpenPaths *paths)
{
  g_autofree guint32 *nodes = g_new0 (guint32, paths->steps->len);
  guint32 marked = HL_NONE;

  for (guint32 i = 1; i < paths->steps->len; i++)
    {
      const Step *step = &g_array_index (paths->steps, Step, i);

      nodes[i] = nodes[step->parent] != HL_NONE
                     ? find_child (self, nodes[step->parent], step->function)
                     : HL_NONE;
      if (nodes[i] != HL_NONE)
        hl_path_tree_get (self, nodes[i])->is_open = step->is_open != FALSE;
      if (step->node == paths->marked)
        marked = nodes[i];
    }
  return marked;
}
