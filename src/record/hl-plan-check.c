#include "record/hl-plan-check.h"

#include <glib/gi18n.h>
#include <unistd.h>

#include "base/hl-error.h"
#include "base/hl-output.h"
#include "base/hl-strv.h"
#include "record/hl-processes.h"
#include "record/hl-profiler.h"

static char *
check_process (const HlRecordPlan *plan, const HlProgram *program)
{
  g_autoptr (HlProcess) process = hl_process_read (plan->pid);

  if (process == NULL || process->start != plan->process_start)
    return g_strdup_printf (_ ("Process %d has ended."), plan->pid);
  if (program->path == NULL)
    return g_strdup_printf (_ ("Process %d is not one of yours, so it cannot be recorded."),
                            plan->pid);
  return NULL;
}

static char *
check_program (const HlRecordPlan *plan, const HlProgram *program)
{
  g_autofree char *name = g_filename_display_name (program->words[program->first]);

  if (program->path == NULL)
    return g_strdup_printf (_ ("There is no program %s on the PATH. Give its path, such as ./%s"),
                            name, name);
  if (!g_file_test (program->path, G_FILE_TEST_IS_REGULAR))
    return g_strdup_printf (_ ("There is no program %s. Build it, or choose another."), name);
  if (!g_file_test (program->path, G_FILE_TEST_IS_EXECUTABLE))
    return g_strdup_printf (
        _ ("%s is not executable. Choose the built program, or give this file the permission."),
        name);
  if (hl_program_find_runtime (plan->command[0]) != NULL && program->script != NULL
      && !g_file_test (program->script, G_FILE_TEST_EXISTS))
    return g_strdup_printf (_ ("There is no program %s. Build it, or choose another."),
                            program->name);
  return NULL;
}

static char *
check_streams (const HlRecordPlan *plan, const HlProgram *program)
{
  g_autofree char *input = hl_record_plan_resolve (plan, plan->input);
  g_autofree char *printed = hl_record_plan_resolve (plan, plan->printed);
  g_autofree char *input_name = g_filename_display_name (plan->input ?: "");
  g_autofree char *printed_name = g_filename_display_name (plan->printed ?: "");

  if (input != NULL && (access (input, R_OK) != 0 || g_file_test (input, G_FILE_TEST_IS_DIR)))
    return g_strdup_printf (_ ("The input file %s cannot be read."), input_name);
  if (printed != NULL && g_file_test (printed, G_FILE_TEST_IS_REGULAR)
      && (hl_output_is_among (printed, HL_STRV (input))
          || hl_output_is_among (printed, HL_STRV (program->path, program->script))))
    return g_strdup_printf (_ ("The program’s output cannot go to %s, which it needs to run."),
                            printed_name);
  return NULL;
}

static char *
find_obstacle (const HlRecordPlan *plan, const HlProgram *program, gboolean is_built)
{
  const HlProfiler *profiler = plan->profiler;
  g_autofree char *folder = g_filename_display_name (plan->folder ?: "");
  g_autofree char *missing = NULL;

  if (g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS))
    return g_strdup (_ ("A Flatpak cannot run your programs. Run the command in a terminal, and "
                        "open the file that it writes."));
  if (plan->pid == 0 && plan->folder != NULL && !g_file_test (plan->folder, G_FILE_TEST_IS_DIR))
    return g_strdup_printf (_ ("There is no folder %s."), folder);

  missing = profiler->find_missing != NULL ? profiler->find_missing (plan, program) : NULL;
  if (plan->pid != 0)
    return check_process (plan, program) ?: g_steal_pointer (&missing);
  if (missing != NULL || (plan->build != NULL && !is_built))
    return g_steal_pointer (&missing);
  return check_program (plan, program) ?: check_streams (plan, program);
}

gboolean
hl_plan_check (const HlRecordPlan *plan,
               const HlProgram *program,
               gboolean is_built,
               GError **error)
{
  g_autofree char *obstacle = find_obstacle (plan, program, is_built);

  if (obstacle != NULL)
    g_set_error_literal (error, HL_ERROR, HL_ERROR_TOOL, obstacle);
  return obstacle == NULL;
}

char **
hl_plan_list_warnings (const HlRecordPlan *plan, const HlProgram *program)
{
  g_autoptr (GStrvBuilder) warnings = g_strv_builder_new ();

  if (plan->profiler->warn != NULL)
    plan->profiler->warn (plan, program, warnings);
  return g_strv_builder_end (warnings);
}
