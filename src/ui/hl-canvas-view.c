#include "ui/hl-canvas-view.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "ui/widgets/hl-legend-bar.h"
#include "ui/widgets/hl-note-bar.h"
#include "base/hl-strv.h"
#include "ui/hl-stack-menu.h"

#define CARD_DISTANCE 18
#define MAX_HEADING_CHARACTERS 600

typedef struct
{
  AdwBin *tools_bin;
  AdwBin *content_bin;
  GtkOverlay *overlay;
  GtkSpinner *spinner;
  AdwStatusPage *status;
  GtkWidget *retry_button;
  GtkWidget *search_box;
  GtkEditable *search_entry;
  GtkLabel *search_summary;
  GtkWidget *card;
  GtkLabel *card_heading;
  GtkLabel *card_body;
  GtkWidget *footer;
  HlLegendBar *legend;
  HlNoteBar *note;
  GtkLabel *full_note;
  AdwBin *zoom_bin;
  GMenu *menu;

  GtkWidget *canvas;
  HlJob job;
  graphene_point_t pointer; /* in the overlay */
} HlCanvasViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (HlCanvasView, hl_canvas_view, HL_TYPE_VIEW)

/* Beside the pointer, on the side that has room. */
static int
place_beside (double pointer, int size, int room)
{
  int after = (int)pointer + CARD_DISTANCE;

  return after + size <= room ? after : MAX ((int)pointer - CARD_DISTANCE - size, 0);
}

static gboolean
place_card (HlCanvasView *self, GtkWidget *child, GdkRectangle *place)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (self);
  int room = gtk_widget_get_width (GTK_WIDGET (priv->overlay));
  int least;

  if (child != priv->card)
    return FALSE;
  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &least, &place->width, NULL, NULL);
  place->width = MAX (MIN (place->width, room), least);
  gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, place->width, NULL, &place->height, NULL,
                      NULL);
  place->x = place_beside (priv->pointer.x, place->width, room);
  place->y = place_beside (priv->pointer.y, place->height,
                           gtk_widget_get_height (GTK_WIDGET (priv->overlay)));
  return TRUE;
}

static void
hover (HlCanvasView *self, const graphene_point_t *point)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (self);
  g_autofree char *text = HL_CANVAS_VIEW_GET_CLASS (self)->hover (self, point);
  g_auto (GStrv) parts = NULL;

  gtk_widget_set_visible (priv->card, text != NULL);
  if (text == NULL
      || !gtk_widget_compute_point (priv->canvas, GTK_WIDGET (priv->overlay), point,
                                    &priv->pointer))
    return;

  parts = g_strsplit (text, "\n", 2);
  if (g_utf8_strlen (parts[0], -1) > MAX_HEADING_CHARACTERS)
    memcpy (g_utf8_offset_to_pointer (parts[0], MAX_HEADING_CHARACTERS - 3), "…", sizeof "…");
  gtk_label_set_text (priv->card_heading, parts[0]);
  gtk_label_set_text (priv->card_body, parts[1] != NULL ? parts[1] : "");
  gtk_widget_queue_allocate (GTK_WIDGET (priv->overlay));
}

static void
on_pointed (HlCanvasView *self, HlCanvas *canvas)
{
  graphene_point_t point;

  hover (self, hl_canvas_get_pointer (canvas, &point) ? &point : NULL);
}

static void
show_menu (HlCanvasView *self, graphene_point_t point)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (self);
  GtkWidget *widget = GTK_WIDGET (self);
  HlSelection *selection = hl_view_get_selection (HL_VIEW (self));
  const HlProjection *projection = hl_view_get_projection (HL_VIEW (self));
  guint32 function = hl_selection_get_function (selection);

  if (projection == NULL || function == HL_NONE)
    return;
  gtk_widget_action_set_enabled (widget, "canvas.hide-object",
                                 projection->functions[function].object != NULL);
  gtk_widget_action_set_enabled (
      widget, "canvas.show-hidden",
      hl_transforms_hides_any (&hl_selection_get_view_options (selection)->transforms));
  hl_canvas_view_end_hover (self);
  hl_canvas_show_menu (HL_CANVAS (priv->canvas), G_MENU_MODEL (priv->menu),
                       &(GdkRectangle){ (int)point.x, (int)point.y, 1, 1 });
}

