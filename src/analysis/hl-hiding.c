/* Charges hidden functions to their callers, in a call graph.
 *
 * Hidden functions are taken callees first, a cycle of them as one. Each hands its own cost, and
 * its calls to visible functions (callbacks), up the arcs that lead to it, in proportion to their
 * cost. That is exact where there is one such arc, or where nothing visible is called; otherwise a
 * call graph cannot tell whose callback was whose, and the result is marked as an estimate. What no
 * arc accounts for was spent as the root of a thread, and stays where it is.
 *
 * A function with a thousand callers and as many callbacks would leave a million estimated arcs.
 * Such a one hands up only its cost, and stays in the graph as a junction. */

#include "analysis/hl-hiding.h"

#include "analysis/hl-components.h"
#include "base/hl-index-table.h"

/* Arcs that may be made for each one that there was, and for any one function. */
#define SPARE_ARCS_PER_ARC 32
#define FEW_ARCS 64

/* A hidden function, or a cycle of them. */
typedef struct
{
  guint32 member;
  HlCost cost;
  gboolean is_estimated;
  gboolean is_junction;
  GArray *entries;   /* HlArc into it from outside */
  GArray *callbacks; /* HlArc; the caller is one of those that made it */
} Group;

/* One part's functions, numbered from 0. */
typedef struct
{
  HlIndexTable functions;
  guint8 *is_hidden;
  guint32 *component;
  Group *groups;
  GArray *selves;
  GArray *arcs;
  guint64 spare_arcs;
} Graph;

static void
append_arc (GArray **arcs, const HlArc *arc)
{
  if (*arcs == NULL)
    *arcs = g_array_new (FALSE, FALSE, sizeof (HlArc));
  g_array_append_vals (*arcs, arc, 1);
}

static void
add_self (Graph *self, HlSelfCost row)
{
  Group *group = &self->groups[self->component[row.function]];

  if (!self->is_hidden[row.function])
    g_array_append_val (self->selves, row);
  else
    {
      group->member = row.function;
      group->cost = hl_cost_add (group->cost, row.cost);
      group->is_estimated |= row.is_estimated;
    }
}

static void
add_arc (Graph *self, HlArc arc)
{
  Group *from = &self->groups[self->component[arc.caller]];
  Group *to = &self->groups[self->component[arc.callee]];

  if (self->is_hidden[arc.callee])
    {
      if (from != to)
        append_arc (&to->entries, &arc);
    }
  else if (self->is_hidden[arc.caller])
    append_arc (&from->callbacks, &arc);
  else
    g_array_append_val (self->arcs, arc);
}

static int
compare_callees (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlArc *)a)->callee, ((const HlArc *)b)->callee);
}

/* Leaves one callback for each callee. */
static void
merge_callbacks (GArray *callbacks)
{
  HlArc *arcs = (HlArc *)(gpointer)callbacks->data;
  guint n_merged = 0;

  g_array_sort (callbacks, compare_callees);
  for (guint i = 0; i < callbacks->len; i++)
    {
      HlArc *last = n_merged > 0 ? &arcs[n_merged - 1] : NULL;

      if (last == NULL || last->callee != arcs[i].callee)
        arcs[n_merged++] = arcs[i];
      else
        hl_arc_add (last, &arcs[i]);
    }
  g_array_set_size (callbacks, n_merged);
}

/* The part of AMOUNT between the fractions FROM/WHOLE and TO/WHOLE. Adjacent slices add up. */
static guint64
slice (guint64 amount, HlCost from, HlCost to, HlCost whole)
{
  long double unit = (long double)amount / (long double)whole;
  guint64 ends[2] = { from, to };

  for (guint i = 0; i < 2; i++)
    if (amount != whole)
      ends[i] = ends[i] >= whole
                    ? amount
                    : (guint64)MIN (unit * (long double)ends[i] + 0.5L, (long double)amount);
  return ends[1] - ends[0];
}

static void
hand_up (Graph *self,
         const Group *group,
         const HlArc *entry,
         HlCost from,
         HlCost to,
         HlCost whole,
         gboolean is_estimated)
{
  HlCost own = slice (group->cost, from, to, whole);

  add_self (self, (HlSelfCost){ entry->caller, is_estimated, own });
  if (group->is_junction)
    {
      add_arc (self, (HlArc){ entry->caller, group->member, entry->count,
                              entry->cost - MIN (own, entry->cost),
                              entry->flags | (is_estimated ? HL_ARC_ESTIMATED : 0) });
      return;
    }

  for (guint i = 0; group->callbacks != NULL && i < group->callbacks->len; i++)
    {
      HlArc arc = g_array_index (group->callbacks, HlArc, i);

      arc.caller = entry->caller;
      arc.cost = slice (arc.cost, from, to, whole);
      arc.count = slice (arc.count, from, to, whole);
      arc.flags |= HL_ARC_INDIRECT | (is_estimated ? HL_ARC_ESTIMATED : 0);
      if (arc.cost > 0 || arc.count > 0)
        add_arc (self, arc);
    }
}

static void
keep_as_root (Graph *self, const Group *group, HlCost from, HlCost whole)
{
  HlSelfCost own = { group->member, group->is_estimated, slice (group->cost, from, whole, whole) };

  if (own.cost > 0)
    g_array_append_val (self->selves, own);
  if (group->is_junction)
    from = 0;
  for (guint i = 0; group->callbacks != NULL && i < group->callbacks->len; i++)
    {
      HlArc arc = g_array_index (group->callbacks, HlArc, i);

      arc.caller = group->member;
      arc.cost = slice (arc.cost, from, whole, whole);
      arc.count = slice (arc.count, from, whole, whole);
      if (arc.cost > 0 || arc.count > 0)
        g_array_append_val (self->arcs, arc);
    }
}

