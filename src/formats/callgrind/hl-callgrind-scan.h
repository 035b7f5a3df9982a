/* Scans the numbers and blanks of a Callgrind line. */

#pragma once

#include <glib.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Scanning within a span of whole lines. Every line ends in an LF, and the bytes after the span can
 * be read, so nothing here checks for an end. */

#define HL_SCAN_WINDOW 64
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

/* A bit for each LF among the HL_SCAN_WINDOW bytes at P. */
static inline guint64
hl_find_line_ends (const char *p)
{
  guint64 bits = 0;

#ifdef __SSE2__
#pragma GCC unroll 4
  for (guint at = 0; at < HL_SCAN_WINDOW; at += 16)
    bits |= (guint64)_mm_movemask_epi8 (
                _mm_cmpeq_epi8 (_mm_loadu_si128 ((const void *)(p + at)), _mm_set1_epi8 ('\n')))
            << at;
#else
  for (guint at = 0; at < HL_SCAN_WINDOW; at += 8)
    {
      guint64 word = hl_load_word (p + at) ^ HL_EACH_BYTE ('\n');
      guint64 zeros
          = ~(((word & HL_EACH_BYTE (0x7f)) + HL_EACH_BYTE (0x7f)) | word) & HL_EACH_BYTE (0x80);

      bits |= (zeros * G_GUINT64_CONSTANT (0x0002040810204081) >> 56) << at;
    }
#endif
  return bits;
}

/* The digits at P, up to seven. */
static inline guint
hl_count_digits (const char *p)
{
  guint64 digits = hl_load_word (p) ^ HL_EACH_BYTE ('0');
  guint64 others = ((digits + HL_EACH_BYTE (0x76)) | digits) & HL_EACH_BYTE (0x80);

  return (guint)__builtin_ctzll (others | G_GUINT64_CONSTANT (1) << 63) / 8;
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
    {
      /* Through a copy, so that the caller's number can stay in a register. */
      guint64 long_number = 0;

      p = hl_callgrind_scan_long_number (p, &long_number);
      *number = long_number;
      return p;
    }

  length = (guint)__builtin_ctzll (others) / 8;
  digits <<= 64 - 8 * length;
  digits = (digits * (10 << 8 | 1)) >> 8 & G_GUINT64_CONSTANT (0x00ff00ff00ff00ff);
  digits = (digits * (100 << 16 | 1)) >> 16 & G_GUINT64_CONSTANT (0x0000ffff0000ffff);
  *number = (digits * (G_GUINT64_CONSTANT (10000) << 32 | 1)) >> 32;
  return p + length;
}