static void
on_released (HlCanvasView *self, int n_press, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button (gesture);

  if (button != GDK_BUTTON_PRIMARY && button != GDK_BUTTON_SECONDARY)
    return;
  HL_CANVAS_VIEW_GET_CLASS (self)->click (self, &GRAPHENE_POINT_INIT (x, y),
                                          button == GDK_BUTTON_PRIMARY ? n_press : 0);
  if (button == GDK_BUTTON_SECONDARY)
    show_menu (self, GRAPHENE_POINT_INIT (x, y));
}

static void
search (HlCanvasView *self, int step)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (self);
  g_autofree char *summary = HL_CANVAS_VIEW_GET_CLASS (self)->search (self, step);

  gtk_widget_set_visible (GTK_WIDGET (priv->search_summary),
                          *hl_canvas_view_get_search (self) != '\0');
  gtk_label_set_text (priv->search_summary, summary != NULL ? summary : _ ("None shown"));
}

static void
on_search_changed (HlCanvasView *self)
{
  search (self, 0);
}

static void
on_next_match (HlCanvasView *self)
{
  search (self, 1);
}

static void
on_previous_match (HlCanvasView *self)
{
  search (self, -1);
}

static void
on_stop_search (HlCanvasView *self)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (self);

  gtk_editable_set_text (priv->search_entry, "");
  gtk_widget_grab_focus (priv->canvas);
  gtk_widget_set_visible (priv->search_box, FALSE);
}

static void
hl_canvas_view_find (HlView *view)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (HL_CANVAS_VIEW (view));

  gtk_widget_set_visible (priv->search_box, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (priv->search_entry));
}

static void
toggle_search (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (HL_CANVAS_VIEW (widget));

  if (gtk_widget_get_visible (priv->search_box) && !gtk_widget_has_focus (priv->canvas))
    on_stop_search (HL_CANVAS_VIEW (widget));
  else
    hl_canvas_view_find (HL_VIEW (widget));
}

static void
open_menu (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlCanvasView *self = HL_CANVAS_VIEW (widget);

  show_menu (self, HL_CANVAS_VIEW_GET_CLASS (self)->locate (self));
}

static void
retry (GtkWidget *widget, const char *action, GVariant *parameter)
{
  hl_view_queue_update (HL_VIEW (widget), HL_CHANGE_PROJECTION);
}

static void
act_on_function (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlSelection *selection = hl_view_get_selection (HL_VIEW (widget));
  const HlProjection *projection = hl_view_get_projection (HL_VIEW (widget));
  guint32 function = hl_selection_get_function (selection);

  if (projection == NULL || function == HL_NONE)
    return;
  if (g_str_equal (action, "canvas.show-source"))
    hl_selection_reveal (selection, function, NULL);
  else
    gdk_clipboard_set_text (gtk_widget_get_clipboard (widget),
                            projection->functions[function].name);
}

static void
change_transforms (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlSelection *selection = hl_view_get_selection (HL_VIEW (widget));
  const HlProjection *projection = hl_view_get_projection (HL_VIEW (widget));
  guint32 function = hl_selection_get_function (selection);
  g_auto (HlTransforms) transforms = { 0 };

  if (projection == NULL || function == HL_NONE)
    return;
  hl_transforms_copy (&transforms, &hl_selection_get_view_options (selection)->transforms);
  if (g_str_equal (action, "canvas.show-hidden"))
    {
      g_clear_pointer (&transforms.hidden_functions, g_strfreev);
      g_clear_pointer (&transforms.hidden_objects, g_strfreev);
      transforms.hide_system = FALSE;
    }

  if (g_str_equal (action, "canvas.hide-function"))
    hl_strv_add (&transforms.hidden_functions, HL_STRV (projection->functions[function].name));
  if (g_str_equal (action, "canvas.hide-object") && projection->functions[function].object != NULL)
    hl_strv_add (&transforms.hidden_objects, HL_STRV (projection->functions[function].object));
  hl_selection_set_transforms (selection, &transforms);
}

