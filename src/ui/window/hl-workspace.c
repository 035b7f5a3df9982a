#include "ui/window/hl-workspace.h"

#include <glib/gi18n.h>

#include "ui/widgets/hl-pane-size.h"
#include "ui/window/hl-pane-focus.h"
#include "ui/window/hl-view-classes.h"

#define MAX_DOCK_SHARE 0.3

struct _HlWorkspace
{
  GtkWidget parent_instance;

  GtkPaned *dock_paned;
  GtkPaned *paned;
  AdwViewStack *stack; /* the companion's page is empty: the stack gives way to it instead */
  AdwBin *companion_slot;
  AdwBin *dock_slot;
  AdwToastOverlay *toasts;

  HlSelection *selection;
  GSettings *settings;
  HlViewClass *companion; /* either may be NULL */
  HlViewClass *dock;
  gboolean is_allocating;
  gboolean is_dock_dragged;
  const char *current; /* the name of the view that was last worked in, or NULL for the page */
};

G_DEFINE_FINAL_TYPE (HlWorkspace, hl_workspace, GTK_TYPE_WIDGET)

enum
{
  PROP_PAGE = 1,
  N_PROPERTIES
};

static GParamSpec *properties[N_PROPERTIES];

static const HlProfile *
get_profile (HlWorkspace *self)
{
  HlProjection *projection = hl_selection_get_projection (self->selection);

  return projection != NULL ? projection->profile : NULL;
}

static gboolean
view_suits (const HlViewClass *view, const HlProfile *profile)
{
  return view != NULL && profile != NULL && (view->suits == NULL || view->suits (profile));
}

static void
on_view_entered (GtkEventController *focus, HlWorkspace *self)
{
  self->current = HL_VIEW_GET_CLASS (gtk_event_controller_get_widget (focus))->name;
}

static GtkWidget *
create_view (HlWorkspace *self, HlViewClass *klass)
{
  GtkWidget *view = GTK_WIDGET (hl_view_new (G_TYPE_FROM_CLASS (klass), self->selection));
  GtkEventController *focus = gtk_event_controller_focus_new ();

  g_signal_connect (focus, "enter", G_CALLBACK (on_view_entered), self);
  gtk_widget_add_controller (view, focus);
  return view;
}

static void
show_slot (HlWorkspace *self, AdwBin *slot, HlViewClass *view, gboolean shown)
{
  if (shown && adw_bin_get_child (slot) == NULL)
    adw_bin_set_child (slot, create_view (self, view));
  gtk_widget_set_visible (GTK_WIDGET (slot), shown);
}

static void
arrange (HlWorkspace *self)
{
  const HlProfile *profile = get_profile (self);
  HlViewClass *page
      = hl_view_classes_find_page (adw_view_stack_get_visible_child_name (self->stack));

  if (profile == NULL || page == NULL)
    return;

  gtk_widget_set_visible (GTK_WIDGET (self->stack), page != self->companion);
  if (page != self->companion)
    show_slot (self, ADW_BIN (adw_view_stack_get_visible_child (self->stack)), page, TRUE);
  show_slot (
      self, self->companion_slot, self->companion,
      page == self->companion
          || (self->companion != NULL && g_settings_get_boolean (self->settings, "source-beside")));
  show_slot (self, self->dock_slot, self->dock,
             view_suits (self->dock, profile)
                 && g_settings_get_boolean (self->settings, "show-timeline"));
}

static gboolean
has_focus_within (gpointer widget)
{
  GtkRoot *root = gtk_widget_get_root (widget);
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;

  return focus != NULL && gtk_widget_is_ancestor (focus, widget);
}

static void
on_page_changed (HlWorkspace *self)
{
  gboolean takes_keyboard = has_focus_within (self->paned);

  /* GTK 4.8 leaks a widget that is hidden with the focus if its parent is then hidden too. */
  if (takes_keyboard)
    gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)), NULL);
  self->current = NULL;
  arrange (self);
  if (takes_keyboard)
    hl_pane_enter_when_drawn (gtk_widget_get_visible (GTK_WIDGET (self->stack))
                                  ? GTK_WIDGET (self->stack)
                                  : GTK_WIDGET (self->companion_slot));
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PAGE]);
}

