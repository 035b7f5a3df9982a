/* The one way to ask the user for files. */

#pragma once

#include <gtk/gtk.h>

typedef enum
{
  HL_CHOOSE_FILE,
  HL_CHOOSE_FILES,
  HL_CHOOSE_FOLDER,
  HL_CHOOSE_SAVE,
} HlChooseMode;

/* PATHS is never empty. */
typedef void (*HlChosenFunc) (GtkWidget *widget, const char *const *paths);

/* Asks for local files over WIDGET's window. CHOSEN is not called if the user cancels or WIDGET is
 * gone. NAME, the name suggested for saving, may be NULL. */
void hl_choose_files (
    GtkWidget *widget, HlChooseMode mode, const char *title, const char *name, HlChosenFunc chosen);
