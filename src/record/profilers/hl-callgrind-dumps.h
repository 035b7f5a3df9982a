/* Follows the processes that Callgrind runs by the files that they write into one folder, and makes
 * of those a profile that counts everything once.
 *
 * A forked child starts with the counts of all its parent's threads. So Callgrind is told to dump a
 * thread as it returns from fork and as it starts, and a child's first dump of each thread is left
 * out. An exec discards the counts, so Callgrind dumps before it. The new program numbers its dumps
 * from 1 again, so each is moved aside as soon as it is written. */

#pragma once

#include "formats/common/hl-run-notes.h"

/* The names of Callgrind's files, which go on with the id of their process. */
#define HL_CALLGRIND_DUMP_PREFIX "callgrind.out."
#define HL_CALLGRIND_LOG_PREFIX "log."

typedef struct _HlCallgrindDumps HlCallgrindDumps;

/* The options that this relies on. Ends with NULL. */
extern const char *const hl_callgrind_dump_options[];

HlCallgrindDumps *hl_callgrind_dumps_new (const char *folder, GError **error);
void hl_callgrind_dumps_free (HlCallgrindDumps *self);

/* The ids of the processes that still run. */
GArray *hl_callgrind_dumps_list_running (HlCallgrindDumps *self);
/* How many dumps there are so far. */
guint hl_callgrind_dumps_count (HlCallgrindDumps *self);
/* Leaves out the first N_OLD dumps, and all those of processes that are not among ZEROED. */
void hl_callgrind_dumps_forget (HlCallgrindDumps *self, guint n_old, const GArray *zeroed);

/* Says in NOTES whose counts are missing, and whether Valgrind gave up. */
void hl_callgrind_dumps_note (HlCallgrindDumps *self, HlRunNotes *notes);
/* What Valgrind said of the first process, beyond its usual lines. */
char *hl_callgrind_dumps_read_log (HlCallgrindDumps *self);
/* Writes nothing if no process has got to write its counts. IS_WHOLE is cleared if a dump was cut.
 */
gboolean hl_callgrind_dumps_write (HlCallgrindDumps *self,
                                   const char *path,
                                   gboolean *is_whole,
                                   GError **error);
