#include "formats/perf/hl-perf-syntax.h"

#include <string.h>

/* perf aligns these to the right, after a space, which tells them from their neighbours. */
#define ADDRESS_WIDTH 16
#define PERIOD_WIDTH 10

#define NANOSECOND_DIGITS 9
/* A command has at most 15 bytes, so the fixed fields lie near the start of a line. */
#define MAX_HEADER_WORDS 24
#define LONGEST_COMMAND 16

static inline gboolean
is_blank (char c)
{
  return c == ' ' || c == '\t' || c == '\r';
}

static inline gboolean
is_digit (char c)
{
  return (guchar)(c - '0') < 10;
}

static inline const char *
get_end (HlPerfText text)
{
  return text.start + text.length;
}

static inline HlPerfText
between (const char *start, const char *end)
{
  return (HlPerfText){ start, end - start };
}

static inline char
get_last (HlPerfText text)
{
  return text.length > 0 ? text.start[text.length - 1] : '\0';
}

HlPerfText
hl_perf_text_trim (const char *start, const char *end)
{
  while (start < end && is_blank (*start))
    start++;
  while (end > start && is_blank (end[-1]))
    end--;
  return between (start, end);
}

gboolean
hl_perf_text_has_prefix (HlPerfText text, const char *prefix)
{
  return text.length >= strlen (prefix) && memcmp (text.start, prefix, strlen (prefix)) == 0;
}

gboolean
hl_perf_text_equals (HlPerfText text, const char *string)
{
  return text.length == strlen (string) && hl_perf_text_has_prefix (text, string);
}

static gboolean
cut_suffix (HlPerfText *text, const char *suffix)
{
  gsize length = strlen (suffix);

  if (text->length < length || memcmp (get_end (*text) - length, suffix, length) != 0)
    return FALSE;
  *text = hl_perf_text_trim (text->start, get_end (*text) - length);
  return TRUE;
}

/* These give an empty word when there is none. */

static inline HlPerfText
word_after (const char *at, const char *end)
{
  const char *start;

  while (at < end && is_blank (*at))
    at++;
  for (start = at; at < end && !is_blank (*at);)
    at++;
  return between (start, at);
}

static inline HlPerfText
word_before (const char *start, const char *at)
{
  const char *end;

  while (at > start && is_blank (at[-1]))
    at--;
  for (end = at; at > start && !is_blank (at[-1]);)
    at--;
  return between (at, end);
}

/* A number that is too large gives HL_COST_MAX. */
static inline gboolean
parse_decimal (HlPerfText text, guint64 *value)
{
  guint64 number = 0;

  if (text.length == 0)
    return FALSE;
  for (gsize i = 0; i < text.length; i++)
    {
      if (!is_digit (text.start[i]))
        return FALSE;
      number = hl_cost_add (hl_cost_multiply (number, 10), text.start[i] - '0');
    }
  *value = number;
  return TRUE;
}

/* Gives the end of the digits. */
static inline const char *
read_hex (const char *at, const char *end, guint64 *value)
{
  guint64 number = 0;

  for (; at < end && g_ascii_isxdigit (*at); at++)
    number = number << 4 | ((*at & 15) + (*at >> 6) * 9);
  *value = number;
  return at;
}

static gboolean
parse_hex (HlPerfText text, guint64 *value)
{
  return text.length > 0 && text.length <= ADDRESS_WIDTH
         && read_hex (text.start, get_end (text), value) == get_end (text);
}

/* "SECONDS.FRACTION:" */
static gboolean
parse_time (HlPerfText word, guint64 *time)
{
  const char *colon = get_end (word) - 1;
  const char *point = memchr (word.start, '.', word.length);
  guint64 seconds;
  guint64 fraction;

  if (point == NULL || colon - point > NANOSECOND_DIGITS + 1
      || !parse_decimal (between (word.start, point), &seconds)
      || !parse_decimal (between (point + 1, colon), &fraction))
    return FALSE;

  for (gsize digits = colon - point - 1; digits < NANOSECOND_DIGITS; digits++)
    fraction *= 10;
  return g_uint64_checked_mul (time, seconds, 1000000000)
         && g_uint64_checked_add (time, *time, fraction);
}

static gboolean
parse_id (HlPerfText text, gint64 *id)
{
  guint64 number;

  if (parse_decimal (text, &number) && number <= G_MAXUINT32)
    *id = number;
  else if (hl_perf_text_equals (text, "-1"))
    *id = -1;
  else
    return FALSE;
  return TRUE;
}

/* "TID" or "PID/TID" */
static gboolean
parse_thread (HlPerfText word, HlPerfHeader *header)
{
  const char *slash = memchr (word.start, '/', word.length);
  gint64 pid = -1;

  if ((slash != NULL && !parse_id (between (word.start, slash), &pid))
      || !parse_id (between (slash != NULL ? slash + 1 : word.start, get_end (word)), &header->tid))
    return FALSE;
  header->pid = pid;
  return TRUE;
}

