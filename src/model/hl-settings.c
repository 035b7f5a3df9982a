#include "model/hl-settings.h"

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>
#include <glib/gi18n.h>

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
look_up_schema (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *built = program != NULL ? g_canonicalize_filename ("../../data", program) : NULL;
  GSettingsSchema *schema = built != NULL ? look_up_schema_in (built) : NULL;
  GSettingsSchemaSource *installed = g_settings_schema_source_get_default ();

  if (schema == NULL)
    schema = look_up_schema_in (HL_DATADIR "/glib-2.0/schemas");
  if (schema == NULL && installed != NULL)
    schema = g_settings_schema_source_lookup (installed, HL_APP_ID, TRUE);
  return schema;
}

gboolean
hl_settings_check_schema (GError **error)
{
  g_autoptr (GSettingsSchema) schema = look_up_schema ();

  if (schema == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 _ ("The settings schema %s is missing. Install Heatline again, or run "
                    "“glib-compile-schemas %s”."),
                 HL_APP_ID, HL_DATADIR "/glib-2.0/schemas");
  return schema != NULL;
}

/* The default backend; or a copy of it in memory if it takes no change at all. Single keys that an
 * administrator has locked stay locked. */
static gpointer
choose_backend (gpointer schema)
{
  g_autoptr (GSettings) stored = g_settings_new_full (schema, NULL, NULL);
  g_auto (GStrv) keys = g_settings_schema_list_keys (schema);
  g_autoptr (GSettings) copy = NULL;
  GSettingsBackend *memory;

  for (char **key = keys; *key != NULL; key++)
    if (g_settings_is_writable (stored, *key))
      return NULL;

  memory = g_memory_settings_backend_new ();
  copy = g_settings_new_full (schema, memory, NULL);
  for (char **key = keys; *key != NULL; key++)
    {
      g_autoptr (GVariant) value = g_settings_get_value (stored, *key);

      g_settings_set_value (copy, *key, value);
    }
  return memory;
}

GSettings *
hl_settings_new (void)
{
  static GOnce backend = G_ONCE_INIT;
  g_autoptr (GSettingsSchema) schema = look_up_schema ();

  return g_settings_new_full (schema, g_once (&backend, choose_backend, schema), NULL);
}
