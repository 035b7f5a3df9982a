/* Prints numbers in the layouts of Symbian's `analyse`: aligned text, or tab-separated fields for
 * a spreadsheet. Neither follows the locale. */

#pragma once

#include "analysis/heat/hl-heat-grid.h"
#include "cli/hl-cli.h"

typedef struct
{
  HlReport *tsv; /* NULL for text */
  gboolean shows_counts;
  gboolean shows_zeros;
  int width; /* of a value in text */
  GString *line;
} HlSheet;

/* LARGEST is the largest count that will be printed. */
void hl_sheet_init (HlSheet *self, const HlCli *cli, gboolean shows_zeros, HlCost largest);
void hl_sheet_clear (HlSheet *self);
void hl_sheet_add_value (HlSheet *self, HlCost cost, HlCost whole);
void hl_sheet_add_name (HlSheet *self, const char *name);
/* Only in text. */
void hl_sheet_add_gap (HlSheet *self, const char *gap);
/* The letters of column INDEX, centred over its values: A to Z, then AA. */
void hl_sheet_add_letters (HlSheet *self, guint32 index);
/* FALSE once the output has failed. */
gboolean hl_sheet_end_line (HlSheet *self);
/* Says which letters stand for which of NAMES, which start in column INDENT. */
void hl_sheet_print_key (HlSheet *self, const char *title, const GPtrArray *names, int indent);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlSheet, hl_sheet_clear)

/* The name that scripts see for THREAD, which may be HL_NONE. */
const char *hl_print_get_thread_name (const HlProfile *profile, guint32 thread);

void hl_print_distribution (HlCli *cli, const HlHeatGrid *grid, gboolean shows_zeros);
/* A row holds ROW_SAMPLES sampling periods. */
void hl_print_activity (
    HlCli *cli, HlProjection *projection, guint64 row_samples, double cutoff, gboolean shows_zeros);
void hl_print_listing (HlCli *cli, const HlProjection *projection);
