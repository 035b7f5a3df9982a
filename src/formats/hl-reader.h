/* The class that each format implements. */

#pragma once

#include "formats/input/hl-input.h"
#include "formats/common/hl-side-files.h"

/* What a profile is read with, besides its own files. Any list may be NULL. */
typedef struct
{
  char **side_files;     /* see hl_side_files_add () */
  char **formulas;       /* the user's derived events; see HlFormula */
  char **source_dirs;    /* where the scripts of a V8 profile may be, with their source maps */
  gboolean are_repeats;  /* each file is a run of its own */
  gboolean wants_stacks; /* also where sums are much quicker to read; see HL_HAS_UNREAD_STACKS */
  /* There is one file, and its stacks would only serve to find totals in the main event. */
  gboolean wants_only_totals;
} HlReadOptions;

/* One way to get a file of a format. */
typedef struct
{
  const char *languages;
  const char *command;
} HlRecordExample;

#define HL_TYPE_READER (hl_reader_get_type ())
G_DECLARE_DERIVABLE_TYPE (HlReader, hl_reader, HL, READER, GObject)

/* A family of formats. One instance reads all the files of one profile into one builder. */
struct _HlReaderClass
{
  GObjectClass parent_class;

  const char *format; /* for scripts; a reader may set another on its builder */
  const char *title;  /* marked with N_ () */

  /* Whether HEAD, the start of a file with any byte order mark removed, is of this family. It is
   * followed by a NUL. */
  gboolean (*recognize) (const char *head, gsize length);
  /* Reads one file. The caller finishes and frees INPUT. */
  gboolean (*read) (HlReader *self, HlInput *input, GError **error);

  /* The rest are optional. */

  HlRecordExample example; /* for the welcome page */
  const HlSideKind *side_kind;
  /* A profile may be a folder, and is then read from its file of this name. */
  const char *folder_head;
  /* Takes over what LATER read of the files that follow, with hl_builder_absorb (). A format that
   * has this is read on several cores. */
  void (*absorb) (HlReader *self, HlReader *later);
  /* Runs after the last file. */
  gboolean (*finish) (HlReader *self, GError **error);
  /* The profiled command, if HEAD names it. */
  char *(*peek_command) (const char *head, gsize length);
  /* Adds the existing files that were recorded together with PATH, which may be an empty file. */
  void (*find_siblings) (const char *path, GPtrArray *paths);
};

HlReader *hl_reader_new (GType type,
                         HlBuilder *builder,
                         const HlReadOptions *options,
                         GCancellable *cancellable);

HlBuilder *hl_reader_get_builder (HlReader *self);
const HlReadOptions *hl_reader_get_options (HlReader *self);
/* Where the file being read has its kept files, if it has any. FOLDER may be NULL, and is not
 * copied. */
void hl_reader_set_kept_folder (HlReader *self, const char *folder);
const char *hl_reader_get_kept_folder (HlReader *self);
/* Whether the recording tells that a signal ended the program of the file being read. */
void hl_reader_set_killed (HlReader *self, gboolean was_killed);
gboolean hl_reader_was_killed (HlReader *self);
/* The paths that were given for the side kind of its class. */
char **hl_reader_list_side_files (HlReader *self);
GCancellable *hl_reader_get_cancellable (HlReader *self);
