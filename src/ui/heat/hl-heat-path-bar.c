#include "ui/heat/hl-heat-path-bar.h"

#include <glib/gi18n.h>

/* Slices of 1 byte to 256 MiB. */
#define N_SIZES 29

typedef struct
{
  HlHeatQuery query;
  char *title; /* NULL at the top */
  guint32 row; /* of the level above */
} Level;

struct _HlHeatPathBar
{
  AdwBin parent_instance;

  GtkBox *crumbs;
  GtkWidget *slicing;
  GtkWidget *range;
  GtkDropDown *size;

  GArray *levels;
  gboolean is_setting;
};

G_DEFINE_FINAL_TYPE (HlHeatPathBar, hl_heat_path_bar, ADW_TYPE_BIN)

static guint changed_signal;

static void
clear_level (gpointer data)
{
  Level *level = data;

  hl_heat_query_clear (&level->query);
  g_free (level->title);
}

static Level *
get_level (HlHeatPathBar *self, guint depth)
{
  return &g_array_index (self->levels, Level, depth);
}

static HlHeatQuery *
get_query (HlHeatPathBar *self)
{
  return &get_level (self, self->levels->len - 1)->query;
}

static const char *
get_title (const Level *level)
{
  static const char *const top_titles[] = {
    [HL_HEAT_BY_FUNCTION] = N_ ("All Functions"), [HL_HEAT_BY_OBJECT] = N_ ("All Objects"),
    [HL_HEAT_BY_FILE] = N_ ("All Files"),         [HL_HEAT_BY_ADDRESS] = N_ ("All Addresses"),
    [HL_HEAT_BY_LINE] = N_ ("All Lines"),
  };

  return level->title != NULL ? level->title : _ (top_titles[level->query.by]);
}

static void
add_crumb (HlHeatPathBar *self, guint depth)
{
  const char *title = get_title (get_level (self, depth));
  GtkWidget *crumb = g_object_new (GTK_TYPE_LABEL, "label", title, "ellipsize", PANGO_ELLIPSIZE_END,
                                   "max-width-chars", 40, "single-line-mode", TRUE, NULL);

  if (depth > 0)
    gtk_box_append (self->crumbs,
                    g_object_new (GTK_TYPE_IMAGE, "icon-name", "pan-end-symbolic",
                                  "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  if (depth + 1 < self->levels->len)
    {
      crumb = g_object_new (GTK_TYPE_BUTTON, "child", crumb, "has-frame", FALSE, "focus-on-click",
                            FALSE, NULL);
      gtk_actionable_set_action_target (GTK_ACTIONABLE (crumb), "u", depth);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (crumb), "heat.go-to");
      gtk_accessible_update_property (GTK_ACCESSIBLE (crumb), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                      -1);
    }
  gtk_box_append (self->crumbs, crumb);
}

static void
show_slicing (HlHeatPathBar *self)
{
  const HlHeatQuery *query = get_query (self);
  g_autofree char *range = g_strdup_printf ("%08" G_GINT64_MODIFIER "x-%08" G_GINT64_MODIFIER "x",
                                            query->low, query->high);

  self->is_setting = TRUE;
  gtk_editable_set_text (GTK_EDITABLE (self->range), query->has_range ? range : "");
  gtk_widget_remove_css_class (self->range, "error");
  gtk_drop_down_set_selected (
      self->size, MIN (g_bit_storage (hl_heat_query_get_slice_size (query)), N_SIZES) - 1);
  gtk_widget_set_visible (self->slicing, query->by == HL_HEAT_BY_ADDRESS);
  self->is_setting = FALSE;
}

static void
emit_changed (HlHeatPathBar *self)
{
  GtkWidget *crumb;

  while ((crumb = gtk_widget_get_first_child (GTK_WIDGET (self->crumbs))) != NULL)
    gtk_box_remove (self->crumbs, crumb);
  for (guint depth = 0; depth < self->levels->len; depth++)
    add_crumb (self, depth);
  show_slicing (self);
  gtk_widget_set_visible (GTK_WIDGET (self),
                          self->levels->len > 1 || get_query (self)->by == HL_HEAT_BY_ADDRESS);
  g_signal_emit (self, changed_signal, 0);
}

static void
on_range_entered (HlHeatPathBar *self)
{
  g_autofree char *text
      = g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->range))));
  HlHeatQuery *query = get_query (self);

  if (*text == '\0')
    query->has_range = FALSE;
  else if (!hl_heat_query_parse_range (query, text))
    {
      gtk_widget_add_css_class (self->range, "error");
      gtk_widget_activate_action (self->range, "win.toast", "s",
                                  _ ("Give rising hex addresses, as in 80000000-80040000"));
      return;
    }
  query->bucket_size = 0;
  emit_changed (self);
}