static void
hl_canvas_view_clear (HlView *view)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (HL_CANVAS_VIEW (view));

  hl_job_cancel (&priv->job);
  gtk_spinner_stop (priv->spinner);
  gtk_widget_set_visible (priv->card, FALSE);
  gtk_widget_set_child_visible (priv->footer, FALSE);
}

static gboolean
hl_canvas_view_suits (const HlProfile *profile)
{
  return hl_profile_has (profile, HL_HAS_CALLS);
}

static gboolean
hl_canvas_view_grab_focus (GtkWidget *widget)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (HL_CANVAS_VIEW (widget));

  return gtk_widget_grab_focus (priv->canvas);
}

static void
hl_canvas_view_dispose (GObject *object)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (HL_CANVAS_VIEW (object));

  hl_job_cancel (&priv->job);
  G_OBJECT_CLASS (hl_canvas_view_parent_class)->dispose (object);
}

static const HlCanvasCommand shared_commands[] = {
  { "canvas.search", "slash", toggle_search },
  { "canvas.menu", "Menu|<Shift>F10", open_menu },
  { "canvas.show-source", "s", act_on_function },
  { "canvas.copy-name", "<Control>c", act_on_function },
  { "canvas.hide-function", "Delete", change_transforms },
  { "canvas.hide-object", "<Shift>Delete", change_transforms },
  { "canvas.show-hidden", "Insert", change_transforms },
  { NULL },
};

static void
hl_canvas_view_class_init (HlCanvasViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_canvas_view_dispose;
  widget_class->grab_focus = hl_canvas_view_grab_focus;
  klass->empty_title = N_ ("No Calls to Show");
  HL_VIEW_CLASS (klass)->clear = hl_canvas_view_clear;
  HL_VIEW_CLASS (klass)->suits = hl_canvas_view_suits;
  HL_VIEW_CLASS (klass)->find = hl_canvas_view_find;

  g_type_ensure (HL_TYPE_LEGEND_BAR);
  g_type_ensure (HL_TYPE_NOTE_BAR);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/widgets/hl-canvas-view.ui");
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, tools_bin);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, content_bin);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, overlay);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, spinner);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, status);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, retry_button);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, search_box);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, search_entry);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, search_summary);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, card);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, card_heading);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, card_body);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, footer);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, legend);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, full_note);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, zoom_bin);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, note);
  gtk_widget_class_bind_template_child_private (widget_class, HlCanvasView, menu);
  gtk_widget_class_bind_template_callback (widget_class, place_card);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_next_match);
  gtk_widget_class_bind_template_callback (widget_class, on_previous_match);
  gtk_widget_class_bind_template_callback (widget_class, on_stop_search);

  hl_canvas_view_class_install_commands (klass, shared_commands);
  gtk_widget_class_install_action (widget_class, "canvas.retry", NULL, retry);
}

static void
hl_canvas_view_init (HlCanvasView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
hl_canvas_view_class_install_commands (HlCanvasViewClass *klass, const HlCanvasCommand *commands)
{
  for (; commands->action != NULL; commands++)
    gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), commands->action, NULL,
                                     commands->activate);
}

GtkDirectionType
hl_canvas_parse_direction (const char *action)
{
  g_autoptr (GEnumClass) directions = g_type_class_ref (GTK_TYPE_DIRECTION_TYPE);

  return g_enum_get_value_by_nick (directions, strchr (action, '.') + 1)->value;
}

