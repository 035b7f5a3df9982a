/* Opens a line of source in the user's editor. */

#pragma once

#include <glib.h>

/* The arguments that open PATH at LINE. COMMAND is split as a shell would, but no shell runs it;
 * then %f, %l and %% are replaced within each argument. Without %f, the path comes last. */
char **hl_editor_expand_command (const char *command, const char *path, guint line, GError **error);