static void
on_size_chosen (HlHeatPathBar *self)
{
  if (self->is_setting)
    return;
  get_query (self)->bucket_size = G_GUINT64_CONSTANT (1) << gtk_drop_down_get_selected (self->size);
  g_signal_emit (self, changed_signal, 0);
}

static void
hl_heat_path_bar_dispose (GObject *object)
{
  HL_HEAT_PATH_BAR (object)->is_setting = TRUE;
  gtk_widget_dispose_template (GTK_WIDGET (object), HL_TYPE_HEAT_PATH_BAR);
  g_clear_pointer (&HL_HEAT_PATH_BAR (object)->levels, g_array_unref);
  G_OBJECT_CLASS (hl_heat_path_bar_parent_class)->dispose (object);
}

static void
hl_heat_path_bar_class_init (HlHeatPathBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_heat_path_bar_dispose;
  changed_signal = g_signal_new ("changed", HL_TYPE_HEAT_PATH_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/heat/hl-heat-path-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, HlHeatPathBar, crumbs);
  gtk_widget_class_bind_template_child (widget_class, HlHeatPathBar, slicing);
  gtk_widget_class_bind_template_child (widget_class, HlHeatPathBar, range);
  gtk_widget_class_bind_template_child (widget_class, HlHeatPathBar, size);
  gtk_widget_class_bind_template_callback (widget_class, on_range_entered);
  gtk_widget_class_bind_template_callback (widget_class, on_size_chosen);
}

static void
hl_heat_path_bar_init (HlHeatPathBar *self)
{
  g_autoptr (GtkStringList) sizes = gtk_string_list_new (NULL);

  self->is_setting = TRUE;
  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = 0; i < N_SIZES; i++)
    gtk_string_list_take (
        sizes, g_format_size_full (G_GUINT64_CONSTANT (1) << i, G_FORMAT_SIZE_IEC_UNITS));
  gtk_drop_down_set_model (self->size, G_LIST_MODEL (sizes));

  self->levels = g_array_new (FALSE, FALSE, sizeof (Level));
  g_array_set_clear_func (self->levels, clear_level);
  hl_heat_path_bar_reset (self, HL_HEAT_BY_FUNCTION);
}

const HlHeatQuery *
hl_heat_path_bar_get_query (HlHeatPathBar *self)
{
  return get_query (self);
}

guint
hl_heat_path_bar_get_depth (HlHeatPathBar *self)
{
  return self->levels->len - 1;
}

void
hl_heat_path_bar_reset (HlHeatPathBar *self, HlHeatBy by)
{
  Level top = { .query = { .by = by, .function = HL_NONE } };

  g_array_set_size (self->levels, 0);
  g_array_append_val (self->levels, top);
  emit_changed (self);
}

static gboolean
can_have_rows (const HlHeatQuery *query, HlHeatBy by)
{
  if (query->function != HL_NONE)
    return by == HL_HEAT_BY_ADDRESS || by == HL_HEAT_BY_LINE;
  return (by != HL_HEAT_BY_OBJECT || query->object == NULL)
         && (by != HL_HEAT_BY_FILE || query->file == NULL);
}

void
hl_heat_path_bar_set_rows (HlHeatPathBar *self, HlHeatBy by)
{
  if (by == get_query (self)->by)
    return;
  while (!can_have_rows (get_query (self), by))
    g_array_set_size (self->levels, self->levels->len - 1);

  /* At the top, a range would go on applying with nothing on screen to say so. */
  if (self->levels->len == 1)
    get_query (self)->has_range = FALSE;
  get_query (self)->by = by;
  emit_changed (self);
}

void
hl_heat_path_bar_enter (HlHeatPathBar *self, HlHeatQuery *query, const char *title, guint32 row)
{
  Level level = { *query, g_strdup (title), row };

  g_array_append_val (self->levels, level);
  emit_changed (self);
}

guint32
hl_heat_path_bar_leave (HlHeatPathBar *self, guint depth)
{
  guint32 row;

  if (depth >= self->levels->len - 1)
    return 0;
  row = get_level (self, depth + 1)->row;
  g_array_set_size (self->levels, depth + 1);
  emit_changed (self);
  return row;
}

void
hl_heat_path_bar_leave_functions (HlHeatPathBar *self)
{
  guint depth = self->levels->len - 1;

  while (get_level (self, depth)->query.function != HL_NONE)
    depth--;
  hl_heat_path_bar_leave (self, depth);
}
