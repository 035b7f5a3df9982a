/* Tells what kind a file is, and reads files of any format into a profile. */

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
  HL_FILE_SIDE, /* a file or folder that some reader takes beside a profile */
  HL_FILE_DIRECTORY,
} HlFileKind;

/* Looks at the start of a file. For a profile or a side file, READER (which may be NULL) is set to
 * its reader's type. Profiles with the same one can be read as one. */
HlFileKind hl_formats_classify (const char *path, GType *reader);

/* The profiled command, if the start of the file names it; otherwise NULL. */
char *hl_formats_peek_command (const char *path);
/* Whether PATH looks like another file of the run in OTHERS: of their format, and named like one
 * of them but for its numbers. */
gboolean hl_formats_belongs_with (const char *path, const char *const *others);

/* PATHS and the files recorded with them, each once, in reading order. An empty file is left out if
 * it has siblings. */
char **hl_formats_add_siblings (const char *const *paths);

/* NULL if READER takes no side files. */
const HlSideKind *hl_formats_get_side_kind (GType reader);
/* Those of all readers, ending with NULL. */
const HlSideKind *const *hl_formats_list_side_kinds (void);

/* The translated names of all formats, as a list. */
char *hl_formats_list_titles (void);
/* Those of all readers that have one (HlReaderClass), by language. */
GPtrArray *hl_formats_list_examples (void);

/* The file that stands for FOLDER, if that is one profile; otherwise NULL. */
char *hl_formats_find_head (const char *folder);
