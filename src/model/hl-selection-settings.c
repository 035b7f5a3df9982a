/* Follows the settings on display, on where files are, and on whose code is whose. */

#include "model/hl-resolver.h"
#include "model/hl-selection-private.h"

void
hl_selection_read_ownership (HlSelection *self, HlOwnership *ownership)
{
  if (self->settings == NULL)
    return;
  hl_ownership_clear (ownership);
  ownership->own = g_settings_get_strv (self->settings, "own-code");
  ownership->libraries = g_settings_get_strv (self->settings, "library-code");
}

void
hl_selection_renew_files (HlSelection *self)
{
  g_autoptr (HlResolver) resolver
      = hl_resolver_new (hl_document_get_recipe (self->wanted.document));

  if (self->settings != NULL)
    hl_resolver_add_settings (resolver, self->settings);
  hl_view_options_set_files (&self->wanted.view_options, hl_resolver_get_files (resolver));
}

static void
on_setting_changed (HlSelection *self, const char *key)
{
  if (self->wanted.document == NULL)
    return;
  if (hl_resolver_uses_setting (key))
    hl_selection_renew_files (self);
  else if (g_str_equal (key, "own-code") || g_str_equal (key, "library-code"))
    hl_selection_read_ownership (self, &self->wanted.view_options.transforms.ownership);
  else
    return;
  hl_selection_project (self);
}

void
hl_selection_follow_settings (HlSelection *self, GSettings *settings)
{
  g_set_object (&self->settings, settings);
  g_settings_bind (settings, "percent", self, "percent", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (settings, "short-names", self, "short-names", G_SETTINGS_BIND_DEFAULT);
  g_signal_connect_object (settings, "changed", G_CALLBACK (on_setting_changed), self,
                           G_CONNECT_SWAPPED);
}
