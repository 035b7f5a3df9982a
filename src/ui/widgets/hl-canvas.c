#include "ui/widgets/hl-canvas.h"

#include <math.h>

#include "base/hl-plain-text.h"

#define KEY_STEP 24
#define ZOOM_PER_NOTCH 1.25
#define PIXELS_PER_NOTCH 30

typedef struct
{
  GtkAdjustment *adjustments[2]; /* by orientation */
  double pointer_x;
  double pointer_y;
  gboolean is_dragging;
  double pinched; /* the scale of a pinch so far */
  int header_height;
  GtkWidget *menu;
} HlCanvasPrivate;

static guint pointed_signal;

static void scrollable_init (GtkScrollableInterface *interface);

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (HlCanvas,
                                  hl_canvas,
                                  GTK_TYPE_WIDGET,
                                  G_ADD_PRIVATE (HlCanvas)
                                      G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, scrollable_init))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

static GtkAdjustment *
get_adjustment (HlCanvas *self, GtkOrientation orientation)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (self);

  return priv->adjustments[orientation];
}

static void
point_at (HlCanvas *self, double x, double y)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (self);

  priv->pointer_x = x;
  priv->pointer_y = y;
  if (HL_CANVAS_GET_CLASS (self)->point != NULL)
    HL_CANVAS_GET_CLASS (self)->point (self, x, y);
  g_signal_emit (self, pointed_signal, 0);
}

static void
on_motion (HlCanvas *self, double x, double y, GtkEventController *controller)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (self);

  priv->is_dragging
      = (gtk_event_controller_get_current_event_state (controller) & GDK_BUTTON1_MASK) != 0;
  point_at (self, x, y);
}

static void
point_nowhere (HlCanvas *self)
{
  point_at (self, -1, -1);
}

void
hl_canvas_redraw (HlCanvas *self)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (self);
  HlCanvasClass *klass = HL_CANVAS_GET_CLASS (self);

  if (klass->scrolled != NULL)
    klass->scrolled (self);
  point_at (self, priv->pointer_x, priv->pointer_y);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
set_adjustment (HlCanvas *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (self);
  GtkAdjustment **slot = &priv->adjustments[orientation];

  if (*slot != NULL)
    g_signal_handlers_disconnect_by_data (*slot, self);
  g_clear_object (slot);
  *slot
      = g_object_ref_sink (adjustment != NULL ? adjustment : gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  g_signal_connect_object (*slot, "value-changed", G_CALLBACK (hl_canvas_redraw), self,
                           G_CONNECT_SWAPPED);
}

static gboolean
hl_canvas_get_border (GtkScrollable *scrollable, GtkBorder *border)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (HL_CANVAS (scrollable));

  *border = (GtkBorder){ .top = (gint16)priv->header_height };
  return TRUE;
}

static void
scrollable_init (GtkScrollableInterface *interface)
{
  interface->get_border = hl_canvas_get_border;
}

static void
on_pressed (HlCanvas *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (HL_CANVAS_GET_CLASS (self)->press != NULL)
    HL_CANVAS_GET_CLASS (self)->press (self, n_presses, x, y, gesture);
}

static gboolean
on_menu_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  HlCanvasClass *klass = HL_CANVAS_GET_CLASS (widget);

  if (klass->ask_for_menu != NULL)
    klass->ask_for_menu (HL_CANVAS (widget));
  return klass->ask_for_menu != NULL;
}

static gboolean
on_scroll (HlCanvas *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (self);
  GdkModifierType state
      = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));

  if (HL_CANVAS_GET_CLASS (self)->zoom == NULL || !(state & GDK_CONTROL_MASK))
    return FALSE;
  if (gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_SURFACE)
    dy /= PIXELS_PER_NOTCH;
  HL_CANVAS_GET_CLASS (self)->zoom (self, pow (ZOOM_PER_NOTCH, -dy), priv->pointer_x,
                                    priv->pointer_y);
  return TRUE;
}

