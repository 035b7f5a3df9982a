#include "analysis/branches/hl-branch-survey.h"

#include <math.h>

#include "analysis/branches/hl-shares.h"
#include "analysis/hl-function-order.h"
#include "base/hl-memory.h"
#include "base/hl-text.h"
#include "profile/hl-function-names.h"

/* Sorting these instead of the branches keeps the comparisons in the cache. */
typedef struct
{
  double key; /* the largest comes first */
  guint32 index;
  guint32 group; /* the lowest comes first, before the key counts */
} Ranked;

gboolean
hl_branch_rank_suits (HlBranchRank rank, const HlProjection *projection)
{
  if (rank == HL_RANK_MISPREDICTED)
    return hl_profile_has_mispredictions (projection->profile);
  if (rank == HL_RANK_NEVER_RAN)
    return hl_profile_has (projection->profile, HL_HAS_UNTAKEN_BRANCHES);
  return rank != HL_RANK_CHANGE || projection->base != NULL;
}

gboolean
hl_branch_rank_is_thorough (HlBranchRank rank)
{
  return rank == HL_RANK_ONE_SIDED;
}

/* One thread's share of the functions. */
typedef struct
{
  HlBranchSurvey found;
  HlFiles *files; /* to search for untaken branches; may be NULL */
  GCancellable *cancellable;
  guint first;
  guint stride;
  HlBinaries *binaries; /* NULL with `files` */
  HlSources *sources;
} Share;

static void
recover_branches (Share *self, HlFunctionCode *code)
{
  g_autoptr (GArray) instructions = hl_binaries_disassemble (self->binaries, code, FALSE, NULL);

  if (instructions != NULL)
    hl_function_code_recover_branches (code, instructions);
  else
    self->found.lacks_untaken = TRUE;
}

static guint
count_decisions (const HlFunctionCode *code, const HlBranchPast *pasts)
{
  guint n = 0;

  for (guint i = 0; i < code->branches->len; i++)
    n += g_array_index (code->branches, HlBranch, i).kind != HL_BRANCH_JUMP
         && (pasts == NULL || pasts[i].hottest != pasts[i].executed || pasts[i].taken > 0);
  return n;
}

/* An older branch without a partner may now never jump, so only then is CODE searched. */
static HlBranchPast *
find_pasts (Share *self, const HlFunctionCode *before, HlFunctionCode *code)
{
  g_autoptr (HlLineAlignment) alignment = hl_line_alignment_new (before, code, self->sources);
  HlBranchPast *pasts = hl_branches_find_past (before, code, alignment);

  self->found.n_unaligned += !hl_line_alignment_covers (
      alignment, self->found.projection->functions[code->function].home);
  if (self->binaries == NULL || self->found.is_thorough || code->spots->len == 0
      || count_decisions (code, pasts) >= count_decisions (before, NULL))
    return pasts;
  g_free (pasts);
  recover_branches (self, code);
  return hl_branches_find_past (before, code, alignment);
}

/* PASTS are NULL unless comparing. */
static void
add_decisions (HlBranchSurvey *self, const GArray *branches, const HlBranchPast *pasts)
{
  for (guint i = 0; i < branches->len; i++)
    {
      const HlBranch *branch = &g_array_index (branches, HlBranch, i);
      HlBranch copy;

      if (branch->kind == HL_BRANCH_JUMP)
        continue;
      hl_branch_copy (&copy, branch);
      g_array_append_val (self->branches, copy);
      if (pasts != NULL)
        g_array_append_val (self->pasts, pasts[i]);
    }
}

/* Most functions are the same code in both runs, and need only their branches read. */
static gboolean
add_same_code (HlBranchSurvey *self, guint32 function, const GArray *older, const GArray *newer)
{
  g_autofree HlBranchPast *pasts = g_new0 (HlBranchPast, newer->len + 1);

  if ((self->projection->base->flags[function] & HL_FUNCTION_PRESENT)
      && !hl_branches_pair_same_code (older, newer, pasts))
    return FALSE;
  add_decisions (self, newer, pasts);
  return TRUE;
}

