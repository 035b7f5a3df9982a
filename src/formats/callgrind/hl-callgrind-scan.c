#include "formats/callgrind/hl-callgrind-scan.h"

const char *
hl_callgrind_scan_long_number (const char *p, guint64 *number)
{
  guint64 value = 0;

  if (p[0] == '0' && p[1] == 'x' && g_ascii_isxdigit (p[2]))
    {
      for (p += 2; g_ascii_isxdigit (*p); p++)
        {
          if (value >> 60)
            return NULL;
          value = value << 4 | (guint64)((*p & 0xf) + (*p >> 6) * 9);
        }
    }
  else if (!hl_is_digit (*p))
    return NULL;

  for (; hl_is_digit (*p); p++)
    if (!g_uint64_checked_mul (&value, value, 10)
        || !g_uint64_checked_add (&value, value, (guint64)(*p - '0')))
      return NULL;
  *number = value;
  return p;
}
