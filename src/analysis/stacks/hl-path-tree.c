#include "analysis/stacks/hl-path-tree.h"

#include "analysis/compare/hl-comparison.h"
#include "analysis/hl-function-order.h"
#include "base/hl-heap.h"

/* Without stacks, the paths through a call graph are beyond counting. */
#define MAX_SEARCHED_NODES 1000000
#define MAX_HOTTEST_STEPS 500
#define MAX_START_FRAMES 16

struct _HlPathTree
{
  HlProjection *projection;
  gboolean has_one_function;
  HlFlameSplitter splitters[2]; /* by is_base */
  GArray *nodes;
  GArray *pieces;    /* of the node being divided */
  guint32 *child_of; /* by function: its child of that node, or 0 */
};

static HlPathNode *
peek (const HlPathTree *self, guint32 node)
{
  return &g_array_index (self->nodes, HlPathNode, node);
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

static int
compare_pieces (gconstpointer a, gconstpointer b)
{
  const HlFlamePiece *first = a, *second = b;

  return HL_COMPARE (first->is_base, second->is_base) ?: HL_COMPARE (first->node, second->node);
}

/* Estimated stacks can meet again, and their pieces would multiply with each cycle on the way. */
static void
merge_pieces (HlPathNode *node)
{
  guint32 n = 1;

  qsort (node->pieces, node->n_pieces, sizeof (HlFlamePiece), compare_pieces);
  for (guint32 i = 1; i < node->n_pieces; i++)
    if (compare_pieces (&node->pieces[n - 1], &node->pieces[i]) == 0)
      {
        node->pieces[n - 1].cost += node->pieces[i].cost;
        node->pieces[n - 1].is_estimate |= node->pieces[i].is_estimate;
      }
    else
      node->pieces[n++] = node->pieces[i];
  node->n_pieces = n;
}

/* Whether NODE is a call that the compiler inlined in one of the runs. */
static gboolean
is_inlined_in_one (const HlProjection *projection, const HlPathNode *node)
{
  HlPresence presence = projection->comparison->presences[node->function];

  return (presence == HL_PRESENCE_INLINED && node->cost == 0)
         || (presence == HL_PRESENCE_NO_LONGER_INLINED && node->base_cost == 0);
}

/* What lies below such a call in one run lies beside it in the other. */
static void
mark_moved_children (HlPathTree *self, const HlPathNode *parent)
{
  const HlProjection *projection = self->projection;
  HlPathNode *first = peek (self, parent->first_child), *end = first + parent->n_children;
  gboolean is_bottom_up = self->splitters[0].is_bottom_up, may_move = parent->has_only_moved;

  for (HlPathNode *child = first; child < end; child++)
    may_move |= child->has_only_moved = is_inlined_in_one (projection, child);
  for (HlPathNode *child = first; child < end; child++)
    {
      guint32 f = child->function;
      double real = !is_bottom_up ? hl_projection_get_change (projection, projection->inclusive[f],
                                                              projection->base->inclusive[f])
                    : parent->has_only_moved ? 0
                                             : parent->cost - parent->base_cost;

      if (is_bottom_up && child->depth == 0 && !self->has_one_function)
        child->has_only_moved = hl_projection_has_only_moved (projection, f);
      else if (may_move)
        child->has_only_moved |= hl_change_is_mostly_moved (child->cost - child->base_cost, real);
    }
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
    {
      self->child_of[peek (self, i)->function] = 0;
      if (self->projection->n_tree_nodes == 0)
        merge_pieces (peek (self, i));
    }

  g_qsort_with_data (peek (self, first), (int)(self->nodes->len - first), sizeof (HlPathNode),
                     compare_nodes, (gpointer)self->projection->functions);
  peek (self, parent)->first_child = first;
  peek (self, parent)->n_children = self->nodes->len - first;
  if (self->projection->base != NULL)
    mark_moved_children (self, peek (self, parent));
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

  g_array_set_size (self->pieces, 0);
  for (guint32 i = 0; i < node->n_pieces; i++)
    hl_flame_splitter_split (&self->splitters[pieces[i].is_base], &pieces[i], node->depth + 1,
                             self->pieces);
  add_children (self, index);
  find_self_cost (self, peek (self, index));
  return peek (self, index);
}

const HlPathNode *
hl_path_tree_peek (HlPathTree *self, guint32 index)
{
  return peek (self, index);
}

HlPathTree *
hl_path_tree_new (HlProjection *projection, gboolean is_bottom_up, guint32 function)
{
  HlPathTree *self = g_new0 (HlPathTree, 1);

  self->projection = hl_projection_ref (projection);
  self->has_one_function = function != HL_NONE;
  self->nodes = g_array_new (FALSE, FALSE, sizeof (HlPathNode));
  self->pieces = g_array_new (FALSE, FALSE, sizeof (HlFlamePiece));
  self->child_of = g_new0 (guint32, (gsize)projection->n_functions + 1);
  g_array_append_vals (
      self->nodes,
      &(HlPathNode){ HL_NONE, HL_NONE, .cost = (double)projection->total, .is_open = TRUE }, 1);

  for (HlProjection *run = projection; run != NULL; run = run->base)
    {
      HlFlameSplitter *splitter = &self->splitters[run != projection];

      hl_flame_splitter_init (splitter, run, is_bottom_up, run != projection);
      if (function != HL_NONE)
        hl_flame_splitter_add_function (splitter, function, self->pieces);
      else
        hl_flame_splitter_split (splitter, &(HlFlamePiece){ HL_NONE, HL_NONE, (double)run->total },
                                 0, self->pieces);
    }
  if (projection->base != NULL)
    peek (self, 0)->base_cost = (double)projection->base->total * projection->base_scale;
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

/* Replaces the start-up frames among the pieces by what they call. FALSE if there are none. */
static gboolean
skip_start_frames (HlPathTree *self, guint depth)
{
  g_autoptr (GArray) above = g_array_copy (self->pieces);
  gboolean has_any = FALSE;

  g_array_set_size (self->pieces, 0);
  for (guint i = 0; i < above->len; i++)
    {
      const HlFlamePiece *piece = &g_array_index (above, HlFlamePiece, i);
      const HlFlameSplitter *splitter = &self->splitters[piece->is_base];

      if (hl_projection_only_starts (splitter->projection, piece->function))
        {
          hl_flame_splitter_split (splitter, piece, depth, self->pieces);
          has_any = TRUE;
        }
      else
        g_array_append_vals (self->pieces, piece, 1);
    }
  return has_any;
}

gboolean
hl_path_tree_fold_start (HlPathTree *self)
{
  guint depth = 1;

  while (depth <= MAX_START_FRAMES && skip_start_frames (self, depth))
    depth++;
  for (guint32 i = 1; i < self->nodes->len; i++)
    g_free (peek (self, i)->pieces);
  g_array_set_size (self->nodes, 1);
  add_children (self, 0);
  return depth > 1;
}

guint32
hl_path_tree_find_child (HlPathTree *self, guint32 parent, guint32 function)
{
  const HlPathNode *node = hl_path_tree_get (self, parent);

  for (guint32 i = node->first_child; i < node->first_child + node->n_children; i++)
    if (peek (self, i)->function == function)
      return i;
  return HL_NONE;
}

/* The node that follows INDEX among the rows, or 0. Nothing is divided for it. */
static guint32
find_next_row (const HlPathTree *self, guint32 index)
{
  if (peek (self, index)->is_open && peek (self, index)->n_children > 0)
    return peek (self, index)->first_child;
  for (; index != 0; index = peek (self, index)->parent)
    {
      const HlPathNode *parent = peek (self, peek (self, index)->parent);

      if (index + 1 < parent->first_child + parent->n_children)
        return index + 1;
    }
  return 0;
}

GArray *
hl_path_tree_list_rows (HlPathTree *self)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; (i = find_next_row (self, i)) != 0;)
    g_array_append_val (rows, i);
  return rows;
}

