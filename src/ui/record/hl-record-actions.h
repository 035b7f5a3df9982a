/* A window's actions that record a program, and open the result in its session. */

#pragma once

#include <adwaita.h>

#include "model/hl-session.h"

void hl_record_actions_install (GtkWindow *window, HlSession *session, AdwToastOverlay *toasts);
