#include "formats/input/hl-json-place.h"

#include "base/hl-scan.h"

/* The bytes of a window that follow a backslash of their own. */
static inline guint64
find_escaped (guint64 backslashes, guint length, gboolean *is_escaped)
{
  guint64 escaped = (guint64)*is_escaped;

  *is_escaped = FALSE;
  for (backslashes &= ~escaped; G_UNLIKELY (backslashes != 0);)
    {
      guint64 first = backslashes & -backslashes;

      escaped |= first << 1;
      backslashes &= ~(first | first << 1);
      *is_escaped = first >> (length - 1) != 0;
    }
  return escaped;
}

/* Sets each bit to the parity of those up to it. */
static inline guint64
sum_bits (guint64 bits)
{
#pragma GCC unroll 6
  for (guint shift = 1; shift < 64; shift *= 2)
    bits ^= bits << shift;
  return bits;
}

const char *
hl_json_place_advance (HlJsonPlace *self, const char *start, const char *least, const char *end)
{
  guint64 was_inside = -(guint64)self->is_in_string, commas = 0;
  gboolean is_escaped = self->is_escaped;
  guint depth = self->depth;
  const char *p = start;

  for (guint length; p < end && commas == 0; p += length)
    {
      guint64 wanted, quotes, outside, brackets;

      length = (guint)MIN ((p < least ? MIN (least, end) : end) - p, HL_SCAN_WINDOW);
      wanted = G_MAXUINT64 >> (HL_SCAN_WINDOW - length);
      quotes = hl_find_bytes (p, '"', 0) & wanted
               & ~find_escaped (hl_find_bytes (p, '\\', 0) & wanted, length, &is_escaped);
      outside = ~(sum_bits (quotes) ^ was_inside);
      was_inside = (outside >> 63) - 1;
      outside &= wanted;
      if (G_UNLIKELY (p >= least) && (commas = hl_find_bytes (p, ',', 0) & outside) != 0)
        {
          length = (guint)__builtin_ctzll (commas) + 1;
          outside &= hl_low_bits (length - 1);
          was_inside = is_escaped = 0;
        }
      /* Besides the four brackets this finds Y, y, _ and DEL, which leave the depth as it is. */
      for (brackets = hl_find_bytes (p, 0x7f, 0x26) & outside; brackets != 0;
           brackets &= brackets - 1)
        {
          char bracket = p[__builtin_ctzll (brackets)];

          self->brackets[depth % HL_JSON_PLACE_ROOM] = bracket;
          depth += (bracket >> 1 & 1) - (bracket >> 2 & 1);
        }
    }
  self->depth = depth % HL_JSON_PLACE_ROOM;
  self->is_in_string = was_inside != 0;
  self->is_escaped = is_escaped;
  return commas != 0 ? p : NULL;
}

void
hl_json_place_describe (const HlJsonPlace *self, GString *text)
{
  g_string_truncate (text, 0);
  for (guint i = 0; i < self->depth; i++)
    g_string_append (text, self->brackets[i] == '{' ? "{\"\":" : "[");
  g_string_append (text, "0,");
}
