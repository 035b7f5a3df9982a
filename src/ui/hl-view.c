#include "ui/hl-view.h"

typedef struct
{
  HlSelection *selection;
  GSignalGroup *selection_signals;
  HlChanges changes;
  gboolean needs_update;
  guint update_source;
} HlViewPrivate;

enum
{
  PROP_SELECTION = 1,
  N_PROPERTIES,
};

static GParamSpec *properties[N_PROPERTIES];

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (HlView, hl_view, ADW_TYPE_BIN)

static void
update_now (HlView *self)
{
  HlViewPrivate *priv = hl_view_get_instance_private (self);
  HlChanges changes = priv->changes;

  g_clear_handle_id (&priv->update_source, g_source_remove);
  if (!priv->needs_update || hl_view_get_projection (self) == NULL)
    return;
  priv->changes = 0;
  priv->needs_update = FALSE;
  HL_VIEW_GET_CLASS (self)->update (self, changes);
}

static gboolean
update_when_idle (gpointer data)
{
  HlViewPrivate *priv = hl_view_get_instance_private (data);

  priv->update_source = 0;
  if (gtk_widget_get_mapped (data))
    update_now (data);
  return G_SOURCE_REMOVE;
}

static void
schedule_update (HlView *self)
{
  HlViewPrivate *priv = hl_view_get_instance_private (self);

  /* Ahead of input and of the next frame, so that neither meets a view that is behind. */
  if (priv->needs_update && priv->update_source == 0 && gtk_widget_get_mapped (GTK_WIDGET (self)))
    priv->update_source = g_idle_add_full (G_PRIORITY_HIGH, update_when_idle, self, NULL);
}

static void
follow_selection (HlView *self, HlChanges changes)
{
  if (changes & HL_CHANGE_DOCUMENT)
    {
      changes = HL_CHANGE_ALL;
      if (HL_VIEW_GET_CLASS (self)->clear != NULL)
        HL_VIEW_GET_CLASS (self)->clear (self);
    }
  hl_view_queue_update (self, changes);
}

static void
follow_style (HlView *self)
{
  hl_view_queue_update (self, HL_CHANGE_STYLE);
}

static void
hl_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (hl_view_parent_class)->map (widget);
  schedule_update (HL_VIEW (widget));
}

static void
hl_view_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS (hl_view_parent_class)->system_setting_changed (widget, setting);
  if (setting == GTK_SYSTEM_SETTING_DPI || setting == GTK_SYSTEM_SETTING_FONT_NAME)
    follow_style (HL_VIEW (widget));
}

static void
hl_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_SELECTION)
    g_value_set_object (value, hl_view_get_selection (HL_VIEW (object)));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
hl_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  HlView *self = HL_VIEW (object);
  HlViewPrivate *priv = hl_view_get_instance_private (self);
  gboolean had_selection = priv->selection != NULL;

  if (id != PROP_SELECTION)
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  else if (g_set_object (&priv->selection, g_value_get_object (value)))
    {
      g_signal_group_set_target (priv->selection_signals, priv->selection);
      follow_selection (self, had_selection ? HL_CHANGE_ALL : HL_CHANGE_ALL & ~HL_CHANGE_DOCUMENT);
      g_object_notify_by_pspec (object, pspec);
    }
}

static void
hl_view_dispose (GObject *object)
{
  HlViewPrivate *priv = hl_view_get_instance_private (HL_VIEW (object));

  g_clear_handle_id (&priv->update_source, g_source_remove);
  g_clear_object (&priv->selection_signals);
  g_clear_object (&priv->selection);

  G_OBJECT_CLASS (hl_view_parent_class)->dispose (object);
}

static void
hl_view_class_init (HlViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = hl_view_get_property;
  object_class->set_property = hl_view_set_property;
  object_class->dispose = hl_view_dispose;
  widget_class->map = hl_view_map;
  widget_class->system_setting_changed = hl_view_system_setting_changed;

  properties[PROP_SELECTION]
      = g_param_spec_object ("selection", NULL, NULL, HL_TYPE_SELECTION,
                             G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);
}

static void
hl_view_init (HlView *self)
{
  HlViewPrivate *priv = hl_view_get_instance_private (self);
  AdwStyleManager *style = adw_style_manager_get_default ();

  priv->changes = HL_CHANGE_ALL;
  priv->selection_signals = g_signal_group_new (HL_TYPE_SELECTION);
  g_signal_group_connect_swapped (priv->selection_signals, "changed", G_CALLBACK (follow_selection),
                                  self);
  g_signal_connect_object (style, "notify::dark", G_CALLBACK (follow_style), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (style, "notify::high-contrast", G_CALLBACK (follow_style), self,
                           G_CONNECT_SWAPPED);
}

HlView *
hl_view_new (GType type, HlSelection *selection)
{
  return g_object_new (type, "selection", selection, NULL);
}

HlSelection *
hl_view_get_selection (HlView *self)
{
  return ((HlViewPrivate *)hl_view_get_instance_private (self))->selection;
}

HlProjection *
hl_view_get_projection (HlView *self)
{
  HlSelection *selection = hl_view_get_selection (self);

  return selection != NULL ? hl_selection_get_projection (selection) : NULL;
}

void
hl_view_queue_update (HlView *self, HlChanges changes)
{
  HlViewPrivate *priv = hl_view_get_instance_private (self);

  priv->changes |= changes;
  priv->needs_update = TRUE;
  schedule_update (self);
}
