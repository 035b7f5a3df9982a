#include "model/record/hl-record-plan.h"

#include <glib/gi18n.h>
#include <unistd.h>

#include "base/hl-child.h"
#include "base/hl-error.h"
#include "base/hl-strv.h"
#include "binary/hl-elf-search.h"

/* Above this, the kernel lets a user sample not even their own programs. */
#define MOST_PARANOID 2
#define PROBE_LIMIT_MS 2000
#define STORED_PLAN "(^aay^ay^aaybbbb)"

HlRecordPlan *
hl_record_plan_copy (const HlRecordPlan *self)
{
  HlRecordPlan *copy = g_memdup2 (self, sizeof *self);

  copy->command = g_strdupv (self->command);
  copy->folder = g_strdup (self->folder);
  copy->environment = g_strdupv (self->environment);
  return copy;
}

void
hl_record_plan_free (HlRecordPlan *self)
{
  g_strfreev (self->command);
  g_free (self->folder);
  g_strfreev (self->environment);
  g_free (self);
}

HlRecordPlan *
hl_record_plan_load (GSettings *settings)
{
  g_autoptr (HlRecordPlan) self = g_new0 (HlRecordPlan, 1);

  g_settings_get (settings, "record-plan", STORED_PLAN, &self->command, &self->folder,
                  &self->environment, &self->is_sampled, &self->simulates_cache,
                  &self->simulates_branches, &self->has_waits);
  if (*self->folder == '\0')
    g_clear_pointer (&self->folder, g_free);
  return self->command[0] != NULL ? g_steal_pointer (&self) : NULL;
}

void
hl_record_plan_store (const HlRecordPlan *self, GSettings *settings)
{
  g_settings_set (settings, "record-plan", STORED_PLAN, self->command, self->folder ?: "",
                  self->environment ?: (char *[]){ NULL }, self->is_sampled, self->simulates_cache,
                  self->simulates_branches, self->has_waits);
}

const char *
hl_record_plan_get_tool (const HlRecordPlan *self)
{
  return self->is_sampled ? "perf" : "valgrind";
}

/* Copied stacks take a gigabyte a minute, and shrink tenfold. Not every perf is built with zstd. */
static gboolean
perf_can_compress (void)
{
  static int answer = -1;
  g_autoptr (GBytes) output = NULL;
  g_autoptr (GBytes) messages = NULL;

  if (answer < 0
      && hl_child_run (HL_STRV ("perf", "version", "--build-options"), "", PROBE_LIMIT_MS, &output,
                       &messages, NULL, NULL, NULL))
    answer = g_bytes_get_size (output) > 0
             && g_strstr_len (g_bytes_get_data (output, NULL), (gssize)g_bytes_get_size (output),
                              "zstd: [ on")
                    != NULL;
  return answer > 0;
}

/* Stacks are unwound from copies, since optimised code and most libraries have no frame pointers.
 */
static void
add_perf_options (const HlRecordPlan *self, const char *folder, GStrvBuilder *words)
{
  g_autofree char *output = g_build_filename (folder ?: "", "perf.data", NULL);

  g_strv_builder_add_many (words, "record", "--freq=997", "--call-graph=dwarf,32768", NULL);
  if (perf_can_compress ())
    g_strv_builder_add (words, "-z");
  if (self->has_waits)
    g_strv_builder_add (words, "--switch-events");
  if (folder != NULL)
    g_strv_builder_add_many (words, "-o", output, NULL);
}

/* Another tool's option in ~/.valgrindrc would stop Callgrind. A forked child starts with its
 * parent's counts, unless those are written first. */
static void
add_callgrind_options (const HlRecordPlan *self, const char *folder, GStrvBuilder *words)
{
  g_autoptr (GString) output = g_string_new (folder);

  g_string_replace (output, "%", "%%", 0);
  g_string_append (output, "/" HL_CALLGRIND_FILE_PREFIX "%p");
  g_strv_builder_add_many (words, "--tool=callgrind", "-q", "--command-line-only=yes",
                           "--dump-instr=yes", "--collect-jumps=yes", "--separate-threads=yes",
                           "--trace-children=yes", "--dump-before=fork", NULL);
  if (self->simulates_cache)
    g_strv_builder_add (words, "--cache-sim=yes");
  if (self->simulates_branches)
    g_strv_builder_add (words, "--branch-sim=yes");
  if (folder != NULL)
    g_strv_builder_add (words, g_string_prepend (output, "--callgrind-out-file=")->str);
}

char **
hl_record_plan_list_arguments (const HlRecordPlan *self, const char *folder)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  g_strv_builder_add (words, hl_record_plan_get_tool (self));
  (self->is_sampled ? add_perf_options : add_callgrind_options) (self, folder, words);
  g_strv_builder_add (words, "--");
  g_strv_builder_addv (words, (const char **)self->command);
  return g_strv_builder_end (words);
}

char **
hl_record_plan_list_environment (const HlRecordPlan *self)
{
  /* Both profilers would fetch debug information from the servers that it names. */
  char **environment = g_environ_unsetenv (g_get_environ (), "DEBUGINFOD_URLS");

  if (self->folder != NULL)
    environment = g_environ_setenv (environment, "PWD", self->folder, TRUE);
  for (char **setting = self->environment; setting != NULL && *setting != NULL; setting++)
    {
      g_auto (GStrv) parts = g_strsplit (*setting, "=", 2);

      environment = g_environ_setenv (environment, parts[0] ?: "",
                                      parts[0] != NULL && parts[1] != NULL ? parts[1] : "", TRUE);
    }
  return environment;
}

