#include "record/hl-profiler.h"

#include <glib/gi18n.h>

#include "base/hl-child.h"
#include "base/hl-path-kinds.h"
#include "binary/hl-elf-search.h"
#include "hl-config.h"

#define QUESTION_LIMIT_MS 10000

#define DECLARE_PROFILER(name) extern const HlProfiler hl_##name##_profiler;
#define LIST_PROFILER(name) &hl_##name##_profiler,

HL_FOR_EACH_OF_PROFILERS (DECLARE_PROFILER)

const HlProfiler *const hl_profilers[] = { HL_FOR_EACH_OF_PROFILERS (LIST_PROFILER) NULL };

const HlProfiler *
hl_profiler_find (const char *name)
{
  const HlProfiler *const *each = hl_profilers;

  while (*each != NULL && !g_str_equal ((*each)->name, name))
    each++;
  return *each;
}

HlFit
hl_profiler_get_fit (const HlProfiler *self, const HlRecordPlan *plan, const HlProgram *program)
{
  return plan->pid == 0 || (self->options & HL_RECORD_ATTACH) != 0 ? self->fit (self, program)
                                                                   : HL_FIT_NONE;
}

const HlProfiler *
hl_profiler_pick (const HlRecordPlan *plan, const HlProgram *program, HlRecordOptions wanted)
{
  const HlProfiler *best = NULL;
  int best_rank = -1;

  for (const HlProfiler *const *each = hl_profilers; *each != NULL; each++)
    {
      HlFit fit = hl_profiler_get_fit (*each, plan, program);
      /* Where none is the best, a runtime's is the least likely. */
      int rank = fit == HL_FIT_NONE
                     ? 0
                     : 4 * (((*each)->options & wanted) == wanted)
                           + (fit == HL_FIT_BEST ? 3 : 1 + ((*each)->runtime == NULL));

      if (rank > best_rank)
        {
          best = *each;
          best_rank = rank;
        }
    }
  return best;
}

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

  if (!hl_child_run (command, "", QUESTION_LIMIT_MS, &output, &messages, &succeeded, NULL, NULL)
      || !succeeded)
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
  g_autofree char *debug_file = NULL;
  g_autofree char *warning = NULL;

  if (elf == NULL || hl_elf_has_debug_info (elf))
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
