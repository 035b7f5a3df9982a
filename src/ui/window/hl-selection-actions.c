#include "ui/window/hl-selection-actions.h"

#include "base/hl-strv.h"
#include "profile/hl-thread-states.h"
#include "ui/widgets/hl-action.h"

/* NULL if there is none. */
static const HlFunction *
get_function (HlSelection *selection)
{
  HlProjection *projection = hl_selection_get_projection (selection);
  guint32 function = projection != NULL ? hl_selection_get_function (selection) : HL_NONE;

  return function != HL_NONE ? &projection->functions[function] : NULL;
}

static void
on_back (GSimpleAction *action, GVariant *parameter, gpointer selection)
{
  hl_selection_go_back (selection);
}

static void
on_forward (GSimpleAction *action, GVariant *parameter, gpointer selection)
{
  hl_selection_go_forward (selection);
}

static void
on_event (GSimpleAction *action, GVariant *name, gpointer selection)
{
  const HlProfile *profile = hl_selection_get_projection (selection)->profile;
  guint32 event = hl_profile_find_event (profile, g_variant_get_string (name, NULL));

  if (event != HL_NONE && profile->events[event].kind != HL_EVENT_RATIO)
    hl_selection_set_event (selection, event);
}

static void
on_select_function (GSimpleAction *action, GVariant *name, gpointer selection)
{
  guint32 function = hl_projection_find_function (hl_selection_get_projection (selection),
                                                  g_variant_get_string (name, NULL), NULL, NULL);

  if (function != HL_NONE)
    hl_selection_select (selection, function);
}

static void
on_show_source (GSimpleAction *action, GVariant *parameter, gpointer selection)
{
  hl_selection_reveal (selection, hl_selection_get_function (selection), NULL);
}

static void
on_normalize (GSimpleAction *action, GVariant *parameter, gpointer selection)
{
  hl_selection_set_normalize (selection, !hl_selection_get_view_options (selection)->normalize);
}

static void
on_growth (GSimpleAction *action, GVariant *parameter, gpointer selection)
{
  double growth = g_variant_get_double (parameter);

  hl_selection_set_growth (selection, growth > 1 && growth < G_MAXDOUBLE ? growth : 0);
}

static void
on_use_as_baseline (GSimpleAction *action, GVariant *parameter, gpointer selection)
{
  hl_selection_set_baseline (selection, &hl_selection_get_view_options (selection)->filter);
}

static void
on_change_filter (GSimpleAction *action, GVariant *parameter, gpointer selection)
{
  const char *name = g_action_get_name (G_ACTION (action));
  gboolean all = g_str_equal (name, "clear-filters");
  g_auto (HlFilter) filter = HL_FILTER_INIT;

  hl_filter_copy (&filter, &hl_selection_get_view_options (selection)->filter);
  if (g_str_equal (name, "skip-idle"))
    filter.skip_idle = !filter.skip_idle;
  if (g_str_equal (name, "program") && *g_variant_get_string (parameter, NULL) != '\0')
    filter.program = g_intern_string (g_variant_get_string (parameter, NULL));
  else if (all || g_str_equal (name, "program"))
    filter.program = NULL;
  if (all || g_str_equal (name, "clear-threads"))
    g_clear_pointer (&filter.threads, g_array_unref);
  if (all || g_str_equal (name, "clear-parts"))
    g_clear_pointer (&filter.parts, g_array_unref);
  if (all || g_str_equal (name, "clear-time"))
    {
      filter.from = 0;
      filter.to = G_MAXUINT64;
    }
  hl_selection_set_filter (selection, &filter);
  if (all)
    hl_selection_set_transforms (selection, &(HlTransforms){ 0 });
}

