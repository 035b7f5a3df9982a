/* Reads what heaptrack writes: a line for each string, place, stack, allocation and free. */

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "formats/common/hl-heap-log.h"
#include "formats/heaptrack/hl-heaptrack-heap.h"
#include "formats/heaptrack/hl-heaptrack-stacks.h"

#define FIRST_VERSION_WITH_LENGTHS 3
#define NS_PER_MS 1000000
#define LATEST_TICK (G_MAXINT64 / NS_PER_MS)
/* That of libstdc++ for exceptions, up to GCC 12 and since. */
#define IS_POOL_SIZE(size) ((size) == 72704 || (size) == 73728)
/* One is written at exit, and the clock may just have ticked. */
#define MOST_TICKS_AT_EXIT 2
#define BYTES(byte) (G_GUINT64_CONSTANT (0x0101010101010101) * (byte))

G_DECLARE_FINAL_TYPE (HlHeaptrackReader, hl_heaptrack_reader, HL, HEAPTRACK_READER, HlReader)

struct _HlHeaptrackReader
{
  HlReader parent_instance;
};

G_DEFINE_FINAL_TYPE (HlHeaptrackReader, hl_heaptrack_reader, HL_TYPE_READER)

typedef struct
{
  HlInput *input;
  HlBuilder *builder;
  HlHeaptrackStacks *stacks;
  HlHeaptrackHeap *heap;
  GArray *numbers; /* guint64: of the line being read */
  guint64 line_number;
  guint64 version;
  gboolean has_strings;
  gboolean is_raw;
  gboolean is_joined; /* to another recording */
  gboolean has_ended;
  guint64 n_last_ticks; /* since the last operation */
} File;

static gboolean
hl_heaptrack_reader_recognize (const char *head, gsize length)
{
  return *head == 'v'
         && g_regex_match_simple ("^v [0-9a-f]{5,8} [0-9a-f]{1,2}\\s*\\n([XIxmAsSc#][ \\r\\n]|$)",
                                  head, G_REGEX_RAW, 0);
}

static char *
hl_heaptrack_reader_peek_command (const char *head, gsize length)
{
  const char *line = strstr (head, "\nX ");

  return line != NULL ? g_utf8_make_valid (line + 3, (gssize)strcspn (line + 3, "\r\n")) : NULL;
}

/* By two characters, the first in the low byte: their value as hexadecimal digits, plus 1; or 0. */
static guint16 digit_pairs[1 << 16];

static void
fill_digit_pairs (void)
{
  static const guchar digits[] = "0123456789abcdef";

  for (guint i = 0; i < 256; i++)
    digit_pairs[digits[i >> 4] | digits[i & 15] << 8] = (guint16)(i + 1);
}

/* Negative if they are no digits. */
static inline gint64
read_pair (guint64 word, guint shift)
{
  return (gint64)digit_pairs[(guint16)(word >> shift)] - 1;
}

/* Reads one to seven hexadecimal digits at once, and gives where a line feed should follow.
 * NUMBER is above 2^32 for any other text. */
static inline const char *
read_last_number (const char *text, guint64 *number)
{
  guint64 word;
  guint bits;

  memcpy (&word, text, sizeof word);
  word = GUINT64_FROM_LE (word);
  /* Digits have this bit, and line ends have not. */
  bits = (guint)__builtin_ctzll ((~word & BYTES (0x20) & ~G_GUINT64_CONSTANT (0xff))
                                 | G_GUINT64_CONSTANT (0x20) << 56)
         - 5;
  word = word << (64 - bits) | BYTES ('0') >> bits;
  *number = (guint64)read_pair (word, 0) << 24 | (guint64)read_pair (word, 16) << 16
            | (guint64)read_pair (word, 32) << 8 | (guint64)read_pair (word, 48);
  return text + bits / 8;
}

/* Nearly all lines are allocations and frees. Gives the first line that is anything else. */
static G_GNUC_NO_INLINE const char *
read_operations (File *self, const char *line, const char *end)
{
  HlHeaptrackHeap *heap = self->heap;
  HlHeapLevel level = heap->level;
  guint64 n_lines = 0, kind;

  for (; line < end && ((line[0] - '+') & ~2) == 0 && line[1] == ' '; n_lines++)
    {
      const char *stop = read_last_number (line + 2, &kind);

      if (G_UNLIKELY (*stop != '\n'
                      || !hl_heaptrack_heap_apply (heap, &level, kind, line[0] == '+')))
        break;
      line = stop + 1;
    }
  heap->level = level;
  self->line_number += n_lines;
  self->has_ended &= n_lines == 0;
  self->n_last_ticks *= n_lines == 0;
  return line;
}

