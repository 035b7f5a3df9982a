#include "ui/window/hl-filter-bar.h"

#include <glib/gi18n.h>

#include "analysis/compare/hl-comparison.h"
#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "base/hl-plain-text.h"
#include "ui/widgets/hl-wrap-box.h"
#include "base/hl-text.h"
#include "profile/hl-programs.h"
#include "report/hl-describe-programs.h"

/* More hidden names than this share one chip. */
#define MAX_NAME_CHIPS 3
/* An event with a longer long name goes by its short one. */
#define MAX_EVENT_NAME 16
#define MAX_PROGRAM_ITEMS 60

struct _HlFilterBar
{
  HlView parent_instance;

  GtkWidget *box;
  GtkMenuButton *event_button;
  GtkLabel *event_label;
  GtkLabel *total;
  GtkWidget *comparison; /* the chips follow it */
  GtkLabel *comparison_label;
  GtkAdjustment *growth;
};

G_DEFINE_FINAL_TYPE (HlFilterBar, hl_filter_bar, HL_TYPE_VIEW)

static void
set_line (GtkLabel *label, const char *text)
{
  g_autofree char *line = hl_plain_line (text);

  gtk_label_set_text (label, line);
}

/* Takes over TEXT, and adds nothing if it is NULL. TARGET may be NULL. */
static void
add_chip (HlFilterBar *self, char *text, const char *action, const char *target)
{
  g_autofree char *taken = text;
  g_autofree char *line = NULL;
  g_autofree char *tooltip = NULL;
  GtkWidget *box, *chip;

  if (taken == NULL)
    return;
  line = hl_plain_line (taken);
  tooltip = g_strdup_printf (_ ("Remove “%s”"), line);
  box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", line, "ellipsize",
                                               PANGO_ELLIPSIZE_END, "max-width-chars", 32, NULL));
  gtk_box_append (GTK_BOX (box), gtk_image_new_from_icon_name ("window-close-symbolic"));

  chip = g_object_new (GTK_TYPE_BUTTON, "child", box, "valign", GTK_ALIGN_CENTER, "tooltip-text",
                       tooltip, NULL);
  gtk_widget_add_css_class (chip, "filter-chip");
  gtk_accessible_update_property (GTK_ACCESSIBLE (chip), GTK_ACCESSIBLE_PROPERTY_LABEL, tooltip,
                                  -1);
  if (target != NULL)
    gtk_actionable_set_action_target (GTK_ACTIONABLE (chip), "s", target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (chip), action);
  gtk_widget_set_parent (chip, self->box);
}

static guint
count_names (char **names)
{
  return names != NULL ? g_strv_length (names) : 0;
}

static void
add_transform_chips (HlFilterBar *self, const HlTransforms *transforms)
{
  guint n_functions = count_names (transforms->hidden_functions);
  guint n_names = n_functions + count_names (transforms->hidden_objects);

  if (transforms->merge_contexts)
    add_chip (self, hl_describe_transforms (&(HlTransforms){ .merge_contexts = TRUE }),
              "win.merge-contexts", NULL);
  if (transforms->hide_system)
    add_chip (self, hl_describe_transforms (&(HlTransforms){ .hide_system = TRUE }),
              "win.hide-system", NULL);

  add_chip (self, hl_describe_transforms (&(HlTransforms){ .inlined = transforms->inlined }),
            "win.show-inlined", "own");
  for (char **name = transforms->focused; name != NULL && *name != NULL; name++)
    add_chip (self,
              hl_describe_transforms (&(HlTransforms){ .focused = (char *[]){ *name, NULL } }),
              "win.clear-focus", *name);
  for (char **name = transforms->dropped; name != NULL && *name != NULL; name++)
    add_chip (self,
              hl_describe_transforms (&(HlTransforms){ .dropped = (char *[]){ *name, NULL } }),
              "win.clear-drop", *name);
  add_chip (self,
            hl_describe_transforms (
                &(HlTransforms){ .collapse_recursion = transforms->collapse_recursion }),
            "win.collapse-recursion", NULL);
  if (n_names > MAX_NAME_CHIPS)
    add_chip (self,
              g_strdup_printf (ngettext ("%u name hidden", "%u names hidden", n_names), n_names),
              "win.unhide-all", NULL);
  else
    for (guint i = 0; i < n_names; i++)
      {
        const char *name = i < n_functions ? transforms->hidden_functions[i]
                                           : transforms->hidden_objects[i - n_functions];

        /* Translators: %s is the name of a function or a library that the user has hidden. */
        add_chip (
            self,
            g_strdup_printf (_ ("without %s"), i < n_functions ? name : hl_path_get_base (name)),
            i < n_functions ? "win.unhide-function" : "win.unhide-object", name);
      }
}