void
hl_canvas_view_set_parts (HlCanvasView *self,
                          GtkWidget *tools,
                          GtkWidget *zoom_tools,
                          GtkWidget *content,
                          GtkWidget *canvas,
                          GMenuModel *menu)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (self);
  GtkGesture *click = gtk_gesture_click_new ();

  priv->canvas = canvas;
  gtk_widget_add_css_class (canvas, "function-canvas");
  adw_bin_set_child (priv->tools_bin, tools);
  adw_bin_set_child (priv->zoom_bin, zoom_tools);
  adw_bin_set_child (priv->content_bin, content);
  hl_canvas_add_keys (HL_CANVAS (canvas), shared_commands);

  hl_stack_menu_insert (priv->menu, 1);
  g_menu_prepend_section (priv->menu, NULL, menu);

  g_signal_connect_object (canvas, "pointed", G_CALLBACK (on_pointed), self, G_CONNECT_SWAPPED);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  g_signal_connect_object (click, "released", G_CALLBACK (on_released), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (canvas, GTK_EVENT_CONTROLLER (click));
}

void
hl_canvas_view_start (HlCanvasView *self, const HlJobKind *kind, gpointer input)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (self);

  gtk_spinner_start (priv->spinner);
  hl_job_start (&priv->job, kind, self, input);
}

static void
end_job (HlCanvasView *self, gboolean has_picture)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (self);

  gtk_spinner_stop (priv->spinner);
  gtk_widget_set_visible (GTK_WIDGET (priv->status), !has_picture);
  gtk_widget_set_child_visible (priv->footer, has_picture);
  hl_canvas_view_end_hover (self);
  search (self, 0);
}

void
hl_canvas_view_show_picture (HlCanvasView *self, HlLegend *legend, const char *note)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (self);

  hl_legend_bar_take (priv->legend, legend);
  hl_note_bar_set_text (priv->note, note);
  gtk_label_set_text (priv->full_note, note);
  end_job (self, TRUE);
}

void
hl_canvas_view_show_error (HlCanvasView *self, const GError *error)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (self);
  gboolean is_empty = g_error_matches (error, HL_ERROR, HL_ERROR_NO_DATA);
  g_autofree char *markup = g_markup_escape_text (error->message, -1);

  adw_status_page_set_icon_name (priv->status, is_empty ? HL_VIEW_GET_CLASS (self)->icon_name
                                                        : "dialog-warning-symbolic");
  adw_status_page_set_title (priv->status, is_empty
                                               ? _ (HL_CANVAS_VIEW_GET_CLASS (self)->empty_title)
                                               : _ ("The Graph Cannot Be Drawn"));
  adw_status_page_set_description (priv->status, markup);
  gtk_widget_set_visible (priv->retry_button, !is_empty);
  end_job (self, FALSE);
}

void
hl_canvas_view_copy_style (HlCanvasView *self, HlLabelStyle *style)
{
  HlSelection *selection = hl_view_get_selection (HL_VIEW (self));

  *style = (HlLabelStyle){ hl_theme_copy_font (GTK_WIDGET (self)),
                           hl_selection_get_percent (selection),
                           hl_selection_get_short_names (selection) };
}

const char *
hl_canvas_view_get_search (HlCanvasView *self)
{
  HlCanvasViewPrivate *priv = hl_canvas_view_get_instance_private (self);

  return gtk_editable_get_text (priv->search_entry);
}

void
hl_canvas_view_end_hover (HlCanvasView *self)
{
  hover (self, NULL);
}

gboolean
hl_canvas_view_shares_indexes (HlCanvasView *self, const HlProjection *projection)
{
  const HlProjection *current = hl_view_get_projection (HL_VIEW (self));

  return projection != NULL && current != NULL && projection->profile == current->profile
         && (projection->base != NULL ? projection->base->profile : NULL)
                == (current->base != NULL ? current->base->profile : NULL)
         && hl_transforms_equal (&projection->view_options.transforms,
                                 &current->view_options.transforms);
}
