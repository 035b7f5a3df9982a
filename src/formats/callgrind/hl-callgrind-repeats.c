/* Xdebug writes two records of four lines for every call that the program makes:
 *
 *                          cfl=(1)
 *     fl=(2)               cfn=(4)
 *     fn=(7)               calls=1 0 0
 *     12 COSTS             15 COSTS
 *
 * All that precedes the costs, the head, is the same whenever that place runs again. So a head is
 * parsed once and from then on looked up as bytes. Whatever is not exactly of this form is left to
 * the line parser. */

#include "formats/callgrind/hl-callgrind-parser.h"

#include <glib/gi18n.h>

#include "formats/callgrind/hl-callgrind-scan.h"

#define HEAD_LENGTH 48
#define HEAD_WORDS (HEAD_LENGTH / 8)
#define MAX_COLUMNS 2
#define FIRST_SLOTS 64
#define MOST_REPEATS (1 << 18)

/* Where records go, besides being summed. */
typedef enum
{
  NOWHERE,
  LOG,
  BLOCK,
} Logging;

typedef struct
{
  guint64 words[HEAD_WORDS]; /* padded with zeros */
  guint64 caller;            /* the function and file in effect for a call; else 0 */
} Head;

/* What every record touches. With costs and hits below 2^32, no sum overflows. */
typedef struct
{
  Head head;
  guint64 owner; /* the function and file in effect after it */
  guint64 hits;
  HlCost sums[MAX_COLUMNS];
} Repeat;

typedef struct
{
  guint32 line;
  guint32 callee; /* HL_NONE for a self cost */
  guint32 name;   /* of the callee, or else of the function */
  guint32 count;
} Meaning;

G_ALWAYS_INLINE static inline void
load_head (Head *head, const char *p, guint length, guint64 caller)
{
  static const char masks[2 * HEAD_LENGTH] = { [0 ... HEAD_LENGTH - 1] = '\xff' };
  const char *mask = masks + HEAD_LENGTH - length;

#pragma GCC unroll 6
  for (gsize i = 0; i < HEAD_WORDS; i++)
    head->words[i] = hl_load_word (p + 8 * i) & hl_load_word (mask + 8 * i);
  head->caller = caller;
}

/* The slot that holds HEAD, or the free one where it belongs. */
G_ALWAYS_INLINE static inline guint32 *
find_slot (const HlCallgrindRepeats *self, const Head *head)
{
  const guint64 *words = head->words;
  guint64 hash = hl_hash_mix ((guintptr)self + words[0], words[2] * 3 + words[4] * 1021)
                 + hl_hash_mix (words[1], words[3] * 5 + words[5] * 509);

  for (guint32 at = (guint32)hl_hash_mix (hash, head->caller);; at++)
    {
      guint32 *slot = &self->slots[at & self->mask];
      const Head *known;
      guint64 difference;

      if (*slot == 0)
        return slot;
      known = &g_array_index (self->repeats, Repeat, *slot - 1).head;
      difference = known->caller ^ head->caller;

#pragma GCC unroll 6
      for (guint i = 0; i < HEAD_WORDS; i++)
        difference |= known->words[i] ^ words[i];
      if (G_LIKELY (difference == 0))
        return slot;
    }
}

static void
make_slots (HlCallgrindRepeats *self, guint32 n_slots)
{
  g_free (self->slots);
  self->slots = g_new0 (guint32, n_slots);
  self->mask = n_slots - 1;
  for (guint32 i = 0; i < self->repeats->len; i++)
    *find_slot (self, &g_array_index (self->repeats, Repeat, i).head) = i + 1;
}

/* Reads the number after KEY. Gives what follows it; NULL if P is, or does not start so. */
static const char *
scan_after (const char *p, const char *key, guint64 *number)
{
  return p != NULL && strncmp (p, key, strlen (key)) == 0
             ? hl_scan_number (p + strlen (key), number)
             : NULL;
}