char *
hl_record_quote_words (const char *const *arguments)
{
  GString *text = g_string_new (NULL);

  for (; arguments != NULL && *arguments != NULL; arguments++)
    {
      const char *word = *arguments;
      gboolean is_plain
          = *word != '\0'
            && word[strspn (word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_")] == '\0';
      g_autofree char *quoted = is_plain ? NULL : g_shell_quote (word);

      g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", quoted ?: word);
    }
  return g_string_free (text, FALSE);
}

char *
hl_record_plan_format (const HlRecordPlan *self)
{
  g_auto (GStrv) arguments = hl_record_plan_list_arguments (self, NULL);
  g_autofree char *command = hl_record_quote_words ((const char *const *)arguments);
  g_autofree char *folder = hl_record_quote_words (HL_STRV (self->folder));
  g_autofree char *environment = hl_record_quote_words ((const char *const *)self->environment);
  g_autoptr (GString) text = g_string_new (NULL);

  if (*folder != '\0')
    g_string_append_printf (text, "cd %s && ", folder);
  if (*environment != '\0')
    g_string_append_printf (text, "env %s ", environment);
  return g_utf8_make_valid (g_string_append (text, command)->str, -1);
}

/* NULL if it is not on the PATH. */
static char *
find_program (const HlRecordPlan *self)
{
  g_autofree char *folder = g_canonicalize_filename (self->folder ?: ".", NULL);

  return strchr (self->command[0], '/') != NULL ? g_canonicalize_filename (self->command[0], folder)
                                                : g_find_program_in_path (self->command[0]);
}

gboolean
hl_record_plan_check (const HlRecordPlan *self, GError **error)
{
  g_autofree char *program = find_program (self);
  g_autofree char *tool = g_find_program_in_path (hl_record_plan_get_tool (self));
  g_autofree char *name = g_filename_display_name (self->command[0]);
  g_autofree char *message = NULL;

  if (g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS))
    message = g_strdup (_ ("A Flatpak cannot run your programs. Run the command in a terminal, and "
                           "open the file that it writes."));
  else if (self->folder != NULL && !g_file_test (self->folder, G_FILE_TEST_IS_DIR))
    message = g_strdup_printf (_ ("There is no folder %s."), self->folder);
  else if (program == NULL)
    message = g_strdup_printf (
        _ ("There is no program %s on the PATH. Give its path, such as ./%s"), name, name);
  else if (!g_file_test (program, G_FILE_TEST_IS_REGULAR))
    message = g_strdup_printf (_ ("There is no program %s. Build it, or choose another."), name);
  else if (!g_file_test (program, G_FILE_TEST_IS_EXECUTABLE))
    message = g_strdup_printf (
        _ ("%s is not executable. Choose the built program, or give this file the permission."),
        name);
  else if (tool == NULL && self->is_sampled)
    message = g_strdup (_ ("perf is not installed. Its package is called linux-perf on Debian, "
                           "linux-tools-generic on Ubuntu, and perf elsewhere."));
  else if (tool == NULL)
    message = g_strdup (_ ("Valgrind is not installed. Install the package valgrind."));

  if (message != NULL)
    g_set_error_literal (error, HL_ERROR, HL_ERROR_TOOL, message);
  return message == NULL;
}

char *
hl_record_plan_get_warning (const HlRecordPlan *self)
{
  g_autofree char *program = find_program (self);
  g_autoptr (HlElf) elf = program != NULL ? hl_elf_open (program) : NULL;
  g_autoptr (HlElfSearch) search = hl_elf_search_new (NULL);
  g_autofree char *debug_file = NULL;
  g_autofree char *name = NULL;

  if (elf == NULL || hl_elf_has_debug_info (elf))
    return NULL;
  debug_file = hl_elf_search_find_debug_file (search, elf, program, program);
  if (debug_file != NULL)
    return NULL;
  name = g_filename_display_basename (program);
  return g_strdup_printf (_ ("%s has no debug information, so it will show no source lines. Build "
                             "it with -g (in Cargo, debug = true), and do not strip it."),
                          name);
}

char *
hl_record_explain_perf_refusal (int paranoid)
{
  if (paranoid > MOST_PARANOID)
    return g_strdup_printf (
        _ ("This system lets only administrators use perf: kernel.perf_event_paranoid is %d. Have "
           "it set to 2, with “sysctl kernel.perf_event_paranoid=2”, or record with Callgrind."),
        paranoid);
  return g_strdup (_ ("perf recorded nothing, and its output says why. Containers often forbid it; "
                      "Callgrind needs no permission."));
}

int
hl_record_get_perf_paranoid (void)
{
  g_autofree char *text = NULL;

  return geteuid () != 0
                 && g_file_get_contents ("/proc/sys/kernel/perf_event_paranoid", &text, NULL, NULL)
             ? (int)g_ascii_strtoll (text, NULL, 10)
             : 0;
}
