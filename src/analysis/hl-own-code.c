#include "analysis/hl-own-code.h"

#include "profile/hl-system-code.h"

#define LONGEST_DETOUR 32

gboolean
hl_projection_is_system_file (const HlProjection *self, const char *file)
{
  return hl_ownership_is_system_file (&self->view_options.transforms.ownership, self->profile,
                                      file);
}

gboolean
hl_projection_is_system_place (const HlProjection *self, guint32 function, const char *file)
{
  return hl_ownership_is_system_place (&self->view_options.transforms.ownership, self->profile,
                                       &self->functions[function], file);
}

guint32
hl_projection_find_main_callee (const HlProjection *self, guint32 function)
{
  for (guint32 i = self->first_callee[function]; i < self->first_callee[function + 1]; i++)
    {
      const HlArc *arc = &self->arcs[i];

      if (arc->callee != function && hl_share (arc->cost, self->inclusive[function]) >= 0.5)
        return arc->callee;
    }
  return HL_NONE;
}

gboolean
hl_projection_leads_back (const HlProjection *self, guint32 function)
{
  for (guint depth = 0; depth < LONGEST_DETOUR && function != HL_NONE; depth++)
    {
      if (!hl_function_is_system (&self->functions[function]))
        return TRUE;
      function = hl_projection_find_main_callee (self, function);
    }
  return FALSE;
}

/* Asks about each function once, and only about those that matter. */
typedef struct
{
  const HlProjection *projection;
  guint8 *verdicts; /* HlOwner */
} Judge;

static gboolean
is_own (const Judge *self, guint32 index)
{
  const HlFunction *function = &self->projection->functions[index];

  /* Python's "<string>" has no source to show. */
  if (self->verdicts[index] == HL_OWNER_UNSAID)
    self->verdicts[index] = function->is_other || (function->home != NULL && *function->home == '<')
                                    || hl_function_is_system (function)
                                ? HL_OWNER_LIBRARY
                                : HL_OWNER_USER;
  return self->verdicts[index] == HL_OWNER_USER;
}

/* Each stack costs its innermost own function. */
static void
charge_stacks (const Judge *self, HlCost *caused)
{
  const HlProjection *projection = self->projection;
  g_autofree guint32 *owners = g_new0 (guint32, (gsize)projection->n_tree_nodes + 1);

  for (guint32 i = 0; i < projection->n_tree_nodes; i++)
    {
      const HlTreeNode *node = &projection->tree[i];
      guint32 above = node->parent != HL_NONE ? owners[node->parent] : HL_NONE;

      owners[i]
          = node->function != HL_NONE && is_own (self, node->function) ? node->function : above;
      if (owners[i] == above)
        continue;
      caused[owners[i]] += node->total;
      if (above != HL_NONE)
        caused[above] -= node->total;
    }
}

/* What a call of system code costs, less what that spends back in the program. */
static HlCost
weigh_call (const Judge *self, const HlArc *arc)
{
  if (is_own (self, arc->callee) || hl_projection_leads_back (self->projection, arc->callee))
    return 0;
  return MIN (arc->cost, self->projection->inclusive[arc->callee]);
}

static void
charge_calls (const Judge *self, HlCost *caused)
{
  const HlProjection *projection = self->projection;
  HlCost most = 0;

  for (guint32 function = 0; function < projection->n_functions; function++)
    {
      if (projection->inclusive[function] < MAX (most, 1) || !is_own (self, function))
        continue;
      caused[function] = projection->self[function];
      for (guint32 i = projection->first_callee[function];
           i < projection->first_callee[function + 1]; i++)
        caused[function] = hl_cost_add (caused[function], weigh_call (self, &projection->arcs[i]));
      caused[function] = MIN (caused[function], projection->inclusive[function]);
      most = MAX (most, caused[function]);
    }
}

static guint32
find_hottest_with_file (const HlProjection *self)
{
  guint32 best = HL_NONE;

  for (guint32 i = 0; i < self->n_functions; i++)
    if (self->self[i] > 0 && (best == HL_NONE || hl_projection_is_hotter (self, i, best))
        && (self->functions[i].home != NULL || self->functions[i].object != NULL)
        && hl_function_get_origin (&self->functions[i]) != HL_ORIGIN_KERNEL)
      best = i;
  return best != HL_NONE ? best : self->hottest;
}

guint32
hl_projection_find_culprit (const HlProjection *self)
{
  g_autofree guint8 *verdicts = g_new0 (guint8, (gsize)self->n_functions + 1);
  g_autofree HlCost *caused = g_new0 (HlCost, (gsize)self->n_functions + 1);
  Judge judge = { self, verdicts };
  guint32 best = HL_NONE;

  if (self->n_tree_nodes > 0)
    charge_stacks (&judge, caused);
  else
    charge_calls (&judge, caused);
  for (guint32 i = 0; i < self->n_functions; i++)
    if (caused[i] > 0 && (self->flags[i] & HL_FUNCTION_PRESENT)
        && (best == HL_NONE || caused[i] > caused[best]
            || (caused[i] == caused[best] && hl_projection_is_hotter (self, i, best))))
      best = i;
  return best != HL_NONE ? best : find_hottest_with_file (self);
}