static void
on_change_transforms (GSimpleAction *action, GVariant *parameter, gpointer selection)
{
  const char *name = g_action_get_name (G_ACTION (action));
  g_auto (HlTransforms) transforms = { 0 };

  hl_transforms_copy (&transforms, &hl_selection_get_view_options (selection)->transforms);
  if (g_str_equal (name, "merge-contexts"))
    transforms.merge_contexts = !transforms.merge_contexts;
  else if (g_str_equal (name, "hide-system"))
    transforms.hide_system = !transforms.hide_system;
  else if (g_str_equal (name, "show-inlined"))
    hl_inlined_parse (g_variant_get_string (parameter, NULL), &transforms.inlined);
  else if (g_str_equal (name, "hide-function"))
    hl_strv_add (&transforms.hidden_functions,
                 (const char *const[]){ get_function (selection)->name, NULL });
  else if (g_str_equal (name, "hide-object"))
    hl_strv_add (&transforms.hidden_objects,
                 (const char *const[]){ get_function (selection)->object, NULL });
  else if (g_str_equal (name, "keep-samples"))
    hl_strv_add (&transforms.focused, HL_STRV (get_function (selection)->name));
  else if (g_str_equal (name, "drop-samples"))
    hl_strv_add (&transforms.dropped, HL_STRV (get_function (selection)->name));
  else if (g_str_equal (name, "collapse-recursion"))
    transforms.collapse_recursion = !transforms.collapse_recursion;
  else if (g_str_equal (name, "clear-focus"))
    hl_strv_remove (&transforms.focused, g_variant_get_string (parameter, NULL));
  else if (g_str_equal (name, "clear-drop"))
    hl_strv_remove (&transforms.dropped, g_variant_get_string (parameter, NULL));
  else if (g_str_equal (name, "unhide-function"))
    hl_strv_remove (&transforms.hidden_functions, g_variant_get_string (parameter, NULL));
  else if (g_str_equal (name, "unhide-object"))
    hl_strv_remove (&transforms.hidden_objects, g_variant_get_string (parameter, NULL));
  else
    {
      g_clear_pointer (&transforms.hidden_functions, g_strfreev);
      g_clear_pointer (&transforms.hidden_objects, g_strfreev);
    }
  hl_selection_set_transforms (selection, &transforms);
}

static gboolean
check_stacks (const HlProjection *projection, GError **error)
{
  return hl_profile_check_stacks (projection->profile, error)
         && (projection->base == NULL
             || hl_profile_check_stacks (projection->base->profile, error));
}

static void
on_explain_stack_filters (GSimpleAction *action, GVariant *parameter, gpointer selection)
{
  g_autoptr (GError) error = NULL;

  if (!check_stacks (hl_selection_get_projection (selection), &error))
    g_signal_emit_by_name (selection, "failed", error);
}

static const GActionEntry entries[] = {
  { "back", on_back },
  { "forward", on_forward },
  { "event", on_event, "s", "''" },
  { "select-function", on_select_function, "s", "''" },
  { "show-source", on_show_source },
  { "normalize", on_normalize, NULL, "false" },
  { "growth", on_growth, "d" },
  { "use-as-baseline", on_use_as_baseline },
  { "skip-idle", on_change_filter, NULL, "true" },
  { "program", on_change_filter, "s", "''" },
  { "clear-threads", on_change_filter },
  { "clear-parts", on_change_filter },
  { "clear-time", on_change_filter },
  { "clear-filters", on_change_filter },
  { "merge-contexts", on_change_transforms, NULL, "false" },
  { "hide-system", on_change_transforms, NULL, "false" },
  { "show-inlined", on_change_transforms, "s", "'own'" },
  { "hide-function", on_change_transforms },
  { "hide-object", on_change_transforms },
  { "unhide-function", on_change_transforms, "s" },
  { "unhide-object", on_change_transforms, "s" },
  { "unhide-all", on_change_transforms },
  { "keep-samples", on_change_transforms },
  { "drop-samples", on_change_transforms },
  { "collapse-recursion", on_change_transforms, NULL, "false" },
  { "clear-focus", on_change_transforms, "s" },
  { "clear-drop", on_change_transforms, "s" },
  { "explain-stack-filters", on_explain_stack_filters },
};

static void
set_state (GActionMap *actions, const char *name, GVariant *state)
{
  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (actions, name)), state);
}

