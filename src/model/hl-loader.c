#include "model/hl-loader.h"

#define PROGRESS_STEPS 200
/* Each step of a progress bar takes a frame, on a core that could be reading. */
#define NOTIFY_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

struct _HlLoader
{
  GObject parent_instance;
  HlRecipe *recipe;
  int step;             /* atomic; negative while unknown */
  int is_notify_queued; /* atomic */
  gint64 next_notify;   /* the earliest time; written while one is queued */
};

enum
{
  PROP_FRACTION = 1,
  N_PROPERTIES,
};

static GParamSpec *properties[N_PROPERTIES];

G_DEFINE_FINAL_TYPE (HlLoader, hl_loader, G_TYPE_OBJECT)

static gboolean
notify_fraction (gpointer data)
{
  HlLoader *self = data;

  self->next_notify = g_get_monotonic_time () + NOTIFY_INTERVAL;
  g_atomic_int_set (&self->is_notify_queued, FALSE);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_FRACTION]);
  return G_SOURCE_REMOVE;
}

static void
report_progress (double fraction, gpointer data)
{
  GTask *task = data;
  HlLoader *self = g_task_get_source_object (task);
  int step = fraction < 0 ? -1 : (int)(fraction * PROGRESS_STEPS);
  g_autoptr (GSource) source = NULL;

  if ((g_atomic_int_exchange (&self->step, step) == step && step >= 0)
      || g_atomic_int_exchange (&self->is_notify_queued, TRUE))
    return;

  source = g_timeout_source_new (
      (guint)(MAX (self->next_notify - g_get_monotonic_time (), 0) / G_TIME_SPAN_MILLISECOND));
  g_source_set_callback (source, notify_fraction, g_object_ref (self), g_object_unref);
  g_source_attach (source, g_task_get_context (task));
}

static void
load_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (HlDocument) document
      = hl_document_read (HL_LOADER (source)->recipe, report_progress, task, cancellable, &error);

  if (!g_task_set_return_on_cancel (task, FALSE))
    return;
  if (document != NULL)
    g_task_return_pointer (task, g_steal_pointer (&document), g_object_unref);
  else
    g_task_return_error (task, g_steal_pointer (&error));
}

static void
hl_loader_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_FRACTION)
    g_value_set_double (value, hl_loader_get_fraction (HL_LOADER (object)));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
hl_loader_finalize (GObject *object)
{
  hl_recipe_free (HL_LOADER (object)->recipe);

  G_OBJECT_CLASS (hl_loader_parent_class)->finalize (object);
}

static void
hl_loader_class_init (HlLoaderClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = hl_loader_get_property;
  object_class->finalize = hl_loader_finalize;
  properties[PROP_FRACTION] = g_param_spec_double ("fraction", NULL, NULL, -1, 1, 0,
                                                   G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);
}

static void
hl_loader_init (HlLoader *self)
{
}

HlLoader *
hl_loader_new (const HlRecipe *recipe)
{
  HlLoader *self = g_object_new (HL_TYPE_LOADER, NULL);

  self->recipe = hl_recipe_copy (recipe);
  return self;
}

double
hl_loader_get_fraction (HlLoader *self)
{
  g_return_val_if_fail (HL_IS_LOADER (self), 0);

  return (double)g_atomic_int_get (&self->step) / PROGRESS_STEPS;
}

void
hl_loader_load_async (HlLoader *self,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, data);

  g_task_set_return_on_cancel (task, TRUE);
  g_task_run_in_thread (task, load_in_thread);
}

HlDocument *
hl_loader_load_finish (HlLoader *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
