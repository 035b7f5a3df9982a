#include "ui/settings/hl-preferences.h"

struct _HlPreferences
{
  AdwPreferencesWindow parent_instance;
};

G_DEFINE_FINAL_TYPE (HlPreferences, hl_preferences, ADW_TYPE_PREFERENCES_WINDOW)

static void
hl_preferences_class_init (HlPreferencesClass *klass)
{
}

static void
hl_preferences_init (HlPreferences *self)
{
}
