/* A program's command line and environment, as a profiler changes them. */

#pragma once

#include "record/hl-program.h"

typedef struct
{
  const HlRecordPlan *plan;
  const HlProgram *program;
  /* Where the profiler is to write. NULL asks for a command that people can type, which writes to
   * the profiler's usual place. */
  const char *folder;
  GPtrArray *before; /* the words that come before the program's */
  GPtrArray *words;  /* the program's; none if it runs already */
  char **environment;
  char **settings; /* what the plan and the profiler have added to that */
} HlCommand;

/* The command that records PLAN with its profiler. The arguments must outlive it. */
HlCommand *hl_command_new (const HlRecordPlan *plan, const HlProgram *program, const char *folder);
void hl_command_free (HlCommand *self);
char **hl_command_list_words (const HlCommand *self);

/* For profilers. */

void hl_command_add (HlCommand *self, const char *const *words);
void hl_command_add_printf (HlCommand *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Gives OPTIONS to the program's interpreter, which is INTERPRETER for a script. */
void hl_command_add_to_interpreter (HlCommand *self,
                                    const char *interpreter,
                                    const char *const *options);
/* With a SEPARATOR, any value that NAME has comes after the new one. */
void hl_command_set (HlCommand *self, const char *name, const char *value, const char *separator);

/* WORDS, which may be NULL, as they would be typed in a shell. */
char *hl_command_quote (const char *const *words);
/* All that has to be typed to record PLAN by hand. */
char *hl_command_format (const HlRecordPlan *plan, const HlProgram *program);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlCommand, hl_command_free)
