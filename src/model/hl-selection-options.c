/* Changes the documents, event, filter, folding and baseline that a selection asks for. */

#include "model/hl-selection-private.h"

void
hl_selection_set_documents (HlSelection *self, HlDocument *document, HlDocument *base)
{
  g_autoptr (HlDocument) held = document != NULL ? g_object_ref (document) : NULL;
  g_autoptr (HlDocument) held_base = base != NULL ? g_object_ref (base) : NULL;

  g_return_if_fail (HL_IS_SELECTION (self));

  if (held == NULL)
    {
      hl_selection_reset (self);
      return;
    }

  hl_view_request_set_documents (&self->wanted, held, held_base);
  hl_selection_read_ownership (self, &self->wanted.view_options.transforms.ownership);
  hl_selection_renew_files (self);
  hl_selection_project (self);
}

/* While other documents are on their way, views still speak of the shown ones. */
static gboolean
is_switching (HlSelection *self)
{
  return self->shown.document != NULL && self->shown.document != self->wanted.document;
}

const HlViewOptions *
hl_selection_get_view_options (HlSelection *self)
{
  return is_switching (self) ? &self->shown.view_options : &self->wanted.view_options;
}

void
hl_selection_set_event (HlSelection *self, guint32 event)
{
  const HlProfile *profile;

  if (is_switching (self) || self->wanted.document == NULL
      || event == self->wanted.view_options.event)
    return;
  profile = hl_document_get_profile (self->wanted.document);
  g_return_if_fail (event < profile->n_events && profile->events[event].kind != HL_EVENT_RATIO);

  /* Every wait ends in the kernel's scheduler, which tells nothing. */
  if (profile->events[event].meaning == HL_MEANING_WAITING
      && hl_profile_has (profile, HL_HAS_THREAD_STATES | HL_HAS_CALLS))
    {
      self->hides_for_waiting = !self->wanted.view_options.transforms.hide_system;
      self->wanted.view_options.transforms.hide_system = TRUE;
    }
  else if (self->hides_for_waiting)
    self->hides_for_waiting = self->wanted.view_options.transforms.hide_system = FALSE;
  self->wanted.view_options.event = event;
  hl_selection_project (self);
}

void
hl_selection_set_filter (HlSelection *self, const HlFilter *filter)
{
  HlFilter copy;

  if (is_switching (self) || hl_filter_equal (filter, &self->wanted.view_options.filter))
    return;
  hl_filter_copy (&copy, filter);
  hl_filter_clear (&self->wanted.view_options.filter);
  self->wanted.view_options.filter = copy;
  hl_selection_project (self);
}

void
hl_selection_set_transforms (HlSelection *self, const HlTransforms *transforms)
{
  HlTransforms copy;

  hl_transforms_copy (&copy, transforms);
  hl_selection_read_ownership (self, &copy.ownership);
  if (hl_transforms_equal (&copy, &self->wanted.view_options.transforms))
    {
      hl_transforms_clear (&copy);
      return;
    }
  hl_transforms_clear (&self->wanted.view_options.transforms);
  self->wanted.view_options.transforms = copy;
  hl_selection_project (self);
}

void
hl_selection_set_growth (HlSelection *self, double growth)
{
  if (growth == self->wanted.view_options.growth)
    return;
  self->wanted.view_options.growth = growth;
  hl_selection_project (self);
}

void
hl_selection_set_baseline (HlSelection *self, const HlFilter *baseline)
{
  if (is_switching (self) || self->wanted.base != NULL
      || (baseline == NULL && self->wanted.view_options.baseline == NULL))
    return;
  hl_view_options_set_baseline (&self->wanted.view_options, baseline);
  hl_selection_project (self);
}

void
hl_selection_swap_baseline (HlSelection *self)
{
  HlViewOptions *view_options = &self->wanted.view_options;
  HlFilter filter = view_options->filter;

  if (view_options->baseline == NULL)
    return;
  view_options->filter = *view_options->baseline;
  view_options->filter.skip_idle = filter.skip_idle;
  view_options->filter.program = filter.program;
  *view_options->baseline = filter;
  hl_selection_project (self);
}

void
hl_selection_set_normalize (HlSelection *self, gboolean normalize)
{
  if (!normalize == !self->wanted.view_options.normalize)
    return;
  self->wanted.view_options.normalize = normalize != FALSE;
  hl_selection_project (self);
}