static void
append_program (GMenu *menu, const char *text, const char *target)
{
  g_autofree char *label = hl_plain_menu_label (text);
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, "win.program", "s", target);
  g_menu_append_item (menu, item);
}

static void
add_program_menu (HlFilterBar *self, const HlProfile *profile, const HlFilter *filter)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) own = g_menu_new ();
  g_autoptr (GMenu) others = g_menu_new ();
  g_autofree char *kept = hl_describe_programs (profile, filter);
  g_autofree char *line = hl_plain_line (kept ?: _ ("all programs"));
  GtkWidget *label, *button;

  if (profile->n_programs < 2 && kept == NULL)
    return;
  if (hl_programs_has_tools (profile))
    append_program (menu, _ ("Your Own Programs"), "");
  append_program (menu, _ ("All Programs"), hl_programs_has_tools (profile) ? HL_ALL_PROGRAMS : "");
  for (guint32 i = 0; i < MIN (profile->n_programs, MAX_PROGRAM_ITEMS); i++)
    append_program (profile->programs[i].is_own ? own : others, profile->programs[i].name,
                    profile->programs[i].name);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (own));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (others));

  label = g_object_new (GTK_TYPE_LABEL, "label", line, "ellipsize", PANGO_ELLIPSIZE_END,
                        "max-width-chars", 32, NULL);
  button = g_object_new (GTK_TYPE_MENU_BUTTON, "child", label, "always-show-arrow", TRUE,
                         "menu-model", menu, "valign", GTK_ALIGN_CENTER, "tooltip-text",
                         _ ("The Programs That Ran"), NULL);
  gtk_widget_add_css_class (gtk_widget_get_first_child (button), "filter-chip");
  gtk_widget_set_parent (button, self->box);
}

static void
show_chips (HlFilterBar *self, const HlProjection *projection)
{
  const HlProfile *profile = projection->profile;
  const HlFilter *filter = &projection->view_options.filter;
  GtkWidget *chip;

  while ((chip = gtk_widget_get_next_sibling (self->comparison)) != NULL)
    gtk_widget_unparent (chip);
  add_program_menu (self, profile, filter);
  add_chip (self, hl_describe_threads (profile, filter), "win.clear-threads", NULL);
  add_chip (self, hl_describe_parts (profile, filter), "win.clear-parts", NULL);
  add_chip (self, hl_describe_time_range (profile, filter), "win.clear-time", NULL);
  add_chip (self, hl_describe_idle (profile, filter), "win.skip-idle", NULL);
  add_transform_chips (self, &projection->view_options.transforms);

  if (projection->base != NULL || !hl_filter_keeps_a_part (filter))
    return;
  chip = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Use as Baseline"), "action-name",
                       "win.use-as-baseline", "has-frame", FALSE, "valign", GTK_ALIGN_CENTER,
                       "tooltip-text", _ ("Compare Other Threads or Times With These"), NULL);
  gtk_widget_set_parent (chip, self->box);
}

