#include "analysis/code/hl-remarks.h"

const GArray *
hl_projection_get_remarks (const HlProjection *projection, const char *file, gboolean *is_edited)
{
  HlFiles *files = projection->view_options.files;

  return files != NULL && files->get_remarks != NULL && file != NULL
             ? files->get_remarks (files, projection->profile, file, is_edited)
             : NULL;
}

const HlRemark *
hl_remark_choice_find (const HlRemarkChoice *self, HlRemarkKind kind)
{
  for (guint i = 0; i < self->n_remarks; i++)
    if (self->remarks[i]->kind == kind)
      return self->remarks[i];
  return NULL;
}

void
hl_remark_choice_drop (HlRemarkChoice *self, HlRemarkKind kind)
{
  guint n_kept = 0;

  for (guint i = 0; i < self->n_remarks; i++)
    if (self->remarks[i]->kind != kind)
      self->remarks[n_kept++] = self->remarks[i];
  self->n_remarks = n_kept;
}

void
hl_remark_choice_offer (HlRemarkChoice *self, const HlRemark *remark)
{
  guint at = 0, n_of_kind = 0;

  for (guint i = 0; i < self->n_remarks; i++)
    {
      if (g_str_equal (self->remarks[i]->text, remark->text))
        return;
      at += self->remarks[i]->kind <= remark->kind;
      n_of_kind += self->remarks[i]->kind == remark->kind;
    }
  if (at == HL_MAX_REMARKS || n_of_kind == HL_MAX_REMARKS - 1)
    return;
  self->n_remarks = MIN (self->n_remarks + 1, HL_MAX_REMARKS);
  for (guint i = self->n_remarks - 1; i > at; i--)
    self->remarks[i] = self->remarks[i - 1];
  self->remarks[at] = remark;

  /* A reason makes the bare fact needless. */
  if (self->remarks[0]->kind == HL_REMARK_SCALAR_REASON)
    hl_remark_choice_drop (self, HL_REMARK_SCALAR);
}

void
hl_remark_choice_offer_line (HlRemarkChoice *self,
                             const HlProjection *projection,
                             const HlPlace *place)
{
  const GArray *all = hl_projection_get_remarks (projection, place->file, &self->is_edited);
  guint low = 0, high = all != NULL ? all->len : 0, end = high;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (g_array_index (all, HlRemark, middle).line < place->line)
        low = middle + 1;
      else
        high = middle;
    }
  for (; low < end && g_array_index (all, HlRemark, low).line == place->line; low++)
    hl_remark_choice_offer (self, &g_array_index (all, HlRemark, low));
}
