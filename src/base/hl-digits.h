/* Writes numbers and short texts into a GString, for output of millions of lines, where printf ()
 * and GLib's appending would take most of the time. */

#pragma once

#include <glib.h>
#include <string.h>

#define HL_MAX_DIGITS 20

static inline guint
hl_count_digits (guint64 number, guint base)
{
  guint length = 1;

  for (; number >= base; number /= base)
    length++;
  return length;
}

/* These write no NUL, and give the end. */

G_ALWAYS_INLINE static inline char *
hl_put_digits (char *out, guint64 number, guint base, guint length)
{
  for (char *at = out + length; at > out; number /= base)
    *--at = "0123456789abcdef"[number % base];
  return out + length;
}

G_ALWAYS_INLINE static inline char *
hl_put_number (char *out, guint64 number, guint base)
{
  return hl_put_digits (out, number, base, hl_count_digits (number, base));
}

/* Where to write up to ROOM bytes at the end of STRING. */
static inline char *
hl_string_reserve (GString *string, gsize room)
{
  gsize length = string->len;

  if (G_UNLIKELY (length + room >= string->allocated_len))
    g_string_set_size (string, length + room)->len = length;
  return string->str + length;
}

static inline void
hl_string_commit (GString *string, char *end)
{
  *end = '\0';
  string->len = (gsize)(end - string->str);
}

G_ALWAYS_INLINE static inline void
hl_string_append (GString *string, const char *text, gsize length)
{
  hl_string_commit (string, mempcpy (hl_string_reserve (string, length), text, length));
}

G_ALWAYS_INLINE static inline void
hl_string_append_number (GString *string, guint64 number, guint base)
{
  hl_string_commit (string,
                    hl_put_number (hl_string_reserve (string, HL_MAX_DIGITS), number, base));
}
