/* Lays out and paints the rows of the Overview's sections for export, one below another. */
#pragma once

#include "charts/hl-draw.h"
#include "report/overview/hl-overview.h"

#define HL_OVERVIEW_PADDING 10
#define HL_OVERVIEW_BAR_WIDTH 72
#define HL_OVERVIEW_BAR_HEIGHT 8

/* A row in the form that the display settings ask for, or the start of a section. */
typedef struct
{
  gboolean starts_section; /* its text, if any, is then the title */
  HlOverviewRowKind kind;
  char *name;
  char *remark;
  char *text;
  char *value;
  double bar;
  char *trail;
  char *advice;
} HlOverviewItem;

/* An empty array of HlOverviewItem. */
GArray *hl_overview_items_new (void);
/* A section that HAS_TABLE leaves its bars to that. */
void hl_overview_items_add (GArray *items,
                            const HlOverviewSection *section,
                            gboolean has_table,
                            gboolean percent,
                            gboolean short_names);

typedef struct
{
  cairo_t *cr; /* NULL to measure only */
  const HlPalette *palette;
  const PangoFontDescription *font;
  double width;
  double row_height;
  double y; /* where the next item goes */
} HlOverviewPage;

void hl_overview_page_place (HlOverviewPage *self, const HlOverviewItem *items, guint n_items);

/* A row's bar, for the window too. */
void hl_overview_paint_bar (cairo_t *cr,
                            const HlPalette *palette,
                            const cairo_rectangle_t *box,
                            double share,
                            gboolean is_change);