/* Gives their end; NULL if there is none, or if they are too many. */
static const char *
read_number (const char *text, guint64 *number)
{
  const char *start = text;

  for (*number = 0; g_ascii_isxdigit (*text); text++)
    *number = *number << 4 | (guint)((*text & 0x0f) + 9 * (*text >> 6));
  return text > start && text - start <= 16 ? text : NULL;
}

/* FALSE unless the line has exactly N. Those that it lacks are 0. */
static gboolean
read_numbers (const char *text, const char *end, guint64 *numbers, guint n)
{
  memset (numbers, 0, n * sizeof *numbers);
  for (guint i = 0; i < n; i++)
    if (*text != ' ' || (text = read_number (text + 1, &numbers[i])) == NULL)
      {
        numbers[i] = 0;
        return FALSE;
      }
  return text == end;
}

static void
warn (File *self, const char *message)
{
  hl_input_set_line_number (self->input, self->line_number);
  hl_input_warn (self->input, self->builder, "%s", message);
}

static void
read_string (File *self, const char *text, const char *end)
{
  guint64 length;
  const char *after = *text == ' ' ? read_number (text + 1, &length) : NULL;

  if (self->version >= FIRST_VERSION_WITH_LENGTHS && after != NULL)
    text = after;
  text = MIN (text + 1, end);
  hl_heaptrack_stacks_add_string (self->stacks, text, (gsize)(end - text));
  self->has_strings = TRUE;
}

static gboolean
read_place (File *self, const char *text, const char *end)
{
  guint64 number;

  g_array_set_size (self->numbers, 0);
  while (text != NULL && text < end && *text == ' '
         && (text = read_number (text + 1, &number)) != NULL)
    g_array_append_val (self->numbers, number);
  if (!hl_heaptrack_stacks_add_place (self->stacks, self->numbers))
    warn (self, _ ("a place refers to a string that the file has not defined"));
  return text == end;
}

static void
read_operation (File *self, guint64 kind, gboolean allocates)
{
  if (!hl_heaptrack_heap_apply (self->heap, &self->heap->level, kind, allocates != FALSE))
    warn (self, kind < self->heap->kinds->len
                    ? _ ("a block is freed that was not allocated")
                    : _ ("a block is of a kind that the file has not defined"));
  self->has_ended = FALSE;
  self->n_last_ticks = 0;
}

/* FALSE if its numbers cannot be read. What it defines still takes its index. */
static gboolean
read_line (File *self, const char *line, const char *end)
{
  const char *rest = line + 1;
  guint64 numbers[2];
  gboolean is_sound = TRUE;
  guint32 frame;

  switch (*line)
    {
    case 't':
      is_sound = read_numbers (rest, end, numbers, 2);
      if (!hl_heaptrack_stacks_add_stack (self->stacks, numbers[0], numbers[1]))
        warn (self, _ ("a stack refers to a place or a caller that the file has not defined"));
      break;
    case 'a':
      is_sound = read_numbers (rest, end, numbers, 2);
      if (!hl_heaptrack_stacks_get_frame (self->stacks, numbers[1], &frame))
        warn (self, _ ("a kind of block refers to a stack that the file has not defined"));
      hl_heaptrack_heap_add_kind (self->heap, numbers[0], frame);
      break;
    case '+':
    case '-':
      if ((is_sound = read_numbers (rest, end, numbers, 1)))
        read_operation (self, numbers[0], *line == '+');
      break;
    case 'c':
      self->n_last_ticks++;
      if (read_numbers (rest, end, numbers, 1) && numbers[0] <= LATEST_TICK)
        hl_heaptrack_heap_tick (self->heap, numbers[0] * NS_PER_MS);
      break;
    case 's':
      read_string (self, rest, end);
      break;
    case 'i':
      return read_place (self, rest, end);
    case 'v':
      read_numbers (rest, end, numbers, 2);
      /* The indexes of another recording would start again. */
      self->is_joined = self->has_strings;
      self->version = numbers[1];
      break;
    case 'X':
      hl_builder_get_part (self->builder, hl_builder_get_n_parts (self->builder) - 1)->command
          = hl_builder_keep (self->builder, MIN (rest + 1, end), MAX (end - rest - 1, 0));
      break;
    case 'x':
    case 'm':
      self->is_raw = !self->has_strings;
      break;
    default:
      break;
    }
  return is_sound;
}

