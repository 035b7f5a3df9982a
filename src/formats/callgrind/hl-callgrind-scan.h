#pragma once

#include <glib.h>
#include <string.h>

/* Scanning within a span of whole lines. Every line ends in an LF, and the bytes after the span can
 * be read, so nothing here checks for an end. */

#define HL_EACH_BYTE(byte) (G_GUINT64_CONSTANT (0x0101010101010101) * (byte))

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

static inline guint64
hl_load_word (const char *p)
{
  guint64 word;

  memcpy (&word, p, sizeof word);
  return GUINT64_FROM_LE (word);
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
 * Up to seven digits are converted together, because a loop over them would be mispredicted. */
G_ALWAYS_INLINE static inline const char *
hl_scan_number (const char *p, guint64 *number)
{
  guint64 digits = hl_load_word (p) ^ HL_EACH_BYTE ('0');
  guint64 others = ((digits + HL_EACH_BYTE (0x76)) | digits) & HL_EACH_BYTE (0x80);
  guint length;

  if (G_UNLIKELY (others == 0 || (others & 0x80) || (digits & 0xffff) == ('x' ^ '0') << 8))
    return hl_callgrind_scan_long_number (p, number);

  length = (guint)__builtin_ctzll (others) / 8;
  digits <<= 64 - 8 * length;
  digits = (digits * (10 << 8 | 1)) >> 8 & G_GUINT64_CONSTANT (0x00ff00ff00ff00ff);
  digits = (digits * (100 << 16 | 1)) >> 16 & G_GUINT64_CONSTANT (0x0000ffff0000ffff);
  *number = (digits * (G_GUINT64_CONSTANT (10000) << 32 | 1)) >> 32;
  return p + length;
}
