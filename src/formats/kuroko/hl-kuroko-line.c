#include "formats/kuroko/hl-kuroko-line.h"

#include <string.h>

#include "base/hl-types.h"

#define NANOSECOND_DIGITS 9
#define NANOSECONDS_PER_SECOND G_GUINT64_CONSTANT (1000000000)

/* LIMIT is far below 2^64, so that one more digit cannot wrap. */
static inline gboolean
parse_digits (const char *start, const char *end, guint64 limit, guint64 *number)
{
  guint64 value = 0;

  for (const char *at = start; at < end; at++)
    {
      guint digit = (guint)(*at - '0');

      value = value * 10 + digit;
      if (digit > 9 || value > limit)
        return FALSE;
    }
  *number = value;
  return start < end;
}

static gboolean
parse_line_number (const char *start, const char *end, guint32 *line)
{
  guint64 number;

  if (!parse_digits (start, end, G_MAXUINT32, &number))
    return FALSE;
  *line = number <= HL_MAX_SOURCE_LINE ? (guint32)number : 0;
  return TRUE;
}

/* Seconds and exactly nine digits, with a point between them in all but the earliest traces. */
gboolean
hl_kuroko_split_duration (const char *line, gsize length, gsize *site_length, guint64 *duration)
{
  const char *fraction, *seconds_end, *start;
  guint64 seconds, nanoseconds;

  if (length <= NANOSECOND_DIGITS)
    return FALSE;

  fraction = line + length - NANOSECOND_DIGITS;
  seconds_end = fraction[-1] == '.' ? fraction - 1 : fraction;
  start = seconds_end;
  while (start > line && start[-1] != ' ')
    start--;

  if (start == line || !parse_digits (fraction, line + length, G_MAXUINT32, &nanoseconds)
      || !parse_digits (start, seconds_end, G_MAXINT64 / NANOSECONDS_PER_SECOND, &seconds))
    return FALSE;

  *site_length = start - 1 - line;
  *duration = seconds * NANOSECONDS_PER_SECOND + nanoseconds;
  return *duration <= G_MAXINT64;
}

static const char *
find_word_end (const char *word, const char *end)
{
  const char *space = memchr (word, ' ', end - word);

  return space != NULL ? space : end;
}

/* The @ between a name and an address, or NULL. */
static const char *
find_address (const char *word, const char *end)
{
  const char *at = memrchr (word, '@', end - word);

  return at != NULL && at > word && at + 1 < end ? at : NULL;
}

static gboolean
set_frame (HlKurokoFrame *frame, const char *start, const char *name, const char *end)
{
  const char *address = find_address (name, end);

  frame->text = start;
  frame->length = end - start;
  frame->file_length = name - 1 - start;
  frame->name_length = (address != NULL ? address : end) - name;
  return frame->file_length > 0 && frame->name_length > 0;
}

gboolean
hl_kuroko_split_site (const char *site, gsize length, HlKurokoFrame *caller, HlKurokoFrame *callee)
{
  const char *callee_end = memrchr (site, ' ', length);
  const char *files_end = callee_end != NULL ? memrchr (site, ' ', callee_end - site) : NULL;
  const char *name_end;
  gboolean has_addresses;

  /* Such a line is several that ran together. */
  if (memchr (site, '\r', length) != NULL || memchr (site, '\0', length) != NULL)
    return FALSE;
  if (files_end == NULL || !parse_line_number (callee_end + 1, site + length, &callee->line))
    return FALSE;
  has_addresses = find_address (files_end + 1, callee_end) != NULL;

  /* Paths may hold spaces, so the caller is known by its address and the number after it. Without
   * addresses, only a path of one word can be told from the rest. */
  for (const char *space = find_word_end (site, files_end); space < files_end; space = name_end)
    {
      const char *name = space + 1, *number_end;

      name_end = find_word_end (name, files_end);
      if (name_end == files_end)
        return FALSE;
      number_end = find_word_end (name_end + 1, files_end);

      if (number_end < files_end && (find_address (name, name_end) != NULL) == has_addresses
          && parse_line_number (name_end + 1, number_end, &caller->line))
        return (has_addresses || find_word_end (number_end + 1, files_end) == files_end)
               && set_frame (caller, site, name, name_end)
               && set_frame (callee, number_end + 1, files_end + 1, callee_end);
      if (!has_addresses)
        return FALSE;
    }
  return FALSE;
}
