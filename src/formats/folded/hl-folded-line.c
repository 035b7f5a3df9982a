#include "formats/folded/hl-folded-line.h"

#include <math.h>
#include <string.h>

#define LINES_TO_RECOGNIZE 50
#define LONGEST_NUMBER 400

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
parse_first_count (const HlFoldedLine *line, HlFoldedLine *inner)
{
  for (const char *frame = line->stack, *end;
       (end = memchr (frame, ';', line->stack_end - frame)) != NULL; frame = end + 1)
    if (hl_folded_line_parse (inner, frame, end))
      return FALSE;
  return hl_folded_line_parse (inner, line->stack, line->stack_end) && inner->n_values == 1
         && !inner->values->is_negative;
}

/* A comparison lists each stack once, unlike "Worker 1 50" and "Worker 2 30". It is sure to be one
 * if a stack is gone, or has callees that lack its number. */
static void
look_for_two_counts (HlFoldedDialect *dialect, const char *head, const char *head_end)
{
  g_autoptr (GHashTable) stacks = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gboolean is_sure = FALSE;
  GHashTableIter iter;
  gpointer stack;

  for (const char *start = head, *next; start < head_end; start = next + 1)
    {
      const char *end = hl_folded_trim (start, next = start + strcspn (start, "\n"));
      HlFoldedLine line, inner;

      if (hl_folded_line_is_ignored (start, end) || !hl_folded_line_parse (&line, start, end))
        continue;
      if (parse_first_count (&line, &inner)
          && g_hash_table_add (stacks, g_strndup (start, inner.stack_end - start)))
        is_sure |= line.values->whole == 0 && line.values->fraction == 0;
      else if (next < head_end || g_hash_table_size (stacks) <= 1)
        return;
    }
  for (g_hash_table_iter_init (&iter, stacks); g_hash_table_iter_next (&iter, &stack, NULL);)
    {
      const char *last = strrchr (stack, ';');
      g_autofree char *caller = g_strndup (stack, last != NULL ? last - (char *)stack : 0);

      is_sure |= g_hash_table_contains (stacks, caller);
    }
  dialect->has_two_counts = g_hash_table_size (stacks) > 1;
  dialect->may_have_one_count = dialect->has_two_counts && !is_sure;
}

HlFoldedDialect
hl_folded_sniff (const char *head, gsize length)
{
  HlFoldedDialect dialect = { 0 };
  const char *head_end = head + length;
  gboolean has_stack = FALSE;
  guint n_good = 0, n_bad = 0;

  /* Scripts have semicolons too, and lines such as "exit 1". */
  if (g_str_has_prefix (head, "#!"))
    return dialect;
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
        }
      else if (next < head_end)
        n_bad++;
      start = next + 1;
    }

  /* Much text ends its lines in numbers, so without a semicolon every line must. */
  dialect.is_folded = has_stack ? n_good > n_bad : n_good > 0 && n_bad == 0;
  if (dialect.is_folded && has_stack && !dialect.is_austin)
    look_for_two_counts (&dialect, head, head_end);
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