static gboolean
is_cpu (HlPerfText word)
{
  gint64 cpu;

  return word.length > 2 && word.start[0] == '[' && get_last (word) == ']'
         && parse_id (between (word.start + 1, get_end (word) - 1), &cpu);
}

/* The letters of -F +misc. */
static gboolean
is_mode (HlPerfText word)
{
  return word.length > 0 && word.length <= 3 && strspn (word.start, "KUHGgMESp") >= word.length;
}

/* Reads the fields before the time from the right, since a command may hold anything. */
static void
parse_owner (const char *start, const char *end, HlPerfHeader *header)
{
  HlPerfText word = word_before (start, end);

  if (is_mode (word) && word.start > start)
    word = word_before (start, word.start);
  if (is_cpu (word))
    {
      end = word.start;
      word = word_before (start, end);
    }
  header->has_tid = parse_thread (word, header);
  header->comm = hl_perf_text_trim (start, header->has_tid ? word.start : end);
}

static void
parse_after_time (const char *at, const char *end, HlPerfHeader *header)
{
  HlPerfText word = word_after (at, end);
  HlPerfText next = word_after (get_end (word), end);

  /* With no event after it, a number in an address's column is an address. */
  if (get_last (next) == ':' || get_end (word) - at < ADDRESS_WIDTH)
    header->has_period = parse_decimal (word, &header->period);
  if (header->has_period)
    {
      at = get_end (word);
      word = next;
    }
  if (word.length > 1 && get_last (word) == ':')
    {
      header->event = between (word.start, get_end (word) - 1);
      at = get_end (word);
    }
  header->rest = between (at, end);
}

/* For recordings without times, as from `perf record --per-thread`. */
static gboolean
parse_before_event (HlPerfText line, HlPerfText event, HlPerfHeader *header)
{
  HlPerfText last = word_before (line.start, event.start);
  const char *end = get_end (word_before (line.start, last.start));

  header->has_period = end > line.start && get_end (last) - end > PERIOD_WIDTH
                       && parse_decimal (last, &header->period);
  parse_owner (line.start, header->has_period ? end : event.start, header);
  header->event = between (event.start, get_end (event) - 1);
  header->rest = between (get_end (event), get_end (line));
  return header->has_tid;
}

gboolean
hl_perf_parse_header (HlPerfText line, HlPerfHeader *header)
{
  const char *end = get_end (line);
  HlPerfText word = word_after (line.start, end);
  HlPerfText event = { NULL, 0 };
  char before = '\0';

  *header = (HlPerfHeader){ .event = { "", 0 }, .pid = -1, .tid = -1 };
  for (guint i = 0; i < MAX_HEADER_WORDS && word.length > 0; i++)
    {
      if (get_last (word) == ':' && parse_time (word, &header->time))
        {
          header->has_time = TRUE;
          parse_owner (line.start, word.start, header);
          parse_after_time (get_end (word), end, header);
          return TRUE;
        }
      if (get_last (word) == ':' && g_ascii_isalpha (word.start[0]) && event.start == NULL
          && (is_digit (before) || before == ']'))
        event = word;
      before = get_last (word);
      word = word_after (get_end (word), end);
    }
  return event.start != NULL && parse_before_event (line, event, header);
}

gboolean
hl_perf_parse_frame (HlPerfText line, guint64 *address, HlPerfText *symbol)
{
  const char *end = get_end (line);
  const char *at = read_hex (line.start, end, address);

  if (at == line.start || at - line.start > ADDRESS_WIDTH || (at < end && !is_blank (*at)))
    return FALSE;
  *symbol = hl_perf_text_trim (at, end);
  return TRUE;
}

/* Fields such as insn and phys_addr follow the frame's object. */
static const char *
find_end_of_frame (HlPerfText rest)
{
  const char *close = memrchr (rest.start, ')', rest.length);
  const char *open;

  if (close == NULL || close + 1 == get_end (rest) || close[1] != ' ')
    return get_end (rest);
  open = memrchr (rest.start, '(', close - rest.start);
  return open != NULL && (open[1] == '/' || open[1] == '[') ? close + 1 : get_end (rest);
}

gboolean
hl_perf_find_frame (HlPerfText rest, guint64 *address, HlPerfText *symbol)
{
  const char *end = find_end_of_frame (rest);
  const char *at = rest.start;
  const char *frame = NULL;

  for (HlPerfText word = word_after (at, end); word.length > 0; word = word_after (at, end))
    {
      gboolean is_aligned = get_end (word) - at > ADDRESS_WIDTH;

      if ((is_aligned || at == rest.start) && parse_hex (word, address))
        frame = word.start;
      at = get_end (word);
    }
  return frame != NULL && hl_perf_parse_frame (between (frame, end), address, symbol);
}