/* A single call that costs more than all entries, which do without it, was made by a root: Python's
 * exec () runs both the program and its imports. Takes such calls from the group, and gives the
 * cost of the rest. */
static HlCost
keep_calls_of_root (Graph *self, Group *group, HlCost entered)
{
  HlCost inclusive = group->cost, cost = 0;

  for (guint i = 0; i < group->callbacks->len; i++)
    inclusive = hl_cost_add (inclusive, g_array_index (group->callbacks, HlArc, i).cost);
  for (guint i = group->callbacks->len; i-- > 0;)
    {
      HlArc arc = g_array_index (group->callbacks, HlArc, i);

      if (entered > 0 && arc.count == 1 && arc.cost > entered && inclusive - arc.cost > entered / 2)
        {
          group->member = arc.caller;
          g_array_append_val (self->arcs, arc);
          g_array_remove_index (group->callbacks, i);
        }
      else
        cost = hl_cost_add (cost, arc.cost);
    }
  return cost;
}

static void
dissolve (Graph *self, Group *group)
{
  guint n_entries = group->entries != NULL ? group->entries->len : 0;
  HlCost called = 0, entered = 0, handed = 0, whole;
  guint64 n_pairs = 0;
  gboolean by_count, is_estimated;

  for (guint i = 0; i < n_entries; i++)
    entered = hl_cost_add (entered, g_array_index (group->entries, HlArc, i).cost);
  if (group->callbacks != NULL)
    {
      merge_callbacks (group->callbacks);
      called = keep_calls_of_root (self, group, entered);
      n_pairs = (guint64)n_entries * group->callbacks->len;
    }

  group->is_junction = n_pairs > MAX (self->spare_arcs, FEW_ARCS);
  if (group->is_junction)
    self->is_hidden[group->member] = FALSE;
  else
    self->spare_arcs -= MIN (n_pairs, self->spare_arcs);

  /* In an event that calls have no cost in, their numbers are the best guide. */
  by_count = entered == 0;
  for (guint i = 0; i < n_entries && by_count; i++)
    entered = hl_cost_add (entered, g_array_index (group->entries, HlArc, i).count);
  whole = MAX (by_count ? entered : MAX (entered, hl_cost_add (group->cost, called)), 1);
  is_estimated = group->is_estimated
                 || ((group->callbacks != NULL || by_count) && n_entries + (entered < whole) > 1);

  for (guint i = 0; i < n_entries; i++)
    {
      const HlArc *entry = &g_array_index (group->entries, HlArc, i);
      HlCost next = hl_cost_add (handed, by_count ? entry->count : entry->cost);

      hand_up (self, group, entry, handed, next, whole, is_estimated);
      handed = next;
    }
  if (handed < whole || group->is_junction)
    keep_as_root (self, group, handed, whole);

  g_clear_pointer (&group->entries, g_array_unref);
  g_clear_pointer (&group->callbacks, g_array_unref);
}

static void
renumber (Graph *self, GArray *selves, GArray *arcs, gboolean back)
{
  for (guint i = 0; i < selves->len + 2 * arcs->len; i++)
    {
      HlArc *arc = i < selves->len ? NULL : &g_array_index (arcs, HlArc, (i - selves->len) / 2);
      guint32 *function = arc == NULL             ? &g_array_index (selves, HlSelfCost, i).function
                          : (i - selves->len) % 2 ? &arc->callee
                                                  : &arc->caller;

      *function = back ? (guint32)self->functions.keys[*function].first
                       : hl_index_table_intern (&self->functions, *function, 0);
    }
}

void
hl_hide_functions (const HlFunctionMap *map, GArray *selves, GArray *arcs)
{
  Graph graph
      = { .selves = selves, .arcs = arcs, .spare_arcs = (guint64)arcs->len * SPARE_ARCS_PER_ARC };
  g_autoptr (GArray) old_selves = NULL;
  g_autoptr (GArray) old_arcs = NULL;
  g_autofree guint32 *first_arc = NULL;
  guint32 n_functions;

  renumber (&graph, selves, arcs, FALSE);
  n_functions = graph.functions.size;
  if (n_functions == 0)
    return;
  old_selves = g_array_copy (selves);
  old_arcs = g_array_copy (arcs);
  g_array_set_size (selves, 0);
  g_array_set_size (arcs, 0);

  graph.is_hidden = g_new0 (guint8, n_functions);
  for (guint32 i = 0; i < n_functions; i++)
    graph.is_hidden[i] = (guint8)hl_function_map_hides (
        map, hl_function_map_get (map, (guint32)graph.functions.keys[i].first));
  first_arc = hl_arcs_sort (&old_arcs, n_functions);
  graph.component = hl_find_components ((HlArc *)(gpointer)old_arcs->data, first_arc, n_functions,
                                        graph.is_hidden);
  graph.groups = g_new0 (Group, n_functions);
  for (guint32 i = 0; i < n_functions; i++)
    graph.groups[graph.component[i]].member = i;

  for (guint i = 0; i < old_selves->len; i++)
    add_self (&graph, g_array_index (old_selves, HlSelfCost, i));
  for (guint i = 0; i < old_arcs->len; i++)
    add_arc (&graph, g_array_index (old_arcs, HlArc, i));
  for (guint32 i = 0; i < n_functions; i++)
    dissolve (&graph, &graph.groups[i]);

  renumber (&graph, selves, arcs, TRUE);
  hl_index_table_clear (&graph.functions);
  g_free (graph.is_hidden);
  g_free (graph.component);
  g_free (graph.groups);
}
