/* Paints and describes a flame graph. */

#pragma once

#include "analysis/stacks/hl-flame.h"
#include "charts/stacks/hl-frame-colors.h"
#include "charts/hl-chart.h"

/* A flame graph at some width, with its root at the top. It borrows what it points to. */
typedef struct
{
  HlFlame *flame;
  const HlLabelStyle *style;
  double width;
  double row_height;
  HlFrameColors colors;
} HlFlamePicture;

/* What a view adds to the picture. */
typedef struct
{
  guint32 function; /* the selected one, wherever it is */
  guint32 cursor;   /* frames */
  guint32 hovered;
  const char *search; /* may be NULL */
} HlFlameMarks;

#define HL_FLAME_NO_MARKS ((HlFlameMarks){ HL_NONE, HL_NONE, HL_NONE, NULL })

void hl_flame_picture_init (HlFlamePicture *self,
                            HlFlame *flame,
                            const HlLabelStyle *style,
                            HlColorBy color_by,
                            double width);
void hl_flame_picture_paint (const HlFlamePicture *self,
                             cairo_t *cr,
                             const HlPalette *palette,
                             const HlFlameMarks *marks);
/* The frame at a point, or HL_NONE. */
guint32 hl_flame_picture_pick (const HlFlamePicture *self, double x, double y);
void hl_flame_picture_get_legend (const HlFlamePicture *self, HlLegend *legend);

/* Lines of plain text, the first of which is a heading. */
char *hl_flame_describe_frame (const HlFlame *flame, guint32 frame);
/* Appends the frames (guint32) that TEXT finds to MATCHES, and gives the cost under them. */
char *hl_flame_search (const HlFlame *flame,
                       const char *text,
                       const HlLabelStyle *style,
                       GArray *matches);
/* Sentences on how to read it, one a line. */
char *hl_flame_get_note (const HlFlame *flame);

/* The picture as a page to export. */
HlChart *hl_flame_chart_new (const HlFlamePicture *picture);
