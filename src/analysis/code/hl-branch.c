#include "analysis/code/hl-branch.h"

#include "base/hl-index-table.h"

int
hl_place_compare (const HlPlace *a, const HlPlace *b)
{
  if (a->address != b->address)
    return HL_COMPARE (a->address, b->address);
  if (a->file != b->file)
    return g_strcmp0 (a->file, b->file);
  return HL_COMPARE (a->line, b->line);
}

void
hl_branch_copy (HlBranch *copy, const HlBranch *branch)
{
  *copy = *branch;
  if (branch->arms != NULL)
    copy->arms = g_memdup2 (branch->arms, branch->n_arms * sizeof (HlBranchArm));
}

void
hl_branch_clear (HlBranch *self)
{
  g_clear_pointer (&self->arms, g_free);
}

GArray *
hl_branch_array_new (void)
{
  GArray *branches = g_array_new (FALSE, FALSE, sizeof (HlBranch));

  g_array_set_clear_func (branches, (GDestroyNotify)hl_branch_clear);
  return branches;
}

void
hl_branch_sum_arms (HlBranch *self)
{
  self->taken = self->arms[0];
  self->executed = 0;
  for (guint i = 0; i < self->n_arms; i++)
    {
      self->executed = hl_cost_add (self->executed, self->arms[i].count);
      if (self->arms[i].count > self->taken.count)
        self->taken = self->arms[i];
    }
}

static void
add_jump_arm (HlBranch *self, const HlBranchArm *arm)
{
  for (guint i = 0; i < self->n_arms; i++)
    if (hl_place_compare (&self->arms[i].target, &arm->target) == 0)
      {
        self->arms[i].count = hl_cost_add (self->arms[i].count, arm->count);
        return;
      }
  self->arms = g_renew (HlBranchArm, self->arms, self->n_arms + 1);
  self->arms[self->n_arms++] = *arm;
}

void
hl_branch_add (HlBranch *self, const HlBranch *other)
{
  guint both = self->flags & other->flags;

  self->flags = both | ((self->flags | other->flags) & HL_BRANCH_AT_LEAST);
  self->mispredicted = hl_cost_add (self->mispredicted, other->mispredicted);
  if (self->kind == HL_BRANCH_CONDITIONAL)
    {
      guint64 taken = hl_cost_add (self->taken.count, other->taken.count);

      if (self->taken.count == 0)
        self->taken = other->taken;
      self->taken.count = taken;
      self->executed = hl_cost_add (self->executed, other->executed);
      return;
    }

  if (self->arms == NULL)
    self->arms = g_memdup2 (&self->taken, sizeof (HlBranchArm));
  for (guint i = 0; i < other->n_arms; i++)
    if (self->kind != HL_BRANCH_SWITCH)
      add_jump_arm (self, hl_branch_get_arm (other, i));
    else if (i < self->n_arms)
      self->arms[i].count = hl_cost_add (self->arms[i].count, hl_branch_get_arm (other, i)->count);
  hl_branch_sum_arms (self);

  if (self->kind == HL_BRANCH_JUMP && self->n_arms > 1)
    self->kind = HL_BRANCH_INDIRECT;
  else if (self->kind == HL_BRANCH_JUMP)
    g_clear_pointer (&self->arms, g_free);
}

static int
compare_arm_counts (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlBranchArm *)b)->count, ((const HlBranchArm *)a)->count);
}

GArray *
hl_branch_join_arms (const HlBranch *self, gboolean by_line)
{
  g_auto (HlIndexTable) targets = { 0 };
  GArray *joined = g_array_new (FALSE, FALSE, sizeof (HlBranchArm));

  for (guint i = 0; i < self->n_arms; i++)
    {
      HlBranchArm arm = *hl_branch_get_arm (self, i);
      guint32 index;

      if (by_line && arm.target.line != 0)
        index = hl_index_table_intern (&targets, (guintptr)arm.target.file, arm.target.line);
      else if (arm.target.address != HL_NO_ADDRESS)
        index = hl_index_table_intern (&targets, 1, arm.target.address);
      else
        index = hl_index_table_intern (&targets, 2, i);

      if (index == joined->len)
        g_array_append_val (joined, arm);
      else
        {
          HlBranchArm *same = &g_array_index (joined, HlBranchArm, index);

          same->count = hl_cost_add (same->count, arm.count);
        }
    }
  if (by_line && joined->len == 1 && self->n_arms > 1)
    {
      g_array_unref (joined);
      return hl_branch_join_arms (self, FALSE);
    }
  g_array_sort (joined, compare_arm_counts);
  return joined;
}

double
hl_branch_get_taken_share (const HlBranch *self)
{
  return hl_share (self->taken.count, self->executed);
}

guint64
hl_branch_count_unusual (const HlBranch *self)
{
  guint64 rest = self->executed - self->taken.count;

  return self->kind == HL_BRANCH_CONDITIONAL ? MIN (rest, self->taken.count) : rest;
}

HlBias
hl_branch_get_bias (const HlBranch *self)
{
  double unusual = hl_share (hl_branch_count_unusual (self), self->executed);

  if (self->executed == 0)
    return HL_BIAS_NEVER_RAN;
  if (hl_branch_count_unusual (self) == 0)
    return HL_BIAS_ONE_SIDED;
  if (self->executed < HL_MIN_EXECUTIONS_FOR_BIAS)
    return HL_BIAS_MIXED;
  if (unusual <= 0.1)
    return HL_BIAS_STRONG;
  return unusual >= 0.4 && self->kind == HL_BRANCH_CONDITIONAL ? HL_BIAS_EVEN : HL_BIAS_MIXED;
}
