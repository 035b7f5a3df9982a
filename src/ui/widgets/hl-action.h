/* A shorthand for the actions of a group. */

#pragma once

#include <gio/gio.h>

static inline void
hl_action_set_enabled (GActionMap *actions, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (actions, name)),
                               enabled);
}
