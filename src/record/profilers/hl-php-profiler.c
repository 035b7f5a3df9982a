/* Xdebug's profiler, switched on in each PHP process by hooks/php.ini. */

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/hl-output.h"
#include "base/hl-strv.h"
#include "record/hl-folder.h"
#include "record/hl-profiler.h"

#define HOOKS "vendor"
#define FILES "cachegrind.out.*"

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

/* HEAD without the calls of the hook, which come before all others. Its names are still defined,
 * since later records refer to them by number. NULL if it has none. */
static GString *
drop_hook_calls (const char *head, gsize *length)
{
  const char *command = strstr (head, "/" HOOKS "/heatline.php\n");
  const char *first = command != NULL ? strstr (command, "\nfl=") : NULL;
  const char *last = first != NULL ? strstr (first, " {main}\n") : NULL;
  const char *end = last != NULL ? strstr (last, "\n\n") : NULL;
  g_autofree char *calls = NULL;
  g_auto (GStrv) lines = NULL;
  GString *text;

  if (end == NULL)
    return NULL;
  *length = (gsize)(end - head);
  text = g_string_new_len (head, first - head);
  calls = g_strndup (first, (gsize)(end - first));
  lines = g_strsplit (calls, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    if (**line == 'f' && strchr (*line, ' ') != NULL)
      g_string_append_printf (text, "\nc%s", *line);
  return text;
}

/* Xdebug cannot be paused, so the start of each file is written over. */
static gboolean
gather (HlRun *run, GError **error)
{
  g_autoptr (GPtrArray) paths = hl_folder_list (run->folder, FILES);

  for (guint i = 0; i < paths->len; i++)
    {
      FILE *file = g_fopen (paths->pdata[i], "r+e");
      char head[4 * PATH_MAX] = "";
      g_autoptr (GString) text = NULL;
      gsize length = 0;

      if (file == NULL)
        continue;
      if (fread (head, 1, sizeof head - 1, file) > 0
          && (text = drop_hook_calls (head, &length)) != NULL && text->len <= length
          && fseek (file, 0, SEEK_SET) == 0)
        {
          while (text->len < length)
            g_string_append_c (text, '\n');
          fputs (text->str, file);
        }
      if (fclose (file) != 0)
        return hl_output_refuse (paths->pdata[i], g_strerror (errno), error);
    }
  return TRUE;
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
  .files = FILES,
  .gather = gather,
  .explain = explain,
};
