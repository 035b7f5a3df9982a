#include "charts/source/hl-listing-chart.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "charts/source/hl-listing-painter.h"
#include "report/hl-report.h"
#include "base/hl-text.h"
#include "profile/hl-short-names.h"

/* An image cannot be much taller. */
#define MAX_ROWS 750
/* Before the first line that cost anything, these may hold the function's head. */
#define MAX_LEADING_ROWS 4
#define MAX_TRAILING_ROWS 3

struct _HlListingChart
{
  HlChart parent_instance;

  HlListing *listing;
  HlHighlighter *highlighter;
  HlListingStyle style;
  PangoFontDescription *font;
  guint32 first;
  guint32 last;
};

G_DEFINE_FINAL_TYPE (HlListingChart, hl_listing_chart, HL_TYPE_CHART)

static HlListingPainter *
create_painter (HlListingChart *self, HlListingViewport *viewport)
{
  HlListingPainter *painter
      = hl_listing_painter_new (self->listing, self->highlighter, &self->style, self->font);
  double row_height = hl_listing_painter_get_row_height (painter);

  *viewport = (HlListingViewport){
    .width = hl_listing_painter_measure (painter, self->first, self->last),
    .height
    = hl_listing_painter_get_header_height (painter) + (self->last - self->first + 1) * row_height,
    .scroll_y = self->first * row_height,
  };
  return painter;
}

static void
hl_listing_chart_measure (HlChart *chart, double *width, double *height)
{
  HlListingViewport viewport;

  hl_listing_painter_free (create_painter (HL_LISTING_CHART (chart), &viewport));
  *width = viewport.width;
  *height = viewport.height;
}

static void
hl_listing_chart_paint (HlChart *chart, cairo_t *cr, const HlPalette *palette)
{
  HlListingViewport viewport;
  g_autoptr (HlListingPainter) painter = create_painter (HL_LISTING_CHART (chart), &viewport);

  hl_listing_painter_paint (painter, cr, palette, &viewport);
}

static void
write_row (const HlListing *listing, const HlRow *row, HlReport *report)
{
  gboolean is_aligned = !(row->flags & HL_ROW_UNALIGNED);
  HlCost removed = 0;

  for (guint i = 0; row->notes != NULL && i < row->notes->len; i++)
    if (((const HlNote *)row->notes->pdata[i])->kind == HL_NOTE_REMOVED)
      removed = ((const HlNote *)row->notes->pdata[i])->removed.cost;

  hl_report_text (report, row->place.file);
  hl_report_number_if (report, row->place.line != 0, row->place.line);
  hl_report_number_if (report, row->place.address != HL_NO_ADDRESS, row->place.address);
  hl_report_number (report, row->now.self);
  hl_report_number (report, row->now.inclusive);
  if (listing->compares)
    {
      hl_report_number_if (report, is_aligned, row->base.self);
      hl_report_number_if (report, is_aligned, row->base.inclusive);
      hl_report_number_if (report, is_aligned, removed);
    }
  hl_report_text (report, row->flags & HL_ROW_REMARK
                              ? NULL
                              : hl_source_text_get_line (listing->text, row->index));
  hl_report_end_row (report);
}

static void
hl_listing_chart_write_text (HlChart *chart, GString *text)
{
  const HlListing *listing = HL_LISTING_CHART (chart)->listing;
  g_autoptr (HlReport) report = hl_report_new_tsv (text);

  hl_report_keys (report, "file line address self inclusive");
  hl_report_keys (report,
                  listing->compares ? "base_self base_inclusive removed_after text" : "text");
  hl_report_end_row (report);
  for (guint i = 0; i < listing->rows->len; i++)
    if (!(((const HlRow *)listing->rows->pdata[i])->flags & HL_ROW_HEADING))
      write_row (listing, listing->rows->pdata[i], report);
}

static void
hl_listing_chart_finalize (GObject *object)
{
  HlListingChart *self = HL_LISTING_CHART (object);

  hl_highlighter_free (self->highlighter);
  hl_listing_unref (self->listing);
  pango_font_description_free (self->font);
  G_OBJECT_CLASS (hl_listing_chart_parent_class)->finalize (object);
}

