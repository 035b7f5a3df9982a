/* What Heatline saw of a run that it recorded, and the profiler's files do not tell. It is one line
 * of text: the second of a text file, the last of a binary one, or a member of an archive that
 * comes before the run's files. */

#pragma once

#include "formats/input/hl-input.h"

typedef struct
{
  guint32 number;  /* among the runs of its recording, from 1 */
  char *command;   /* NULL if the profiler's files name it */
  int exit_status; /* as a shell gives it */
  int signal;      /* that ended the program; else 0 */
  gboolean was_stopped;
  gboolean has_launcher;            /* see HL_HAS_LAUNCHER */
  gboolean met_unknown_instruction; /* which Valgrind cannot run */
  char **unfinished;                /* processes that ran on after the recording; may be NULL */
  char **lost;                      /* those that ended without all their costs; may be NULL */
} HlRunNotes;

/* With its line end. */
char *hl_run_notes_format (const HlRunNotes *self);
/* NULL if INPUT, of which nothing is consumed, has none. */
HlRunNotes *hl_run_notes_peek (HlInput *input);
void hl_run_notes_clear (HlRunNotes *self);
void hl_run_notes_free (HlRunNotes *self);

/* Sentences on what casts doubt on the run. */
char **hl_run_notes_describe (const HlRunNotes *self);
/* Warns of that, in the name of the file NAME. */
void hl_run_notes_warn (const HlRunNotes *self, const char *name, HlBuilder *builder);
/* Makes the parts from FIRST_PART on those of the run. */
void hl_run_notes_mark_parts (const HlRunNotes *self, HlBuilder *builder, guint32 first_part);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlRunNotes, hl_run_notes_free)
