#include "record/hl-plan-store.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/random.h>
#include <unistd.h>

#include "record/hl-keeper.h"
#include "record/hl-profiler.h"
#include "record/hl-recordings.h"

#define KEY_LENGTH 32
#define MAX_PLAN_SIZE (8 << 20)
/* The command, folder and environment; then whether it is for perf, and the three switches. */
#define SETTING "(^aay^ay^aaybbbb)"

/* The first line of a plan's file, without its end. NULL if the user has no key. */
static char *
sign (const char *text, gboolean may_make_key)
{
  g_autofree char *folder = g_build_filename (g_get_user_data_dir (), "heatline", NULL);
  g_autofree char *path = g_build_filename (folder, "plan-key", NULL);
  g_autofree char *key = NULL;
  char fresh[KEY_LENGTH];
  gsize length = 0;

  if (may_make_key && !g_file_test (path, G_FILE_TEST_EXISTS)
      && g_mkdir_with_parents (folder, 0700) == 0
      && getrandom (fresh, sizeof fresh, 0) == sizeof fresh)
    g_file_set_contents_full (path, fresh, sizeof fresh, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                              NULL);
  if (!g_file_get_contents (path, &key, &length, NULL) || length != KEY_LENGTH)
    return NULL;
  return g_compute_hmac_for_string (G_CHECKSUM_SHA256, (const guchar *)key, length, text, -1);
}

static void
add_bytes (GVariantDict *fields, const char *key, const char *bytes)
{
  if (bytes != NULL)
    g_variant_dict_insert (fields, key, "^ay", bytes);
}

static char *
format_plan (const HlRecordPlan *plan)
{
  g_autoptr (GVariantDict) fields = g_variant_dict_new (NULL);
  g_autofree char *folder = hl_record_plan_resolve (plan, ".");
  g_autoptr (GVariant) value = NULL;

  g_variant_dict_insert (fields, "command", "^aay", plan->command);
  add_bytes (fields, "folder", folder);
  if (plan->environment != NULL)
    g_variant_dict_insert (fields, "environment", "^aay", plan->environment);
  add_bytes (fields, "input", plan->input);
  add_bytes (fields, "printed", plan->printed);
  add_bytes (fields, "build", plan->build);
  g_variant_dict_insert (fields, "repeats", "u", plan->repeats);
  g_variant_dict_insert (fields, "duration", "d", plan->duration);
  g_variant_dict_insert (fields, "process", "(it)", plan->pid, plan->process_start);
  g_variant_dict_insert (fields, "profiler", "s", plan->profiler->name);
  g_variant_dict_insert (fields, "switches", "u", plan->switches);
  g_variant_dict_insert (fields, "frequency", "u", plan->frequency);
  g_variant_dict_insert (fields, "stack-size", "u", plan->stack_size);
  g_variant_dict_insert (fields, "buffer-size", "u", plan->buffer_size);
  value = g_variant_ref_sink (g_variant_dict_end (fields));
  return g_variant_print (value, FALSE);
}

static HlRecordPlan *
parse_plan (const char *text)
{
  g_autoptr (GVariant) fields = g_variant_parse (G_VARIANT_TYPE_VARDICT, text, NULL, NULL, NULL);
  g_autoptr (HlRecordPlan) plan = g_new0 (HlRecordPlan, 1);
  const char *profiler = "";

  if (fields == NULL || !g_variant_lookup (fields, "command", "^aay", &plan->command))
    return NULL;
  g_variant_lookup (fields, "folder", "^ay", &plan->folder);
  g_variant_lookup (fields, "environment", "^aay", &plan->environment);
  g_variant_lookup (fields, "input", "^ay", &plan->input);
  g_variant_lookup (fields, "printed", "^ay", &plan->printed);
  g_variant_lookup (fields, "build", "^ay", &plan->build);
  g_variant_lookup (fields, "repeats", "u", &plan->repeats);
  g_variant_lookup (fields, "duration", "d", &plan->duration);
  g_variant_lookup (fields, "process", "(it)", &plan->pid, &plan->process_start);
  g_variant_lookup (fields, "profiler", "&s", &profiler);
  g_variant_lookup (fields, "switches", "u", &plan->switches);
  g_variant_lookup (fields, "frequency", "u", &plan->frequency);
  g_variant_lookup (fields, "stack-size", "u", &plan->stack_size);
  g_variant_lookup (fields, "buffer-size", "u", &plan->buffer_size);
  plan->profiler = hl_profiler_find (profiler);
  return plan->profiler != NULL && plan->command[0] != NULL ? g_steal_pointer (&plan) : NULL;
}

