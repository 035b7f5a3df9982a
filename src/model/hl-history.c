#include "model/hl-history.h"

#include "profile/hl-function-names.h"

#define MAX_VISITS 200

struct _HlHistory
{
  GArray *visits;
  guint current;
};

void
hl_bookmark_clear (HlBookmark *self)
{
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->file, g_free);
  g_clear_pointer (&self->object, g_free);
}

void
hl_bookmark_set (HlBookmark *self, const HlProjection *projection, guint32 function)
{
  hl_bookmark_clear (self);
  if (function == HL_NONE)
    return;
  self->name = g_strdup (projection->functions[function].name);
  self->file = g_strdup (projection->functions[function].file);
  self->object = g_strdup (projection->functions[function].object);
}

guint32
hl_bookmark_find (const HlBookmark *self, const HlProjection *projection)
{
  guint32 best = HL_NONE;
  int best_score = 0;
  gsize length;

  if (self->name == NULL)
    return HL_NONE;

  length = hl_name_get_context_start (self->name);
  for (guint32 i = 0; i < projection->n_functions; i++)
    {
      const HlFunction *function = &projection->functions[i];
      int score;

      if (strncmp (function->name, self->name, length) != 0
          || (function->name[length] != '\0' && function->name[length] != '\'')
          || !hl_projection_lists (projection, i))
        continue;
      score = 1 + 4 * g_str_equal (function->name, self->name)
              + 2 * (g_strcmp0 (function->file, self->file) == 0)
              + (g_strcmp0 (function->object, self->object) == 0);
      if (score > best_score
          || (score == best_score && projection->self[i] > projection->self[best]))
        {
          best = i;
          best_score = score;
        }
    }
  return best;
}

static void
clear_visit (gpointer data)
{
  HlVisit *visit = data;

  hl_bookmark_clear (&visit->function);
  hl_bookmark_clear (&visit->center);
}

HlHistory *
hl_history_new (void)
{
  HlHistory *self = g_new0 (HlHistory, 1);

  self->visits = g_array_new (FALSE, TRUE, sizeof (HlVisit));
  g_array_set_clear_func (self->visits, clear_visit);
  return self;
}

void
hl_history_free (HlHistory *self)
{
  g_array_unref (self->visits);
  g_free (self);
}

void
hl_history_clear (HlHistory *self)
{
  g_array_set_size (self->visits, 0);
  self->current = 0;
}

void
hl_history_amend (HlHistory *self, const HlProjection *projection, guint32 function, guint32 center)
{
  HlVisit *visit;

  g_array_set_size (self->visits, MAX (self->visits->len, 1));
  visit = &g_array_index (self->visits, HlVisit, self->current);
  hl_bookmark_set (&visit->function, projection, function);
  hl_bookmark_set (&visit->center, projection, center);
}

void
hl_history_visit (HlHistory *self, const HlProjection *projection, guint32 function, guint32 center)
{
  if (self->current + 1 == MAX_VISITS)
    g_array_remove_index (self->visits, 0);
  else if (self->visits->len > 0)
    self->current++;
  g_array_set_size (self->visits, self->current + 1);
  hl_history_amend (self, projection, function, center);
}

gboolean
hl_history_can_step (const HlHistory *self, int step)
{
  return step < 0 ? self->current > 0 : self->current + 1 < self->visits->len;
}

const HlVisit *
hl_history_step (HlHistory *self, int step)
{
  if (!hl_history_can_step (self, step))
    return NULL;
  self->current += step;
  return &g_array_index (self->visits, HlVisit, self->current);
}