static void
on_reveal (HlWorkspace *self)
{
  if (self->companion != NULL && !gtk_widget_get_visible (GTK_WIDGET (self->companion_slot)))
    adw_view_stack_set_visible_child_name (self->stack, self->companion->name);
}

static void
add_views (HlWorkspace *self)
{
  for (HlViewClass *const *each = hl_view_classes_list (); *each != NULL; each++)
    {
      HlViewClass *view = *each;

      if (view->role == HL_VIEW_DOCK)
        {
          self->dock = view;
          continue;
        }
      if (view->role == HL_VIEW_COMPANION)
        self->companion = view;
      adw_view_stack_add_titled_with_icon (self->stack, adw_bin_new (), view->name, _ (view->title),
                                           view->icon_name);
    }
}

static void
on_dock_moved (HlWorkspace *self)
{
  if (self->is_allocating)
    return;
  /* Until now the paned had to keep the position that it was given, even as its height changed. */
  self->is_dock_dragged = TRUE;
  gtk_paned_set_resize_start_child (self->dock_paned, TRUE);
  gtk_paned_set_resize_end_child (self->dock_paned, FALSE);
}

static void
hl_workspace_measure (GtkWidget *widget,
                      GtkOrientation orientation,
                      int for_size,
                      int *minimum,
                      int *natural,
                      int *minimum_baseline,
                      int *natural_baseline)
{
  gtk_widget_measure (GTK_WIDGET (HL_WORKSPACE (widget)->dock_paned), orientation, for_size,
                      minimum, natural, NULL, NULL);
}

/* The dock's height follows its threads until the user drags it. */
static void
hl_workspace_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  HlWorkspace *self = HL_WORKSPACE (widget);
  int minimum, natural;

  gtk_widget_measure (GTK_WIDGET (self->dock_slot), GTK_ORIENTATION_VERTICAL, -1, &minimum,
                      &natural, NULL, NULL);
  self->is_allocating = TRUE;
  if (!self->is_dock_dragged)
    gtk_paned_set_position (self->dock_paned,
                            height - 1
                                - MAX (minimum, MIN (natural, (int)(height * MAX_DOCK_SHARE))));
  gtk_widget_allocate (GTK_WIDGET (self->dock_paned), width, height, -1, NULL);
  self->is_allocating = FALSE;
}

static void
hl_workspace_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  HlWorkspace *self = HL_WORKSPACE (object);
  const char *page = adw_view_stack_get_visible_child_name (self->stack);

  g_value_set_string (value, page != NULL ? page : "");
}

static void
hl_workspace_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (hl_view_classes_find_page (g_value_get_string (value)) != NULL)
    adw_view_stack_set_visible_child_name (HL_WORKSPACE (object)->stack,
                                           g_value_get_string (value));
}

static void
hl_workspace_dispose (GObject *object)
{
  HlWorkspace *self = HL_WORKSPACE (object);

  if (self->selection != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->stack, self);
      g_signal_handlers_disconnect_by_data (self->selection, self);
      g_signal_handlers_disconnect_by_data (self->settings, self);
    }
  g_clear_object (&self->selection);
  g_clear_object (&self->settings);
  gtk_widget_dispose_template (GTK_WIDGET (self), HL_TYPE_WORKSPACE);
  G_OBJECT_CLASS (hl_workspace_parent_class)->dispose (object);
}

