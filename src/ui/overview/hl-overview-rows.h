/* The widgets that show a section of the Overview and its rows. */
#pragma once

#include <gtk/gtk.h>

#include "report/overview/hl-overview.h"

typedef struct
{
  gboolean percent;
  gboolean short_names;
  GCallback activate; /* gets the owner and a GtkListBoxRow */
  gpointer owner;
} HlOverviewDisplay;

/* SECTION has a row or a placeholder. */
GtkWidget *hl_overview_section_widget_new (const HlOverviewSection *section,
                                           const HlOverviewDisplay *display);
const HlLink *hl_overview_get_link (GtkListBoxRow *row);

/* The page shows the tooltips of its widgets itself, and so chooses when. TOOLTIP may be NULL. */
void hl_overview_set_tooltip (GtkWidget *widget, const char *tooltip);
gboolean hl_overview_fill_tooltip (GtkWidget *page, int x, int y, GtkTooltip *tooltip);
