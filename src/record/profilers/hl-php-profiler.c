/* Xdebug's profiler, switched on in each PHP process by hooks/php.ini. */

#include <glib/gi18n.h>

#include "base/hl-strv.h"
#include "record/hl-profiler.h"

#define HOOKS "php"

static char **
list_interpreter (const char *script)
{
  return g_strdupv ((char **)HL_STRV ("php"));
}

static const HlRuntime runtime = {
  .interpreters = "php[0-9.]*",
  .sources = ".*\\.php",
  .archives = ".*\\.phar",
  .list_interpreter = list_interpreter,
};

/* FALSE also if there is no PHP to ask. The program's own is asked only if it is one by name. */
static gboolean
lacks_extension (const HlProgram *program, const char *name)
{
  const char *php
      = program->kind == HL_PROGRAM_INTERPRETER && program->path != NULL ? program->path : "php";
  g_autofree char *extensions = hl_profiler_ask (HL_STRV (php, "-m"));

  return extensions != NULL && strstr (extensions, name) == NULL;
}

static char *
find_missing (const HlRecordPlan *plan, const HlProgram *program)
{
  gboolean loads_it = FALSE;

  for (char **word = program->words; *word != NULL; word++)
    loads_it |= strstr (*word, "zend_extension") != NULL || g_str_equal (*word, "-c");
  if (!loads_it && lacks_extension (program, "Xdebug"))
    return g_strdup (_ ("PHP has no Xdebug. Install the package php-xdebug."));
  return hl_profiler_require_interpreter (
      program, _ ("PHP is not installed. Install the packages php-cli and php-xdebug."));
}

static void
warn (const HlRecordPlan *plan, const HlProgram *program, GStrvBuilder *warnings)
{
  if (lacks_extension (program, "pcntl"))
    g_strv_builder_add (warnings,
                        _ ("PHP has no pcntl extension, so stopping the program will lose "
                           "the calls that have not returned."));
}

/* An empty entry among the folders of settings stands for PHP's usual one. */
static void
make_command (HlCommand *command)
{
  g_autofree char *folders
      = g_strconcat (g_environ_getenv (command->environment, "PHP_INI_SCAN_DIR") ?: "", ":",
                     command->folder, "/" HOOKS, NULL);

  hl_command_set (command, "XDEBUG_MODE", "profile", NULL);
  if (command->folder == NULL)
    hl_command_set (command, "XDEBUG_CONFIG", "output_dir=.", NULL);
  else
    {
      hl_command_set (command, "HEATLINE_FOLDER", command->folder, NULL);
      hl_command_set (command, "PHP_INI_SCAN_DIR", folders, NULL);
    }
}

static char *
explain (const HlRun *run)
{
  return g_strdup (_ ("No PHP with Xdebug 3 ran to its end, so nothing was recorded."));
}

const HlProfiler hl_php_profiler = {
  .name = "php",
  .title = N_ ("PHP, with _Xdebug"),
  .summary = N_ ("Counts and times every call. The program runs several times slower."),
  .runtime = &runtime,
  .fit = hl_profiler_fit_runtime,
  .find_missing = find_missing,
  .warn = warn,
  .make_command = make_command,
  .hooks = HOOKS,
  .needs_exit = TRUE,
  .files = "cachegrind.out.*",
  .explain = explain,
};