static void
read_span (File *self, const char *line, const char *span_end)
{
  while (!self->is_raw && !self->is_joined
         && (line = read_operations (self, line, span_end)) < span_end)
    {
      const char *next = (const char *)rawmemchr (line, '\n') + 1, *end = next - 1;

      while (end > line && (end[-1] == '\r' || end[-1] == ' ' || end[-1] == '\t'))
        end--;
      self->line_number++;
      if (*line == '#')
        self->has_ended |= strncmp (line, "# ips:", strlen ("# ips:")) == 0;
      else if (end > line && (end == line + 1 || line[1] == ' ' || *line == '+' || *line == '-')
               && !read_line (self, line, end))
        {
          hl_input_set_line_number (self->input, self->line_number);
          hl_input_count_unread (self->input, (char[]){ *line, '\0' }, 1);
        }
      line = next;
    }
  hl_input_set_line_number (self->input, self->line_number);
}

/* The file of a killed program looks whole. But heaptrack's own libstdc++ makes the first block,
 * and at exit heaptrack frees that, or the program's copy of it, and writes the time. */
static gboolean
lacks_exit (const File *self)
{
  const GArray *kinds = self->heap->kinds;
  const HlBlockKind *all = (const HlBlockKind *)(gpointer)kinds->data;
  gboolean ends_with_time = self->n_last_ticks > 0 && self->n_last_ticks <= MOST_TICKS_AT_EXIT;

  if (kinds->len == 0 || !IS_POOL_SIZE (all->size) || all->n_live == 0)
    return FALSE;
  for (guint i = 1; i < kinds->len && ends_with_time; i++)
    if (IS_POOL_SIZE (all[i].size) && all[i].n_live == 0)
      return FALSE;
  return TRUE;
}

static gboolean
hl_heaptrack_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlStackLog *log = hl_heap_log_begin (
      reader, input, _ ("The run ended before the first tick of heaptrack’s clock."));
  g_autoptr (HlHeaptrackStacks) stacks = hl_heaptrack_stacks_new (log);
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_auto (HlHeaptrackHeap) heap;
  File self = { input, hl_reader_get_builder (reader), stacks, &heap, numbers };
  const char *start, *end;

  hl_heaptrack_heap_init (&heap, log);
  /* In a line without its end, "+ 4" may be half of "+ 43". */
  while (!self.is_raw && !self.is_joined && hl_input_next_span (input, &start, &end))
    if (!hl_input_ended_mid_line (input) || *start == '#')
      read_span (&self, start, end);

  if (self.is_raw)
    return hl_input_fail (
        input, error, HL_ERROR_UNKNOWN_FORMAT,
        _ ("this is raw data of heaptrack, without names. While the program is still as it was, "
           "run “zstd -dc RAW | /usr/lib/heaptrack/libexec/heaptrack_interpret | zstd > OUT”, and "
           "open OUT"));
  if (self.is_joined)
    warn (&self, _ ("another recording starts here, and was left out. Keep each in its own file"));
  else if (!self.has_ended && hl_input_get_damage (input) == NULL)
    warn (&self, _ ("the file ends early, so what leaked is not known"));
  hl_heaptrack_heap_finish (
      &heap, self.has_ended && hl_heap_log_check_exit (reader, input, lacks_exit (&self)));
  return hl_stack_log_end (log, error);
}

static void
hl_heaptrack_reader_class_init (HlHeaptrackReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  fill_digit_pairs ();
  reader_class->format = "heaptrack";
  reader_class->title = N_ ("heaptrack recording");
  reader_class->example = (HlRecordExample){ "C, C++, Rust", "heaptrack ./program" };
  reader_class->recognize = hl_heaptrack_reader_recognize;
  reader_class->peek_command = hl_heaptrack_reader_peek_command;
  reader_class->read = hl_heaptrack_reader_read;
  reader_class->finish = hl_heap_log_finish_reader;
}

static void
hl_heaptrack_reader_init (HlHeaptrackReader *self)
{
}