void
hl_path_rows_init (HlPathRows *self, HlPathTree *tree, guint limit)
{
  *self = (HlPathRows){ hl_path_tree_list_rows (tree) };
  self->n_more = self->nodes->len - MIN (self->nodes->len, limit);
  g_array_set_size (self->nodes, self->nodes->len - self->n_more);
}

void
hl_path_rows_init_to_depth (HlPathRows *self, HlPathTree *tree, guint max_depth, guint limit)
{
  double least = 0;

  *self = (HlPathRows){ g_array_new (FALSE, FALSE, sizeof (guint32)) };
  for (guint32 i = 1; i <= peek (tree, 0)->n_children; i++)
    least += HL_PATH_LEAST_SHARE * get_extent (peek (tree, i));

  for (guint32 i = 0; (i = find_next_row (tree, i)) != 0;)
    {
      const HlPathNode *node = peek (tree, i);

      if (node->is_estimate && node->depth > 0 && get_extent (node) < least)
        {
          self->n_negligible++;
          self->negligible_cost += node->cost;
        }
      else if (self->nodes->len == limit)
        {
          self->n_more++;
          self->has_uncounted |= node->depth < max_depth;
        }
      else
        {
          gboolean is_open = node->depth < max_depth;

          g_array_append_val (self->nodes, i);
          hl_path_tree_get (tree, i)->is_open = is_open;
        }
    }
}

void
hl_path_rows_clear (HlPathRows *self)
{
  g_clear_pointer (&self->nodes, g_array_unref);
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
  guint64 most_nodes
      = (guint64)self->nodes->len + self->projection->n_tree_nodes + MAX_SEARCHED_NODES;
  g_autofree guint8 *leads = flag_leading_functions (self, is_wanted);
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (HlHeapEntry));

  add_next_child (self, pending, 0, 0, leads);
  while (self->nodes->len < most_nodes && matches->len < limit && pending->len > 0
         && !g_cancellable_is_cancelled (cancellable))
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

guint32
hl_path_tree_restore (HlPathTree *self, const HlOpenPaths *paths)
{
  g_autofree guint32 *nodes = g_new0 (guint32, paths->steps->len);
  guint32 marked = HL_NONE;

  for (guint32 i = 1; i < paths->steps->len; i++)
    {
      const Step *step = &g_array_index (paths->steps, Step, i);

      nodes[i] = nodes[step->parent] != HL_NONE
                     ? hl_path_tree_find_child (self, nodes[step->parent], step->function)
                     : HL_NONE;
      if (nodes[i] != HL_NONE)
        hl_path_tree_get (self, nodes[i])->is_open = step->is_open != FALSE;
      if (step->node == paths->marked)
        marked = nodes[i];
    }
  return marked;
}
