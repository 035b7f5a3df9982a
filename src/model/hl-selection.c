#include "model/hl-selection.h"

#include "analysis/hl-function-order.h"
#include "analysis/hl-own-code.h"
#include "model/hl-history.h"
#include "model/hl-job.h"
#include "model/hl-resolver.h"
#include "profile/hl-short-names.h"

/* Documents and how to look at them. */
typedef struct
{
  HlDocument *document;
  HlDocument *base;
  HlViewOptions view_options;
} Request;

struct _HlSelection
{
  GObject parent_instance;

  Request wanted;
  Request shown;
  HlProjection *projection;
  HlJob job;
  GSettings *settings; /* may be NULL */

  guint32 function;
  guint32 center;
  gboolean is_chosen; /* by the user; until then each projection has its default */
  gboolean hides_for_waiting;
  HlPlace place;
  gboolean has_place;
  gboolean wants_flow;
  HlHistory *history;

  gboolean percent;
  gboolean short_names;
};

enum
{
  PROP_PERCENT = 1,
  PROP_SHORT_NAMES,
  PROP_BUSY,
  PROP_CAN_GO_BACK,
  PROP_CAN_GO_FORWARD,
  N_PROPERTIES,
};

enum
{
  SIGNAL_CHANGED,
  SIGNAL_REVEAL,
  SIGNAL_FAILED,
  N_SIGNALS,
};

static GParamSpec *properties[N_PROPERTIES];
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (HlSelection, hl_selection, G_TYPE_OBJECT)

static void
clear_request (Request *request)
{
  g_clear_object (&request->document);
  g_clear_object (&request->base);
  hl_view_options_clear (&request->view_options);
  request->view_options = (HlViewOptions)HL_VIEW_OPTIONS_INIT;
  request->view_options.filter.skip_idle = TRUE;
}

static void
assign_request (Request *request, const Request *from)
{
  g_set_object (&request->document, from->document);
  g_set_object (&request->base, from->base);
  hl_view_options_clear (&request->view_options);
  hl_view_options_copy (&request->view_options, &from->view_options);
}

static HlProfile *
get_profile (HlDocument *document)
{
  return document != NULL ? hl_document_get_profile (document) : NULL;
}

static void
announce (HlSelection *self, HlChanges changes)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_CAN_GO_BACK]);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_CAN_GO_FORWARD]);
  if (changes != 0)
    g_signal_emit (self, signals[SIGNAL_CHANGED], 0, changes);
}

/* Projecting */

typedef struct
{
  Request request;
  HlProjection *similar; /* one with the same functions, if there is one */
} Work;

static void
free_work (gpointer data)
{
  Work *work = data;

  clear_request (&work->request);
  g_clear_pointer (&work->similar, hl_projection_unref);
  g_free (work);
}

typedef struct
{
  HlProjection *projection;
  guint32 function; /* to select, until the user chooses one */
} Result;

