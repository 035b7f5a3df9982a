#include "analysis/branches/hl-branch-survey.h"

#include <math.h>

#include "analysis/hl-function-order.h"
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

static void
recover_branches (HlBranchSurvey *self, HlBinaries *binaries, HlFunctionCode *code)
{
  g_autoptr (GArray) instructions = hl_binaries_disassemble (binaries, code, FALSE, NULL);

  if (instructions != NULL)
    hl_function_code_recover_branches (code, instructions);
  else
    self->lacks_untaken = TRUE;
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

/* An older branch without a partner may now never jump, so only then is CODE searched in BINARIES,
 * which may be NULL. */
static HlBranchPast *
find_pasts (HlBranchSurvey *self, HlBinaries *binaries, HlSources *sources, HlFunctionCode *code)
{
  g_autoptr (HlFunctionCode) before
      = hl_function_code_new (self->projection->base, code->function, NULL);
  g_autoptr (HlLineAlignment) alignment = hl_line_alignment_new (before, code, sources);
  HlBranchPast *pasts = hl_branches_find_past (before, code, alignment);

  self->n_unaligned
      += !hl_line_alignment_covers (alignment, self->projection->functions[code->function].home);
  if (binaries == NULL || code->spots->len == 0
      || count_decisions (code, pasts) >= count_decisions (before, NULL))
    return pasts;
  g_free (pasts);
  recover_branches (self, binaries, code);
  return hl_branches_find_past (before, code, alignment);
}

static void
add_function (HlBranchSurvey *self, HlBinaries *binaries, HlSources *sources, guint32 function)
{
  g_autoptr (HlFunctionCode) code = hl_function_code_new (self->projection, function, NULL);
  g_autofree HlBranchPast *pasts = NULL;

  if (self->is_thorough && binaries != NULL && code->spots->len > 0)
    recover_branches (self, binaries, code);
  if (self->pasts != NULL)
    pasts = find_pasts (self, self->is_thorough ? NULL : binaries, sources, code);

  for (guint i = 0; i < code->branches->len; i++)
    {
      const HlBranch *branch = &g_array_index (code->branches, HlBranch, i);
      HlBranch copy;

      if (branch->kind == HL_BRANCH_JUMP)
        continue;
      hl_branch_copy (&copy, branch);
      g_array_append_val (self->branches, copy);
      if (pasts != NULL)
        g_array_append_val (self->pasts, pasts[i]);
    }
}

static gpointer
list_older_decisions (gpointer job)
{
  gpointer *arguments = job;

  return hl_branch_table_new (arguments[0], HL_NONE, HL_BRANCH_DECISIONS, arguments[1]);
}

/* Moves *AT past the branches of FUNCTION in TABLE, and gives their number. */
static guint
skip_function (const GArray *table, guint *at, guint32 function)
{
  guint first = *at;

  while (*at < table->len && g_array_index (table, HlBranch, *at).function == function)
    ++*at;
  return *at - first;
}

/* Most functions are the same code in both runs, and need only their branches read. */
static void
compare_functions_in_turn (HlBranchSurvey *self,
                           HlBinaries *binaries,
                           HlSources *sources,
                           GCancellable *cancellable)
{
  const HlProjection *projection = self->projection;
  gpointer job[] = { projection->base, cancellable };
  GThread *thread = g_thread_new ("branches", list_older_decisions, job);
  g_autoptr (GArray) newer
      = hl_branch_table_new (projection, HL_NONE, HL_BRANCH_DECISIONS, cancellable);
  g_autoptr (GArray) older = g_thread_join (thread);
  guint old_end = 0, end = 0;

  for (guint32 f = 0; f < projection->n_functions && !g_cancellable_is_cancelled (cancellable); f++)
    {
      guint n_old = skip_function (older, &old_end, f), n = skip_function (newer, &end, f);
      guint first = self->pasts->len;

      g_array_set_size (self->pasts, first + n);
      if (n > 0 && n == n_old
              ? hl_branches_pair_same_code (&g_array_index (older, HlBranch, old_end - n),
                                            &g_array_index (newer, HlBranch, end - n), n,
                                            &g_array_index (self->pasts, HlBranchPast, first))
              : n_old == 0 && (n == 0 || !(projection->base->flags[f] & HL_FUNCTION_PRESENT)))
        for (guint i = end - n; i < end; i++)
          {
            g_array_append_val (self->branches, g_array_index (newer, HlBranch, i));
            g_array_index (newer, HlBranch, i).arms = NULL;
          }
      else
        {
          g_array_set_size (self->pasts, first);
          add_function (self, binaries, sources, f);
        }
    }
}

HlBranchSurvey *
hl_branch_survey_new (HlProjection *projection, HlFiles *files, GCancellable *cancellable)
{
  HlBranchSurvey *self = g_atomic_rc_box_new0 (HlBranchSurvey);
  g_autoptr (HlSources) sources = hl_sources_new (projection, projection->view_options.files);
  g_autoptr (HlBinaries) binaries = NULL;

  self->projection = hl_projection_ref (projection);
  self->is_thorough = files != NULL;
  if (projection->base != NULL)
    {
      self->pasts = g_array_new (FALSE, TRUE, sizeof (HlBranchPast));
      files = files ?: projection->view_options.files;
    }
  if (files != NULL && hl_profile_can_recover_branches (projection->profile))
    binaries = hl_binaries_new (projection, files);
  if (binaries == NULL || !self->is_thorough)
    self->lacks_untaken = !hl_profile_has (projection->profile, HL_HAS_UNTAKEN_BRANCHES);

  if ((binaries == NULL && self->pasts == NULL)
      || !hl_profile_has (projection->profile, HL_HAS_BRANCHES))
    {
      self->branches = hl_branch_table_new (projection, HL_NONE, HL_BRANCH_DECISIONS, cancellable);
      return self;
    }
  self->branches = hl_branch_array_new ();
  if (!self->is_thorough)
    compare_functions_in_turn (self, binaries, sources, cancellable);
  for (guint32 f = 0; self->is_thorough && f < projection->n_functions
                      && !g_cancellable_is_cancelled (cancellable);
       f++)
    add_function (self, binaries, sources, f);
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
    return g_strcmp0 (hl_path_get_base (a->file), hl_path_get_base (b->file));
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
