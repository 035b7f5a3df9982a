#include "ui/window/hl-ownership-actions.h"

#include "base/hl-strv.h"
#include "base/hl-text.h"
#include "profile/hl-packages.h"
#include "ui/widgets/hl-action.h"

/* What ACTION would mark; NULL if the selected function has no such thing. */
static char *
name_code (HlSelection *selection, const char *action)
{
  const HlProjection *projection = hl_selection_get_projection (selection);
  guint32 index = projection != NULL ? hl_selection_get_function (selection) : HL_NONE;
  const HlFunction *function = index != HL_NONE ? &projection->functions[index] : NULL;
  const char *home = function != NULL ? function->home : NULL;

  if (function == NULL)
    return NULL;
  if (g_str_equal (action, "mark-function"))
    return hl_ownership_name_function (function);
  if (g_str_equal (action, "mark-package"))
    return hl_function_get_package (function);
  if (g_str_equal (action, "mark-folder"))
    return hl_path_get_base (home) != home ? g_strndup (home, hl_path_get_base (home) - home)
                                           : NULL;
  return g_strdup (g_str_equal (action, "mark-file") ? home : function->object);
}

static void
mark (HlSession *session, const char *verdict, const char *name)
{
  GSettings *settings = hl_session_get_settings (session);
  gboolean is_own = g_str_equal (verdict, "own");
  const char *key = is_own ? "own-code" : "library-code";
  const char *other_key = is_own ? "library-code" : "own-code";
  g_auto (GStrv) names = g_settings_get_strv (settings, key);
  g_auto (GStrv) others = g_settings_get_strv (settings, other_key);

  if (name == NULL || *name == '\0')
    return;
  hl_strv_add (&names, HL_STRV (name));
  hl_strv_remove (&others, name);
  g_settings_set_strv (settings, other_key, (const char *const *)others);
  g_settings_set_strv (settings, key, (const char *const *)names);
}

static void
on_mark_selected (GSimpleAction *action, GVariant *verdict, gpointer session)
{
  g_autofree char *name
      = name_code (hl_session_get_selection (session), g_action_get_name (G_ACTION (action)));

  mark (session, g_variant_get_string (verdict, NULL), name);
}

static void
on_mark_code (GSimpleAction *action, GVariant *parameter, gpointer session)
{
  const char *verdict, *name;

  g_variant_get (parameter, "(&s&s)", &verdict, &name);
  mark (session, verdict, name);
}

static const GActionEntry entries[] = {
  { "mark-function", on_mark_selected, "s" }, { "mark-file", on_mark_selected, "s" },
  { "mark-folder", on_mark_selected, "s" },   { "mark-package", on_mark_selected, "s" },
  { "mark-object", on_mark_selected, "s" },
};

static void
follow_selection (HlSelection *selection, HlChanges changes, GActionMap *actions)
{
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    {
      g_autofree char *name = name_code (selection, entries[i].name);

      hl_action_set_enabled (actions, entries[i].name, name != NULL);
    }
}

void
hl_ownership_actions_install (HlSession *session, GActionMap *actions)
{
  HlSelection *selection = hl_session_get_selection (session);

  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), session);
  g_action_map_add_action_entries (actions, &(GActionEntry){ "mark-code", on_mark_code, "(ss)" }, 1,
                                   session);
  g_signal_connect_object (selection, "changed", G_CALLBACK (follow_selection), actions, 0);
  follow_selection (selection, HL_CHANGE_ALL, actions);
}
