/* With --dump-instr=yes most cost lines are the line before, one instruction on: "+3 * 882". Their
 * costs are compared as text, and the builder gets only the steps. */

#include "formats/callgrind/hl-callgrind-parser.h"

#include "formats/callgrind/hl-callgrind-scan.h"

#define LONGEST_STEP 99
#define LONGEST_COSTS 48

G_STATIC_ASSERT (LONGEST_COSTS + sizeof "+99 * " <= HL_INPUT_PADDING);

/* Gives the start of the costs, or NULL unless the line at P begins like "+12 * ". */
static inline const char *
scan_step (const char *p, gboolean is_line_0, guint8 *step)
{
  if (p[0] != '+' || !hl_is_digit (p[1]))
    return NULL;
  *step = (guint8)(p[1] - '0');
  p += 2;
  if (G_UNLIKELY (hl_is_digit (*p)))
    *step = (guint8)(*step * 10 + *p++ - '0');

  /* Valgrind spells out an unknown line. */
  return memcmp (p, " * ", 3) == 0 || (is_line_0 && memcmp (p, " 0 ", 3) == 0) ? p + 3 : NULL;
}

const char *
hl_callgrind_follow_steps (HlCallgrindParser *self,
                           const char *costs,
                           const char *line_end,
                           const char *end)
{
  guint64 *position = self->body.position;
  gsize length = (gsize)(line_end + 1 - costs);
  guint64 mask = length < 8 ? (G_GUINT64_CONSTANT (1) << 8 * length) - 1 : G_MAXUINT64;
  guint64 first_word = hl_load_word (costs);
  const char *p = line_end + 1;
  guint8 steps[HL_MAX_STEPS];
  guint64 distance = 0;
  guint n_steps = 0;

  if (length > LONGEST_COSTS || position[0] >= HL_NO_ADDRESS - (guint64)HL_MAX_STEPS * LONGEST_STEP)
    return line_end;

  while (p < end && n_steps < HL_MAX_STEPS)
    {
      const char *next = scan_step (p, position[1] == 0, &steps[n_steps]);

      if (next == NULL || ((hl_load_word (next) ^ first_word) & mask) != 0
          || (length > 8 && memcmp (next, costs, length) != 0))
        break;
      distance += steps[n_steps++];
      p = next + length;
    }

  if (n_steps == 0 || !hl_builder_repeat_cost (self->builder, self->costs, steps, n_steps))
    return line_end;
  position[0] += distance;
  self->line_number += n_steps;
  return p - 1;
}
