/* Paints stacks in the order of time. */

#pragma once

#include "analysis/stacks/hl-time-order.h"
#include "charts/stacks/hl-frame-colors.h"
#include "charts/hl-chart.h"

/* A flame chart for each thread under one time axis, which is as high as a row. It owns its parts.
 */
typedef struct
{
  HlTimeOrder *order; /* NULL in a zeroed one */
  HlLabelStyle style;
  HlFrameColors colors;
  HlSpan span; /* what is seen; the order's own may lag behind */
  double width;
  double row_height;
} HlTimePicture;

typedef struct
{
  guint32 function; /* the selected one, wherever it is */
  const HlTimeBox *cursor;
  const char *search; /* may be NULL */
  double offset;      /* by which the rows are scrolled under the axis */
} HlTimeMarks;

double hl_time_picture_measure_row (const HlLabelStyle *style);
void hl_time_picture_init (HlTimePicture *self,
                           HlTimeOrder *order,
                           const HlLabelStyle *style,
                           HlColorBy color_by,
                           double width);
void hl_time_picture_clear (HlTimePicture *self);

double hl_time_picture_get_x (const HlTimePicture *self, guint64 time);
guint64 hl_time_picture_get_time (const HlTimePicture *self, double x);
void hl_time_picture_paint (const HlTimePicture *self,
                            cairo_t *cr,
                            const HlPalette *palette,
                            const HlTimeMarks *marks);

/* Lines of plain text, the first of which is a heading. */
char *hl_time_picture_describe (const HlTimePicture *self, const HlTimeBox *box);
/* Sentences on how to read it, one a line. */
char *hl_time_picture_get_note (const HlTimePicture *self);
HlChart *hl_time_chart_new (const HlTimePicture *picture);