gboolean
hl_plan_store_write (const HlRecordPlan *plan, const char *recording)
{
  g_autofree char *path = hl_keeper_get_path (recording, HL_KEPT_PLAN);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *text = format_plan (plan);
  g_autofree char *signature = sign (text, TRUE);
  g_autofree char *contents = g_strconcat (signature ?: "", "\n", text, NULL);

  g_mkdir (folder, 0700);
  return g_file_set_contents_full (path, contents, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL)
         && signature != NULL;
}

HlRecordPlan *
hl_plan_store_read (const char *recording)
{
  g_autofree char *path = hl_keeper_get_path (recording, HL_KEPT_PLAN);
  g_autofree char *contents = NULL;
  g_autofree char *signature = NULL;
  GStatBuf status;
  char *text;

  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode) || status.st_size > MAX_PLAN_SIZE
      || !g_file_get_contents (path, &contents, NULL, NULL)
      || (text = strchr (contents, '\n')) == NULL)
    return NULL;
  *text++ = '\0';
  signature = sign (text, FALSE);
  return g_strcmp0 (signature, contents) == 0 ? parse_plan (text) : NULL;
}

void
hl_plan_store_set_last (GSettings *settings, const HlRecordPlan *plan, const char *recording)
{
  char *none[] = { NULL };

  g_settings_set (
      settings, "record-plan", SETTING, plan->pid == 0 ? plan->command : none, plan->folder ?: "",
      none, g_str_equal (plan->profiler->name, "perf"), (plan->switches & HL_RECORD_CACHE) != 0,
      (plan->switches & HL_RECORD_BRANCHES) != 0, (plan->switches & HL_RECORD_WAITS) != 0);
  g_settings_set (settings, "record-base", "^ay", recording);
}

static HlRecordPlan *
read_setting (GSettings *settings)
{
  g_autoptr (HlRecordPlan) plan = g_new0 (HlRecordPlan, 1);
  gboolean is_for_perf, cache, branches, waits;

  g_settings_get (settings, "record-plan", SETTING, &plan->command, &plan->folder,
                  &plan->environment, &is_for_perf, &cache, &branches, &waits);
  if (*plan->folder == '\0')
    g_clear_pointer (&plan->folder, g_free);
  plan->profiler = hl_profiler_find (is_for_perf ? "perf" : "callgrind");
  plan->switches = (cache ? HL_RECORD_CACHE : 0) | (branches ? HL_RECORD_BRANCHES : 0)
                   | (waits ? HL_RECORD_WAITS : 0);
  return plan->command[0] != NULL ? g_steal_pointer (&plan) : NULL;
}

HlRecordPlan *
hl_plan_store_get_last (GSettings *settings, char **recording)
{
  g_autoptr (HlRecordPlan) plan = read_setting (settings);
  g_autoptr (HlRecordPlan) whole = NULL;

  g_settings_get (settings, "record-base", "^ay", recording);
  if (plan == NULL || !g_file_test (*recording, G_FILE_TEST_IS_REGULAR))
    {
      g_clear_pointer (recording, g_free);
      return g_steal_pointer (&plan);
    }

  whole = hl_plan_store_read (*recording);
  /* Version 1.0 kept the plan only in the settings, and its environment too. */
  if (whole == NULL && hl_plan_store_write (plan, *recording))
    hl_plan_store_set_last (settings, plan, *recording);
  if (whole != NULL
      && g_strv_equal ((const char *const *)whole->command, (const char *const *)plan->command))
    return g_steal_pointer (&whole);
  return g_steal_pointer (&plan);
}