static void
hl_listing_chart_class_init (HlListingChartClass *klass)
{
  HlChartClass *chart_class = HL_CHART_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_listing_chart_finalize;
  chart_class->measure = hl_listing_chart_measure;
  chart_class->paint = hl_listing_chart_paint;
  chart_class->text_extension = "tsv";
  chart_class->write_text = hl_listing_chart_write_text;
}

static void
hl_listing_chart_init (HlListingChart *self)
{
}

/* Whether a row is source that may belong to the function beside it. */
static gboolean
is_margin (const HlListing *listing, guint32 index)
{
  const HlRow *row = hl_listing_get_row (listing, index);

  return index < listing->n_source_rows && (row == NULL || row->function == HL_NONE)
         && hl_source_text_get_line (listing->text, index)[0] != '\0';
}

static void
choose_rows (HlListingChart *self, gboolean all_rows)
{
  const HlListing *listing = self->listing;
  g_autofree char *note = NULL;

  self->first = 0;
  self->last = hl_listing_count_rows (listing) - 1;
  if (!all_rows && !listing->by_address)
    {
      self->first = listing->first_row;
      self->last = listing->last_row;
      for (guint i = 0; i < MAX_LEADING_ROWS && is_margin (listing, self->first - 1); i++)
        self->first--;
      for (guint i = 0; i < MAX_TRAILING_ROWS && is_margin (listing, self->last + 1); i++)
        self->last++;
    }
  if (self->last - self->first < MAX_ROWS)
    return;

  self->first = CLAMP (listing->hottest_row - MIN (listing->hottest_row, MAX_ROWS / 2), self->first,
                       self->last + 1 - MAX_ROWS);
  self->last = self->first + MAX_ROWS - 1;
  note = g_strdup_printf (ngettext ("Only the %d row at the hottest one is shown.",
                                    "Only the %d rows around the hottest one are shown.", MAX_ROWS),
                          MAX_ROWS);
  hl_chart_add_note (HL_CHART (self), note);
}

static void
add_caption (HlListingChart *self, gboolean all_rows)
{
  const HlListing *listing = self->listing;
  const HlFunction *function = &listing->projection->functions[listing->options.function];
  g_autofree char *name
      = self->style.short_names ? hl_function_get_short_name (function) : g_strdup (function->name);
  const char *file = hl_path_get_base (listing->by_address ? function->object : listing->file);
  g_autofree char *title = file == NULL ? g_strdup (name)
                           : all_rows && listing->options.whole_file
                               ? g_strdup (file)
                               : g_strconcat (name, " · ", file, NULL);
  g_autoptr (HlListingPainter) painter
      = hl_listing_painter_new (listing, self->highlighter, &self->style, self->font);
  HlLegend legend;

  hl_chart_set_caption (HL_CHART (self), title, listing->owner);
  hl_listing_painter_get_legend (painter, &legend);
  if (hl_listing_painter_has_legend (painter))
    hl_chart_set_legend (HL_CHART (self), &legend);
  hl_legend_clear (&legend);
  for (guint i = 0; i < listing->notices->len; i++)
    hl_chart_add_note (HL_CHART (self), g_array_index (listing->notices, HlNotice, i).text);
}

HlChart *
hl_listing_chart_new (HlListing *listing,
                      const HlListingStyle *style,
                      const PangoFontDescription *font,
                      gboolean all_rows,
                      GError **error)
{
  HlListingChart *self;

  if (listing->rows->len == 0)
    {
      g_set_error (error, HL_ERROR, HL_ERROR_NO_DATA,
                   _ ("The profile has neither lines nor addresses for %s"),
                   listing->projection->functions[listing->options.function].name);
      return NULL;
    }
  self = g_object_new (HL_TYPE_LISTING_CHART, NULL);
  self->listing = hl_listing_ref (listing);
  self->highlighter = hl_highlighter_new (listing);
  self->style = *style;
  self->font = pango_font_description_copy (font);
  choose_rows (self, all_rows);
  hl_highlighter_prepare (self->highlighter, self->first, self->last);
  add_caption (self, all_rows);
  return HL_CHART (self);
}