static void
on_pinch_begin (HlCanvas *self, GdkEventSequence *sequence, GtkGesture *gesture)
{
  ((HlCanvasPrivate *)hl_canvas_get_instance_private (self))->pinched = 1;
  gtk_gesture_set_state (gesture, HL_CANVAS_GET_CLASS (self)->zoom != NULL
                                      ? GTK_EVENT_SEQUENCE_CLAIMED
                                      : GTK_EVENT_SEQUENCE_DENIED);
}

static void
on_pinch (HlCanvas *self, double scale, GtkGesture *gesture)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (self);
  double x = priv->pointer_x, y = priv->pointer_y;

  gtk_gesture_get_bounding_box_center (gesture, &x, &y);
  if (HL_CANVAS_GET_CLASS (self)->zoom != NULL)
    HL_CANVAS_GET_CLASS (self)->zoom (self, scale / priv->pinched, x, y);
  priv->pinched = scale;
}

static gboolean
hl_canvas_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  HlCanvasClass *klass = HL_CANVAS_GET_CLASS (widget);
  GdkRectangle area = { x - 4, y - 4, 9, 9 };
  g_autofree char *text = klass->describe != NULL
                              ? klass->describe (HL_CANVAS (widget), x, y, by_keyboard, &area)
                              : NULL;
  g_autofree char *lines = text != NULL ? hl_plain_markup (text) : NULL;
  g_autofree char *markup = g_strconcat ("<span font_features='tnum'>", lines, "</span>", NULL);

  if (text == NULL)
    return FALSE;
  gtk_tooltip_set_markup (tooltip, markup);
  /* Or it would stay where it first came up, while the pointer goes on to other things. */
  if (!by_keyboard)
    gtk_tooltip_set_tip_area (tooltip, &area);
  return TRUE;
}

static void
hl_canvas_dispose (GObject *object)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (HL_CANVAS (object));

  g_clear_pointer (&priv->menu, gtk_widget_unparent);
  G_OBJECT_CLASS (hl_canvas_parent_class)->dispose (object);
}

static void
hl_canvas_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, get_adjustment (HL_CANVAS (object), id - PROP_HADJUSTMENT));
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
hl_canvas_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    set_adjustment (HL_CANVAS (object), id - PROP_HADJUSTMENT, g_value_get_object (value));
}

static void
hl_canvas_finalize (GObject *object)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (HL_CANVAS (object));

  g_clear_object (&priv->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_clear_object (&priv->adjustments[GTK_ORIENTATION_VERTICAL]);
  G_OBJECT_CLASS (hl_canvas_parent_class)->finalize (object);
}

static void
hl_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (HL_CANVAS (widget));

  if (priv->menu != NULL)
    gtk_popover_present (GTK_POPOVER (priv->menu));
  HL_CANVAS_GET_CLASS (widget)->fit (HL_CANVAS (widget), width, height);
}

static void
hl_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  graphene_rect_t bounds
      = GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget));
  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &bounds);

  HL_CANVAS_GET_CLASS (widget)->paint (HL_CANVAS (widget), cr, hl_theme_get_palette ());
  cairo_destroy (cr);
}

static void
hl_canvas_class_init (HlCanvasClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = hl_canvas_get_property;
  object_class->set_property = hl_canvas_set_property;
  object_class->dispose = hl_canvas_dispose;
  object_class->finalize = hl_canvas_finalize;
  widget_class->size_allocate = hl_canvas_size_allocate;
  widget_class->snapshot = hl_canvas_snapshot;
  widget_class->query_tooltip = hl_canvas_query_tooltip;

  pointed_signal = g_signal_new ("pointed", HL_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, on_menu_key, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, on_menu_key, NULL);

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
}

static void
hl_canvas_init (HlCanvas *self)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (self);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *scroll
      = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
  GtkGesture *click = gtk_gesture_click_new ();
  GtkGesture *pinch = gtk_gesture_zoom_new ();
  GtkWidget *widget = GTK_WIDGET (self);

  priv->pointer_x = priv->pointer_y = -1;
  set_adjustment (self, GTK_ORIENTATION_HORIZONTAL, NULL);
  set_adjustment (self, GTK_ORIENTATION_VERTICAL, NULL);
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);

  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (point_nowhere), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (on_scroll), self);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (on_pinch_begin), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (on_pinch), self);
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, scroll);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (pinch));
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gtk_widget_queue_draw), NULL);
}

