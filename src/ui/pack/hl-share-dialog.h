/* Shows what a pack of the open profile would hold, and saves it. */

#pragma once

#include <gtk/gtk.h>

#include "model/hl-session.h"

/* SESSION must show a profile. */
void hl_share_dialog_show (GtkWindow *parent, HlSession *session);
