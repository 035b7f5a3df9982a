/* The questions that opening files can raise. */

#pragma once

#include <gtk/gtk.h>

#include "model/hl-open-plan.h"

typedef enum
{
  HL_SECOND_RUN_COMPARE,
  HL_SECOND_RUN_MERGE,
  HL_SECOND_RUN_NEW_WINDOW,
} HlSecondRun;

/* Neither dialog calls back if the user cancels. Both go away with PARENT. */

/* Asks what to do with the profile ADDED, which was dropped on the one called SHOWN. */
void hl_ask_about_second_run (GtkWindow *parent,
                              const char *shown,
                              const char *added,
                              void (*answered) (GtkWindow *parent, HlSecondRun answer));
/* Lets the user pick one or more of PLAN's choices, and gives the paths of their files. */
void hl_ask_which_profiles (GtkWindow *parent,
                            const HlOpenPlan *plan,
                            void (*picked) (GtkWindow *parent, const char *const *paths));
