#pragma once

#include <adwaita.h>

#include "model/hl-session.h"

/* Gives WINDOW its actions that record a program and open the result in SESSION. */
void hl_record_actions_install (GtkWindow *window, HlSession *session, AdwToastOverlay *toasts);
