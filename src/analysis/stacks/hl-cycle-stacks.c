/* Each round of stacks corrects for the errors of those before, and is blended in. */

#include "analysis/stacks/hl-cycle-stacks.h"

#include <math.h>

#define MAX_ROUNDS 40
/* Corrections that cannot all be met grow without end. So they start anew from the blend's errors,
 * and the other kind of detour gets its turn. */
#define ROUNDS_PER_TRY 8

typedef struct
{
  double total;
  double end;
} Widths;

/* The arrays are by function. */
typedef struct
{
  guint32 n_functions;
  HlCycleError *errors; /* of this round */
  double *corrections;  /* what its frames lacked in all rounds, or had too much */
  double *lacks;        /* the same of the blend */
} Blend;

/* The share of this round that makes the squares of the blend's errors least. */
static double
find_share (const Blend *self)
{
  double along = 0, length = 0;

  for (guint32 f = 0; f < self->n_functions; f++)
    {
      double step = self->lacks[f] - self->errors[f].lack;

      along += self->lacks[f] * step;
      length += step * step;
    }
  return length > 0 ? CLAMP (along / length, 0, 1) : 0;
}

/* Empties the NODES of this round into the WIDTHS of those before. */
static void
blend_nodes (GArray *widths, GArray *nodes, double share)
{
  g_array_set_size (widths, nodes->len);
  for (guint32 i = 0; i < nodes->len; i++)
    {
      Widths *blend = &g_array_index (widths, Widths, i);
      HlCycleNode *node = &g_array_index (nodes, HlCycleNode, i);

      blend->total += share * (node->total - blend->total);
      blend->end += share * (node->end - blend->end);
      node->total = node->end = 0;
    }
}

/* TRUE if some total of the blend is still off. */
static gboolean
correct (Blend *self, double share)
{
  gboolean is_off = FALSE;

  for (guint32 f = 0; f < self->n_functions; f++)
    {
      double lack = self->errors[f].lack, tolerance = self->errors[f].tolerance;

      self->lacks[f] += share * (lack - self->lacks[f]);
      is_off |= fabs (self->lacks[f]) > tolerance;
      /* Holding cost back has no effect until it is more than the function had to spare. */
      if (fabs (lack) > tolerance)
        self->corrections[f]
            += lack + (lack < 0 && self->corrections[f] < 0 ? self->corrections[f] / 2 : 0);
    }
  return is_off;
}

static guint32 *
new_empty_lists (gsize n)
{
  return memset (g_new (guint32, n), 0xff, n * sizeof (guint32));
}

static void
estimate (HlCycleStacks *self, const HlProjection *projection, const HlCallCosts *call_costs)
{
  gsize n = (gsize)projection->n_functions + 1;
  g_autofree HlCycleError *errors = g_new0 (HlCycleError, n);
  g_autofree double *corrections = g_new0 (double, n);
  g_autofree double *lacks = g_new0 (double, n);
  g_autoptr (GArray) widths = g_array_new (FALSE, TRUE, sizeof (Widths));
  GArray *nodes = g_array_new (FALSE, FALSE, sizeof (HlCycleNode));
  g_autoptr (HlCycleRounds) rounds = hl_cycle_rounds_new (projection, call_costs, self, nodes);
  Blend blend = { projection->n_functions, errors, corrections, lacks };
  gboolean goes_on = TRUE;

  *self = (HlCycleStacks){ NULL, new_empty_lists (n), new_empty_lists (n), g_new0 (double, n) };
  for (guint i = 0; i < MAX_ROUNDS && goes_on; i++)
    {
      double share;

      for (gsize f = 0; f < n && i % ROUNDS_PER_TRY == 0; f++)
        corrections[f] = 2 * lacks[f];
      goes_on = hl_cycle_rounds_run (rounds, corrections, i / ROUNDS_PER_TRY % 2 == 0, errors);
      share = i == 0 ? 1 : find_share (&blend);
      blend_nodes (widths, nodes, share);
      goes_on &= correct (&blend, share);
    }

  self->nodes = (HlCycleNode *)(gpointer)g_array_free (nodes, FALSE);
  for (guint32 i = 0; i < widths->len; i++)
    {
      self->nodes[i].total = g_array_index (widths, Widths, i).total;
      self->nodes[i].end = g_array_index (widths, Widths, i).end;
    }
}

static void
free_stacks (gpointer data)
{
  HlCycleStacks *self = data;

  g_free (self->nodes);
  g_free (self->first_node);
  g_free (self->entry_node);
  g_free (self->start);
  g_free (self);
}

const HlCycleStacks *
hl_projection_get_cycle_stacks (HlProjection *projection, const HlCallCosts *call_costs)
{
  GQuark key = g_quark_from_static_string ("cycle-stacks");
  HlCycleStacks *self = g_datalist_id_get_data (&projection->derived, key);

  if (self != NULL)
    return self;
  self = g_new (HlCycleStacks, 1);
  estimate (self, projection, call_costs);
  return hl_projection_keep (projection, key, self, free_stacks);
}
