/* What the source view shares with its actions and controls. */

#pragma once

#include "model/hl-job.h"
#include "ui/source/hl-listing-canvas.h"
#include "ui/source/hl-source-view.h"

/* The view's boolean properties, each with an action of the same name. */
typedef enum
{
  HL_SOURCE_MACHINE_CODE = 1,
  HL_SOURCE_WHOLE_FILE,
  HL_SOURCE_SHOW_JUMPS,
  HL_SOURCE_TINT_WITH_CALLS,
  HL_SOURCE_OF_FUNCTION,
  HL_SOURCE_FLOW,
  HL_SOURCE_N_SWITCHES,
} HlSourceSwitch;

struct _HlSourceView
{
  HlView parent_instance;

  GtkPaned *paned; /* its end is the control-flow graph, once that was asked for */
  GtkStack *stack;
  AdwStatusPage *status;
  HlListingCanvas *canvas;
  GtkMenuButton *file_button;
  GtkLabel *file_label;
  GtkLabel *share_label;
  GtkLabel *function_label;
  GtkWidget *machine_button;
  GtkLabel *machine_label;
  GMenu *event_menu;
  GtkBox *notices;
  GtkBox *footnotes;
  GtkSearchBar *search_bar;
  GtkEditable *search_entry;

  GSettings *settings;
  HlJob job;
  HlListing *listing; /* may be NULL */

  gboolean switches[HL_SOURCE_N_SWITCHES];
  char *second_event;  /* its name; empty for none */
  char *file;          /* the one that the user chose, or NULL */
  char *locating;      /* the profile's path for the file that the chooser is asking for */
  gboolean is_in_flow; /* the keyboard was last in the control-flow graph */
  gboolean is_stale;   /* the listing is not what the options ask for */
  gboolean must_jump;  /* to the selected place, once there is a new listing */
};

/* Asks for a new listing. */
void hl_source_view_refresh (HlSourceView *self);

void hl_source_view_class_install_actions (GtkWidgetClass *widget_class);
/* Brings the toolbar, the notices and the actions in line with the listing. */
void hl_source_view_update_controls (HlSourceView *self);
/* Where there is little room, the names of file and function come before any button. */
void hl_source_view_fit_toolbar (HlSourceView *self);