static void
free_result (gpointer data)
{
  Result *result = data;

  g_clear_pointer (&result->projection, hl_projection_unref);
  g_free (result);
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

static gpointer
project (gpointer data, GCancellable *cancellable, GError **error)
{
  const Work *work = data;
  const Request *request = &work->request;
  HlProfile *profile = get_profile (request->document), *base = get_profile (request->base);
  Result result;

  hl_profile_precompute_short_names (profile);
  result.projection
      = work->similar != NULL
            ? hl_projection_derive (work->similar, request->view_options.event,
                                    &request->view_options.filter, cancellable)
            : hl_projection_new (profile, base, &request->view_options, cancellable, error);
  if (result.projection == NULL)
    return NULL;
  result.function = find_default_function (result.projection);
  /* Views would wait for these on the UI thread. */
  hl_profile_prepare_short_names (profile);
  if (base != NULL)
    hl_profile_prepare_short_names (base);
  return g_memdup2 (&result, sizeof result);
}

static guint32
carry_over (const HlProjection *from, guint32 function, const HlProjection *to)
{
  g_auto (HlBookmark) bookmark = { 0 };

  if (function == HL_NONE)
    return HL_NONE;
  if (from->functions == to->functions)
    return hl_projection_lists (to, function) ? function : HL_NONE;
  hl_bookmark_set (&bookmark, from, function);
  return hl_bookmark_find (&bookmark, to);
}

static void
show_projection (gpointer owner, gpointer data, const GError *error)
{
  g_autofree Result *result = data;
  HlSelection *self = owner;
  HlProjection *old;
  HlChanges changes
      = HL_CHANGE_PROJECTION | HL_CHANGE_FUNCTION | HL_CHANGE_CENTER | HL_CHANGE_PLACE;
  guint32 function;

  if (result == NULL)
    {
      assign_request (&self->wanted, &self->shown);
      g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
      g_signal_emit (self, signals[SIGNAL_FAILED], 0, error);
      return;
    }

  if (self->wanted.document != self->shown.document || self->wanted.base != self->shown.base)
    changes |= HL_CHANGE_DOCUMENT;
  old = g_steal_pointer (&self->projection);
  self->projection = result->projection;

  function = self->is_chosen ? carry_over (old, self->function, self->projection) : HL_NONE;
  self->has_place &= function != HL_NONE && !(changes & HL_CHANGE_DOCUMENT);
  self->function = function != HL_NONE ? function : result->function;
  self->center = carry_over (old, self->center, self->projection);
  assign_request (&self->shown, &self->wanted);
  hl_history_amend (self->history, self->projection, self->function, self->center);

  announce (self, changes);
  hl_job_discard (old, (GDestroyNotify)hl_projection_unref);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
}

static gboolean
keeps_functions (HlSelection *self)
{
  const Request *wanted = &self->wanted, *shown = &self->shown;
  const char *event = get_profile (wanted->document)->events[wanted->view_options.event].name;

  return self->projection != NULL && wanted->document == shown->document
         && wanted->base == shown->base
         && wanted->view_options.normalize == shown->view_options.normalize
         && wanted->view_options.growth == shown->view_options.growth
         && (wanted->view_options.baseline == NULL || shown->view_options.baseline == NULL
                 ? wanted->view_options.baseline == shown->view_options.baseline
                 : hl_filter_equal (wanted->view_options.baseline, shown->view_options.baseline))
         && wanted->view_options.files == shown->view_options.files
         && hl_transforms_equal (&wanted->view_options.transforms, &shown->view_options.transforms)
         && (wanted->base == NULL
             || hl_profile_find_event (get_profile (wanted->base), event) != HL_NONE);
}

static void
start_projecting (HlSelection *self)
{
  static const HlJobKind kind = { project, show_projection, free_work, free_result };
  Work *work;

  if (self->wanted.document == NULL)
    return;

  work = g_new0 (Work, 1);
  assign_request (&work->request, &self->wanted);
  if (keeps_functions (self))
    work->similar = hl_projection_ref (self->projection);
  hl_job_start (&self->job, &kind, self, work);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
}

static void
read_ownership (HlSelection *self, HlOwnership *ownership)
{
  if (self->settings == NULL)
    return;
  hl_ownership_clear (ownership);
  ownership->own = g_settings_get_strv (self->settings, "own-code");
  ownership->libraries = g_settings_get_strv (self->settings, "library-code");
}

static void
renew_files (HlSelection *self)
{
  g_autoptr (HlResolver) resolver
      = hl_resolver_new (hl_document_get_recipe (self->wanted.document));

  if (self->settings != NULL)
    hl_resolver_add_settings (resolver, self->settings);
  hl_view_options_set_files (&self->wanted.view_options, hl_resolver_get_files (resolver));
}

static void
on_setting_changed (HlSelection *self, const char *key)
{
  if (self->wanted.document == NULL)
    return;
  if (hl_resolver_uses_setting (key))
    renew_files (self);
  else if (g_str_equal (key, "own-code") || g_str_equal (key, "library-code"))
    read_ownership (self, &self->wanted.view_options.transforms.ownership);
  else
    return;
  start_projecting (self);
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

/* Selecting */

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
  announce (self, changes);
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

/* GObject */

static void
hl_selection_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  HlSelection *self = HL_SELECTION (object);

  switch (id)
    {
    case PROP_PERCENT:
      g_value_set_boolean (value, self->percent);
      break;
    case PROP_SHORT_NAMES:
      g_value_set_boolean (value, self->short_names);
      break;
    case PROP_BUSY:
      g_value_set_boolean (value, self->job.cancellable != NULL);
      break;
    case PROP_CAN_GO_BACK:
    case PROP_CAN_GO_FORWARD:
      g_value_set_boolean (value,
                           hl_history_can_step (self->history, id == PROP_CAN_GO_BACK ? -1 : 1));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
hl_selection_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  HlSelection *self = HL_SELECTION (object);
  gboolean *option = id == PROP_PERCENT ? &self->percent : &self->short_names;

  if (*option == g_value_get_boolean (value))
    return;
  *option = g_value_get_boolean (value);
  g_object_notify_by_pspec (object, pspec);
  g_signal_emit (self, signals[SIGNAL_CHANGED], 0, HL_CHANGE_DISPLAY);
}

static void
hl_selection_finalize (GObject *object)
{
  HlSelection *self = HL_SELECTION (object);

  hl_job_cancel (&self->job);
  clear_request (&self->wanted);
  clear_request (&self->shown);
  g_clear_pointer (&self->projection, hl_projection_unref);
  hl_history_free (self->history);
  g_clear_object (&self->settings);

  G_OBJECT_CLASS (hl_selection_parent_class)->finalize (object);
}

static void
hl_selection_class_init (HlSelectionClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags readable = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  GParamFlags writable = readable | G_PARAM_WRITABLE | G_PARAM_EXPLICIT_NOTIFY;

  object_class->get_property = hl_selection_get_property;
  object_class->set_property = hl_selection_set_property;
  object_class->finalize = hl_selection_finalize;

  properties[PROP_PERCENT] = g_param_spec_boolean ("percent", NULL, NULL, TRUE, writable);
  properties[PROP_SHORT_NAMES] = g_param_spec_boolean ("short-names", NULL, NULL, TRUE, writable);
  properties[PROP_BUSY] = g_param_spec_boolean ("busy", NULL, NULL, FALSE, readable);
  properties[PROP_CAN_GO_BACK] = g_param_spec_boolean ("can-go-back", NULL, NULL, FALSE, readable);
  properties[PROP_CAN_GO_FORWARD]
      = g_param_spec_boolean ("can-go-forward", NULL, NULL, FALSE, readable);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);

  signals[SIGNAL_CHANGED] = g_signal_new ("changed", HL_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL,
                                          NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  signals[SIGNAL_REVEAL] = g_signal_new ("reveal", HL_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL,
                                         NULL, NULL, G_TYPE_NONE, 0);
  signals[SIGNAL_FAILED] = g_signal_new ("failed", HL_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL,
                                         NULL, NULL, G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
hl_selection_init (HlSelection *self)
{
  clear_request (&self->wanted);
  clear_request (&self->shown);
  self->function = self->center = HL_NONE;
  self->history = hl_history_new ();
  self->percent = self->short_names = TRUE;
}

HlSelection *
hl_selection_new (void)
{
  return g_object_new (HL_TYPE_SELECTION, NULL);
}

void
hl_selection_follow_settings (HlSelection *self, GSettings *settings)
{
  g_set_object (&self->settings, settings);
  g_settings_bind (settings, "percent", self, "percent", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (settings, "short-names", self, "short-names", G_SETTINGS_BIND_DEFAULT);
  g_signal_connect_object (settings, "changed", G_CALLBACK (on_setting_changed), self,
                           G_CONNECT_SWAPPED);
}

void
hl_selection_reset (HlSelection *self)
{
  HlProjection *old;

  g_return_if_fail (HL_IS_SELECTION (self));

  hl_job_cancel (&self->job);
  old = g_steal_pointer (&self->projection);
  clear_request (&self->wanted);
  clear_request (&self->shown);
  self->function = self->center = HL_NONE;
  self->is_chosen = self->has_place = self->hides_for_waiting = FALSE;
  hl_history_clear (self->history);

  announce (self, old != NULL ? HL_CHANGE_ALL & ~(HL_CHANGE_DISPLAY | HL_CHANGE_STYLE) : 0);
  hl_job_discard (old, (GDestroyNotify)hl_projection_unref);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
}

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

  if (self->wanted.document != NULL)
    translate_view_options (&self->wanted.view_options, get_profile (self->wanted.document),
                            get_profile (held));
  else
    {
      self->wanted.view_options.event = get_profile (held)->main_event;
      self->wanted.view_options.transforms.merge_contexts
          |= hl_profile_has (get_profile (held), HL_HAS_CONTEXTS);
    }
  if (held_base != NULL)
    prefer_shared_event (&self->wanted.view_options, get_profile (held), get_profile (held_base));
  hl_view_options_set_baseline (&self->wanted.view_options, NULL);
  if (held_base != self->wanted.base)
    self->wanted.view_options.growth = 0;
  g_set_object (&self->wanted.document, held);
  g_set_object (&self->wanted.base, held_base);
  read_ownership (self, &self->wanted.view_options.transforms.ownership);
  renew_files (self);
  start_projecting (self);
}

HlDocument *
hl_selection_get_document (HlSelection *self)
{
  return self->shown.document;
}

HlDocument *
hl_selection_get_base (HlSelection *self)
{
  return self->shown.base;
}

HlProjection *
hl_selection_get_projection (HlSelection *self)
{
  return self->projection;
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
  const HlProfile *profile = get_profile (self->wanted.document);

  if (is_switching (self) || profile == NULL || event == self->wanted.view_options.event)
    return;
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
  start_projecting (self);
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
  start_projecting (self);
}

void
hl_selection_set_transforms (HlSelection *self, const HlTransforms *transforms)
{
  HlTransforms copy;

  hl_transforms_copy (&copy, transforms);
  read_ownership (self, &copy.ownership);
  if (hl_transforms_equal (&copy, &self->wanted.view_options.transforms))
    {
      hl_transforms_clear (&copy);
      return;
    }
  hl_transforms_clear (&self->wanted.view_options.transforms);
  self->wanted.view_options.transforms = copy;
  start_projecting (self);
}

void
hl_selection_set_growth (HlSelection *self, double growth)
{
  if (growth == self->wanted.view_options.growth)
    return;
  self->wanted.view_options.growth = growth;
  start_projecting (self);
}

void
hl_selection_set_baseline (HlSelection *self, const HlFilter *baseline)
{
  if (is_switching (self) || self->wanted.base != NULL
      || (baseline == NULL && self->wanted.view_options.baseline == NULL))
    return;
  hl_view_options_set_baseline (&self->wanted.view_options, baseline);
  start_projecting (self);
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
  start_projecting (self);
}

void
hl_selection_set_normalize (HlSelection *self, gboolean normalize)
{
  if (!normalize == !self->wanted.view_options.normalize)
    return;
  self->wanted.view_options.normalize = normalize != FALSE;
  start_projecting (self);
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
      announce (self, HL_CHANGE_PLACE);
    }
  visit (self, function, self->center, place);
  g_signal_emit (self, signals[SIGNAL_REVEAL], 0);
}

void
hl_selection_reveal_flow (HlSelection *self, guint32 function, const HlPlace *place)
{
  self->wants_flow = TRUE;
  hl_selection_reveal (self, function, place);
  announce (self, HL_CHANGE_PLACE);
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

gboolean
hl_selection_get_percent (HlSelection *self)
{
  return self->percent;
}

gboolean
hl_selection_get_short_names (HlSelection *self)
{
  return self->short_names;
}
