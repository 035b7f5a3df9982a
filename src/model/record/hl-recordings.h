#pragma once

#include "model/record/hl-record-plan.h"

/* The files of recordings. Those that block say so. */

/* Where the window keeps them. */
char *hl_recordings_get_folder (void);
/* A new name there, such as "logs-3.callgrind", which no other recording has or will get. */
char *hl_recordings_reserve (const HlRecordPlan *plan, GError **error);
/* Gives up a reserved name that got no recording. */
void hl_recordings_release (const char *path);

/* Makes the one file OUTPUT of what a profiler wrote into the folder RAW. With EDITED, which is as
 * in hl_kept_files_add (), sources and binaries are kept beside it. It blocks. */
gboolean hl_recordings_collect (const char *raw, const char *output, char **edited, GError **error);

/* Copies a recording with its kept files. It blocks. */
gboolean hl_recordings_save (const char *path, const char *destination, GError **error);

/* The paths of the files in RAW, in the order of their numbers. */
GPtrArray *hl_recordings_list_raw (const char *raw);
