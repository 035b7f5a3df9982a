#include <errno.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <stdlib.h>

#include "base/hl-error.h"
#include "base/hl-locale.h"
#include "base/hl-memory.h"
#include "cli/hl-cli-export.h"
#include "cli/hl-cli-options.h"
#include "cli/hl-nearest.h"
#include "hl-config.h"

#define EXIT_USAGE 2

#define DECLARE_COMMAND(name) extern const HlCliCommand hl_cli_##name##_command;
#define LIST_COMMAND(name) &hl_cli_##name##_command,

HL_FOR_EACH_OF_COMMANDS (DECLARE_COMMAND)

static const HlCliCommand *const commands[] = { HL_FOR_EACH_OF_COMMANDS (LIST_COMMAND) };

static void
print_help (FILE *stream)
{
  g_autofree char *formats = hl_formats_list_titles ();

  fprintf (stream, "%s\n  heatline-cli %s\n\n%s\n", _ ("Usage:"), _ ("COMMAND [OPTION…] FILE…"),
           _ ("Commands:"));
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stream, "  %-14s%s\n", commands[i]->name, _ (commands[i]->summary));
  fprintf (
      stream, "\n%s\n%s\n\n",
      _ ("Several files make one profile. “-” is standard input, and compressed files and archives "
         "are unpacked."),
      _ ("“heatline-cli COMMAND --help” lists a command’s options, and --version the version."));
  fprintf (stream, _ ("Formats: %s\n"), formats);
}

static const HlCliCommand *
find_command (const char *name, GError **error)
{
  g_autoptr (HlNearest) nearest = hl_nearest_new (name);

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      if (g_str_equal (commands[i]->name, name))
        return commands[i];
      hl_nearest_offer (nearest, commands[i]->name);
    }
  hl_nearest_fail (nearest, _ ("there is no command “%s”"), error);
  return NULL;
}

/* ARGUMENTS start with the command's name. */
static gboolean
run_command (HlCli *cli, const HlCliCommand *command, char ***arguments, GError **error)
{
  gboolean runs_program = (command->flags & HL_CLI_RUNS_PROGRAM) != 0;
  g_autoptr (GOptionContext) context
      = g_option_context_new (runs_program ? _ ("-- PROGRAM [ARG…]") : _ ("FILE…"));
  g_autofree char *usage = g_strconcat ("heatline-cli ", command->name, NULL);
  g_auto (GStrv) paths = NULL;
  const GOptionEntry files[]
      = { { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths }, { 0 } };
  g_autoptr (GError) cause = NULL;

  g_option_context_set_summary (context, _ (command->summary));
  if (command->options != NULL)
    g_option_context_add_main_entries (context, command->options, GETTEXT_PACKAGE);
  if (command == &hl_cli_export_command
      && !hl_cli_export_choose (context, *arguments, &usage, error))
    return FALSE;
  if (!runs_program)
    hl_cli_options_add (context, cli, command->flags);
  g_option_context_set_strict_posix (context, runs_program);
  g_option_context_add_main_entries (context, files, NULL);
  g_set_prgname (usage);

  if (!g_option_context_parse_strv (context, arguments, &cause))
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE, cause->message);
      return FALSE;
    }
  if (runs_program)
    {
      cli->program = paths;
      return command->run (cli, error);
    }
  if (paths == NULL)
    {
      g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("name the files to read; see “%s --help”"),
                   usage);
      return FALSE;
    }

  return hl_cli_options_check (cli, command->flags, error)
         && (command->check == NULL || command->check (cli, error))
         && hl_cli_options_read (cli, paths, error) && command->run (cli, error);
}

static gboolean
run (HlCli *cli, char **argv, GError **error)
{
  g_auto (GStrv) arguments = g_strdupv (argv + 1);
  const HlCliCommand *command;

  if (g_str_equal (argv[1], "--help") || g_str_equal (argv[1], "-h")
      || g_str_equal (argv[1], "help"))
    print_help (stdout);
  else if (g_str_equal (argv[1], "--version"))
    printf ("heatline-cli %s\n", HL_VERSION);
  else if ((command = find_command (argv[1], error)) == NULL
           || !run_command (cli, command, &arguments, error))
    return FALSE;

  if (fflush (stdout) == 0 && !ferror (stdout))
    return TRUE;
  g_set_error (error, HL_ERROR, HL_ERROR_OUTPUT, _ ("Cannot write the output: %s"),
               g_strerror (errno));
  return FALSE;
}

int
main (int argc, char **argv)
{
  HlCli cli = { .view_options = HL_VIEW_OPTIONS_INIT };
  g_autoptr (GError) error = NULL;

  hl_memory_init ();
  hl_locale_init ();
  /* A limit on file size should be an error that leaves no temporary file behind. */
  signal (SIGXFSZ, SIG_IGN);

  if (argc < 2)
    {
      print_help (stderr);
      return EXIT_USAGE;
    }

  if (!run (&cli, argv, &error))
    {
      hl_cli_print_error (error->message);
      cli.exit_status
          = g_error_matches (error, HL_ERROR, HL_ERROR_USAGE) ? EXIT_USAGE : EXIT_FAILURE;
    }
  hl_cli_options_clear (&cli);
  return cli.exit_status;
}
