#pragma once

#include "formats/hl-reader.h"

/* Called on the reading thread. FRACTION is negative when the size is unknown. */
typedef void (*HlProgressFunc) (double fraction, gpointer data);

/* Reads exactly PATHS into one profile. Everything else may be NULL. */
HlProfile *hl_formats_read (const char *const *paths,
                            const HlReadOptions *options,
                            HlProgressFunc progress,
                            gpointer progress_data,
                            GCancellable *cancellable,
                            GError **error);

typedef enum
{
  HL_FILE_UNKNOWN, /* also what cannot be opened: reading it gives the reason */
  HL_FILE_EMPTY,
  HL_FILE_PROFILE,
  HL_FILE_SYMBOLS,
  HL_FILE_CLASSES, /* a jar, a class file or a directory of classes */
  HL_FILE_DIRECTORY,
} HlFileKind;

/* Looks at the start of a file. For a profile, READER (which may be NULL) is set to its reader's
 * type: files with the same one can make one profile. */
HlFileKind hl_formats_classify (const char *path, GType *reader);

/* PATHS and the files recorded with them, each once, in reading order. An empty file is left out if
 * it has siblings. */
char **hl_formats_add_siblings (const char *const *paths);

/* The translated name of a reader's format, and those of all formats as a list. */
const char *hl_formats_get_title (GType reader);
char *hl_formats_list_titles (void);