gboolean
hl_perf_parse_short_header (HlPerfText line, const char *start, HlPerfHeader *header)
{
  const char *end = get_end (line), *at = start;
  HlPerfText last;
  guint64 number;

  *header = (HlPerfHeader){ .event = { "", 0 }, .rest = { end, 0 }, .pid = -1, .tid = -1 };
  for (HlPerfText word = word_after (at, end); word.length > 0; word = word_after (at, end))
    {
      if (get_end (word) - at >= ADDRESS_WIDTH + (at > start) && parse_hex (word, &number))
        {
          header->rest = between (word.start, end);
          end = MAX (at, line.start);
          break;
        }
      at = get_end (word);
    }

  last = word_before (line.start, end);
  if (last.length > 1 && get_last (last) == ':')
    {
      header->event = between (last.start, get_end (last) - 1);
      last = word_before (line.start, end = last.start);
    }
  at = get_end (word_before (line.start, last.start));
  header->has_period = at > line.start && get_end (last) - at > PERIOD_WIDTH
                       && parse_decimal (last, &header->period);
  parse_owner (line.start, header->has_period ? at : end, header);
  return header->comm.length <= LONGEST_COMMAND;
}

gboolean
hl_perf_is_complaint (HlPerfText line)
{
  static const char *const starts[] = {
    "BFD: ",
    "Warning:",
    "WARNING:",
    "Check IO/CPU overload",
    "Processed ",
    "Failed to open ",
    "[ perf record",
    "no symbols found in ",
    "addr2line",
    "Kernel address maps",
    "Check /proc/",
    "Samples in kernel ",
    "As no suitable kallsyms",
    "can't be resolved",
    "/usr/bin/addr2line",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (hl_perf_text_has_prefix (line, starts[i]))
      return TRUE;
  return FALSE;
}

/* Cuts "+0x1f" off TEXT. */
static guint64
cut_offset (HlPerfText *text)
{
  const char *digits = get_end (*text);
  guint64 offset;

  while (digits > text->start && g_ascii_isxdigit (digits[-1]))
    digits--;
  if (digits - text->start < 3 || memcmp (digits - 3, "+0x", 3) != 0
      || !parse_hex (between (digits, get_end (*text)), &offset))
    return HL_NO_ADDRESS;
  *text = between (text->start, digits - 3);
  return offset;
}

/* The parenthesis that opens the object. Both a name and a path may hold others. */
static const char *
find_object (HlPerfText text)
{
  const char *path = g_strstr_len (text.start, text.length, " (/");
  gsize depth = 0;

  if (get_last (text) != ')')
    return NULL;
  if (path != NULL)
    return path + 1;

  for (const char *at = get_end (text); at-- > text.start;)
    if (*at == ')')
      depth++;
    else if (*at == '(' && --depth == 0)
      return at == text.start || at[-1] == ' ' ? at : NULL;
  return NULL;
}

void
hl_perf_parse_symbol (HlPerfText text, HlPerfSymbol *symbol)
{
  const char *open = find_object (text);

  *symbol = (HlPerfSymbol){ .name = text, .object = { "", 0 }, .is_closed = open != NULL };
  if (open != NULL)
    {
      HlPerfText object = between (open + 1, get_end (text) - 1);

      cut_offset (&object);
      symbol->name = hl_perf_text_trim (text.start, open);
      symbol->is_inlined = hl_perf_text_equals (object, "inlined");
      if (!symbol->is_inlined && !hl_perf_text_equals (object, "[unknown]"))
        symbol->object = object;
    }
  symbol->offset = cut_offset (&symbol->name);
}

gboolean
hl_perf_parse_source (HlPerfText line, HlPerfSource *source)
{
  const char *note;
  const char *colon;
  guint64 number;

  *source = (HlPerfSource){ .file = { "", 0 } };
  source->is_inlined = cut_suffix (&line, "(inlined)");
  note = g_strrstr_len (line.start, line.length, " (discriminator ");
  if (note != NULL)
    line = between (line.start, note);

  colon = memrchr (line.start, ':', line.length);
  if (colon != NULL && parse_decimal (between (colon + 1, get_end (line)), &number))
    {
      HlPerfText file = between (line.start, colon);

      if (number > 0 && number <= HL_MAX_SOURCE_LINE && !hl_perf_text_equals (file, "??"))
        *source = (HlPerfSource){ file, number, source->is_inlined };
      return TRUE;
    }

  /* Without debug information it is "object[address]", "symbol+offset" or "??:?". */
  return get_last (line) == ']' || get_last (line) == '?' || source->is_inlined
         || (is_digit (get_last (line)) && memchr (line.start, '+', line.length) != NULL);
}