static gboolean
is_narrowed (const HlViewOptions *view_options)
{
  return hl_filter_keeps_a_part (&view_options->filter) || view_options->transforms.merge_contexts
         || view_options->filter.program != NULL
         || view_options->transforms.inlined != HL_INLINED_OWN
         || hl_transforms_hides_any (&view_options->transforms)
         || hl_transforms_needs_stacks (&view_options->transforms);
}

static void
follow_selection (HlSelection *selection, GActionMap *actions)
{
  const HlProjection *projection = hl_selection_get_projection (selection);
  const HlViewOptions *view_options = hl_selection_get_view_options (selection);
  const HlFunction *function = get_function (selection);
  /* Without calls there is nobody to charge hidden cost to. */
  gboolean can_hide = function != NULL && hl_profile_has (projection->profile, HL_HAS_CALLS);
  gboolean has_stacks = projection != NULL && check_stacks (projection, NULL);
  gboolean can_go_back, can_go_forward;

  g_object_get (selection, "can-go-back", &can_go_back, "can-go-forward", &can_go_forward, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    {
      const char *name = entries[i].name;
      gboolean enabled = projection != NULL;

      if (g_str_equal (name, "back"))
        enabled = enabled && can_go_back;
      else if (g_str_equal (name, "forward"))
        enabled = enabled && can_go_forward;
      else if (g_str_equal (name, "show-source"))
        enabled = function != NULL;
      else if (g_str_equal (name, "hide-system"))
        enabled = can_hide || view_options->transforms.hide_system;
      else if (g_str_equal (name, "hide-function"))
        enabled = can_hide;
      else if (g_str_equal (name, "hide-object"))
        enabled = can_hide && function->object != NULL;
      else if (g_str_has_suffix (name, "-samples"))
        enabled = has_stacks && function != NULL;
      else if (g_str_equal (name, "collapse-recursion"))
        enabled = has_stacks;
      else if (g_str_equal (name, "explain-stack-filters"))
        enabled = enabled && !has_stacks;
      else if (g_str_equal (name, "normalize") || g_str_equal (name, "growth"))
        enabled = enabled && projection->base != NULL;
      else if (g_str_equal (name, "use-as-baseline"))
        enabled
            = enabled && projection->base == NULL && hl_filter_keeps_a_part (&view_options->filter);
      else if (g_str_equal (name, "skip-idle"))
        enabled = enabled && hl_profile_has_idle_thread (projection->profile);
      else if (g_str_equal (name, "clear-filters"))
        enabled = enabled && is_narrowed (view_options);
      hl_action_set_enabled (actions, name, enabled);
    }

  set_state (actions, "event",
             g_variant_new_string (projection != NULL ? projection->event->name : ""));
  set_state (actions, "select-function",
             g_variant_new_string (function != NULL ? function->name : ""));
  set_state (actions, "normalize", g_variant_new_boolean (view_options->normalize));
  set_state (actions, "skip-idle", g_variant_new_boolean (view_options->filter.skip_idle));
  set_state (actions, "program", g_variant_new_string (view_options->filter.program ?: ""));
  set_state (actions, "merge-contexts",
             g_variant_new_boolean (view_options->transforms.merge_contexts));
  set_state (actions, "show-inlined",
             g_variant_new_string (hl_inlined_get_name (view_options->transforms.inlined)));
  set_state (actions, "collapse-recursion",
             g_variant_new_boolean (view_options->transforms.collapse_recursion));
  set_state (actions, "hide-system", g_variant_new_boolean (view_options->transforms.hide_system));
}

static void
on_changed (HlSelection *selection, HlChanges changes, GActionMap *actions)
{
  follow_selection (selection, actions);
}

static void
on_notify (HlSelection *selection, GParamSpec *pspec, GActionMap *actions)
{
  follow_selection (selection, actions);
}

void
hl_selection_actions_install (HlSelection *selection, GActionMap *actions)
{
  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), selection);
  g_signal_connect_object (selection, "changed", G_CALLBACK (on_changed), actions, 0);
  g_signal_connect_object (selection, "notify", G_CALLBACK (on_notify), actions, 0);
  follow_selection (selection, actions);
}
