/* Looks at many bytes of a text at once. Each function reads all of its word or window. */

#pragma once

#include <glib.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define HL_SCAN_WINDOW 64
#define HL_EACH_BYTE(byte) (G_GUINT64_CONSTANT (0x0101010101010101) * (byte))

/* The first byte is the lowest. */
static inline guint64
hl_load_word (const char *p)
{
  guint64 word;

  memcpy (&word, p, sizeof word);
  return GUINT64_FROM_LE (word);
}

static inline gint32
hl_load_int32 (const guint8 *p)
{
  gint32 number;

  memcpy (&number, p, sizeof number);
  return GINT32_FROM_LE (number);
}

/* The lowest N bits, for an N below 64. */
static inline guint64
hl_low_bits (gsize n)
{
  return (G_GUINT64_CONSTANT (1) << n) - 1;
}

/* A bit for each of the HL_SCAN_WINDOW bytes at P that is BYTE, once it has the bits of IGNORED. */
G_ALWAYS_INLINE static inline guint64
hl_find_bytes (const char *p, char byte, char ignored)
{
  guint64 bits = 0;

#ifdef __SSE2__
#pragma GCC unroll 4
  for (guint at = 0; at < HL_SCAN_WINDOW; at += 16)
    bits |= (guint64)_mm_movemask_epi8 (_mm_cmpeq_epi8 (
                _mm_or_si128 (_mm_loadu_si128 ((const void *)(p + at)), _mm_set1_epi8 (ignored)),
                _mm_set1_epi8 (byte)))
            << at;
#else
  for (guint at = 0; at < HL_SCAN_WINDOW; at += 8)
    {
      guint64 word = (hl_load_word (p + at) | HL_EACH_BYTE (ignored)) ^ HL_EACH_BYTE (byte);
      guint64 zeros
          = ~(((word & HL_EACH_BYTE (0x7f)) + HL_EACH_BYTE (0x7f)) | word) & HL_EACH_BYTE (0x80);

      bits |= (zeros * G_GUINT64_CONSTANT (0x0002040810204081) >> 56) << at;
    }
#endif
  return bits;
}

/* The digits that WORD starts with, up to seven. */
static inline guint
hl_word_count_digits (guint64 word)
{
  guint64 digits = word ^ HL_EACH_BYTE ('0');
  guint64 others = ((digits + HL_EACH_BYTE (0x76)) | digits) & HL_EACH_BYTE (0x80);

  return (guint)__builtin_ctzll (others | G_GUINT64_CONSTANT (1) << 63) / 8;
}

/* The number that its first LENGTH bytes spell, which are one to eight digits. A loop over them
 * would be mispredicted. */
static inline guint64
hl_word_get_number (guint64 word, guint length)
{
  word = (word ^ HL_EACH_BYTE ('0')) << (64 - 8 * length);
  word = (word * (10 << 8 | 1)) >> 8 & G_GUINT64_CONSTANT (0x00ff00ff00ff00ff);
  word = (word * (100 << 16 | 1)) >> 16 & G_GUINT64_CONSTANT (0x0000ffff0000ffff);
  return (word * (G_GUINT64_CONSTANT (10000) << 32 | 1)) >> 32;
}
