#include "analysis/hl-inclusive.h"

#include "analysis/hl-function-map.h"
#include "base/hl-memory.h"

/* Within a cycle, a call graph gives only lower bounds. One is known to be exact when it is the
 * cost of the whole cycle, as for the cycle's only way in. */
static void
mark_lower_bounds (HlProjection *self, const HlCost *own_and_out)
{
  g_autofree HlCost *cycle_costs = hl_new_zeros (HlCost, (gsize)self->n_functions + 1);

  for (guint32 i = 0; i < self->n_functions; i++)
    cycle_costs[self->component[i]] = hl_cost_add (cycle_costs[self->component[i]], own_and_out[i]);
  for (guint32 i = 0; i < self->n_functions; i++)
    if ((self->flags[i] & HL_FUNCTION_IN_CYCLE)
        && self->inclusive[i] < MIN (cycle_costs[self->component[i]], self->total))
      self->flags[i] |= HL_FUNCTION_LOWER_BOUND;
}

/* Where a call's cost leaves out the callee's calls, no caller's total is complete. */
static void
mark_callers (HlProjection *self)
{
  for (const HlArc *arc = self->arcs; arc < self->arcs + self->n_arcs; arc++)
    if (arc->caller != arc->callee && self->inclusive[arc->caller] < self->total)
      self->flags[arc->caller] |= HL_FUNCTION_LOWER_BOUND;
}

/* inclusive = min (total, max (self + external calls made, external calls received)), where a call
 * is external if it leaves its strongly connected component. */
static void
apply_cycle_rule (HlProjection *self)
{
  g_autofree HlCost *own_and_out
      = g_memdup2 (self->self, ((gsize)self->n_functions + 1) * sizeof (HlCost));

  for (guint32 i = 0; i < self->n_arcs; i++)
    {
      const HlArc *arc = &self->arcs[i];

      if (self->component[arc->caller] == self->component[arc->callee])
        continue;
      own_and_out[arc->caller] = hl_cost_add (own_and_out[arc->caller], arc->cost);
      self->inclusive[arc->callee] = hl_cost_add (self->inclusive[arc->callee], arc->cost);
    }
  for (guint32 i = 0; i < self->n_functions; i++)
    self->inclusive[i] = MIN (self->total, MAX (own_and_out[i], self->inclusive[i]));

  if (hl_profile_has_caveat (self->profile, HL_CAVEAT_SHALLOW_CALLS))
    mark_callers (self);
  else
    mark_lower_bounds (self, own_and_out);
}

static void
add_own_and_out (const HlPart *part, const HlEvent *event, HlCost *sums)
{
  gsize width = part->n_columns;

  for (guint32 row = 0; row < part->n_selves; row++)
    sums[part->self_functions[row]]
        = hl_cost_add (sums[part->self_functions[row]],
                       hl_part_get_cost (part, part->self_costs + row * width, event));
  for (guint32 row = 0; row < part->n_calls; row++)
    {
      const HlPartCall *call = &part->calls[row];

      if (call->caller != call->callee)
        sums[call->caller] = hl_cost_add (
            sums[call->caller], hl_part_get_cost (part, part->call_costs + row * width, event));
    }
}

/* A function's outermost activations never overlap, so its total is all that they spend and call.
 */
static void
sum_outermost_levels (HlProjection *self)
{
  const HlProfile *profile = self->profile;
  g_autofree HlCost *sums = hl_new_zeros (HlCost, (gsize)profile->n_functions + 1);

  for (guint32 i = 0; i < profile->n_parts; i++)
    if (self->kept_parts[i])
      add_own_and_out (&profile->parts[i], self->event, sums);

  for (guint32 i = 0; i < profile->n_functions; i++)
    if (!profile->functions[i].is_deeper)
      {
        HlCost *total = &self->inclusive[hl_function_map_get (self->map, i)];

        *total = MIN (hl_cost_add (*total, sums[i]), self->total);
      }
  /* Counts that were zeroed in mid-run can lack the outer level. */
  for (guint32 i = 0; i < self->n_functions; i++)
    if (self->inclusive[i] < self->self[i])
      {
        self->inclusive[i] = self->self[i];
        self->flags[i] |= HL_FUNCTION_LOWER_BOUND;
      }
}

/* Calls that all leave, or all enter, an outermost level cannot lie within one another. Stated
 * costs count a call only where it is the outermost between its two functions. */
static void
mark_nested_arcs (HlProjection *self, gboolean knows_levels)
{
  const HlArcFlags both_deeper = HL_ARC_FROM_DEEPER | HL_ARC_TO_DEEPER;
  gboolean counts_once = knows_levels || hl_profile_has (self->profile, HL_HAS_STATED_CALLS);

  for (HlArc *arc = self->arcs; arc < self->arcs + self->n_arcs; arc++)
    if (self->component[arc->caller] == self->component[arc->callee]
        && (!counts_once || (arc->flags & both_deeper) == both_deeper || arc->caller == arc->callee
            || (arc->flags & HL_ARC_INDIRECT) || arc->cost > self->total))
      arc->flags |= HL_ARC_NESTED;
}

/* Hiding moves self cost and calls about, and changes no total. */
static void
copy_unhidden (HlProjection *self)
{
  for (guint32 i = 0; i < self->n_functions; i++)
    if (self->flags[i] != 0 || self->first_callee[i] < self->first_callee[i + 1])
      {
        self->inclusive[i] = self->unhidden->inclusive[i];
        self->flags[i] |= self->unhidden->flags[i] & HL_FUNCTION_LOWER_BOUND;
        if (self->self[i] <= self->inclusive[i])
          continue;
        /* A measured self cost is a better lower bound. */
        if ((self->flags[i] & (HL_FUNCTION_LOWER_BOUND | HL_FUNCTION_ESTIMATED))
            == HL_FUNCTION_LOWER_BOUND)
          self->inclusive[i] = self->self[i];
        else
          self->flags[i] |= HL_FUNCTION_ESTIMATED;
      }
}

static void
apply_stated_costs (HlProjection *self)
{
  const HlProfile *profile = self->profile;

  memset (self->called, 0, self->n_functions * sizeof *self->called);
  memset (self->inclusive, 0, self->n_functions * sizeof *self->inclusive);
  for (const HlStatedCosts *row = profile->stated; row < profile->stated + profile->n_stated; row++)
    {
      guint32 function = hl_function_map_get (self->map, row->function);

      if (!self->kept_parts[row->part] || self->flags[function] == 0)
        continue;
      self->called[function] = hl_cost_add (self->called[function], row->called);
      self->inclusive[function] = hl_cost_add (
          self->inclusive[function], hl_cost_multiply (row->total, self->event->weights[0]));
    }
  for (guint32 i = 0; i < self->n_functions; i++)
    {
      self->inclusive[i] = MIN (MAX (self->inclusive[i], self->self[i]), self->total);
      self->flags[i] &= ~HL_FUNCTION_LOWER_BOUND;
    }
}

void
hl_inclusive_project (HlProjection *projection)
{
  gboolean knows_levels = projection->view_options.transforms.merge_contexts
                          && hl_profile_has (projection->profile, HL_HAS_RECURSION_LEVELS);

  mark_nested_arcs (projection, knows_levels);
  if (hl_profile_has (projection->profile, HL_HAS_STATED_CALLS))
    apply_stated_costs (projection);
  else if (projection->unhidden != NULL)
    copy_unhidden (projection);
  else if (knows_levels)
    sum_outermost_levels (projection);
  else
    apply_cycle_rule (projection);
}
