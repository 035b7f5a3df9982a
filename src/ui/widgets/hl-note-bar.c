#include "ui/widgets/hl-note-bar.h"

struct _HlNoteBar
{
  GtkWidget parent_instance;

  char *text;
  PangoAlignment alignment;
};

G_DEFINE_FINAL_TYPE (HlNoteBar, hl_note_bar, GTK_TYPE_WIDGET)

enum
{
  PROP_TEXT = 1,
  PROP_ALIGNMENT,
};

static PangoLayout *
lay_out (HlNoteBar *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  PangoLayout *layout = gtk_widget_create_pango_layout (widget, NULL);
  g_autoptr (GString) text = g_string_new (self->text);

  pango_layout_set_width (layout, gtk_widget_get_width (widget) * PANGO_SCALE);
  pango_layout_set_alignment (layout, self->alignment);
  for (;;)
    {
      g_autofree char *joined = g_strdelimit (g_strdup (text->str), "\n", ' ');
      const char *last = strrchr (text->str, '\n');
      int width, height;

      pango_layout_set_text (layout, joined, -1);
      pango_layout_get_pixel_size (layout, &width, &height);
      if (text->len == 0
          || (width <= gtk_widget_get_width (widget) && height <= gtk_widget_get_height (widget)))
        return layout;
      g_string_truncate (text, last != NULL ? last - text->str : 0);
    }
}

static void
hl_note_bar_measure (GtkWidget *widget,
                     GtkOrientation orientation,
                     int for_size,
                     int *minimum,
                     int *natural,
                     int *minimum_baseline,
                     int *natural_baseline)
{
  g_autoptr (PangoLayout) line = gtk_widget_create_pango_layout (widget, "Xg");

  if (orientation == GTK_ORIENTATION_VERTICAL)
    pango_layout_get_pixel_size (line, NULL, minimum);
  *natural = *minimum;
}

static void
hl_note_bar_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  g_autoptr (PangoLayout) layout = lay_out (HL_NOTE_BAR (widget));
  HlColor color = hl_theme_get_palette ()->dim_text;
  int height, top;

  pango_layout_get_pixel_size (layout, NULL, &height);
  top = (gtk_widget_get_height (widget) - height) / 2;
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (0, top));
  gtk_snapshot_append_layout (snapshot, layout,
                              &(GdkRGBA){ color.red, color.green, color.blue, color.alpha });
}

static void
hl_note_bar_set_property (GObject *object, guint id, const GValue *value, GParamSpec *view_options)
{
  if (id == PROP_TEXT)
    hl_note_bar_set_text (HL_NOTE_BAR (object), g_value_get_string (value));
  else if (id == PROP_ALIGNMENT)
    HL_NOTE_BAR (object)->alignment = g_value_get_enum (value);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, view_options);
}

static void
hl_note_bar_finalize (GObject *object)
{
  g_free (HL_NOTE_BAR (object)->text);
  G_OBJECT_CLASS (hl_note_bar_parent_class)->finalize (object);
}

static void
hl_note_bar_class_init (HlNoteBarClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;

  object_class->set_property = hl_note_bar_set_property;
  object_class->finalize = hl_note_bar_finalize;
  GTK_WIDGET_CLASS (klass)->measure = hl_note_bar_measure;
  GTK_WIDGET_CLASS (klass)->snapshot = hl_note_bar_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_LABEL);

  g_object_class_install_property (object_class, PROP_TEXT,
                                   g_param_spec_string ("text", NULL, NULL, NULL, flags));
  g_object_class_install_property (
      object_class, PROP_ALIGNMENT,
      g_param_spec_enum ("alignment", NULL, NULL, PANGO_TYPE_ALIGNMENT, PANGO_ALIGN_LEFT, flags));
}

static void
hl_note_bar_init (HlNoteBar *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "caption");
  gtk_widget_set_hexpand (GTK_WIDGET (self), TRUE);
}

void
hl_note_bar_set_text (HlNoteBar *self, const char *text)
{
  g_free (self->text);
  self->text = g_strdup (text != NULL ? text : "");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, self->text,
                                  -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
