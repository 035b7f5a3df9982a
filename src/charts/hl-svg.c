#include "charts/hl-svg.h"

#include <cairo-svg.h>
#include <math.h>

#include "base/hl-text.h"

/* In bytes. A name of megabytes would be repeated in each of its frames. */
#define LONGEST_TITLE_LINE 8000
/* Of the font's size, in a monospaced font. */
#define SPACE_WIDTH 0.6

typedef struct
{
  GString *document; /* cairo's */
  GString *top;
  gsize text_start;         /* of the last text in TOP */
  cairo_rectangle_t titled; /* the box of the open group; no width if there is none */
  guint n_clips;
} Svg;

static const cairo_user_data_key_t svg_key;

static Svg *
get_svg (cairo_t *cr)
{
  return cairo_surface_get_user_data (cairo_get_target (cr), &svg_key);
}

static void
free_svg (void *data)
{
  Svg *self = data;

  g_string_free (self->document, TRUE);
  g_string_free (self->top, TRUE);
  g_free (self);
}

static cairo_status_t
keep_bytes (void *document, const unsigned char *bytes, unsigned int length)
{
  g_string_append_len (document, (const char *)bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

cairo_surface_t *
hl_svg_surface_new (double width, double height)
{
  Svg *self = g_new0 (Svg, 1);
  cairo_surface_t *surface;

  self->document = g_string_new (NULL);
  self->top = g_string_new (NULL);
  surface = cairo_svg_surface_create_for_stream (keep_bytes, self->document, width, height);
  cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
  cairo_surface_set_user_data (surface, &svg_key, self, free_svg);
  return surface;
}

static void
close_group (Svg *self)
{
  if (self->titled.width > 0)
    g_string_append (self->top, "</g>\n");
  self->titled.width = 0;
}

GString *
hl_svg_surface_get_document (cairo_surface_t *surface)
{
  Svg *self = cairo_surface_get_user_data (surface, &svg_key);
  const char *end;

  cairo_surface_finish (surface);
  close_group (self);
  end = g_strrstr (self->document->str, "</svg>");
  if (end != NULL)
    g_string_insert (self->document, end - self->document->str, self->top->str);
  return self->document;
}

gboolean
hl_svg_is_target (cairo_t *cr)
{
  return get_svg (cr) != NULL;
}

static void
append_number (GString *out, const char *attribute, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (
      out, " %s=\"%s\"", attribute,
      g_ascii_formatd (digits, sizeof digits, "%.10g", round (value * 100) / 100));
}

static void
append_fill (GString *out, double red, double green, double blue)
{
  g_string_append_printf (out, " fill=\"#%02lx%02lx%02lx\"", lround (255 * red),
                          lround (255 * green), lround (255 * blue));
}

/* XML has no way to write most control characters. */
static void
append_escaped (GString *out, const char *text, gsize length)
{
  g_autofree char *valid = hl_text_make_valid (text, (gssize)length);
  g_autoptr (GString) printable = g_string_new (NULL);
  g_autofree char *escaped = NULL;

  hl_text_append_printable (printable, valid);
  escaped = g_markup_escape_text (printable->str, -1);
  g_string_append (out, escaped);
}

static void
append_box (GString *out, cairo_rectangle_t box)
{
  g_string_append (out, "<rect");
  append_number (out, "x", box.x);
  append_number (out, "y", box.y);
  append_number (out, "width", box.width);
  append_number (out, "height", box.height);
  g_string_append (out, " fill-opacity=\"0\"/>");
}

static cairo_rectangle_t
place_on_page (cairo_t *cr, cairo_rectangle_t box)
{
  cairo_user_to_device (cr, &box.x, &box.y);
  cairo_user_to_device_distance (cr, &box.width, &box.height);
  return box;
}

/* Gives the font's size. */
static double
append_font (GString *out, cairo_t *cr, PangoLayout *layout)
{
  g_autoptr (PangoFont) font = pango_context_load_font (pango_layout_get_context (layout),
                                                        pango_layout_get_font_description (layout));
  g_autoptr (PangoFontDescription) description = pango_font_describe_with_absolute_size (font);
  const char *family = pango_font_description_get_family (description);
  double size = pango_units_to_double (pango_font_description_get_size (description));

  g_string_append (out, " font-family=\"'");
  append_escaped (out, family, strlen (family));
  g_string_append (
      out, pango_font_family_is_monospace (pango_font_face_get_family (pango_font_get_face (font)))
               ? "',monospace\""
               : "',sans-serif\"");
  append_number (out, "font-size",
                 place_on_page (cr, (cairo_rectangle_t){ .height = size }).height);
  return size;
}

static void
append_run (GString *out, const PangoGlyphItem *run, const char *text, double font_size)
{
  const PangoAnalysis *analysis = &run->item->analysis;
  g_autoptr (GString) style = g_string_new (NULL);

  for (const GSList *link = analysis->extra_attrs; link != NULL; link = link->next)
    {
      const PangoAttrColor *fill = link->data;

      if (fill->attr.klass->type == PANGO_ATTR_FOREGROUND && style->len == 0)
        append_fill (style, fill->color.red / 65535.0, fill->color.green / 65535.0,
                     fill->color.blue / 65535.0);
    }
  if (analysis->font != NULL)
    {
      g_autoptr (PangoFontDescription) font = pango_font_describe (analysis->font);

      if (pango_font_description_get_weight (font) > PANGO_WEIGHT_MEDIUM)
        g_string_append (style, " font-weight=\"bold\"");
      if (pango_font_description_get_style (font) != PANGO_STYLE_NORMAL)
        g_string_append (style, " font-style=\"italic\"");
    }

  if (style->len > 0)
    g_string_append_printf (out, "<tspan%s>", style->str);
  if (analysis->flags & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS)
    g_string_append (out, "…");
  else if (text[run->item->offset] == '\t')
    g_string_append_printf (
        out, "%*s",
        (int)round (pango_units_to_double (pango_glyph_string_get_width (run->glyphs))
                    / (SPACE_WIDTH * font_size)),
        "");
  else
    append_escaped (out, text + run->item->offset, run->item->length);
  if (style->len > 0)
    g_string_append (out, "</tspan>");
}

static int
compare_runs (gconstpointer a, gconstpointer b)
{
  return ((const PangoGlyphItem *)a)->item->offset - ((const PangoGlyphItem *)b)->item->offset;
}

/* BASELINE has no height. Its width keeps the text in its box where the reader has another font. */
static void
append_line (GString *out, cairo_t *cr, const PangoLayoutLine *line, cairo_rectangle_t baseline)
{
  g_autoptr (GSList) runs = g_slist_sort (g_slist_copy (line->runs), compare_runs);
  double red = 0, green = 0, blue = 0, alpha = 1, font_size;

  cairo_pattern_get_rgba (cairo_get_source (cr), &red, &green, &blue, &alpha);
  g_string_append (out, "<text xml:space=\"preserve\" lengthAdjust=\"spacingAndGlyphs\"");
  append_number (out, "x", baseline.x);
  append_number (out, "y", baseline.y);
  append_number (out, "textLength", baseline.width);
  font_size = append_font (out, cr, line->layout);
  append_fill (out, red, green, blue);
  if (alpha < 1)
    append_number (out, "fill-opacity", alpha);
  g_string_append_c (out, '>');
  for (const GSList *run = runs; run != NULL; run = run->next)
    append_run (out, run->data, pango_layout_get_text (line->layout), font_size);
  g_string_append (out, "</text>\n");
}

void
hl_svg_add_text (cairo_t *cr, PangoLayout *layout, double x, double y)
{
  Svg *self = get_svg (cr);
  g_autoptr (PangoLayoutIter) lines = pango_layout_get_iter (layout);
  double left, top, right, bottom, end = 0;
  PangoRectangle extents;
  cairo_rectangle_t box;

  pango_layout_get_pixel_extents (layout, NULL, &extents);
  box = place_on_page (cr, (cairo_rectangle_t){ x + extents.x, y, extents.width, extents.height });
  if (box.x + 1 < self->titled.x || box.x >= self->titled.x + self->titled.width
      || fabs (box.y + box.height / 2 - self->titled.y - self->titled.height / 2)
             > self->titled.height / 2)
    close_group (self);

  self->text_start = self->top->len;
  do
    {
      cairo_rectangle_t baseline
          = { .y = y + pango_units_to_double (pango_layout_iter_get_baseline (lines)) };

      pango_layout_iter_get_line_extents (lines, NULL, &extents);
      baseline.x = x + pango_units_to_double (extents.x);
      baseline.width = pango_units_to_double (extents.width);
      end = fmax (end, baseline.x + baseline.width);
      if (baseline.width > 0)
        append_line (self->top, cr, pango_layout_iter_get_line_readonly (lines),
                     place_on_page (cr, baseline));
    }
  while (pango_layout_iter_next_line (lines));

  cairo_clip_extents (cr, &left, &top, &right, &bottom);
  if (end > right)
    hl_svg_cut_text (cr, right);
}

void
hl_svg_cut_text (cairo_t *cr, double x)
{
  Svg *self = get_svg (cr);
  g_autoptr (GString) clip = NULL;
  double left, top, right, bottom;

  if (self == NULL)
    return;
  cairo_clip_extents (cr, &left, &top, &right, &bottom);
  clip = g_string_new (NULL);
  g_string_append_printf (clip, "<clipPath id=\"cut%u\">", self->n_clips);
  append_box (
      clip, place_on_page (cr, (cairo_rectangle_t){ left, top, fmax (x - left, 0), bottom - top }));
  g_string_append_printf (clip, "</clipPath><g clip-path=\"url(#cut%u)\">", self->n_clips++);
  g_string_insert (self->top, (gssize)self->text_start, clip->str);
  g_string_append (self->top, "</g>\n");
}

void
hl_svg_take_title (cairo_t *cr, cairo_rectangle_t box, char *title)
{
  Svg *self = get_svg (cr);
  g_auto (GStrv) lines = g_strsplit (title, "\n", -1);

  g_free (title);
  close_group (self);
  if (box.width <= 0 || lines[0] == NULL)
    return;

  self->titled = place_on_page (cr, box);
  g_string_append (self->top, "<g><title>");
  for (char **line = lines; *line != NULL; line++)
    {
      gsize length = strnlen (*line, LONGEST_TITLE_LINE);

      append_escaped (self->top, g_strdelimit (*line, "\t", ' '), length);
      g_string_append_printf (self->top, "%s%s", (*line)[length] != '\0' ? "…" : "",
                              line[1] != NULL ? "\n" : "");
    }
  g_string_append (self->top, "</title>");
  append_box (self->top, self->titled);
  self->text_start = self->top->len;
}