double
hl_canvas_get_offset (HlCanvas *self, GtkOrientation orientation)
{
  return gtk_adjustment_get_value (get_adjustment (self, orientation));
}

void
hl_canvas_set_offset (HlCanvas *self, GtkOrientation orientation, double offset)
{
  gtk_adjustment_set_value (get_adjustment (self, orientation), offset);
}

void
hl_canvas_configure (HlCanvas *self, GtkOrientation orientation, double size, double page)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (self);

  page = MAX (page, 1);
  size = MAX (size, page);
  if (orientation == GTK_ORIENTATION_VERTICAL)
    priv->header_height = (int)MAX (gtk_widget_get_height (GTK_WIDGET (self)) - page, 0);
  gtk_adjustment_configure (get_adjustment (self, orientation),
                            MIN (hl_canvas_get_offset (self, orientation), size - page), 0, size,
                            KEY_STEP, 0.9 * page, page);
}

void
hl_canvas_reveal (HlCanvas *self, GtkOrientation orientation, double start, double end)
{
  gtk_adjustment_clamp_page (get_adjustment (self, orientation), start, end);
}

void
hl_canvas_refit (HlCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  if (gtk_widget_get_width (widget) > 0)
    HL_CANVAS_GET_CLASS (self)->fit (self, gtk_widget_get_width (widget),
                                     gtk_widget_get_height (widget));
  hl_canvas_redraw (self);
}

gboolean
hl_canvas_get_pointer (HlCanvas *self, graphene_point_t *point)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (self);

  graphene_point_init (point, (float)priv->pointer_x, (float)priv->pointer_y);
  return priv->pointer_x >= 0 && !priv->is_dragging;
}

void
hl_canvas_announce (HlCanvas *self, char *text)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  text ?: "", -1);
  g_free (text);
}

void
hl_canvas_show_popover (HlCanvas *self, GtkWidget *popover, const GdkRectangle *target)
{
  HlCanvasPrivate *priv = hl_canvas_get_instance_private (self);

  g_clear_pointer (&priv->menu, gtk_widget_unparent);
  priv->menu = popover;
  gtk_widget_set_parent (priv->menu, GTK_WIDGET (self));
  gtk_popover_set_has_arrow (GTK_POPOVER (priv->menu), target->width > 1);
  if (target->width <= 1)
    gtk_widget_set_halign (priv->menu, GTK_ALIGN_START);
  gtk_popover_set_pointing_to (GTK_POPOVER (priv->menu), target);
  gtk_popover_popup (GTK_POPOVER (priv->menu));
}

void
hl_canvas_add_keys (HlCanvas *self, const HlCanvasCommand *commands)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  for (; commands->action != NULL; commands++)
    gtk_shortcut_controller_add_shortcut (
        GTK_SHORTCUT_CONTROLLER (controller),
        gtk_shortcut_new (gtk_shortcut_trigger_parse_string (commands->trigger),
                          gtk_named_action_new (commands->action)));
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
}

static void
run_command (GObject *action, GVariant *parameter, gpointer self)
{
  const HlCanvasCommand *command = g_object_get_data (action, "command");

  command->activate (self, command->action, NULL);
}

void
hl_canvas_add_commands (HlCanvas *self, const HlCanvasCommand *commands)
{
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  g_autofree char *prefix = g_strndup (commands->action, strcspn (commands->action, "."));

  for (const HlCanvasCommand *command = commands; command->action != NULL; command++)
    {
      g_autoptr (GSimpleAction) action
          = g_simple_action_new (strchr (command->action, '.') + 1, NULL);

      g_object_set_data (G_OBJECT (action), "command", (gpointer)command);
      g_signal_connect (action, "activate", G_CALLBACK (run_command), self);
      g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (action));
    }
  gtk_widget_insert_action_group (GTK_WIDGET (self), prefix, G_ACTION_GROUP (group));
  hl_canvas_add_keys (self, commands);
}

void
hl_canvas_show_menu (HlCanvas *self, GMenuModel *menu, const GdkRectangle *target)
{
  hl_canvas_show_popover (self, gtk_popover_menu_new_from_model (menu), target);
}