static void
show_comparison (HlFilterBar *self, const HlProjection *projection)
{
  const HlProjection *base = projection->base;
  g_autofree char *change = NULL;
  g_autofree char *name = NULL;
  g_autofree char *text = NULL;

  gtk_widget_set_visible (self->comparison, base != NULL);
  if (base == NULL)
    return;
  change = hl_format_change (
      projection, hl_projection_get_change (projection, projection->total, base->total), TRUE);
  name = hl_describe_base (projection);
  if (projection->comparison->verdict == HL_VERDICT_UNCLEAR && !projection->view_options.normalize)
    /* Translators: the older run's file. */
    text = g_strdup_printf (_ ("no clear change against %s"), name);
  else
    /* Translators: the change of the total, such as "+3.2 %", then the older run's file. */
    text = g_strdup_printf (_ ("%s against %s"), change, name);
  gtk_adjustment_set_value (
      self->growth,
      MAX (hl_selection_get_view_options (hl_view_get_selection (HL_VIEW (self)))->growth, 1));
  set_line (self->comparison_label, text);
}

static void
on_growth_changed (HlFilterBar *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.growth", "d",
                              gtk_adjustment_get_value (self->growth));
}

static void
create_event_menu (GtkMenuButton *button, gpointer view)
{
  const HlProjection *projection = hl_view_get_projection (view);
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) recorded = g_menu_new ();
  g_autoptr (GMenu) derived = g_menu_new ();
  g_autoptr (GMenu) more = g_menu_new ();

  for (guint32 i = 0; projection != NULL && i < projection->profile->n_events; i++)
    {
      const HlEvent *event = &projection->profile->events[i];
      g_autofree char *title = hl_describe_event (event);
      g_autofree char *label = hl_plain_menu_label (title);
      g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

      g_menu_item_set_action_and_target (item, "win.event", "s", event->name);
      if (event->kind != HL_EVENT_RATIO)
        g_menu_append_item (event->kind == HL_EVENT_RECORDED ? recorded : derived, item);
    }
  g_menu_append (more, _ ("_Define an Event…"), "app.define-event");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (recorded));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (derived));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (more));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static const char *
name_event (const HlEvent *event)
{
  return g_utf8_strlen (hl_event_get_label (event), -1) <= MAX_EVENT_NAME
             ? hl_event_get_label (event)
             : hl_event_get_brief_label (event);
}

static void
hl_filter_bar_update (HlView *view, HlChanges changes)
{
  HlFilterBar *self = HL_FILTER_BAR (view);
  const HlProjection *projection = hl_view_get_projection (view);
  g_autofree char *total = NULL;

  if ((changes & HL_CHANGE_PROJECTION) == 0)
    return;
  total = hl_describe_total (projection);
  set_line (self->event_label, name_event (projection->event));
  set_line (self->total, total);
  show_comparison (self, projection);
  show_chips (self, projection);
}

static void
hl_filter_bar_class_init (HlFilterBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlViewClass *view_class = HL_VIEW_CLASS (klass);

  view_class->name = "filters";
  view_class->role = HL_VIEW_PANEL;
  view_class->update = hl_filter_bar_update;

  g_type_ensure (HL_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/window/hl-filter-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, HlFilterBar, box);
  gtk_widget_class_bind_template_child (widget_class, HlFilterBar, event_button);
  gtk_widget_class_bind_template_child (widget_class, HlFilterBar, event_label);
  gtk_widget_class_bind_template_child (widget_class, HlFilterBar, total);
  gtk_widget_class_bind_template_child (widget_class, HlFilterBar, comparison);
  gtk_widget_class_bind_template_child (widget_class, HlFilterBar, comparison_label);
  gtk_widget_class_bind_template_child (widget_class, HlFilterBar, growth);
  gtk_widget_class_bind_template_callback (widget_class, on_growth_changed);
}

static void
hl_filter_bar_init (HlFilterBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->event_button, create_event_menu, self, NULL);
}
