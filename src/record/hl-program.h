/* What kind of program a plan runs, which decides the profilers that suit it. */

#pragma once

#include "record/hl-record-plan.h"

typedef enum
{
  HL_PROGRAM_UNKNOWN, /* it is not there, perhaps because it has yet to be built */
  HL_PROGRAM_NATIVE,
  HL_PROGRAM_GO,
  HL_PROGRAM_INTERPRETER,  /* of a runtime */
  HL_PROGRAM_SCRIPT,       /* a file that its first line gives to such an interpreter */
  HL_PROGRAM_RUNTIME_TOOL, /* it starts a runtime's programs, as mvn does */
  HL_PROGRAM_BUILD_TOOL,   /* it runs compilers, and perhaps then programs of any kind */
  HL_PROGRAM_WRAPPER,      /* any other that is there to run programs: a shell script, `timeout` */
} HlProgramKind;

/* A language with a profiler of its own. The patterns are regular expressions for whole names. */
typedef struct
{
  const char *interpreters;
  const char *tools; /* may be NULL */
  const char *sources;
  const char *archives; /* what it runs besides sources; may be NULL */
  /* The words that come before the file SCRIPT to run it. */
  char **(*list_interpreter) (const char *script);
} HlRuntime;

typedef struct
{
  HlProgramKind kind;
  const HlRuntime *runtime; /* may be NULL */
  char **words;             /* the plan's command, with an interpreter if its file needs one */
  guint first;              /* the word that names the program, after any `env NAME=value` */
  char *path;               /* of that; NULL if it is not on the PATH */
  char *script;             /* the file that a runtime is to run; may be NULL */
  char *name;               /* for people, and for the recording's file */
} HlProgram;

HlProgram *hl_program_new (const HlRecordPlan *plan);
void hl_program_free (HlProgram *self);

/* Whether the whole of NAME matches the regular expression PATTERN, which may be NULL. */
gboolean hl_program_name_matches (const char *pattern, const char *name);
/* The runtime that runs files with a name like PATH's, or NULL. */
const HlRuntime *hl_program_find_runtime (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlProgram, hl_program_free)
