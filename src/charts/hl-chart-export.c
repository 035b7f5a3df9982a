#include "charts/hl-chart.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-error.h"
#include "base/hl-output.h"

/* Cairo's limit for a side, and ours for the memory of one image. */
#define LONGEST_SIDE 32767.0
#define MOST_PIXELS 250e6

typedef struct
{
  HlChart *chart;
  const HlPalette *palette;
  double scale;
} Export;

static gboolean
check_status (cairo_status_t status, GError **error)
{
  if (status != CAIRO_STATUS_SUCCESS)
    g_set_error (error, HL_ERROR, HL_ERROR_OUTPUT, _ ("The chart could not be drawn: %s"),
                 cairo_status_to_string (status));
  return status == CAIRO_STATUS_SUCCESS;
}

static gboolean
paint_on (cairo_surface_t *surface, const Export *export, GError **error)
{
  cairo_t *cr = cairo_create (surface);
  cairo_status_t status;

  cairo_scale (cr, export->scale, export->scale);
  hl_chart_paint_page (export->chart, cr, export->palette);
  status = cairo_status (cr);
  cairo_destroy (cr);
  return check_status (status, error);
}

cairo_surface_t *
hl_chart_render (HlChart *self, const HlPalette *palette, double scale, GError **error)
{
  cairo_surface_t *image;
  double width, height;

  hl_chart_measure_page (self, &width, &height);
  width = ceil (width * scale);
  height = ceil (height * scale);
  if (width > LONGEST_SIDE || height > LONGEST_SIDE || width * height > MOST_PIXELS)
    {
      g_set_error (
          error, HL_ERROR, HL_ERROR_LIMIT,
          _ ("An image of %.0f × %.0f pixels is too large. Choose a smaller scale, or SVG or PDF."),
          width, height);
      return NULL;
    }

  image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int)width, (int)height);
  if (!paint_on (image, &(Export){ self, palette, scale }, error))
    g_clear_pointer (&image, cairo_surface_destroy);
  return image;
}

static cairo_status_t
write_bytes (void *stream, const unsigned char *bytes, unsigned int length)
{
  return fwrite (bytes, 1, length, stream) == length ? CAIRO_STATUS_SUCCESS
                                                     : CAIRO_STATUS_WRITE_ERROR;
}

static gboolean
write_png (FILE *stream, gpointer data, GError **error)
{
  const Export *export = data;
  cairo_surface_t *image = hl_chart_render (export->chart, export->palette, export->scale, error);
  gboolean written
      = image != NULL
        && check_status (cairo_surface_write_to_png_stream (image, write_bytes, stream), error);

  g_clear_pointer (&image, cairo_surface_destroy);
  return written;
}

static gboolean
paint_vectors (cairo_surface_t *surface, const Export *export, GError **error)
{
  gboolean painted = paint_on (surface, &(Export){ export->chart, export->palette, 1 }, error);

  cairo_surface_finish (surface);
  return painted && check_status (cairo_surface_status (surface), error);
}

static gboolean
write_svg (FILE *stream, gpointer data, GError **error)
{
  cairo_surface_t *surface;
  double width, height;
  gboolean painted;

  hl_chart_measure_page (((Export *)data)->chart, &width, &height);
  surface = hl_svg_surface_new (width, height);
  painted = paint_vectors (surface, data, error);
  if (painted)
    fputs (hl_svg_surface_get_document (surface)->str, stream);
  cairo_surface_destroy (surface);
  return painted;
}

static gboolean
write_pdf (FILE *stream, gpointer data, GError **error)
{
  cairo_surface_t *surface;
  double width, height;
  gboolean painted;

  hl_chart_measure_page (((Export *)data)->chart, &width, &height);
  surface = cairo_pdf_surface_create_for_stream (write_bytes, stream, width, height);
  painted = paint_vectors (surface, data, error);
  cairo_surface_destroy (surface);
  return painted;
}

static gboolean
write_text (FILE *stream, gpointer data, GError **error)
{
  HlChart *chart = ((Export *)data)->chart;
  g_autoptr (GString) text = g_string_new (NULL);

  HL_CHART_GET_CLASS (chart)->write_text (chart, text);
  fwrite (text->str, 1, text->len, stream);
  return TRUE;
}

gboolean
hl_chart_export (
    HlChart *self, const char *path, const HlPalette *palette, double scale, GError **error)
{
  const char *text_extension = HL_CHART_GET_CLASS (self)->text_extension;
  g_auto (GStrv) inputs = hl_chart_list_inputs (self);
  HlWriteFunc write = NULL;

  if (hl_output_has_extension (path, "png"))
    write = write_png;
  else if (hl_output_has_extension (path, "svg") || hl_output_is_descriptor (path))
    write = write_svg;
  else if (hl_output_has_extension (path, "pdf"))
    write = write_pdf;
  else if (text_extension != NULL && hl_output_has_extension (path, text_extension))
    write = write_text;
  else
    {
      g_autofree char *name = g_filename_display_name (path);

      if (text_extension != NULL)
        g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("%s must end in .png, .svg, .pdf or .%s"),
                     name, text_extension);
      else
        g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("%s must end in .png, .svg or .pdf"),
                     name);
      return FALSE;
    }
  return hl_output_write (path, (const char *const *)inputs, write,
                          &(Export){ self, palette, scale }, error);
}
