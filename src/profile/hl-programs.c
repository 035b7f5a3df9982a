#include "profile/hl-programs.h"

#include "base/hl-path-kinds.h"
#include "base/hl-text.h"

#define CARGO_HASH_LENGTH 16

gboolean
hl_programs_is_executable (const char *object)
{
  return object != NULL && *object == '/' && strstr (hl_path_get_base (object), ".so") == NULL;
}

static const char *
find_executable (const HlProfile *profile, const HlPart *part)
{
  for (guint32 i = 0; i < part->n_selves; i++)
    if (hl_programs_is_executable (profile->functions[part->self_functions[i]].object))
      return profile->functions[part->self_functions[i]].object;
  return NULL;
}

/* The command may name a script, and a thread may run only in libraries. */
static void
complete_parts (HlProfile *profile)
{
  g_autoptr (GHashTable) by_command = g_hash_table_new (g_str_hash, g_str_equal);

  for (HlPart *part = profile->parts; part < profile->parts + profile->n_parts; part++)
    if (part->command != NULL && g_hash_table_lookup (by_command, part->command) == NULL)
      g_hash_table_insert (by_command, (gpointer)part->command,
                           (gpointer)find_executable (profile, part));
  for (HlPart *part = profile->parts; part < profile->parts + profile->n_parts; part++)
    part->executable
        = part->command != NULL ? g_hash_table_lookup (by_command, part->command) : NULL;
}

/* Cargo ends the name of a test with a hash, which changes with its settings. */
static const char *
name_program (const char *executable)
{
  g_autofree char *name = g_strdup (hl_path_get_base (executable));
  char *dash = strrchr (name, '-');

  if (dash != NULL && dash > name && strlen (dash + 1) == CARGO_HASH_LENGTH
      && strspn (dash + 1, "0123456789abcdef") == CARGO_HASH_LENGTH)
    *dash = '\0';
  return g_intern_string (name);
}

static gboolean
is_own (const char *executable)
{
  return !hl_path_is_installed (executable)
         && !g_str_has_prefix (hl_path_get_base (executable), "build-script-")
         && !g_str_has_prefix (hl_path_get_base (executable), "build_script_");
}

static void
add_program (GHashTable *programs, const char *executable)
{
  if (executable != NULL && !g_hash_table_contains (programs, executable))
    g_hash_table_insert (
        programs, (gpointer)executable,
        g_memdup2 (&(HlProfiledProgram){ name_program (executable), is_own (executable) },
                   sizeof (HlProfiledProgram)));
}

static int
compare_programs (gconstpointer first, gconstpointer second)
{
  const HlProfiledProgram *a = first, *b = second;

  return HL_COMPARE (b->is_own, a->is_own) ?: strcmp (a->name, b->name);
}

void
hl_programs_find (HlProfile *profile)
{
  g_autoptr (GHashTable) by_file = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);
  g_autoptr (GList) all = NULL;

  if (profile->commands[0] != NULL && profile->commands[1] != NULL)
    complete_parts (profile);
  for (guint32 i = 0; i < profile->n_parts; i++)
    add_program (by_file, profile->parts[i].executable);
  for (guint32 i = 0; i < profile->n_threads; i++)
    add_program (by_file, profile->threads[i].executable);
  if (g_hash_table_size (by_file) == 0)
    return;

  all = g_list_sort (g_hash_table_get_values (by_file), compare_programs);
  profile->programs = g_new (HlProfiledProgram, g_hash_table_size (by_file));
  for (const GList *each = all; each != NULL; each = each->next)
    if (g_hash_table_add (names, (gpointer)((HlProfiledProgram *)each->data)->name))
      profile->programs[profile->n_programs++] = *(HlProfiledProgram *)each->data;
  profile->programs_by_file = g_steal_pointer (&by_file);
}

const HlProfiledProgram *
hl_programs_get (const HlProfile *profile, const char *executable)
{
  return executable != NULL && profile->programs_by_file != NULL
             ? g_hash_table_lookup (profile->programs_by_file, executable)
             : NULL;
}

gboolean
hl_programs_has_tools (const HlProfile *profile)
{
  return hl_profile_has (profile, HL_HAS_LAUNCHER) && profile->n_programs > 1
         && profile->programs[0].is_own && !profile->programs[profile->n_programs - 1].is_own;
}
