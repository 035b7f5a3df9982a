#include "formats/common/hl-json-files.h"

#include "base/hl-error.h"

#define COSTS_KEY "hl-json-files-costs"
#define ERROR_KEY "hl-json-files-error"

void
hl_json_files_end (
    HlReader *reader, HlInput *input, HlJsonIn *json, guint spare_depth, const char *lack)
{
  g_autofree char *damage = hl_json_in_find_damage (json, spare_depth);
  GError *error = NULL;

  if (damage != NULL)
    hl_input_warn (input, hl_reader_get_builder (reader), "%s", damage);
  if (lack == NULL)
    {
      g_object_set_data (G_OBJECT (reader), COSTS_KEY, reader);
      return;
    }
  hl_input_remark (input, hl_reader_get_builder (reader), "%s", lack);
  if (damage != NULL || hl_input_get_damage (input) != NULL)
    hl_input_fail (input, &error, HL_ERROR_DAMAGED, "%s: %s", lack,
                   hl_input_get_damage (input) ?: damage);
  else
    hl_input_fail (input, &error, HL_ERROR_NO_DATA, "%s", lack);
  g_object_set_data_full (G_OBJECT (reader), ERROR_KEY, error, (GDestroyNotify)g_error_free);
}

gboolean
hl_json_files_finish (HlReader *reader, GError **error)
{
  if (g_object_get_data (G_OBJECT (reader), COSTS_KEY) != NULL)
    return hl_stack_log_finish_reader (reader, error);
  g_propagate_error (error, g_object_steal_data (G_OBJECT (reader), ERROR_KEY));
  return FALSE;
}
