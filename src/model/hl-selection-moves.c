/* Moves the selected function, place and centre, and back and forward through the history. */

#include "model/hl-selection-private.h"

static void
move_to (HlSelection *self, guint32 function, guint32 center, const HlPlace *place)
{
  HlChanges changes = 0;

  if (function != self->function)
    changes |= HL_CHANGE_FUNCTION;
  if (center != self->center)
    changes |= HL_CHANGE_CENTER;
  if (place != NULL || (self->has_place && function != self->function))
    {
      changes |= HL_CHANGE_PLACE;
      self->has_place = place != NULL;
      if (place != NULL)
        self->place = *place;
    }
  self->function = function;
  self->center = center;
  self->is_chosen = TRUE;
  hl_selection_announce (self, changes);
}

static void
visit (HlSelection *self, guint32 function, guint32 center, const HlPlace *place)
{
  g_return_if_fail (HL_IS_SELECTION (self));

  if (self->projection == NULL || function >= self->projection->n_functions)
    return;

  /* A double click selects and then activates, and is one step. */
  if (function == self->function && center == function && self->is_chosen
      && hl_history_can_step (self->history, -1) && !hl_history_can_step (self->history, 1))
    hl_history_amend (self->history, self->projection, function, center);
  else if (function != self->function || center != self->center)
    hl_history_visit (self->history, self->projection, function, center);
  move_to (self, function, center, place);
}

static void
step (HlSelection *self, int direction)
{
  const HlVisit *past
      = self->projection != NULL ? hl_history_step (self->history, direction) : NULL;
  guint32 function;

  if (past == NULL)
    return;
  function = hl_bookmark_find (&past->function, self->projection);
  move_to (self, function != HL_NONE ? function : self->function,
           hl_bookmark_find (&past->center, self->projection), NULL);
}

guint32
hl_selection_get_function (HlSelection *self)
{
  return self->function;
}

gboolean
hl_selection_is_chosen (HlSelection *self)
{
  return self->is_chosen;
}

void
hl_selection_select (HlSelection *self, guint32 function)
{
  visit (self, function, self->center, NULL);
}

guint32
hl_selection_get_center (HlSelection *self)
{
  return self->center;
}

void
hl_selection_activate (HlSelection *self, guint32 function)
{
  visit (self, function != HL_NONE ? function : self->function, function, NULL);
}

const HlPlace *
hl_selection_get_place (HlSelection *self)
{
  return self->has_place ? &self->place : NULL;
}

void
hl_selection_reveal (HlSelection *self, guint32 function, const HlPlace *place)
{
  if (place == NULL && self->has_place && function == self->function)
    {
      self->has_place = FALSE;
      hl_selection_announce (self, HL_CHANGE_PLACE);
    }
  visit (self, function, self->center, place);
  g_signal_emit_by_name (self, "reveal");
}

void
hl_selection_reveal_flow (HlSelection *self, guint32 function, const HlPlace *place)
{
  self->wants_flow = TRUE;
  hl_selection_reveal (self, function, place);
  hl_selection_announce (self, HL_CHANGE_PLACE);
}

gboolean
hl_selection_take_flow_wish (HlSelection *self)
{
  gboolean wants_flow = self->wants_flow;

  self->wants_flow = FALSE;
  return wants_flow;
}

void
hl_selection_go_back (HlSelection *self)
{
  step (self, -1);
}

void
hl_selection_go_forward (HlSelection *self)
{
  step (self, 1);
}
