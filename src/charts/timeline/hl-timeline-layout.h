/* Lays out and paints the timeline. */

#pragma once

#include "analysis/timeline/hl-timeline.h"
#include "charts/hl-draw.h"

/* The row of the bars that sum all lanes. */
#define HL_TIMELINE_SUM (-1)

/* Where everything in a timeline goes: the axis, the sum of all threads as bars, and under those a
 * strip for each thread. Only the strips scroll. Only the thread that made it may use it. */
typedef struct
{
  HlTimeline *timeline;
  GArray *lanes; /* guint32: the lane of each row */
  double peak;   /* the highest density in a lane, and in their sum */
  double sum_peak;

  PangoLayout *text;
  PangoLayout *bold;
  PangoLayout *small;

  double padding;
  double label_width;
  double axis_height;
  double header_height; /* the axis, then the sum */
  double row_height;

  /*< private >*/
  double natural_label_width;
  double least_row_height;
} HlTimelineLayout;

typedef struct
{
  int row;
  guint32 bin;
} HlTimelineSpot;

/* What part of a layout is seen, and what is marked in it. */
typedef struct
{
  double width;
  double height;
  double scroll_y;
  double start; /* on the axis */
  double end;

  /* These may be NULL. */
  const HlFilter *filter; /* what it leaves out is faded */
  const guint32 *dragged; /* the first and last bin of a range that is being chosen */
  const HlTimelineSpot *cursor;
  const HlTimelineSpot *hover;
} HlTimelineViewport;

/* References LANES. FONT may be NULL. */
HlTimelineLayout *
hl_timeline_layout_new (HlTimeline *timeline, GArray *lanes, const PangoFontDescription *font);
void hl_timeline_layout_free (HlTimelineLayout *self);

/* Makes the most of this room. */
void hl_timeline_layout_fit (HlTimelineLayout *self, double width, double height);
double hl_timeline_layout_get_height (const HlTimelineLayout *self);
/* The width that the axis gets. */
double hl_timeline_layout_get_plot_width (const HlTimelineLayout *self, double width);

double hl_timeline_layout_get_x (const HlTimelineLayout *self,
                                 const HlTimelineViewport *viewport,
                                 double position);
/* Stays within what is seen. */
double hl_timeline_layout_get_position (const HlTimelineLayout *self,
                                        const HlTimelineViewport *viewport,
                                        double x);
/* FALSE if no row is there; the bin is set even then. */
gboolean hl_timeline_layout_find_spot (const HlTimelineLayout *self,
                                       const HlTimelineViewport *viewport,
                                       double x,
                                       double y,
                                       HlTimelineSpot *spot);
/* HL_NONE for the sum. */
guint32 hl_timeline_layout_get_lane (const HlTimelineLayout *self, int row);

/* Dumps differ in length, so colour follows cost per unit of the axis. */
double hl_timeline_layout_get_density (const HlTimelineLayout *self, guint32 bin, HlCost cost);
/* KEY counts from HL_STATE_RUNNING. */
HlColor hl_timeline_get_state_color (const HlPalette *palette, guint key);
/* Of live bytes whose sites are not known. KEY is not read. */
HlColor hl_timeline_get_stackless_color (const HlPalette *palette, guint key);
void hl_timeline_layout_get_legend (const HlTimelineLayout *self, HlLegend *legend);

void hl_timeline_layout_paint (const HlTimelineLayout *self,
                               const HlTimelineViewport *viewport,
                               cairo_t *cr,
                               const HlPalette *palette);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlTimelineLayout, hl_timeline_layout_free)
