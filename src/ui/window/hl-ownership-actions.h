/* The actions that mark code as the user's own or as a library, in the settings. */

#pragma once

#include "model/hl-session.h"

/* Each takes "own" or "library". They are mark-function, -file, -folder, -package and -object for
 * the selected function, and mark-code, which takes a name as well. */
void hl_ownership_actions_install (HlSession *session, GActionMap *actions);
