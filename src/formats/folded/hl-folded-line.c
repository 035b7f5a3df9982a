#include "formats/folded/hl-folded-line.h"

#include <math.h>
#include <string.h>

#define LINES_TO_RECOGNIZE 50
#define LONGEST_NUMBER 400

const char *
hl_folded_trim (const char *start, const char *end)
{
  while (end > start && g_ascii_isspace (end[-1]))
    end--;
  return end;
}

/* Gives the end of the number, or NULL. Whole numbers keep all 64 bits. */
static const char *
parse_value (const char *p, const char *end, HlFoldedValue *value)
{
  const char *digits = p + (*p == '-');
  char *after;
  double number;

  *value = (HlFoldedValue){ .is_negative = *p == '-' };
  for (p = digits; p < end && g_ascii_isdigit (*p); p++)
    value->is_too_large |= !g_uint64_checked_mul (&value->whole, value->whole, 10)
                           || !g_uint64_checked_add (&value->whole, value->whole, *p - '0');
  if (p == end || *p == ',')
    return p > digits ? p : NULL;
  if (end - digits > LONGEST_NUMBER || strchr (".eE", *p) == NULL)
    return NULL;

  number = g_ascii_strtod (digits, &after);
  if (after == digits || after > end)
    return NULL;
  if (memchr (p, 'e', after - p) == NULL && memchr (p, 'E', after - p) == NULL)
    value->fraction = g_ascii_strtod (p, NULL);
  else if (!(value->is_too_large = number >= 0x1p64))
    {
      value->whole = (guint64)number;
      value->fraction = number - floor (number);
    }
  return after;
}

gboolean
hl_folded_line_parse (HlFoldedLine *self, const char *start, const char *end)
{
  const char *p = end;

  while (p > start && !g_ascii_isspace (p[-1]))
    p--;
  if (p == start || p == end)
    return FALSE;

  *self = (HlFoldedLine){ start, hl_folded_trim (start, p) };
  while ((p = parse_value (p, end, &self->values[self->n_values++])) != NULL && p < end)
    if (*p++ != ',' || p == end || self->n_values == HL_FOLDED_MAX_VALUES)
      return FALSE;
  return p != NULL && (self->n_values == 1 || (self->n_values == 3 && *start == 'P'));
}

/* A name may start with # too, so only what is no stack of several frames can be a comment. */
gboolean
hl_folded_line_is_ignored (const char *start, const char *end)
{
  HlFoldedLine line;

  return start == end
         || (*start == '#'
             && (!hl_folded_line_parse (&line, start, end)
                 || (start[1] == ' ' && memchr (start, ';', end - start) == NULL)));
}

/* Where the frames before the last end in numbers too, as in "step 1;step 2 30", those are names.
 */
static gboolean
has_second_count (const HlFoldedLine *line)
{
  HlFoldedLine inner;

  for (const char *frame = line->stack, *end;
       (end = memchr (frame, ';', line->stack_end - frame)) != NULL; frame = end + 1)
    if (hl_folded_line_parse (&inner, frame, end))
      return FALSE;
  return hl_folded_line_parse (&inner, line->stack, line->stack_end) && inner.n_values == 1
         && !inner.values->is_negative;
}

HlFoldedDialect
hl_folded_sniff (const char *head, gsize length)
{
  HlFoldedDialect dialect = { .has_two_counts = TRUE };
  const char *head_end = head + length;
  gboolean has_stack = FALSE;
  guint n_good = 0, n_bad = 0;

  for (const char *start = head; start < head_end && n_good + n_bad < LINES_TO_RECOGNIZE;)
    {
      const char *next = start + strcspn (start, "\n");
      const char *end = hl_folded_trim (start, next);
      HlFoldedLine line;

      /* Lines that end in a lone CR would pass for one long stack. */
      if ((next < head_end && *next == '\0') || memchr (start, '\r', end - start) != NULL)
        return (HlFoldedDialect){ 0 };
      dialect.is_austin |= strncmp (start, "# austin:", strlen ("# austin:")) == 0;
      dialect.counts_memory |= strncmp (start, "# mode: memory", strlen ("# mode: memory")) == 0;
      if (hl_folded_line_is_ignored (start, end))
        ;
      else if (hl_folded_line_parse (&line, start, end))
        {
          n_good++;
          has_stack |= memchr (start, ';', end - start) != NULL;
          dialect.is_austin |= line.n_values > 1;
          dialect.has_two_counts &= has_second_count (&line) || (next == head_end && n_good > 2);
        }
      else if (next < head_end)
        n_bad++;
      start = next + 1;
    }

  /* Much text ends its lines in numbers, so without a semicolon every line must. */
  dialect.is_folded = has_stack ? n_good > n_bad : n_good > 0 && n_bad == 0;
  dialect.has_two_counts &= has_stack && n_good > 1 && !dialect.is_austin;
  return dialect;
}

static gboolean
starts_with_id (const char *frame, const char *prefix, const char *after)
{
  gsize length = strlen (prefix);

  if (strncmp (frame, prefix, length) != 0 || !g_ascii_isxdigit (frame[length]))
    return FALSE;
  frame += length + strspn (frame + length, G_CSET_DIGITS "abcdefABCDEFx");
  return *frame != '\0' && strchr (after, *frame) != NULL;
}

/* py-spy writes `process 7:"python a.py"` and `thread (8): main`, Austin `P7` and `T0:8`, and
 * async-profiler `[main tid=8]`. */
const char *
hl_folded_skip_owner (const char *stack, const char *end, const char **process, const char **thread)
{
  *process = *thread = NULL;
  while (stack < end && *thread == NULL)
    {
      const char *next = memchr (stack, ';', end - stack) ?: end;

      if (starts_with_id (stack, "process ", ":"))
        {
          const char *quote = memmem (stack, end - stack, "\";", 2);

          *process = stack;
          next = quote != NULL ? quote + 1 : end;
        }
      else if (starts_with_id (stack, "P", ";") && next < end
               && starts_with_id (next + 1, "T", ":; "))
        *process = stack;
      else if (starts_with_id (stack, "thread (", ")")
               || (*process != NULL && starts_with_id (stack, "T", ":; "))
               || (*stack == '[' && next[-1] == ']'
                   && memmem (stack, next - stack, "tid=", 4) != NULL))
        *thread = stack;
      else
        break;
      stack = next + (next < end);
    }
  return stack;
}