static void
add_function (Share *self, guint32 function)
{
  const HlProjection *projection = self->found.projection, *base = projection->base;
  g_autoptr (GArray) newer = hl_branch_table_new (projection, function, HL_BRANCH_ANY, NULL);
  g_autoptr (GArray) older = NULL;
  g_autoptr (HlFunctionCode) code = NULL;
  g_autoptr (HlFunctionCode) before = NULL;
  g_autofree HlBranchPast *pasts = NULL;

  if (newer->len == 0 && !(projection->flags[function] & HL_FUNCTION_PRESENT))
    return;
  older = base != NULL ? hl_branch_table_new (base, function, HL_BRANCH_ANY, NULL) : NULL;
  if (older != NULL && !self->found.is_thorough
      && add_same_code (&self->found, function, older, newer))
    return;
  code = hl_function_code_new_with_branches (projection, function, g_steal_pointer (&newer));
  if (self->found.is_thorough && self->binaries != NULL && code->spots->len > 0)
    recover_branches (self, code);
  if (older != NULL)
    {
      before = hl_function_code_new_with_branches (base, function, g_steal_pointer (&older));
      pasts = find_pasts (self, before, code);
    }
  add_decisions (&self->found, code->branches, pasts);
}

static void
start_lists (HlBranchSurvey *self)
{
  self->branches = hl_branch_array_new ();
  if (self->projection->base != NULL)
    self->pasts = g_array_new (FALSE, FALSE, sizeof (HlBranchPast));
}

static void
survey_share (guint index, guint worker, gpointer shares)
{
  Share *self = (Share *)shares + index;
  const HlProjection *projection = self->found.projection;
  g_autoptr (HlSources) sources = hl_sources_new (projection, projection->view_options.files);
  g_autoptr (HlBinaries) binaries
      = self->files != NULL ? hl_binaries_new (projection, self->files) : NULL;

  self->sources = sources;
  self->binaries = binaries;
  start_lists (&self->found);
  for (guint32 f = self->first;
       f < projection->n_functions && !g_cancellable_is_cancelled (self->cancellable);
       f += self->stride)
    add_function (self, f);
}

/* In the order of their functions, so that no ranking depends on the number of threads. */
static void
join_shares (HlBranchSurvey *self, Share *shares, guint n_shares)
{
  guint next[HL_MAX_WORKERS] = { 0 }, n_branches = 0;

  start_lists (self);
  for (guint i = 0; i < n_shares; i++)
    n_branches += shares[i].found.branches->len;
  g_array_set_clear_func (self->branches, NULL);
  hl_array_reserve (self->branches, n_branches);
  g_array_set_clear_func (self->branches, (GDestroyNotify)hl_branch_clear);
  for (guint32 f = 0; f < self->projection->n_functions; f++)
    {
      const HlBranchSurvey *part = &shares[f % n_shares].found;
      guint *end = &next[f % n_shares], first = *end;

      while (*end < part->branches->len && hl_branch_survey_get (part, *end)->function == f)
        ++*end;
      if (*end == first)
        continue;
      g_array_append_vals (self->branches, hl_branch_survey_get (part, first), *end - first);
      if (self->pasts != NULL)
        g_array_append_vals (self->pasts, hl_branch_survey_get_past (part, first), *end - first);
    }
  for (guint i = 0; i < n_shares; i++)
    {
      self->lacks_untaken |= shares[i].found.lacks_untaken;
      self->n_unaligned += shares[i].found.n_unaligned;
      g_array_set_clear_func (shares[i].found.branches, NULL);
      g_array_unref (shares[i].found.branches);
      g_clear_pointer (&shares[i].found.pasts, g_array_unref);
    }
}

HlBranchSurvey *
hl_branch_survey_new (HlProjection *projection, HlFiles *files, GCancellable *cancellable)
{
  HlBranchSurvey *self = g_atomic_rc_box_new0 (HlBranchSurvey);
  guint n_shares = hl_shares_count (projection);
  Share shares[HL_MAX_WORKERS];

  self->projection = hl_projection_ref (projection);
  self->is_thorough = files != NULL;
  if (projection->base != NULL)
    files = files ?: projection->view_options.files;
  if (!hl_profile_can_recover_branches (projection->profile))
    files = NULL;
  if (files == NULL || !self->is_thorough)
    self->lacks_untaken = !hl_profile_has (projection->profile, HL_HAS_UNTAKEN_BRANCHES);

  if ((files == NULL && projection->base == NULL)
      || !hl_profile_has (projection->profile, HL_HAS_BRANCHES))
    {
      self->branches = hl_branch_table_new (projection, HL_NONE, HL_BRANCH_DECISIONS, cancellable);
      return self;
    }
  for (guint i = 0; i < n_shares; i++)
    shares[i] = (Share){ *self, files, cancellable, i, n_shares };
  hl_parallel_for (n_shares, G_MAXUINT32, survey_share, shares);
  join_shares (self, shares, n_shares);
  return self;
}

