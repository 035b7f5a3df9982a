#include "ui/stacks/hl-stacks-view.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "ui/stacks/hl-flame-view.h"
#include "ui/stacks/hl-time-view.h"
#include "ui/stacks/hl-tree-view.h"

struct _HlStacksView
{
  HlView parent_instance;

  GtkStack *stack;
  GSimpleAction *mode;
  gboolean is_chosen; /* by the user, and not to suit the profile */
};

G_DEFINE_FINAL_TYPE (HlStacksView, hl_stacks_view, HL_TYPE_VIEW)

static HlView *
get_shown (HlView *view)
{
  return HL_VIEW (gtk_stack_get_visible_child (HL_STACKS_VIEW (view)->stack));
}

static void
show_mode (HlStacksView *self, const char *mode)
{
  GType type = g_str_equal (mode, "tree")   ? HL_TYPE_TREE_VIEW
               : g_str_equal (mode, "time") ? HL_TYPE_TIME_VIEW
                                            : HL_TYPE_FLAME_VIEW;

  if (gtk_stack_get_child_by_name (self->stack, mode) == NULL)
    gtk_stack_add_named (
        self->stack, GTK_WIDGET (hl_view_new (type, hl_view_get_selection (HL_VIEW (self)))), mode);
  gtk_stack_set_visible_child_name (self->stack, mode);
  g_simple_action_set_state (self->mode, g_variant_new_string (mode));
}

static void
on_mode_chosen (HlStacksView *self, GVariant *mode)
{
  self->is_chosen = TRUE;
  show_mode (self, g_variant_get_string (mode, NULL));
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
hl_stacks_view_update (HlView *view, HlChanges changes)
{
  HlStacksView *self = HL_STACKS_VIEW (view);

  if (!self->is_chosen && (changes & HL_CHANGE_DOCUMENT))
    show_mode (self, hl_profile_has (hl_view_get_projection (view)->profile,
                                     HL_HAS_SPAN_CALLS | HL_HAS_TIME)
                         ? "time"
                         : "flame");
}

static gboolean
hl_stacks_view_suits (const HlProfile *profile)
{
  return hl_profile_has (profile, HL_HAS_CALLS) || hl_profile_has (profile, HL_HAS_TIME);
}

static HlChart *
hl_stacks_view_create_chart (HlView *view, GError **error)
{
  HlView *shown = get_shown (view);

  if (shown != NULL)
    return HL_VIEW_GET_CLASS (shown)->create_chart (shown, error);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("There is no graph to export."));
  return NULL;
}

static void
hl_stacks_view_find (HlView *view)
{
  HlView *shown = get_shown (view);

  if (shown != NULL)
    HL_VIEW_GET_CLASS (shown)->find (shown);
}

static gboolean
hl_stacks_view_grab_focus (GtkWidget *widget)
{
  HlView *shown = get_shown (HL_VIEW (widget));

  return shown != NULL && gtk_widget_grab_focus (GTK_WIDGET (shown));
}

static void
hl_stacks_view_finalize (GObject *object)
{
  g_object_unref (HL_STACKS_VIEW (object)->mode);

  G_OBJECT_CLASS (hl_stacks_view_parent_class)->finalize (object);
}

static void
hl_stacks_view_class_init (HlStacksViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlViewClass *view_class = HL_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_stacks_view_finalize;
  widget_class->grab_focus = hl_stacks_view_grab_focus;
  view_class->name = "flame";
  /* Translators: the flame graph's name in the view switcher. */
  view_class->title = N_ ("Flame");
  view_class->icon_name = "heatline-flame-symbolic";
  view_class->position = 5;
  view_class->update = hl_stacks_view_update;
  view_class->suits = hl_stacks_view_suits;
  view_class->create_chart = hl_stacks_view_create_chart;
  view_class->find = hl_stacks_view_find;

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_f, 0, "stacks.mode", "s", "flame");
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_t, 0, "stacks.mode", "s", "tree");
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_o, 0, "stacks.mode", "s", "time");
}

static void
hl_stacks_view_init (HlStacksView *self)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  self->stack = g_object_new (GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->stack));
  self->mode = g_simple_action_new_stateful ("mode", G_VARIANT_TYPE_STRING,
                                             g_variant_new_string ("flame"));
  g_signal_connect_object (self->mode, "change-state", G_CALLBACK (on_mode_chosen), self,
                           G_CONNECT_SWAPPED);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (self->mode));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "stacks", G_ACTION_GROUP (actions));
}
