/* Parses one line of a Kuroko trace. */

#pragma once

#include <glib.h>

/* A line of a trace is a call site and a duration:
 *
 *   CALLER_FILE CALLER@ADDRESS CALL_LINE CALLEE_FILE CALLEE@ADDRESS START_LINE DURATION
 */

/* One end of a call. It points into the line: the file, a space, the name, and the address. */
typedef struct
{
  const char *text;
  gsize length;
  gsize file_length;
  gsize name_length;
  guint32 line; /* of the call for a caller, of the first instruction for a callee */
} HlKurokoFrame;

/* Takes the duration, in nanoseconds, off the end of LINE. What comes before it is the site. */
gboolean
hl_kuroko_split_duration (const char *line, gsize length, gsize *site_length, guint64 *duration);
gboolean
hl_kuroko_split_site (const char *site, gsize length, HlKurokoFrame *caller, HlKurokoFrame *callee);

static inline const char *
hl_kuroko_frame_get_name (const HlKurokoFrame *self)
{
  return self->text + self->file_length + 1;
}

/* The length of LINE without the white space at its end. */
static inline gsize
hl_kuroko_trim (const char *line, gsize length)
{
  while (length > 0 && g_ascii_isspace (line[length - 1]))
    length--;
  return length;
}
