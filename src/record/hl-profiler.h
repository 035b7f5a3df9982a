/* The table of profilers. Each is one file in profilers/; see docs/adding-a-profiler.md. */

#pragma once

#include "record/hl-command.h"
#include "record/hl-run.h"

typedef enum
{
  HL_FIT_NONE,
  HL_FIT_POSSIBLE, /* it is offered */
  HL_FIT_BEST,     /* it is picked, unless an earlier one is */
} HlFit;

/* Where a recording of one run has its HlRunNotes. */
typedef enum
{
  HL_NOTES_IN_ARCHIVE, /* it is a zip archive of all the files */
  HL_NOTES_IN_COMMENT, /* it is the profiler's one text file, which takes "#" comments */
  HL_NOTES_AT_END,     /* it is the profiler's one binary file */
} HlNotesPlace;

/* The functions may block, and run on any thread. Those marked "?" may be NULL. */
struct _HlProfiler
{
  const char *name;    /* for --with, and for stored plans */
  const char *title;   /* marked with N_ () */
  const char *summary; /* likewise */
  HlRecordOptions options;

  /* What it suits. */

  const HlRuntime *runtime; /* the language that it is for; NULL for machine code */
  HlFit (*fit) (const HlProfiler *self, const HlProgram *program);
  /* ? What to install before it can record; NULL if nothing. */
  char *(*find_missing) (const HlRecordPlan *plan, const HlProgram *program);
  /* ? Adds a sentence for each thing that the recording will lack. */
  void (*warn) (const HlRecordPlan *plan, const HlProgram *program, GStrvBuilder *warnings);
  /* ? Changes PLAN so that a new recording is spared CAVEATS. FALSE if it cannot. */
  gboolean (*remedy) (HlRecordPlan *plan, HlCaveats caveats);

  /* Its command. */

  void (*make_command) (HlCommand *command);
  const char *hooks; /* the folder of hooks/hooks.gresource.xml that it needs; may be NULL */
  /* ? Makes the run's `state`, before the command starts. */
  gboolean (*begin) (HlRun *run, GError **error);
  GDestroyNotify free_state;

  /* How it stops. The program's processes get SIGTERM, and later SIGKILL. */

  gboolean is_parent;  /* it is a process of its own, which ends after the program */
  gboolean needs_exit; /* it writes nothing if the program is killed */
  /* ? Called when the program is sent SIGNAL. */
  void (*announce_signal) (HlRun *run, int signal);
  /* ? These have the costs so far written down, or forgotten. */
  gboolean (*dump) (HlRun *run, GError **error);
  gboolean (*zero) (HlRun *run, GError **error);

  /* How its files are gathered. */

  const char *files; /* a glob for those in the run's folder */
  HlNotesPlace notes_place;
  const char *extension;  /* of its one file, unless that is an archive */
  gboolean names_command; /* its files do, for a program that it has started */
  /* ? Makes those files of what it wrote. With `dump`, the program may still run. */
  gboolean (*gather) (HlRun *run, GError **error);
  /* ? Completes the run's notes, once the program has ended. */
  gboolean (*end) (HlRun *run, GError **error);
  /* Why nothing was recorded. */
  char *(*explain) (const HlRun *run);
};

/* Ends with NULL. */
extern const HlProfiler *const hl_profilers[];

/* NULL for an unknown name. */
const HlProfiler *hl_profiler_find (const char *name);
/* Its `fit`, unless PLAN attaches and it cannot. */
HlFit
hl_profiler_get_fit (const HlProfiler *self, const HlRecordPlan *plan, const HlProgram *program);
/* The one that suits PROGRAM best, of those that have the options WANTED if any has. */
const HlProfiler *
hl_profiler_pick (const HlRecordPlan *plan, const HlProgram *program, HlRecordOptions wanted);

/* For profilers. */

/* The `fit` of one that is for a runtime. */
HlFit hl_profiler_fit_runtime (const HlProfiler *self, const HlProgram *program);
/* A copy of ADVICE unless TOOL is on the PATH. */
char *hl_profiler_require (const char *tool, const char *advice);
/* A copy of ADVICE if PROGRAM is an interpreter that is not there. */
char *hl_profiler_require_interpreter (const HlProgram *program, const char *advice);
/* What a quick command prints; NULL if it fails. */
char *hl_profiler_ask (const char *const *command);
/* Warns if PROGRAM is machine code of the user's without debug information. */
void hl_profiler_warn_of_debug_info (const HlProgram *program, GStrvBuilder *warnings);
