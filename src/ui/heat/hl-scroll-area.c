#include "ui/heat/hl-scroll-area.h"

#define KEY_STEP 24

typedef struct
{
  GtkAdjustment *adjustments[2]; /* by orientation */
  double pointer_x;
  double pointer_y;
} HlScrollAreaPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (HlScrollArea,
                                  hl_scroll_area,
                                  GTK_TYPE_WIDGET,
                                  G_ADD_PRIVATE (HlScrollArea)
                                      G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

static GtkAdjustment *
get_adjustment (HlScrollArea *self, GtkOrientation orientation)
{
  HlScrollAreaPrivate *priv = hl_scroll_area_get_instance_private (self);

  return priv->adjustments[orientation];
}

static void
point_at (HlScrollArea *self, double x, double y)
{
  HlScrollAreaPrivate *priv = hl_scroll_area_get_instance_private (self);

  priv->pointer_x = x;
  priv->pointer_y = y;
  HL_SCROLL_AREA_GET_CLASS (self)->point (self, x, y);
}

static void
point_nowhere (HlScrollArea *self)
{
  point_at (self, -1, -1);
}

static void
redraw (HlScrollArea *self)
{
  HlScrollAreaPrivate *priv = hl_scroll_area_get_instance_private (self);
  HlScrollAreaClass *klass = HL_SCROLL_AREA_GET_CLASS (self);

  if (klass->scrolled != NULL)
    klass->scrolled (self);
  klass->point (self, priv->pointer_x, priv->pointer_y);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
set_adjustment (HlScrollArea *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  HlScrollAreaPrivate *priv = hl_scroll_area_get_instance_private (self);
  GtkAdjustment **slot = &priv->adjustments[orientation];

  if (*slot != NULL)
    g_signal_handlers_disconnect_by_data (*slot, self);
  g_clear_object (slot);
  *slot
      = g_object_ref_sink (adjustment != NULL ? adjustment : gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  g_signal_connect_object (*slot, "value-changed", G_CALLBACK (redraw), self, G_CONNECT_SWAPPED);
}

static void
hl_scroll_area_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, get_adjustment (HL_SCROLL_AREA (object), id - PROP_HADJUSTMENT));
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
hl_scroll_area_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    set_adjustment (HL_SCROLL_AREA (object), id - PROP_HADJUSTMENT, g_value_get_object (value));
}

static void
hl_scroll_area_finalize (GObject *object)
{
  HlScrollAreaPrivate *priv = hl_scroll_area_get_instance_private (HL_SCROLL_AREA (object));

  g_clear_object (&priv->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_clear_object (&priv->adjustments[GTK_ORIENTATION_VERTICAL]);
  G_OBJECT_CLASS (hl_scroll_area_parent_class)->finalize (object);
}

static void
hl_scroll_area_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  HL_SCROLL_AREA_GET_CLASS (widget)->fit (HL_SCROLL_AREA (widget), width, height);
}

static void
hl_scroll_area_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  graphene_rect_t bounds
      = GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget));
  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &bounds);

  HL_SCROLL_AREA_GET_CLASS (widget)->paint (HL_SCROLL_AREA (widget), cr, hl_view_get_palette ());
  cairo_destroy (cr);
}

static void
hl_scroll_area_class_init (HlScrollAreaClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = hl_scroll_area_get_property;
  object_class->set_property = hl_scroll_area_set_property;
  object_class->finalize = hl_scroll_area_finalize;
  widget_class->size_allocate = hl_scroll_area_size_allocate;
  widget_class->snapshot = hl_scroll_area_snapshot;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
}

static void
hl_scroll_area_init (HlScrollArea *self)
{
  HlScrollAreaPrivate *priv = hl_scroll_area_get_instance_private (self);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkWidget *widget = GTK_WIDGET (self);

  priv->pointer_x = priv->pointer_y = -1;
  set_adjustment (self, GTK_ORIENTATION_HORIZONTAL, NULL);
  set_adjustment (self, GTK_ORIENTATION_VERTICAL, NULL);
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);

  g_signal_connect_swapped (motion, "motion", G_CALLBACK (point_at), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (point_nowhere), self);
  gtk_widget_add_controller (widget, motion);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gtk_widget_queue_draw), NULL);
}

double
hl_scroll_area_get_offset (HlScrollArea *self, GtkOrientation orientation)
{
  return gtk_adjustment_get_value (get_adjustment (self, orientation));
}

void
hl_scroll_area_configure (
    HlScrollArea *self, GtkOrientation orientation, double offset, double size, double page)
{
  page = MAX (page, 1);
  size = MAX (size, page);
  gtk_adjustment_configure (get_adjustment (self, orientation), CLAMP (offset, 0, size - page), 0,
                            size, KEY_STEP, 0.9 * page, page);
}

void
hl_scroll_area_reveal (HlScrollArea *self, GtkOrientation orientation, double start, double end)
{
  gtk_adjustment_clamp_page (get_adjustment (self, orientation), start, end);
}

void
hl_scroll_area_refit (HlScrollArea *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  if (gtk_widget_get_width (widget) > 0)
    HL_SCROLL_AREA_GET_CLASS (self)->fit (self, gtk_widget_get_width (widget),
                                          gtk_widget_get_height (widget));
  redraw (self);
}

double
hl_scroll_area_get_pointer_x (HlScrollArea *self)
{
  HlScrollAreaPrivate *priv = hl_scroll_area_get_instance_private (self);

  return priv->pointer_x;
}

void
hl_scroll_area_announce (HlScrollArea *self, char *text)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                  -1);
  g_free (text);
}