/* Parses the head at START, which ends at COSTS, and adds it. Gives its index plus 1, or 0. */
G_GNUC_NO_INLINE static guint32
learn (HlCallgrindParser *self, guint64 caller, const char *start, const char *costs)
{
  HlCallgrindRepeats *table = &self->repeats;
  const char *p = start;
  gboolean is_call = *p == 'c';
  guint64 file_id, name_id, line, count = 0, ignored;
  HlCallgrindName *file, *name;
  Repeat repeat = { .owner = caller };
  Meaning meaning = { .callee = HL_NONE };
  guint32 function;

  p = scan_after (p, is_call ? "cfl=(" : "\nfl=(", &file_id);
  p = scan_after (p, is_call ? ")\ncfn=(" : ")\nfn=(", &name_id);
  if (is_call)
    p = scan_after (scan_after (scan_after (p, ")\ncalls=", &count), " ", &ignored), " ", &ignored);
  p = scan_after (p, is_call ? "\n" : ")\n", &line);
  if (p != costs - 1 || line > HL_MAX_SOURCE_LINE || count > G_MAXUINT32
      || table->repeats->len == MOST_REPEATS)
    return 0;

  file = hl_callgrind_ids_find (&self->files, file_id);
  name = hl_callgrind_ids_find (&self->functions, name_id);
  if (file == NULL || name == NULL)
    return 0;

  function = hl_callgrind_add_function (self->session, name->text, file->text, self->body.object);
  if (hl_callgrind_is_switch (self, function))
    return 0;
  if (is_call)
    {
      hl_callgrind_note_use (self, function, HL_USE_CALLED | HL_USE_FILE_SPELLED);
      meaning = (Meaning){ .callee = function, .count = (guint32)count };
    }
  else
    {
      hl_callgrind_note_use (self, function, HL_USE_LISTED);
      repeat.owner = hl_pair (function, file->text);
    }
  meaning.line = (guint32)line;
  meaning.name = name->text;
  self->calls.is_summed |= is_call && count != 1;
  load_head (&repeat.head, start, (guint)(costs - start), caller);

  g_array_append_val (table->repeats, repeat);
  g_array_append_val (table->meanings, meaning);
  if (table->repeats->len > table->mask / 4)
    make_slots (table, (table->mask + 1) * 2);
  return *find_slot (table, &repeat.head) = table->repeats->len;
}

/* Leaves the line parser as it would be after the same records. Each LAST is an index plus 1. */
static void
catch_up (HlCallgrindParser *self, guint32 last, guint32 last_self, guint32 last_call)
{
  const Meaning *meanings = (const Meaning *)(gpointer)self->repeats.meanings->data;
  HlCallgrindBody *body = &self->body;

  if (last_self != 0)
    {
      guint64 owner = g_array_index (self->repeats.repeats, Repeat, last_self - 1).owner;

      hl_builder_begin_block (self->builder);
      body->function = (guint32)(owner >> 32);
      body->file = body->function_file = (guint32)owner;
      body->has_function_file = TRUE;
    }
  if (last_call != 0)
    {
      body->callee = (HlCallgrindName){ meanings[last_call - 1].name, TRUE };
      body->callee_entry = NULL;
    }
  body->position[0] = meanings[last - 1].line;
}

static void
log_record (HlCallgrindParser *self, const Meaning *meaning, guint32 function, const HlCost *costs)
{
  if (meaning->callee == HL_NONE)
    hl_xdebug_log_add_function (&self->calls, function, meaning->line, costs, FALSE);
  else
    hl_xdebug_log_add_call (&self->calls, function, meaning->line, meaning->name, meaning->count,
                            costs[0]);
}