HlBranchSurvey *
hl_branch_survey_ref (HlBranchSurvey *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
survey_clear (gpointer data)
{
  HlBranchSurvey *self = data;

  g_array_unref (self->branches);
  g_clear_pointer (&self->pasts, g_array_unref);
  hl_projection_unref (self->projection);
}

void
hl_branch_survey_unref (HlBranchSurvey *self)
{
  g_atomic_rc_box_release_full (self, survey_clear);
}

const HlBranchPast *
hl_branch_survey_get_past (const HlBranchSurvey *self, guint32 index)
{
  static const HlBranchPast none;

  return self->pasts != NULL ? &g_array_index (self->pasts, HlBranchPast, index) : &none;
}

/* FALSE if the ranking leaves the branch out. */
static gboolean
set_key (const HlBranchSurvey *self, HlBranchRank rank, Ranked *ranked)
{
  const HlBranch *branch = hl_branch_survey_get (self, ranked->index);
  const HlBranchPast *past = hl_branch_survey_get_past (self, ranked->index);
  double change = fabs (hl_branch_get_change (branch, past));

  ranked->key = (double)branch->executed;
  switch (rank)
    {
    case HL_RANK_EVENNESS:
      ranked->key = (double)hl_branch_count_unusual (branch);
      break;
    case HL_RANK_MISPREDICTED:
      ranked->key = (double)branch->mispredicted;
      break;
    case HL_RANK_ONE_SIDED:
      return hl_branch_count_unusual (branch) == 0;
    case HL_RANK_NEVER_RAN:
      return branch->executed == 0;
    case HL_RANK_CHANGE:
      ranked->group = hl_branch_is_flipped (branch, past) ? 0 : change > 0 ? 1 : 2;
      ranked->key *= change > 0 ? change : 1;
      break;
    case HL_RANK_TAKEN:
      ranked->key = hl_branch_get_taken_share (branch);
      break;
    default:
      break;
    }
  return TRUE;
}

static int
compare_keys (gconstpointer first, gconstpointer second, gpointer survey)
{
  const Ranked *a = first, *b = second;

  return a->group != b->group ? HL_COMPARE (a->group, b->group) : HL_COMPARE (b->key, a->key);
}

static int
compare_functions (gconstpointer first, gconstpointer second, gpointer survey)
{
  const HlBranchSurvey *self = survey;
  guint32 a = hl_branch_survey_get (self, ((const Ranked *)first)->index)->function;
  guint32 b = hl_branch_survey_get (self, ((const Ranked *)second)->index)->function;

  return a == b ? 0
                : hl_function_compare (&self->projection->functions[a],
                                       &self->projection->functions[b]);
}

static int
compare_places (gconstpointer first, gconstpointer second, gpointer survey)
{
  const HlPlace *a = &hl_branch_survey_get (survey, ((const Ranked *)first)->index)->place;
  const HlPlace *b = &hl_branch_survey_get (survey, ((const Ranked *)second)->index)->place;

  if (a->file != b->file)
    return g_strcmp0 (hl_path_get_base (a->file), hl_path_get_base (b->file))
               ?: g_strcmp0 (a->file, b->file);
  return a->line != b->line ? HL_COMPARE (a->line, b->line) : HL_COMPARE (a->address, b->address);
}

GArray *
hl_branch_survey_rank (const HlBranchSurvey *self, HlBranchRank rank, gboolean reversed)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Ranked));
  GArray *indexes;

  for (guint32 i = 0; i < self->branches->len; i++)
    {
      Ranked row = { .index = i };

      if (set_key (self, rank, &row))
        g_array_append_val (rows, row);
    }
  g_array_sort_with_data (rows,
                          rank == HL_RANK_FUNCTION ? compare_functions
                          : rank == HL_RANK_PLACE  ? compare_places
                                                   : compare_keys,
                          (gpointer)self);

  indexes = g_array_sized_new (FALSE, FALSE, sizeof (guint32), rows->len);
  for (guint i = 0; i < rows->len; i++)
    g_array_append_val (indexes,
                        g_array_index (rows, Ranked, reversed ? rows->len - 1 - i : i).index);
  return indexes;
}