static void
hl_workspace_class_init (HlWorkspaceClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = hl_workspace_get_property;
  object_class->set_property = hl_workspace_set_property;
  object_class->dispose = hl_workspace_dispose;
  widget_class->measure = hl_workspace_measure;
  widget_class->size_allocate = hl_workspace_size_allocate;

  properties[PROP_PAGE] = g_param_spec_string (
      "page", NULL, NULL, "", G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/window/hl-workspace.ui");
  gtk_widget_class_bind_template_child (widget_class, HlWorkspace, dock_paned);
  gtk_widget_class_bind_template_child (widget_class, HlWorkspace, paned);
  gtk_widget_class_bind_template_child (widget_class, HlWorkspace, stack);
  gtk_widget_class_bind_template_child (widget_class, HlWorkspace, companion_slot);
  gtk_widget_class_bind_template_child (widget_class, HlWorkspace, dock_slot);
  gtk_widget_class_bind_template_child (widget_class, HlWorkspace, toasts);
  gtk_widget_class_bind_template_callback (widget_class, on_dock_moved);
}

static void
hl_workspace_init (HlWorkspace *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  add_views (self);
}

HlWorkspace *
hl_workspace_new (HlSelection *selection, GSettings *settings)
{
  HlWorkspace *self = g_object_new (HL_TYPE_WORKSPACE, NULL);

  self->selection = g_object_ref (selection);
  self->settings = g_object_ref (settings);
  hl_pane_size_bind (self->paned, settings, "companion-width", 0.55);
  g_signal_connect_swapped (self->stack, "notify::visible-child", G_CALLBACK (on_page_changed),
                            self);
  g_signal_connect_data (selection, "changed", G_CALLBACK (arrange), self, NULL,
                         G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_swapped (selection, "reveal", G_CALLBACK (on_reveal), self);
  g_signal_connect_swapped (settings, "changed::source-beside", G_CALLBACK (arrange), self);
  g_signal_connect_swapped (settings, "changed::show-timeline", G_CALLBACK (arrange), self);
  return self;
}

AdwToastOverlay *
hl_workspace_get_toasts (HlWorkspace *self)
{
  return self->toasts;
}

AdwViewStack *
hl_workspace_get_stack (HlWorkspace *self)
{
  return self->stack;
}

void
hl_workspace_choose_page (HlWorkspace *self, const char *wanted)
{
  const HlProfile *profile = get_profile (self);
  HlViewClass *first = hl_view_classes_list ()[0];

  /* Without symbols there is nothing to say of functions, but addresses can be put in buckets. */
  if (wanted == NULL && profile != NULL && hl_profile_has_caveat (profile, HL_CAVEAT_UNNAMED_CODE)
      && view_suits (hl_view_classes_find_page ("heat"), profile))
    wanted = "heat";
  /* A trace is first read in the order of time. */
  if (wanted == NULL && profile != NULL
      && hl_profile_has (profile, HL_HAS_SPAN_CALLS | HL_HAS_TIME))
    wanted = "flame";
  if (wanted == NULL && first != NULL)
    wanted = first->name;
  g_object_set (self, "page", wanted, NULL);
}

GPtrArray *
hl_workspace_list_shown_views (HlWorkspace *self)
{
  GtkWidget *slots[] = { adw_view_stack_get_visible_child (self->stack),
                         GTK_WIDGET (self->companion_slot), GTK_WIDGET (self->dock_slot) };
  GPtrArray *views = g_ptr_array_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (slots); i++)
    {
      GtkWidget *view = slots[i] != NULL ? adw_bin_get_child (ADW_BIN (slots[i])) : NULL;

      if (view != NULL && gtk_widget_is_visible (view))
        g_ptr_array_insert (views, HL_VIEW_GET_CLASS (view)->name == self->current ? 0 : -1, view);
    }
  return views;
}

void
hl_workspace_make_current (HlWorkspace *self, const char *name)
{
  for (HlViewClass *const *view = hl_view_classes_list (); *view != NULL; view++)
    if (g_str_equal ((*view)->name, name))
      self->current = (*view)->name;
}

void
hl_workspace_leave_first_page (HlWorkspace *self)
{
  HlViewClass *const *view = hl_view_classes_list ();

  if (*view == NULL
      || *view != hl_view_classes_find_page (adw_view_stack_get_visible_child_name (self->stack)))
    return;
  do
    view++;
  while (*view != NULL
         && ((*view)->role == HL_VIEW_DOCK || !view_suits (*view, get_profile (self))));
  if (*view != NULL)
    g_object_set (self, "page", (*view)->name, NULL);
}

HlView *
hl_workspace_get_current_view (HlWorkspace *self)
{
  g_autoptr (GPtrArray) views = hl_workspace_list_shown_views (self);

  return views->len > 0 ? g_ptr_array_index (views, 0) : NULL;
}

void
hl_workspace_list_panes (HlWorkspace *self, GPtrArray *panes)
{
  g_ptr_array_add (panes, self->stack);
  g_ptr_array_add (panes, self->companion_slot);
  g_ptr_array_add (panes, self->dock_slot);
}
