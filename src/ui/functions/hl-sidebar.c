#include "ui/functions/hl-sidebar.h"

#include "report/hl-describe.h"
#include "ui/functions/hl-calls-panel.h"
#include "ui/functions/hl-events-panel.h"
#include "ui/functions/hl-function-list.h"
#include "ui/widgets/hl-pane-size.h"
#include "base/hl-plain-text.h"
#include "charts/hl-draw.h"
#include "profile/hl-short-names.h"
#include "profile/hl-name-steps.h"

#define HEADING_LENGTH 26

struct _HlSidebar
{
  HlView parent_instance;

  GtkPaned *paned;
  HlFunctionList *list;
  GtkLabel *heading;
  GtkStack *panels;
};

G_DEFINE_FINAL_TYPE (HlSidebar, hl_sidebar, HL_TYPE_VIEW)

static void
hl_sidebar_update (HlView *view, HlChanges changes)
{
  HlSidebar *self = HL_SIDEBAR (view);
  HlSelection *selection = hl_view_get_selection (view);
  const HlProjection *projection = hl_view_get_projection (view);
  guint32 function = hl_selection_get_function (selection);
  g_autofree char *line = NULL;
  g_autofree char *tooltip = NULL;

  if (function != HL_NONE)
    {
      const HlFunction *named = &projection->functions[function];
      g_autofree char *short_name = hl_function_get_short_name (named);
      g_autofree char *name = hl_selection_get_short_names (selection)
                                  ? hl_name_step_down_to (short_name, HEADING_LENGTH)
                                  : g_strdup (named->name);
      g_autofree char *description = hl_describe_function (projection, function);

      line = hl_plain_line (name);
      gtk_label_set_ellipsize (self->heading, hl_draw_choose_ellipsis (name));
      tooltip = hl_plain_lines (description);
    }
  gtk_label_set_text (self->heading, line != NULL ? line : "");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->heading), tooltip);
}

static void
hl_sidebar_class_init (HlSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlViewClass *view_class = HL_VIEW_CLASS (klass);

  view_class->name = "sidebar";
  view_class->role = HL_VIEW_PANEL;
  view_class->update = hl_sidebar_update;

  g_type_ensure (HL_TYPE_FUNCTION_LIST);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/functions/hl-sidebar.ui");
  gtk_widget_class_bind_template_child (widget_class, HlSidebar, paned);
  gtk_widget_class_bind_template_child (widget_class, HlSidebar, list);
  gtk_widget_class_bind_template_child (widget_class, HlSidebar, heading);
  gtk_widget_class_bind_template_child (widget_class, HlSidebar, panels);
}

static void
hl_sidebar_init (HlSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
on_show_panel (GSimpleAction *action, GVariant *name, gpointer panels)
{
  if (gtk_stack_get_child_by_name (panels, g_variant_get_string (name, NULL)) == NULL)
    return;
  gtk_stack_set_visible_child_name (panels, g_variant_get_string (name, NULL));
  g_simple_action_set_state (action, name);
}

HlSidebar *
hl_sidebar_new (HlSelection *selection, GSettings *settings, GActionMap *actions)
{
  static const GActionEntry entry = { "show-panel", NULL, "s", "'callers'", on_show_panel };
  HlSidebar *self = HL_SIDEBAR (hl_view_new (HL_TYPE_SIDEBAR, selection));

  hl_function_list_add_actions (self->list, actions);
  g_object_set (self->list, "selection", selection, NULL);
  gtk_stack_add_named (self->panels, hl_calls_panel_new (selection, TRUE), "callers");
  gtk_stack_add_named (self->panels, hl_calls_panel_new (selection, FALSE), "callees");
  gtk_stack_add_named (self->panels, GTK_WIDGET (hl_view_new (HL_TYPE_EVENTS_PANEL, selection)),
                       "events");
  g_action_map_add_action_entries (actions, &entry, 1, self->panels);
  hl_pane_size_bind (self->paned, settings, "panel-height", 0.38);
  return self;
}

void
hl_sidebar_reset (HlSidebar *self, gboolean takes_focus)
{
  gboolean has_calls
      = hl_profile_has (hl_view_get_projection (HL_VIEW (self))->profile, HL_HAS_CALLS);

  hl_function_list_reset (self->list, takes_focus);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.show-panel", "s",
                              has_calls ? "callers" : "events");
}

void
hl_sidebar_search (HlSidebar *self)
{
  hl_function_list_search (self->list);
}

void
hl_sidebar_list_panes (HlSidebar *self, GPtrArray *panes)
{
  g_ptr_array_add (panes, self->list);
  g_ptr_array_add (panes, self->panels);
}
