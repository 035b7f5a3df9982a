#include "model/hl-view-request.h"

#include "analysis/hl-function-order.h"
#include "analysis/hl-own-code.h"
#include "profile/hl-short-names.h"

void
hl_view_request_clear (HlViewRequest *self)
{
  g_clear_object (&self->document);
  g_clear_object (&self->base);
  hl_view_options_clear (&self->view_options);
  self->view_options = (HlViewOptions)HL_VIEW_OPTIONS_INIT;
  self->view_options.filter.skip_idle = TRUE;
}

void
hl_view_request_assign (HlViewRequest *self, const HlViewRequest *from)
{
  g_set_object (&self->document, from->document);
  g_set_object (&self->base, from->base);
  hl_view_options_clear (&self->view_options);
  hl_view_options_copy (&self->view_options, &from->view_options);
}

/* The event and filter that mean in TO what VIEW_OPTIONS means in FROM, less what TO does not have.
 */
static void
translate_view_options (HlViewOptions *view_options, const HlProfile *from, const HlProfile *to)
{
  guint32 event = hl_profile_find_event (to, from->events[view_options->event].name);
  HlFilter filter;

  view_options->event
      = event != HL_NONE && to->events[event].kind != HL_EVENT_RATIO ? event : to->main_event;
  hl_filter_translate (&filter, &view_options->filter, from, to);
  if (filter.threads != NULL && filter.threads->len == 0)
    g_clear_pointer (&filter.threads, g_array_unref);
  if (filter.parts != NULL && filter.parts->len == 0)
    g_clear_pointer (&filter.parts, g_array_unref);
  if (!hl_profile_has (to, HL_HAS_TIME) || filter.from >= to->duration)
    {
      filter.from = 0;
      filter.to = G_MAXUINT64;
    }
  hl_filter_clear (&view_options->filter);
  view_options->filter = filter;
}

/* Two runs may have been recorded with different events. */
static void
prefer_shared_event (HlViewOptions *view_options, const HlProfile *profile, const HlProfile *base)
{
  if (view_options->event == profile->main_event)
    view_options->event = hl_profile_get_main_event (profile, base);
  if (hl_profile_find_event (base, profile->events[view_options->event].name) != HL_NONE)
    return;
  for (guint32 event = profile->n_recorded; event-- > 0;)
    if (hl_profile_find_event (base, profile->events[event].name) != HL_NONE)
      view_options->event = event;
}

void
hl_view_request_set_documents (HlViewRequest *self, HlDocument *document, HlDocument *base)
{
  HlViewOptions *options = &self->view_options;
  const HlProfile *profile = hl_document_get_profile (document);

  if (self->document != NULL)
    translate_view_options (options, hl_document_get_profile (self->document), profile);
  else
    {
      options->event = profile->main_event;
      options->transforms.merge_contexts |= hl_profile_has (profile, HL_HAS_CONTEXTS);
    }
  if (base != NULL)
    prefer_shared_event (options, profile, hl_document_get_profile (base));
  hl_view_options_set_baseline (options, NULL);
  if (base != self->base)
    options->growth = 0;
  g_set_object (&self->document, document);
  g_set_object (&self->base, base);
}

gboolean
hl_view_request_keeps_functions (const HlViewRequest *self, const HlViewRequest *other)
{
  const HlViewOptions *a = &self->view_options, *b = &other->view_options;
  const char *event = hl_document_get_profile (self->document)->events[a->event].name;

  return self->document == other->document && self->base == other->base
         && a->normalize == b->normalize && a->growth == b->growth
         && (a->baseline == NULL || b->baseline == NULL
                 ? a->baseline == b->baseline
                 : hl_filter_equal (a->baseline, b->baseline))
         && a->files == b->files && hl_transforms_equal (&a->transforms, &b->transforms)
         && (self->base == NULL
             || hl_profile_find_event (hl_document_get_profile (self->base), event) != HL_NONE);
}

/* In a comparison, the function whose own cost changed most. */
static guint32
find_default_function (const HlProjection *projection)
{
  g_autoptr (GArray) top = NULL;
  guint32 first;

  if (projection->base == NULL || projection->hottest == HL_NONE)
    return hl_projection_find_culprit (projection);
  top = hl_projection_sort_functions (projection, HL_ORDER_SELF_CHANGE, 1);
  first = g_array_index (top, guint32, 0);
  return hl_projection_get_self_news (projection, first) != 0
             ? first
             : hl_projection_find_culprit (projection);
}

HlProjection *
hl_view_request_project (const HlViewRequest *self,
                         const HlProjection *similar,
                         guint32 *function,
                         GCancellable *cancellable,
                         GError **error)
{
  const HlViewOptions *options = &self->view_options;
  HlProfile *profile = hl_document_get_profile (self->document);
  HlProfile *base = self->base != NULL ? hl_document_get_profile (self->base) : NULL;
  HlProjection *projection;

  hl_profile_precompute_short_names (profile);
  projection = similar != NULL
                   ? hl_projection_derive (similar, options->event, &options->filter, cancellable)
                   : hl_projection_new (profile, base, options, cancellable, error);
  if (projection == NULL)
    return NULL;
  *function = find_default_function (projection);
  /* Views would wait for these on the UI thread. */
  hl_profile_prepare_short_names (profile);
  if (base != NULL)
    hl_profile_prepare_short_names (base);
  return projection;
}
