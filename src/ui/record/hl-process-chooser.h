/* A searchable list of the user's running processes, to choose one from. */

#pragma once

#include <adwaita.h>

#define HL_TYPE_PROCESS_CHOOSER (hl_process_chooser_get_type ())
G_DECLARE_FINAL_TYPE (HlProcessChooser, hl_process_chooser, HL, PROCESS_CHOOSER, AdwWindow)

typedef void (*HlProcessFunc) (GtkWindow *parent, GPid pid);

/* CHOSEN is not called if the user cancels. */
void hl_process_chooser_show (GtkWindow *parent, HlProcessFunc chosen);
/* A process's command as one line for a label. */
char *hl_process_chooser_format_command (char **words);
