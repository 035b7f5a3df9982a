#include "record/hl-program.h"

#include <unistd.h>

#include "base/hl-file.h"
#include "base/hl-text.h"
#include "binary/hl-elf.h"
#include "record/hl-processes.h"
#include "record/hl-profiler.h"

#define BUILD_TOOLS "g?make|ninja|cargo|cmake|ctest|just"
#define WRAPPERS "(ba|da|z|k|fi)?sh|env|time|timeout|nice|nohup|taskset|xargs|stdbuf"

gboolean
hl_program_name_matches (const char *pattern, const char *name)
{
  g_autofree char *whole = pattern != NULL ? g_strdup_printf ("^(%s)$", pattern) : NULL;

  return whole != NULL && name != NULL && g_regex_match_simple (whole, name, G_REGEX_RAW, 0);
}

const HlRuntime *
hl_program_find_runtime (const char *path)
{
  const char *name = hl_path_get_base (path);

  for (const HlProfiler *const *each = hl_profilers; *each != NULL; each++)
    if ((*each)->runtime != NULL
        && (hl_program_name_matches ((*each)->runtime->sources, name)
            || hl_program_name_matches ((*each)->runtime->archives, name)))
      return (*each)->runtime;
  return NULL;
}

/* The name of the program in a file's "#!" line; NULL if it has none. */
static char *
read_interpreter (const char *path)
{
  char head[256] = "";
  guint64 size;
  gint64 modified;
  int fd = path != NULL ? hl_file_open_regular (path, &size, &modified, NULL) : -1;
  gboolean has_line
      = fd >= 0 && read (fd, head, sizeof head - 1) > 2 && g_str_has_prefix (head, "#!");
  char *rest = head + 2;

  if (fd >= 0)
    close (fd);
  head[strcspn (head, "\r\n")] = '\0';
  for (const char *word; has_line && (word = strtok_r (rest, " \t", &rest)) != NULL;)
    if (*word != '-' && strchr (word, '=') == NULL && !g_str_equal (hl_path_get_base (word), "env"))
      return g_strdup (hl_path_get_base (word));
  return NULL;
}

/* On the PATH that the program will have. */
static char *
find_path (const HlRecordPlan *plan, const char *word)
{
  g_auto (GStrv) environment = hl_record_plan_list_environment (plan);
  g_auto (GStrv) folders = g_strsplit (g_environ_getenv (environment, "PATH") ?: "", ":", -1);

  if (strchr (word, '/') != NULL)
    return hl_record_plan_resolve (plan, word);
  for (char **folder = folders; *folder != NULL; folder++)
    {
      g_autofree char *given = g_build_filename (*folder, word, NULL);
      g_autofree char *path = hl_record_plan_resolve (plan, given);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR)
          && g_file_test (path, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer (&path);
    }
  return NULL;
}

/* A script that cannot run by itself gets its interpreter. */
static char **
list_words (const HlRecordPlan *plan)
{
  const HlRuntime *runtime = hl_program_find_runtime (plan->command[0]);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autofree char *file = hl_record_plan_resolve (plan, plan->command[0]);
  g_autofree char *found = find_path (plan, plan->command[0]);
  g_autofree char *interpreter = read_interpreter (found);

  if (runtime != NULL && plan->pid == 0
      && (interpreter == NULL || !g_file_test (found, G_FILE_TEST_IS_EXECUTABLE)))
    {
      g_auto (GStrv) before = runtime->list_interpreter (file);

      g_strv_builder_addv (words, (const char **)before);
    }
  g_strv_builder_addv (words, (const char **)plan->command);
  return g_strv_builder_end (words);
}

static guint
skip_settings (char **words)
{
  guint first = 1;

  if (!g_str_equal (hl_path_get_base (words[0]), "env"))
    return 0;
  while (words[first] != NULL && *words[first] != '-' && strchr (words[first], '=') != NULL)
    first++;
  return words[first] != NULL && *words[first] != '-' ? first : 0;
}

/* The name goes first: a version manager's `python3` is a shell script. */
static HlProgramKind
classify (HlProgram *self, const char *name)
{
  g_autofree char *interpreter = read_interpreter (self->path);
  g_autoptr (HlElf) elf = self->path != NULL ? hl_elf_open (self->path) : NULL;

  for (const HlProfiler *const *each = hl_profilers; *each != NULL; each++)
    {
      if ((self->runtime = (*each)->runtime) == NULL)
        continue;
      if (hl_program_name_matches (self->runtime->interpreters, name))
        return HL_PROGRAM_INTERPRETER;
      if (hl_program_name_matches (self->runtime->tools, name))
        return HL_PROGRAM_RUNTIME_TOOL;
      /* Meson is written in Python, and its tests are not. */
      if (hl_program_name_matches (self->runtime->interpreters, interpreter)
          && !g_str_equal (name, "meson"))
        return HL_PROGRAM_SCRIPT;
    }
  self->runtime = NULL;
  if (hl_program_name_matches (BUILD_TOOLS "|meson", name))
    return HL_PROGRAM_BUILD_TOOL;
  if (interpreter != NULL || hl_program_name_matches (WRAPPERS, name))
    return HL_PROGRAM_WRAPPER;
  if (elf == NULL)
    return HL_PROGRAM_UNKNOWN;
  return hl_elf_find_section (elf, ".go.buildinfo", NULL) != NULL
                 || hl_elf_find_section (elf, ".gopclntab", NULL) != NULL
             ? HL_PROGRAM_GO
             : HL_PROGRAM_NATIVE;
}

static char *
find_script (const HlProgram *self, const HlRecordPlan *plan)
{
  if (self->kind == HL_PROGRAM_SCRIPT)
    return g_strdup (self->path);
  for (char **word = self->words + self->first;
       self->kind == HL_PROGRAM_INTERPRETER && *word != NULL; word++)
    if (hl_program_find_runtime (*word) == self->runtime)
      return hl_record_plan_resolve (plan, *word);
  return NULL;
}

HlProgram *
hl_program_new (const HlRecordPlan *plan)
{
  HlProgram *self = g_new0 (HlProgram, 1);
  g_autofree char *program = NULL;

  self->words = list_words (plan);
  self->first = skip_settings (self->words);
  self->path = plan->pid != 0 ? hl_process_read_link (plan->pid, "exe")
                              : find_path (plan, self->words[self->first]);
  program = g_strdup (plan->pid != 0 && self->path != NULL ? self->path : self->words[self->first]);
  if (g_str_has_suffix (program, HL_DELETED_SUFFIX))
    program[strlen (program) - strlen (HL_DELETED_SUFFIX)] = '\0';
  self->kind = classify (self, hl_path_get_base (program));
  self->script = find_script (self, plan);
  self->name = g_filename_display_basename (self->script ?: program);
  return self;
}

void
hl_program_free (HlProgram *self)
{
  g_strfreev (self->words);
  g_free (self->path);
  g_free (self->script);
  g_free (self->name);
  g_free (self);
}
