/* The Export button and its options. It writes the chart of a view, or copies it, off the UI
 * thread. */

#pragma once

#include "ui/window/hl-workspace.h"
#include "model/hl-session.h"

#define HL_TYPE_EXPORT_BUTTON (hl_export_button_get_type ())
G_DECLARE_FINAL_TYPE (HlExportButton, hl_export_button, HL, EXPORT_BUTTON, AdwBin)

/* Adds export, copy-image, export-view, export-format and export-scale to ACTIONS. */
void hl_export_button_install (HlExportButton *self,
                               HlSession *session,
                               HlWorkspace *workspace,
                               GActionMap *actions);