G_ALWAYS_INLINE static inline const char *
sum_records (
    HlCallgrindParser *self, const char *p, const char *end, guint n_columns, Logging logging)
{
  HlXdebugFill fill = logging == BLOCK ? self->block->fill : (HlXdebugFill){ 0 };
  HlCallgrindRepeats *table = &self->repeats;
  guint64 owner = hl_pair (self->body.function, self->body.file);
  guint32 last = 0, last_self = 0, last_call = 0;

  while (end - p >= HL_SCAN_WINDOW)
    {
      guint64 line_ends = hl_find_bytes (p, '\n', 0);
      guint64 is_call = -(guint64)(*p == 'c');
      const char *costs, *record_end, *field;
      HlCost values[MAX_COLUMNS] = { 0 };
      const Meaning *meaning;
      Repeat *repeat;
      guint32 index;
      Head head;

      line_ends &= line_ends - 1;
      line_ends &= line_ends - 1;
      if ((line_ends & (line_ends - 1)) == 0)
        break;
      costs = p + __builtin_ctzll (line_ends) + 1;
      record_end = p + __builtin_ctzll (line_ends & (line_ends - 1));
      costs += hl_word_count_digits (hl_load_word (costs)) + 1;
      if (costs[-1] != ' ' || costs - p > HEAD_LENGTH)
        break;

      field = hl_scan_number (costs, &values[0]);
      if (n_columns == 2 && field != NULL)
        field = *field == ' ' ? hl_scan_number (field + 1, &values[1]) : NULL;
      if (field != record_end || (values[0] | values[1]) > G_MAXUINT32)
        break;

      load_head (&head, p, (guint)(costs - p), owner & is_call);
      index = *find_slot (table, &head);
      if (G_UNLIKELY (index == 0) && (index = learn (self, head.caller, p, costs)) == 0)
        break;
      repeat = &g_array_index (table->repeats, Repeat, index - 1);
      if (G_UNLIKELY (repeat->hits == G_MAXUINT32))
        break;

      repeat->hits++;
      for (guint column = 0; column < MIN (n_columns, MAX_COLUMNS); column++)
        repeat->sums[column] += values[column];
      owner = repeat->owner;
      meaning = &g_array_index (table->meanings, Meaning, index - 1);
      if (logging == LOG)
        log_record (self, meaning, (guint32)(owner >> 32), values);
      else if (logging == BLOCK
               && G_UNLIKELY (!hl_xdebug_block_add (
                   self->block, &fill, is_call, (guint32)(owner >> 32),
                   (HlXdebugCall){ meaning->name, meaning->line, (guint32)values[0] },
                   (guint32)values[1])))
        {
          self->block->fill = fill;
          hl_callgrind_flush_block (self);
          fill = (HlXdebugFill){ 0 };
        }
      last = index;
      last_call ^= (last_call ^ index) & is_call;
      last_self ^= (last_self ^ index) & ~is_call;
      self->line_number += 4;
      p = record_end + 1;
    }

  if (logging == BLOCK)
    self->block->fill = fill;
  if (last != 0)
    catch_up (self, last, last_self, last_call);
  return p;
}

const char *
hl_callgrind_sum_repeats (HlCallgrindParser *self, const char *p, const char *end)
{
  HlCallgrindRepeats *table = &self->repeats;
  const HlCallgrindBody *body = &self->body;

  if (self->n_positions != 1 || self->line_column != 0 || self->n_columns > MAX_COLUMNS
      || !body->function_has_records || body->next != HL_NEXT_SELF || body->callee_spelled != 0)
    return p;

  if (table->slots == NULL && hl_builder_is_half_full (self->builder))
    return p;
  if (table->slots == NULL)
    {
      table->repeats = g_array_new (FALSE, FALSE, sizeof (Repeat));
      table->meanings = g_array_new (FALSE, FALSE, sizeof (Meaning));
      make_slots (table, FIRST_SLOTS);
    }
  if (self->block != NULL && !self->has_fibers)
    return self->n_columns == 2 ? sum_records (self, p, end, 2, BLOCK)
                                : sum_records (self, p, end, 1, BLOCK);
  hl_callgrind_flush_block (self);
  if (self->logs_calls)
    return sum_records (self, p, end, self->n_columns, LOG);
  return self->n_columns == 2 ? sum_records (self, p, end, 2, NOWHERE)
                              : sum_records (self, p, end, 1, NOWHERE);
}

void
hl_callgrind_flush_repeats (HlCallgrindParser *self)
{
  HlCallgrindRepeats *table = &self->repeats;

  if (table->slots == NULL)
    return;

  for (guint32 i = 0; i < table->repeats->len; i++)
    {
      const Repeat *repeat = &g_array_index (table->repeats, Repeat, i);
      const Meaning *meaning = &g_array_index (table->meanings, Meaning, i);
      HlPosition position = { HL_NO_ADDRESS, (guint32)repeat->owner, meaning->line };
      guint32 function = (guint32)(repeat->owner >> 32);

      if (meaning->callee != HL_NONE)
        hl_builder_add_call (self->builder, function, &position, meaning->callee,
                             repeat->hits * meaning->count, repeat->sums);
      else if (!hl_builder_add_cost (self->builder, function, &position, repeat->sums))
        hl_callgrind_warn (
            self, _ ("costs before this line would take a total past the limit of 64 bits, and "
                     "were skipped"));
    }
  g_array_unref (table->repeats);
  g_array_unref (table->meanings);
  g_free (table->slots);
  *table = (HlCallgrindRepeats){ 0 };
}
