/* Reads the remarks of compilers from the output of a build. */

#pragma once

#include <gio/gio.h>

#include "base/hl-string-table.h"
#include "profile/hl-remark.h"

/* A source file as the log names it. */
typedef struct
{
  char *path;      /* without "." and ".."; so if it is relative, only the end of the whole one */
  char *guess;     /* of a relative one: where it is from the folder last entered; may be NULL */
  GArray *remarks; /* HlRemark, by line and then by kind; no two are alike */
} HlRemarkedFile;

typedef struct
{
  GPtrArray *files; /* HlRemarkedFile */
  char *damage;     /* why it was read only in part; else NULL */

  /*< private >*/
  HlStringTable *texts;
} HlBuildLog;

/* Any text is a log, though maybe one without files. */
HlBuildLog *hl_build_log_read (const char *path, GCancellable *cancellable, GError **error);
void hl_build_log_free (HlBuildLog *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlBuildLog, hl_build_log_free)
