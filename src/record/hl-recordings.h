/* The files of finished recordings, and the folder in which the window keeps them. */

#pragma once

#include <gio/gio.h>

/* Among a recording's kept files; see hl_keeper_get_path (). */
#define HL_KEPT_PLAN "heatline-plan"
#define HL_KEPT_BUILD_LOG "heatline-build.log"
/* Of what a recording that still runs has so far. */
#define HL_SNAPSHOT_SUFFIX ".so-far"

char *hl_recordings_get_folder (void);
/* A new name there, such as "logs-3.callgrind", which no other recording has or will get. */
char *hl_recordings_reserve (const char *program, const char *extension, GError **error);
/* Gives up a reserved name that got no recording. */
void hl_recordings_release (const char *path);

/* Whether PATH is a pipe or a device, beside which nothing can be kept. */
gboolean hl_recordings_is_stream (const char *path);
/* Copies a recording with its kept files, which replace those of any that was there. It blocks. */
gboolean hl_recordings_save (const char *path, const char *destination, GError **error);
/* The same for one that is needed no more where it is, on the same file system. */
gboolean hl_recordings_move (const char *path, const char *destination, GError **error);
/* Moves a recording and its kept files to the trash. Where there is none, nothing is deleted. */
gboolean hl_recordings_trash (const char *path, GError **error);
