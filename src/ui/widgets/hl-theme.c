#include "ui/widgets/hl-theme.h"

const HlPalette *
hl_theme_get_palette (void)
{
  AdwStyleManager *style = adw_style_manager_get_default ();

  return hl_palette_get (adw_style_manager_get_dark (style),
                         adw_style_manager_get_high_contrast (style));
}

/* GTK has already applied the text scale to a widget's font, whose size is then in pixels. */
PangoFontDescription *
hl_theme_copy_font (GtkWidget *widget)
{
  PangoFontDescription *font = pango_font_description_copy (
      pango_context_get_font_description (gtk_widget_get_pango_context (widget)));

  if (pango_font_description_get_size_is_absolute (font))
    pango_font_description_set_size (font, pango_font_description_get_size (font) * 72 / 96);
  return font;
}
