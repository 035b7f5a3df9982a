#include "formats/coverage/hl-line-owners.h"

/* Of functions around a line that cannot have run it. */
#define MOST_FUNCTIONS_PASSED 100

/* A callback's body ran as often as it was called, and what follows it as often as the statement
 * that holds it. LINES begin at its start. BEFORE is the count of the line before them. */
static guint32
find_callback_end (const HlCoveredFunction *callback,
                   const HlCoveredLine *lines,
                   guint n_lines,
                   guint64 before)
{
  guint64 outer = n_lines > 0 && lines->line == callback->start && lines->count != callback->count
                      ? lines->count
                      : before;
  guint after_body = n_lines;

  while (after_body > 0 && lines[after_body - 1].count != callback->count)
    after_body--;
  for (guint i = after_body; after_body > 0 && outer > 0 && i < n_lines; i++)
    if (lines[i].count == outer)
      return lines[i].line - 1;
  return 0;
}

static gboolean
never_ran (const HlCoveredFunction *function)
{
  return function->has_count && function->count == 0;
}

static gboolean
has_ended (const HlCoveredFunction *function, const HlCoveredLine *line)
{
  if (function->end != 0)
    return line->line > function->end;
  return never_ran (function) && line->count > 0 && line->line > function->start;
}

/* A function's first line also counts the statement that defines it. */
static gboolean
may_own (const HlCoveredFunction *function, const HlCoveredLine *line)
{
  return !has_ended (function, line) && !(never_ran (function) && line->count > 0)
         && !(function->is_anonymous && line->line == function->start
              && line->count < function->count);
}

void
hl_line_owners_find (HlCoveredFunction *functions,
                     guint n_functions,
                     const HlCoveredLine *lines,
                     guint n_lines,
                     guint32 *owners)
{
  g_autofree guint32 *open = g_new (guint32, n_functions + 1);
  guint n_open = 0, next = 0;

  for (guint i = 0; i < n_lines; i++)
    {
      for (; next < n_functions && functions[next].start <= lines[i].line; next++)
        {
          HlCoveredFunction *function = &functions[next];
          guint32 limit = next + 1 < n_functions ? function[1].start : G_MAXUINT32;
          guint end = i;

          if (function->end == 0 && function->is_anonymous && function->count > 0)
            {
              while (end < n_lines && lines[end].line < limit)
                end++;
              function->end = find_callback_end (function, lines + i, end - i,
                                                 i > 0 ? lines[i - 1].count : 0);
            }
          /* Without ends, a named function is taken to follow the others, not to lie within. */
          while (function->end == 0 && !function->is_anonymous && n_open > 0
                 && functions[open[n_open - 1]].end == 0)
            n_open--;
          open[n_open++] = next;
        }
      while (n_open > 0 && has_ended (&functions[open[n_open - 1]], &lines[i]))
        n_open--;
      owners[i] = HL_NONE;
      for (guint at = n_open; owners[i] == HL_NONE && at > 0 && n_open - at < MOST_FUNCTIONS_PASSED;
           at--)
        if (may_own (&functions[open[at - 1]], &lines[i]))
          owners[i] = open[at - 1];
    }
}
