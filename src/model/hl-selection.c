/* The object, and the projection that it shows. */

#include "model/hl-selection-private.h"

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

void
hl_selection_announce (HlSelection *self, HlChanges changes)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_CAN_GO_BACK]);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_CAN_GO_FORWARD]);
  if (changes != 0)
    g_signal_emit (self, signals[SIGNAL_CHANGED], 0, changes);
}

/* Projecting */

typedef struct
{
  HlViewRequest request;
  HlProjection *similar; /* one with the same functions, if there is one */
} Work;

static void
free_work (gpointer data)
{
  Work *work = data;

  hl_view_request_clear (&work->request);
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

static gpointer
project (gpointer data, GCancellable *cancellable, GError **error)
{
  const Work *work = data;
  Result result;

  result.projection = hl_view_request_project (&work->request, work->similar, &result.function,
                                               cancellable, error);
  return result.projection != NULL ? g_memdup2 (&result, sizeof result) : NULL;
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
      hl_view_request_assign (&self->wanted, &self->shown);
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
  hl_view_request_assign (&self->shown, &self->wanted);
  hl_history_amend (self->history, self->projection, self->function, self->center);

  hl_selection_announce (self, changes);
  g_clear_pointer (&old, hl_projection_unref);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
}

void
hl_selection_project (HlSelection *self)
{
  static const HlJobKind kind = { project, show_projection, free_work, free_result };
  Work *work;

  if (self->wanted.document == NULL)
    return;

  work = g_new0 (Work, 1);
  hl_view_request_assign (&work->request, &self->wanted);
  if (self->projection != NULL && hl_view_request_keeps_functions (&self->wanted, &self->shown))
    work->similar = hl_projection_ref (self->projection);
  hl_job_start (&self->job, &kind, self, work);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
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
  hl_view_request_clear (&self->wanted);
  hl_view_request_clear (&self->shown);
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

  hl_projection_set_discarder (hl_job_discard);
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
  hl_view_request_clear (&self->wanted);
  hl_view_request_clear (&self->shown);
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
hl_selection_reset (HlSelection *self)
{
  HlProjection *old;

  g_return_if_fail (HL_IS_SELECTION (self));

  hl_job_cancel (&self->job);
  old = g_steal_pointer (&self->projection);
  hl_view_request_clear (&self->wanted);
  hl_view_request_clear (&self->shown);
  self->function = self->center = HL_NONE;
  self->is_chosen = self->has_place = self->hides_for_waiting = FALSE;
  hl_history_clear (self->history);

  hl_selection_announce (self,
                         old != NULL ? HL_CHANGE_ALL & ~(HL_CHANGE_DISPLAY | HL_CHANGE_STYLE) : 0);
  g_clear_pointer (&old, hl_projection_unref);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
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
