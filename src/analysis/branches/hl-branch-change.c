#include "analysis/branches/hl-branch-change.h"

#include <math.h>

#define MIN_CHANGE_TO_FLIP 0.1

/* A decision of either run, on its line in the newer. */
typedef struct
{
  HlPlace line;
  const HlBranch *branch;
  gboolean is_new;
} Entry;

typedef struct
{
  const HlFunctionCode *now;
  const HlLineAlignment *alignment;
  HlBranchPast *pasts;
} Matcher;

static int
compare_groups (gconstpointer first, gconstpointer second)
{
  const Entry *a = first, *b = second;
  int order = hl_place_compare (&a->line, &b->line);

  return order != 0 ? order : HL_COMPARE (a->branch->kind, b->branch->kind);
}

static gboolean
leads_to (const Matcher *self, const HlPlace *old_target, const HlPlace *target)
{
  HlPlace mapped;

  return target->line != 0
         && hl_line_alignment_map (self->alignment, old_target, &mapped) == HL_LINE_KEPT
         && mapped.file == target->file && mapped.line == target->line;
}

/* A compiler may swap the two sides of a conditional from one build to the next. */
static gboolean
is_inverted (const Matcher *self, const HlBranch *before, const HlBranch *now)
{
  const GArray *spots = self->now->spots;
  guint next = hl_places_find (spots, now->place.address + 1);

  return now->place.address != HL_NO_ADDRESS && next < spots->len
         && g_array_index (spots, HlSpot, next).runs > 0 && now->taken.target.line != 0
         && !leads_to (self, &before->taken.target, &now->taken.target)
         && leads_to (self, &before->taken.target, &g_array_index (spots, HlSpot, next).place);
}

static void
match_arms (const Matcher *self, const HlBranch *before, const HlBranch *now, HlBranchPast *past)
{
  guint hottest = 0, n_to_line = 0;

  for (guint i = 0; i < now->n_arms; i++)
    if (now->arms[i].count > now->arms[hottest].count)
      hottest = i;
  for (guint i = 0; i < before->n_arms; i++)
    if (leads_to (self, &before->arms[i].target, &now->taken.target))
      {
        past->taken = before->arms[i].count;
        n_to_line++;
      }

  if (n_to_line != 1 && before->n_arms == now->n_arms)
    past->taken = before->arms[hottest].count;
  else if (n_to_line > 1 || now->taken.target.line == 0)
    return;
  past->executed = before->executed;
  past->hottest = before->taken.count;
}

static void
match (Matcher *self, const HlBranch *before, const HlBranch *now)
{
  HlBranchPast *past = &self->pasts[now - (const HlBranch *)self->now->branches->data];
  guint64 fell = before->executed - before->taken.count;

  if (now->kind != HL_BRANCH_CONDITIONAL)
    match_arms (self, before, now, past);
  else
    *past = (HlBranchPast){ before->executed,
                            is_inverted (self, before, now) ? fell : before->taken.count,
                            MAX (fell, before->taken.count) };
}

/* ENTRIES are the branches of one kind on one line, the old ones first. */
static void
match_group (Matcher *self, const Entry *entries, guint n_entries)
{
  guint n_old = 0, n_recorded = 0;

  for (guint i = 0; i < n_entries; i++)
    {
      n_old += !entries[i].is_new;
      n_recorded += entries[i].is_new && !(entries[i].branch->flags & HL_BRANCH_RECOVERED);
    }

  for (guint i = n_old, next = 0; i < n_entries; i++)
    {
      const HlBranch *now = entries[i].branch;

      if (n_old == n_entries - n_old
          || (n_old == n_recorded && !(now->flags & HL_BRANCH_RECOVERED)))
        {
          match (self, entries[next++].branch, now);
          continue;
        }
      while (next < n_old && entries[next].branch->place.address < now->place.address)
        next++;
      for (guint j = next; j < n_old && entries[j].branch->place.address == now->place.address; j++)
        if (now->place.address != HL_NO_ADDRESS
            || leads_to (self, &entries[j].branch->taken.target, &now->taken.target))
          match (self, entries[j].branch, now);
    }
}

static void
add_entries (GArray *entries, const HlFunctionCode *code, const HlLineAlignment *alignment)
{
  for (guint i = 0; i < code->branches->len; i++)
    {
      const HlBranch *branch = &g_array_index (code->branches, HlBranch, i);
      Entry entry = { { branch->place.file, branch->place.line, HL_NO_ADDRESS },
                      branch,
                      alignment == NULL };

      if (branch->kind != HL_BRANCH_JUMP
          && (alignment == NULL
              || hl_line_alignment_map (alignment, &branch->place, &entry.line) == HL_LINE_KEPT))
        g_array_append_val (entries, entry);
    }
}

HlBranchPast *
hl_branches_find_past (const HlFunctionCode *before,
                       const HlFunctionCode *now,
                       const HlLineAlignment *alignment)
{
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof (Entry));
  Matcher matcher = { now, alignment, g_new0 (HlBranchPast, now->branches->len + 1) };
  const Entry *entries;

  add_entries (list, before, alignment);
  add_entries (list, now, NULL);
  g_array_sort (list, compare_groups);
  entries = (const Entry *)list->data;
  for (guint start = 0, end = 0; start < list->len; start = end)
    {
      while (end < list->len && compare_groups (&entries[start], &entries[end]) == 0)
        end++;
      match_group (&matcher, &entries[start], end - start);
    }
  return matcher.pasts;
}

double
hl_branch_get_change (const HlBranch *branch, const HlBranchPast *past)
{
  if (branch->executed == 0 || past->executed == 0)
    return 0;
  return hl_branch_get_taken_share (branch) - hl_share (past->taken, past->executed);
}

gboolean
hl_branch_is_flipped (const HlBranch *branch, const HlBranchPast *past)
{
  gboolean is_usual = branch->kind != HL_BRANCH_CONDITIONAL
                      || branch->taken.count > branch->executed - branch->taken.count;

  return MIN (branch->executed, past->executed) >= HL_MIN_EXECUTIONS_FOR_BIAS
         && fabs (hl_branch_get_change (branch, past)) >= MIN_CHANGE_TO_FLIP
         && is_usual != (past->taken == past->hottest);
}
