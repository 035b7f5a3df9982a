/* The text of a source file or listing, by line. */

#pragma once

#include "base/hl-types.h"

/* Lines of valid UTF-8. Only a line feed ends a line, as for the compiler that numbered them. */
typedef struct
{
  GString *text;    /* the lines, each ended by a NUL */
  GArray *starts;   /* guint32 */
  char *path;       /* of the file, without links; NULL if there is none */
  char *original;   /* if this is a copy, and the file has changed since; else NULL */
  gboolean is_copy; /* kept with a profile, so the file at its path may have other text */
  gint64 modified;  /* of the file, in seconds */
} HlSourceText;

HlSourceText *hl_source_text_new (void);
void hl_source_text_free (HlSourceText *self);

void hl_source_text_append (HlSourceText *self, const char *line);
void hl_source_text_append_lines (HlSourceText *self, const char *text);
/* Its lines, each with a line feed. */
char *hl_source_text_join (const HlSourceText *self);

static inline guint32
hl_source_text_count_lines (const HlSourceText *self)
{
  return self->starts->len;
}

/* INDEX counts from 0. */
static inline const char *
hl_source_text_get_line (const HlSourceText *self, guint32 index)
{
  return self->text->str + g_array_index (self->starts, guint32, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlSourceText, hl_source_text_free)
