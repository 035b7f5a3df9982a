/* Scans the numbers and blanks of a Callgrind line. */

#pragma once

#include "base/hl-scan.h"

/* Scanning within a span of whole lines. Every line ends in an LF, and the bytes after the span can
 * be read, so nothing here checks for an end. */

static inline gboolean
hl_is_digit (char c)
{
  return (guchar)(c - '0') < 10;
}

/* A CR counts, which makes CRLF a line with a trailing blank. */
static inline gboolean
hl_is_blank (char c)
{
  return c == ' ' || c == '\t' || c == '\r';
}

static inline const char *
hl_skip_blanks (const char *p)
{
  while (hl_is_blank (*p))
    p++;
  return p;
}

static inline const char *
hl_find_line_end (const char *p)
{
  guint64 word = hl_load_word (p) ^ HL_EACH_BYTE ('\n');
  guint64 zeros = (word - HL_EACH_BYTE (1)) & ~word & HL_EACH_BYTE (0x80);

  return zeros != 0 ? p + __builtin_ctzll (zeros) / 8 : rawmemchr (p, '\n');
}

/* Hex, or eight digits and more. */
const char *hl_callgrind_scan_long_number (const char *p, guint64 *number);

/* The end of the decimal or 0x number at P; NULL if there is none, or it needs more than 64 bits.
 */
G_ALWAYS_INLINE static inline const char *
hl_scan_number (const char *p, guint64 *number)
{
  guint64 digits = hl_load_word (p) ^ HL_EACH_BYTE ('0');
  guint64 others = ((digits + HL_EACH_BYTE (0x76)) | digits) & HL_EACH_BYTE (0x80);
  guint length;

  if (G_UNLIKELY (others == 0 || (others & 0x80) || (digits & 0xffff) == ('x' ^ '0') << 8))
    {
      /* Through a copy, so that the caller's number can stay in a register. */
      guint64 long_number = 0;

      p = hl_callgrind_scan_long_number (p, &long_number);
      *number = long_number;
      return p;
    }

  length = (guint)__builtin_ctzll (others) / 8;
  *number = hl_word_get_number (hl_load_word (p), length);
  return p + length;
}
