#include "model/hl-settings.h"

#include "hl-config.h"

static GSettingsSchema *
look_up_schema_in (const char *directory)
{
  g_autoptr (GSettingsSchemaSource) source
      = g_settings_schema_source_new_from_directory (directory, NULL, FALSE, NULL);

  return source != NULL ? g_settings_schema_source_lookup (source, HL_APP_ID, FALSE) : NULL;
}

/* GLib searches neither a build directory nor a prefix outside XDG_DATA_DIRS. */
static GSettingsSchema *
look_up_own_schema (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *built = program != NULL ? g_canonicalize_filename ("../../data", program) : NULL;
  GSettingsSchema *schema = built != NULL ? look_up_schema_in (built) : NULL;

  return schema != NULL ? schema : look_up_schema_in (HL_DATADIR "/glib-2.0/schemas");
}

GSettings *
hl_settings_new (void)
{
  g_autoptr (GSettingsSchema) schema = look_up_own_schema ();

  return schema != NULL ? g_settings_new_full (schema, NULL, NULL) : g_settings_new (HL_APP_ID);
}
