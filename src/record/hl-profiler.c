#include "record/hl-profiler.h"

#include <glib/gi18n.h>

#include "base/hl-child.h"
#include "base/hl-path-kinds.h"
#include "binary/hl-elf-search.h"
#include "binary/hl-go-table.h"

#define QUESTION_LIMIT_MS 10000

HlFit
hl_profiler_fit_runtime (const HlProfiler *self, const HlProgram *program)
{
  if (program->runtime == self->runtime)
    return HL_FIT_BEST;
  return program->kind == HL_PROGRAM_WRAPPER || program->kind == HL_PROGRAM_BUILD_TOOL
             ? HL_FIT_POSSIBLE
             : HL_FIT_NONE;
}

char *
hl_profiler_require (const char *tool, const char *advice)
{
  g_autofree char *path = g_find_program_in_path (tool);

  return path == NULL ? g_strdup (advice) : NULL;
}

char *
hl_profiler_require_interpreter (const HlProgram *program, const char *advice)
{
  return program->kind == HL_PROGRAM_INTERPRETER && program->path == NULL ? g_strdup (advice)
                                                                          : NULL;
}

char *
hl_profiler_ask (const char *const *command)
{
  g_autoptr (GBytes) output = NULL;
  g_autoptr (GBytes) messages = NULL;
  gboolean succeeded = FALSE;

  if (!hl_child_run (command, QUESTION_LIMIT_MS, &output, &messages, &succeeded) || !succeeded)
    return NULL;
  return g_strndup (g_bytes_get_data (output, NULL) ?: "", g_bytes_get_size (output));
}

void
hl_profiler_warn_of_debug_info (const HlProgram *program, GStrvBuilder *warnings)
{
  gboolean is_own = (program->kind == HL_PROGRAM_NATIVE || program->kind == HL_PROGRAM_GO)
                    && !hl_path_is_installed (program->path);
  g_autoptr (HlElf) elf = is_own ? hl_elf_open (program->path) : NULL;
  g_autoptr (HlElfSearch) search = hl_elf_search_new (NULL);
  g_autoptr (HlGoTable) go_table = elf != NULL ? hl_go_table_new (elf) : NULL;
  g_autofree char *debug_file = NULL;
  g_autofree char *warning = NULL;

  if (elf == NULL || hl_elf_has_debug_info (elf) || go_table != NULL)
    return;
  debug_file = hl_elf_search_find_debug_file (search, elf, program->path, program->path);
  if (debug_file != NULL)
    return;
  warning
      = g_strdup_printf (_ ("%s has no debug information, so it will show no source lines. Build "
                            "it with -g (in Cargo, debug = true), and do not strip it."),
                         program->name);
  g_strv_builder_add (warnings, warning);
}
