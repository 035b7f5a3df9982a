#include "ui/branches/hl-ranking.h"

#include "report/hl-search.h"

HlRanking *
hl_ranking_new (HlProjection *projection, const HlRanking *earlier)
{
  HlRanking *self = g_atomic_rc_box_new0 (HlRanking);

  self->projection = hl_projection_ref (projection);
  if (earlier == NULL || earlier->projection != projection)
    return self;
  self->branches = earlier->branches != NULL ? hl_branch_survey_ref (earlier->branches) : NULL;
  self->loops = earlier->loops != NULL ? hl_loop_survey_ref (earlier->loops) : NULL;
  return self;
}

static void
ranking_clear (gpointer data)
{
  HlRanking *self = data;

  hl_projection_unref (self->projection);
  g_clear_pointer (&self->branches, hl_branch_survey_unref);
  g_clear_pointer (&self->loops, hl_loop_survey_unref);
  g_clear_pointer (&self->indexes, g_array_unref);
  g_free (self->search);
}

void
hl_ranking_unref (gpointer self)
{
  g_atomic_rc_box_release_full (self, ranking_clear);
}

static void
rank_loops (HlRanking *self, GCancellable *cancellable)
{
  if (self->loops == NULL)
    self->loops = hl_loop_survey_new (self->projection, cancellable);
  self->indexes = hl_loop_survey_rank (self->loops, self->rank, self->reversed);
  if (self->search != NULL)
    hl_search_filter_loops (self->search, self->loops, self->short_names, self->indexes);
}

static void
rank_branches (HlRanking *self, GCancellable *cancellable)
{
  gboolean is_thorough = hl_branch_rank_is_thorough (self->rank);

  if (self->branches != NULL && is_thorough && !self->branches->is_thorough)
    g_clear_pointer (&self->branches, hl_branch_survey_unref);
  if (self->branches == NULL)
    self->branches = hl_branch_survey_new (
        self->projection, is_thorough ? self->projection->view_options.files : NULL, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return;
  self->indexes = hl_branch_survey_rank (self->branches, self->rank, self->reversed);
  if (self->search != NULL)
    hl_search_filter_branches (self->search, self->branches, self->short_names, self->indexes);
}

gpointer
hl_ranking_complete (gpointer self, GCancellable *cancellable, GError **error)
{
  (((HlRanking *)self)->of_loops ? rank_loops : rank_branches) (self, cancellable);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL
                                                                   : g_atomic_rc_box_acquire (self);
}
